"""Finding a map, its rules and its names."""

from pathlib import Path

from evoarena.common.errors import InputError, suggestion
from evoarena.engine.building import build_venue
from evoarena.engine.rulebook import Mode
from evoarena.maps import Level, load_level
from evoarena.maps.level import Point
from evoarena.rules import Rules, load_rules

DEFAULT_MAP = "duel"


def load_place(
    map: str | Path, rules: str | Path | None, map_base: Path | None = None, rules_base: Path | None = None
) -> tuple[Level, Rules]:
    level = load_level(str(map), map_base)
    if rules is not None:
        return level, load_rules(str(rules), rules_base)
    try:
        return level, load_rules(level.rules)
    except InputError as error:
        raise InputError(f"{map}, in its 'rules' setting: {error}") from None


def mode_named(name: str) -> Mode:
    if name.lower() not in tuple(Mode):
        raise InputError(f"There is no mode '{name}'. {suggestion(name, Mode)}")
    return Mode(name.lower())


def map_names(map: str | Path, rules: str | Path | None, mode: str) -> dict[str, Point]:
    """Where each item and place is that a tree can name."""
    venue = build_venue(*load_place(map, rules), mode_named(mode))
    items = {name: venue.arena.items[index].position for index, name in enumerate(venue.item_names)}
    by_kind = sorted((items | venue.places).items(), key=lambda pair: pair[0].rpartition("_")[0])
    return {name: (at.x, at.y, at.z) for name, at in by_kind}
