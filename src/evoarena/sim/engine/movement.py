"""A player's own motion, as in Quake III: walking, crouching, jumping, falling, swimming and climbing."""

import math

from evoarena.compiled.kernels import SHORTCUTS, kernel
from evoarena.compiled.vectors import ZERO, Vec, dot, flat, left_of, length, raised, unit, with_z
from evoarena.sim.engine.arena import Scene, is_deck
from evoarena.sim.engine.body import (
    SUBMERGED,
    SWIMMING,
    WADING,
    Body,
    Command,
    Feature,
    Timer,
    centre,
    eye_height,
)
from evoarena.sim.engine.clipping import UNTOUCHED, clip_to_shape
from evoarena.sim.engine.collision import (
    body_sweep,
    liquid_at,
    mover_hit,
    player_sweep,
    ray,
    trace,
    trace_map,
)
from evoarena.sim.engine.grids import far_from
from evoarena.sim.engine.rulebook import NOBODY, TICK, TICK_MS, Physics
from evoarena.sim.engine.sliding import along, moves_freely, slide, step_slide
from evoarena.sim.engine.vicinity import trace_body
from evoarena.sim.maps.level import Surface

_JUMP_KEY = 10 / 127  # more of the up key than this is a jump
_GROUND_REACH = 0.25  # u below the soles
_LIFT_OFF_SPEED = 10.0  # u/s away from the ground
_HARD_LANDING_SPEED = 200.0  # u/s from which a landing starts `Timer.LANDING`
_HARD_LANDING_MS = 250  # for which that runs, or a slip goes on
_SINKING_SPEED = 60.0  # u/s that an idle swimmer wishes downward
_WATER_JUMP_FORWARD = 200.0  # u/s of the leap from water onto a bank
_WATER_JUMP_UP = 350.0  # u/s
_WATER_JUMP_MS = 2000  # at most: it ends at the apex


@kernel
def place(body: Body, position: Vec, velocity: Vec, look: Vec, slip_ms: int) -> None:
    """Put a body somewhere, as a spawn or a teleporter does."""
    body.position, body.velocity, body.look = position, velocity, look
    body.timer, body.timer_ms = Timer.SLIP if slip_ms > 0 else Timer.NONE, slip_ms
    body.on_ground = body.on_slope = body.at_ladder = body.climbing = False
    body.displaced, body.far_from = True, 0


@kernel
def _feel_ground(scene: Scene, who: int) -> None:
    body = scene.bodies[who]
    hit = trace_body(scene, who, body.position, raised(body.position, -_GROUND_REACH))
    body.on_slope = hit.fraction < 1.0 and not hit.stuck
    body.on_ground = body.on_slope and hit.normal.z >= scene.physics.steepest_floor
    body.ground_normal, body.ground_surface, body.ground_model = hit.normal, hit.surface, hit.model
    body.ground_shape, mover = hit.shape, mover_hit(scene.arena, hit)
    rides = body.on_ground and mover != NOBODY and is_deck(scene.arena.movers[mover])
    body.deck, body.deck_offset = mover if rides else NOBODY, scene.movers[mover].offset if rides else ZERO
    body.displaced = hit.body != NOBODY  # such ground can walk away
    _lift_off(body)


@kernel
def _is_on_same_floor(scene: Scene, body: Body) -> bool:
    """Whether the body still stands on the same level shape. It mostly does, which spares a search."""
    may_change = body.water_level > 0 or body.velocity.z > _LIFT_OFF_SPEED
    if may_change or body.ground_model != 0 or body.ground_normal.z < 1.0:
        return False
    probe = body_sweep(scene, body, body.position, raised(body.position, -_GROUND_REACH))
    side = clip_to_shape(scene.arena, body.ground_shape, probe, UNTOUCHED).side
    return side != NOBODY and scene.arena.sides[side].normal.z == 1.0


