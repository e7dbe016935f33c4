"""What the names in a tree mean on a map, which may have been edited since the tree was written."""

import logging
import math

from evoarena.common.errors import InputError, suggestion
from evoarena.common.wording import place_text
from evoarena.sim.bots.bot import Bot
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.naming import like_spots, point_named, spot_near

log = logging.getLogger(__name__)


def present_names(bot: Bot, compiled_map: CompiledMap) -> dict[str, str]:
    """For each item or place whose position the bot has recorded, the name that it has now.

    Like things are numbered in the map's order, so adding or removing one renames those after it.
    """
    found = {}
    for name, position in bot.positions:
        if (now := spot_near(compiled_map.positions, name, position)) is None:
            alike = like_spots(compiled_map.positions, name).values()
            nearest = min(alike, key=lambda at: math.dist(at, position), default=None)
            hint = f" The nearest of its kind is at {place_text(nearest)}." if nearest else ""
            raise InputError(
                f"{bot.name}: its {name} stood at {place_text(position)}, where {compiled_map.level.name} "
                f"now has none in this mode.{hint} Correct it under [positions] in the bot's file; "
                "'map names' lists all."
            )
        found[name] = now
    return found


def check_names(bot: Bot, compiled_map: CompiledMap) -> None:
    """Refuse a tree that names what is not here, and note each name that may not mean what it did."""
    here = compiled_map.level.name
    if bot.spots and (bot.map or here).lower() != here.lower():
        raise InputError(
            f"{bot.name}: names {bot.spots[0]} of the map {bot.map}, and cannot play on {here}. "
            f"Play it on {bot.map}, change the map line of its file, or replace the name with a "
            "sense such as nearestWeapon()."
        )
    recorded = present_names(bot, compiled_map)
    for spot in (one for one in bot.spots if one not in recorded and not point_named(one)):
        if spot not in compiled_map.positions:
            raise InputError(
                f"{bot.name}: names {spot}, which the map {here} does not have in this mode. "
                f"{suggestion(spot, compiled_map.positions)} The command 'map names' lists all."
            )
        position = compiled_map.positions[spot]
        log.warning(
            "Note: %s takes %s to be the one at %s. An edit of the map may change that, unless the bot's "
            "file has the line: positions.%s = %s",
            *(bot.name, spot, place_text(position), spot, [round(x) for x in position]),
        )
    rules = compiled_map.rules
    for weapon in (one for one in bot.weapons if one not in rules.weapons):
        log.warning(
            "Note: %s names %s, and the %s rules have no such weapon, so it never has one. They have %s.",
            *(bot.name, weapon.upper(), rules.name, ", ".join(rules.weapons).upper()),
        )
