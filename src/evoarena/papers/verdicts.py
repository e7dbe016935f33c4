"""Testing a claim against the runs of all seeds, and the tables of all claims."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evoarena.common.statistics import Estimate, mean_of, score_of
from evoarena.pages.document import Table
from evoarena.papers.claims import PaperClaim, Runs

Verdict = Literal["holds", "does not hold", "cannot tell"]


@dataclass(frozen=True)
class JudgedClaim:
    paper: str
    claim: str
    theirs: str
    measure: str
    holds_if: str
    ours: Estimate
    random_search: Estimate
    verdict: Verdict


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


def tested(claim: PaperClaim, evolved: Sequence[Runs], drawn: Sequence[Runs]) -> JudgedClaim:
    ours, control = (
        replace(score_of(values), called="mean") if claim.is_share else mean_of(values)
        for values in (list(map(claim.of, seeds)) for seeds in (evolved, drawn))
    )
    ends = {"over": claim.above, "under": claim.below}
    rule = " and ".join(f"{word} {end:g}" for word, end in ends.items() if math.isfinite(end))
    return JudgedClaim(
        claim.paper, claim.text, claim.theirs, claim.measure, rule, ours, control, verdict_on(claim, ours)
    )


def claim_table(claims: Sequence[JudgedClaim]) -> Table:
    rows = [
        [
            f"{one.claim} ({one.paper})",
            one.theirs,
            f"{one.measure}: {one.holds_if}",
            figure(one.ours),
            figure(one.random_search),
            one.verdict,
        ]
        for one in claims
    ]
    return Table(["Claim", "Theirs", "It holds if", "Ours", "Random search", "Verdict"], rows)


def time_table(times: Sequence[RunTime]) -> Table:
    rows = [[one.experiment, one.theirs, f"{one.seconds:.1f} s"] for one in times]
    return Table(["One run of", "Theirs", "Ours"], rows)


def figure(found: Estimate) -> str:
    """A mean and its interval, with the digits that their size needs."""
    largest = max(abs(value) for value in found)
    digits = 0 if largest >= 10 else 2 if largest >= 0.1 else 3
    mean, low, high = (f"{value:z.{digits}f}" for value in found)
    return f"{mean} ({low} to {high})"
