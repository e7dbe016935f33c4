import re
from random import Random

import numpy as np
import pytest

from evoarena.search.optimisers.vectors.genes import crossover, mutate, neighbour


def test_crossover_swaps_one_unbroken_run_which_may_lie_anywhere():
    rng, patterns = Random(1), set()
    for _ in range(300):
        daughter, son = crossover(rng, (0.0,) * 5, (1.0,) * 5)
        assert son == tuple(1 - gene for gene in daughter)
        patterns.add("".join(str(int(gene)) for gene in daughter))
    assert all(re.fullmatch("0*1+0*", pattern) for pattern in patterns)
    assert len(patterns) == 5 + 4 + 3 + 2 + 1


def test_mutation_changes_one_gene_which_may_be_any():
    rng = Random(1)
    changed = np.array([mutate(rng, (0.5,) * 4) for _ in range(100)]) != 0.5
    assert set(changed.sum(axis=1)) == {1}
    assert changed.any(axis=0).all()


def test_mutation_shifts_by_up_to_one_either_way_and_clips():
    rng = Random(1)
    genes = np.array([mutate(rng, (0.2,))[0] for _ in range(4000)])
    assert (genes.min(), genes.max()) == (0, 1)
    assert np.mean(genes == 0) == pytest.approx(0.5 * 0.8, abs=0.03)
    assert np.mean(genes == 1) == pytest.approx(0.5 * 0.2, abs=0.02)


def test_a_neighbours_genes_are_normally_distributed_around_the_centre():
    genes = np.array(neighbour(Random(1), (0.4,) * 4000, spread=0.05))
    assert genes.mean() == pytest.approx(0.4, abs=0.003)
    assert np.mean(abs(genes - 0.4) < 0.05) == pytest.approx(0.683, abs=0.025)
    assert np.mean(abs(genes - 0.4) < 0.10) == pytest.approx(0.954, abs=0.015)
