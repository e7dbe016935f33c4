"""A seat's statistics so far, for a reward at every step, where `statistics_of` would be too slow."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Array, Record
from evoarena.sim.engine.world import Tally, World, are_enemies
from evoarena.sim.match.extra_senses import lead_of


class Totals(Record):
    """A seat's statistics so far, named as in `STATISTICS`."""

    win: float
    lead: float
    score: float
    frags: float
    deaths: float
    suicides: float
    damage_dealt: float
    damage_taken: float
    shots: float
    pickups: float
    weapon_pickups: float
    weapon_power: float
    item_pickups: float
    captures: float
    captures_against: float
    flag_takes: float
    flag_returns: float
    guarding_seconds: float
    seconds: float


@kernel
def _count_standing(counts: Totals, world: World, who: int) -> None:
    conceded, team_size, lead = 0, 0, lead_of(world, who)
    for other in range(world.scene.body_count):
        if are_enemies(world, who, other):
            conceded += world.tallies[other].captures
        else:
            team_size += 1
    counts.lead, counts.win = lead, 1.0 if lead > 0 else 0.5 if lead == 0 else 0.0
    counts.captures_against = conceded / team_size


@kernel
def _count_pickups(counts: Totals, tally: Tally, ratings: Array[float]) -> None:
    pickups, weapons, power = 0, 0, 0.0
    for kind in range(len(ratings)):
        taken = tally.pickups[kind]
        if taken > 0:
            pickups, power = pickups + taken, power + taken * ratings[kind]
            weapons += taken if ratings[kind] > 0.0 else 0
    counts.pickups, counts.weapon_pickups, counts.item_pickups = pickups, weapons, pickups - weapons
    counts.weapon_power = power


@kernel
def count(counts: Totals, world: World, who: int, ratings: Array[float]) -> None:
    tally, shots = world.tallies[who], 0
    for weapon in range(len(world.rules.weapons)):
        shots += tally.shots[weapon]
    counts.score, counts.frags, counts.shots = tally.score, tally.frags, shots
    counts.deaths, counts.suicides = tally.deaths, tally.suicides
    counts.damage_dealt, counts.damage_taken = tally.damage_dealt, tally.damage_taken
    counts.captures, counts.flag_takes = tally.captures, tally.flag_takes
    counts.flag_returns, counts.guarding_seconds = tally.flag_returns, tally.guarding_ms / 1000
    counts.seconds = world.time / 1000
    _count_standing(counts, world, who)
    _count_pickups(counts, tally, ratings)
