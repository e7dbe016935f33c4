"""From a level and a rule set to the arena that kernels play in."""

from collections import Counter
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.compiled.records import as_numpy, fill, zeros
from evoarena.compiled.vectors import ZERO, Vec, flat, highest, unit
from evoarena.engine import entities as quake
from evoarena.engine.arena import ITEM_HALF_SIZE, Arena, Grid, ItemSpot, Scene, Shape, Spawn
from evoarena.engine.body import half_size
from evoarena.engine.collision import STOPS_PLAYERS, STOPS_SHOTS
from evoarena.engine.items import resting_place
from evoarena.engine.mechanics import MOVERS, place_movers, resting_offset
from evoarena.engine.movers import reset_movers
from evoarena.engine.naming import PLACE, names_of
from evoarena.engine.rulebook import MAX_ITEMS, NEVER, NOBODY, TICK, Mode, Rulebook
from evoarena.engine.scale import check_scale
from evoarena.engine.shapes import convex_shapes, fill_grid, floats
from evoarena.engine.site import Site, model_of
from evoarena.engine.wiring import TARGETS, TRIGGERS, Wiring
from evoarena.maps.level import Contents, Entity, LeftOut, Level, Point, Problem
from evoarena.rules import Rules

_LIQUIDS = Contents.WATER | Contents.SLIME | Contents.LAVA
_MODEL_GROWTH = Vec(2.0, 2.0, 2.0)  # the game measures an entity 1 u larger each way
_RAY_CELL, _BOX_CELL, _THING_CELL = 64.0, 32.0, 64.0  # u
_FEW_SHAPES, _WIDE_RAY_CELL = 12, 2048.0  # among so few, a ray is quicker to try them all than to walk cells
_VOID_DEPTH = 256.0  # u below the lowest shape
_SPAWN_DROP = 9.0  # u above the marked place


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
    entities: list[Entity]  # all that exist in this mode
    sources: dict[str, list[Entity]]  # of the arena's spawns, items, triggers and bases
    first_stops: list[Vec]  # of each mover, from where the map's file has its shapes

    @cached_property
    def positions(self) -> dict[str, Point]:
        """Of all items and places that have a name."""
        items = {name: self.arena.items[index].position for index, name in enumerate(self.item_names)}
        return {name: (at.x, at.y, at.z) for name, at in (items | self.places).items()}

    def empty_scene(self, bodies: int = 0) -> Scene:
        return Scene(arena=self.arena, physics=self.rulebook.physics, body_count=bodies)


def build_venue(level: Level, rules: Rules, mode: Mode) -> Venue:
    site = Site(level, rules, mode)
    wiring = Wiring(site)
    _place_shapes(site)
    check_scale(site)
    movers = place_movers(site)
    _list_for_sweeps(site, site.arena.for_movers, as_numpy(site.arena.movers), _THING_CELL)
    reset_movers(site.scene)
    triggers = wiring.place_triggers()
    _list_for_sweeps(site, site.arena.for_triggers, as_numpy(site.arena.triggers)["model"], _THING_CELL)
    bases = _place_bases(site) if mode is Mode.CTF else []
    spawns, items = _place_spawns(site), _place_items(site)
    _list_items(site)
    for entities in (movers, items):
        wiring.indexes |= {id(entity): index for index, entity in enumerate(entities)}
    for field, entities in (("movers", movers), ("spawns", spawns), ("items", items)):
        for index, entity in enumerate(entities):
            getattr(site.arena, field)[index].wire = wiring.wire_from(entity)
    wiring.finish(triggers)
    _list_what_is_left_out(site)
    names = names_of(level, rules)
    named = ((names.get(entity.index, ""), entity) for entity in site.entities)
    places = {name: quake.origin_of(entity) for name, entity in named if name.startswith(PLACE)}
    found = tuple(site.problems), tuple(names[entity.index] for entity in items), places, site.entities
    sources = {"spawns": spawns, "items": items, "triggers": triggers, "bases": bases}
    first_stops = [resting_offset(site, entity) for entity in movers]
    return Venue(level, rules, mode, site.rulebook, site.arena, *found, sources, first_stops)


