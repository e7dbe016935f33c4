"""Experiments that evolve a tree for deathmatch."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from pydantic import Field

from evoarena.api.kinds.base import Experiment
from evoarena.bots.bot import Bot, parse_bot
from evoarena.bots.tree import bot_language, simplify
from evoarena.engine.rulebook import Mode
from evoarena.evolution import Optimiser, SearchSettings, tree_optimiser
from evoarena.experiments import ChampionSettings, Judges, Plan
from evoarena.judges import DeathmatchSettings, SimulatorJudge
from evoarena.match.stage import Stage
from evoarena.match.statistics import STATISTICS
from evoarena.rules import Rules
from evoarena.trees import Node
from evoarena.workers import Threads


class TreeChampionSettings(ChampionSettings):
    pruning_matches: int = Field(
        default=0,
        ge=0,
        le=10_000,
        description="Cut from the champion all that changes none of this many matches.",
    )


class TreeExperiment(Experiment):
    preset = "deathmatch"
    mode = Mode.DEATHMATCH
    statistics = STATISTICS

    match: DeathmatchSettings = DeathmatchSettings()
    search: SearchSettings = SearchSettings()
    champion: TreeChampionSettings = TreeChampionSettings()

    def plan(self, where: Mapping[str, str]) -> Plan:
        return replace(super().plan(where), pruning_matches=self.champion.pruning_matches)

    def idle_keys(self) -> dict[str, str]:
        idle = (
            {} if self.search.selection == "tournament" else {"tournament_size": 'selection = "tournament"'}
        )
        if self.search.method != "gp":
            breeding = (
                "elite",
                "selection",
                "tournament_size",
                "crossover",
                "mutation",
                "grafting",
                "memory",
            )
            idle = dict.fromkeys(breeding, 'method = "gp"')
        return {f"search.{key}": need for key, need in idle.items()}

    @property
    def rivals(self) -> int:
        return self.match.opponents + 1

    def optimiser(self, rules: Rules) -> Optimiser[Node]:
        return tree_optimiser(bot_language(rules.weapons), self.search, self.seed, simplify)

    def judges(self, stage: Stage, opponent: Bot, workers: Threads) -> Judges[Node]:
        return Judges.only(SimulatorJudge(stage, self.match, opponent, self.skill, workers))

    def canonical(self, genome: Node) -> Node:
        return simplify(genome)

    def bot_from(self, data: str, name: str, rules: Rules) -> Bot:
        return parse_bot(data, name, name, tuple(rules.weapons))

    def matches_for(self, generation: Sequence[str]) -> int:
        return len(set(generation)) * self.match.trials
