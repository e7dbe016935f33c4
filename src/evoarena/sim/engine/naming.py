"""Names for a map's single items and places, by which a tree can refer to them."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.entities import SPAWNS, TEAM_SPAWNS, as_the_rules_name_them
from evoarena.sim.maps.level import Entity, Level, Point
from evoarena.sim.rules import Rules

PLACE = "PLACE"
SAME_SPOT = 32.0  # u by which a named thing may move: less than the gap between two in a row

_PREFIXES = {"health": "HEALTH", "armour": "ARMOR", "weapon": "WEAPON", "ammo": "AMMO", "powerup": "POWERUP"}
_MOST_WORDS = 4  # that a name takes from a class or a label
_LONGEST_WORD = 20  # letters


def name_of_point(point: Iterable[float]) -> str:
    """A name for the place at these coordinates, such as PLACE_AT_64_M32_0. M stands for a minus."""
    return "_".join([PLACE, "AT", *(str(round(x)).replace("-", "M") for x in point)])


def point_named(name: str) -> Vec | None:
    found = re.fullmatch(PLACE + "_AT" + r"_(M?\d{1,6})" * 3, name)
    return Vec(*(float(x.replace("M", "-")) for x in found.groups())) if found else None


def like_spots(positions: Mapping[str, Point], name: str) -> dict[str, Point]:
    """The positions of the things whose names differ from this one only in their numbers."""
    stem = name.rpartition("_")[0]
    return {other: at for other, at in positions.items() if other.rpartition("_")[0] == stem}


def spot_near(positions: Mapping[str, Point], name: str, position: Point) -> str | None:
    """The present name of the thing that had this name and stood at this position, if it is still there."""
    gaps = {other: math.dist(at, position) for other, at in like_spots(positions, name).items()}
    nearest = min(gaps, key=lambda other: (gaps[other], other != name), default=None)
    return nearest if nearest and gaps[nearest] <= SAME_SPOT else None


def names_of(level: Level, rules: Rules) -> dict[int, str]:
    """The names of items and places by entity index. Like ones count up in the map's order, in any mode."""
    names, counts = {}, Counter[str]()
    for entity in as_the_rules_name_them(level, rules):
        if stem := _stem(entity, rules):
            counts[stem] += 1
            names[entity.index] = f"{stem}_{counts[stem]}"
    return names


def _stem(entity: Entity, rules: Rules) -> str:
    if entity.classname in rules.items:
        prefix = _PREFIXES[rules.items[entity.classname].kind]
        words = (word for word in _words(entity.classname) if word not in ("ITEM", prefix))
        return "_".join([prefix, *words])
    if entity.classname in (*SPAWNS, *TEAM_SPAWNS):
        team = re.search("red|blue", entity.classname)
        return "_".join([PLACE, *([team[0].upper()] if team else []), "SPAWN"])
    if entity.classname == "target_location":
        label = re.sub(r"\^.", "", entity.keys.get("message", ""))  # ^1 is a colour
        return "_".join([PLACE, *_words(label)])
    return ""


def _words(text: str) -> list[str]:
    return [word[:_LONGEST_WORD] for word in re.findall("[A-Z0-9]+", text.upper())[:_MOST_WORDS]]
