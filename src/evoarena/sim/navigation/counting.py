"""Counting a map's nodes without proving any link, which takes a small part of a bake's time and memory."""

from evoarena.compiled.kernels import kernel
from evoarena.sim.engine.rulebook import NOBODY
from evoarena.sim.navigation.exploring import start_from_spawns
from evoarena.sim.navigation.graph import NOWHERE, LinkKind
from evoarena.sim.navigation.linking import FAR, compass, neighbouring_column, plan_for
from evoarena.sim.navigation.survey import Survey, node_for, node_near
from evoarena.sim.navigation.trials import FAILED, StepOutcome, stage_movers, try_leap, try_step


@kernel
def _add_neighbour(survey: Survey, node: int, direction: int) -> None:
    """Add the node in a neighbouring column or, if no step leads there, the one on which a leap ends."""
    here, body = survey.nodes[node], survey.scene.bodies[0]
    point = neighbouring_column(survey, node, direction)
    if node_near(survey, point, here.mover, survey.scene.physics.step_height) != NOWHERE:
        return
    outcome = try_step(survey, here, point, here.swimming, False)
    if outcome == StepOutcome.FOOTING and node_for(survey, body) != node:
        return
    kind = LinkKind.PAD if outcome == StepOutcome.LAUNCHED else LinkKind.JUMP
    kind = LinkKind.TELEPORT if outcome == StepOutcome.TELEPORTED else kind
    plan = plan_for(survey, kind, node, point, 1.0, 0, False)
    if try_leap(survey, plan, point + compass(survey, direction, 8) * FAR) != FAILED:
        node_for(survey, body)


@kernel
def count_nodes(survey: Survey) -> int:
    """About how many nodes exploring would find, up to the survey's capacity."""
    start_from_spawns(survey)
    stage_movers(survey, NOBODY, 0)
    while survey.walked < survey.node_count and not survey.is_full:
        for direction in range(0, 8, 2):
            _add_neighbour(survey, survey.walked, direction)
        survey.walked += 1
    return survey.node_count
