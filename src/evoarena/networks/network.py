"""A network as plain, comparable data."""

import heapq
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

MAX_NEURONS = 256
MAX_HIDDEN = 200


class NetworkLink(NamedTuple):
    source: int
    target: int
    weight: float


@dataclass(frozen=True)
class Network:
    """A network, made by `network_of`. Its neurons are numbered: inputs, outputs, then hidden ones."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    links: tuple[NetworkLink, ...]  # by target, in an order that they can be worked out in

    @property
    def hidden(self) -> int:
        first = len(self.inputs) + len(self.outputs)
        return len({link.target for link in self.links if link.target >= first})

    @property
    def names(self) -> tuple[str, ...]:
        """The names of all neurons, by number."""
        return (*self.inputs, *self.outputs, *(f"h{number + 1}" for number in range(self.hidden)))


def network_of(inputs: tuple[str, ...], outputs: tuple[str, ...], links: Iterable[NetworkLink]) -> Network:
    """The network of those links that lie on a way from an input to an output.

    The links must not form a cycle. Hidden neurons may have any numbers above the outputs', and are numbered
    afresh.
    """
    first_hidden, links = len(inputs) + len(outputs), list(links)
    if all(source < len(inputs) and target < first_hidden for source, target, _ in links):
        return Network(inputs, outputs, tuple(sorted(links, key=lambda link: (link.target, link.source))))
    fed = reached(range(len(inputs)), ((source, target) for source, target, _ in links))
    heard = reached(range(len(inputs), first_hidden), ((target, source) for source, target, _ in links))
    links = [link for link in links if link.source in fed and link.target in heard]
    hidden = [neuron for neuron in in_working_order(links) if neuron >= first_hidden]
    number = {neuron: new for new, neuron in enumerate([*range(first_hidden), *hidden])}
    renumbered = [NetworkLink(number[source], number[target], weight) for source, target, weight in links]
    renumbered.sort(key=lambda link: (link.target < first_hidden, link.target, link.source))
    return Network(inputs, outputs, tuple(renumbered))


def reached(starts: Iterable[int], steps: Iterable[tuple[int, int]]) -> set[int]:
    """The starts, and all that steps lead to from there."""
    onward: dict[int, list[int]] = {}
    for source, target in steps:
        onward.setdefault(source, []).append(target)
    return reached_along(starts, onward)


def reached_along(starts: Iterable[int], onward: Mapping[int, Iterable[int]]) -> set[int]:
    found = set(starts)
    pending = list(found)
    while pending:
        for target in onward.get(pending.pop(), ()):
            if target not in found:
                found.add(target)
                pending.append(target)
    return found


def in_working_order(links: Iterable[NetworkLink]) -> list[int]:
    """Each neuron after all that feed it, and otherwise by number. Those in or after a cycle are missing."""
    waiting: dict[int, int] = {}
    onward: dict[int, list[int]] = {}
    for source, target, _ in links:
        waiting[target] = waiting.get(target, 0) + 1
        onward.setdefault(source, []).append(target)
    ready, order = sorted(onward.keys() - waiting.keys()), []
    while ready:
        order.append(heapq.heappop(ready))
        for target in onward.get(order[-1], ()):
            waiting[target] -= 1
            if waiting[target] == 0:
                heapq.heappush(ready, target)
    return order
