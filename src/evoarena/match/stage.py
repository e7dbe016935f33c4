"""A map made ready to play on."""

import contextlib
from collections.abc import Iterator

from evoarena.bots.armoury import make_armoury
from evoarena.bots.mind import Armoury
from evoarena.engine.building import build_venue
from evoarena.engine.rulebook import Mode
from evoarena.maps import Level
from evoarena.navigation.baking import bake
from evoarena.navigation.routes import Routes, new_routes
from evoarena.rules import Rules


class Stage:
    """The arena and graph of a level under one rule set in one mode. Threads share it."""

    def __init__(self, level: Level, rules: Rules, mode: Mode) -> None:
        self.venue = build_venue(level, rules, mode)
        self.navigation = bake(self.venue)
        self.armoury = make_armoury(self.venue.rulebook, self.navigation.graph)
        self.ratings = _ratings(rules, self.armoury)
        self._idle_routes: list[Routes] = []

    @contextlib.contextmanager
    def borrow_routes(self) -> Iterator[Routes]:
        """A route cache for one match at a time, warm if an earlier match has given one back."""
        try:
            routes = self._idle_routes.pop()
        except IndexError:
            routes = new_routes(self.navigation.graph)
        try:
            yield routes
        finally:
            self._idle_routes.append(routes)


def _ratings(rules: Rules, armoury: Armoury) -> list[float]:
    """Of the weapon that each class of item is, or 0. Where the rules give none, its power stands in."""
    of_weapon = {
        name: weapon.rating or armoury.power[index]
        for index, (name, weapon) in enumerate(rules.weapons.items())
    }
    return [of_weapon[item.of.lower()] if item.kind == "weapon" else 0.0 for item in rules.items.values()]
