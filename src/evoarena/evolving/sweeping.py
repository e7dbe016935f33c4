"""Sweeps: a run for each combination of some settings and each seed, with a summary of them all.

A sweep's own store holds only its list of runs and their inputs. Each run is an ordinary one, in a subfolder.
"""

import hashlib
import itertools
import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evoarena.common import plugins
from evoarena.common.errors import ClusterError, InputError, JudgeError
from evoarena.evolving.experiment import LoadedExperiment, read_experiment
from evoarena.evolving.grid import SweepGrid, grid_of, values_text
from evoarena.evolving.inputs import Inputs, inputs_for, inputs_in
from evoarena.evolving.kinds.base import GivenJudge
from evoarena.evolving.results import Run
from evoarena.evolving.running import Watcher, open_workers_for, report_if_wanted, run_to_end
from evoarena.evolving.summary import Combination, summed_up, write_tables
from evoarena.search.loop import Progress, check_total, is_final, retest
from evoarena.search.store import FILE_NAME, RunStore, check_free
from evoarena.search.store.jobs import SWEEP, kind_of, resumable, unused_folder
from evoarena.search.workers import Scheduler, Threads, Workers

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sweep:
    folder: Path
    seeds: list[int]
    combinations: list[Combination]
    digest: str
    report: Path | None  # its page, if one was asked for


@dataclass(frozen=True)
class _SweepRun:
    """What a worker needs to make one run of a sweep."""

    folder: Path
    title: str
    inputs: Mapping[str, str]  # the names under which the sweep keeps the run's attachments
    seed: int
    judge: GivenJudge
    may_retest: bool  # whether its score may have to be measured anew, to be comparable with the others'


def sweep(
    experiment: str | Path,
    *,
    out: str | Path | None = None,
    changes: Mapping[str, Any] | None = None,
    judge: GivenJudge = None,
    workers: int | None = None,
    scheduler: Scheduler = None,
    report: bool = True,
    progress: Watcher | None = None,
) -> Sweep:
    """Run an experiment's `[sweep]`, which `changes` such as {"sweep.mutation": [0.1, 0.5]} add to."""
    file = read_experiment(str(experiment))
    grid = grid_of(file, changes or {})
    if out is not None:
        check_free(Path(out))
    with open_workers_for(judge, workers, scheduler) as pool:
        attachments = _attachments(grid, judge)
        folder = unused_folder(f"{file.path.stem}-sweep") if out is None else Path(out)
        with RunStore.create(folder, attachments) as store, resumable(folder):
            return _run_all(store, judge, pool, report, progress)


def resume_sweep(
    run: str | Path,
    *,
    generations: int | None = None,
    judge: GivenJudge = None,
    workers: int | None = None,
    scheduler: Scheduler = None,
    report: bool = True,
    progress: Watcher | None = None,
) -> Sweep:
    """Finish a sweep, or take all its runs on to a total of `generations`."""
    if kind_of(folder := Path(run)) != SWEEP:
        raise InputError(f"{folder}: is no sweep. Call evoarena.resume in place of resume_sweep.")
    with open_workers_for(judge, workers, scheduler) as pool, RunStore.open(folder, write=True) as store:
        if generations is not None:
            if "stop.generations" in json.loads(store.attachment(SWEEP))["combinations"][0]["settings"]:
                raise InputError(
                    f"{folder}: the sweep compares numbers of generations. Resume it without a total."
                )
            check_total(store.folder, generations, max(_generations_done(store.folder), default=0))
            store.open_search(generations, None)
        with resumable(store.folder):
            return _run_all(store, judge, pool, report, progress)


def _attachments(grid: SweepGrid, judge: GivenJudge) -> dict[str, bytes]:
    """The sweep's plan and inputs, for its store. What combinations share is kept once, under its hash."""
    kept: dict[str, bytes] = {}
    cells = []
    for values, loaded in grid.cells:
        inputs, names = _usable_inputs(values, loaded, judge), {}
        for name, data in inputs.attachments().items():
            names[name] = hashlib.sha256(data).hexdigest()
            kept[names[name]] = data
        cells.append({"settings": values, "inputs": names})
    return kept | {SWEEP: json.dumps({"seeds": grid.seeds, "combinations": cells}).encode()}


