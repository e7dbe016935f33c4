"""What evolves for a user's own game, as its judge gets it."""

import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

from evoarena import trees
from evoarena.common.errors import InputError
from evoarena.networks import Network, equations, tables_of
from evoarena.networks.running import propagate
from evoarena.trees import ADD, COMPLEMENT, LITERAL, MULTIPLY, Node

BIAS = "bias"  # a network's last input, which is always 1

OPERATORS: dict[str, Callable[..., float]] = {
    ADD: operator.add,
    MULTIPLY: operator.mul,
    COMPLEMENT: lambda x: 1 - x,
}


class OwnBot(ABC):
    """A tree, a network or some parameters, for a game of your own."""

    @property
    @abstractmethod
    def text(self) -> str:
        """The bot as people read it."""

    @property
    @abstractmethod
    def data(self) -> Any:
        """The bot as plain data, which a request holds as its `bot`."""

    @property
    def nodes(self) -> int:
        """The number of nodes of a tree; 0 for any other bot."""
        return 0

    def run(self, given: Any) -> Any:
        """Run the bot: a tree calls the methods of `given`, and a network maps a list to a list."""
        raise InputError("Parameters cannot be run. Read them from bot.data.")

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class OwnTree(OwnBot):
    tree: Node
    language: trees.TreeLanguage

    @property
    def text(self) -> str:
        return trees.to_text(self.tree, self.language)

    @property
    def data(self) -> Any:
        return _nested(self.tree)

    @property
    def nodes(self) -> int:
        return self.tree.size

    def run(self, given: Any) -> Any:
        def value_of(node: Node) -> Any:
            if node.name == LITERAL:
                return node.value
            found = OPERATORS.get(node.name) or getattr(given, node.name)
            is_constant = self.language.primitives[node.name].is_constant
            return found if is_constant else found(*map(value_of, node.children))

        return value_of(self.tree)

    def _repr_svg_(self) -> str:
        return trees.to_svg(self.tree, self.language)


def _nested(node: Node) -> Any:
    return node.value if node.name == LITERAL else [node.name, *map(_nested, node.children)]


@dataclass(frozen=True, repr=False)
class OwnNetwork(OwnBot):
    network: Network

    @property
    def text(self) -> str:
        return equations(self.network)

    @property
    def data(self) -> Any:
        return [{"name": name, "weights": weights} for name, weights in tables_of(self.network).items()]

    def run(self, given: Sequence[float]) -> list[float]:
        inputs, outputs, links = self.network.inputs, self.network.outputs, self.network.links
        if len(given) != len(inputs) - 1:
            raise InputError(f"The network got {len(given)} inputs. Give {', '.join(inputs[:-1])}.")
        values = [*map(float, given), 1.0] + [0.5] * (len(outputs) + len(links))
        propagate(cast(Any, links), cast(Any, values))  # as plain Python, which is quicker for one case
        return values[len(inputs) : len(inputs) + len(outputs)]


@dataclass(frozen=True, repr=False)
class OwnParameters(OwnBot):
    values: tuple[tuple[str, float], ...]

    @property
    def text(self) -> str:
        return "\n".join(f"{name} = {value:.6g}" for name, value in self.values)

    @property
    def data(self) -> dict[str, float]:
        return dict(self.values)