@kernel
def _lift_off(body: Body) -> None:
    if body.velocity.z > 0.0 and dot(body.velocity, body.ground_normal) > _LIFT_OFF_SPEED:
        body.on_ground = body.on_slope = False


@kernel
def _feel_water(scene: Scene, body: Body) -> None:
    body.liquid = 0 if body.far_from & Feature.LIQUID else liquid_at(scene.arena, raised(body.position, 1.0))
    eyes = eye_height(scene.physics, body)
    if body.liquid == 0:
        body.water_level = 0
    elif liquid_at(scene.arena, raised(body.position, eyes / 2)) == 0:
        body.water_level = WADING
    else:
        body.water_level = SUBMERGED if liquid_at(scene.arena, raised(body.position, eyes)) else SWIMMING


@kernel
def feel_surroundings(scene: Scene, who: int) -> None:
    scene.bodies[who].far_from = 0
    _feel_ground(scene, who)
    _feel_water(scene, scene.bodies[who])


@kernel
def _has_grip(body: Body) -> bool:
    return body.on_ground and body.timer != Timer.SLIP and body.ground_surface & Surface.SLICK == 0


@kernel
def _top_speed(physics: Physics, body: Body) -> float:
    return (physics.sprint_speed if body.sprinting else physics.speed) * body.haste


@kernel
def _brake(physics: Physics, body: Body, course: Vec) -> None:
    spared = ZERO
    if physics.friction_spares_course:
        spared = course * min(max(dot(body.velocity, course), 0.0), _top_speed(physics, body))
    braked = body.velocity - spared
    speed = length(flat(braked) if body.on_ground else braked)
    if speed < 1.0:
        body.velocity = spared + with_z(ZERO, braked.z)
        return
    loss = speed * physics.water_friction * body.water_level
    if _has_grip(body) and body.water_level < SWIMMING:
        loss += max(speed, physics.stop_speed) * physics.friction
    body.velocity = spared + braked * (max(speed - loss * TICK, 0.0) / speed)


@kernel
def _accelerate(body: Body, course: Vec, wished_speed: float, rate: float) -> None:
    """Gain speed along a course. Only that part is limited, which is what makes strafe jumping work."""
    missing = wished_speed - dot(body.velocity, course)
    if missing > 0.0:
        body.velocity += course * min(rate * wished_speed * TICK, missing)


@kernel
def _speed_per_key(physics: Physics, body: Body, command: Command, up: float) -> float:
    """The speed that a fully pressed key asks for, scaled so that pressing two gains nothing."""
    pressed = length(Vec(command.forward, command.right, up))
    strongest = max(abs(command.forward), abs(command.right), abs(up))
    return _top_speed(physics, body) * strongest / pressed if pressed > 0.0 else 0.0


@kernel
def _turn_into_floor(body: Body) -> None:
    body.velocity = unit(along(body.velocity, body.ground_normal)) * length(body.velocity)


@kernel
def _fly(scene: Scene, who: int, command: Command) -> None:
    physics, body = scene.physics, scene.bodies[who]
    ahead = unit(flat(body.look))
    wish = ahead * command.forward - left_of(ahead) * command.right
    speed = length(wish) * _speed_per_key(physics, body, command, command.up)
    _brake(physics, body, ZERO)
    if 0.0 < physics.air_speed < speed:  # the limit leaves the acceleration as it is
        _accelerate(body, unit(wish), physics.air_speed, physics.air_acceleration * speed / physics.air_speed)
    else:
        _accelerate(body, unit(wish), speed, physics.air_acceleration)
    if body.on_slope:
        body.velocity = along(body.velocity, body.ground_normal)
    if physics.terminal_speed > 0.0:
        fastest_fall = physics.gravity * TICK - physics.terminal_speed
        body.velocity = with_z(body.velocity, max(body.velocity.z, fastest_fall))
    if moves_freely(scene, who, physics.gravity):
        return
    if physics.steps_in_air:
        step_slide(scene, who, physics.gravity)
    else:
        slide(scene, who, physics.gravity)


