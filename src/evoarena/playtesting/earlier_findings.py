"""What became of an earlier version's findings. Each is tested again, at its place and by its own players."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from evoarena.playtesting.alignment import Alignment
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.exploits import Lead
from evoarena.playtesting.findings import exploit_behind, is_same_flaw, kind_of
from evoarena.playtesting.hypotheses import FindingKind
from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.outcome import FateName, Followed, Tested
from evoarena.playtesting.styles import style_of


@dataclass(frozen=True)
class Earlier:
    """The playtest of the version before."""

    tested: list[Tested]
    alignment: Alignment | None

    @property
    def findings(self) -> list[Tested]:
        """Its findings, each at its present place. There are none if those places cannot be told."""
        return [self._moved(one) for one in self.tested if one.verdict == "failed"] if self.alignment else []

    def players(self, players: Sequence[PlaytestBot]) -> list[PlaytestBot]:
        """Those of the players that can be brought over to the present map."""
        return list(filter(None, map(self.alignment.player, players))) if self.alignment else []

    def leads(self, playtest_map: AnalysedMap) -> Iterator[Lead]:
        """Its findings that an exploit was behind, with their players."""
        for finding in self.findings:
            if kind := exploit_behind(finding):
                players = self.players([finding.scene.seating.first])
                yield Lead(kind, finding, [style_of(one, kind.strategy, playtest_map) for one in players])

    def followed(self, tested: Sequence[Tested], sought: Sequence[FindingKind]) -> list[Followed]:
        """The fate of each of its findings. `tested` is all that the present playtest has tested."""
        suspicions, found = list(map(self._moved, self.tested)), []
        for old in (one for one in suspicions if one.verdict == "failed"):
            alike = [one for one in tested if one.kind == old.kind]
            there = [one for one in alike if self.alignment and is_same_flaw(one, old)]
            unexplained = [one for one in alike if not any(is_same_flaw(one, other) for other in suspicions)]
            # A flaw that turns up at a new place may be this one, moved by the edit.
            witnesses = there + [one for one in unexplained if one.verdict == "failed"] if there else alike
            found.append(Followed(fate_of(old, witnesses, sought), old.position))
        return found

    def _moved(self, one: Tested) -> Tested:
        if not self.alignment:
            return one
        extent = replace(one.extent, centres=list(map(self.alignment.place, one.extent.centres)), lines=[])
        return replace(one, position=self.alignment.place(one.position), extent=extent)


def fate_of(old: Tested, witnesses: Sequence[Tested], sought: Sequence[FindingKind]) -> FateName:
    """What the present tests say of an old finding. It is gone if it was sought, and nothing is in doubt."""
    verdicts = {one.verdict for one in witnesses}
    if "failed" in verdicts:
        return "stays"
    if any(kind not in sought for kind in (kind_of(old), exploit_behind(old)) if kind):
        return "untested"
    return "undecided" if "undecided" in verdicts else "gone"
