"""Changing a genome's weights, and adding links and neurons to it."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from evoarena.networks.network import reached_along
from evoarena.search.optimisers.neat.genes import Genes, Innovations, LinkGene
from evoarena.search.optimisers.neat.settings import NeatSettings
from evoarena.trees.chance import gaussian, in_random_order

T = TypeVar("T")

_GRAIN = 10_000  # weights have four decimals, so that a file is short and yet exact


class Mutator:
    def __init__(self, settings: NeatSettings, inputs: int, outputs: int, innovations: Innovations) -> None:
        self._settings = settings
        self._inputs = range(inputs)
        self._outputs = range(inputs, inputs + outputs)
        self._innovations = innovations

    def first(self, rng: Random) -> Genes:
        """A first genome: every input feeds every output, directly and through each hidden neuron."""
        hidden = range(self._outputs.stop, self._outputs.stop + self._settings.first_hidden)
        ends = [(source, target) for target in (*self._outputs, *hidden) for source in self._inputs]
        genes: Genes = {}
        for source, target in ends + [(source, target) for source in hidden for target in self._outputs]:
            self.link(genes, source, target, self._new_weight(rng))
        return genes

    def mutated(self, rng: Random, parent: Genes) -> Genes:
        genes = self.reweighted(rng, parent)
        self._add_links(rng, genes)
        self._add_neurons(rng, genes)
        return genes

    def reweighted(self, rng: Random, parent: Genes) -> Genes:
        genes, settings = dict(parent), self._settings
        for number, (source, target, weight, is_on) in parent.items():
            if rng.random() < settings.weight_rate:
                is_reset = rng.random() < settings.weight_reset
                new = self._new_weight(rng) if is_reset else weight + settings.weight_sd * gaussian(rng)
                genes[number] = LinkGene(source, target, self._allowed(new), is_on)
        return genes

    def link(self, genes: Genes, source: int, target: int, weight: float) -> None:
        genes[self._innovations.of_link(source, target)] = LinkGene(
            source, target, self._allowed(weight), True
        )

    def _add_links(self, rng: Random, genes: Genes) -> None:
        if not self._may_happen(rng, self._settings.add_link):
            return
        hidden = self._hidden(genes)
        onward = defaultdict[int, set[int]](set)
        for gene in genes.values():
            onward[gene.source].add(gene.target)
        places = [
            (source, target)
            for source in (*self._inputs, *hidden)
            for target in (*self._outputs, *hidden)
            if target not in onward[source] and source != target
        ]
        for source, target in self._candidates(rng, places, self._settings.add_link):
            if (
                source in self._inputs
                or target in self._outputs
                or source not in reached_along([target], onward)
            ):
                self.link(genes, source, target, self._new_weight(rng))
                onward[source].add(target)
                if self._settings.rates_per == "genome":
                    return

    def _add_neurons(self, rng: Random, genes: Genes) -> None:
        """Split a link by a new neuron. The link into it weighs 1, and the link out what the old one did."""
        if not self._may_happen(rng, self._settings.add_neuron):
            return
        hidden, places = set(self._hidden(genes)), [number for number, gene in genes.items() if gene.is_on]
        for number in self._candidates(rng, places, self._settings.add_neuron):
            if len(hidden) >= self._settings.max_hidden:
                return
            old, neuron = genes[number], self._innovations.neuron_in(number)
            if neuron not in hidden:
                hidden.add(neuron)
                genes[number] = old._replace(is_on=False)
                self.link(genes, old.source, neuron, 1.0)
                self.link(genes, neuron, old.target, old.weight)
                if self._settings.rates_per == "genome":
                    return

    def _may_happen(self, rng: Random, rate: float) -> bool:
        return self._settings.rates_per == "place" or rng.random() < rate

    def _candidates(self, rng: Random, places: Sequence[T], rate: float) -> list[T]:
        """For a genome's one change, all places in the order to try them; else each place by its chance."""
        if self._settings.rates_per == "genome":
            return list(in_random_order(rng, places))
        return [place for place in places if rng.random() < rate]

    def _hidden(self, genes: Genes) -> list[int]:
        return sorted({gene.target for gene in genes.values() if gene.target >= self._outputs.stop})

    def _new_weight(self, rng: Random) -> float:
        return self._settings.first_weights * (2 * rng.random() - 1)

    def _allowed(self, weight: float) -> float:
        limit, rounded = self._settings.weight_range, round(weight * _GRAIN) / _GRAIN
        return limit if rounded > limit else -limit if rounded < -limit else rounded
