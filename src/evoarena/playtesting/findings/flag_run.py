"""Once a team has taken the flag, no defence stops it from capturing."""

from dataclasses import replace

import numpy as np

from evoarena.playtesting.estimates import Counts
from evoarena.playtesting.exploits import CounterStyle, ExploitKind, Lead, Suspect, evolve_counter
from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.match_counts import running_share
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.playtest_map import Mask, PlaytestMap, point_of
from evoarena.playtesting.playtester import Playtester
from evoarena.playtesting.styles import PlayStyle, Repertoire, Strategy
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point

_GUARD = PlaytestBot.of("guard", tree="holdPlace(flag(MINE), 1)", dodger={"sidestep": True})
_RUNNER = PlaytestBot.of(
    "runner",
    tree="sequentialArbiter(holdPlace(teamFlagBase(MINE), doIhaveAflag()), holdPlace(flag(ENEMY), 1))",
)


class FlagRun(ExploitKind):
    name = "flag-run"
    is_sought_with_flags = True
    is_sought_without_flags = False
    strategy = Strategy.ATTACK
    limit = 0.5  # of the flags taken
    sides = (0, 1)
    plain_rival_words = "a plain defence"
    plain_counters = ()
    hiding_share = 0.5  # a defence that lets no flag be taken is not hiding

    def share(self, counts: Floats, prior: float) -> Floats:
        return running_share(counts, prior)

    def rough_size(self, counts: Floats) -> float:
        return float(running_share(counts))

    def candidates(self, playtest_map: PlaytestMap, evolved: list[PlayStyle]) -> list[PlayStyle]:
        return [PlayStyle(_RUNNER, self.strategy), *evolved]

    def candidates_like(
        self, playtest_map: PlaytestMap, lead: Lead, styles: list[PlayStyle]
    ) -> list[PlayStyle]:
        return lead.styles

    def plain_rival(self, style: PlayStyle) -> PlaytestBot:
        return _GUARD

    def counter(
        self, playtester: Playtester, repertoire: Repertoire, suspect: Suspect, start: Floats, share: float
    ) -> tuple[Suspect, CounterStyle]:
        """The other team does nothing but defend."""
        defences = replace(repertoire, plans=(Strategy.DEFEND,))
        return suspect, evolve_counter(playtester, suspect, defences, start, share)

    def moments(self, log: Log) -> Mask:
        return np.asarray((log.by_first > 0) & ~log.deaths)

    def counts(self, log: Log) -> Counts:
        return log.count(self.moments(log)), log.flag_takes

    def describe(self, playtest_map: PlaytestMap, suspect: Suspect) -> tuple[str, Point]:
        assert suspect.side is not None
        sentence = f"Once the {TEAMS[suspect.side]} side has this flag, it captures {{size}} of the time"
        return sentence, point_of(playtest_map.bases[1 - suspect.side])


KIND = FlagRun()
