import math
from random import Random

import numpy as np
import pytest
from pytest import approx

from evoarena import InputError
from evoarena.networks import NetworkLink, equations, network_from_tables, network_of, tables_of
from evoarena.networks.running import outputs_of

INPUTS, OUTPUTS = ("a", "b", "bias"), ("y", "z")


def squash(total):
    return 1 / (1 + math.exp(-4.9 * total))


def read(tables):
    return network_from_tables(INPUTS, OUTPUTS, tables, lambda key: ".".join(["file", *key]))


def random_links(rng):
    """Hidden neurons feed each other in an order that their numbers do not show."""
    hidden = rng.sample(range(5, 60), rng.randrange(8))
    sources = {target: [0, 1, 2, *hidden[:at]] for at, target in enumerate(hidden)}
    sources |= dict.fromkeys((3, 4), (0, 1, 2, *hidden))
    links = [
        NetworkLink(s, t, rng.uniform(-1, 1)) for t, row in sources.items() for s in row if rng.random() < 0.4
    ]
    return rng.sample(links, len(links))


def by_recursion(links, neuron, case):
    """None for a hidden neuron that no input reaches."""
    if neuron < 3:
        return case[neuron]
    fed = [(by_recursion(links, source, case), w) for source, target, w in links if target == neuron]
    terms = [value * weight for value, weight in fed if value is not None]
    return squash(sum(terms)) if terms or neuron < 5 else None


@pytest.mark.parametrize("seed", range(40))
def test_compiled_code_agrees_with_the_definition(seed):
    rng = Random(seed)
    links, cases = random_links(rng), [[rng.uniform(-1, 1), rng.uniform(-1, 1), 1] for _ in range(3)]
    expected = [[by_recursion(links, output, case) for output in (3, 4)] for case in cases]
    assert outputs_of(network_of(INPUTS, OUTPUTS, links), cases) == approx(np.array(expected), abs=1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_a_network_comes_back_from_its_tables(seed):
    network = network_of(INPUTS, OUTPUTS, random_links(Random(seed)))
    assert read(tables_of(network)) == network


def test_huge_weights_saturate():
    network = read({"y": {"a": 1e6}, "z": {"a": -1e6}})
    assert outputs_of(network, [[1, 0, 0]])[0] == approx([1, 0], abs=1e-12)


def test_cases_of_the_wrong_width_are_refused():
    with pytest.raises(ValueError, match=r"\(cases, 3\)"):
        outputs_of(read({"y": {}, "z": {}}), [[1, 0]])


def test_equations_show_each_neuron_after_what_feeds_it():
    network = read({"y": {"mine": 2, "a": -0.5}, "z": {}, "mine": {"b": 1, "bias": -1}})
    assert equations(network).splitlines() == [
        "h1 = squash(1 b - 1 bias)",
        "y = squash(-0.5 a + 2 h1)",
        "z = squash(0)",
    ]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        (
            {"p": {"q": 1}, "q": {"p": 1, "a": 1}, "y": {"p": 1}},
            "links (p -> q -> p|q -> p -> q) form a cycle",
        ),
        ({"p": {"p": 1}, "y": {"p": 1}}, "file.p.p: the links p -> p form a cycle"),
        ({"p": {"y": 1}, "y": {"p": 1}}, "file.p.y: the output y cannot feed p"),
        ({"y": {"bais": 1}}, "file.y.bais: the link from 'bais' to y dangles.*Did you mean 'bias'"),
        ({"p": {"a": 1}, "y": {}}, "file.p: the links to p dangle"),
        ({"p": {}, "y": {"p": 1}}, "file.p: nothing feeds p"),
        ({"a": {"b": 1}, "y": {}}, "file.a: a is an input"),
        ({}, "has no neuron 'y'"),
        ({f"n{number}": {} for number in range(201)}, "has 201 hidden neurons. Give at most 200"),
    ],
)
def test_a_broken_network_is_refused_by_name(tables, message):
    with pytest.raises(InputError, match=message):
        read({"z": {}} | tables)
