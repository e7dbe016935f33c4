"""What a run is to do, apart from its optimiser and its judge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import Field

from evoarena.common.settings import Settings
from evoarena.search.loop.formula import Formula
from evoarena.search.loop.stopping import StopSettings


class ChampionSettings(Settings):
    candidates: int = Field(
        default=16, ge=1, le=1000, description="How many of the run's best compete to be its champion."
    )
    matches: int = Field(
        default=16,
        ge=1,
        le=10_000,
        description="Fresh matches for each candidate; then the better half plays twice as many, and so on.",
    )
    test_matches: int = Field(
        default=400, ge=2, le=1_000_000, description="Matches on unused seeds that measure the champion."
    )


@dataclass(frozen=True)
class RunPlan:
    seed: int
    trials: int  # for each genome in each generation
    fitness: Formula
    stop: StopSettings = field(default_factory=StopSettings)
    champion: ChampionSettings = field(default_factory=ChampionSettings)
    matches_for: Callable[[Sequence[Any]], int] = len  # counts a generation's, from its stored genomes
    objectives: tuple[Formula, ...] = ()  # if any, the optimiser is told these in place of the fitness
    pruning_matches: int = 0  # in which a cut from a finalist must change nothing
    yardstick_matches: int = 1  # of each generation's best, against each yardstick
