"""Flattens Quake III's triggers and chains of targets into lists of effects."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from evoarena.compiled.records import fill
from evoarena.compiled.vectors import ZERO, Vec
from evoarena.sim.engine import entities as quake
from evoarena.sim.engine.arena import (
    MAX_EFFECTS,
    MAX_TRIGGERS,
    Effect,
    EffectKind,
    Trigger,
    TriggerKind,
    Wire,
)
from evoarena.sim.engine.builder import ArenaBuilder
from evoarena.sim.engine.rulebook import NEVER, NOBODY
from evoarena.sim.maps.level import Entity, LeftOut

TRIGGERS = {
    "trigger_push": TriggerKind.PAD,
    "trigger_teleport": TriggerKind.TELEPORTER,
    "trigger_hurt": TriggerKind.HURT,
    "trigger_multiple": TriggerKind.SWITCH,
    "func_ladder": TriggerKind.LADDER,
}
_PLAIN = {"target_kill": EffectKind.KILL, "target_remove_powerups": EffectKind.STRIP}
TARGETS = ("trigger_always", "target_relay", "target_delay", "target_give", *_PLAIN)

_STARTS_OFF = 1  # spawnflags of a trigger_hurt
_HURTS_SLOWLY = 16
_SPECTATORS_ONLY = 1  # of a trigger_teleport
_RED_ONLY = 1  # of a relay or a trigger_multiple
_BLUE_ONLY = 2
_PICKS_ONE = 4  # of a relay
_TELEPORT_DROP = 1.0  # u above the marked place
_LONGEST_CHAIN = 8  # links, so that a loop of targets ends
_UPSETTING = (EffectKind.PUSH, EffectKind.TELEPORT, EffectKind.KILL, EffectKind.STRIP)


@dataclass(frozen=True)
class _Terms:
    """What the relays and delays so far have made a firing depend on."""

    delay_ms: int = 0
    team: int = NOBODY
    luck: tuple[float, float] = (0.0, 1.0)
    depth: int = 0

    def effect(
        self, kind: EffectKind, index: int = 0, amount: int = 0, vector: Vec = ZERO, look: Vec = ZERO
    ) -> Effect:
        return Effect(kind, index, amount, vector, look, self.delay_ms, self.team, *self.luck)


class Wiring:
    """Makes the arena's effects. Note all that can be fired in `indexes` before asking for wires."""

    def __init__(self, builder: ArenaBuilder) -> None:
        self._builder = builder
        self._effects: list[Effect] = []
        self._wires: dict[str, Wire] = {}
        self._visits = 0
        self.indexes: dict[int, int] = {}  # by the `id` of a mover, trigger or item: its place among its like

    def place_triggers(self) -> list[Entity]:
        made = [(entity, self._trigger(entity)) for entity in self._builder.with_shapes(*TRIGGERS)]
        kept = [(entity, trigger) for entity, trigger in made if trigger]
        self._builder.keep("triggers", MAX_TRIGGERS, [trigger for _, trigger in kept])
        self.indexes |= {id(entity): index for index, (entity, _) in enumerate(kept)}
        return [entity for entity, _ in kept]

    def finish(self, triggers: list[Entity]) -> None:
        arena = self._builder.arena
        for index, entity in enumerate(triggers):
            if (trigger := arena.triggers[index]).kind == TriggerKind.SWITCH:
                trigger.wire = self.wire_from(entity)
                effects = self._effects[trigger.wire.first : trigger.wire.end]
                trigger.is_harmless = not any(effect.kind in _UPSETTING for effect in effects)
        first = len(self._effects)
        for entity in self._builder.of_class("trigger_always"):
            self._effects += self._fired_by(entity, _Terms())
        fill(arena, at_start=Wire(first, len(self._effects)))
        self._builder.keep("effects", MAX_EFFECTS, self._effects)

    def wire_from(self, entity: Entity) -> Wire:
        name, first = entity.keys.get("target", "").lower(), len(self._effects)
        if name not in self._wires:
            self._effects += self._fired_by(entity, _Terms())
            self._wires[name] = Wire(first, len(self._effects))
        return self._wires[name]

    def _trigger(self, entity: Entity) -> Trigger | None:
        trigger = Trigger(kind=TRIGGERS[entity.classname], model=self._builder.model(entity))
        if trigger.kind == TriggerKind.LADDER:
            trigger.is_harmless = True
            return trigger
        if trigger.kind == TriggerKind.HURT:
            trigger.damage = int(entity.number("dmg")) or 5
            trigger.starts_off = quake.has_flag(entity, _STARTS_OFF)
            trigger.period_ms = 1000 if quake.has_flag(entity, _HURTS_SLOWLY) else 100
            trigger.is_harmless = trigger.starts_off or trigger.damage < 0
            return trigger
        if trigger.kind == TriggerKind.SWITCH:
            wait = entity.number("wait", 0.5)
            trigger.period_ms, trigger.team = NEVER if wait <= 0 else int(wait * 1000), _team_of(entity)
            trigger.spread_ms = int(entity.number("random") * 1000)
            return trigger
        if trigger.kind == TriggerKind.TELEPORTER and quake.has_flag(entity, _SPECTATORS_ONLY):
            return None
        if (effect := self._send(entity, _Terms(), trigger.kind == TriggerKind.PAD)) is None:
            return None
        trigger.effect = effect
        return trigger

    def _send(self, entity: Entity, terms: _Terms, throws: bool) -> Effect | None:
        """The effect that throws or teleports to the first target, where the game would draw one."""
        builder = self._builder
        if not (targets := builder.targets_of(entity)):
            remedy = builder.loose_target(entity) or "Give it a target."
            message = f"A {entity.classname} leads nowhere. {remedy}"
            builder.report("no-target", "error", entity, message)
            return None
        if throws:
            velocity = builder.throw(entity, targets[0])
            return None if velocity is None else terms.effect(EffectKind.PUSH, vector=velocity)
        place = builder.room_to_stand(targets[0], _TELEPORT_DROP, "A teleporter's destination")
        look = quake.facing(targets[0])
        return None if place is None else terms.effect(EffectKind.TELEPORT, vector=place, look=look)

    def _fired_by(self, entity: Entity, terms: _Terms) -> Iterator[Effect]:
        targets, (low, high) = self._builder.targets_of(entity), terms.luck
        picks_one = entity.classname == "target_relay" and quake.has_flag(entity, _PICKS_ONE)
        self._visits += len(targets)
        if targets and (terms.depth == _LONGEST_CHAIN or self._visits > 8 * MAX_EFFECTS):
            message = f"A chain of targets is cut off, as it loops or has over {_LONGEST_CHAIN} links."
            self._builder.report("not-simulated", "note", entity, message, LeftOut(entity.classname, 1))
            return
        edges = [low + (high - low) * number / max(len(targets), 1) for number in range(len(targets) + 1)]
        for target, share in zip(targets, itertools.pairwise(edges), strict=True):
            luck = share if picks_one else terms.luck
            yield from self._of(target, replace(terms, depth=terms.depth + 1, luck=luck))

    def _of(self, target: Entity, terms: _Terms) -> Iterator[Effect]:
        name, index, rules = target.classname, self.indexes.get(id(target)), self._builder.rules
        if name == "target_delay":
            seconds = target.number("delay", target.number("wait")) or 1.0
            yield from self._fired_by(target, replace(terms, delay_ms=terms.delay_ms + int(seconds * 1000)))
        elif name in ("target_relay", "trigger_multiple"):
            if NOBODY in (teams := (terms.team, _team_of(target))) or teams[0] == teams[1]:
                yield from self._fired_by(target, replace(terms, team=max(teams)))
        elif name == "target_give":
            for item in (one for one in self._builder.targets_of(target) if one.classname in rules.items):
                yield terms.effect(EffectKind.GIVE, *quake.type_and_amount(item, rules))
        elif name == "target_push" and "target" not in target.keys:
            speed = target.number("speed") or 1000
            yield terms.effect(EffectKind.PUSH, vector=quake.moving_way(target) * speed)
        elif name in ("target_push", "target_teleporter"):
            yield from filter(None, [self._send(target, terms, name == "target_push")])
        elif name in _PLAIN:
            yield terms.effect(_PLAIN[name])
        elif index is not None and name in rules.items:
            yield terms.effect(EffectKind.REVEAL, index)
        elif index is not None and (name == "trigger_hurt" or name not in TRIGGERS):
            kind = EffectKind.TOGGLE_TRIGGER if name in TRIGGERS else EffectKind.START_MOVER
            yield terms.effect(kind, index)


def _team_of(entity: Entity) -> int:
    return 0 if quake.has_flag(entity, _RED_ONLY) else 1 if quake.has_flag(entity, _BLUE_ONLY) else NOBODY
