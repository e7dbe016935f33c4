"""A run or a sweep as tables of named columns, which pandas and Polars take as they are."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.contests.arguments import check_whole
from evoarena.evolving.contrasts import Contrast, contrasts_of
from evoarena.evolving.grid import value_text
from evoarena.evolving.groups import differing_keys, grouped, settings_of, snapshots_in
from evoarena.evolving.repeating import keyed
from evoarena.evolving.results import Run, RunSnapshot
from evoarena.evolving.sweeping import Sweep
from evoarena.search.own_game import OwnBot
from evoarena.search.store import Arrays, RunStore
from evoarena.search.store.jobs import SWEEP, kind_of
from evoarena.sim.bots.bot import Bot

Table = dict[str, NDArray[Any]]


class StoredRun:
    """A run as it stood when it was opened. Each table is read when it is first used."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._snapshot = RunSnapshot(folder)

    @property
    def settings(self) -> dict[str, Any]:
        """The experiment, by dotted key."""
        return keyed(self._snapshot.settings)

    @property
    def versions(self) -> dict[str, str]:
        """The versions of the software that made it."""
        return self._snapshot.versions

    @property
    def result(self) -> Run | None:
        """What `evolve` gave; None until the run has ended."""
        return self._snapshot.run

    @property
    def generations(self) -> Table:
        """A row for each generation: fitness, size, diversity, seconds and era."""
        columns = self._snapshot.history.columns
        return {
            name: one.astype(int if name in ("generation", "era") else float) for name, one in columns.items()
        }

    @cached_property
    def genomes(self) -> Table:
        """A row for each genome of each generation: its fitness, its size, and its stored `data`."""
        with RunStore.open(self.folder) as store:
            return _joined(
                {
                    "generation": np.full(len(one.sizes), one.summary.number),
                    "genome": np.arange(len(one.sizes)),
                    "fitness": np.array(one.fitness),
                    "size": np.array(one.sizes) if one.has_sizes else np.full(len(one.sizes), np.nan),
                    "data": np.fromiter(one.canonical, object),
                }
                for one in map(store.generation, self._numbers)
            )

    @cached_property
    def matches(self) -> Table:
        """A row for each player of each genome in each match of training, with all its statistics."""
        with RunStore.open(self.folder) as store:
            return _joined(_flat(store.generation(at).statistics, generation=at) for at in self._numbers)

    @cached_property
    def tests(self) -> Table:
        """Rows like those of `matches`, for the test of the finalists. The champion is genome 0."""
        with RunStore.open(self.folder) as store:
            test = store.phase("test")
        return _flat(test.statistics) if test else {}

    def bot(self, generation: int, genome: int) -> Bot | OwnBot:
        """The bot of a row of `genomes`."""
        check_whole("the generation", generation, 1, len(self._numbers))
        with RunStore.open(self.folder) as store:
            genomes = store.generation(int(generation)).canonical
        check_whole("the genome", genome, 0, len(genomes) - 1)
        return self._snapshot.inputs.bot_from(genomes[genome], f"genome {genome} of generation {generation}")

    @property
    def _numbers(self) -> range:
        return range(1, len(self._snapshot.history) + 1)

    def _repr_html_(self) -> str:
        return self._snapshot.html()


class StoredSweep:
    """A sweep as it stood when it was opened."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._snapshots = snapshots_in([folder])

    @cached_property
    def runs(self) -> Table:
        """A row for each run that has ended: its group, swept keys and seed, and its champion's test."""
        keys = differing_keys(self._snapshots)
        return _joined(
            _row(
                {"run": str(one.folder), "group": name}
                | {key: settings_of(one).get(key) for key in keys}
                | {"seed": one.settings.seed, "generations": run.generations}
                | {"training_matches": run.training_matches, "strength": run.strength.score}
                | {f"mean_{statistic}": mean for statistic, mean in run.statistics.items()}
            )
            for name, group in grouped(self._snapshots).items()
            for one in group
            if (run := one.run)
        )

    @cached_property
    def comparisons(self) -> Table:
        """A row for each pair of groups that were tested alike, with the test of their difference."""
        contrasts = contrasts_of(grouped(self._snapshots))
        return {name: np.array([getattr(one, name) for one in contrasts]) for name in Contrast._fields}


def open_run(run: str | Path | Run | Sweep) -> StoredRun | StoredSweep:
    """The tables of a run or of a sweep, finished or not."""
    folder = run.folder if isinstance(run, Run | Sweep) else Path(run)
    return StoredSweep(folder) if kind_of(folder) == SWEEP else StoredRun(folder)


def _row(cells: Mapping[str, Any]) -> Table:
    return {
        name: np.array([one if isinstance(one, int | float) else value_text(one)])
        for name, one in cells.items()
    }


def _flat(statistics: Arrays, **constants: int) -> Table:
    """A row for each genome, trial and member. A statistic named like another column gets an underscore."""
    genomes, trials, *_ = next(iter(statistics.values())).shape
    cubes = {name: values.reshape(genomes, trials, -1) for name, values in statistics.items()}
    places = np.indices(next(iter(cubes.values())).shape).reshape(3, -1)
    index = {name: np.full(places.shape[1], value) for name, value in constants.items()}
    index |= dict(zip(("genome", "trial", "member"), places, strict=True))
    return index | {name + "_" * (name in index): cube.flatten() for name, cube in cubes.items()}


def _joined(parts: Iterable[Mapping[str, NDArray[Any]]]) -> Table:
    """The rows of all parts, in the columns that all have: a later release may count more."""
    listed = list(parts)
    names = [name for name in (listed[0] if listed else ()) if all(name in part for part in listed)]
    return {name: np.concatenate([part[name] for part in listed]) for name in names}
