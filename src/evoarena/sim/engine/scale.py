"""Whether a level is of a size for the player, and by what factor it would be."""

import math
import statistics

import numpy as np

from evoarena.common.errors import InputError
from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import as_numpy
from evoarena.compiled.vectors import Vec, raised
from evoarena.sim.engine import entities as quake
from evoarena.sim.engine.arena import Scene
from evoarena.sim.engine.builder import ArenaBuilder
from evoarena.sim.engine.collision import ray, trace_fixed
from evoarena.sim.engine.shapes import floats

MAX_SPREAD = 24_000  # u over which spawn points and items may lie
_SMALLEST = 3.0  # heights of a player across a map, below which it is too small
_USUAL = 28.0  # heights across a usual map
_USUAL_ROOM = 3.0  # heights from floor to ceiling in a usual room
_FAR = 512.0  # u within which a floor and a ceiling are sought
_SAMPLED = 6  # spawn points


def check_scale(builder: ArenaBuilder) -> None:
    """Refuse a level that would take minutes to explore, and report one that is too small."""
    spawns, height = builder.of_class(*quake.SPAWNS, *quake.TEAM_SPAWNS), builder.rules.movement.height
    if not spawns:
        return
    origins = [one.origin for one in spawns + builder.of_class(*builder.rules.items)]
    spread = float(np.ptp(origins, axis=0).max())
    if spread > MAX_SPREAD:
        raise InputError(
            f"{builder.level.name}: its spawn points and items lie {spread:,.0f} units apart, and the limit "
            f"is {MAX_SPREAD:,}, where a player is {height:g} tall. {_remedy(_USUAL * height / spread)}"
        )
    shapes = as_numpy(builder.arena.shapes)
    low, high = floats(shapes["low"]), floats(shapes["high"])
    span = float((high.max(axis=0) - low.min(axis=0)).max()) if len(shapes) else 0
    rooms = [_headroom(builder.scene, quake.origin_of(one)) for one in spawns[:_SAMPLED]]
    if 0 < span < _SMALLEST * height:
        found, factor = f"is only {span:g} units across", _USUAL * height / span
    elif 0 < max(rooms) < height:
        room = statistics.median(filter(None, rooms))
        found = f"has only {room:.0f} units from floor to ceiling at its spawn points"
        factor = _USUAL_ROOM * height / room
    else:
        return
    message = f"The map {found}, where a player is {height:g} tall. {_remedy(factor)}"
    builder.report("wrong-scale", "warning", spawns[0], message)


def _remedy(factor: float) -> str:
    power = round(math.log2(factor))
    return f"It would fit if scaled by {2**power if power >= 0 else f'1/{2**-power}'}."


@kernel
def _headroom(scene: Scene, point: Vec) -> float:
    """The height from floor to ceiling at a point; 0 inside something solid."""
    up = trace_fixed(scene.arena, ray(point, raised(point, _FAR)))
    down = trace_fixed(scene.arena, ray(point, raised(point, -_FAR)))
    return 0.0 if up.stuck or down.stuck else (up.fraction + down.fraction) * _FAR
