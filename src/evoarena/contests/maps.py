"""Finding a map, its rules and its names."""

from dataclasses import dataclass
from pathlib import Path

from evoarena.common.errors import InputError, suggestion
from evoarena.contests.guessing import with_guessed_markers
from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.entities import as_the_rules_name_them
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import Level, load_level
from evoarena.sim.maps.classnames import SPAWN_CLASSES
from evoarena.sim.maps.level import Point
from evoarena.sim.maps.loading import own_file
from evoarena.sim.navigation.baking import bake
from evoarena.sim.rules import Rules, load_rules

DEFAULT_MAP = "duel"


@dataclass(frozen=True, repr=False)
class Map:
    """A map that was read once, and can stand wherever a map's name can."""

    source: str
    _level: Level

    @property
    def name(self) -> str:
        return self._level.name

    @property
    def rules(self) -> str:
        """The rules that it is played by, unless you name others."""
        return self._level.rules

    def __str__(self) -> str:
        return self.source

    def __repr__(self) -> str:
        return f"load_map({self.source!r})"

    def _repr_png_(self) -> bytes:
        from evoarena.pages.plots.plan import of_map  # Matplotlib is slow to import

        compiled_map = compile_map(*load_place(self, None), Mode.DEATHMATCH)
        return of_map(compiled_map, bake(compiled_map).graph, []).png


MapLike = str | Path | Map


def load_map(name: str | Path) -> Map:
    """A bundled name, a file, `archive.pk3:name`, or `openarena:name` from the installed game."""
    return Map(str(name), load_level(str(name)))


def load_place(
    map: MapLike, rules: str | Path | None, map_base: Path | None = None, rules_base: Path | None = None
) -> tuple[Level, Rules]:
    level = map._level if isinstance(map, Map) else load_level(str(map), map_base)
    chosen = _rules_of(level, map) if rules is None else load_rules(str(rules), rules_base)
    return playable(level, chosen, str(map), map_base), chosen


def playable(level: Level, rules: Rules, name: str, base: Path | None) -> Level:
    """The level of the map of that name, with guessed spawn points and items if it has no spawn point."""
    if any(entity.classname in SPAWN_CLASSES for entity in as_the_rules_name_them(level, rules)):
        return level
    return with_guessed_markers(level, rules, own_file(name, base))


def _rules_of(level: Level, map: MapLike) -> Rules:
    try:
        return load_rules(level.rules)
    except InputError as error:
        whose = f" or that of the dialect {level.dialect}" if level.dialect else ""
        raise InputError(f"{map}, in its 'rules' setting{whose}: {error}") from None


def mode_named(name: str) -> Mode:
    if name.lower() not in tuple(Mode):
        raise InputError(f"There is no mode '{name}'. {suggestion(name, Mode)}")
    return Mode(name.lower())


def map_names(map: str | Path, rules: str | Path | None, mode: str) -> dict[str, Point]:
    """Where each item and place is that a tree can name."""
    compiled_map = compile_map(*load_place(map, rules), mode_named(mode))
    return dict(sorted(compiled_map.positions.items(), key=lambda pair: pair[0].rpartition("_")[0]))
