"""What the names in a tree mean on a map, which may have been edited since the tree was written."""

import logging
import math

from evoarena.bots.bot import Bot
from evoarena.common.errors import InputError, suggestion
from evoarena.common.wording import place_text
from evoarena.engine.building import Venue
from evoarena.engine.naming import like_spots, point_named, spot_near

log = logging.getLogger(__name__)


def present_names(bot: Bot, venue: Venue) -> dict[str, str]:
    """For each item or place whose position the bot has recorded, the name that it has now.

    Like things are numbered in the map's order, so adding or removing one renames those after it.
    """
    found = {}
    for name, position in bot.positions:
        if (now := spot_near(venue.positions, name, position)) is None:
            alike = like_spots(venue.positions, name).values()
            nearest = min(alike, key=lambda at: math.dist(at, position), default=None)
            hint = f" The nearest of its kind is at {place_text(nearest)}." if nearest else ""
            raise InputError(
                f"{bot.name}: its {name} stood at {place_text(position)}, where {venue.level.name} now has "
                f"none in this mode.{hint} Correct it under [positions] in the bot's file; "
                "'map names' lists all."
            )
        found[name] = now
    return found


def check_names(bot: Bot, venue: Venue) -> None:
    """Refuse a tree that names what is not here, and note each name that may not mean what it did."""
    here = venue.level.name
    if bot.spots and (bot.map or here).lower() != here.lower():
        raise InputError(
            f"{bot.name}: names {bot.spots[0]} of the map {bot.map}, and cannot play on {here}. "
            f"Play it on {bot.map}, change the map line of its file, or replace the name with a "
            "sense such as nearestWeapon()."
        )
    recorded = present_names(bot, venue)
    for spot in (one for one in bot.spots if one not in recorded and not point_named(one)):
        if spot not in venue.positions:
            raise InputError(
                f"{bot.name}: names {spot}, which the map {here} does not have in this mode. "
                f"{suggestion(spot, venue.positions)} The command 'map names' lists all."
            )
        position = venue.positions[spot]
        log.warning(
            "Note: %s takes %s to be the one at %s. An edit of the map may change that, unless the bot's "
            "file has the line: positions.%s = %s",
            *(bot.name, spot, place_text(position), spot, [round(x) for x in position]),
        )
    for weapon in (one for one in bot.weapons if one not in venue.rules.weapons):
        log.warning(
            "Note: %s names %s, and the %s rules have no such weapon, so it never has one. They have %s.",
            *(bot.name, weapon.upper(), venue.rules.name, ", ".join(venue.rules.weapons).upper()),
        )
