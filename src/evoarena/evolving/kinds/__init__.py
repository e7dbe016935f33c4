"""The kinds of experiment, by the `brain` that they evolve. A new kind is a module here and a line below."""

import json

from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import check
from evoarena.evolving.kinds.arena import ArenaExperiment, Contest
from evoarena.evolving.kinds.assets import Assets
from evoarena.evolving.kinds.base import Experiment
from evoarena.evolving.kinds.dodger import DodgerExperiment
from evoarena.evolving.kinds.game_bot import GameBotExperiment
from evoarena.evolving.kinds.joint import JointExperiment
from evoarena.evolving.kinds.native import NativeExperiment
from evoarena.evolving.kinds.own import (
    OwnExperiment,
    OwnNetworkExperiment,
    OwnParameterExperiment,
    OwnTreeExperiment,
)
from evoarena.evolving.kinds.tree import TreeExperiment
from evoarena.search.store import RunStore
from evoarena.search.store.jobs import check_is_run

__all__ = [
    "DEFAULT_BRAIN",
    "KINDS",
    "ArenaExperiment",
    "Assets",
    "Contest",
    "DodgerExperiment",
    "Experiment",
    "OwnExperiment",
    "experiment_in",
    "kind_named",
]

DEFAULT_BRAIN = "tree"
KINDS: dict[str, type[Experiment]] = {
    "tree": TreeExperiment,
    "native": NativeExperiment,
    "dodger": DodgerExperiment,
    "joint": JointExperiment,
    "openarena": GameBotExperiment,
    "own-tree": OwnTreeExperiment,
    "own-network": OwnNetworkExperiment,
    "own-parameters": OwnParameterExperiment,
}


def kind_named(brain: object, where: str) -> type[Experiment]:
    if str(brain).lower() not in KINDS:
        raise InputError(f"{where}: brain cannot be {brain!r}. {suggestion(str(brain), KINDS)}")
    return KINDS[str(brain).lower()]


def experiment_in(store: RunStore) -> Experiment:
    source = str(store.folder)
    check_is_run(store)
    table = json.loads(store.attachment("experiment"))
    return check(kind_named(table.get("brain", DEFAULT_BRAIN), source), table, source)
