"""Judging by matches on OpenArena's own server."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from evoarena.games.openarena.matches import play_real_match
from evoarena.match.playing import MatchResult, MatchSpec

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
        return play_real_match(spec, self.files[spec.stage.venue.level.name], self.watch)
