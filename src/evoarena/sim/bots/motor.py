"""The one motor that turns any brain's intent into commands."""

from evoarena.compiled.kernels import inlined_kernel, kernel
from evoarena.compiled.records import Value
from evoarena.compiled.vectors import Vec, dot, flat, length, unit
from evoarena.sim.bots.aiming import aim_at, turn
from evoarena.sim.bots.knowledge import range_to
from evoarena.sim.bots.mind import ABSENT, Mind
from evoarena.sim.bots.weapon_choice import best_weapon
from evoarena.sim.engine.body import SWIMMING, Command, eye
from evoarena.sim.navigation.following import Course, follow, is_shooting_switch, start_afresh
from evoarena.sim.navigation.steering import Wish, to_command

_ON_TARGET = 0.995  # the cosine between look and aim from which a bot pulls the trigger
_WORTH_RELOADING = 0.4  # the share of a magazine that must be spent
_LEAST_LEVEL = 0.0014  # the square of the level part of a look: the game limits pitch to 87.9 degrees
_RANGE_MARGIN = 4  # player's radii beyond a weapon's range from which it is fired


class Controls(Value):
    """What a bot wants of its body for one tick."""

    move: Vec  # the way to run, no longer than 1; its z swims up, or below 0 swims down and crouches
    look: Vec  # a unit vector
    fire: bool
    jump: bool
    weapon: int  # to hold
    sprint: bool
    reload: bool


@kernel
def _is_in_reach(mind: Mind, enemy: int) -> bool:
    """Whether the weapon carries as far as the enemy, and no glass is seen to be in the way."""
    if mind.percept.players[enemy].is_shielded:
        return False
    weapon = mind.rules.weapons[mind.percept.inventory.weapon]
    margin = _RANGE_MARGIN * mind.rules.physics.radius
    return weapon.range == 0.0 or range_to(mind, enemy) < weapon.range + margin


@inlined_kernel
def follow_course(mind: Mind, course: Course, time: int) -> Wish:
    memory, percept, physics = mind.memory, mind.percept, mind.rules.physics
    return follow(
        mind.routes, physics, percept.body, percept.movers, memory.follower, course, memory.rng, time
    )


@kernel
def must_shoot_switch(mind: Mind) -> bool:
    return is_shooting_switch(mind.routes.graph, mind.memory.follower)


@kernel
def switch_to_shoot(mind: Mind) -> Vec:
    return mind.routes.graph.switches[mind.memory.follower.switch_task.switch].point


@kernel
def _wish(mind: Mind, time: int) -> Wish:
    memory = mind.memory
    if memory.is_dodging:
        start_afresh(memory.follower, time)
        memory.follower.facing, memory.follower.is_blocked = memory.lane.ahead, False
        return Wish(memory.dodge, False, False)
    return follow_course(mind, memory.intent.course, time)


@kernel
def _turned(mind: Mind, wanted: Vec) -> Vec:
    old = mind.percept.body.look
    look = turn(mind.reflexes, old, wanted) if dot(wanted, wanted) > 0.0 else old
    return look if dot(flat(look), flat(look)) > _LEAST_LEVEL else old


@kernel
def _shoot_switch(mind: Mind, wish: Wish) -> Controls:
    """Shoot the switch of a door. With only a short weapon, the bot walks up to it."""
    line = switch_to_shoot(mind) - eye(mind.rules.physics, mind.percept.body)
    look, weapon = _turned(mind, unit(line)), best_weapon(mind, length(line))
    if 0.0 < mind.rules.weapons[weapon].range < length(line):
        wish = Wish(unit(flat(line)), False, False)
    return Controls(
        wish.direction, look, dot(look, unit(line)) > _ON_TARGET, wish.jump, weapon, wish.sprint, False
    )


@kernel
def _should_reload(mind: Mind) -> bool:
    """Whether enough of the magazine is spent for a reload in a lull to be worth the risk."""
    weapon = mind.percept.inventory.weapon
    magazine = mind.rules.weapons[weapon].magazine
    return magazine > 0 and mind.percept.inventory.spent[weapon] >= _WORTH_RELOADING * magazine


@inlined_kernel
def steer_and_aim(mind: Mind, time: int) -> Controls:
    """Carry the intent out for one tick, within the bot's skill."""
    memory, body = mind.memory, mind.percept.body
    intent, follower = memory.intent, memory.follower
    wish = _wish(mind, time)
    aiming = intent.aim_at != ABSENT and (intent.fire or body.water_level < SWIMMING)
    if must_shoot_switch(mind) and not (aiming and intent.fire):
        return _shoot_switch(mind, wish)
    if aiming:
        wanted = aim_at(mind, intent.aim_at, time)
    else:
        wanted = intent.look if dot(intent.look, intent.look) > 0.0 else follower.facing
    look = _turned(mind, wanted)
    is_lined_up = not aiming or (dot(look, wanted) > _ON_TARGET and _is_in_reach(mind, intent.aim_at))
    jump = wish.jump or (intent.jump and body.on_ground and not body.jump_held)
    sprints, reloads = wish.sprint and intent.aim_at == ABSENT, not intent.fire and _should_reload(mind)
    return Controls(wish.direction, look, intent.fire and is_lined_up, jump, intent.weapon, sprints, reloads)


@inlined_kernel
def keys_for(controls: Controls) -> Command:
    wish = Wish(controls.move, controls.jump, controls.sprint)
    return to_command(wish, controls.look, controls.fire, controls.weapon, controls.reload)


@kernel
def drive(mind: Mind, time: int) -> Command:
    """The command for the next tick."""
    return keys_for(steer_and_aim(mind, time))
