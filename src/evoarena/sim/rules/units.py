"""Rule files whose lengths are in metres."""

from typing import Any, Literal

from evoarena.common.settings import Settings
from evoarena.common.toml import Table
from evoarena.common.units import METRE

UNITS = {"map": 1.0, "metres": METRE, "meters": METRE}

# By section, the keys that hold a length, a speed or an acceleration.
LENGTHS = {
    "movement": (
        *("radius", "height", "eye_height", "step_height", "crouch_height", "crouch_eye_height", "gravity"),
        *("speed", "terminal_speed", "stop_speed", "jump_speed", "swim_speed", "teleport_speed"),
        *("crouch_speed", "sprint_speed", "air_speed", "climb_speed"),
    ),
    "health": ("speed",),
    "combat": ("knockback", "muzzle_distance", "hearing", "footstep_hearing"),
    "pickups": ("reach_low", "reach_high"),
    "flags": ("reach", "reach_dropped"),
    "weapons": ("range", "speed", "speed_spread", "acceleration", "top_speed", "gravity", "splash_radius"),
    "powerups": ("seen_within",),
    "items": ("reach",),
}


class UnitChoice(Settings):
    """The key `units` of a rule file, which is read before all others."""

    units: Literal["map", "metres", "meters"]


def in_map_units(table: Table, unit: float) -> Table:
    """A rule file's table with its lengths times `unit`.

    What is no number is left for the schema to refuse.
    """
    converted = dict(table)
    for section in LENGTHS.keys() & table.keys() if unit != 1 else ():
        factors = dict.fromkeys(LENGTHS[section], unit) | {"damage_per_speed": 1 / unit}
        converted[section] = _converted(table[section], 1.0, factors)
    return converted


def _converted(value: Any, factor: float, factors: dict[str, float]) -> Any:
    if isinstance(value, dict):
        return {key: _converted(inner, factors.get(key, 1.0), factors) for key, inner in value.items()}
    if isinstance(value, list):
        return [_converted(inner, factor, factors) for inner in value]
    if isinstance(value, str) and factor != 1:  # the schema would take "3" for 3
        try:
            return float(value) * factor
        except ValueError:
            return value
    return value * factor if type(value) in (int, float) and factor != 1 and abs(value) < 1e300 else value
