"""For a seat in a real game: what the game does not say, worked out with our own engine."""

from evoarena.compiled.kernels import kernel
from evoarena.engine.arena import Scene
from evoarena.engine.body import Command
from evoarena.engine.effects import take_due, take_effect
from evoarena.engine.movement import feel_surroundings, move
from evoarena.engine.movers import never_rests, put_mover, set_clock
from evoarena.engine.rulebook import NOBODY, TICK_MS
from evoarena.engine.triggers import touch_triggers
from evoarena.engine.world import World
from evoarena.match.state import Mirroring


@kernel
def _carry_out(scene: Scene, who: int, command: Command) -> None:
    move(scene, who, command)
    touch_triggers(scene, who)
    due = take_due(scene)
    while due.effect != NOBODY:
        take_effect(scene, due)
        due = take_due(scene)


@kernel
def catch_up(world: World, mirroring: Mirroring) -> None:
    """Feel the ground and the water, and make the moves that the game has not yet had."""
    scene, who = world.scene, mirroring.seat
    for index in range(len(scene.arena.movers)):
        seen = mirroring.movers[index]
        if seen.is_seen:
            put_mover(scene, index, seen.offset, seen.velocity)
        else:
            set_clock(
                scene, index, scene.movers[index].clock_ms + TICK_MS * never_rests(scene.arena.movers[index])
            )
    if world.players[who].alive:
        feel_surroundings(scene, who)
        scene.bodies[who].on_ground = mirroring.on_ground
        for index in range(mirroring.unconfirmed_count):
            _carry_out(scene, who, mirroring.unconfirmed[index])


@kernel
def foresee(world: World, mirroring: Mirroring) -> None:
    """The game will say where the move ends, but not that it was a jump, a launch or a bump."""
    world.scene.time = world.time = world.time + TICK_MS
    if world.players[mirroring.seat].alive:
        _carry_out(world.scene, mirroring.seat, world.players[mirroring.seat].command)
