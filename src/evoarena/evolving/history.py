"""A run's generations as columns of numbers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evoarena.evolving.kinds.base import Experiment, Traits
from evoarena.search.store import Era, Generation

AGAINST = "best_against_"  # followed by a yardstick's name
NETWORKS = "networks_"  # followed by a column's name, where networks take turns with trees

_OF_A_POPULATION = ("mean_fitness", "mean_score", "diversity", "species")
_SAMPLE = 24  # genomes of a generation that its diversity is measured among


@dataclass(frozen=True)
class History:
    columns: dict[str, NDArray[np.float64]]  # a value for each generation; NaN where there is none

    def __len__(self) -> int:
        return len(self.columns.get("generation", ()))

    @property
    def era_starts(self) -> list[int]:
        """The generations whose scores cannot be compared with those of the one before."""
        return [int(at) + 2 for at in np.flatnonzero(np.diff(self.columns.get("era", [])))]

    def has(self, name: str) -> bool:
        return name in self.columns and not np.isnan(self.columns[name]).all()

    @property
    def yardsticks(self) -> list[str]:
        return [name.removeprefix(AGAINST) for name in self.columns if name.startswith(AGAINST)]


def history_of(generations: Iterable[Generation], settings: Experiment, eras: Sequence[Era]) -> History:
    rows = [_row(generation, settings) for generation in generations]
    for row in rows:
        row["era"] = sum(era.first <= row["generation"] for era in eras)
        if settings.is_networks_turn(int(row["generation"])):
            row |= {NETWORKS + name: row.pop(name) for name in _OF_A_POPULATION} | {"mean_size": np.nan}
    names = dict.fromkeys(name for row in rows for name in row)
    return History({name: np.array([row.get(name, np.nan) for row in rows], float) for name in names})


def _row(generation: Generation, settings: Experiment) -> dict[str, float]:
    summary, forms, has_sizes = generation.summary, generation.canonical, generation.has_sizes
    count = min(_SAMPLE, len(forms))
    sample = [forms[at * len(forms) // count] for at in range(count)]
    return {
        "generation": summary.number,
        "seconds": summary.seconds,
        "best_fitness": summary.best_fitness,
        "mean_fitness": summary.mean_fitness,
        "mean_score": float(generation.statistics["win"].mean()) if settings.trained_against else np.nan,
        **{AGAINST + name: means["win"] for name, means in generation.yardsticks.items()},
        "best_size": generation.sizes[generation.best] if has_sizes else np.nan,
        "mean_size": float(np.mean(generation.sizes)) if has_sizes else np.nan,
        "diversity": diversity(list(map(settings.traits, sample))),
        "species": len(generation.species) or np.nan,
    }


def diversity(genomes: Sequence[Traits]) -> float:
    """How far genomes are apart, from 0 for twins to 1: the mean over pairs of sum |a-b| / sum (|a|+|b|)."""
    from scipy.spatial.distance import pdist  # slow to import

    columns = {name: at for at, name in enumerate(dict.fromkeys(name for one in genomes for name in one))}
    if len(genomes) < 2 or not columns:
        return 0.0
    table = np.zeros((len(genomes), len(columns)))
    for row, traits in enumerate(genomes):
        table[row, [columns[name] for name in traits]] = list(traits.values())
    sizes, (one, other) = np.abs(table).sum(axis=1), np.triu_indices(len(genomes), 1)
    return float(np.mean(pdist(table, "cityblock") / np.maximum(sizes[one] + sizes[other], 1e-300)))
