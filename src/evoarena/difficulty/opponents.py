"""Easy, medium and hard opponents from a playtest's styles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.contests.arguments import BotLike, bot_for, check_range
from evoarena.difficulty.calibrating import calibrated
from evoarena.playtesting.files import write_bot
from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.playtester import Journal, Playtester
from evoarena.playtesting.setup import finished_in
from evoarena.search.workers import Scheduler, open_workers
from evoarena.sim.bots.bot import bot_file_text

_LEVELS = "easy", "medium", "hard"
_MOST = 10  # opponents in one call


@dataclass(frozen=True)
class Opponent:
    """A bot file that was made, and how it does against the reference."""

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
    options, reference = setup.request.options, bot_for(against, setup.place[1])
    playtest_map = options.playtest_map(*setup.place)
    playtest_map.baked_map.prepare_for([reference])
    playtest_map.baked_map.name_points(
        spot for one in outcome.elites for spot in one.player.bot(playtest_map).spots
    )
    made = []
    with open_workers(workers, scheduler) as pool:
        playtester = Playtester(playtest_map, Journal(None, 1, True, None), pool, options.seed, options.aim)
        rival = PlaytestBot(reference.name, bot_file_text(replace(reference, home=None)))
        found = calibrated(playtester, outcome.elites, rival, sorted(wins))
        for path, wanted, (elite, player, size) in zip(paths, sorted(wins), found, strict=True):
            skill = player.bot(playtest_map).skill
            assert skill
            remark = f"It {elite.summary}, and scores {size.value:.2f} against {rival.name}."
            write_bot(path, player, playtest_map, remark)
            made.append(Opponent(path, elite.summary, skill.aim, wanted, size.value, size.low, size.high))
    return made
