import graphlib
from random import Random

import numpy as np
import pytest
from pytest import approx

from evoarena.networks import NetworkLink, network_of
from evoarena.networks.running import outputs_of
from evoarena.search.optimisers.neat import NeatSettings, NetworkShape
from evoarena.search.optimisers.neat.genes import Innovations, LinkGene, crossed, distance
from evoarena.search.optimisers.neat.mutation import Mutator
from evoarena.search.optimisers.neat.search import Neat
from evoarena.search.optimisers.neat.species import Species, places_for, sorted_in, thriving
from evoarena.search.optimisers.selection import Standings

SHAPE = NetworkShape(("a", "b", "bias"), ("y",))
STILL = {"weight_rate": 0, "add_link": 0, "add_neuron": 0}


def mutator(inputs=3, **settings):
    chosen = NeatSettings(**STILL | settings)
    return Mutator(chosen, inputs, 1, Innovations(inputs + 1 + chosen.first_hidden))


def genes(**weights):
    """As in n3=0.5 for the link with innovation number 3."""
    return {int(name[1:]): LinkGene(0, int(name[1:]) + 4, weight, True) for name, weight in weights.items()}


def standings(*fitness):
    return Standings([[one] for one in fitness], [0] * len(fitness))


def tell(search, fitness):
    search.tell(np.array(fitness, float).reshape(-1, 1, 1))


def test_the_first_genome_links_every_input_to_the_output_and_through_each_hidden_neuron():
    ends = {gene[:2] for gene in mutator(first_hidden=2).first(Random(1)).values()}
    assert ends == {(source, target) for source in (0, 1, 2) for target in (3, 4, 5)} | {(4, 3), (5, 3)}


def test_a_new_neuron_takes_the_place_of_a_link_and_gets_the_same_numbers_in_every_genome():
    growing = mutator(inputs=1, add_neuron=1)
    one, other = (growing.mutated(Random(seed), growing.first(Random(seed))) for seed in (1, 2))
    weight = one[0].weight
    assert one == {0: (0, 1, weight, False), 1: (0, 2, 1, True), 2: (2, 1, weight, True)}
    assert one.keys() == other.keys() and other[0].weight != weight


def test_rates_per_genome_make_one_change_and_rates_per_place_one_for_each_place():
    def mean_neurons(inputs, rates_per):
        growing, rng = mutator(inputs, add_neuron=0.2, rates_per=rates_per), Random(1)
        return np.mean([(len(growing.mutated(rng, growing.first(rng))) - inputs) / 2 for _ in range(1000)])

    assert [mean_neurons(inputs, "genome") for inputs in (2, 20)] == approx([0.2, 0.2], abs=0.04)
    assert [mean_neurons(inputs, "place") for inputs in (2, 20)] == approx([0.4, 4], rel=0.12)


@pytest.mark.parametrize(("rates_per", "added"), [("genome", 1), ("place", 3)])
def test_a_certain_new_link_fills_one_place_or_all_that_make_no_cycle(rates_per, added):
    growing = mutator(first_hidden=3, add_link=1, rates_per=rates_per)
    first = growing.first(Random(1))
    assert len(growing.mutated(Random(1), first)) == len(first) + added


@pytest.mark.parametrize("rates_per", ["genome", "place"])
@pytest.mark.parametrize("seed", range(5))
def test_no_amount_of_breeding_makes_a_cycle_a_double_link_or_too_much(rates_per, seed):
    rates = {"weight_rate": 1, "add_link": 0.5, "add_neuron": 0.4, "weight_sd": 5, "weight_range": 3}
    growing, rng = mutator(**rates, max_hidden=6, rates_per=rates_per), Random(seed)
    pool = [growing.first(rng) for _ in range(4)]
    for _ in range(40):
        pool = [growing.mutated(rng, crossed(rng, one, rng.choice(pool))) for one in pool]
    for one in pool:
        order = graphlib.TopologicalSorter()
        for gene in one.values():
            order.add(gene.target, gene.source)
        assert len(list(order.static_order())) == 4 + 6
        assert len({gene[:2] for gene in one.values()}) == len(one)
        assert max(abs(gene.weight) for gene in one.values()) == 3


def test_weights_mutate_at_their_rate_and_by_their_deviation():
    shaking, rng = mutator(4000, weight_rate=0.4, weight_sd=1.5, weight_reset=0), Random(1)
    before = shaking.first(rng)
    steps = np.array([gene.weight - before[n].weight for n, gene in shaking.mutated(rng, before).items()])
    assert (np.mean(steps != 0), steps[steps != 0].std()) == approx((0.4, 1.5), rel=0.06)


