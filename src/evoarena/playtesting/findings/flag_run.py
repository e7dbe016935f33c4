"""Once a team has taken the flag, no defence stops it from capturing."""

from collections.abc import Iterator, Sequence

import numpy as np

from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor, firsts
from evoarena.playtesting.estimates import Counts
from evoarena.playtesting.exploits import Counter, ExploitKind, Lead, Suspect, best_counter
from evoarena.playtesting.findings.causes import SPOT
from evoarena.playtesting.hypotheses import Evidence, Explanation
from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.match_counts import running_share
from evoarena.playtesting.match_log import Log
from evoarena.playtesting.outcome import Extent, Tested
from evoarena.playtesting.playtest_map import Mask, point_of, within
from evoarena.playtesting.playtester import Playtester
from evoarena.playtesting.study.flag_routes import routes_of
from evoarena.playtesting.study.matches import seconds_text
from evoarena.playtesting.styles import PlayStyle, Strategy
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point

_GUARD = PlaytestBot.of("guard", tree="intercept the thief\notherwise: defend its base")
_RUNNER = PlaytestBot.of(
    "runner", tree="if it carries the flag: go to its own base\notherwise: go to the enemy's flag"
)
_FAR = 512.0  # u in one link, which only a teleporter or a pad makes


class FlagRun(ExploitKind):
    name = "flag-run"
    remedy = "The way home may need to be longer."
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

    def candidates(self, playtest_map: AnalysedMap, evolved: list[PlayStyle]) -> list[PlayStyle]:
        return [PlayStyle(_RUNNER, self.strategy), *evolved]

    def candidates_like(
        self, playtest_map: AnalysedMap, lead: Lead, styles: list[PlayStyle]
    ) -> list[PlayStyle]:
        return lead.styles

    def plain_rival(self, style: PlayStyle) -> PlaytestBot:
        return _GUARD

    def sparring(self, style: PlayStyle) -> tuple[PlaytestBot, ...]:
        return (self.plain_rival(style),)

    def counter(
        self, playtester: Playtester, rivals: Sequence[PlayStyle], suspect: Suspect, share: float
    ) -> tuple[Suspect, Counter]:
        """The other team does nothing but defend."""
        defences = [one.player for one in rivals if one.plan is Strategy.DEFEND]
        return suspect, best_counter(playtester, suspect, defences, share)

    def explain(self, suspect: Suspect, evidence: Evidence) -> Explanation:
        playtest_map, team = evidence.map, suspect.side or 0
        route = routes_of(playtest_map, team)[0]
        is_jump = np.linalg.norm(np.diff(playtest_map.travel.positions[route.way], axis=0), axis=1) > _FAR
        back = playtest_map.team_times[1 - team, route.way].min()
        entry = playtest_map.places.near(playtest_map.travel.positions[route.way[is_jump.argmax()]])
        through = f", by way of {entry.name}" if is_jump.any() else ""
        cause = (
            f"The way home takes only {seconds_text(route.seconds)}{through}. A defender who respawns needs "
            f"{seconds_text(back)} to get to it."
        )
        return Explanation(cause, Extent(lines=[playtest_map.line_along(route.way)]))

    def moments(self, log: Log) -> Mask:
        return np.asarray((log.by_first > 0) & ~log.deaths)

    def counts(self, log: Log) -> Counts:
        return log.count(self.moments(log)), log.flag_takes

    def describe(self, playtest_map: AnalysedMap, suspect: Suspect) -> tuple[str, Point]:
        assert suspect.side is not None
        sentence = f"Once the {TEAMS[suspect.side]} side has this flag, it captures {{size}} of the time"
        return sentence, point_of(playtest_map.bases[1 - suspect.side])

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        playtest_map, team = editor.map, finding.scene.seating.side
        points = playtest_map.travel.positions[routes_of(playtest_map, team)[0].way]
        yield from (
            editor.remove([one])
            for one in editor.ways()
            if within(points, one.place.position, 2 * SPOT).any()
        )
        guards = [editor.spawns[at] for at in playtest_map.travel.spawns_of(1 - team)]
        for share in (0.1, 0.4):
            merit = -abs(editor.times_from(points[int(share * len(points))])[0] - 1) - editor.exposure
            yield from (editor.move(things, merit) for things in list(firsts(guards))[::2])
        yield editor.cover(points[[len(points) // 3, len(points) // 2]])


KIND = FlagRun()
