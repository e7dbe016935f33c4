"""The parameters of `native` as users write them, and as the genes that optimisers search."""

import math
import typing
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field, create_model

from evoarena.common.settings import Settings
from evoarena.sim.bots.native.tuning import Parameter, Tuning

MAX_REPORT_DELAY = 5.0  # s

PARAMETERS: dict[str, Parameter] = {
    name: typing.get_args(hint)[1] for name, hint in Tuning.__annotations__.items()
}
DEFAULT_GENES = tuple((one.default - one.low) / (one.high - one.low) for one in PARAMETERS.values())

Parameters = tuple[float, ...]  # in the order of PARAMETERS, each in its own unit
DEFAULTS: Parameters = tuple(float(one.default) for one in PARAMETERS.values())


class Taste(NamedTuple):
    """A fixed worth and power for a weapon, in place of those that follow from the rules."""

    weapon: str
    worth: float  # at any range that it reaches; over 1
    power: float


@dataclass(frozen=True)
class NativeBrain:
    members: tuple[Parameters, ...] = (DEFAULTS,)  # the players of a team take these in turn
    report_delay: float | None = None  # s; None if it neither sends nor hears reports
    tastes: tuple[Taste, ...] = ()  # of a stand-in for the game's bot, which has no file


def parameters_from(genes: Sequence[float]) -> Parameters:
    """The parameters for genes from 0 to 1, rounded to a hundredth of their range or finer."""
    return tuple(
        round(one.low + gene * (one.high - one.low), 2 - math.floor(math.log10(one.high - one.low))) + 0.0
        for gene, one in zip(genes, PARAMETERS.values(), strict=True)
    )


def range_text(parameter: Parameter) -> str:
    return f"{parameter.low:g} to {parameter.high:g} ({parameter.unit})"


def _field(parameter: Parameter) -> Any:
    def within_range(value: float) -> float:
        if not parameter.low <= value <= parameter.high:
            raise ValueError(f"{value:.12g} is out of range. Give {range_text(parameter)}.")
        return value

    allowed = f"Its range is {range_text(parameter)}."
    field = Field(default=parameter.default, json_schema_extra={"allowed": allowed})
    return Annotated[float, AfterValidator(within_range)], field


ParameterTable: Any = create_model(
    "ParameterTable", __base__=Settings, **{name: _field(one) for name, one in PARAMETERS.items()}
)
