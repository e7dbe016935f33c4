"""A player wins by staying in one place."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from evoarena.common.wording import listed
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor
from evoarena.playtesting.exploits import ExploitKind, Suspect
from evoarena.playtesting.findings.causes import shots_extent, usual_weapon
from evoarena.playtesting.findings.supplies import starving
from evoarena.playtesting.hypotheses import Evidence, Explanation
from evoarena.playtesting.match_counts import AT_POST, CAMPING, Count
from evoarena.playtesting.outcome import Tested
from evoarena.playtesting.playtest_map import within, words
from evoarena.playtesting.styles import PlayStyle, Repertoire, Strategy
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point


class CampingSpot(ExploitKind):
    name = "camping-spot"
    remedy = "The spot may need a second way in, from behind."
    strategy = Strategy.CAMP
    preamble = "With a camper about, "

    def merit(self, counts: Floats) -> Floats:
        is_astray = counts[:, Count.AT_POST] < CAMPING * counts[:, Count.ALIVE]
        return np.asarray(super().merit(counts) - is_astray)

    def variants(self, repertoire: Repertoire, style: PlayStyle) -> list[PlayStyle]:
        """Plain campers with each weapon, at the post or else on the health or armour beside it."""
        playtest_map, (post,) = repertoire.map, style.places(repertoire.map)
        supplies = {
            playtest_map.item_names[item]
            for item, rules in enumerate(playtest_map.item_rules)
            if rules.kind in ("health", "armour")
        }
        near = (name for name, at in playtest_map.posts.items() if math.dist(at, post) < AT_POST / 2)
        best = min(
            near,
            key=lambda name: (name not in supplies, math.dist(playtest_map.posts[name], post)),
            default=None,
        )
        weapons = repertoire.weapon_choices(post)
        return [repertoire.style(repertoire.camper(best, weapon)) for weapon in weapons] if best else []

    def describe(self, playtest_map: AnalysedMap, suspect: Suspect) -> tuple[str, Point]:
        style, (post,) = suspect.style, suspect.style.places(playtest_map)
        weapon = f" with the {words(style.weapon)}" if style.weapon else ""
        return (
            f"A player who camps {playtest_map.places.where(post)}{weapon} wins {{size}} of the matches",
            post,
        )

    def explain(self, suspect: Suspect, evidence: Evidence) -> Explanation:
        playtest_map, (post,) = evidence.map, suspect.style.places(evidence.map)
        near = np.flatnonzero(within(playtest_map.items, post, AT_POST)).tolist()
        soonest = {playtest_map.item_name(item): playtest_map.respawn_seconds(item) for item in near}
        names = [
            f"{name} (back after {soonest[name]:g} s)"
            for name in sorted(soonest, key=soonest.__getitem__)[:3]
        ]
        frags = self.moments(evidence.log) & within(evidence.log.origin, post, AT_POST)
        supplies = (
            f"Within its reach {'is' if len(names) == 1 else 'are'} {listed(names)}"
            if names
            else "No item lies near"
        )
        cause = (
            f"{supplies}. It overlooks {playtest_map.exposure_at(post):.0%} of the floor, and mostly kills "
            f"with the {usual_weapon(evidence, frags)}."
        )
        return Explanation(cause, shots_extent(evidence, frags, post, AT_POST))

    def followers(self, repertoire: Repertoire, touched: Sequence[Point]) -> list[PlayStyle]:
        posts = repertoire.map.posts
        nearest = (min(posts, key=lambda name: math.dist(posts[name], point)) for point in touched)
        return [repertoire.style(repertoire.camper(post, None)) for post in nearest]

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        yield from starving(
            editor,
            np.flatnonzero(within(editor.map.items, finding.position, AT_POST)).tolist(),
            finding.position,
        )
        ways = np.reshape(finding.extent.lines, (-1, 2, 3))[:3]
        yield editor.cover((2 * start + end) / 3 for start, end in ways)


KIND = CampingSpot()
