"""Easy, medium and hard opponents from a playtest's styles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evoarena.api.arguments import BotLike, bot_for, check_range
from evoarena.api.playtests.files import write_bot
from evoarena.api.playtests.setup import finished_in
from evoarena.bots.bot import bot_file_text
from evoarena.common.errors import InputError
from evoarena.playtesting import difficulty
from evoarena.playtesting.lab import Journal, Lab
from evoarena.playtesting.seating import Player
from evoarena.workers import Scheduler, hire

_LEVELS = "easy", "medium", "hard"
_MOST = 10


@dataclass(frozen=True)
class Opponent:
    bot: Path
    summary: str
    aim: float
    wanted: float
    score: float  # its share of wins on fresh seeds, with the 95% interval
    low: float
    high: float


def opponents(
    run: str | Path,
    *,
    against: BotLike = "native",
    wins: Sequence[float] = (0.25, 0.5, 0.75),
    out: str | Path | None = None,
    workers: int | None = None,
    scheduler: Scheduler = None,
) -> list[Opponent]:
    """A bot file for each share of `wins` against the reference, the weakest first."""
    check_range("the number of opponents", len(wins), 1, _MOST)
    for share in wins:
        check_range("a share of wins", share, 0, 1)
    setup, outcome = finished_in(Path(run))
    if not outcome.elites:
        raise InputError(f"{run}: evolved no players. Make a playtest without --no-evolve.")
    folder = Path(run, "opponents") if out is None else Path(out)
    names = _LEVELS if len(wins) == len(_LEVELS) else [f"level-{at + 1}" for at in range(len(wins))]
    paths = [folder / f"{name}.bot" for name in names]
    for path in filter(Path.exists, paths):
        raise InputError(f"{path}: exists already. Remove it, or give another folder with --out.")
    options, reference = setup.brief.options, bot_for(against, setup.place[1])
    ground = options.ground(*setup.place)
    ground.stage.prepare_for([reference])
    ground.stage.name_points(spot for one in outcome.elites for spot in one.player.bot(ground).spots)
    made = []
    with hire(workers, scheduler) as hired:
        lab = Lab(ground, Journal(None, 1, True, None), hired, options.seed, options.aim)
        rival = Player(reference.name, bot_file_text(replace(reference, home=None)))
        found = difficulty.opponents(lab, outcome.elites, rival, sorted(wins))
        for path, wanted, (elite, player, size) in zip(paths, sorted(wins), found, strict=True):
            skill = player.bot(ground).skill
            assert skill
            write_bot(
                path, player, ground, f"It {elite.summary}, and scores {size.value:.2f} against {rival.name}."
            )
            made.append(Opponent(path, elite.summary, skill.aim, wanted, size.value, size.low, size.high))
    return made
