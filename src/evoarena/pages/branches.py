"""A tree laid out flat, and which of its branches acted in a recorded match."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evoarena.sim.bots.mind import Action
from evoarena.sim.bots.tree.definition import BEHAVIOUR, DEFINITIONS
from evoarena.sim.bots.tree.interpreter import steps_of_nodes
from evoarena.sim.match.recording import Recording
from evoarena.trees import Node

NO_PARENT = -1


@dataclass(frozen=True)
class Branch:
    node: Node
    parent: int  # its place in the flat list
    depth: int


def flattened(tree: Node) -> list[Branch]:
    """The nodes of a tree, parents first."""

    def below(node: Node, parent: int, depth: int, place: int) -> Iterator[Branch]:
        yield Branch(node, parent, depth)
        following = place + 1
        for child in node.children:
            yield from below(child, place, depth + 1, following)
            following += child.size

    return list(below(tree, NO_PARENT, 0, 0))


def is_behaviour(node: Node) -> bool:
    return node.name in DEFINITIONS and DEFINITIONS[node.name].primitive.result == BEHAVIOUR


def is_action(node: Node) -> bool:
    """Whether the node acts itself, as opposed to a behaviour that passes another on."""
    return is_behaviour(node) and not any(map(is_behaviour, node.children))


def _constants(recording: Recording, who: int) -> tuple[tuple[str, int], ...]:
    return recording.spec.baked_map.constants_for(recording.spec.entrants[who].bot)


def acting(tree: Node, recording: Recording, who: int) -> NDArray[np.int64]:
    """At each decision, the place of the action that won. It is read from the recorded values."""
    steps, minds = steps_of_nodes(tree, _constants(recording, who)), recording.minds
    values = np.stack([minds[name][:, who] for name in ("node_number", "node_thing", "node_action")], axis=-1)
    branches, winner = flattened(tree), np.zeros(len(values), np.int64)
    for place, branch in enumerate(branches):
        children = [at for at, one in enumerate(branches) if one.parent == place and is_behaviour(one.node)]
        if is_behaviour(branch.node) and children:
            is_first = (values[:, steps[children[0]]] == values[:, steps[place]]).all(axis=1)
            winner = np.where(winner == place, np.where(is_first, children[0], children[-1]), winner)
    return winner


def is_idle(tree: Node, recording: Recording, who: int, winner: NDArray[np.int64]) -> NDArray[np.bool_]:
    """At each decision, whether the winning action had nothing to act on, so that the bot stood still."""
    meant_to = [place for place, branch in enumerate(flattened(tree)) if branch.node.name == "stay"]
    root = steps_of_nodes(tree, _constants(recording, who))[0]
    stays: NDArray[np.bool_] = recording.minds["node_action"][:, who, root] == Action.STAY
    return stays & ~np.isin(winner, meant_to)


def acting_rules(rule_list: Node, recording: Recording, who: int) -> NDArray[np.bool_]:
    """Whether each rule decided something, indexed [decision, rule]."""
    bits = recording.minds["acting_rules"][:, who, None]
    is_acting: NDArray[np.bool_] = bits >> np.arange(len(rule_list.children)) & 1 == 1
    return is_acting
