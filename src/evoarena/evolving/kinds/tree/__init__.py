"""Experiments that evolve a tree, for any mode."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

from pydantic import Field, model_validator

from evoarena.common.errors import InputError
from evoarena.evolving.finalists import RunResult
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.base import GivenJudge, Origin, Traits
from evoarena.evolving.kinds.contest import MOST_LISTED
from evoarena.evolving.kinds.fixtures import FixtureContest, FixtureJudge, Referee, SideMatchSettings
from evoarena.evolving.kinds.tree.coevolution import (
    CoevolutionJudge,
    CoevolutionSettings,
    TreeGenome,
    candidate,
)
from evoarena.evolving.kinds.tree.rule_lists import evolves_rules, rule_search
from evoarena.evolving.kinds.tree.rule_report import rules_section
from evoarena.pages import sentences
from evoarena.pages.document import Section
from evoarena.pages.habits import Habits
from evoarena.search.loop import ChampionSettings, Judges, RunPlan
from evoarena.search.optimisers import Domain, Optimiser, SearchSettings, tree_optimiser
from evoarena.search.workers import Workers, open_workers
from evoarena.sim.bots.bot import Bot, parse_bot, simplified
from evoarena.sim.bots.stand_in import stand_in
from evoarena.sim.bots.tree import bot_language, simplify, spots_in
from evoarena.sim.bots.tree.definition import PLUGGED, RULES
from evoarena.sim.bots.tree.operators import OPERATORS
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.naming import present_names
from evoarena.trees import Node
from evoarena.trees.rule_lists import is_rule_list

# The keys of [search] that random search does not read, and those that a search for rules does not.
_BREEDING = ("elite", "selection", "tournament_size", "crossover", "grafting", "memory")
_BREEDING_AIDS = ("operators", "spare_dead_code", "species", "species_distance")
_FOR_EXPRESSIONS = ("elite", "grafting", "memory", "distinct", "first_depth", "max_depth", *_BREEDING_AIDS)

_EXPRESSION_GROUPS = ["basic", "flags", "tactics", "team"]
_TRAINING_MAPS = ["map", "match.more_maps"]
_TRAINING_OPPONENTS = ["match.opponent", "match.more_opponents"]


def idle_in_trees(search: SearchSettings, has_rules: bool = False) -> dict[str, str]:
    idle = {} if search.selection == "tournament" else {"search.tournament_size": 'selection = "tournament"'}
    idle |= {} if search.species else {"search.species_distance": "species = true"}
    unused = () if search.method == "gp" else _BREEDING + _BREEDING_AIDS + ("mutation",) * (not has_rules)
    idle |= {f"search.{key}": 'method = "gp"' for key in unused}
    return idle | {f"search.{key}": 'functions = ["basic"]' for key in _FOR_EXPRESSIONS if has_rules}


def word_traits(tree: str) -> Traits:
    """The traits of a tree: which name follows which in its text. Numbers do not count."""
    return dict.fromkeys(itertools.pairwise(["", *re.findall(r"\b[A-Za-z]\w*", tree)]), 1.0)


def _renamed(bot: Bot, baked_map: BakedMap) -> Bot:
    """The bot with the names that its items and places have on this map: a genome keeps no positions."""
    names = present_names(bot, baked_map.compiled_map)

    def renamed(node: Node) -> Node:
        return Node(names.get(node.name, node.name), tuple(map(renamed, node.children)), node.value)

    return replace(bot, brain=renamed(bot.brain), positions=()) if isinstance(bot.brain, Node) else bot


class TreeMatchSettings(SideMatchSettings):
    more_opponents: list[str] = Field(
        default=[], max_length=MOST_LISTED, description="Train against these too, in turn."
    )
    yardsticks: list[str] = Field(
        default=[],
        max_length=MOST_LISTED,
        description="Bots that each generation's best, and the champion, also play.",
    )
    yardstick_matches: int = Field(
        default=20, ge=1, le=10_000, description="Matches of each generation's best against each of those."
    )


class TreeChampionSettings(ChampionSettings):
    pruning_matches: int = Field(
        default=0,
        ge=0,
        le=10_000,
        description="Cut from the champion all that changes none of this many matches.",
    )
    test_maps: list[str] = Field(
        default=[], max_length=MOST_LISTED, description="Test it on these, in place of the training maps."
    )
    test_opponents: list[str] = Field(
        default=[],
        max_length=MOST_LISTED,
        description="Test it against these, in place of those of training.",
    )


class TreeExperiment(FixtureContest):
    preset = "deathmatch"
    size_unit = "nodes"

    match: TreeMatchSettings = TreeMatchSettings()
    search: SearchSettings = SearchSettings()
    champion: TreeChampionSettings = TreeChampionSettings()
    coevolution: CoevolutionSettings = CoevolutionSettings()

    @model_validator(mode="after")
    def _refuse_the_impossible(self) -> Self:
        if self.coevolution.coevolve and self.match.opponents > 1:
            raise ValueError(
                "trees coevolve in matches of two sides. Set opponents = 1, or coevolve = false."
            )
        if evolves_rules(self.search) and self.search.max_nodes == 1:
            raise ValueError("max_nodes is 1, which has room for no rule. Raise it.")
        if self._names_places and (self.match.more_maps or self.champion.test_maps):
            raise ValueError(
                "the places of one map mean nothing on another. "
                "Take 'places' out of search.functions, or leave more_maps and test_maps empty."
            )
        if self.champion.test_matches < (least := 2 * len(self.tests)) and len(self.tests) > 1:
            raise ValueError(
                f"the test has {len(self.tests)} pairs of map and opponent, each played from both sides. "
                f"Raise test_matches to at least {least}."
            )
        return self

    def plan(self, where: Mapping[str, str]) -> RunPlan:
        return replace(
            super().plan(where),
            pruning_matches=self.champion.pruning_matches,
            yardstick_matches=self.match.yardstick_matches,
        )

    def map_names(self) -> dict[str, list[str]]:
        return super().map_names() | {"champion.test_maps": self.champion.test_maps}

    def bot_names(self) -> dict[str, list[str]]:
        return super().bot_names() | {
            "match.more_opponents": self.match.more_opponents,
            "match.yardsticks": self.match.yardsticks,
            "search.start_from": self.search.start_from,
            "champion.test_opponents": self.champion.test_opponents,
        }

    def idle_keys(self) -> dict[str, str]:
        idle = idle_in_trees(self.search, evolves_rules(self.search))
        idle |= {} if self.match.yardsticks else {"match.yardstick_matches": "yardsticks"}
        unused = [] if self.coevolution.coevolve else ["coevolution.sample", "coevolution.hall_of_fame"]
        return idle | dict.fromkeys(unused, "coevolve = true")

    @property
    def trials(self) -> int:
        each = self.coevolution.matches_each(self.search.population) if self.coevolution.coevolve else 1
        return each * self.match.trials

    def test_keys(self) -> tuple[list[str], list[str]]:
        maps = ["champion.test_maps"] if self.champion.test_maps else _TRAINING_MAPS
        return maps, ["champion.test_opponents"] if self.champion.test_opponents else _TRAINING_OPPONENTS

    @property
    def trained_against(self) -> str:
        opponents = [self.match.opponent, *self.match.more_opponents]
        return "" if self.coevolution.coevolve else " and ".join(opponents)

    def find_assets(self, origin: Origin, judge: GivenJudge) -> tuple[Self, Assets]:
        """An expression to start from brings its language, unless the user has chosen the functions."""
        settings, assets = super().find_assets(origin, judge)
        brains = [bot.brain for bot in assets.bots["search.start_from"]]
        kinds = {is_rule_list(brain) for brain in brains if isinstance(brain, Node)}
        if len(kinds) > 1:
            raise InputError(
                f"{origin.source}: start_from mixes rule lists and expressions. Give only one kind."
            )
        if kinds == {False} and evolves_rules(self.search) and "search.functions" not in origin.given:
            search = settings.search.model_copy(update={"functions": _EXPRESSION_GROUPS})
            settings = settings.model_copy(update={"search": search})
        return settings, assets

    def optimiser(self, assets: Assets) -> Optimiser[Any]:
        given = assets.bots["search.start_from"]
        given = [_renamed(bot, assets.baked_maps("map")[0]) if bot.positions else bot for bot in given]
        known_spots = [spot for bot in given for spot in bot.spots]
        spots = assets.baked_maps("map")[0].spots if self._names_places else known_spots
        groups = {"basic": True, "flags": self.mode is Mode.CTF, "tactics": True}
        groups |= {"team": self.match.team_size > 1, "places": True, PLUGGED: False}
        start = list(map(self._tree_of, given))
        if evolves_rules(self.search):
            return rule_search(
                self.search, self.seed, assets.baked_maps(*_TRAINING_MAPS), groups, list(spots), given
            )
        language = bot_language(
            [*assets.rules.weapons, *(name for bot in given for name in bot.weapons)], spots
        )
        return tree_optimiser(language, self.search, self.seed, Domain(simplify, OPERATORS, groups), start)

    def judges(self, assets: Assets, workers: Workers) -> Judges[TreeGenome]:
        """The judges of each phase. Whatever it trained against, fixed opponents choose the champion."""
        fixed = self.training_judge(assets, workers)
        baked_maps = assets.baked_maps(*_TRAINING_MAPS)
        yardsticks = {
            bot.name: replace(fixed, fixtures=[(baked_map, bot) for baked_map in baked_maps])
            for bot in assets.bots["match.yardsticks"]
        }
        judges = Judges(fixed, fixed, self.judge_on(assets, workers, *self.test_keys()), yardsticks)
        if not self.coevolution.coevolve:
            return judges
        rivalry = CoevolutionJudge(fixed.referee, baked_maps, self.coevolution, workers)
        return replace(judges, search=rivalry, note_best=rivalry.add_to_hall_of_fame)

    def training_judge(self, assets: Assets, workers: Workers) -> FixtureJudge[Any]:
        return self.judge_on(assets, workers, _TRAINING_MAPS, _TRAINING_OPPONENTS)

    def canonical(self, genome: Any) -> Any:
        return simplified(genome)

    def bot_of(self, genome: TreeGenome) -> Bot:
        return candidate(genome)

    def stored_bot(self, assets: Assets, data: Any, name: str) -> Bot:
        bot = parse_bot(data, name, name, tuple(assets.rules.weapons))
        return replace(bot, map=assets.name if bot.spots else None)

    def traits(self, data: Any) -> Traits:
        return word_traits(data)

    def matches_for(self, generation: Sequence[Any]) -> int:
        if not self.coevolution.coevolve:
            return len(generation if self.is_real else set(map(repr, generation))) * self.match.trials
        count, hall = len(generation), self.coevolution.hall_of_fame
        rivals = self.coevolution.matches_each(count) - hall
        pairs = math.comb(count, 2) if rivals == count - 1 else rivals * math.ceil(count / 2)
        return (pairs + hall * count) * self.match.trials

    def portrait(self, bot: Bot, habits: Habits, run: RunResult | None) -> tuple[list[str], list[Any]]:
        from evoarena.pages.plots.brains import of_tree  # Matplotlib is slow to import

        assert isinstance(bot.brain, Node)
        if is_rule_list(bot.brain):
            return sentences.of_rules(bot.brain, habits.shares), []
        return sentences.of_tree(bot.brain, habits.shares, habits.idle), [of_tree(bot.brain, habits.shares)]

    def brain_sections(
        self, assets: Assets, bot: Bot, habits: Habits, run: RunResult | None
    ) -> list[Section]:
        if not (isinstance(bot.brain, Node) and is_rule_list(bot.brain)):
            return []
        map_keys, bot_keys = self.test_keys()
        opponents = [stand_in(one) for key in bot_keys for one in assets.bots[key]]
        fixtures = list(itertools.product(assets.baked_maps(*map_keys), opponents))
        referee = Referee(self.match, self.skill)
        with open_workers(1, None) as workers:
            judge = FixtureJudge[Bot](referee, fixtures, workers, lambda one: one, referee.statistics)
            return [rules_section(bot, habits.shares, judge, self.seed, self.champion.test_matches)]

    @property
    def _names_places(self) -> bool:
        return any(name.lower() == "places" or spots_in(name) for name in self.search.functions)

    def _tree_of(self, bot: Bot) -> Node:
        if not isinstance(bot.brain, Node):
            raise InputError(
                f"start_from names {bot.name}, which is not a tree. Give bot files or runs that hold trees."
            )
        if is_rule_list(bot.brain) != evolves_rules(self.search):
            kind, functions = (
                ("a rule list", RULES) if is_rule_list(bot.brain) else ("an expression", "basic")
            )
            raise InputError(
                f'start_from names {bot.name}, which is {kind}. Set functions = ["{functions}"].'
            )
        is_too_deep = bot.brain.depth > self.search.max_depth and not is_rule_list(bot.brain)
        if bot.brain.size > self.search.max_nodes or is_too_deep:
            raise InputError(
                f"start_from names {bot.name}, which has {bot.brain.size} nodes and a depth of "
                f"{bot.brain.depth}. Raise max_nodes and max_depth to at least that."
            )
        return bot.brain
