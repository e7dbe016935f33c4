"""Stand-ins for the kernels that read the simulator's graph or its walls. These ask the game."""

from typing import Any

from evoarena.compiled import rng
from evoarena.compiled.kernels import Kernel
from evoarena.compiled.vectors import Vec
from evoarena.exporting.whole_bot.runtime import questions
from evoarena.exporting.whole_bot.runtime.state import ANYWHERE, COVER, Bot
from evoarena.sim.bots import behaviours, knowledge, motor, watching
from evoarena.sim.bots.dodging import lanes
from evoarena.sim.bots.mind import FIRST_FLAG, FIRST_ITEM
from evoarena.sim.engine import sight
from evoarena.sim.match import cover, senses
from evoarena.sim.navigation import following
from evoarena.sim.navigation.graph import NEAREST_KEPT, NOWHERE, Nearest
from evoarena.sim.navigation.search import UNREACHED
from evoarena.sim.navigation.steering import Wish


def goal_of(bot: Bot, thing: int) -> int:
    """A thing is its own goal, unless it is an item that cannot be reached."""
    return bot.routes.graph.landmarks[thing - FIRST_ITEM].node if FIRST_ITEM <= thing < FIRST_FLAG else thing


def position_of_goal(bot: Bot, goal: int) -> Vec:
    if goal == COVER:
        return bot.cover
    return bot.anywhere if goal == ANYWHERE else knowledge.position_of(bot, goal)


def is_at_goal(bot: Bot, goal: int) -> bool:
    return questions.path_length(bot, goal, position_of_goal(bot, goal)) == 0.0


def has_way_to(bot: Bot, goal: int) -> bool:
    """Whether a path leads on to the goal. It is false once the bot is there, too."""
    return goal != NOWHERE and questions.path_length(bot, goal, position_of_goal(bot, goal)) > 0.0


def point_on_the_way(bot: Bot, goal: int, reach: float) -> Vec:
    return questions.waypoint(bot, goal, position_of_goal(bot, goal), reach)


def stretch_to(bot: Bot, goal: int) -> lanes.Stretch:
    return questions.first_stretch(bot, goal, position_of_goal(bot, goal))


def is_at_brink(bot: Bot) -> bool:
    return bot.game.is_at_brink


def any_place(bot: Bot) -> int:
    found = questions.random_place(bot)
    bot.anywhere = found.position
    return ANYWHERE if found.is_found else NOWHERE


def nearest_cover(bot: Bot, danger: Vec) -> int:
    found = questions.cover_from(bot, danger)
    bot.cover = found.position
    return COVER if found.is_found else NOWHERE


def _rank(nearest: Nearest, item: int, cost: int) -> None:
    """Put an item into its place in a list, if it is near enough."""
    place = NEAREST_KEPT - 1
    if cost < nearest.costs[place]:
        while place > 0 and nearest.costs[place - 1] > cost:
            nearest.items[place], nearest.costs[place] = nearest.items[place - 1], nearest.costs[place - 1]
            place -= 1
        nearest.items[place], nearest.costs[place] = item, cost


def nearest_of(bot: Bot, kind: int) -> Nearest:
    """The items of a kind that the bot can reach soonest, with the milliseconds to each."""
    nearest = bot.nearest[kind]
    if bot.ranked_at[kind] == bot.percept.time:
        return nearest
    bot.ranked_at[kind] = bot.percept.time
    for place in range(NEAREST_KEPT):
        nearest.items[place], nearest.costs[place] = NOWHERE, UNREACHED
    for item in range(bot.item_count):
        landmark = bot.routes.graph.landmarks[item]
        if landmark.node != NOWHERE and knowledge.type_of(bot, item).kind == kind:
            way = questions.path_length(bot, landmark.node, landmark.position)
            if way >= 0.0:
                _rank(nearest, item, int(min(1000 * way / bot.rules.physics.speed + 0.5, UNREACHED)))
    return nearest


def follow_course(bot: Bot, course: following.Course, time: int) -> Wish:
    if course.goal == NOWHERE:
        bot.step = questions.way_along(bot, course.heading)
    else:
        bot.step = questions.way_to(bot, course.goal, position_of_goal(bot, course.goal))
    bot.memory.follower.facing, bot.memory.follower.is_blocked = bot.step.facing, bot.step.is_blocked
    return Wish(bot.step.direction, bot.step.jump, bot.step.sprint)


def must_shoot_switch(bot: Bot) -> bool:
    return bot.step.shoots_switch and not bot.memory.is_dodging


def switch_to_shoot(bot: Bot) -> Vec:
    return bot.step.switch_point


def start_afresh(follower: following.Follower, time: int) -> None:
    """The game follows the paths, so there is nothing to forget."""


STAND_INS: dict[Any, Kernel] = {
    behaviours.any_place: any_place,
    behaviours.has_way_to: has_way_to,
    cover.nearest_cover: nearest_cover,
    following.start_afresh: start_afresh,
    knowledge.is_at_node: is_at_goal,
    knowledge.nearest_of: nearest_of,
    knowledge.node_of: goal_of,
    knowledge.position_of_node: position_of_goal,
    lanes.is_at_brink: is_at_brink,
    lanes.stretch_to: stretch_to,
    motor.follow_course: follow_course,
    motor.must_shoot_switch: must_shoot_switch,
    motor.switch_to_shoot: switch_to_shoot,
    rng.uniform: questions.random_number,
    senses.free_share: questions.free_share,
    sight.is_visible: questions.is_line_free,
    watching.point_on_the_way: point_on_the_way,
}
