"""How well a player sees, reacts and aims. It applies alike to every brain, and is never evolved."""

import math

from pydantic import Field

from evoarena.common.settings import Settings
from evoarena.compiled.maths import cos, sin
from evoarena.compiled.records import Value
from evoarena.sim.engine.rulebook import TICK


class Skill(Settings):
    aim: float = Field(
        default=0.5, ge=0, le=1, description="Accuracy: 1 is perfect, and 0 errs twice as much as 0.5."
    )
    reaction: float = Field(
        default=0.2, ge=0, le=5, description="Seconds from an enemy coming into view to noticing it."
    )
    turn_rate: float = Field(
        default=540, ge=10, le=3600, description="The fastest turn, in degrees a second."
    )
    field_of_view: float = Field(
        default=120, ge=10, le=360, description="The width of the cone of sight, in degrees."
    )


class Reflexes(Value):
    """A skill as kernels use it."""

    unsteadiness: float  # 1 at the default accuracy
    lead_error: float  # in aiming a missile ahead; 1 for all but `human`
    reaction_ms: int
    turn_cos: float  # of the largest turn in a tick
    turn_sin: float
    view_cos: float


def reflexes(skill: Skill) -> Reflexes:
    turn = math.radians(skill.turn_rate) * TICK
    view = math.radians(skill.field_of_view) / 2
    return Reflexes(
        2 * (1 - skill.aim), 1.0, round(skill.reaction * 1000), cos(turn), sin(turn), cos(view) - 1e-9
    )
