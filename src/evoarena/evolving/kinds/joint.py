"""Experiments that evolve a tree and its dodging network together."""

from dataclasses import replace
from typing import Any, Self

from pydantic import Field, model_validator

from evoarena.common.errors import InputError
from evoarena.evolving.finalists import RunResult
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.base import GivenJudge, Origin, Traits
from evoarena.evolving.kinds.dodger import DodgerSettings, idle_in_networks, link_traits, usual_corridor
from evoarena.evolving.kinds.fight_judge import FightJudge
from evoarena.evolving.kinds.tree import TreeExperiment
from evoarena.networks import Network
from evoarena.pages import sentences
from evoarena.pages.document import Section
from evoarena.pages.habits import Habits
from evoarena.search.loop import Judges
from evoarena.search.optimisers import NeatSettings, Optimiser, Pair, TakingTurns, network_optimiser
from evoarena.search.optimisers.populations import seed_of_side
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.dodging import model_of
from evoarena.trees import Node


class JointDodgerSettings(DodgerSettings):
    tree_turns: int = Field(
        default=3,
        ge=0,
        le=10_000,
        description="Generations of trees in a row; 0 keeps the first of start_from.",
    )
    network_turns: int = Field(default=1, ge=1, le=10_000, description="Generations of networks after those.")
    fight_matches: int = Field(
        default=8, ge=1, le=10_000, description="Matches whose fights make one trial of the networks."
    )


class JointExperiment(TreeExperiment):
    preset = "deathmatch-joint"

    dodger: JointDodgerSettings = JointDodgerSettings()
    neat: NeatSettings = NeatSettings()

    @model_validator(mode="after")
    def _refuse_what_cannot_take_turns(self) -> Self:
        if self.dodger.tree_turns == 0 and not self.search.start_from:
            raise ValueError(
                "with tree_turns = 0 no tree evolves. Name yours in search.start_from, or raise tree_turns."
            )
        return self

    def idle_keys(self) -> dict[str, str]:
        return super().idle_keys() | idle_in_networks("neat", self.neat)

    @property
    def population(self) -> int:
        return max(self.search.population, self.neat.population)

    def find_assets(self, origin: Origin, judge: GivenJudge) -> tuple[Self, Assets]:
        """A network to start from brings its model, unless the user has chosen one."""
        settings, assets = super().find_assets(origin, judge)
        networks = [bot.dodger for bot in assets.bots["search.start_from"] if isinstance(bot.dodger, Network)]
        if networks and "dodger.model" not in origin.given:
            dodger = settings.dodger.model_copy(update={"model": model_of(networks[0])})
            settings = settings.model_copy(update={"dodger": dodger})
        return settings, assets

    def optimiser(self, assets: Assets) -> Optimiser[Pair[Node, Network]]:
        start, turns = self._first_network(assets), (self.dodger.tree_turns, self.dodger.network_turns)
        networks = network_optimiser(self.dodger.shape, self.neat, seed_of_side(self.seed, "dodger"), start)
        return TakingTurns(super().optimiser(assets), networks, turns, start)

    def judges(self, assets: Assets, workers: Workers) -> Judges[Any]:
        judges: Judges[Any] = super().judges(assets, workers)
        fixed = self.training_judge(assets, workers)
        search, choose = (
            FightJudge(one, fixed, self.dodger.fight_matches) for one in (judges.search, judges.choose)
        )
        return replace(judges, search=search, choose=choose)

    def is_networks_turn(self, generation: int) -> bool:
        trees, networks = self.dodger.tree_turns, self.dodger.network_turns
        return (generation - 1) % (trees + networks) >= trees

    def canonical(self, genome: Pair[Node, Network]) -> Pair[Node, Network]:
        return replace(genome, first=super().canonical(genome.first))

    def stored_bot(self, assets: Assets, data: Any, name: str) -> Bot:
        tree, links = data
        dodger = None if links is None else self.dodger.shape.network_from(links)
        return replace(super().stored_bot(assets, tree, name), dodger=dodger)

    def traits(self, data: Any) -> Traits:
        return super().traits(data[0]) | link_traits(data[1] or [])

    def verdict(self, run: RunResult) -> list[str]:
        assert isinstance(run.champion, Bot)
        without = ["It has no dodger: in fresh matches, this tree did best without one."]
        return super().verdict(run) + (without if run.champion.dodger is None else [])

    def portrait(self, bot: Bot, habits: Habits, run: RunResult | None) -> tuple[list[str], list[Any]]:
        points, plots = super().portrait(bot, habits, run)
        return points + ([sentences.of_network(bot.dodger)] if isinstance(bot.dodger, Network) else []), plots

    def sections(self, assets: Assets, best: Bot, run: RunResult | None, search: Section) -> list[Section]:
        from evoarena.evolving.kinds.dodger.plots import of_steering  # Matplotlib is slow to import

        *sections, match = super().sections(assets, best, run, search)
        if isinstance(best.dodger, Network):
            text = "It steers only near a missile. The arrows show how it would in the corridor."
            plots = list(of_steering(usual_corridor(), best.dodger))
            sections.append(Section("How it dodges", text, plots=plots))
        return [*sections, match]

    def _first_network(self, assets: Assets) -> Network | None:
        for bot in assets.bots["search.start_from"]:
            if isinstance(bot.dodger, Network):
                if (model := model_of(bot.dodger)) != self.dodger.model:
                    raise InputError(
                        f"start_from names {bot.name}, whose dodger is of model {model}. "
                        f"Set model = {model}, or start from {bot.name.rpartition('+')[0] or bot.name}+none."
                    )
                return bot.dodger
        return None
