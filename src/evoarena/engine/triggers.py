"""Jump pads, teleporters and volumes that hurt."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import ZERO, Vec, overlap
from evoarena.engine.arena import Scene, Trigger, TriggerKind
from evoarena.engine.body import Body
from evoarena.engine.collision import CLEAR, clip_to_model, player_sweep
from evoarena.engine.movement import place
from evoarena.engine.rulebook import NOBODY

_TELEPORT_SLIP_MS = 160


@kernel
def is_in_trigger(scene: Scene, trigger: Trigger, soles: Vec) -> bool:
    box = player_sweep(scene, soles, soles)
    if not overlap(box.start - box.half, box.start + box.half, trigger.model.low, trigger.model.high):
        return False
    return clip_to_model(scene.arena, trigger.model, ZERO, box, CLEAR).stuck


@kernel
def touch_triggers(scene: Scene, body: Body) -> None:
    """Launch or teleport the body, and note what hurts it."""
    body.launched, body.teleported, body.hurt_by = False, False, NOBODY
    for index in range(len(scene.arena.triggers)):
        trigger = scene.arena.triggers[index]
        if not is_in_trigger(scene, trigger, body.position):
            continue
        if trigger.kind == TriggerKind.PAD:
            body.velocity, body.launched = trigger.velocity, True
        elif trigger.kind == TriggerKind.HURT:
            body.hurt_by = index
        else:
            velocity = trigger.look * scene.physics.teleport_speed
            place(body, trigger.destination, velocity, trigger.look, _TELEPORT_SLIP_MS)
            body.teleported = True
            return
