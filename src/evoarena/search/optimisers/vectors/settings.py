"""The settings of a search for chromosomes."""

from typing import Literal, Self

from pydantic import Field, model_validator

from evoarena.common.settings import Settings

# Both build on the better half of a generation, and need two chromosomes in it.
_LEAST_POPULATION = {"cmaes": 4, "nsga2": 4}


class VectorSettings(Settings):
    method: Literal["ga", "random", "cmaes", "nsga2", "plugin"] = Field(
        default="ga",
        description="A genetic algorithm, random search as a control, CMA-ES, NSGA-II, or a plugin's.",
    )
    optimiser: str = Field(
        default="", description="The name of the one that a plugin has added (plugin only)."
    )
    population: int = Field(default=27, ge=2, le=1000, description="Chromosomes in each generation.")
    crossover: float = Field(
        default=0.6, ge=0, le=1, description="Chance that two parents swap a run of genes (ga only)."
    )
    mutation: float = Field(
        default=0.01, ge=0, le=1, description="Chance that a child has one of its genes shifted (ga only)."
    )
    start: Literal["random", "defaults"] = Field(
        default="random", description="Whether the search begins anywhere, or around the default genes."
    )
    spread: float = Field(
        default=0.2,
        ge=0.001,
        le=1,
        description="Standard deviation of a gene around its default, and the first step size of CMA-ES.",
    )
    objectives: list[str] = Field(
        default=[], max_length=8, description="Two or more formulas to maximise together (nsga2 only)."
    )

    def idle_keys(self) -> dict[str, str]:
        """The keys that the others leave without effect, each with what it would need."""
        method, start = self.method, self.start
        needs = {
            "search.optimiser": (method == "plugin", 'method = "plugin"'),
            "search.crossover": (method == "ga", 'method = "ga"'),
            "search.mutation": (method == "ga", 'method = "ga"'),
            "search.objectives": (method == "nsga2", 'method = "nsga2"'),
            "search.spread": (method == "cmaes" or start == "defaults", 'start = "defaults"'),
        }
        if method == "plugin":  # it is given the default genes, and draws its first generation itself
            needs |= dict.fromkeys(("search.start", "search.spread"), (False, 'a method other than "plugin"'))
        return {key: need for key, (is_met, need) in needs.items() if not is_met}

    @model_validator(mode="after")
    def _refuse_the_impossible(self) -> Self:
        if self.population < (least := _LEAST_POPULATION.get(self.method, 0)):
            raise ValueError(
                f'method "{self.method}" cannot work with a population of {self.population}. '
                f"Raise population to {least} or more."
            )
        if self.method == "nsga2" and len(set(self.objectives)) < 2:
            raise ValueError(
                f'method "nsga2" needs 2 or more objectives, and has {len(set(self.objectives))}. '
                'List their formulas, such as objectives = ["frags", "-deaths"].'
            )
        return self
