"""Capture the flag: taking, dropping, returning and capturing. Flag 0 is the red team's, and 1 the blue's."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import Vec, distance, overlap, raised
from evoarena.sim.engine.arena import ITEM_HALF_SIZE, Scene, TriggerKind
from evoarena.sim.engine.body import gap_to_item
from evoarena.sim.engine.collision import liquid_at
from evoarena.sim.engine.items import resting_place
from evoarena.sim.engine.rulebook import NOBODY, FlagState
from evoarena.sim.engine.world import EventKind, World, emit
from evoarena.sim.maps.level import Contents

GUARDING_DISTANCE = 800.0  # u from the own flag's stand


@kernel
def _change(world: World, team: int, state: FlagState, carrier: int) -> None:
    flag = world.flags[team]
    flag.state, flag.carrier, flag.changed_at = state, carrier, world.time


@kernel
def send_home(world: World, team: int) -> None:
    _change(world, team, FlagState.HOME, NOBODY)
    world.flags[team].position = world.scene.arena.bases[team]


@kernel
def _is_lost(scene: Scene, start: Vec, end: Vec) -> bool:
    """Whether a flag that falls this way ends where nobody could fetch it."""
    for index in range(len(scene.arena.triggers)):
        trigger = scene.arena.triggers[index]
        is_passed = overlap(end - ITEM_HALF_SIZE, start, trigger.model.low, trigger.model.high)
        if is_passed and trigger.kind == TriggerKind.HURT and not trigger.is_harmless:
            return True
    return end.z < scene.arena.void_height or liquid_at(scene.arena, end) & Contents.LAVA != 0


@kernel
def drop_flag(world: World, who: int) -> None:
    """Drop the flag that the player carries, if any."""
    for team in range(len(world.scene.arena.bases)):
        flag = world.flags[team]
        if flag.carrier == who:
            start = raised(world.scene.bodies[who].position, world.scene.physics.height / 2)
            flag.position, _, _ = resting_place(world.scene, start)
            flag.dropped_by = who
            _change(world, team, FlagState.DROPPED, NOBODY)
            emit(world, EventKind.FLAG_DROP, who, who, team, 0)
            if _is_lost(world.scene, start, flag.position):
                _send_home_unaided(world, team)


@kernel
def _send_home_unaided(world: World, team: int) -> None:
    send_home(world, team)
    emit(world, EventKind.FLAG_RESET, NOBODY, world.flags[team].dropped_by, team, 0)


@kernel
def confiscate_flag(world: World, who: int) -> None:
    for team in range(len(world.scene.arena.bases)):
        if world.flags[team].carrier == who:
            world.flags[team].dropped_by = who
            _send_home_unaided(world, team)


@kernel
def _touch(world: World, who: int, team: int) -> None:
    player, rules = world.players[who], world.rules.flags
    if player.team != team:
        _change(world, team, FlagState.HELD, who)
        player.protected_until = 0
        emit(world, EventKind.FLAG_TAKE, who, who, team, 0)
    elif world.flags[team].state == FlagState.DROPPED:
        send_home(world, team)
        emit(world, EventKind.FLAG_RETURN, who, who, team, rules.return_points)
    elif world.flags[1 - team].carrier == who:
        send_home(world, 1 - team)
        emit(world, EventKind.CAPTURE, who, who, 1 - team, rules.capture_points)


@kernel
def touch_flags(world: World, who: int) -> None:
    bases, soles = world.scene.arena.bases, world.scene.bodies[who].position
    for team in range(len(bases)):
        flag = world.flags[team]
        reach = world.rules.flag_at_home if flag.state == FlagState.HOME else world.rules.flag_dropped
        if flag.state != FlagState.HELD and gap_to_item(reach, flag.position, soles) <= 0.0:
            _touch(world, who, team)
        is_on_guard = world.players[who].team == team and distance(soles, bases[team]) < GUARDING_DISTANCE
        if world.time % 1000 == 0 and is_on_guard:
            emit(world, EventKind.GUARDING, who, who, team, 1000)


@kernel
def run_flags(world: World) -> None:
    for team in range(len(world.scene.arena.bases)):
        flag, age_ms = world.flags[team], world.time - world.flags[team].changed_at
        if flag.state == FlagState.HELD:
            flag.position = world.scene.bodies[flag.carrier].position
        elif flag.state == FlagState.DROPPED and age_ms >= world.rules.flags.return_after_ms:
            _send_home_unaided(world, team)
