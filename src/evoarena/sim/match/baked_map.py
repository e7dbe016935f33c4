"""A map made ready to play on."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from typing import Any

from evoarena.common.broadcast import Broadcast
from evoarena.common.errors import InputError
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.human.tastes import weapon_table_for
from evoarena.sim.bots.human.traits import HumanBrain
from evoarena.sim.bots.mind import FIRST_ITEM, FIRST_PLACE, WeaponTable
from evoarena.sim.bots.native import NativeBrain
from evoarena.sim.bots.weapon_choice import Worths, make_weapon_table, with_tastes
from evoarena.sim.engine.building import CompiledMap, compile_map
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.naming import point_named
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import level_from_bytes, level_to_bytes
from evoarena.sim.match.audibility import sound_table
from evoarena.sim.match.derived_hearing import DerivedTable, pack_table, unpack_table
from evoarena.sim.match.naming import check_names, present_names
from evoarena.sim.navigation.baking import Navigation, fitted, pack, unpack
from evoarena.sim.navigation.diagnosis import no_route_to_flag
from evoarena.sim.navigation.graph import NOWHERE
from evoarena.sim.navigation.places import add_places
from evoarena.sim.navigation.routes import CACHE_BYTES, Routes, new_routes
from evoarena.sim.rules import Rules

_ALL_CACHES_BYTES = 128_000_000  # for one thread's routes on all variants together


class BakedMap(Broadcast):
    """The arena and graph of a level under one rule set in one mode. Threads share it."""

    def __init__(
        self,
        compiled_map: CompiledMap,
        navigation: Navigation,
        worths: Worths,
        derived: DerivedTable | None = None,
    ) -> None:
        self.compiled_map, self.navigation, self._worths = compiled_map, navigation, worths
        self.level, self.rules, self.mode = compiled_map.level, compiled_map.rules, compiled_map.mode
        self.arena, self.rulebook = compiled_map.arena, compiled_map.rulebook
        self.variants = [navigation]  # graphs of the same map that differ in all that is arbitrary
        self._derived, self.sound_table = derived, sound_table(compiled_map, derived)  # for all variants
        self.weapon_table = make_weapon_table(self.rulebook, navigation.graph, worths)
        self._people_s_tables: dict[HumanBrain, WeaponTable] = {}
        self.ratings = _ratings(self.rules, self.weapon_table)
        self.spots = _spots(self.compiled_map)
        weapons = ((name.upper(), index) for index, name in enumerate(self.rules.weapons))
        self._constants = (*self.spots.items(), *weapons)
        self._idle_routes: dict[int, list[Routes]] = {}  # by variant

    @property
    def edition(self) -> int:
        return len(self.spots) + len(self.variants)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle the map with its graphs, so that no worker need bake them."""
        graphs, level = list(map(pack, self.variants)), level_to_bytes(self.level)
        derived = self._derived and pack_table(self._derived)
        return _rebuilt, (level, self.rules, self.mode, graphs, derived, self._worths, list(self.spots))

    def with_entities(self, compiled_map: CompiledMap, variants: Sequence[Navigation]) -> "BakedMap":
        """The same shapes and rules with other items and spawn points, and the graphs that fit those."""
        baked_map = BakedMap(compiled_map, variants[0], self._worths, self._derived)
        baked_map.add_variants(variants[1:])
        return baked_map

    def add_variants(self, variants: Iterable[Navigation]) -> None:
        """Add further graphs for matches to choose from. Call it before any point is named."""
        self.variants += variants

    def name_points(self, names: Iterable[str]) -> None:
        """Make places of those names that are coordinates. No match may be in play."""
        points = {name: at for name in names if name not in self.spots and (at := point_named(name))}
        if points:
            first = FIRST_PLACE + len(self.navigation.graph.places)
            for variant in self.variants:
                add_places(variant.graph, points.values())
            things = {name: thing for thing, name in enumerate(points, start=first)}
            self.spots, self._constants = self.spots | things, (*self._constants, *things.items())

    def weapon_table_of(self, bot: Bot | None) -> WeaponTable:
        if bot and isinstance(bot.brain, HumanBrain):
            if bot.brain not in self._people_s_tables:
                given = self.rulebook, self.navigation.graph, self._worths
                self._people_s_tables[bot.brain] = weapon_table_for(bot.brain, *given)
            return self._people_s_tables[bot.brain]
        if not (bot and isinstance(bot.brain, NativeBrain) and bot.brain.tastes):
            return self.weapon_table
        return with_tastes(self.weapon_table, list(self.rules.weapons), bot.brain.tastes)

    def prepare_for(self, bots: Iterable[Bot]) -> None:
        """Refuse a flag that cannot be reached, and a tree that names what is not here. Add their points."""
        here = self.level.name
        for index, team in enumerate(TEAMS[: len(self.arena.bases)]):
            if (stand := self.navigation.graph.places[index]).node == NOWHERE:
                place = " ".join(f"{x:.0f}" for x in astuple(stand.position))
                raise InputError(f"{here}, at ({place}): {no_route_to_flag(team)}")
        for bot in dict.fromkeys(bots):
            self.name_points(bot.spots)
            check_names(bot, self.compiled_map)

    def constants_for(self, bot: Bot | None) -> tuple[tuple[str, int], ...]:
        """What each name in that bot's tree stands for."""
        renamed = present_names(bot, self.compiled_map).items() if bot and bot.positions else ()
        return (*self._constants, *((name, self.spots[now]) for name, now in renamed))

    @contextlib.contextmanager
    def borrow_routes(self, variant: int = 0) -> Iterator[Routes]:
        """Lend a route cache to one match. It is warm if an earlier match has given it back."""
        idle = self._idle_routes.setdefault(variant, [])
        try:
            routes = idle.pop()
        except IndexError:
            room = min(CACHE_BYTES, _ALL_CACHES_BYTES // len(self.variants))
            routes = new_routes(self.variants[variant].graph, room)
        try:
            yield routes
        finally:
            idle.append(routes)


def _rebuilt(
    level: bytes,
    rules: Rules,
    mode: Mode,
    graphs: list[bytes],
    derived: bytes | None,
    worths: Worths,
    spots: list[str],
) -> BakedMap:
    compiled_map = compile_map(level_from_bytes(level, "the map"), rules, mode)
    plain, *others = (fitted(compiled_map, unpack(graph, compiled_map)) for graph in graphs)
    baked_map = BakedMap(compiled_map, plain, worths, unpack_table(derived) if derived else None)
    baked_map.add_variants(others)
    baked_map.name_points(spots)
    return baked_map


def _spots(compiled_map: CompiledMap) -> dict[str, int]:
    """The number of each item and place that has a name."""
    items = {name: thing for thing, name in enumerate(compiled_map.item_names, start=FIRST_ITEM)}
    first = FIRST_PLACE + len(compiled_map.arena.bases)
    return items | {name: thing for thing, name in enumerate(compiled_map.places, start=first)}


def _ratings(rules: Rules, weapon_table: WeaponTable) -> list[float]:
    """Each class of item's rating as a weapon, or 0. Where the rules give none, its power stands in."""
    of_weapon = {
        name: weapon.rating or weapon_table.power[index]
        for index, (name, weapon) in enumerate(rules.weapons.items())
    }
    return [of_weapon[item.of.lower()] if item.kind == "weapon" else 0.0 for item in rules.items.values()]
