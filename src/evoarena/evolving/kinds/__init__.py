"""The kinds of experiment, by the `brain` that they evolve.

A kind is one module or package here, and one line below. It derives from `base.Experiment` by way of
`arena`, `contest` or `fixtures` if it plays on our maps, and by way of `own` if in a user's own game.
"""

from pkgutil import resolve_name

from evoarena.common.errors import InputError, suggestion
from evoarena.evolving.kinds.base import Experiment

_CLASSES = {
    "tree": "tree:TreeExperiment",
    "native": "native:NativeExperiment",
    "dodger": "dodger:DodgerExperiment",
    "joint": "joint:JointExperiment",
    "openarena": "game_bot:GameBotExperiment",
    "openarena-team": "game_bot_team:GameBotTeamExperiment",
    "own-tree": "own_tree:OwnTreeExperiment",
    "own-network": "own_network:OwnNetworkExperiment",
    "own-parameters": "own_parameters:OwnParameterExperiment",
}
KINDS: dict[str, type[Experiment]] = {key: resolve_name(f"{__name__}.{to}") for key, to in _CLASSES.items()}


def kind_in(table: dict[str, object], where: str) -> type[Experiment]:
    """The kind that an experiment's `brain` names. Without that key, it evolves a tree."""
    brain = table.get("brain", "tree")
    if str(brain).lower() not in KINDS:
        raise InputError(f"{where}: brain cannot be {brain!r}. {suggestion(str(brain), KINDS)}")
    return KINDS[str(brain).lower()]
