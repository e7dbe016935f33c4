"""The rule by which a reproduction adds seeds to the claims that are still open.

A claim is only ever tested at one of a few numbers of seeds, its looks, and its intervals at all of them hold
together. Its verdict thus keeps its risk of 5%, whichever look it ends at and for whatever reason.
"""

from collections.abc import Mapping, Sequence

from evoarena.papers.claims import PaperClaim
from evoarena.papers.studies import STUDIES
from evoarena.papers.verdicts import JudgedClaim

LOOKS = (10, 20, 40, 80, 160, 320, 640)
QUICK_LOOKS = (3,)
MAY_STAY_OPEN = 4  # no number of seeds settles a claim whose true value lies at the end of its range

_MOST_GROWTH = 9  # of a claim's seeds, as expected: a mean at the end of its range may be there by chance


def next_look(
    judged: Mapping[PaperClaim, JudgedClaim], seeds_of: Mapping[str, int], looks: Sequence[int]
) -> dict[str, int]:
    """The studies that get more seeds next, with their new totals: those of the cheapest open claim."""
    seeds = {claim: min(map(seeds_of.__getitem__, claim.studies)) for claim in judged}
    still_open = [claim for claim, one in judged.items() if one.is_open]
    growing = [claim for claim in still_open if seeds[claim] < looks[-1]]
    if len(still_open) <= MAY_STAY_OPEN or not growing:
        return {}
    cheapest = min(growing, key=lambda claim: _cost_to_settle(claim, judged[claim]))
    total = next(look for look in looks if look > seeds[cheapest])
    return {name: total for name in cheapest.studies if seeds_of[name] < total}


def _cost_to_settle(claim: PaperClaim, judged: JudgedClaim) -> float:
    mean, low, high = judged.ours
    distance = min(abs(mean - claim.above), abs(mean - claim.below))
    growth = min(((high - low) / 2 / distance) ** 2, _MOST_GROWTH) if distance else _MOST_GROWTH
    return judged.seeds * growth * sum(STUDIES[name].cost for name in claim.studies)
