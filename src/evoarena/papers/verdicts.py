"""Testing a claim against the runs of all seeds, and the tables of all claims."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evoarena.common.statistics import Estimate, estimate
from evoarena.pages.document import Table
from evoarena.papers.claims import PaperClaim

Verdict = Literal["holds", "does not hold", "cannot tell"]


@dataclass(frozen=True)
class JudgedClaim:
    paper: str
    claim: str
    theirs: str
    measure: str
    holds_if: str
    seeds: int  # behind `ours`; random search has those of the first look
    ours: Estimate
    random_search: Estimate
    verdict: Verdict

    @property
    def is_open(self) -> bool:
        return self.verdict == "cannot tell"


@dataclass(frozen=True)
class RunTime:
    experiment: str
    theirs: str
    seconds: float  # the mean of a run's generations together


def verdict_on(claim: PaperClaim, found: Estimate) -> Verdict:
    """Whether a claim holds. Either answer needs the whole interval on its side."""
    if claim.above < found.low and found.high < claim.below:
        return "holds"
    if found.high <= claim.above or found.low >= claim.below:
        return "does not hold"
    return "cannot tell"


def tested(claim: PaperClaim, evolved: Sequence[float], drawn: Sequence[float], looks: int) -> JudgedClaim:
    """Judge a claim by its value for each seed. Our interval holds over all of so many looks."""
    ours, control = (
        replace(estimate(values, [1] * len(values), is_share=claim.is_share, tests=tests), called="mean")
        for values, tests in ((evolved, looks), (drawn, 1))
    )
    ends = {"over": claim.above, "under": claim.below}
    rule = " and ".join(f"{word} {end:g}" for word, end in ends.items() if math.isfinite(end))
    words = claim.paper, claim.text, claim.theirs, claim.measure, rule
    return JudgedClaim(*words, len(evolved), ours, control, verdict_on(claim, ours))


def claim_table(claims: Sequence[JudgedClaim]) -> Table:
    rows = [
        [
            f"{one.claim} ({one.paper})",
            one.theirs,
            f"{one.measure}: {one.holds_if}",
            one.seeds,
            figure(one.ours),
            figure(one.random_search),
            one.verdict,
        ]
        for one in claims
    ]
    return Table(["Claim", "Theirs", "It holds if", "Seeds", "Ours", "Random search", "Verdict"], rows)


def time_table(times: Sequence[RunTime]) -> Table:
    rows = [[one.experiment, one.theirs, f"{one.seconds:.1f} s"] for one in times]
    return Table(["One run of", "Theirs", "Ours"], rows)


def figure(found: Estimate) -> str:
    """A mean and its interval, with the digits that their size needs."""
    largest = max(abs(value) for value in found)
    digits = 0 if largest >= 10 else 2 if largest >= 0.1 else 3
    mean, low, high = (f"{value:z.{digits}f}" for value in found)
    return f"{mean} ({low} to {high})"
