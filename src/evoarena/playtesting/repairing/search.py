"""The search for repairs: one finding after the other, screening many changes and verifying the best."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from evoarena.common.errors import InputError
from evoarena.playtesting.choosing import least_loss_first
from evoarena.playtesting.earlier_findings import Earlier
from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.documents import Document
from evoarena.playtesting.editing.editor import Editor
from evoarena.playtesting.findings import is_same_flaw, kind_of
from evoarena.playtesting.graph_variants import add_graph_variants
from evoarena.playtesting.outcome import Extent, Tested
from evoarena.playtesting.playtester import Playtester
from evoarena.playtesting.procedure import examine, first_look
from evoarena.playtesting.repairing.candidates import Candidate, edited_map, needs_bake, problems_of, unmoved
from evoarena.search.loop.seeds import MAX_SEED
from evoarena.search.workers import Threads
from evoarena.sim.maps.level import Point

# Shares of the budget.
_SCREENING = 0.11  # for each finding
_VERIFYING = 0.13  # for each change

_MOST_CHANGES = 20  # that are screened for one finding
_ALTERNATIVES = 3  # that are shown, and at most verified
_SEEDS_APART = 1009  # between the playtests of a search, and from the user's own

_TOO_WEAK = "still beyond the limit"
_NOT_VERIFIED = "promising, but not verified"
_OUT_OF_BUDGET = "The budget ran out first. Give more --minutes."


@dataclass(frozen=True)
class Alternative:
    """A change that was tried against a finding."""

    change: str
    size: float | None  # of the flaw after it; None if nothing of its kind was left to measure
    verdict: str
    extent: Extent
    replay: str  # the name of its file, if it has one


@dataclass(frozen=True)
class Attempt:
    """What became of a finding. The first alternative is the repair, or else the nearest try."""

    finding: Tested
    is_repaired: bool
    alternatives: list[Alternative] = field(default_factory=list)
    reason: str = ""  # why it is not repaired


@dataclass
class RepairSearch:
    """`playtester`, `document` and `tested` are of the map with the repairs so far."""

    playtester: Playtester
    document: Document
    tested: list[Tested]
    pinned: Collection[tuple[str, Point]]
    film: Callable[[Candidate], str]  # writes a replay, and gives its name
    _playtests: int = 0

    def attempts(self, seeks_exploits_first: bool) -> list[Attempt]:
        """One for each finding. Exploits that are there before any change must be known first."""
        findings, attempts = [one for one in self.tested if one.verdict == "failed"], dict[int, Attempt]()
        if seeks_exploits_first:
            self.tested = self.tested + self._playtest(self.playtester)
        unrepaired = dict(enumerate(findings))
        for at, finding in enumerate(findings):
            if at not in unrepaired:
                continue
            attempts[at] = attempt = self._attempt(finding)
            if attempt.is_repaired:
                del unrepaired[at]
                for other in [other for other, one in unrepaired.items() if _is_gone(one, self.tested)]:
                    cured = unrepaired.pop(other)
                    change = replace(attempt.alternatives[0], size=_size_of(cured, self.tested))
                    attempts[other] = Attempt(cured, True, [change])
        return [attempts[at] for at in range(len(findings))]

    def _can_afford(self, share: float) -> bool:
        return self.playtester.journal.progress("").done + share <= 1

    def _attempt(self, finding: Tested) -> Attempt:
        if not self._can_afford(_SCREENING + _VERIFYING):
            return Attempt(finding, False, reason=_OUT_OF_BUDGET)
        kind, candidates = kind_of(finding), self._candidates(finding)
        if not candidates:
            return Attempt(
                finding, False, reason=f"No small edit fits it, or all that do are pinned. {kind.remedy}"
            )
        order = least_loss_first(self.playtester, [one.play for one in candidates], _SCREENING)
        best, *others = (candidates[at] for at in order[: 2 * _ALTERNATIVES])
        shown = [best, *sorted(others, key=lambda one: one.excess)][:_ALTERNATIVES]  # the surest are next
        alternatives, winner = list[Alternative](), None
        for one in shown:
            size, verdict = (
                one.size,
                _TOO_WEAK if one.excess >= 0 else _NOT_VERIFIED,
            )
            if one.excess < 0 and winner is None and self._can_afford(_VERIFYING):
                verdict, winner = self._objection(one.change, finding) or "verified", None
                if verdict == "verified":
                    size, winner = _size_of(finding, self.tested), len(alternatives)
            alternatives.append(
                Alternative(one.change.words, size, verdict, one.change.extent, self.film(one))
            )
        if winner is None:
            verdict = alternatives[0].verdict
            why = {_TOO_WEAK: kind.remedy, _NOT_VERIFIED: _OUT_OF_BUDGET}.get(
                verdict, f"With the best, {verdict}."
            )
            return Attempt(
                finding,
                False,
                alternatives,
                f"None of {len(candidates)} changes was shown to repair it. {why}",
            )
        return Attempt(finding, True, [alternatives.pop(winner), *alternatives])

    def _candidates(self, finding: Tested) -> list[Candidate]:
        def candidate(change: Change) -> Candidate | None:
            try:
                level = self.document.preview(change.edits)
            except InputError:  # the file's format cannot hold it
                return None
            return (
                Candidate.of(change, level, finding, playtester)
                if level.digest != self.document.level.digest
                else None
            )

        playtester, editor = (
            self._reseeded(self.playtester),
            Editor(self.playtester.map, self.document, self.pinned),
        )
        changes = {
            frozenset(one.edits): one for one in kind_of(finding).repairs(editor, finding) if one.edits
        }
        with Threads() as threads:
            return list(filter(None, threads.map(candidate, list(changes.values())[:_MOST_CHANGES])))

    def _objection(self, change: Change, finding: Tested) -> str:
        """What a whole playtest of the edited file has against a change. If nothing, the change is made."""
        old, document = self.playtester.map, self.document.edited(change.edits)
        new = edited_map(old, document.level, change, len(old.baked_map.variants))
        if worse := problems_of(new) - problems_of(old):
            return f"map check gains a problem ({', '.join(worse)})"
        if needs_bake(change, old.baked_map.level):
            add_graph_variants(new.baked_map, self.playtester.seed, game_hours=0)
        playtester = replace(self.playtester, map=new)
        tested = self._playtest(playtester, Earlier(self.tested, unmoved(old, new)))
        if not _is_gone(finding, tested):
            return "the flaw stays in a whole playtest"
        suspected = [one for one in self.tested if one.excess > 0]
        for one in tested:
            if one.verdict == "failed" and not any(is_same_flaw(one, other) for other in suspected):
                return f"a new flaw appears ({one.kind})"
        self.playtester, self.document, self.tested = playtester, document, tested
        return ""

    def _playtest(self, playtester: Playtester, earlier: Earlier | None = None) -> list[Tested]:
        playtester = self._reseeded(playtester).with_portion(_VERIFYING)
        return examine(playtester, first_look(playtester), True, earlier or Earlier([], None)).tested

    def _reseeded(self, playtester: Playtester) -> Playtester:
        self._playtests += 1
        return replace(playtester, seed=(playtester.seed + _SEEDS_APART * self._playtests) % MAX_SEED)


def _is_gone(finding: Tested, tested: list[Tested]) -> bool:
    """Whether every test of that flaw now comes out on the sound side of its limit."""
    return all(one.excess <= 0 for one in tested if is_same_flaw(one, finding))


def _size_of(finding: Tested, tested: list[Tested]) -> float | None:
    """The size of that flaw now, or else that of the worst of its kind."""
    alike = [one for one in tested if one.kind == finding.kind and one.is_too_much == finding.is_too_much]
    there = [one for one in alike if is_same_flaw(one, finding)] or alike
    return max(there, key=lambda one: one.excess).size.value if there else None
