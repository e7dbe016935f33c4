"""The questions that a game answers. The answers here are right for an empty plain."""

import random

from evoarena.compiled.vectors import ZERO, Vec, distance, flat, length, unit
from evoarena.exporting.whole_bot.runtime.state import Bot, Find, Step
from evoarena.sim.bots.dodging.lanes import Stretch

_ARRIVED = 24.0  # u from a goal
_LOOK_AHEAD = 160.0  # u along a route, which give its direction


def is_line_free(bot: Bot, start: Vec, stop: Vec) -> bool:
    """Whether no wall blocks the sight from one point to another."""
    return True


def path_length(bot: Bot, goal: int, position: Vec) -> float:
    """How far the bot must run to a position: 0 once it is there, and negative if there is no way."""
    gap = length(flat(position - bot.percept.body.position))
    return gap if gap > _ARRIVED else 0.0


def way_to(bot: Bot, goal: int, position: Vec) -> Step:
    """Which way to run next, on the path to a position. The goal is a number to keep that path under."""
    ahead = unit(flat(position - bot.percept.body.position))
    return Step(ahead, ahead, False, False, False, False, ZERO)


def way_along(bot: Bot, heading: Vec) -> Step:
    """How to run in a direction, or stand if that is zero. It is blocked at a wall or a drop."""
    return Step(heading, heading, False, False, False, False, ZERO)


def waypoint(bot: Bot, goal: int, position: Vec, reach: float) -> Vec:
    """The first point on the path to a position that is so far from the bot, or else the path's end."""
    here = bot.percept.body.position
    return position if distance(here, position) < reach else here + unit(position - here) * reach


def random_place(bot: Bot) -> Find:
    """Any place on the floor that the bot can reach. It goes there after each tour of the items."""
    return Find(False, ZERO)


def cover_from(bot: Bot, danger: Vec) -> Find:
    """A place within 640 units that a player who stands there cannot see. Without one, the bot backs away."""
    return Find(False, ZERO)


def random_number(bot: Bot) -> float:
    """A random number, at least 0 and below 1."""
    return random.random()


def first_stretch(bot: Bot, goal: int, position: Vec) -> Stretch:
    """For a dodger: how the path to a position begins."""
    ahead = waypoint(bot, goal, position, _LOOK_AHEAD) - bot.percept.body.position
    return Stretch(unit(flat(ahead)), position)


def free_share(bot: Bot, start: Vec, stop: Vec) -> float:
    """For a dodger: the share of a line that lies before the first wall."""
    return 1.0


QUESTIONS = (
    is_line_free,
    path_length,
    way_to,
    way_along,
    waypoint,
    random_place,
    cover_from,
    random_number,
    first_stretch,
    free_share,
)
