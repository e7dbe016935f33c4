"""A brain's dice and its clock."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.rng import uniform
from evoarena.sim.bots.mind import DECISION_MS, Mind


@kernel
def after(mind: Mind, seconds: float) -> int:
    return mind.percept.time + int(1000 * seconds)


@kernel
def by_chance(mind: Mind, chance: float) -> bool:
    return uniform(mind.memory.rng) < chance


@kernel
def at_rate(mind: Mind, per_second: float) -> bool:
    """Whether something that happens so often happens at this decision."""
    return by_chance(mind, per_second * DECISION_MS / 1000)
