"""Compiles a level and a rule set into the arena that kernels play in."""

from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.compiled.records import as_numpy, fill, zeros
from evoarena.compiled.vectors import ZERO, Vec, flat, highest, raised, unit
from evoarena.sim.engine import entities as quake
from evoarena.sim.engine.arena import ITEM_HALF_SIZE, Arena, Grid, ItemSpot, Scene, Shape, Spawn
from evoarena.sim.engine.body import Feature, half_size
from evoarena.sim.engine.builder import ArenaBuilder, model_of
from evoarena.sim.engine.bundles import bundle_small_shapes, entries_for
from evoarena.sim.engine.clipping import STOPS_PLAYERS, STOPS_SHOTS
from evoarena.sim.engine.items import resting_place
from evoarena.sim.engine.left_out import list_what_is_left_out
from evoarena.sim.engine.mover_entities import place_movers, resting_offset
from evoarena.sim.engine.movers import reset_movers
from evoarena.sim.engine.naming import PLACE, names_of
from evoarena.sim.engine.rulebook import MAX_ITEMS, NEVER, NOBODY, TICK, Mode, Rulebook
from evoarena.sim.engine.scale import check_scale
from evoarena.sim.engine.shapes import Entries, cells_near, convex_shapes, entries_of, fill_grid, floats
from evoarena.sim.engine.sight import STOPS_SIGHT, STOPS_SOUND
from evoarena.sim.engine.wiring import TRIGGERS, Wiring
from evoarena.sim.maps.level import Contents, Entity, Level, Point, Problem
from evoarena.sim.rules import Rules

_LIQUIDS = Contents.WATER | Contents.SLIME | Contents.LAVA
_MODEL_GROWTH = Vec(2.0, 2.0, 2.0)  # the game measures an entity 1 u larger each way
_RAY_CELL = 64.0  # u across a cell of the grids for rays and liquids
_BOX_CELL = 32.0  # u, for the sweeps of bodies
_THING_CELL = 64.0  # u, for triggers and items
_FEW_SHAPES = 12  # among so few, a ray is quicker to try them all than to walk cells
_WIDE_RAY_CELL = 2048.0  # u, for a map with so few
_VOID_DEPTH = 256.0  # u below the lowest shape
# In some games an item that starts in a wall slides free, where Quake III removes it.
_ITEM_STEPS = [Vec(x, y, z) for z in (0, 8, -16, 16, 32) for x in (0, -16, 16) for y in (0, -16, 16)]
_SPAWN_DROP = 9.0  # u above the marked place


@dataclass(frozen=True)
class CompiledMap:
    """A level under one rule set in one mode."""

    level: Level
    rules: Rules
    mode: Mode
    rulebook: Rulebook
    arena: Arena
    problems: tuple[Problem, ...]
    item_names: tuple[str, ...]  # in the order of the arena's items
    places: dict[str, Vec]  # by name
    entities: list[Entity]  # all that exist in this mode
    sources: dict[str, list[Entity]]  # of the arena's spawns, items, triggers and bases
    first_stops: list[Vec]  # of each mover, from where the map's file has its shapes

    @cached_property
    def positions(self) -> dict[str, Point]:
        """The position of each item and place that has a name."""
        items = {name: self.arena.items[index].position for index, name in enumerate(self.item_names)}
        return {name: (at.x, at.y, at.z) for name, at in (items | self.places).items()}

    def empty_scene(self, bodies: int = 0) -> Scene:
        return Scene(arena=self.arena, physics=self.rulebook.physics, body_count=bodies)


def compile_map(level: Level, rules: Rules, mode: Mode) -> CompiledMap:
    builder = ArenaBuilder(level, rules, mode)
    wiring, arena = Wiring(builder), builder.arena
    _place_shapes(builder)
    check_scale(builder)
    movers = place_movers(builder)
    reset_movers(builder.scene)
    triggers = wiring.place_triggers()
    _list_for_sweeps(builder, arena.for_triggers, entries_of(as_numpy(arena.triggers)["model"]), _THING_CELL)
    bases = _place_bases(builder) if mode is Mode.CTF else []
    spawns, items = _place_spawns(builder), _place_items(builder)
    item_boxes = _item_boxes(builder)
    fill_grid(arena.for_items, entries_of(item_boxes), ZERO, _THING_CELL)
    _mark_features(builder, item_boxes)
    for entities in (movers, items):
        wiring.indexes |= {id(entity): index for index, entity in enumerate(entities)}
    for field, entities in (("movers", movers), ("spawns", spawns), ("items", items)):
        for index, entity in enumerate(entities):
            getattr(arena, field)[index].wire = wiring.wire_from(entity)
    wiring.finish(triggers)
    list_what_is_left_out(builder)
    names = names_of(level, rules)
    named = ((names.get(entity.index, ""), entity) for entity in builder.entities)
    places = {name: quake.origin_of(entity) for name, entity in named if name.startswith(PLACE)}
    found = tuple(builder.problems), tuple(names[entity.index] for entity in items), places, builder.entities
    sources = {"spawns": spawns, "items": items, "triggers": triggers, "bases": bases}
    first_stops = [resting_offset(builder, entity) for entity in movers]
    return CompiledMap(level, rules, mode, builder.rulebook, arena, *found, sources, first_stops)