def _place_shapes(site: Site) -> None:
    arena = site.arena
    _, stored = convex_shapes(site.level, {})
    models = [model_of(stored, int(index)) for index in np.unique(stored["model"]) if index > 0]
    site.extents = {model.index: model.high - model.low + _MODEL_GROWTH for model in models}
    offsets = {e.model or 0: resting_offset(site, e) for e in site.entities if e.model in site.extents}
    sides, shapes = convex_shapes(site.level, offsets)
    still = [0] + [entity.model or 0 for entity in site.with_shapes(*quake.STILL)]
    contents = np.where(np.isin(shapes["model"], still), shapes["contents"], 0)
    arena.void_height = float(floats(shapes["low"])[:, 2].min(initial=1e6)) - _VOID_DEPTH
    fill(arena, sides=sides, shapes=shapes)
    ray_cell = _WIDE_RAY_CELL if len(shapes) <= _FEW_SHAPES else _RAY_CELL
    fill_grid(arena.for_rays, shapes, ZERO, ray_cell, chosen=contents & STOPS_SHOTS != 0)
    fill_grid(arena.for_liquids, shapes, ZERO, _RAY_CELL, chosen=contents & _LIQUIDS != 0)
    _list_for_sweeps(site, arena.for_boxes, shapes, _BOX_CELL, contents & STOPS_PLAYERS != 0)
    for trigger in site.with_shapes(*TRIGGERS):
        shapes["contents"][shapes["model"] == trigger.model] = Contents.SOLID


def _list_for_sweeps(
    site: Site, grid: Grid, boxes: NDArray[Any], size: float, chosen: NDArray[np.bool_] | None = None
) -> None:
    movement, largest_box = site.rules.movement, highest(half_size(site.rulebook.physics), ITEM_HALF_SIZE)
    half_a_move = max(movement.speed * TICK, movement.step_height) / 2 + 1
    fill_grid(grid, boxes, largest_box, size, half_a_move, chosen)


def _list_items(site: Site) -> None:
    """Each by the box in which a player's soles touch it, wherever its mover takes it."""
    arena = site.arena
    boxes = zeros(Shape, len(arena.items))
    for index in range(len(boxes)):
        spot = arena.items[index]
        item = site.rulebook.item_types[spot.type]
        low, high = spot.position + item.reach_low, spot.position + item.reach_high
        if spot.mover != NOBODY:
            mover = arena.movers[spot.mover]
            low, high = low + mover.low - mover.model.low, high + mover.high - mover.model.high
        boxes["low"][index], boxes["high"][index] = astuple(low), astuple(high)
    fill_grid(arena.for_items, boxes, ZERO, _THING_CELL)


def _place_bases(site: Site) -> list[Entity]:
    flags = []
    for team in quake.TEAMS:
        if not (found := site.of_class(f"team_ctf_{team}flag")):
            raise InputError(
                f"{site.level.name}: has no {team} flag, so capture the flag cannot be played on it. "
                f"Add a team_CTF_{team}flag (in a sketch, by a line of the legend), "
                "or choose a map with flags, such as joust."
            )
        flags.append(found[0])
    fill(site.arena, bases=[_where_it_lies(site, flag)[0] for flag in flags])
    return flags


def _where_it_lies(site: Site, entity: Entity) -> tuple[Vec, bool, int]:
    position = quake.origin_of(entity)
    return (
        (position, False, NOBODY)
        if quake.has_flag(entity, quake.SUSPENDED)
        else resting_place(site.scene, position)
    )


