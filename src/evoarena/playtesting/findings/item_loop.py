"""A player wins by circling between two or three major items."""

from evoarena.playtesting.exploits import ExploitKind, Suspect
from evoarena.playtesting.playtest_map import PlaytestMap
from evoarena.playtesting.styles import Strategy
from evoarena.sim.maps.level import Point


class ItemLoop(ExploitKind):
    name = "item-loop"
    strategy = Strategy.LOOP

    def describe(self, playtest_map: PlaytestMap, suspect: Suspect) -> tuple[str, Point]:
        style = suspect.style
        return f"A player who {style.summary} wins {{size}} of the matches", style.places(playtest_map)[0]


KIND = ItemLoop()
