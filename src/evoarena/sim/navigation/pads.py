"""Where a jump pad throws a player who does not steer."""

import enum

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY
from evoarena.compiled.vectors import Vec, distance, raised
from evoarena.sim.engine.body import centre
from evoarena.sim.engine.collision import in_wall
from evoarena.sim.engine.rulebook import NOBODY, TICK_MS
from evoarena.sim.navigation.steering import STAND, has_footing
from evoarena.sim.navigation.survey import Survey
from evoarena.sim.navigation.trials import begin_trial, stage_movers, trial_tick

_LONGEST_FLIGHT_MS = 10_000  # after which a flight is given up
_MISS_DISTANCE = 128.0  # u from its apex, beyond which a flight counts as blocked


class Flight(enum.IntEnum):
    FINE = 0
    HARMFUL = 1
    BLOCKED = 2  # it never comes near the pad's target


@kernel
def fly_from_pad(survey: Survey, index: int) -> int:
    """A `Flight`: the better of those from the pad's floor and from half its height."""
    model = survey.scene.arena.triggers[index].model
    halfway = (model.low.z + model.high.z - survey.scene.physics.height) / 2
    return min(_fly(survey, index, model.low.z), _fly(survey, index, max(halfway, model.low.z)))


@kernel
def _fly(survey: Survey, index: int, height: float) -> int:
    scene, pad = survey.scene, survey.scene.arena.triggers[index]
    middle, velocity = (pad.model.low + pad.model.high) * 0.5, pad.effect.vector
    seconds = velocity.z / scene.physics.gravity
    apex = middle + Vec(velocity.x, velocity.y, velocity.z / 2) * seconds
    start = Vec(middle.x, middle.y, height)
    while in_wall(scene, start) and start.z < pad.model.high.z:
        start = raised(start, 2.0)
    if in_wall(scene, start):
        return Flight.FINE.value
    stage_movers(survey, NOBODY, 0)
    body, least = begin_trial(survey, start, NOBODY, velocity, Vec(1.0, 0.0, 0.0)), INFINITY
    for _ in range(_LONGEST_FLIGHT_MS // TICK_MS):
        if not trial_tick(survey, STAND, body.look):
            return Flight.HARMFUL.value
        least = min(least, distance(centre(scene.physics, body), apex))
        if body.teleported or (body.launched and distance(body.velocity, velocity) > 0.0):
            return Flight.FINE.value
        if has_footing(body) and not body.launched:
            break
    return Flight.BLOCKED.value if least > _MISS_DISTANCE else Flight.FINE.value