def _place_shapes(builder: ArenaBuilder) -> None:
    arena = builder.arena
    _, stored = convex_shapes(builder.level, {})
    models = [model_of(stored, int(index)) for index in np.unique(stored["model"]) if index > 0]
    builder.extents = {model.index: model.high - model.low + _MODEL_GROWTH for model in models}
    shaped = (entity for entity in builder.entities if entity.model in builder.extents)
    offsets = {entity.model or 0: resting_offset(builder, entity) for entity in shaped}
    sides, shapes = convex_shapes(builder.level, offsets)
    _mark_what_stops_senses(shapes)
    bundles = bundle_small_shapes(shapes)
    still = [0] + [entity.model or 0 for entity in builder.entities if quake.is_still(entity)]
    contents = np.where(np.isin(shapes["model"], still), shapes["contents"], 0)
    arena.void_height = float(floats(shapes["low"])[:, 2].min(initial=1e6)) - _VOID_DEPTH
    fill(arena, sides=sides, shapes=shapes, bundles=bundles)
    ray_cell = _WIDE_RAY_CELL if len(shapes) <= _FEW_SHAPES else _RAY_CELL
    fill_grid(arena.for_rays, entries_for(shapes, bundles, contents & STOPS_SHOTS != 0), ZERO, ray_cell)
    fill_grid(arena.for_liquids, entries_of(shapes, contents & _LIQUIDS != 0), ZERO, _RAY_CELL)
    solids = entries_for(shapes, bundles, contents & STOPS_PLAYERS != 0)
    _list_for_sweeps(builder, arena.for_boxes, solids, _BOX_CELL)
    fill(arena, far_from=np.zeros(len(arena.for_boxes.starts) - 1, np.uint8))
    for trigger in builder.with_shapes(*TRIGGERS):
        shapes["contents"][shapes["model"] == trigger.model] = Contents.SOLID


def _mark_what_stops_senses(shapes: NDArray[Any]) -> None:
    is_solid, is_clear = (shapes["contents"] & bit != 0 for bit in (Contents.SOLID, Contents.SEE_THROUGH))
    shapes["contents"][is_solid & ~is_clear] |= STOPS_SIGHT
    is_structure = (shapes["model"] == 0) & (shapes["contents"] & Contents.DETAIL == 0)
    shapes["contents"][is_solid & ~is_clear & is_structure] |= STOPS_SOUND


def _half_a_move(builder: ArenaBuilder) -> float:
    movement = builder.rules.movement
    return max(movement.speed * TICK, movement.step_height) / 2 + 1


def _reach(builder: ArenaBuilder) -> Vec:
    """Half the largest box that is swept. It is higher by half a move, for the step of a vicinity."""
    return raised(highest(half_size(builder.rulebook.physics), ITEM_HALF_SIZE), _half_a_move(builder))


def _list_for_sweeps(builder: ArenaBuilder, grid: Grid, entries: Entries, size: float) -> None:
    fill_grid(grid, entries, _reach(builder), size, _half_a_move(builder))


def _item_boxes(builder: ArenaBuilder) -> NDArray[Any]:
    """The box in which soles touch each item, wherever its mover takes it."""
    arena = builder.arena
    boxes = zeros(Shape, len(arena.items))
    for index in range(len(boxes)):
        spot = arena.items[index]
        item = builder.rulebook.item_types[spot.type]
        low, high = spot.position + item.reach_low, spot.position + item.reach_high
        if spot.mover != NOBODY:
            mover = arena.movers[spot.mover]
            low, high = low + mover.low - mover.model.low, high + mover.high - mover.model.high
        boxes["low"][index], boxes["high"][index] = astuple(low), astuple(high)
    return boxes


def _mark_features(builder: ArenaBuilder, items: NDArray[Any]) -> None:
    arena = builder.arena
    shapes, movers, triggers = as_numpy(arena.shapes), as_numpy(arena.movers), as_numpy(arena.triggers)
    fields, liquids = movers[movers["has_field"]], shapes[np.unique(as_numpy(arena.for_liquids.listed))]
    boxes = {
        Feature.MOVER: (movers["low"], movers["high"]),
        Feature.FIELD: (fields["field_low"], fields["field_high"]),
        Feature.LIQUID: (liquids["low"], liquids["high"]),
        Feature.TRIGGER: (triggers["model"]["low"], triggers["model"]["high"]),
        Feature.ITEM: (items["low"], items["high"]),
    }
    for feature, (low, high) in boxes.items():
        is_near = cells_near(arena.for_boxes, floats(low), floats(high), _reach(builder))
        as_numpy(arena.far_from)[~is_near] |= int(feature)


