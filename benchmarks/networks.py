"""NEAT by itself: XOR, and the time that its own work takes beside neat-python's.

The second needs `pip install neat-python`.
"""

import argparse
import statistics

import numpy as np
from tables import estimate, heading, row

from evoarena.evolution.neat import Neat, NeatSettings, Shape
from evoarena.networks.running import outputs_of

XOR = Shape(("a", "b", "bias"), ("a_xor_b",))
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


def main() -> None:
    parts = {part.__name__: part for part in (xor,)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--runs", type=int, default=100)
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
