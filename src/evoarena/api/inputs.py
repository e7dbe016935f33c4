"""All that a run is made from: found by name when it starts, and in its store ever after."""

from dataclasses import dataclass
from typing import Any, Self

from evoarena.api.bots import load_bot
from evoarena.api.experiment import LoadedExperiment
from evoarena.api.kinds import Experiment, experiment_in
from evoarena.api.places import load_place
from evoarena.bots.bot import Bot, bot_file_text, parse_bot
from evoarena.common.errors import InputError
from evoarena.common.settings import dotted_keys
from evoarena.evolution import Optimiser
from evoarena.experiments import Plan
from evoarena.maps import Level, level_from_bytes, level_to_bytes
from evoarena.match.stage import Stage
from evoarena.rules import Rules, rules_from_json
from evoarena.store import RunStore


@dataclass(frozen=True)
class Inputs:
    source: str
    settings: Experiment
    plan: Plan
    level: Level
    rules: Rules
    opponent: Bot

    @classmethod
    def found_for(cls, loaded: LoadedExperiment) -> Self:
        settings = loaded.settings
        level, rules = load_place(
            settings.map, settings.rules, loaded.base_of("map"), loaded.base_of("rules")
        )
        opponent = load_bot(settings.match.opponent, rules, loaded.base_of("match.opponent"))
        return cls(loaded.source, settings, loaded.plan, level, rules, opponent)

    @classmethod
    def kept_in(cls, store: RunStore) -> Self:
        source = str(store.folder)
        settings = experiment_in(store)
        return cls(
            source,
            settings,
            settings.plan({key: f"{source}: {key}" for key in dotted_keys(type(settings))}),
            level_from_bytes(store.attachment("map"), source),
            rules_from_json(store.attachment("rules"), source),
            parse_bot(store.attachment("opponent").decode(), settings.match.opponent, source),
        )

    def attachments(self) -> dict[str, bytes]:
        return {
            "experiment": self.settings.model_dump_json().encode(),
            "map": level_to_bytes(self.level),
            "rules": self.rules.model_dump_json().encode(),
            "opponent": bot_file_text(self.opponent).encode(),
        }

    def optimiser(self) -> Optimiser[Any]:
        try:
            return self.settings.optimiser(self.rules)
        except InputError as error:
            raise InputError(f"{self.source}: {error}") from None

    def stage(self) -> Stage:
        return Stage(self.level, self.rules, self.settings.mode)