def _usable_inputs(values: Mapping[str, Any], loaded: LoadedExperiment, judge: GivenJudge) -> Inputs:
    try:
        inputs = inputs_for(loaded, judge)
        inputs.check()
    except InputError as error:
        place = values_text(values) or "any seed"
        raise InputError(f"{loaded.source}, in the sweep at {place}: {error}") from None
    return inputs


def _generations_done(folder: Path) -> Iterator[int]:
    for path in folder.glob(f"*/{FILE_NAME}"):
        with RunStore.open(path.parent) as store:
            yield store.generations_done()


def _is_settled(store: RunStore, count: int) -> bool:
    """Whether all `count` runs have ended and one scorer tested them, be it the present one or not."""
    scorers = []
    for path in store.folder.glob(f"*/{FILE_NAME}"):
        with RunStore.open(path.parent) as run:
            scorers += [run.tested_by().key] if is_final(run, store.total()) else []
    return len(scorers) >= count and len(set(scorers)) == 1


def _run_all(
    store: RunStore, judge: GivenJudge, pool: Workers, report: bool, progress: Watcher | None
) -> Sweep:
    """Finish all runs, seed by seed, so that a sweep that is cut short covers every combination alike."""
    plan = json.loads(store.attachment(SWEEP))
    seeds, cells = plan["seeds"], plan["combinations"]
    runs: list[list[Run]] = [[] for _ in cells]
    may_retest = not _is_settled(store, len(seeds) * len(cells))
    jobs = [
        _SweepRun(
            store.folder / f"{index + 1:0{len(str(len(cells)))}}-seed-{seed}",
            f"Run {number} of {len(seeds) * len(cells)}: {values_text(cell['settings'] | {'seed': seed})}",
            cell["inputs"],
            seed,
            judge,
            may_retest,
        )
        for number, (seed, (index, cell)) in enumerate(itertools.product(seeds, enumerate(cells)), start=1)
    ]

    def tell(step: Progress[Any]) -> None:
        """Pass a step on, and drop the answer: runs that end early could not be compared."""
        if progress:
            progress(step)

    # A function or a plugin of a script or a notebook may exist in no other process.
    is_local = callable(judge) or len(plugins.importable()) < len(plugins.LOADED)
    run_all = pool.one_by_one if is_local and isinstance(pool, Threads) else pool.side_by_side
    try:
        with closing(run_all(_finished, jobs, tell)) as finished:
            for number, run in enumerate(finished):
                runs[number % len(cells)].append(run)
    except (ClusterError, JudgeError):
        raise
    except InputError as error:
        raise InputError(f"{error}\nA sweep's settings are fixed: to change them, start a new one.") from None
    finally:
        summed = (summed_up(cell["settings"], row) for cell, row in zip(cells, runs, strict=True))
        combinations = list(itertools.chain(*summed))
        write_tables(store.folder, seeds, combinations)
    digest = hashlib.sha256(" ".join(run.digest for row in runs for run in row).encode()).hexdigest()
    return Sweep(store.folder, seeds, combinations, digest, report_if_wanted(store.folder, report))


def _finished(job: _SweepRun, pool: Workers, progress: Watcher) -> Run:
    log.info(job.title)
    with RunStore.open(job.folder.parent) as sweep_store:
        total, store = sweep_store.total(), _opened(job, sweep_store)
    with store:
        inputs = inputs_in(store, job.judge)
        if store.generations_done() > (total or inputs.settings.stop.generations):
            log.warning("Warning: %s was taken further than the sweep, which favours its row.", store.folder)
            total = None
        if job.may_retest and is_final(store, total):
            retest(store, inputs.plan, inputs.optimiser(), inputs.settings.judges(inputs.assets, pool))
        return run_to_end(store, inputs, pool, total, progress)


def _opened(job: _SweepRun, sweep_store: RunStore) -> RunStore:
    if (job.folder / FILE_NAME).exists():
        return RunStore.open(job.folder, write=True)
    attachments = {name: sweep_store.attachment(key) for name, key in job.inputs.items()}
    experiment = json.loads(attachments["experiment"]) | {"seed": job.seed}
    return RunStore.create(job.folder, attachments | {"experiment": json.dumps(experiment).encode()})
