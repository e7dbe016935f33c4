"""Predicts with our own engine what a real game does not tell a client."""

from evoarena.compiled.kernels import kernel
from evoarena.sim.engine.arena import Scene
from evoarena.sim.engine.body import Command
from evoarena.sim.engine.effects import take_due, take_effect
from evoarena.sim.engine.movement import feel_surroundings, move
from evoarena.sim.engine.movers import never_rests, put_mover, set_clock
from evoarena.sim.engine.rulebook import NOBODY, TICK_MS
from evoarena.sim.engine.triggers import touch_triggers
from evoarena.sim.engine.world import World
from evoarena.sim.match.state import ServerView


@kernel
def _carry_out(scene: Scene, who: int, command: Command) -> None:
    move(scene, who, command)
    touch_triggers(scene, who)
    due = take_due(scene)
    while due.effect != NOBODY:
        take_effect(scene, due)
        due = take_due(scene)


@kernel
def catch_up(world: World, server_view: ServerView) -> None:
    """Feel the ground and the water, and make the moves that the game has not yet had."""
    scene, who = world.scene, server_view.seat
    for index in range(len(scene.arena.movers)):
        seen = server_view.movers[index]
        if seen.is_seen:
            put_mover(scene, index, seen.offset, seen.velocity)
        else:
            passed_ms = TICK_MS if never_rests(scene.arena.movers[index]) else 0
            set_clock(scene, index, scene.movers[index].clock_ms + passed_ms)
    if world.players[who].alive:
        feel_surroundings(scene, who)
        scene.bodies[who].on_ground = server_view.on_ground
        for index in range(server_view.unconfirmed_count):
            _carry_out(scene, who, server_view.unconfirmed[index])


@kernel
def foresee(world: World, server_view: ServerView) -> None:
    """Play the bot's own move ahead, as the game will not say if it was a jump, a launch or a bump."""
    world.scene.time = world.time = world.time + TICK_MS
    if world.players[server_view.seat].alive:
        _carry_out(world.scene, server_view.seat, world.players[server_view.seat].command)