@kernel
def _walk(scene: Scene, who: int, command: Command) -> None:
    physics, body = scene.physics, scene.bodies[who]
    ahead = unit(flat(body.look))
    forward, left = ahead, left_of(ahead)
    sloping = body.ground_normal.z < 1.0
    if sloping:
        forward, left = unit(along(forward, body.ground_normal)), unit(along(left, body.ground_normal))
    wish = forward * command.forward - left * command.right
    course = unit(wish)
    wading_limit = physics.speed - (physics.speed - physics.swim_speed) * body.water_level / SUBMERGED
    speed = length(wish) * _speed_per_key(physics, body, command, 0.0 if body.jump_held else command.up)
    speed = min(speed, wading_limit * body.haste) if body.water_level > 0 else speed
    speed = min(speed, physics.crouch_speed * body.haste) if body.crouched else speed
    _brake(physics, body, course)
    if _has_grip(body):
        _accelerate(body, course, speed, physics.ground_acceleration)
    else:
        _accelerate(body, course, speed, physics.air_acceleration)
        body.velocity = raised(body.velocity, -physics.gravity * TICK)
    if sloping or body.velocity.z != 0.0:
        _turn_into_floor(body)
    if (body.velocity.x != 0.0 or body.velocity.y != 0.0) and not moves_freely(scene, who, 0.0):
        step_slide(scene, who, 0.0)


@kernel
def _faces_bank(scene: Scene, body: Body) -> bool:
    """Whether there is a ledge to climb out on: solid at the waist, and free a little higher."""
    ahead = unit(flat(body.look)) * (2 * scene.physics.radius)
    waist = raised(body.position, scene.physics.height / 2) + ahead
    above = raised(waist, 16.0)
    return trace_map(scene, ray(waist, waist)).stuck and not trace_map(scene, ray(above, above)).stuck


@kernel
def _swim(scene: Scene, who: int, command: Command) -> None:
    physics, body = scene.physics, scene.bodies[who]
    ahead = unit(flat(body.look))
    if body.water_level == SWIMMING and body.timer == Timer.NONE and _faces_bank(scene, body):
        body.velocity = with_z(body.look * _WATER_JUMP_FORWARD, _WATER_JUMP_UP)
        body.timer, body.timer_ms = Timer.WATER_JUMP, _WATER_JUMP_MS
        _leap_from_water(scene, who)
        return
    scale = _speed_per_key(physics, body, command, command.up)
    wish = raised(body.look * command.forward - left_of(ahead) * command.right, command.up) * scale
    wish = wish if scale > 0.0 else with_z(ZERO, -_SINKING_SPEED)
    _brake(physics, body, ZERO)
    speed = min(length(wish), physics.swim_speed * body.haste)
    _accelerate(body, unit(wish), speed, physics.water_acceleration)
    if body.on_slope and dot(body.velocity, body.ground_normal) < 0.0:
        _turn_into_floor(body)
    if not moves_freely(scene, who, 0.0):
        slide(scene, who, 0.0)


@kernel
def _leap_from_water(scene: Scene, who: int) -> None:
    body = scene.bodies[who]
    step_slide(scene, who, scene.physics.gravity)
    if scene.physics.heavy_water_jump:
        body.velocity = raised(body.velocity, -scene.physics.gravity * TICK)
    if body.velocity.z < 0.0:
        body.timer = Timer.NONE


@kernel
def _holds_ladder(body: Body, command: Command) -> bool:
    """The up or the down key takes hold of a ladder. The ground or a knock ends that hold."""
    if not body.at_ladder or body.timer == Timer.SLIP:
        return False
    return command.up >= _JUMP_KEY or (not body.on_ground and (body.climbing or command.up <= -_JUMP_KEY))


