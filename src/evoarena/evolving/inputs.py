"""All that a run is made from: found by name when it starts, and in its store ever after."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from evoarena.common.errors import InputError
from evoarena.common.settings import dotted_keys
from evoarena.contests.bots import bot_named
from evoarena.contests.champions import at_home
from evoarena.contests.conditions import home_level, say_what_it_brings, with_champion
from evoarena.contests.maps import load_place
from evoarena.evolving.experiment import LoadedExperiment
from evoarena.evolving.kinds import ArenaExperiment, Assets, OwnExperiment, experiment_in
from evoarena.evolving.own_inputs import HOME, GivenJudge, OwnInputs
from evoarena.search.loop import Judges, RunPlan
from evoarena.search.optimisers import Optimiser
from evoarena.search.store import Arrays, RunStore
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot, bot_file_text, parse_bot
from evoarena.sim.engine.building import compile_map
from evoarena.sim.maps import Point, level_from_bytes, level_to_bytes, load_level
from evoarena.sim.maps.loading import lasting_name
from evoarena.sim.rules import rules_from_json

_MAP_SOURCE = "map source"  # an attachment


@dataclass(frozen=True)
class Inputs:
    source: str
    settings: ArenaExperiment
    plan: RunPlan
    assets: Assets
    map_source: str  # the first map's name, or its whole path

    @classmethod
    def found_for(cls, loaded: LoadedExperiment) -> Self:
        """All maps have one rule set. A champion to start from brings what the user left unset."""
        settings, base_of = loaded.settings, loaded.base_of
        assert isinstance(settings, ArenaExperiment)
        first, rules = load_place(settings.map, settings.rules, base_of("map"), base_of("rules"))
        map_source = lasting_name(settings.map, base_of("map"))
        starters = settings.bot_names().get("search.start_from", [])
        champion = with_champion(starters, rules, base_of("search.start_from"))[1]
        if champion and (home := champion.home) and home.map and home.mode is settings.mode:
            own_skill = {key: value for key, value in settings.skill if f"skill.{key}" in loaded.given}
            settings = settings.model_copy(update={"skill": home.skill.model_copy(update=own_skill)})
            if "map" not in loaded.given and (home.map.startswith("openarena:") or not settings.is_real):
                settings, map_source = settings.model_copy(update={"map": home.map}), home.map
                first = home_level(champion)
            if "rules" not in loaded.given and not settings.is_real:
                settings, rules = settings.model_copy(update={"rules": None}), home.rules
            say_what_it_brings(champion, first, rules, settings.mode, settings.skill)
        levels = {
            key: [first] if key == "map" else [load_level(name, base_of(key)) for name in names]
            for key, names in settings.map_names().items()
        }
        bots = {
            key: [replace(bot_named(name, rules, base_of(key)), home=None) for name in names]
            for key, names in settings.bot_names().items()
        }
        assets = Assets(rules, settings.mode, levels, bots)
        return cls(loaded.source, settings, loaded.plan, assets, map_source)

    @classmethod
    def kept_in(cls, store: RunStore, settings: ArenaExperiment, plan: RunPlan) -> Self:
        source = str(store.folder)
        levels = {
            key: [level_from_bytes(store.attachment(_label(key, at)), source) for at in range(len(names))]
            for key, names in settings.map_names().items()
        }
        bots = {
            key: [
                parse_bot(store.attachment(_label(key, at)).decode(), name, source)
                for at, name in enumerate(names)
            ]
            for key, names in settings.bot_names().items()
        }
        rules = rules_from_json(store.attachment("rules"), source)
        has_source = _MAP_SOURCE in store.attachment_names()  # a run of release 0.1 has not
        map_source = os.fsdecode(store.attachment(_MAP_SOURCE)) if has_source else settings.map
        return cls(source, settings, plan, Assets(rules, settings.mode, levels, bots), map_source)

    def attachments(self) -> dict[str, bytes]:
        kept = {"experiment": self.settings.model_dump_json().encode()}
        kept["rules"] = self.assets.rules.model_dump_json().encode()
        kept[_MAP_SOURCE] = os.fsencode(self.map_source)
        for key, levels in self.assets.levels.items():
            kept |= {_label(key, at): level_to_bytes(level) for at, level in enumerate(levels)}
        for key, bots in self.assets.bots.items():
            kept |= {_label(key, at): bot_file_text(bot).encode() for at, bot in enumerate(bots)}
        return kept

    @property
    def map_name(self) -> str:
        return self.assets.levels["map"][0].name

    def optimiser(self) -> Optimiser[Any]:
        try:
            return self.settings.optimiser(self.assets)
        except InputError as error:
            raise InputError(f"{self.source}: {error}") from None

    def check(self) -> None:
        """Refuse what cannot be run, before any folder is made."""
        self.optimiser()
        self.settings.check(self.assets)

    def judges(self, workers: Workers) -> Judges[Any]:
        return self.settings.judges(self.assets, workers)

    def bot_from(self, data: Any, name: str) -> Bot:
        bot = self.settings.bot_from(data, name, self.assets.rules, self.map_name)
        bot = bot.with_positions(self._positions) if bot.spots else bot
        return at_home(bot, self.settings.home(self.assets, self.map_source))

    @cached_property
    def _positions(self) -> dict[str, Point]:
        return compile_map(self.assets.levels["map"][0], self.assets.rules, self.assets.mode).positions

    def baselines(self, seeds: Sequence[int]) -> dict[str, Arrays]:
        return self.settings.baselines(self.assets, seeds)

    def contents(self, *keys: str) -> list[str]:
        """Of the rules, and of the maps and bots under these keys: a file can change and keep its name."""
        maps = [level.digest for key in keys for level in self.assets.levels.get(key, ())]
        bots = [bot_file_text(bot) for key in keys for bot in self.assets.bots.get(key, ())]
        return [self.settings.mode, self.assets.rules.model_dump_json(), *maps, *bots]


AnyInputs = Inputs | OwnInputs


def inputs_for(loaded: LoadedExperiment, judge: GivenJudge = None) -> AnyInputs:
    if isinstance(loaded.settings, OwnExperiment):
        return OwnInputs.found_for(loaded, judge)
    _refuse_judge(loaded.source, judge)
    return Inputs.found_for(loaded)


def inputs_in(store: RunStore, judge: GivenJudge = None) -> AnyInputs:
    source, settings = str(store.folder), experiment_in(store)
    plan = settings.plan({key: f"{source}: {key}" for key in dotted_keys(type(settings))})
    if isinstance(settings, OwnExperiment):
        return OwnInputs(source, settings, plan, Path(os.fsdecode(store.attachment(HOME))), judge)
    assert isinstance(settings, ArenaExperiment)
    _refuse_judge(source, judge)
    return Inputs.kept_in(store, settings, plan)


def _refuse_judge(source: str, judge: GivenJudge) -> None:
    if judge is not None:
        raise InputError(
            f"{source}: is played in our arenas, and takes no judge. For a game of your own, start from "
            "own-tree, own-network or own-parameters."
        )


def _label(key: str, index: int) -> str:
    return key.rpartition(".")[2] + (f" {index + 1}" if index else "")