def _place_bases(builder: ArenaBuilder) -> list[Entity]:
    flags = []
    for team in quake.TEAMS:
        if not (found := builder.of_class(f"team_ctf_{team}flag")):
            raise InputError(
                f"{builder.level.name}: has no {team} flag, so capture the flag cannot be played on it. "
                f"Add a team_CTF_{team}flag (in a sketch, by a line of the legend), "
                "or choose a map with flags, such as joust."
            )
        flags.append(found[0])
    fill(builder.arena, bases=[_where_it_lies(builder, flag)[0] for flag in flags])
    return flags


def _where_it_lies(builder: ArenaBuilder, entity: Entity) -> tuple[Vec, bool, int]:
    position = quake.origin_of(entity)
    if quake.has_flag(entity, quake.SUSPENDED):
        return position, False, NOBODY
    tried = (
        resting_place(builder.scene, position + step)
        for step in _ITEM_STEPS[: None if entity.number("slides_free") else 1]
    )
    return next((place for place in tried if not place[1]), None) or resting_place(builder.scene, position)


def _place_spawns(builder: ArenaBuilder) -> list[Entity]:
    """Place the spawn points. A team that lacks some takes the common ones, or else its others."""
    common, for_teams = builder.of_class(*quake.SPAWNS), builder.of_class(*quake.TEAM_SPAWNS)
    if not common + for_teams:
        raise InputError(f"{builder.level.name}: has no spawn point. Add an info_player_deathmatch entity.")
    is_ctf = builder.mode is Mode.CTF
    has_all = len({entity.classname for entity in for_teams}) == len(quake.TEAM_SPAWNS)
    tried = for_teams + ([] if has_all else common) if is_ctf else common or for_teams
    fitting = [(entity, spot) for entity in tried if (spot := _spawn(builder, entity, uses=int(not is_ctf)))]
    for use, name in enumerate(quake.TEAM_SPAWNS if is_ctf else ()):
        choices = [(name,), quake.SPAWNS, (quake.TEAM_SPAWNS[use ^ 1],)]
        found = ([spot for entity, spot in fitting if entity.classname in names] for names in choices)
        if not (spots := next(filter(None, found), [])):
            raise InputError(
                f"{builder.level.name}: the {quake.TEAMS[use // 2]} team has nowhere to spawn. "
                f"Add a {quake.TEAM_SPAWNS[use | 1]} with room for a player."
            )
        for spot in spots:
            spot.uses |= 1 << use
    builder.keep("spawns", MAX_ITEMS, [spot for _, spot in fitting if spot.uses])
    return [entity for entity, spot in fitting if spot.uses]


def _spawn(builder: ArenaBuilder, entity: Entity, uses: int) -> Spawn | None:
    if (position := builder.room_to_stand(entity, _SPAWN_DROP, "A spawn point")) is None:
        return None
    look = unit(flat(quake.facing(entity)))
    return Spawn(position=position, look=Vec(1, 0, 0) if look == ZERO else look, uses=uses)


def _place_items(builder: ArenaBuilder) -> list[Entity]:
    """Place the items. A named one is hidden until it is fired; one that is only given needs no spot."""
    firing = (entity for entity in builder.entities if entity.classname != "target_give")
    fired = {id(one) for entity in firing for one in builder.targets_of(entity)}
    given = {id(one) for entity in builder.of_class("target_give") for one in builder.targets_of(entity)}
    entities, spots, groups = [], list[ItemSpot](), dict[str, int]()
    for entity in builder.of_class(*builder.rules.items):
        if "targetname" in entity.keys and id(entity) not in fired:
            if id(entity) not in given:
                message = f"An item with a targetname that nothing fires never appears: {entity.classname}."
                builder.report("never-appears", "note", entity, message, subject=entity.classname)
        elif spot := _item(builder, entity):
            team = entity.keys.get("team", "")
            spot.group = groups.setdefault(team, len(spots)) if team else len(spots)
            spots.append(spot)
            entities.append(entity)
    builder.keep("items", MAX_ITEMS, spots)
    return entities


def _item(builder: ArenaBuilder, entity: Entity) -> ItemSpot | None:
    position, buried, mover = _where_it_lies(builder, entity)
    if buried:
        message = f"{entity.classname} is inside a wall and vanishes. Move it."
        builder.report("in-wall", "warning", entity, message)
        return None
    (kind, amount), wait = quake.type_and_amount(entity, builder.rules), entity.number("wait")
    return ItemSpot(
        position=position if mover == NOBODY else position - builder.scene.movers[mover].offset,
        type=kind,
        amount=amount,
        respawn_ms=NEVER if wait < 0 else int(wait * 1000) or builder.rulebook.item_types[kind].respawn_ms,
        respawn_spread_ms=int(entity.number("random") * 1000),
        mover=mover,
        is_hidden="targetname" in entity.keys,
    )
