"""Moving a body through one tick, along walls and up steps."""

from evoarena.compiled.kernels import SHORTCUTS, kernel
from evoarena.compiled.records import Value
from evoarena.compiled.vectors import ZERO, Vec, cross, dot, raised, unit, with_z
from evoarena.sim.engine.arena import Scene
from evoarena.sim.engine.body import Body, Timer
from evoarena.sim.engine.rulebook import NOBODY, TICK
from evoarena.sim.engine.vicinity import gather_vicinity, is_unobstructed, trace_body

_OVERCLIP = 1.001  # leave a surface slightly, rather than grind along it
_MOST_SWEEPS = 4  # in one slide, as in Quake III
_INTO = 0.1  # u/s; less than this along a normal is motion into the surface
_SAME_PLANE = 0.99  # the cosine between two normals
_LAST_CONTACT = 5  # the index of the oldest in `_Contacts`


class _Contacts(Value):
    """The normals that constrain a slide. Unused ones are zero."""

    a: Vec
    b: Vec
    c: Vec
    d: Vec
    e: Vec
    f: Vec


@kernel
def _contact(contacts: _Contacts, index: int) -> Vec:
    if index < 3:
        return contacts.a if index == 0 else contacts.b if index == 1 else contacts.c
    return contacts.d if index == 3 else contacts.e if index == 4 else contacts.f


@kernel
def _has_met(contacts: _Contacts, normal: Vec) -> bool:
    closest = 0.0
    for index in range(_LAST_CONTACT + 1):
        closest = max(closest, dot(_contact(contacts, index), normal))
    return closest > _SAME_PLANE


@kernel
def along(velocity: Vec, normal: Vec) -> Vec:
    """The velocity without its part into a surface."""
    into = dot(velocity, normal)
    return velocity - normal * (into * _OVERCLIP if into < 0.0 else into / _OVERCLIP)


@kernel
def _opposing(contacts: _Contacts, velocity: Vec, first: int, skip_a: int, skip_b: int) -> int:
    """The oldest contact, from `first` down, that `velocity` runs into; -1 if there is none."""
    for index in range(first, -1, -1):
        normal = _contact(contacts, index)
        if index not in (skip_a, skip_b) and dot(normal, normal) > 0.0 and dot(velocity, normal) < _INTO:
            return index
    return -1


@kernel
def _deflect(contacts: _Contacts, velocity: Vec, final: Vec) -> tuple[Vec, Vec]:
    """Both velocities, turned along one contact or the crease of two. Three contacts stop them."""
    one = _opposing(contacts, velocity, _LAST_CONTACT, -1, -1)
    if one < 0:
        return velocity, final
    normal = _contact(contacts, one)
    slid, slid_final = along(velocity, normal), along(final, normal)
    two = _opposing(contacts, slid, _LAST_CONTACT, one, -1)
    while two >= 0:
        other = _contact(contacts, two)
        slid, slid_final = along(slid, other), along(slid_final, other)
        if dot(slid, normal) < 0.0:
            crease = unit(cross(normal, other))
            slid, slid_final = crease * dot(crease, velocity), crease * dot(crease, final)
            if _opposing(contacts, slid, _LAST_CONTACT, one, two) >= 0:
                return ZERO, ZERO
        two = _opposing(contacts, slid, two - 1, one, -1)
    return slid, slid_final


@kernel
def _mean_velocity(body: Body, gravity: float) -> Vec:
    """The mean over a tick, which makes the parabola exact."""
    velocity = raised(body.velocity, -gravity * TICK / 2)
    return along(velocity, body.ground_normal) if gravity > 0.0 and body.on_slope else velocity


@kernel
def moves_freely(scene: Scene, who: int, gravity: float) -> bool:
    """Spend the tick without a trace, if nothing can be in the way. If not, get ready to slide."""
    body = scene.bodies[who]
    end = body.position + _mean_velocity(body, gravity) * TICK
    if SHORTCUTS and is_unobstructed(scene, who, end):
        body.position, body.velocity = end, raised(body.velocity, -gravity * TICK)
        return True
    gather_vicinity(scene, who, end - body.position)
    return False


@kernel
def slide(scene: Scene, who: int, gravity: float) -> bool:
    """Spend the tick at the body's velocity, deflected by what it meets. True if it met anything."""
    body = scene.bodies[who]
    floor = body.ground_normal if body.on_slope else ZERO
    final = unhindered = raised(body.velocity, -gravity * TICK)
    velocity = _mean_velocity(body, gravity)
    contacts, remaining, met = _Contacts(ZERO, ZERO, ZERO, ZERO, ZERO, ZERO), TICK, False
    for _ in range(_MOST_SWEEPS):
        hit = trace_body(scene, who, body.position, body.position + velocity * remaining)
        if hit.stuck:
            body.velocity = with_z(body.velocity, 0.0)
            return True
        body.position += velocity * (remaining * hit.fraction)
        if hit.fraction == 1.0:
            break
        if not met:  # the first direction of travel is a constraint too, so that a slide never turns back
            contacts, met = _Contacts(unit(velocity), floor, ZERO, ZERO, ZERO, ZERO), True
        remaining *= 1.0 - hit.fraction
        body.bumped = body.bumped or hit.body != NOBODY
        body.hit_wall = body.hit_wall or (hit.body == NOBODY and hit.normal.z < scene.physics.steepest_floor)
        if _has_met(contacts, hit.normal):
            velocity += hit.normal
        else:
            contacts = _Contacts(hit.normal, contacts.a, contacts.b, contacts.c, contacts.d, contacts.e)
            velocity, final = _deflect(contacts, velocity, final)
    body.velocity = unhindered if body.timer != Timer.NONE else final if gravity > 0.0 else velocity
    return met


@kernel
def step_slide(scene: Scene, who: int, gravity: float) -> None:
    """Slide, and if that meets something, make the same move a step higher instead."""
    body, step = scene.bodies[who], scene.physics.step_height
    start, velocity = body.position, body.velocity
    if not slide(scene, who, gravity):
        return
    if body.velocity.z > 0.0:
        below = trace_body(scene, who, start, raised(start, -step))
        if below.fraction == 1.0 or below.normal.z < scene.physics.steepest_floor:
            return
    above = trace_body(scene, who, start, raised(start, step))
    if above.stuck:
        return
    rise = step * above.fraction
    body.position, body.velocity = raised(start, rise), velocity
    slide(scene, who, gravity)
    landing = trace_body(scene, who, body.position, raised(body.position, -rise))
    body.position = raised(body.position, -rise * landing.fraction)
    if landing.fraction < 1.0:
        body.velocity = along(body.velocity, landing.normal)
