"""The kinds of experiment, by the `brain` that they evolve. A new kind is a module here and a line below."""

import json

from evoarena.api.kinds.base import MAX_SEED, Experiment
from evoarena.api.kinds.native import NativeExperiment
from evoarena.api.kinds.tree import TreeExperiment
from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import check

__all__ = ["DEFAULT_BRAIN", "KINDS", "MAX_SEED", "Experiment", "experiment_from_json", "kind_named"]

DEFAULT_BRAIN = "tree"
KINDS: dict[str, type[Experiment]] = {"tree": TreeExperiment, "native": NativeExperiment}


def kind_named(brain: object, where: str) -> type[Experiment]:
    if str(brain).lower() not in KINDS:
        raise InputError(f"{where}: brain cannot be {brain!r}. {suggestion(str(brain), KINDS)}")
    return KINDS[str(brain).lower()]


def experiment_from_json(data: bytes, source: str) -> Experiment:
    table = json.loads(data)
    return check(kind_named(table.get("brain", DEFAULT_BRAIN), source), table, source)
