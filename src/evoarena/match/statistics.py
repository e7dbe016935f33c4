"""What a fitness formula may count, and how sure a share of wins is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from evoarena.match.playing import MatchResult, MatchSpec

STATISTICS = {
    "win": "1 for the highest score, 0.5 for a share in it, else 0",
    "lead": "score less the best opponent's; in a team mode, of the teams",
    "score": "frags, less what suicides cost under the rules",
    "frags": "enemies killed",
    "deaths": "deaths of any kind",
    "suicides": "deaths by the bot's own weapon or by the map",
    "damage_dealt": "health and armour taken from enemies",
    "damage_taken": "health and armour lost to any cause but decay",
    "shots": "shots fired",
    "pickups": "items picked up",
    "weapon_pickups": "weapons picked up",
    "weapon_power": "the sum of those weapons' ratings, each above 0 and at most 1",
    "item_pickups": "items picked up that are not weapons",
    "stuck_seconds": "time spent wanting to travel and getting nowhere",
    "seconds": "the length of the match",
}

_Z_95 = 1.96
_PRIOR = (0.0, 0.0, 1.0, 1.0)


@dataclass(frozen=True)
class Score:
    """A share of wins, a draw being half, with its 95% interval."""

    score: float
    low: float
    high: float


def lead_of(team: int, spec: MatchSpec, result: MatchResult) -> int:
    scores: dict[int, int] = {}
    for entrant, score in zip(spec.entrants, result.tallies["score"].tolist(), strict=True):
        scores[entrant.team] = scores.get(entrant.team, 0) + score
    return scores.pop(team) - max(scores.values(), default=0)


def share_of_win(lead: int) -> float:
    return 1.0 if lead > 0 else 0.5 if lead == 0 else 0.0


def statistics_of(who: int, spec: MatchSpec, result: MatchResult) -> dict[str, float]:
    tally, lead = result.tallies[who], lead_of(spec.entrants[who].team, spec, result)
    pickups = tally["pickups"].tolist()
    counted = {
        name: tally[name] for name in ("score", "frags", "deaths", "suicides", "damage_dealt", "damage_taken")
    }
    weapons = [(count, rating) for count, rating in zip(pickups, spec.stage.ratings, strict=False) if rating]
    weapon_pickups = sum(count for count, _ in weapons)
    return counted | {
        "win": share_of_win(lead),
        "lead": lead,
        "shots": sum(tally["shots"].tolist()),
        "pickups": sum(pickups),
        "weapon_pickups": weapon_pickups,
        "weapon_power": math.fsum(count * rating for count, rating in weapons),
        "item_pickups": sum(pickups) - weapon_pickups,
        "stuck_seconds": tally["stuck_ms"] / 1000,
        "seconds": result.seconds,
    }


def score_of(shares: Sequence[float]) -> Score:
    """From independent results between 0 and 1.

    As in Agresti and Coull's interval, two wins and two losses are added first, which keeps it honest
    for few or one-sided results. The variance is the results' own, so draws narrow it.
    """
    padded = [*shares, *_PRIOR]
    centre = math.fsum(padded) / len(padded)
    margin = _Z_95 * math.sqrt(math.fsum((share - centre) ** 2 for share in padded)) / len(padded)
    score = math.fsum(shares) / len(shares)
    return Score(score, max(min(centre - margin, score), 0.0), min(max(centre + margin, score), 1.0))
