"""Experiments that evolve the parameters of `native` for a team."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from pydantic import model_validator

from evoarena.evolving.judges import (
    SIDES,
    TEAM_STATISTICS,
    EndlessJudge,
    Fixture,
    Formation,
    TeamGenome,
    TeamJudge,
    TeamMatchSettings,
    TeamSettings,
)
from evoarena.evolving.judges.lineups import line_ups
from evoarena.evolving.kinds.arena import Contest
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.base import Traits
from evoarena.search.loop import Formula, Judges, RunPlan
from evoarena.search.optimisers import Optimiser, VectorSettings, vector_optimiser
from evoarena.search.optimisers.populations import Populations, Sided, seed_of_side
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.native import DEFAULT_GENES, NativeBrain, parameters_from
from evoarena.sim.rules import Rules


class NativeExperiment(Contest):
    preset = "team"
    statistics = TEAM_STATISTICS

    match: TeamMatchSettings = TeamMatchSettings()
    search: VectorSettings = VectorSettings()
    team: TeamSettings = TeamSettings()

    @model_validator(mode="after")
    def _refuse_two_fronts(self) -> Self:
        if self.team.scheme == "both" and self._objectives:
            raise ValueError(
                'the scheme "both" compares two champions, and the method "nsga2" gives a whole front. '
                "Choose another team.scheme or another search.method."
            )
        return self

    def plan(self, where: Mapping[str, str]) -> RunPlan:
        formulas = [
            Formula(text, self.counted, where["search.objectives"]) for text in self.search.objectives
        ]
        return replace(super().plan(where), objectives=tuple(formulas if self._objectives else ()))

    def idle_keys(self) -> dict[str, str]:
        silent = {} if self.team.communication else {"team.report_delay": "communication = true"}
        return self.search.idle_keys() | silent

    @property
    def sides(self) -> int:
        return self.match.teams

    @property
    def trained_against(self) -> str:
        return "" if self.team.coevolve or self.team.scheme == "both" else self.match.opponent

    def optimiser(self, assets: Assets) -> Optimiser[Any]:
        start = DEFAULT_GENES * (self.match.team_size if self.team.scheme == "mixed" else 1)
        if self.team.scheme == "both":
            return Populations(
                {side: vector_optimiser(self.search, seed_of_side(self.seed, side), start) for side in SIDES}
            )
        return vector_optimiser(self.search, self.seed, start, max(len(self._objectives), 1))

    def judges(self, assets: Assets, workers: Workers) -> Judges[TeamGenome]:
        """Finalists play as whole teams against the opponent, in matches of a fixed length."""
        match, formation = self.match, self._formation
        (baked_map,), (opponent,) = assets.baked_maps("map"), assets.bots["match.opponent"]
        training = Fixture(
            baked_map,
            formation,
            opponent,
            self.skill,
            match.seconds,
            match.overtime,
            match.strafe,
            self._bot_of,
            self.host(assets),
            match.own_statistics,
        )
        alone = replace(training, formation=Formation("cr-team", match.teams, match.team_size), overtime=0)
        # Two champions share their test only if that leaves a team of the opponent to measure them against.
        shared = formation.scheme == "both" and match.teams > len(SIDES)
        return Judges(
            search=EndlessJudge(training) if match.endless else TeamJudge(training, workers),
            choose=TeamJudge(alone, workers),
            test=TeamJudge(replace(training, overtime=0) if shared else alone, workers),
        )

    def bot_from(self, data: Any, name: str, rules: Rules, map_name: str) -> Bot:
        return self._bot_of(tuple(data["genome"] if self.team.scheme == "both" else data), name)

    def traits(self, data: Any) -> Traits:
        return dict(enumerate(data["genome"] if self.team.scheme == "both" else data))

    def matches_for(self, generation: Sequence[Any]) -> int:
        """An endless match counts as the independent ones that it stands in for."""
        formation = self._formation
        if not (formation.together or self.match.endless):
            return len(generation if self.is_real else set(map(tuple, generation))) * self.match.trials
        sides = [data["side"] if formation.scheme == "both" else "" for data in generation]
        return len(line_ups(formation.rotas(sides, seed=0, shift=0))) * self.match.trials

    @property
    def _objectives(self) -> list[str]:
        return self.search.objectives if self.search.method == "nsga2" else []

    @property
    def _formation(self) -> Formation:
        return Formation(self.team.scheme, self.match.teams, self.match.team_size, self.team.coevolve)

    def _bot_of(self, genome: TeamGenome, name: str = "candidate") -> Bot:
        genes, count = genome.genome if isinstance(genome, Sided) else genome, len(DEFAULT_GENES)
        members = tuple(parameters_from(genes[at : at + count]) for at in range(0, len(genes), count))
        return Bot(name, NativeBrain(members, self.team.report_delay if self.team.communication else None))
