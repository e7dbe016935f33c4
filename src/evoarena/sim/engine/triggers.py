"""Jump pads, teleporters, ladders, volumes that hurt, and those that set something off."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.rng import either_way
from evoarena.compiled.vectors import ZERO, overlap
from evoarena.sim.engine.arena import Scene, Trigger, TriggerKind
from evoarena.sim.engine.body import Feature
from evoarena.sim.engine.clipping import CLEAR, BoxSweep, clip_to_model
from evoarena.sim.engine.collision import body_sweep
from evoarena.sim.engine.effects import fire, teleport
from evoarena.sim.engine.grids import entries_at
from evoarena.sim.engine.rulebook import NOBODY


@kernel
def is_in_trigger(scene: Scene, trigger: Trigger, box: BoxSweep) -> bool:
    if not overlap(box.start - box.half, box.start + box.half, trigger.model.low, trigger.model.high):
        return False
    return clip_to_model(scene.arena, trigger.model, ZERO, box, CLEAR).stuck


@kernel
def _trip(scene: Scene, index: int, who: int) -> None:
    trigger, state = scene.arena.triggers[index], scene.triggers[index]
    if scene.time >= state.rests_until and trigger.team in (NOBODY, scene.bodies[who].team):
        state.rests_until = scene.time + trigger.period_ms + int(trigger.spread_ms * either_way(scene.rng))
        fire(scene, trigger.wire, who)


@kernel
def touch_triggers(scene: Scene, who: int) -> int:
    """Note what hurts the body, and fire what it trips. Returns what launches or teleports it, or NOBODY."""
    body, sender = scene.bodies[who], NOBODY
    body.launched, body.teleported, body.at_ladder, body.hurt_by = False, False, False, NOBODY
    if body.far_from & Feature.TRIGGER:
        return NOBODY
    box = body_sweep(scene, body, body.position, body.position)
    first, end = entries_at(scene.arena.for_triggers, box.start)
    for entry in range(first, end):
        index = scene.arena.for_triggers.listed[entry]
        trigger = scene.arena.triggers[index]
        if not is_in_trigger(scene, trigger, box):
            continue
        if trigger.kind == TriggerKind.PAD:
            body.velocity, body.launched, sender = trigger.effect.vector, True, index
        elif trigger.kind == TriggerKind.HURT:
            body.hurt_by = index if trigger.starts_off == scene.triggers[index].is_toggled else body.hurt_by
        elif trigger.kind == TriggerKind.SWITCH:
            _trip(scene, index, who)
        elif trigger.kind == TriggerKind.LADDER:
            body.at_ladder = True
        else:
            teleport(scene, body, trigger.effect)
            return index
    return sender