@kernel
def _climb(scene: Scene, who: int, command: Command) -> None:
    body = scene.bodies[who]
    ahead = unit(flat(body.look))
    wish = raised(ahead * command.forward - left_of(ahead) * command.right, command.up)
    body.velocity, body.jump_held = wish * (scene.physics.climb_speed * body.haste), command.up >= _JUMP_KEY
    body.on_ground = body.on_slope = False
    if not moves_freely(scene, who, 0.0):
        slide(scene, who, 0.0)


@kernel
def _land(physics: Physics, body: Body, start: Vec, fall_speed: float) -> None:
    """Note a landing. Its speed follows from the height lost, whatever part of the tick that took."""
    squared = fall_speed * fall_speed + 2.0 * physics.gravity * (start.z - body.position.z)
    body.landing_speed = math.sqrt(max(squared, 0.0))
    if fall_speed > _HARD_LANDING_SPEED:
        body.timer, body.timer_ms = (
            Timer.SLIP if body.timer == Timer.SLIP else Timer.LANDING,
            _HARD_LANDING_MS,
        )
    if body.timer == Timer.WATER_JUMP:
        body.timer = Timer.NONE


@kernel
def _take_stance(scene: Scene, who: int, command: Command) -> None:
    """Crouch, stand or sprint. Standing needs headroom; a sprint is forward, upright and not firing."""
    physics, body = scene.physics, scene.bodies[who]
    if command.up < 0.0 and physics.crouch_height > 0.0:
        body.crouched = True
    elif body.crouched:
        body.crouched = trace(scene, player_sweep(scene, body.position, body.position), 1 << who).stuck
    may_sprint = physics.sprint_speed > 0.0 and not (body.crouched or command.fire)
    body.sprinting = command.sprint and may_sprint and command.forward > abs(command.right)


@kernel
def _jump(physics: Physics, body: Body, command: Command) -> None:
    body.air_jumps = 0 if body.on_ground else body.air_jumps
    can_jump = body.on_ground or body.air_jumps < physics.air_jumps
    if can_jump and body.water_level < SWIMMING and command.up >= _JUMP_KEY and not body.jump_held:
        rising = 0.0 if body.on_ground else body.velocity.z
        body.velocity = with_z(body.velocity, max(physics.jump_speed, rising))
        body.air_jumps += 0 if body.on_ground else 1
        body.on_ground = body.on_slope = False
        body.jumped = body.jump_held = True


@kernel
def move(scene: Scene, who: int, command: Command) -> None:
    """One tick of a player's own motion."""
    body = scene.bodies[who]
    body.look, body.landing_speed = command.look, 0.0
    body.jumped = body.bumped = body.hit_wall = False
    body.jump_held = body.jump_held and command.up >= _JUMP_KEY
    body.timer_ms = max(body.timer_ms - TICK_MS, 0)
    if body.timer_ms == 0:
        body.timer = Timer.NONE
    if body.displaced:
        feel_surroundings(scene, who)
    _lift_off(body)
    start, fall_speed = body.position, -body.velocity.z
    _take_stance(scene, who, command)
    body.climbing = _holds_ladder(body, command)
    if not body.climbing:
        _jump(scene.physics, body, command)
    was_aloft = not body.on_ground
    if body.climbing:
        _climb(scene, who, command)
    elif body.timer == Timer.WATER_JUMP:
        _leap_from_water(scene, who)
    elif body.water_level >= SWIMMING:
        _swim(scene, who, command)
    elif body.on_ground:
        _walk(scene, who, command)
    else:
        _fly(scene, who, command)
    absent = far_from(scene.arena, centre(scene.physics, body))
    body.far_from, may_ride = absent if SHORTCUTS else 0, not absent & Feature.MOVER
    if was_aloft or may_ride or body.position.z != start.z or not _is_on_same_floor(scene, body):
        _feel_ground(scene, who)
    scene.vicinity.is_gathered = False
    _feel_water(scene, body)
    if was_aloft and body.on_ground:
        _land(scene.physics, body, start, fall_speed)
