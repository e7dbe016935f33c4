"""How well a player sees, reacts, aims and remembers. It applies to every brain, and is never evolved."""

from pydantic import Field

from evoarena.common.settings import Settings
from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import PI, cos, sin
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
    forgetfulness: float = Field(
        default=0,
        ge=0,
        le=1,
        description="The share of the items that it overlooks, unless it saw them in the last 30 s.",
    )


class Reflexes(Value):
    """A skill as kernels use it."""

    unsteadiness: float  # 1 at the default accuracy
    lead_error: float  # in aiming a missile ahead; 1 for all but `human`
    reaction_ms: int
    turn_cos: float  # of the largest turn in a tick
    turn_sin: float
    view_cos: float
    forgetfulness: float


@kernel
def reflexes_of(
    aim: float, reaction: float, turn_rate: float, field_of_view: float, forgetfulness: float
) -> Reflexes:
    step, view = turn_rate * (PI / 180) * TICK, field_of_view * (PI / 180) / 2
    reaction_ms = int(reaction * 1000 + 0.5)
    return Reflexes(2 * (1 - aim), 1.0, reaction_ms, cos(step), sin(step), cos(view) - 1e-9, forgetfulness)


def reflexes(skill: Skill) -> Reflexes:
    return reflexes_of(**dict(skill))
