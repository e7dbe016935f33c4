"""Sweeps: a run for each combination of some settings and each seed, with a summary of them all.

A sweep's own store holds only its list of runs and their inputs. Each run is an ordinary one, in a subfolder.
"""

import hashlib
import json
import logging
from collections.abc import Iterator, Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from evoarena.api.estimates import Mean, mean_of
from evoarena.api.evolving import Watcher, carry_on, resumable, unused_folder
from evoarena.api.experiment import read_experiment
from evoarena.api.files import MEASURES, measures_of, write_csv
from evoarena.api.grid import Grid, grid_of, value_text, values_text
from evoarena.api.inputs import Inputs
from evoarena.api.kinds import SWEEP
from evoarena.api.results import Run
from evoarena.common.errors import InputError
from evoarena.experiments import check_total
from evoarena.store import FILE_NAME, RunStore, check_free
from evoarena.workers import Threads

SUMMARY_TABLE = "summary.csv"
RUNS_TABLE = "runs.csv"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Combination:
    """The champions of one combination of settings, averaged over the seeds."""

    settings: dict[str, Any]  # the swept ones, by key
    runs: list[Run]  # in the order of the seeds
    score: Mean
    frag_ratio: Mean | None
    training_matches: float


@dataclass(frozen=True)
class Sweep:
    folder: Path
    seeds: list[int]
    combinations: list[Combination]
    digest: str


def sweep(
    experiment: str | Path,
    *,
    out: str | Path | None = None,
    changes: Mapping[str, Any] | None = None,
    workers: int | None = None,
    progress: Watcher | None = None,
) -> Sweep:
    """Run an experiment's `[sweep]`, which `changes` such as {"sweep.mutation": [0.1, 0.5]} add to."""
    file = read_experiment(str(experiment))
    grid = grid_of(file, changes or {})
    if out is not None:
        check_free(Path(out))
    with Threads(workers) as threads:
        attachments = _attachments(grid)
        folder = unused_folder(f"{file.path.stem}-sweep") if out is None else Path(out)
        with RunStore.create(folder, attachments) as store, resumable(folder):
            return _run_all(store, threads, progress)


def resume_sweep(
    folder: str | Path,
    *,
    generations: int | None = None,
    workers: int | None = None,
    progress: Watcher | None = None,
) -> Sweep:
    """Finish a sweep, or take all its runs on to a total of `generations`."""
    if not is_sweep(Path(folder)):
        raise InputError(f"{folder}: is a single run. Call evoarena.resume in place of resume_sweep.")
    with Threads(workers) as threads, RunStore.open(Path(folder), write=True) as store:
        if generations is not None:
            check_total(store.folder, generations, max(_generations_done(store.folder), default=0))
            store.open_search(generations, None)
        with resumable(store.folder):
            return _run_all(store, threads, progress)


def is_sweep(folder: Path) -> bool:
    with RunStore.open(folder) as store:
        return SWEEP in store.attachment_names()


def _attachments(grid: Grid) -> dict[str, bytes]:
    """An input that several combinations share is kept once, under its hash."""
    kept: dict[str, bytes] = {}
    cells, staged = [], set()
    for values, loaded in grid.cells:
        inputs, names = Inputs.found_for(loaded), {}
        for name, data in inputs.attachments().items():
            names[name] = hashlib.sha256(data).hexdigest()
            kept[names[name]] = data
        inputs.optimiser()  # these two refuse what cannot be run
        if (place := (names["map"], names["rules"])) not in staged:
            inputs.stage()
            staged.add(place)
        cells.append({"settings": values, "inputs": names})
    return kept | {SWEEP: json.dumps({"seeds": grid.seeds, "combinations": cells}).encode()}


def _generations_done(folder: Path) -> Iterator[int]:
    for path in folder.glob(f"*/{FILE_NAME}"):
        with RunStore.open(path.parent) as store:
            yield store.generations_done()


def _run_all(store: RunStore, threads: Threads, progress: Watcher | None) -> Sweep:
    """Seed by seed, so that a sweep that is cut short has tried every combination alike."""
    plan = json.loads(store.attachment(SWEEP))
    seeds, cells = plan["seeds"], plan["combinations"]
    runs: list[list[Run]] = [[] for _ in cells]
    for turn, seed in enumerate(seeds):
        for index, cell in enumerate(cells):
            described = values_text(cell["settings"] | {"seed": seed})
            log.info("Run %d of %d: %s", turn * len(cells) + index + 1, len(seeds) * len(cells), described)
            folder = store.folder / f"{index + 1:0{len(str(len(cells)))}}-seed-{seed}"
            with _opened(folder, store, cell["inputs"], seed) as one:
                inputs = Inputs.kept_in(one)
                runs[index].append(carry_on(one, inputs, inputs.stage(), threads, store.total(), progress))
    digest = hashlib.sha256(" ".join(run.digest for row in runs for run in row).encode()).hexdigest()
    combinations = [_summed_up(cell["settings"], row) for cell, row in zip(cells, runs, strict=True)]
    done = Sweep(store.folder, seeds, combinations, digest)
    _write_tables(done)
    return done


def _opened(folder: Path, sweep_store: RunStore, names: Mapping[str, str], seed: int) -> RunStore:
    if (folder / FILE_NAME).exists():
        return RunStore.open(folder, write=True)
    attachments = {name: sweep_store.attachment(key) for name, key in names.items()}
    attachments["experiment"] = json.dumps(json.loads(attachments["experiment"]) | {"seed": seed}).encode()
    return RunStore.create(folder, attachments)


def _summed_up(settings: dict[str, Any], runs: list[Run]) -> Combination:
    ratios = [run.frag_ratio.ratio for run in runs if run.frag_ratio]
    return Combination(
        settings=settings,
        runs=runs,
        score=mean_of([run.strength.score for run in runs], 0, 1),
        frag_ratio=mean_of(ratios, 0) if len(ratios) == len(runs) else None,
        training_matches=sum(run.training_matches for run in runs) / len(runs),
    )


def _write_tables(done: Sweep) -> None:
    keys, summary, runs = list(done.combinations[0].settings), [], []
    for one in done.combinations:
        values = [v if type(v) in (int, float) else value_text(v) for v in one.settings.values()]
        ratio = astuple(one.frag_ratio) if one.frag_ratio else [None] * 3
        summary.append([*values, len(one.runs), one.training_matches, *astuple(one.score), *ratio])
        for seed, run in zip(done.seeds, one.runs, strict=True):
            counts = seed, run.generations, run.training_matches
            runs.append([run.folder.name, *values, *counts, *measures_of(run.finalists[0])])
    write_csv(done.folder / SUMMARY_TABLE, [*keys, "runs", "training_matches", *MEASURES], summary)
    write_csv(
        done.folder / RUNS_TABLE, ["run", *keys, "seed", "generations", "training_matches", *MEASURES], runs
    )
