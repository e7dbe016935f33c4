"""Lines of sight, which pass the glass and grates that stop shots.

One line serves the players at both its ends, so a curved patch counts from both sides here.
"""

import enum

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Int32, Record
from evoarena.compiled.vectors import ZERO, Vec
from evoarena.sim.engine.arena import Scene
from evoarena.sim.engine.body import eye
from evoarena.sim.engine.clipping import UNTOUCHED, BoxSweep, clip_to_shape
from evoarena.sim.engine.collision import trace_map
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.maps.level import Contents

# These bits are in the contents of an arena's shapes, and no level uses them.
STOPS_SIGHT = 0x2
STOPS_SOUND = 0x4  # the world's opaque structure, which is all that a map compiler's visibility goes by

_ANY_SOLID = STOPS_SIGHT | Contents.SEE_THROUGH


class Line(enum.IntEnum):
    """What gets from one point to another."""

    BLOCKED = 0
    SHIELDED = 1  # sight, but no shot
    OPEN = 2


class Blocker(Record):
    shape: Int32  # that last blocked a line of sight, and is likely to do so again; or NOBODY


@kernel
def is_visible(scene: Scene, start: Vec, end: Vec) -> bool:
    return trace_map(scene, BoxSweep(start, end, ZERO, STOPS_SIGHT)).fraction == 1.0


@kernel
def line_between(scene: Scene, blocker: Blocker, start: Vec, end: Vec) -> Line:
    """What gets through between two points. The shape that blocked the line last is tried first."""
    sweep = BoxSweep(start, end, ZERO, _ANY_SOLID)
    if blocker.shape != NOBODY and clip_to_shape(scene.arena, blocker.shape, sweep, UNTOUCHED).fraction < 1.0:
        return Line.BLOCKED
    hit, line = trace_map(scene, sweep), Line.OPEN
    if hit.fraction < 1.0 and not scene.arena.shapes[hit.shape].contents & STOPS_SIGHT:
        hit, line = trace_map(scene, BoxSweep(start, end, ZERO, STOPS_SIGHT)), Line.SHIELDED
    blocker.shape = hit.shape if hit.model == 0 else NOBODY
    return line if hit.fraction == 1.0 else Line.BLOCKED


@kernel
def line_between_eyes(scene: Scene, blocker: Blocker, one: int, other: int) -> Line:
    physics, bodies = scene.physics, scene.bodies
    return line_between(scene, blocker, eye(physics, bodies[one]), eye(physics, bodies[other]))
