"""The kinds of experiment, by the `brain` that they evolve. A new kind is a module here and a line below."""

import json

from evoarena.api.kinds.arena import ArenaExperiment, Contest
from evoarena.api.kinds.base import MAX_SEED, Experiment
from evoarena.api.kinds.cast import Cast
from evoarena.api.kinds.dodger import DodgerExperiment
from evoarena.api.kinds.game_bot import GameBotExperiment
from evoarena.api.kinds.joint import JointExperiment
from evoarena.api.kinds.native import NativeExperiment
from evoarena.api.kinds.own import (
    OwnExperiment,
    OwnNetworkExperiment,
    OwnParameterExperiment,
    OwnTreeExperiment,
)
from evoarena.api.kinds.tree import TreeExperiment
from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import check
from evoarena.store import RunStore

__all__ = [
    "DEFAULT_BRAIN",
    "KINDS",
    "MAX_SEED",
    "PLAYTEST",
    "REPRODUCTION",
    "SWEEP",
    "ArenaExperiment",
    "Cast",
    "Contest",
    "DodgerExperiment",
    "Experiment",
    "OwnExperiment",
    "experiment_in",
    "kind_named",
]

SWEEP = "sweep"  # the attachment that a sweep's store has in place of an experiment
PLAYTEST = "playtest"  # likewise
REPRODUCTION = "reproduction"  # likewise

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
    if SWEEP in store.attachment_names():
        raise InputError(f"{source}: is a sweep, not one run. Give one of the runs inside it.")
    if PLAYTEST in store.attachment_names():
        raise InputError(
            f"{source}: is a playtest. Its bots are the files in it, and 'resume' writes its report again."
        )
    if REPRODUCTION in store.attachment_names():
        raise InputError(
            f"{source}: holds the papers' experiments. Give one of the sweeps or runs inside it."
        )
    table = json.loads(store.attachment("experiment"))
    return check(kind_named(table.get("brain", DEFAULT_BRAIN), source), table, source)