def test_a_child_has_the_fitter_parent_s_links_with_either_s_weights_where_they_match():
    fitter, other, rng = genes(n0=1, n1=1, n4=1), genes(n0=2, n1=2, n2=2, n7=2), Random(1)
    children = [crossed(rng, fitter, other) for _ in range(50)]
    assert {tuple(child) for child in children} == {(0, 1, 4)}
    weights = {tuple(gene.weight for gene in child.values()) for child in children}
    assert weights == {(1, 1, 1), (1, 2, 1), (2, 1, 1), (2, 2, 1)}


def test_a_link_that_is_off_in_a_parent_is_off_in_three_children_of_four():
    on, off, rng = {0: LinkGene(0, 3, 1, True)}, {0: LinkGene(0, 3, 1, False)}, Random(1)
    assert np.mean([crossed(rng, on, off)[0].is_on for _ in range(2000)]) == approx(0.25, abs=0.03)


def test_distance_counts_unmatched_links_and_the_mean_gap_in_weight():
    one, other = genes(n0=1, n1=1, n4=1), genes(n0=2, n1=4, n2=2, n7=2)
    assert distance(one, other) == distance(other, one) == approx(3 + 0.4 * 2)


def test_a_network_joins_the_species_within_reach_or_founds_one():
    population, old = [genes(n0=0), genes(n5=0, n6=0), genes(n0=1)], [Species(4, genes(n0=0.5), 9.0, 2)]
    found = sorted_in(population, standings(1, 5, 2), old, reach=1, next_number=7)
    assert [(one.number, one.members, one.record, one.idle) for one in found] == [
        (7, [1], 5, 0),
        (4, [2, 0], 9, 3),
    ]


def test_sharing_gives_a_crowd_no_more_places_than_one_network_as_good():
    species = [Species(0, {}, members=members) for members in ([0, 1, 2, 3, 4, 5], [6], [7])]
    assert places_for(species, standings(*[3] * 7, 1)) == [4, 4, 0]


def test_the_species_of_the_best_network_gets_a_place_however_bad_its_mean():
    species = [Species(0, {}, members=list(range(10))), *(Species(1, {}, members=[n]) for n in range(10, 40))]
    places = places_for(species, standings(10, *[0] * 9, *[9] * 30))
    assert (places[0], sum(places)) == (1, 40)


def test_stagnant_species_die_out_but_for_the_best_two():
    species = [Species(number, {}, 0.0, idle) for number, idle in enumerate([99, 99, 15, 14])]
    assert [one.number for one in thriving(species, patience=15)] == [0, 1, 3]


@pytest.mark.parametrize("population", [2, 3, 37])
@pytest.mark.parametrize("reach", [0.001, 1, 100])
def test_the_size_holds_and_the_best_survives_through_any_extinction(population, reach):
    settings = NeatSettings(population=population, species_distance=reach, patience=1, add_neuron=0.5)
    search, rng = Neat(SHAPE, settings, 1), Random(1)
    for generation in range(15):
        networks, fitness = search.ask(), [rng.random() - generation for _ in range(population)]
        tell(search, fitness)
        assert len(search.ask()) == population
        assert search.favourites()[0] == search.ask()[0] == networks[np.argmax(fitness)]


def test_each_species_keeps_its_best():
    search = Neat(SHAPE, NeatSettings(population=60, species_distance=0.5, elite_from=1), 1)
    tell(search, [1] * 60)
    assert len(search.favourites()) == len(search.species_sizes) > 3


def test_the_reach_adapts_to_the_species_wanted():
    search, rng, counts = Neat(SHAPE, NeatSettings(species_distance=50, species_wanted=6), 1), Random(1), []
    for _ in range(45):
        tell(search, [rng.random() for _ in range(150)])
        counts.append(len(search.species_sizes))
    assert counts[0] == 1 and 3 <= np.mean(counts[-10:]) <= 10


def test_a_given_network_leads_the_first_generation_and_lends_it_its_shape():
    start = network_of(*SHAPE, [NetworkLink(0, 9, 0.5), NetworkLink(9, 3, -1), NetworkLink(2, 3, 0.25)])
    first, *others = Neat(SHAPE, NeatSettings(population=9, weight_rate=1), 1, start).ask()
    assert first == start and start not in others
    assert {tuple(link[:2] for link in one.links) for one in others} == {((0, 4), (2, 3), (4, 3))}


def test_it_solves_xor():
    search, cases = Neat(SHAPE, NeatSettings(), 1), [[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]]
    for _ in range(60):
        errors = np.abs([outputs_of(network, cases)[:, 0] - [0, 1, 1, 0] for network in search.ask()])
        if errors.max(axis=1).min() < 0.5:
            break
        tell(search, (4 - errors.sum(axis=1)) ** 2)
    assert errors.max(axis=1).min() < 0.5
