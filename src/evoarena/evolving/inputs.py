"""All that a run is made from: found by name when it starts, and in its store ever after."""

import json
from dataclasses import dataclass
from typing import Any

from evoarena.common.errors import InputError
from evoarena.common.settings import check, dotted_keys
from evoarena.evolving.experiment import LoadedExperiment
from evoarena.evolving.kinds import kind_in
from evoarena.evolving.kinds.base import Experiment, GivenJudge, RunAssets
from evoarena.search.loop import RunPlan
from evoarena.search.optimisers import Optimiser
from evoarena.search.own_game import OwnBot
from evoarena.search.store import RunStore
from evoarena.search.store.jobs import check_is_run
from evoarena.sim.bots.bot import Bot


@dataclass(frozen=True)
class Inputs:
    source: str  # the experiment or the run, for errors
    settings: Experiment
    plan: RunPlan
    assets: RunAssets

    def attachments(self) -> dict[str, bytes]:
        return {"experiment": self.settings.model_dump_json().encode(), **self.assets.attachments()}

    def optimiser(self) -> Optimiser[Any]:
        try:
            return self.settings.optimiser(self.assets)
        except InputError as error:
            raise InputError(f"{self.source}: {error}") from None

    def check(self) -> None:
        """Refuse what cannot be run, before any folder is made."""
        self.optimiser()
        self.settings.check(self.assets)

    def bot_from(self, data: Any, name: str) -> Bot | OwnBot:
        return self.settings.bot_from(self.assets, data, name)


def inputs_for(loaded: LoadedExperiment, judge: GivenJudge = None) -> Inputs:
    """The inputs of a new run."""
    settings, assets = loaded.settings.find_assets(loaded, judge)
    return Inputs(loaded.source, settings, loaded.plan, assets)


def inputs_in(store: RunStore, judge: GivenJudge = None) -> Inputs:
    """The inputs of a stored run."""
    check_is_run(store)
    source, table = str(store.folder), json.loads(store.attachment("experiment"))
    settings = check(kind_in(table, source), table, source)
    plan = settings.plan({key: f"{source}: {key}" for key in dotted_keys(type(settings))})
    return Inputs(source, settings, plan, settings.stored_assets(store, judge))
