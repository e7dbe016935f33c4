"""By travel times alone, one team has the better of the major items."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from evoarena.common.wording import capitalised, listed
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor, firsts
from evoarena.playtesting.editing.symmetry import floor_symmetries
from evoarena.playtesting.findings.causes import SPOT
from evoarena.playtesting.hypotheses import Evidence, Explanation, FindingKind, Hypothesis, MapSurvey
from evoarena.playtesting.measures import each_match
from evoarena.playtesting.outcome import Extent, Tested
from evoarena.playtesting.playtest_map import point_of
from evoarena.playtesting.study.sides import own_items, red_s_hold
from evoarena.sim.engine.entities import TEAMS

_LIMIT = 0.65  # of the major items' worth, which is more than any of OpenArena's own maps has
_NAMED = 4  # items of each team


class UnevenSides(FindingKind):
    name = "uneven-sides"
    is_grave = True
    is_sought_without_flags = False

    def suspect(self, survey: MapSurvey) -> Iterator[Hypothesis]:
        hold = red_s_hold(survey.map)
        team, base = int(hold < 0.5), point_of(survey.map.bases[int(hold < 0.5)])
        sentence = f"The {TEAMS[team]} side is nearer to {{size}} of the major items, by their worth."
        counts = each_match(lambda log: np.full(len(log), abs(team - hold)))
        yield Hypothesis(
            self, sentence, base, survey.trial, counts, _LIMIT, partial(by_the_items, team), is_exact=True
        )

    def repairs(self, editor: Editor, finding: Tested) -> Iterator[Change]:
        return evening_out(editor, finding)


def evening_out(editor: Editor, finding: Tested) -> Iterator[Change]:
    """Changes that take the lead in items from the team at whose base a finding is."""
    playtest_map, level = editor.map, editor.map.baked_map.level
    team = int(np.linalg.norm(playtest_map.bases - finding.position, axis=1).argmin())
    own = [editor.items[item] for item, _ in own_items(playtest_map, team)]
    leads = np.diff(np.minimum(playtest_map.team_times[[team, 1 - team]][:, editor.spot_nodes], 60), axis=0)[
        0
    ]
    for mirror in [one for one in floor_symmetries(playtest_map) if one.swaps_teams][:1]:
        own = [one for one in own if not mirror.twin(level, one.entity.classname, one.entity.origin)] or own
        spare, copies = own.copy(), Change()
        while spare:  # of two like items, one goes to the mirror image of the other
            first = spare.pop(0)
            like = next((one for one in spare if one.entity.classname == first.entity.classname), None)
            merit, spare = (
                editor.nearness(mirror.image(first.entity.origin)),
                [one for one in spare if one is not like],
            )
            copies += editor.move([like], merit) if like else editor.copy([first], merit)
        yield copies
        yield sum(
            (editor.copy([one], editor.nearness(mirror.image(one.entity.origin))) for one in own), Change()
        )
    for things in firsts(own):
        yield from (editor.move(things, -abs(leads)), editor.remove(things))
    for things in firsts(own[::2]):
        yield editor.move(things, -abs(leads - leads.min() * 0.8))


def by_the_items(team: int, evidence: Evidence) -> Explanation:
    """Which items a team is at sooner, and which the other is."""
    playtest_map = evidence.map

    def told(team: int) -> str:
        own = own_items(playtest_map, team)
        names = [f"{playtest_map.item_name(item)} by {min(lead, 99):.1f} s" for item, lead in own[:_NAMED]]
        names += [f"{len(own) - _NAMED} more"] * (len(own) > _NAMED)
        return capitalised(f"{TEAMS[team]} is sooner at {listed(names or ['none of them'])}.")

    items = [point_of(playtest_map.items[item]) for item, _ in own_items(playtest_map, team)]
    return Explanation(f"{told(team)} {told(1 - team)}", Extent(items, SPOT))


KIND = UnevenSides()
