"""What became of an earlier version's findings. Each is tested again, at its place and by its own players."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from evoarena.playtesting import balance
from evoarena.playtesting.alignment import Alignment
from evoarena.playtesting.hypotheses import Hypothesis
from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.outcome import EXTENTS, FateName, Followed, Kind, Tested
from evoarena.playtesting.playtest_map import PlaytestMap
from evoarena.playtesting.playtester import Trial
from evoarena.sim.engine.shapes import Floats


@dataclass(frozen=True)
class Earlier:
    """The playtest of the version before."""

    tested: list[Tested]
    cast: list[PlaytestBot]  # the styles that shared its ordinary matches with `native`
    alignment: Alignment | None

    @property
    def leads(self) -> list[Tested]:
        """Its findings, each at its present place. There are none if those places cannot be told."""
        return [self._moved(one) for one in self.tested if one.verdict == "failed"] if self.alignment else []

    def players(self, players: Sequence[PlaytestBot]) -> list[PlaytestBot]:
        """Those that can be brought over to the present map."""
        return list(filter(None, map(self.alignment.player, players))) if self.alignment else []

    def followed(self, tested: Sequence[Tested], sought: Sequence[Kind], has_campers: bool) -> list[Followed]:
        """For each finding. `tested` is all that the present playtest has tested."""
        suspicions, found = list(map(self._moved, self.tested)), []
        for old in (one for one in suspicions if one.verdict == "failed"):
            alike = [one for one in tested if one.kind == old.kind]
            there = [one for one in alike if self.alignment and _is_at(one, old)]
            unexplained = [one for one in alike if not any(_is_at(one, other) for other in suspicions)]
            # A flaw that turns up at a new place may be this one, moved by the edit.
            witnesses = there + [one for one in unexplained if one.verdict == "failed"] if there else alike
            is_sought = old.kind in sought and (has_campers or not needs_camper(old))
            found.append(Followed(fate_by(witnesses, is_sought), old.position))
        return found

    def _moved(self, one: Tested) -> Tested:
        return replace(one, position=self.alignment.place(one.position)) if self.alignment else one


def fate_by(witnesses: Sequence[Tested], is_sought: bool) -> FateName:
    """A kind that was sought, and of which nothing was even suspected, has come out clean."""
    verdicts = {one.verdict for one in witnesses}
    if "failed" in verdicts:
        return "stays"
    return "untested" if not is_sought else "undecided" if "undecided" in verdicts else "gone"


def needs_camper(finding: Tested) -> bool:
    return finding.sentence.startswith(balance.WITH_A_CAMPER)


def retests(
    playtest_map: PlaytestMap, leads: Sequence[Tested], trial: Trial, who: str = ""
) -> Iterator[Hypothesis]:
    """Claims for the findings that belong to one place. A survey raises only the worst few of a kind."""
    for lead in leads:
        spawn, item = (
            _nearest(places, lead)
            for places in (playtest_map.spawns, playtest_map.items[playtest_map.majors])
        )
        if lead.kind == "deadly-fall":
            yield balance.deadly_fall(playtest_map, trial, np.array(lead.position))
        elif lead.kind == "spawn-killing" and spawn is not None:
            yield balance.spawn_killing_at(playtest_map, trial, spawn, who)
        elif lead.kind == "spawn-advantage" and spawn is not None:
            yield balance.spawn_advantage(playtest_map, trial, spawn, is_strong=lead.limit > 0.5)
        elif lead.kind == "unused-item" and item is not None:
            yield balance.unused_item(playtest_map, trial, playtest_map.majors[item])


def _nearest(places: Floats, lead: Tested) -> int | None:
    gaps = np.linalg.norm(places - lead.position, axis=1)
    return int(gaps.argmin()) if gaps.min(initial=math.inf) < EXTENTS[lead.kind] else None


def _is_at(one: Tested, other: Tested) -> bool:
    return one.kind == other.kind and math.dist(one.position, other.position) < EXTENTS[one.kind]
