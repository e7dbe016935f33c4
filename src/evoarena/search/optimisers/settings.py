"""The settings of a search for trees."""

from typing import Literal, Self

from pydantic import Field, model_validator

from evoarena.common.settings import Settings
from evoarena.trees import MAX_DEPTH, MAX_NODES


class SearchSettings(Settings):
    method: Literal["gp", "random"] = Field(
        default="gp", description="Genetic programming, or random search as a control."
    )
    population: int = Field(default=150, ge=2, le=100_000, description="Trees in each generation.")
    elite: int = Field(
        default=1, ge=0, le=100_000, description="How many of the best pass unchanged to the next generation."
    )
    selection: Literal["proportional", "roulette", "tournament", "rank", "playoff"] = Field(
        default="tournament", description="How parents are chosen."
    )
    tournament_size: int = Field(
        default=4, ge=2, le=100, description="Trees drawn for each tournament, of which the best is a parent."
    )
    crossover: float = Field(
        default=0.7,
        ge=0,
        le=1,
        description="Chance that two parents swap subtrees, or that a new rule borrows a condition.",
    )
    mutation: float = Field(
        default=0.3,
        ge=0,
        le=1,
        description="Chance that a child regrows a subtree. For rules, the number on trial, over 15.",
    )
    grafting: float = Field(
        default=0.0,
        ge=0,
        le=1,
        description="Share of mutations that keep the subtree, under a new random node.",
    )
    memory: int = Field(
        default=0,
        ge=0,
        le=10_000,
        description="If not 0, the elite keeps its results, and a tree starts with this many at par.",
    )
    distinct: bool = Field(
        default=False, description="Keep only one of the trees that simplify alike or play alike."
    )
    species: bool = Field(default=False, description="Share fitness among trees that are made alike.")
    species_distance: float = Field(
        default=0.6,
        ge=0,
        le=1,
        description="The share of their parts in which trees of a species may differ.",
    )
    operators: list[str] = Field(
        default=[], description="Any of swap, cross, nudge and branch. They then make half of all variations."
    )
    spare_dead_code: bool = Field(
        default=False, description="Vary a parent again if its child would simplify to the same tree."
    )
    start_from: list[str] = Field(
        default=[], max_length=32, description="Bots whose trees join the first generation."
    )
    functions: list[str] = Field(
        default=[],
        description="The functions and groups that expressions are made of, all if empty; or rules.",
    )
    leave_out: list[str] = Field(default=[], description="Functions and constants that trees are not to use.")
    first_depth: int = Field(
        default=5, ge=1, le=MAX_DEPTH, description="Greatest depth of a random tree; a lone leaf has depth 1."
    )
    max_depth: int = Field(default=10, ge=1, le=MAX_DEPTH, description="No tree grows deeper than this.")
    max_nodes: int = Field(default=80, ge=1, le=MAX_NODES, description="No tree has more nodes than this.")
    parsimony: float = Field(
        default=0.0, ge=0, le=1e9, description="Fitness taken off for each node, to favour small trees."
    )

    @model_validator(mode="after")
    def _refuse_the_impossible(self) -> Self:
        if self.first_depth > self.max_depth:
            raise ValueError(
                f"first_depth ({self.first_depth}) is more than max_depth ({self.max_depth}). "
                "Lower first_depth or raise max_depth."
            )
        if len(self.start_from) > self.population:
            raise ValueError("start_from has more bots than the population holds. Raise population.")
        if self.method == "gp" and self.elite >= self.population:
            raise ValueError(
                f"an elite of {self.elite} leaves no room for children in a population of {self.population}. "
                "Lower elite or raise population."
            )
        return self
