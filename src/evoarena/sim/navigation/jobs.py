"""The one way into all compiled work on a survey, so that the movement code is compiled only once for it."""

import enum

from evoarena.compiled.kernels import usual_program
from evoarena.compiled.native import native
from evoarena.sim.navigation.airborne_items import link_through_item
from evoarena.sim.navigation.counting import count_nodes
from evoarena.sim.navigation.exploring import explore
from evoarena.sim.navigation.pads import fly_from_pad
from evoarena.sim.navigation.survey import Survey
from evoarena.sim.navigation.switch_trials import can_work_switch, is_within_door


class Job(enum.IntEnum):
    EXPLORE = 0
    LINK_THROUGH_ITEM = 1
    FLY_FROM_PAD = 2
    WITHIN_DOOR = 3
    TRY_SWITCH = 4
    COUNT = 5


def run(survey: Survey, job: Job, argument: int) -> int:
    return native(_run)(survey, job.value, argument)


@usual_program
def _run(survey: Survey, job: int, argument: int) -> int:
    if job == Job.COUNT:
        return count_nodes(survey)
    if job == Job.LINK_THROUGH_ITEM:
        return link_through_item(survey, argument)
    if job == Job.FLY_FROM_PAD:
        return fly_from_pad(survey, argument)
    if job == Job.WITHIN_DOOR:
        return 1 if is_within_door(survey, argument) else 0
    if job == Job.TRY_SWITCH:
        return 1 if can_work_switch(survey, argument) else 0
    return 1 if explore(survey, argument) else 0
