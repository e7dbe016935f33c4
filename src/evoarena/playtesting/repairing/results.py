"""What `repair` hands to its caller, and its page."""

from dataclasses import dataclass, field
from pathlib import Path

from evoarena.common.wording import counted
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.measures import amount_text
from evoarena.playtesting.outcome import Insight, Row, Table, Topic
from evoarena.playtesting.repairing.search import Attempt
from evoarena.playtesting.results import at_place, place_name


@dataclass(frozen=True)
class Repair:
    """A finding, and the change that repairs it or else came nearest."""

    kind: str
    place: str
    change: str  # in words; empty if none was tried
    before: float  # the finding's size
    after: float | None  # None if nothing of its kind is left to measure, or no change was tried
    sizes: str  # both, and the limit, in words
    reason: str = ""  # why it is not repaired


@dataclass(frozen=True)
class Repairs:
    """The result of `repair`. `file` is None unless something was repaired."""

    map: str
    file: Path | None = None
    repairs: list[Repair] = field(default_factory=list)
    unrepaired: list[Repair] = field(default_factory=list)
    folder: Path | None = None
    report: Path | None = None

    @property
    def headline(self) -> str:
        if not (count := len(self.repairs) + len(self.unrepaired)):
            return f"There is nothing to repair: the playtest of {self.map} has no findings."
        if not self.repairs:
            return f"No repair was found for {self.map}, so no map is written."
        return f"Repaired {len(self.repairs)} of {counted(count, 'finding')} on {self.map}, in {self.file}."


def repair_of(attempt: Attempt, playtest_map: AnalysedMap) -> Repair:
    finding, best = attempt.finding, next(iter(attempt.alternatives), None)
    sizes = (
        f"It was {amount_text(finding.size.value, finding.is_share)}, and the limit is "
        f"{amount_text(finding.limit, finding.is_share)}."
    )
    if best:
        sizes += f" With the change it is {_size_text(best.size, finding.is_share)}."
    place = place_name(finding, finding.position, playtest_map)
    return Repair(
        finding.kind,
        place,
        best.change if best else "",
        finding.size.value,
        best.size if best else None,
        sizes,
        attempt.reason,
    )


def topic_of(attempt: Attempt, playtest_map: AnalysedMap) -> Topic:
    finding, repair = attempt.finding, repair_of(attempt, playtest_map)
    before = amount_text(finding.size.value, finding.is_share)
    rows = [
        Row([one.change, before, _size_text(one.size, finding.is_share), one.verdict], one.extent, one.replay)
        for one in attempt.alternatives
    ]
    insights = [
        Insight(f"{finding.sentence} {finding.cause}", 0, finding.extent),
        *[Insight(attempt.reason, 0)] * bool(attempt.reason),
    ]
    note = (
        f"The limit is {amount_text(finding.limit, finding.is_share)}. Only a verified change has had a "
        "whole playtest, and is in the written file."
    )
    return Topic(
        f"{finding.kind} {at_place(repair.place)}",
        insights,
        [Table("", ["Change", "Before", "After", ""], rows, note)] * bool(rows),
    )


def _size_text(size: float | None, is_share: bool) -> str:
    return "gone" if size is None else amount_text(size, is_share)
