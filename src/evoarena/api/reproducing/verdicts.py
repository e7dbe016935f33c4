"""A claim before the runs of all seeds, and the tables of all claims."""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Literal

from evoarena.api.estimates import Mean, mean_of
from evoarena.api.reproducing.claims import Claim, Runs
from evoarena.match.statistics import score_of
from evoarena.reports.document import Table

Verdict = Literal["holds", "does not hold", "cannot tell"]


@dataclass(frozen=True)
class Tested:
    paper: str
    claim: str
    theirs: str
    measure: str
    holds_if: str
    ours: Mean
    random_search: Mean
    verdict: Verdict


@dataclass(frozen=True)
class Timed:
    experiment: str
    theirs: str
    seconds: float  # the mean of a run's generations together


def verdict_on(claim: Claim, found: Mean) -> Verdict:
    """It takes the whole interval, either way."""
    if found.low is not None and found.high is not None:
        if claim.above < found.low and found.high < claim.below:
            return "holds"
        if found.high <= claim.above or found.low >= claim.below:
            return "does not hold"
    return "cannot tell"


def tested(claim: Claim, evolved: Sequence[Runs], drawn: Sequence[Runs]) -> Tested:
    ours, control = (
        Mean(*astuple(score_of(values))) if claim.is_share else mean_of(values)
        for values in (list(map(claim.of, seeds)) for seeds in (evolved, drawn))
    )
    ends = {"over": claim.above, "under": claim.below}
    rule = " and ".join(f"{word} {end:g}" for word, end in ends.items() if math.isfinite(end))
    return Tested(
        claim.paper, claim.text, claim.theirs, claim.measure, rule, ours, control, verdict_on(claim, ours)
    )


def claim_table(claims: Sequence[Tested]) -> Table:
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


def time_table(times: Sequence[Timed]) -> Table:
    rows = [[one.experiment, one.theirs, f"{one.seconds:.1f} s"] for one in times]
    return Table(["One run of", "Theirs", "Ours"], rows)


def figure(found: Mean) -> str:
    largest = max(abs(value or 0) for value in astuple(found))
    digits = 0 if largest >= 10 else 2 if largest >= 0.1 else 3
    mean, low, high = (f"{value:z.{digits}f}" for value in astuple(found))
    return f"{mean} ({low} to {high})"
