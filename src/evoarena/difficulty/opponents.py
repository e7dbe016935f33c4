"""Easy, medium and hard opponents from one bot."""

import itertools
import logging
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from evoarena.common.errors import InputError
from evoarena.common.statistics import by_pair, score_of
from evoarena.common.text import write_file
from evoarena.contests.arguments import BotLike, check_range, paired_seeds
from evoarena.contests.conditions import Conditions, conditions_for, with_champion
from evoarena.contests.maps import MapLike
from evoarena.contests.playing import Duels
from evoarena.difficulty.calibrating import SkillLevel, levels_for
from evoarena.difficulty.playtest_bots import bots_of_playtest
from evoarena.difficulty.skills import skill_at
from evoarena.search.store import FILE_NAME
from evoarena.search.store.jobs import PLAYTEST, kind_of
from evoarena.search.workers import Scheduler, Workers, open_workers
from evoarena.sim.bots.bot import BUILT_IN, Bot, bot_file_text
from evoarena.sim.bots.skill import Skill

_LEVELS = "easy", "medium", "hard"
_MOST = 10  # opponents in one call
_SECONDS = 90  # of a match
_CHOOSING_MATCHES = 100  # for each of a playtest's bots
_TEST_MATCHES = 1000  # for the reported score, which is then good to about three points
_FIRST_SEED = 1000  # so that `compare`, with its usual seeds, plays other matches
_NEAR = 0.07  # to the wanted share; a level that is farther from it gets a warning

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Opponent:
    """A bot file that was made, and how it does against the reference."""

    file: Path
    wanted: float
    score: float  # its share of wins on fresh seeds, with the 95% interval
    low: float
    high: float
    skill: dict[str, float]


def opponents(
    run: BotLike,
    *,
    map: MapLike | None = None,
    rules: str | Path | None = None,
    against: BotLike = "native",
    wins: Sequence[float] = (0.25, 0.5, 0.75),
    out: str | Path | None = None,
    workers: int | None = None,
    scheduler: Scheduler = None,
) -> list[Opponent]:
    """A bot file for each share of `wins` against the reference, the weakest first.

    `run` is any bot, or a playtest. The files have one brain, and differ in their skill.
    """
    check_range("the number of opponents", len(wins), 1, _MOST)
    for share in wins:
        check_range("a share of wins", share, 0, 1)
    folder = _folder_of(run)
    paths = _free_paths(Path(folder or "", "opponents") if out is None else Path(out), len(wins))
    is_playtest = folder is not None and kind_of(folder) == PLAYTEST
    given = bots_of_playtest(folder) if folder and is_playtest else with_champion([run], None)[0]
    conditions = conditions_for([*given, against], map, rules, None)
    with open_workers(workers, scheduler) as pool:
        rivalry = _Rivalry(conditions, pool)
        bot = rivalry.strongest(conditions.bots[:-1])
        levels = levels_for(sorted(wins), lambda levels, count: rivalry.shares(_skilled(bot, levels), count))
        bots = _skilled(bot, levels)
        tests = rivalry.shares(bots, _TEST_MATCHES)
    if bot.spots:
        _log.warning("%s names %s, so its levels play only on a map that has it.", bot.name, bot.spots[0])
    home = given[0].home if isinstance(given[0], Bot) else None
    if home and is_playtest:
        home = replace(home, map=None)  # the playtest's map need not be a file
    made = zip(paths, bots, sorted(wins), tests, strict=True)
    return [_written(path, replace(one, home=home), wanted, shares) for path, one, wanted, shares in made]


class _Rivalry:
    """Plays bots against the reference, which is the last bot of the conditions. No seed is used twice."""

    def __init__(self, conditions: Conditions, pool: Workers) -> None:
        self._conditions, self._pool, self._seeds = conditions, pool, itertools.count(_FIRST_SEED)

    def shares(self, bots: Sequence[Bot], matches: int) -> list[list[float]]:
        duels = Duels(replace(self._conditions, bots=[*bots, self._conditions.bots[-1]]))
        pairs = [(index, len(bots)) for index in range(len(bots))]
        seeds = paired_seeds(next(self._seeds), matches, _SECONDS)
        return duels.shares(pairs, seeds, _SECONDS, True, self._pool)

    def strongest(self, bots: Sequence[Bot]) -> Bot:
        if len(bots) == 1:
            return bots[0]
        best = bots[int(np.mean(self.shares(bots, _CHOOSING_MATCHES), axis=1).argmax())]
        _log.info("The levels are made of %s, the strongest bot at hand that plays on any map.", best.name)
        return best


def _skilled(bot: Bot, levels: Sequence[SkillLevel]) -> list[Bot]:
    return [replace(bot, skill=skill_at(*level)) for level in levels]


def _folder_of(run: BotLike) -> Path | None:
    """The folder of a run or a playtest, if the argument is one."""
    if not isinstance(run, str | Path) or str(run).lower() in BUILT_IN:
        return None
    return Path(run) if os.path.isfile(Path(run, FILE_NAME)) else None  # noqa: PTH113 (never raises)


def _free_paths(folder: Path, count: int) -> list[Path]:
    names = _LEVELS if count == len(_LEVELS) else [f"level-{at + 1}" for at in range(count)]
    paths = [folder / f"{name}.bot" for name in names]
    for path in filter(Path.exists, paths):
        raise InputError(f"{path}: exists already. Remove it, or give another folder with --out.")
    return paths


def _written(path: Path, bot: Bot, wanted: float, shares: list[float]) -> Opponent:
    found, skill = score_of(by_pair(shares)), bot.skill or Skill()
    write_file(
        path, f"# It won {found.score:.0%} of its matches against the reference.\n{bot_file_text(bot)}"
    )
    if abs(found.score - wanted) > _NEAR:
        kind = "stronger" if found.score > wanted else "weaker"
        _log.warning(
            "%s wins %.0f%%, and no skill brings it nearer to %.0f%%. Take another bot, or a %s one for "
            "--against.",
            *(path, 100 * found.score, 100 * wanted, kind),
        )
    return Opponent(path, wanted, found.score, found.low, found.high, dict(skill))
