"""Experiments that evolve the parameters of `native` for a team."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from evoarena.common.settings import Settings
from evoarena.evolving.finalists import RunResult
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.base import Traits
from evoarena.evolving.kinds.contest import OPPONENT_HELP, Contest, MatchSettings
from evoarena.evolving.kinds.native.lineups import SIDES, Formation, Scheme, line_ups
from evoarena.evolving.kinds.native.teams import TEAM_STATISTICS, EndlessJudge, Fixture, TeamGenome, TeamJudge
from evoarena.pages import sentences
from evoarena.pages.habits import Habits
from evoarena.search.loop import Formula, Judges, RunPlan
from evoarena.search.optimisers import Optimiser, VectorSettings, vector_optimiser
from evoarena.search.optimisers.populations import Populations, Sided, seed_of_side
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.native import DEFAULT_GENES, MAX_REPORT_DELAY, NativeBrain, parameters_from
from evoarena.sim.bots.radio import USUAL_DELAY
from evoarena.sim.engine.rulebook import MAX_PLAYERS, MAX_TEAM_SIZE
from evoarena.sim.match.playing import MAX_SECONDS, MAX_TEAMS


class TeamMatchSettings(MatchSettings):
    mode: Literal["team", "ctf", "deathmatch"] = Field(default="team", description="The game.")
    opponent: str = Field(default="native", description=OPPONENT_HELP)
    team_size: int = Field(default=2, ge=1, le=MAX_TEAM_SIZE, description="Players in each team, 1 to 8.")
    teams: int = Field(
        default=2,
        ge=2,
        le=MAX_TEAMS,
        description=f"Teams in a match, 2 to {MAX_TEAMS}, with at most {MAX_PLAYERS} players.",
    )
    overtime: float = Field(
        default=0,
        ge=0,
        le=MAX_SECONDS,
        description="In training, play on to the end of that life for at most this many seconds.",
    )
    endless: bool = Field(
        default=False, description="Train in one match that never ends, in place of independent ones."
    )

    @model_validator(mode="after")
    def _refuse_a_crowd(self) -> Self:
        if self.mode == "deathmatch" and self.team_size > 1:
            raise ValueError('a deathmatch has no teams. Set team_size = 1, or mode = "team".')
        if self.mode == "ctf" and self.teams > 2:
            raise ValueError('capture the flag has two teams. Set teams = 2, or mode = "team".')
        if self.game != "simulator" and (self.teams > 2 or self.overtime or self.endless):
            raise ValueError(
                "the real game plays two teams for a fixed time. "
                "Set teams = 2, overtime = 0 and endless = false."
            )
        if self.teams * self.team_size > MAX_PLAYERS:
            raise ValueError(
                f"{self.teams} teams of {self.team_size} are more than {MAX_PLAYERS} players. "
                "Lower teams or team_size."
            )
        return self


class TeamSettings(Settings):
    scheme: Scheme = Field(default="cr-team", description="How chromosomes make up a team.")
    coevolve: bool = Field(default=False, description="Train against each other, not against the opponent.")
    communication: bool = Field(
        default=False, description="Whether the evolving mates report enemies and claim items."
    )
    report_delay: float = Field(
        default=USUAL_DELAY, ge=0, le=MAX_REPORT_DELAY, description="Seconds until a mate hears a report."
    )

    @model_validator(mode="after")
    def _refuse_both_in_coevolution(self) -> Self:
        if self.scheme == "both" and self.coevolve:
            raise ValueError(
                'the scheme "both" fields one team of each population, and coevolve fills all from one. '
                "Choose another scheme, or set coevolve = false."
            )
        return self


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
        """The judges of each phase. Finalists play as whole teams against the opponent, for a fixed time."""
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
            self.bot_of,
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

    def bot_of(self, genome: TeamGenome) -> Bot:
        genes, count = genome.genome if isinstance(genome, Sided) else genome, len(DEFAULT_GENES)
        members = tuple(parameters_from(genes[at : at + count]) for at in range(0, len(genes), count))
        delay = self.team.report_delay if self.team.communication else None
        return Bot("candidate", NativeBrain(members, delay))

    def stored_bot(self, assets: Assets, data: Any, name: str) -> Bot:
        return super().stored_bot(assets, data["genome"] if self.team.scheme == "both" else data, name)

    def traits(self, data: Any) -> Traits:
        return dict(enumerate(data["genome"] if self.team.scheme == "both" else data))

    def matches_for(self, generation: Sequence[Any]) -> int:
        """How many matches a generation takes. An endless one counts as those that it stands in for."""
        formation = self._formation
        if not (formation.together or self.match.endless):
            return len(generation if self.is_real else set(map(tuple, generation))) * self.match.trials
        sides = [data["side"] if formation.scheme == "both" else "" for data in generation]
        return len(line_ups(formation.rotations(sides, seed=0, shift=0))) * self.match.trials

    def portrait(self, bot: Bot, habits: Habits, run: RunResult | None) -> tuple[list[str], list[Any]]:
        from evoarena.pages.plots import brains  # Matplotlib is slow to import

        assert isinstance(bot.brain, NativeBrain)
        points = list(sentences.of_team(bot.brain))
        plots = [brains.of_parameters(bot.brain), brains.of_states(habits.shares)]
        if run and run.finalists[0].side:
            points.append(f"It comes from the {run.finalists[0].side} population.")
        if run and run.finalists[0].objectives:
            plots += brains.of_front([one.objectives for one in run.finalists])
        return points, plots

    @property
    def _objectives(self) -> list[str]:
        return self.search.objectives if self.search.method == "nsga2" else []

    @property
    def _formation(self) -> Formation:
        return Formation(self.team.scheme, self.match.teams, self.match.team_size, self.team.coevolve)
