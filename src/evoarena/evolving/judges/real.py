"""Judging by matches on OpenArena's own server."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evoarena.common.errors import InputError
from evoarena.games.openarena.matches import play_real_match
from evoarena.sim.maps.installed import locate_maps
from evoarena.sim.match.playing import MatchResult, MatchSpec

UNCOUNTED = ("guarding_seconds",)  # statistics that a real match lacks
UNWATCHED = (
    "damage_dealt",
    "damage_taken",
    "shots",
    "stuck_seconds",
)  # and those of bots that nobody follows


@dataclass(frozen=True)
class RealGame:
    """It stands in for `play_match`."""

    files: Mapping[str, Path]  # by the map's name
    watch: bool = True

    def __call__(self, spec: MatchSpec) -> MatchResult:
        if (name := spec.baked_map.level.name) not in self.files:
            raise InputError(f"A worker lacks OpenArena or its map {name}. Install both on every worker.")
        return play_real_match(spec, self.files[name], self.watch)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another machine has its own game."""
        return _installed, (self.watch,)


def _installed(watch: bool) -> RealGame:
    return RealGame(locate_maps()[0], watch)
