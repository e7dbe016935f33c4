"""A player wins by circling between two or three major items."""

from collections.abc import Iterator, Sequence

import numpy as np

from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor
from evoarena.playtesting.exploits import ExploitKind, Suspect
from evoarena.playtesting.findings.causes import SPOT
from evoarena.playtesting.findings.supplies import starving
from evoarena.playtesting.hypotheses import Evidence, Explanation
from evoarena.playtesting.outcome import Extent, Tested
from evoarena.playtesting.playtest_map import within
from evoarena.playtesting.study.item_routes import lines_through
from evoarena.playtesting.study.matches import seconds_text
from evoarena.playtesting.styles import PlayStyle, Repertoire, Strategy
from evoarena.sim.maps.level import Point


class ItemLoop(ExploitKind):
    name = "item-loop"
    strategy = Strategy.LOOP

    def variants(self, repertoire: Repertoire, style: PlayStyle) -> list[PlayStyle]:
        """Plain loopers with each weapon."""
        weapons = repertoire.weapon_choices(style.places(repertoire.map)[0])
        return (
            [repertoire.style(repertoire.looper(style.stops, weapon)) for weapon in weapons]
            if style.stops
            else []
        )

    def describe(self, playtest_map: AnalysedMap, suspect: Suspect) -> tuple[str, Point]:
        style = suspect.style
        return f"A player who {style.summary} wins {{size}} of the matches", style.places(playtest_map)[0]

    def explain(self, suspect: Suspect, evidence: Evidence) -> Explanation:
        playtest_map, log, stops = evidence.map, evidence.log, suspect.style.stops
        nodes = playtest_map.travel.item_nodes[list(stops)]
        lap = playtest_map.travel.times(nodes)[range(len(stops)), np.roll(nodes, -1)].sum()
        is_first = np.array(
            [evidence.lineup(number).seats_of_first(playtest_map) for number in range(len(log))]
        )
        own = is_first[log.pickup_match.astype(int), log.pickup_seat.astype(int)][
            np.isin(log.pickup_item, stops)
        ]
        cause = (
            f"A lap takes {seconds_text(lap)}, and each is back within "
            f"{max(map(playtest_map.respawn_seconds, stops)):g} s. It gets "
            f"{own.sum() / max(len(own), 1):.0%} of them."
        )
        return Explanation(
            cause, Extent(suspect.style.places(playtest_map), SPOT, lines_through(playtest_map, stops))
        )

    def followers(self, repertoire: Repertoire, touched: Sequence[Point]) -> list[PlayStyle]:
        return [one for one in map(repertoire.style, repertoire.planned()) if one.plan is self.strategy]

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        stops = [
            item
            for item in editor.map.supplies
            if any(
                within(editor.map.items[item], at, SPOT) for at in (finding.position, *finding.extent.centres)
            )
        ]
        return starving(editor, stops, finding.position)


KIND = ItemLoop()
