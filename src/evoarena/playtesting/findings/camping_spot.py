"""A player wins by staying in one place."""

import numpy as np

from evoarena.playtesting.exploits import ExploitKind, Suspect
from evoarena.playtesting.match_counts import Count
from evoarena.playtesting.playtest_map import PlaytestMap, words
from evoarena.playtesting.styles import Strategy
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point

_LEAST_AT_POST = 0.35  # of its time; a style that is there less does not count as camping


class CampingSpot(ExploitKind):
    name = "camping-spot"
    strategy = Strategy.CAMP
    preamble = "With a camper about, "

    def merit(self, counts: Floats) -> Floats:
        is_astray = counts[:, Count.AT_POST] < _LEAST_AT_POST * counts[:, Count.ALIVE]
        return np.asarray(super().merit(counts) - is_astray)

    def describe(self, playtest_map: PlaytestMap, suspect: Suspect) -> tuple[str, Point]:
        style = suspect.style
        weapon = f" with the {words(style.weapon)}" if style.weapon else ""
        return f"A player who camps here{weapon} wins {{size}} of the matches", style.places(playtest_map)[0]


KIND = CampingSpot()
