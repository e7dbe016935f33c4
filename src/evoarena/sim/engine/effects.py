"""What a trigger, a button, a spawn point or an item sets off, as far as it concerns bodies and movers."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.rng import uniform
from evoarena.sim.engine.arena import (
    MAX_PENDING,
    Effect,
    EffectKind,
    MoverKind,
    Pending,
    Scene,
    Wire,
    mover_bit,
)
from evoarena.sim.engine.body import Body
from evoarena.sim.engine.movement import place
from evoarena.sim.engine.rulebook import NOBODY

_TELEPORT_SLIP_MS = 160  # without friction, as in Quake III
NOTHING_DUE = Pending(NOBODY, NOBODY, 0)


@kernel
def fire(scene: Scene, wire: Wire, who: int) -> None:
    """Queue a wire's effects. One draw decides between the branches of all random relays on the way."""
    if wire.first == wire.end:
        return
    luck, team = uniform(scene.rng), scene.bodies[who].team
    for index in range(wire.first, wire.end):
        effect = scene.arena.effects[index]
        is_chosen = effect.luck_from <= luck < effect.luck_to and effect.team in (NOBODY, team)
        if is_chosen and scene.pending_count < MAX_PENDING:
            scene.pending[scene.pending_count] = Pending(index, who, scene.time + effect.delay_ms)
            scene.pending_count += 1


@kernel
def take_due(scene: Scene) -> Pending:
    """The oldest effect whose time has come, or NOTHING_DUE."""
    for index in range(scene.pending_count):
        due = scene.pending[index]
        if due.time <= scene.time:
            scene.pending_count -= 1
            for later in range(index, scene.pending_count):
                scene.pending[later] = scene.pending[later + 1]
            return due
    return NOTHING_DUE


@kernel
def start_mover(scene: Scene, index: int, who: int) -> None:
    """Start a mover and its leaves. An open door stays open for longer; a button must first return."""
    movers = scene.arena.movers
    scene.idle_movers &= ~mover_bit(movers[index])
    for leaf in range(movers[index].leader, len(movers)):
        mover, state = movers[leaf], scene.movers[leaf]
        is_busy = mover.kind == MoverKind.BUTTON and state.gone > 0.0
        if mover.leader == movers[index].leader and mover.period_ms == 0 and not is_busy:
            is_open = state.direction == 0 and state.gone > 0.0
            state.direction, state.wait_ms, state.started_by = 0 if is_open else 1, mover.wait_ms, who


@kernel
def teleport(scene: Scene, body: Body, effect: Effect) -> None:
    place(body, effect.vector, effect.look * scene.physics.teleport_speed, effect.look, _TELEPORT_SLIP_MS)
    body.teleported = True


@kernel
def take_effect(scene: Scene, due: Pending) -> None:
    effect, body = scene.arena.effects[due.effect], scene.bodies[due.who]
    if effect.kind == EffectKind.START_MOVER:
        start_mover(scene, effect.index, due.who)
    elif effect.kind == EffectKind.TOGGLE_TRIGGER:
        scene.triggers[effect.index].is_toggled = not scene.triggers[effect.index].is_toggled
    elif effect.kind == EffectKind.PUSH and body.solid:
        body.velocity, body.launched = effect.vector, True
    elif effect.kind == EffectKind.TELEPORT and body.solid:
        teleport(scene, body, effect)
