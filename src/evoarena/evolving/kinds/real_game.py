"""Judging by matches on OpenArena's own server."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evoarena.common.errors import InputError
from evoarena.evolving.kinds.assets import Assets
from evoarena.games.openarena.matches import RULES, check_hostable, play_real_match
from evoarena.sim.maps.installed import locate_maps
from evoarena.sim.match.playing import MatchResult, MatchSpec
from evoarena.sim.rules import load_rules

UNCOUNTED = ("guarding_seconds",)  # statistics that a real match lacks


@dataclass(frozen=True)
class RealGame:
    """Plays a match on a real server, in place of `play_match`."""

    files: Mapping[str, Path]  # by the map's name
    watch: bool  # whether a spectator follows the players, to count their shots and damage

    def __call__(self, spec: MatchSpec) -> MatchResult:
        if (name := spec.baked_map.level.name) not in self.files:
            raise InputError(f"A worker lacks OpenArena or its map {name}. Install both on every worker.")
        return play_real_match(spec, self.files[name], self.watch)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it without its files, since another machine has its own game."""
        return _installed, (self.watch,)


def real_game_for(
    map_names: Mapping[str, list[str]], rules_name: str | None, assets: Assets, watch: bool = True
) -> RealGame:
    """The installed game, if it has all these maps. A run keeps no map file that the game could load."""
    game = _installed(watch)
    # A run keeps the bundled rules of the release that began it, which describe the same game.
    rules = load_rules(RULES) if (rules_name or RULES) == RULES else assets.rules
    for key, names in map_names.items():
        for name, level in zip(names, assets.levels[key], strict=True):
            if not name.lower().startswith("openarena:") or level.name not in game.files:
                raise InputError(
                    f"{name}: an experiment in the real game needs an installed map. "
                    "Put its .pk3 into the game's baseoa folder, and name it as openarena:NAME."
                )
            check_hostable(level, rules, game.files[level.name])
    return game


def _installed(watch: bool) -> RealGame:
    return RealGame(locate_maps()[0], watch)