def _place_spawns(site: Site) -> list[Entity]:
    """A team without spots for its first or later lives takes the common ones, or else its others."""
    common, for_teams = site.of_class(*quake.SPAWNS), site.of_class(*quake.TEAM_SPAWNS)
    if not common + for_teams:
        raise InputError(f"{site.level.name}: has no spawn point. Add an info_player_deathmatch entity.")
    is_ctf, has_all = site.mode is Mode.CTF, len({e.classname for e in for_teams}) == len(quake.TEAM_SPAWNS)
    tried = for_teams + ([] if has_all else common) if is_ctf else common or for_teams
    fitting = [(entity, spot) for entity in tried if (spot := _spawn(site, entity, uses=int(not is_ctf)))]
    for use, name in enumerate(quake.TEAM_SPAWNS if is_ctf else ()):
        choices = [(name,), quake.SPAWNS, (quake.TEAM_SPAWNS[use ^ 1],)]
        found = ([spot for entity, spot in fitting if entity.classname in names] for names in choices)
        if not (spots := next(filter(None, found), [])):
            raise InputError(
                f"{site.level.name}: the {quake.TEAMS[use // 2]} team has nowhere to spawn. "
                f"Add a {quake.TEAM_SPAWNS[use | 1]} with room for a player."
            )
        for spot in spots:
            spot.uses |= 1 << use
    site.keep("spawns", MAX_ITEMS, [spot for _, spot in fitting if spot.uses])
    return [entity for entity, spot in fitting if spot.uses]


def _spawn(site: Site, entity: Entity, uses: int) -> Spawn | None:
    if (position := site.room_to_stand(entity, _SPAWN_DROP, "A spawn point")) is None:
        return None
    look = unit(flat(quake.facing(entity)))
    return Spawn(position=position, look=Vec(1, 0, 0) if look == ZERO else look, uses=uses)


def _place_items(site: Site) -> list[Entity]:
    """An item with a name is hidden until it is fired. One that is only ever handed out needs no spot."""
    fired = {id(one) for e in site.entities if e.classname != "target_give" for one in site.targets_of(e)}
    given = {id(one) for entity in site.of_class("target_give") for one in site.targets_of(entity)}
    entities, spots, groups = [], list[ItemSpot](), dict[str, int]()
    for entity in site.of_class(*site.rules.items):
        if "targetname" in entity.keys and id(entity) not in fired:
            if id(entity) not in given:
                message = f"{entity.classname} has a targetname that nothing fires, so it never appears."
                site.report("never-appears", "note", entity, message)
        elif spot := _item(site, entity):
            team = entity.keys.get("team", "")
            spot.group = groups.setdefault(team, len(spots)) if team else len(spots)
            spots.append(spot)
            entities.append(entity)
    site.keep("items", MAX_ITEMS, spots)
    return entities


def _item(site: Site, entity: Entity) -> ItemSpot | None:
    position, buried, mover = _where_it_lies(site, entity)
    if buried:
        site.report(
            "in-wall", "warning", entity, f"{entity.classname} is inside a wall and vanishes. Move it."
        )
        return None
    (kind, amount), wait = quake.type_and_amount(entity, site.rules), entity.number("wait")
    return ItemSpot(
        position=position if mover == NOBODY else position - site.scene.movers[mover].offset,
        type=kind,
        amount=amount,
        respawn_ms=NEVER if wait < 0 else int(wait * 1000) or site.rulebook.item_types[kind].respawn_ms,
        respawn_spread_ms=int(entity.number("random") * 1000),
        mover=mover,
        is_hidden="targetname" in entity.keys,
    )


def _list_what_is_left_out(site: Site) -> None:
    simulated = {"func_static", "func_wall", *MOVERS, *TRIGGERS, *TARGETS, *site.rules.items}
    left = [e for e in site.entities if quake.has_effect(e) and e.classname not in simulated]
    for name, count in Counter(entity.classname for entity in left).items():
        fate = (
            "stands still" if name in quake.STILL else f"is not simulated under the {site.rules.name} rules"
        )
        message, first = f"{name[:60]} {fate} ({count} in the map).", site.of_class(name)[0]
        site.report("not-simulated", "note", first, message, LeftOut(name[:60], count, quake.is_item(first)))
