"""From a level and a rule set to the arena that kernels play in."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.compiled.records import Record, as_numpy, fill
from evoarena.compiled.vectors import ZERO, Vec, flat, highest, raised, unit, with_z
from evoarena.engine import entities as quake
from evoarena.engine.arena import (
    ITEM_HALF_SIZE,
    MAX_TRIGGERS,
    Arena,
    ItemSpot,
    Lift,
    Model,
    Scene,
    Spawn,
    Trigger,
    TriggerKind,
)
from evoarena.engine.body import half_size
from evoarena.engine.collision import STOPS_PLAYERS, STOPS_SHOTS, in_wall
from evoarena.engine.items import resting_place
from evoarena.engine.naming import PLACE, names_of
from evoarena.engine.rulebook import MAX_ITEMS, MAX_LIFTS, NEVER, TICK, Mode, Rulebook, make_rulebook
from evoarena.engine.shapes import convex_shapes, fill_grid, floats
from evoarena.maps.level import ORIGIN_HEIGHT, Contents, Entity, Level, Problem, Severity
from evoarena.rules import Rules

_LIQUIDS = Contents.WATER | Contents.SLIME | Contents.LAVA
_MODEL_GROWTH = Vec(2.0, 2.0, 2.0)  # the game measures an entity 1 u larger each way
_RAY_CELL, _BOX_CELL = 64.0, 32.0  # u
_FEW_SHAPES, _WIDE_RAY_CELL = 12, 2048.0  # among so few, a ray is quicker to try them all than to walk cells
_VOID_DEPTH = 256.0  # u below the lowest shape
_SPAWN_DROP, _TELEPORT_DROP = 9.0, 1.0  # u above the marked place
_TRIGGERS = {
    "trigger_push": TriggerKind.PAD,
    "trigger_teleport": TriggerKind.TELEPORTER,
    "trigger_hurt": TriggerKind.HURT,
}
_SUSPENDED = _STARTS_OFF = _SPECTATORS_ONLY = 1  # spawnflags of items, hurt volumes and teleporters
_HURTS_SLOWLY = 16


@dataclass(frozen=True)
class Venue:
    """A level under one rule set in one mode."""

    level: Level
    rules: Rules
    mode: Mode
    rulebook: Rulebook
    arena: Arena
    problems: tuple[Problem, ...]
    item_names: tuple[str, ...]  # in the order of the arena's items
    places: dict[str, Vec]  # by name

    def empty_scene(self, bodies: int = 0) -> Scene:
        return Scene(arena=self.arena, physics=self.rulebook.physics, body_count=bodies)


def build_venue(level: Level, rules: Rules, mode: Mode) -> Venue:
    return _Builder(level, rules, mode).build()


class _Builder:
    def __init__(self, level: Level, rules: Rules, mode: Mode) -> None:
        self.level, self.rules, self.mode = level, rules, mode
        self.entities = quake.entities_in_mode(level, mode)
        gravity = next((e.number("gravity") for e in self.entities if e.classname == "worldspawn"), 0.0)
        self.rulebook = make_rulebook(rules, mode, gravity if gravity >= 10 else None)
        self.arena = Arena()
        self.scene = Scene(arena=self.arena, physics=self.rulebook.physics)
        self.problems = list(level.remarks)
        self.names, self.item_names = names_of(level, rules), list[str]()

    def build(self) -> Venue:
        self._place_shapes()
        self._keep("lifts", MAX_LIFTS, [self._lift(e) for e in self._with_shapes("func_plat")])
        self._keep("triggers", MAX_TRIGGERS, [self._trigger(e) for e in self._with_shapes(*_TRIGGERS)])
        if self.mode is Mode.CTF:
            fill(self.arena, bases=[self._base(team) for team in quake.TEAMS])
        self._place_spawns()
        self._place_items()
        self._list_what_is_left_out()
        named = ((self.names.get(id(entity), ""), entity) for entity in self.entities)
        places = {name: quake.origin_of(entity) for name, entity in named if name.startswith(PLACE)}
        found = tuple(self.problems), tuple(self.item_names), places
        return Venue(self.level, self.rules, self.mode, self.rulebook, self.arena, *found)

    def _of_class(self, *names: str) -> list[Entity]:
        return [entity for entity in self.entities if entity.classname in names]

    def _with_shapes(self, *names: str) -> list[Entity]:
        return [entity for entity in self._of_class(*names) if entity.model in self.extents]

    def _keep(self, field: str, limit: int, records: list[Any]) -> None:
        kept: list[Record] = [record for record in records if record is not None]
        if len(kept) > limit:
            raise InputError(
                f"{self.level.name}: has {len(kept)} {field}, and the limit is {limit}. Remove some."
            )
        fill(self.arena, **{field: kept})

    def _report(self, kind: str, severity: Severity, at: Entity, message: str) -> None:
        position = quake.origin_of(at)
        if at.model in self.extents:
            position = (self._model(at).low + self._model(at).high) * 0.5
        self.problems.append(Problem(kind, severity, message, (position.x, position.y, position.z), at.line))

    def _place_shapes(self) -> None:
        _, stored = convex_shapes(self.level, {})
        models = [_model_of(stored, int(index)) for index in np.unique(stored["model"]) if index > 0]
        self.extents = {model.index: model.high - model.low + _MODEL_GROWTH for model in models}
        owners = {entity.model: entity for entity in self.entities if entity.model is not None}
        offsets = {
            m: quake.resting_offset(e, self.extents[m]) for m, e in owners.items() if m in self.extents
        }
        sides, shapes = convex_shapes(self.level, offsets)
        still = [0] + [entity.model or 0 for entity in self._with_shapes("func_static", *quake.HELD_STILL)]
        contents = np.where(np.isin(shapes["model"], still), shapes["contents"], 0)
        self.arena.void_height = float(floats(shapes["low"])[:, 2].min(initial=1e6)) - _VOID_DEPTH
        fill(self.arena, sides=sides, shapes=shapes)
        largest_box = highest(half_size(self.rulebook.physics), ITEM_HALF_SIZE)
        half_a_move = max(self.rules.movement.speed * TICK, self.rules.movement.step_height) / 2 + 1
        ray_cell = _WIDE_RAY_CELL if len(shapes) <= _FEW_SHAPES else _RAY_CELL
        fill_grid(self.arena.for_rays, shapes, contents & STOPS_SHOTS != 0, ZERO, ray_cell)
        fill_grid(
            self.arena.for_boxes, shapes, contents & STOPS_PLAYERS != 0, largest_box, _BOX_CELL, half_a_move
        )
        fill_grid(self.arena.for_liquids, shapes, contents & _LIQUIDS != 0, ZERO, _RAY_CELL)
        for trigger in self._with_shapes(*_TRIGGERS):
            shapes["contents"][shapes["model"] == trigger.model] = Contents.SOLID

    def _model(self, entity: Entity) -> Model:
        return _model_of(as_numpy(self.arena.shapes), entity.model or 0)

    def _lift(self, entity: Entity) -> Lift:
        model = self._model(entity)
        travel, speed = quake.lift_travel(entity, self.extents[model.index]), entity.number("speed")
        return Lift(
            model=model, travel=travel, speed=speed if speed > 0 else 200, damage=int(entity.number("dmg", 2))
        )

    def _trigger(self, entity: Entity) -> Trigger | None:
        trigger = Trigger(kind=_TRIGGERS[entity.classname], model=self._model(entity))
        if trigger.kind == TriggerKind.HURT:
            trigger.damage = int(entity.number("dmg")) or 5
            trigger.period_ms = 1000 if quake.has_flag(entity, _HURTS_SLOWLY) else 100
            return None if quake.has_flag(entity, _STARTS_OFF) else trigger
        if trigger.kind == TriggerKind.TELEPORTER and quake.has_flag(entity, _SPECTATORS_ONLY):
            return None
        target = quake.target_of(entity, self.entities)
        if target is None:
            self._report(
                "no-target", "error", entity, f"A {entity.classname} leads nowhere. Give it a target."
            )
            return None
        return (
            self._pad(entity, trigger, target)
            if trigger.kind == TriggerKind.PAD
            else self._gate(trigger, target)
        )

    def _pad(self, entity: Entity, trigger: Trigger, target: Entity) -> Trigger | None:
        """The target is the top of the arc."""
        gravity = self.rulebook.physics.gravity
        to_apex = quake.origin_of(target) - (trigger.model.low + trigger.model.high) * 0.5
        if to_apex.z <= 0:
            self._report(
                "no-target", "error", entity, "A jump pad's target is not above it. Raise the target."
            )
            return None
        seconds = math.sqrt(2 * to_apex.z / gravity)
        trigger.velocity = with_z(to_apex * (1 / seconds), gravity * seconds)
        return trigger

    def _gate(self, trigger: Trigger, target: Entity) -> Trigger | None:
        destination = self._room_to_stand(target, _TELEPORT_DROP, "A teleporter's destination")
        if destination is None:
            return None
        trigger.destination, trigger.look = destination, quake.facing(target)
        return trigger

    def _base(self, team: str) -> Vec:
        flags = self._of_class(f"team_ctf_{team}flag")
        if not flags:
            raise InputError(
                f"{self.level.name}: has no {team} flag, so capture the flag cannot be played on it. "
                f"Add a team_CTF_{team}flag, or choose a map with flags, such as joust."
            )
        position = quake.origin_of(flags[0])
        return position if quake.has_flag(flags[0], _SUSPENDED) else resting_place(self.scene, position)[0]

    def _place_spawns(self) -> None:
        """A team without spots for its first or later lives takes the common ones, or else its others."""
        common, for_teams = self._of_class(*quake.SPAWNS), self._of_class(*quake.TEAM_SPAWNS)
        if not common + for_teams:
            raise InputError(f"{self.level.name}: has no spawn point. Add an info_player_deathmatch entity.")
        if self.mode is not Mode.CTF:
            self._keep("spawns", MAX_ITEMS, [self._spawn(entity, 1) for entity in common or for_teams])
            return
        has_all = len({entity.classname for entity in for_teams}) == len(quake.TEAM_SPAWNS)
        tried = [(e.classname, self._spawn(e, 0)) for e in for_teams + ([] if has_all else common)]
        for use, name in enumerate(quake.TEAM_SPAWNS):
            choices = [(name,), quake.SPAWNS, (quake.TEAM_SPAWNS[use ^ 1],)]
            found = ([spot for kind, spot in tried if spot and kind in names] for names in choices)
            if not (spots := next(filter(None, found), [])):
                raise InputError(
                    f"{self.level.name}: the {quake.TEAMS[use // 2]} team has nowhere to spawn. "
                    f"Add a {quake.TEAM_SPAWNS[use | 1]} with room for a player."
                )
            for spot in spots:
                spot.uses |= 1 << use
        self._keep("spawns", MAX_ITEMS, [spot for _, spot in tried if spot and spot.uses])

    def _spawn(self, entity: Entity, uses: int) -> Spawn | None:
        position = self._room_to_stand(entity, _SPAWN_DROP, "A spawn point")
        look = unit(flat(quake.facing(entity)))
        return (
            None
            if position is None
            else Spawn(position=position, look=Vec(1, 0, 0) if look == ZERO else look, uses=uses)
        )

    def _room_to_stand(self, entity: Entity, drop: float, what: str) -> Vec | None:
        """The marked place, or one beside it for a player larger than the map was made for."""
        marked = raised(quake.origin_of(entity), drop - ORIGIN_HEIGHT)
        nudges = [Vec(x, y, z) for z in (0, -8, 8, 24) for x in (0, -12, 12) for y in (0, -12, 12)]
        free = next((marked + nudge for nudge in nudges if not in_wall(self.scene, marked + nudge)), None)
        if free is None:
            self._report("in-wall", "error", entity, f"{what} is inside a wall and is not used. Move it.")
        return free

    def _place_items(self) -> None:
        spots: list[ItemSpot] = []
        groups: dict[str, int] = {}
        for entity in self._of_class(*self.rules.items):
            if spot := self._item(entity):
                team = entity.keys.get("team", "")
                spot.group = groups.setdefault(team, len(spots)) if team else len(spots)
                spots.append(spot)
                self.item_names.append(self.names[id(entity)])
        self._keep("items", MAX_ITEMS, spots)

    def _item(self, entity: Entity) -> ItemSpot | None:
        if "targetname" in entity.keys:
            self._report(
                "not-simulated", "note", entity, f"{entity.classname} waits for a trigger, and never appears."
            )
            return None
        position = quake.origin_of(entity)
        if not quake.has_flag(entity, _SUSPENDED):
            position, buried = resting_place(self.scene, position)
            if buried:
                self._report(
                    "in-wall",
                    "warning",
                    entity,
                    f"{entity.classname} is inside a wall and vanishes. Move it.",
                )
                return None
        kind = list(self.rules.items).index(entity.classname)
        item, count, wait = self.rulebook.item_types[kind], int(entity.number("count")), entity.number("wait")
        return ItemSpot(
            position=position,
            type=kind,
            amount=max(count, 0)
            if count and self.rules.items[entity.classname].kind != "armour"
            else item.amount,
            respawn_ms=NEVER if wait < 0 else int(wait * 1000) or item.respawn_ms,
            respawn_spread_ms=int(entity.number("random") * 1000),
        )

    def _list_what_is_left_out(self) -> None:
        simulated = {"func_static", "func_plat", *_TRIGGERS, *self.rules.items}
        left = [e for e in self.entities if quake.has_effect(e) and e.classname not in simulated]
        for name, count in Counter(entity.classname for entity in left).items():
            fate = quake.HELD_STILL.get(name, f"is not simulated under the {self.rules.name} rules")
            self._report(
                "not-simulated", "note", self._of_class(name)[0], f"{name[:60]} {fate} ({count} in the map)."
            )


def _model_of(shapes: NDArray[Any], index: int) -> Model:
    first, end = np.searchsorted(shapes["model"], [index, index + 1]).tolist()
    low, high = floats(shapes["low"][first:end]).min(axis=0), floats(shapes["high"][first:end]).max(axis=0)
    return Model(index, first, end, Vec(*low.tolist()), Vec(*high.tolist()))
