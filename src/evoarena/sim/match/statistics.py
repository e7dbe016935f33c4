"""What a fitness formula may count."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from evoarena.common.errors import InputError
from evoarena.common.plugins import Additions
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match.playing import MatchResult, MatchSpec

STATISTICS = {
    "win": "1 for the highest score (with flags, the most captures), 0.5 for a share in it, else 0",
    "lead": "score (with flags, captures) less the best opponent's; in team modes, of the teams",
    "score": "frags and points for flags, less what suicides cost under the rules",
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
    "captures": "enemy flags brought home",
    "captures_against": "the other team's captures, shared evenly among the own team",
    "flag_takes": "times that the enemy's flag was picked up",
    "flag_returns": "times that the own dropped flag was touched home",
    "guarding_seconds": "time spent within 800 units of the own flag's stand",
    "stuck_seconds": "time spent wanting to travel and getting nowhere",
    "seconds": "the length of the match",
}

_TALLIED = ("score", "frags", "deaths", "suicides", "damage_dealt", "damage_taken")
_TALLIED_FOR_FLAGS = ("captures", "flag_takes", "flag_returns")


@dataclass(frozen=True)
class Counts:
    """What one player did in one match."""

    statistics: dict[str, float]  # those that every formula may use
    kills: dict[str, int]  # by each weapon of the rules
    shots: dict[str, int]  # likewise
    pickups: dict[str, int]  # by each class of item of the rules


OWN_STATISTICS = Additions[Callable[[Counts], float]]("statistic")


def points_by_team(spec: MatchSpec, result: MatchResult) -> dict[int, int]:
    scores: dict[int, int] = {}
    points = result.tallies["captures" if spec.baked_map.mode is Mode.CTF else "score"].tolist()
    for entrant, score in zip(spec.entrants, points, strict=True):
        scores[entrant.team] = scores.get(entrant.team, 0) + score
    return scores


def lead_of(team: int, spec: MatchSpec, result: MatchResult) -> int:
    scores = points_by_team(spec, result)
    return scores.pop(team) - max(scores.values(), default=0)


def share_of_win(lead: int) -> float:
    return 1.0 if lead > 0 else 0.5 if lead == 0 else 0.0


def statistics_of(
    who: int, spec: MatchSpec, result: MatchResult, own: Sequence[str] = ()
) -> dict[str, float]:
    """One player's statistics of a match, with those of plugins that `own` names."""
    usual = _usual_statistics(who, spec, result)
    if not own:
        return usual
    tally, rules = result.tallies[who], spec.baked_map.rules
    counts = Counts(
        {name: float(value) for name, value in usual.items()},
        dict(zip(rules.weapons, tally["kills"].tolist(), strict=False)),
        dict(zip(rules.weapons, tally["shots"].tolist(), strict=False)),
        dict(zip(rules.items, tally["pickups"].tolist(), strict=False)),
    )
    return usual | {name: _own_statistic(name, counts) for name in own}


def _own_statistic(name: str, counts: Counts) -> float:
    count = OWN_STATISTICS[name]
    try:
        if math.isfinite(value := float(count(counts))):
            return value
    except Exception as error:
        raise InputError(f"The statistic {name} raised {error!r}. Mend it, and resume the run.") from error
    raise InputError(f"The statistic {name} gave {value}. Make it give a finite number, and resume the run.")


def _usual_statistics(who: int, spec: MatchSpec, result: MatchResult) -> dict[str, float]:
    tally, lead = result.tallies[who], lead_of(spec.entrants[who].team, spec, result)
    tally = dict(zip(tally.dtype.names, tally.item(), strict=True))  # plain numbers are quicker
    pickups = tally["pickups"].tolist()
    counted = {name: tally[name] for name in _TALLIED + _TALLIED_FOR_FLAGS}
    is_enemy = [entrant.team != spec.entrants[who].team for entrant in spec.entrants]
    conceded = sum(itertools.compress(result.tallies["captures"].tolist(), is_enemy))
    rated = zip(pickups, spec.baked_map.ratings, strict=False)
    weapons = [(count, rating) for count, rating in rated if rating]
    weapon_pickups = sum(count for count, _ in weapons)
    return counted | {
        "win": share_of_win(lead),
        "lead": lead,
        "shots": sum(tally["shots"].tolist()),
        "pickups": sum(pickups),
        "weapon_pickups": weapon_pickups,
        "weapon_power": math.fsum(count * rating for count, rating in weapons),
        "item_pickups": sum(pickups) - weapon_pickups,
        "captures_against": conceded / is_enemy.count(False),
        "guarding_seconds": tally["guarding_ms"] / 1000,
        "stuck_seconds": tally["stuck_ms"] / 1000,
        "seconds": result.seconds,
    }
