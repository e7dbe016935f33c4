"""What a dodging network senses, and its table in a bot file."""

import enum
from collections.abc import Callable
from typing import Annotated, Final, Literal, Self

from pydantic import Field, model_validator

from evoarena.common.errors import InputError
from evoarena.common.settings import Settings
from evoarena.networks import Network, equations, network_from_tables, tables_of

SIDESTEP: Final = "sidestep"
Dodger = Network | Literal["sidestep"]
Model = Literal[1, 2, 3, 4]

HEADING = ("heading",)  # the output of models 1 to 3
APPEAL = ("appeal",)  # and that of model 4, which rates directions
RATING_MODEL = 4
_Weight = Annotated[float, Field(ge=-1e6, le=1e6, strict=True)]


class Sense(enum.IntEnum):
    BIAS = 0
    IMPACT_TIME = 1
    MISSILE_ANGLE = 2
    MISSILE_OFFSET = 3
    GOAL_DISTANCE = 4
    PATH_OFFSET = 5
    LEFT_RAY = 6
    FRONT_RAY = 7
    RIGHT_RAY = 8
    ESCAPE_AHEAD = 9
    ESCAPE_RIGHT = 10
    CLEARANCE = 11
    ROOM = 12
    MOMENTUM = 13
    HARM = 14
    SIDEWAYS = 15
    RETREAT = 16
    ON_PATH = 17


MEANINGS = {
    Sense.BIAS: "1",
    Sense.IMPACT_TIME: "Seconds until the missile is nearest, at most 1; 1 if there is none",
    Sense.MISSILE_ANGLE: "Where it comes from: 0 square to the left or behind, 0.5 ahead, 1 to the right",
    Sense.MISSILE_OFFSET: "The distance from its trajectory, positive if the bot is to the right of that",
    Sense.GOAL_DISTANCE: "The distance to where the bot is going",
    Sense.PATH_OFFSET: "The distance from the path, positive to the right",
    Sense.LEFT_RAY: "The free distance 45° to the left of the path's direction",
    Sense.FRONT_RAY: "The same straight ahead",
    Sense.RIGHT_RAY: "The same 45° to the right",
    Sense.ESCAPE_AHEAD: "How much of the way out of the missile's reach lies ahead, from -1 to 1",
    Sense.ESCAPE_RIGHT: "How much of it lies to the right",
    Sense.CLEARANCE: "How far the missile will pass or burst from the bot, if that runs this way",
    Sense.ROOM: "The free distance this way",
    Sense.MOMENTUM: "The bot's speed this way, as a share of its running speed",
    Sense.HARM: "The share of the missile's damage that the bot would take",
    Sense.SIDEWAYS: "How much this way leads across the trajectory, from 0 to 1",
    Sense.RETREAT: "How much it leads in the missile's own direction, from -1 to 1",
    Sense.ON_PATH: "How much it leads along the path, from -1 to 1",
}


def _without(*senses: Sense) -> tuple[str, ...]:
    return tuple(sense.name.lower() for sense in Sense if sense < Sense.CLEARANCE and sense not in senses)


MODELS: dict[int, tuple[str, ...]] = {
    1: _without(Sense.MISSILE_OFFSET, Sense.ESCAPE_AHEAD, Sense.ESCAPE_RIGHT),
    2: _without(Sense.MISSILE_ANGLE, Sense.ESCAPE_AHEAD, Sense.ESCAPE_RIGHT),
    3: _without(Sense.MISSILE_ANGLE),
    4: tuple(sense.name.lower() for sense in Sense if not Sense.IMPACT_TIME < sense < Sense.CLEARANCE),
}


def outputs_of(model: int) -> tuple[str, ...]:
    return APPEAL if model == RATING_MODEL else HEADING


def model_of(network: Network) -> int:
    for model, inputs in MODELS.items():
        if (network.inputs, network.outputs) == (inputs, outputs_of(model)):
            return model
    raise InputError(
        f"A network from {', '.join(network.inputs)} to {', '.join(network.outputs)} cannot dodge. "
        "Give it the inputs of a sensor model, and its one output."
    )


def describe(dodger: Dodger) -> str:
    if dodger == SIDESTEP:
        return "It dodges by the hand-written sidestep."
    return f"It dodges by a network of model {model_of(dodger)}:\n{equations(dodger)}"


def file_keys(dodger: Dodger) -> dict[str, object]:
    """The table `[dodger]` of a bot file."""
    if dodger == SIDESTEP:
        return {"sidestep": True}
    return {"model": model_of(dodger), "neurons": tables_of(dodger)}


class DodgerTable(Settings):
    sidestep: bool = False
    model: Model | None = None
    neurons: dict[str, dict[str, _Weight]] = Field(default={})

    @model_validator(mode="after")
    def _be_one_or_the_other(self) -> Self:
        if self.sidestep == (self.model is not None) or (self.sidestep and self.neurons):
            raise ValueError("give either sidestep = true, or a model and its neurons.")
        return self

    def dodger(self, where: Callable[[tuple[str, ...]], str]) -> Dodger:
        """The dodger that the table describes. `where` finds a key below `neurons` in the file."""
        if self.model is None:
            return SIDESTEP
        inputs = MODELS[self.model]
        for target, weights in self.neurons.items():
            for source in weights.keys() - {*inputs, *self.neurons}:
                if others := [str(model) for model, senses in MODELS.items() if source in senses]:
                    raise InputError(
                        f"{where((target, source))}: {source} is not an input of model {self.model}. "
                        f"Remove it, or write model = {' or '.join(others)}."
                    )
        return network_from_tables(inputs, outputs_of(self.model), self.neurons, where)
