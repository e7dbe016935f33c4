"""Turning what a rule list has decided into an intent. The legs follow its move, and the gun its style."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.vectors import ZERO, Vec, dot, left_of
from evoarena.sim.bots.appraisal import is_engaged
from evoarena.sim.bots.behaviours import HELD_GROUND, has_way_to, tour
from evoarena.sim.bots.footwork import (
    approach,
    back_away,
    is_dodging,
    is_falling,
    needs_contact,
    strafe,
    toward_enemy,
    urge_to_close,
)
from evoarena.sim.bots.item_goals import Wants, has_item_goal, way_to_item
from evoarena.sim.bots.knowledge import can_shoot_at, is_at_node, is_startled, node_of, range_to
from evoarena.sim.bots.mind import ABSENT, Action, Behaviour, Intent, Mind
from evoarena.sim.bots.style import Style
from evoarena.sim.bots.watching import (
    facing,
    point_on_the_way,
    toward_danger,
    way_from_their_base,
)
from evoarena.sim.navigation.following import HALT, Course
from evoarena.sim.navigation.graph import NOWHERE

_WORTH_GRABBING = 20.0  # points of health, at the least
_WATCHED = 300.0  # u along the way by which an enemy would come
_AHEAD = 100.0  # u along its own way, by which a bot tells where that leads


@kernel
def _has_item(mind: Mind, farthest: float, least_worth: float) -> bool:
    style = mind.memory.style
    least_worth = max(least_worth, style[Style.LEAST_WORTH])
    return has_item_goal(mind, Wants(farthest, least_worth, style[Style.FEAR_RANGE], True))


@kernel
def _fight(mind: Mind, enemy: int) -> Course:
    if needs_contact(mind) or not is_engaged(mind):
        return Course(node_of(mind, enemy), ZERO)
    return strafe(mind, urge_to_close(mind))


@kernel
def _stand(mind: Mind) -> Course:
    return strafe(mind, 0.0) if is_engaged(mind) else HALT


@kernel
def _course_for(mind: Mind, move: Behaviour) -> Course:
    action, grab_range = move.action, mind.memory.style[Style.GRAB_RANGE]
    if action == Action.FETCH:
        return way_to_item(mind) if _has_item(mind, INFINITY, 0.0) else tour(mind)
    if grab_range > 0.0 and _has_item(mind, grab_range, _WORTH_GRABBING):
        return way_to_item(mind)
    if action == Action.FIGHT:
        return _fight(mind, move.target)
    if action == Action.TAKE_COVER and mind.memory.cover != NOWHERE:
        return Course(mind.memory.cover, ZERO)
    if action in (Action.TAKE_COVER, Action.RUN_AWAY):
        return _stand(mind) if mind.memory.follower.is_blocked else back_away(mind)
    if action == Action.HOLD and is_engaged(mind) and range_to(mind, move.target) < HELD_GROUND:
        return strafe(mind, 0.0)
    if action in (Action.GO_TO, Action.HOLD):
        return approach(mind, move.target, HELD_GROUND if action == Action.HOLD else 0.0)
    return tour(mind) if action == Action.WANDER else HALT


@kernel
def _under_fire(mind: Mind, course: Course) -> Course:
    """The course of a bot in the enemy's sight. It sidesteps at its goal, and may zigzag on the way."""
    weaving = mind.memory.style[Style.WEAVING]
    if course.goal == NOWHERE or not can_shoot_at(mind, mind.memory.enemy):
        return course
    if not has_way_to(mind, course.goal):
        return strafe(mind, 0.0)
    if weaving == 0.0:
        return course
    ahead, toward = facing(mind, point_on_the_way(mind, course.goal, _AHEAD)), toward_enemy(mind)
    if abs(dot(ahead, left_of(toward))) >= weaving or dot(ahead, ahead) == 0.0:
        return course
    return strafe(mind, 1.0 if dot(ahead, toward) > 0.0 else -1.0)


@kernel
def _is_standing(mind: Mind, course: Course) -> bool:
    has_heading = dot(course.heading, course.heading) > 0.0
    return not has_heading and (course.goal == NOWHERE or is_at_node(mind, course.goal))


@kernel
def _way_to_look(mind: Mind, course: Course) -> Vec:
    """Toward danger. A bot that stands aims where an enemy is about to appear. Zero is along the course."""
    enemy = mind.memory.enemy
    if is_startled(mind.percept) or is_engaged(mind) or not _is_standing(mind, course):
        return toward_danger(mind)
    if enemy != ABSENT:
        return facing(mind, point_on_the_way(mind, node_of(mind, enemy), _WATCHED))
    return facing(mind, way_from_their_base(mind, _WATCHED)) if mind.rules.has_flags else ZERO


@kernel
def act(mind: Mind, move: Behaviour) -> Intent:
    memory, footwork = mind.memory, mind.memory.footwork
    footwork.jumps = False
    if is_falling(mind):
        course = memory.intent.course  # the landing may depend on it
    elif is_dodging(mind):
        course = Course(NOWHERE, footwork.dodge)
    else:
        course = _under_fire(mind, _course_for(mind, move))
    if is_engaged(mind) and range_to(mind, memory.enemy) < memory.style[Style.FIRE_RANGE]:
        return Intent(course, memory.enemy, ZERO, True, memory.weapon, footwork.jumps)
    return Intent(course, ABSENT, _way_to_look(mind, course), False, memory.weapon, footwork.jumps)
