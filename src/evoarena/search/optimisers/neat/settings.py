"""The settings of a search for networks."""

from typing import Literal, Self

from pydantic import Field, model_validator

from evoarena.common.settings import Settings
from evoarena.networks import MAX_HIDDEN

MAX_WEIGHT = 1000


class NeatSettings(Settings):
    method: Literal["neat", "random"] = Field(
        default="neat", description="NEAT, or fresh first generations as a control."
    )
    population: int = Field(default=150, ge=2, le=100_000, description="Networks in each generation.")
    first_hidden: int = Field(
        default=0, ge=0, le=MAX_HIDDEN, description="Hidden neurons at the start, each fed by every input."
    )
    max_hidden: int = Field(
        default=32, ge=0, le=MAX_HIDDEN, description="No network gets more hidden neurons than this."
    )
    first_weights: float = Field(
        default=2.0, ge=0, le=MAX_WEIGHT, description="A new weight is drawn evenly within this of 0."
    )
    weight_range: float = Field(
        default=20.0, gt=0, le=MAX_WEIGHT, description="Weights stay within this of 0."
    )
    weight_rate: float = Field(default=0.8, ge=0, le=1, description="Chance of each weight to mutate.")
    weight_sd: float = Field(
        default=1.0, ge=0, le=MAX_WEIGHT, description="Standard deviation of a weight's mutation."
    )
    weight_reset: float = Field(
        default=0.1, ge=0, le=1, description="Share of those mutations that draw a new weight instead."
    )
    add_link: float = Field(default=0.3, ge=0, le=1, description="Chance of a new link.")
    add_neuron: float = Field(default=0.03, ge=0, le=1, description="Chance that a neuron splits a link.")
    rates_per: Literal["genome", "place"] = Field(
        default="genome",
        description="Whether those two chances hold once for a child, or for every place that could change.",
    )
    crossover: float = Field(default=0.75, ge=0, le=1, description="Chance that a child has two parents.")
    survival: float = Field(
        default=0.2, gt=0, le=1, description="The share of a species, from the top, that can be parents."
    )
    species_distance: float = Field(
        default=3.0, gt=0, le=1e6, description="How far a network may be from its species."
    )
    species_wanted: int = Field(
        default=0, ge=0, le=1000, description="If not 0, that distance adapts to give about this many."
    )
    species_elite: int = Field(
        default=1, ge=0, le=100_000, description="How many of each species' best pass on unchanged."
    )
    elite_from: int = Field(
        default=5, ge=1, le=100_000, description="The members that a species needs for that."
    )
    patience: int = Field(
        default=15,
        ge=1,
        le=1_000_000,
        description="Generations without a new best, after which one dies out.",
    )
    memory: int = Field(
        default=0,
        ge=0,
        le=10_000,
        description="If not 0, the elite keeps its results, and a network starts with this many at par.",
    )

    @model_validator(mode="after")
    def _refuse_the_impossible(self) -> Self:
        if self.first_hidden > self.max_hidden:
            raise ValueError(
                f"first_hidden ({self.first_hidden}) is more than max_hidden ({self.max_hidden}). "
                "Lower first_hidden or raise max_hidden."
            )
        if self.method == "neat" and self.species_elite >= self.population:
            raise ValueError(
                f"a species_elite of {self.species_elite} leaves no room for children in a population of "
                f"{self.population}. Lower it or raise population."
            )
        return self
