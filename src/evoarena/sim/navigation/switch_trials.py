"""Trying whether a player can work a button or a trigger from a node."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import Vec, distance, flat, unit
from evoarena.sim.engine.body import eye
from evoarena.sim.engine.collision import body_sweep, mover_hit, ray, trace_map
from evoarena.sim.engine.movers import is_in_field
from evoarena.sim.engine.rulebook import NOBODY, TICK_MS
from evoarena.sim.engine.triggers import is_in_trigger
from evoarena.sim.navigation.graph import Work
from evoarena.sim.navigation.steering import WORK_MS, Wish, has_footing
from evoarena.sim.navigation.survey import Survey
from evoarena.sim.navigation.trials import begin_trial_at, is_buried, stage_movers, trial_tick

FARTHEST_SHOT = 700.0  # u from which a bot may shoot a switch
_NEAREST_SHOT = 100.0  # u, to keep clear of its own splash


@kernel
def is_within_door(survey: Survey, node: int) -> bool:
    stage_movers(survey, NOBODY, 0)
    return is_buried(survey, survey.nodes[node])


@kernel
def _works_from(survey: Survey, node: int) -> bool:
    scene, trial = survey.scene, survey.switch_trial
    body = begin_trial_at(survey, survey.nodes[node], Vec(1.0, 0.0, 0.0))
    if trial.trigger != NOBODY:
        box = body_sweep(scene, body, body.position, body.position)
        return is_in_trigger(scene, scene.arena.triggers[trial.trigger], box)
    if trial.work == Work.STAND:
        return is_in_field(scene, scene.arena.movers[trial.mover], body)
    if trial.work == Work.SHOOT:
        sight = ray(eye(scene.physics, body), trial.point)
        is_in_range = _NEAREST_SHOT < distance(sight.start, sight.end) < FARTHEST_SHOT
        return is_in_range and mover_hit(scene.arena, trace_map(scene, sight)) == trial.mover
    is_pushed = False
    for _ in range(WORK_MS // TICK_MS):
        way = unit(flat(trial.point - body.position))
        if not (trial_tick(survey, Wish(way, False, False), body.look) and has_footing(body)):
            return False
        is_pushed = is_pushed or is_in_field(scene, scene.arena.movers[trial.mover], body)
    return is_pushed


@kernel
def can_work_switch(survey: Survey, node: int) -> bool:
    """Whether the survey's `switch_trial` succeeds from a node."""
    return not is_within_door(survey, node) and _works_from(survey, node)
