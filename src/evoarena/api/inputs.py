"""All that a run is made from: found by name when it starts, and in its store ever after."""

from dataclasses import dataclass
from typing import Any, Self

from evoarena.api.bots import load_bot
from evoarena.api.experiment import LoadedExperiment
from evoarena.api.kinds import Cast, Experiment, experiment_in
from evoarena.api.places import load_place
from evoarena.bots.bot import bot_file_text, parse_bot
from evoarena.common.errors import InputError
from evoarena.common.settings import dotted_keys
from evoarena.evolution import Optimiser
from evoarena.experiments import Plan
from evoarena.maps import level_from_bytes, level_to_bytes, load_level
from evoarena.rules import rules_from_json
from evoarena.store import RunStore


@dataclass(frozen=True)
class Inputs:
    source: str
    settings: Experiment
    plan: Plan
    cast: Cast

    @classmethod
    def found_for(cls, loaded: LoadedExperiment) -> Self:
        """All maps are played under the rules of the first."""
        settings, base_of = loaded.settings, loaded.base_of
        first, rules = load_place(settings.map, settings.rules, base_of("map"), base_of("rules"))
        levels = {
            key: [first] if key == "map" else [load_level(name, base_of(key)) for name in names]
            for key, names in settings.map_names().items()
        }
        bots = {
            key: [load_bot(name, rules, base_of(key)) for name in names]
            for key, names in settings.bot_names().items()
        }
        return cls(loaded.source, settings, loaded.plan, Cast(rules, settings.mode, levels, bots))

    @classmethod
    def kept_in(cls, store: RunStore) -> Self:
        source, settings = str(store.folder), experiment_in(store)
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
        plan = settings.plan({key: f"{source}: {key}" for key in dotted_keys(type(settings))})
        rules = rules_from_json(store.attachment("rules"), source)
        return cls(source, settings, plan, Cast(rules, settings.mode, levels, bots))

    def attachments(self) -> dict[str, bytes]:
        kept = {"experiment": self.settings.model_dump_json().encode()}
        kept["rules"] = self.cast.rules.model_dump_json().encode()
        for key, levels in self.cast.levels.items():
            kept |= {_label(key, at): level_to_bytes(level) for at, level in enumerate(levels)}
        for key, bots in self.cast.bots.items():
            kept |= {_label(key, at): bot_file_text(bot).encode() for at, bot in enumerate(bots)}
        return kept

    @property
    def map_name(self) -> str:
        return self.cast.levels["map"][0].name

    def optimiser(self) -> Optimiser[Any]:
        try:
            return self.settings.optimiser(self.cast)
        except InputError as error:
            raise InputError(f"{self.source}: {error}") from None

    def check(self) -> None:
        """Refuse what cannot be run, before any folder is made."""
        self.optimiser()
        self.settings.check(self.cast)


def _label(key: str, index: int) -> str:
    return key.rpartition(".")[2] + (f" {index + 1}" if index else "")
