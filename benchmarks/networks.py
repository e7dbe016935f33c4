"""NEAT by itself: XOR, and the time that its own work takes beside neat-python's.

The second needs `pip install neat-python`.
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

import numpy as np
from tables import estimate, heading, row

from evoarena.networks.running import outputs_of
from evoarena.search.optimisers.neat import NeatSettings, NetworkShape
from evoarena.search.optimisers.neat.search import Neat

XOR = NetworkShape(("a", "b", "bias"), ("a_xor_b",))
CASES, ANSWERS = np.array([[0, 0, 1], [0, 1, 1], [1, 0, 1], [1, 1, 1]], float), np.array([0, 1, 1, 0])
MOST_GENERATIONS = 300


def solve_xor(seed, settings):
    """The evaluations, counting whole generations, and the first network with all four answers right."""
    search = Neat(XOR, settings, seed)
    for generation in range(1, MOST_GENERATIONS + 1):
        networks = search.ask()
        errors = np.abs([outputs_of(network, CASES)[:, 0] - ANSWERS for network in networks])
        if (solved := errors.max(axis=1) < 0.5).any():
            return generation * len(networks), networks[solved.argmax()]
        search.tell(((4 - errors.sum(axis=1)) ** 2)[:, None, None])
    return None


def xor(options):
    results = [solve_xor(seed, NeatSettings(population=150)) for seed in range(1, options.runs + 1)]
    counts, networks = zip(*filter(None, results), strict=True)
    heading("Solved", "Evaluations", "Most", "Hidden neurons", "Links")
    sizes = [
        statistics.fmean(one.hidden for one in networks),
        statistics.fmean(len(n.links) for n in networks),
    ]
    row(
        f"{len(counts)} of {options.runs}", estimate(counts, 0), max(counts), *(f"{one:.1f}" for one in sizes)
    )


# As near to our defaults as its settings go.
PEER_SETTINGS = """
[NEAT]
fitness_criterion = max
fitness_threshold = 1e9
no_fitness_termination = True
pop_size = {population}
reset_on_extinction = True

[DefaultGenome]
num_inputs = 7
num_hidden = 0
num_outputs = 1
feed_forward = True
initial_connection = full_direct
activation_default = sigmoid
activation_options = sigmoid
activation_mutate_rate = 0
aggregation_default = sum
aggregation_options = sum
aggregation_mutate_rate = 0
compatibility_disjoint_coefficient = 1
compatibility_weight_coefficient = 0.4
conn_add_prob = 0.3
conn_delete_prob = 0
node_add_prob = 0.03
node_delete_prob = 0
enabled_default = True
enabled_mutate_rate = 0
{attributes}

[DefaultSpeciesSet]
compatibility_threshold = 3

[DefaultStagnation]
species_fitness_func = max
max_stagnation = 15
species_elitism = 2

[DefaultReproduction]
elitism = 1
survival_threshold = 0.2
"""
MUTATING = {"init_mean": 0, "init_stdev": 1, "max_value": 20, "min_value": -20, "mutate_power": 1}
MUTATING |= {"mutate_rate": 0.72, "replace_rate": 0.08}
FIXED = MUTATING | {"init_mean": 1, "init_stdev": 0, "mutate_rate": 0, "replace_rate": 0}


def our_generation(population, rng):
    search = Neat(NetworkShape(tuple("abcdefgh"), ("y",)), NeatSettings(population=population), 1)

    def step():
        networks = search.ask()
        search.tell(np.array([rng.random() for _ in networks])[:, None, None])
        return statistics.fmean(len(one.links) for one in networks), len(search.species_sizes)

    return step


def their_generation(population, rng):
    import neat

    attributes = {"weight": MUTATING, "bias": MUTATING, "response": FIXED}
    lines = [f"{name}_{key} = {value}" for name, table in attributes.items() for key, value in table.items()]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "config")
        path.write_text(PEER_SETTINGS.format(population=population, attributes="\n".join(lines)))
        kinds = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        search = neat.Population(neat.Config(*kinds, str(path)), seed=1)

    def judge(genomes, config):
        for _, genome in genomes:
            neat.nn.FeedForwardNetwork.create(genome, config)
            genome.fitness = rng.random()

    def step():
        search.run(judge, 1)
        sizes = [sum(genome.size()) for genome in search.population.values()]  # a node carries its bias
        return statistics.fmean(sizes), len(search.species.species)

    return step


def speed(options):
    """Making the networks, sorting them into species and breeding, with fitness drawn at random."""
    steps = {"evoarena": our_generation(1000, Random(1)), "neat-python": their_generation(1000, Random(1))}
    seconds, last = {name: [] for name in steps}, {}
    for _ in range(30):
        for name, step in steps.items():
            start = time.process_time()
            last[name] = step()
            seconds[name].append(time.process_time() - start)
    heading("", "Milliseconds a generation", "Weights at the end", "Species at the end")
    for name, (weights, species) in last.items():
        row(name, f"{1000 * statistics.median(seconds[name]):.0f}", f"{weights:.1f}", species)


def main() -> None:
    parts = {part.__name__: part for part in (xor, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--runs", type=int, default=100)
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
