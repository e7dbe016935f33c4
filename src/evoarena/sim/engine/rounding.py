"""Rounding shots to whole units, as Quake III does. Rules without `whole_units` get the exact values."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import Vec, raised
from evoarena.sim.engine.rulebook import Combat
from evoarena.sim.maps.level import ORIGIN_HEIGHT

_NOISE = 1e-6  # u by which a number that is meant to be whole may fall short of it
_SPLITTER = 2.0**29 + 1.0  # a double has 29 bits more than a single


@kernel
def _cut(value: float) -> float:
    return float(int(value + (_NOISE if value > 0.0 else -_NOISE)))


@kernel
def rounded(combat: Combat, vector: Vec) -> Vec:
    """A place or a velocity with each part cut toward zero."""
    return Vec(_cut(vector.x), _cut(vector.y), _cut(vector.z)) if combat.whole_units else vector


@kernel
def rounded_soles(combat: Combat, soles: Vec) -> Vec:
    """Where a player's soles count as being. It is the player's origin that is cut."""
    if not combat.whole_units:
        return soles
    return raised(rounded(combat, raised(soles, ORIGIN_HEIGHT)), -ORIGIN_HEIGHT)


@kernel
def rounded_impact(combat: Combat, impact: Vec, source: Vec) -> Vec:
    """An impact cut toward zero, plus 1 along each axis on which the missile's source is greater."""
    if not combat.whole_units:
        return impact
    back = source - impact
    steps = Vec(
        1.0 if back.x > _NOISE else 0.0, 1.0 if back.y > _NOISE else 0.0, 1.0 if back.z > _NOISE else 0.0
    )
    return rounded(combat, impact) + steps


@kernel
def in_single_precision(value: float) -> float:
    """The nearest 32-bit float, by Veltkamp's splitting."""
    scaled = value * _SPLITTER
    return scaled - (scaled - value)
