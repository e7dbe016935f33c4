"""The one motor that turns any brain's intent into commands."""

from evoarena.bots.aiming import aim_at, turn
from evoarena.bots.knowledge import range_to
from evoarena.bots.mind import ABSENT, Mind
from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import dot, flat
from evoarena.engine.body import SWIMMING, Command
from evoarena.navigation.following import follow, start_afresh
from evoarena.navigation.steering import Wish, to_command

_ON_TARGET = 0.995  # the cosine between look and aim from which a bot pulls the trigger
_LEAST_LEVEL = 0.0014  # the square of the level part of a look: the game limits pitch to 87.9 degrees


@kernel
def _is_in_range(mind: Mind, enemy: int) -> bool:
    weapon = mind.rules.weapons[mind.percept.inventory.weapon]
    return weapon.range == 0.0 or range_to(mind, enemy) < weapon.range + 4 * mind.rules.physics.radius


@kernel
def _wish(mind: Mind, time: int) -> Wish:
    memory, percept = mind.memory, mind.percept
    if memory.is_dodging:
        start_afresh(memory.follower, time)
        memory.follower.facing, memory.follower.is_blocked = memory.lane.ahead, False
        return Wish(memory.dodge, False)
    physics, course = mind.rules.physics, memory.intent.course
    return follow(
        mind.routes, physics, percept.body, percept.lifts, memory.follower, course, memory.dice, time
    )


@kernel
def drive(mind: Mind, time: int) -> Command:
    """The command for the next tick."""
    memory, body = mind.memory, mind.percept.body
    intent, follower = memory.intent, memory.follower
    wish = _wish(mind, time)
    aiming = intent.aim_at != ABSENT and (intent.fire or body.water_level < SWIMMING)
    if aiming:
        wanted = aim_at(mind, intent.aim_at, time)
    else:
        wanted = intent.look if dot(intent.look, intent.look) > 0.0 else follower.facing
    look = turn(mind.reflexes, body.look, wanted) if dot(wanted, wanted) > 0.0 else body.look
    look = look if dot(flat(look), flat(look)) > _LEAST_LEVEL else body.look
    fire = intent.fire and (
        not aiming or (dot(look, wanted) > _ON_TARGET and _is_in_range(mind, intent.aim_at))
    )
    jump = wish.jump or (intent.jump and body.on_ground and not body.jump_held)
    return to_command(Wish(wish.direction, jump), look, fire, intent.weapon)
