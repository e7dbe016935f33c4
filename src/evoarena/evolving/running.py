"""Starting, resuming and repeating runs."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from evoarena.common.errors import InputError
from evoarena.common.ledger import Ledger
from evoarena.common.wording import command_line
from evoarena.evolving import reporting
from evoarena.evolving.experiment import read_experiment
from evoarena.evolving.grid import asks_for_sweep
from evoarena.evolving.inputs import Inputs, inputs_for, inputs_in
from evoarena.evolving.kinds.base import GivenJudge
from evoarena.evolving.results import Run, run_in
from evoarena.search import loop
from evoarena.search.loop import Progress, StopSettings
from evoarena.search.store import RunStore, check_free
from evoarena.search.store.jobs import PLAYTEST, REPORT_FILE, SWEEP, kind_of, resumable, unused_folder
from evoarena.search.workers import Scheduler, Workers, open_workers

Watcher = Callable[[Progress[Any]], object]

log = logging.getLogger(__name__)


def evolve(
    experiment: str | Path = "deathmatch",
    *,
    out: str | Path | None = None,
    changes: Mapping[str, Any] | None = None,
    judge: GivenJudge = None,
    workers: int | None = None,
    scheduler: Scheduler = None,
    report: bool = True,
    progress: Watcher | None = None,
) -> Run:
    """Run a preset or an experiment file. `changes` sets keys, as in {"map": "training", "seed": 2}.

    `progress` is called after each step, and ends the search by returning True. `judge` is for your own game.
    """
    file = read_experiment(str(experiment))
    if asks_for_sweep(file, changes or {}):
        raise InputError(f"{experiment}: a sweep is many runs. Call evoarena.sweep in place of evolve.")
    loaded = file.load(changes or {})
    for key, need in loaded.settings.idle_keys().items():
        if key in loaded.changed:
            log.warning("Warning: %s has no effect without %s.", key, need)
    inputs = inputs_for(loaded, judge)
    name = f"{file.path.stem}-{inputs.assets.name}"
    return _started(inputs, out, name, judge, workers, scheduler, report, progress)


def resume(
    run: str | Path,
    *,
    generations: int | None = None,
    judge: GivenJudge = None,
    workers: int | None = None,
    scheduler: Scheduler = None,
    report: bool = True,
    progress: Watcher | None = None,
) -> Run:
    """Take a run to its end, or on to a total of `generations`."""
    if (kind := kind_of(Path(run))) in (SWEEP, PLAYTEST):
        raise InputError(f"{run}: is a {kind}. Call evoarena.resume_{kind} in place of resume.")
    with (
        open_workers_for(judge, workers, scheduler) as pool,
        RunStore.open(Path(run), write=True) as store,
        resumable(store.folder),
    ):
        done = run_to_end(store, inputs_in(store, judge), pool, generations, progress)
        return replace(done, report=report_if_wanted(store.folder, report))


def repeat(
    run: str | Path,
    *,
    out: str | Path | None = None,
    judge: GivenJudge = None,
    workers: int | None = None,
    scheduler: Scheduler = None,
    report: bool = True,
    progress: Watcher | None = None,
) -> Run:
    """Make a run again from its start, with the experiment, maps, rules and bots that its folder keeps."""
    with RunStore.open(Path(run)) as original:
        inputs, done = inputs_in(original, judge), original.generations_done()
        if run_in(original, inputs) is None:
            raise InputError(f"{run}: has not ended. Finish it first, with: {command_line('resume', run)}")
    settings = inputs.settings.model_copy(update={"stop": StopSettings(generations=done)})
    inputs = replace(inputs, settings=settings, plan=replace(inputs.plan, stop=settings.stop))
    return _started(
        inputs, out, f"{Path(run).resolve().name}-again", judge, workers, scheduler, report, progress
    )


def _started(
    inputs: Inputs,
    out: str | Path | None,
    name: str,
    judge: GivenJudge,
    workers: int | None,
    scheduler: Scheduler,
    report: bool,
    progress: Watcher | None,
) -> Run:
    if out is not None:
        check_free(Path(out))
    with open_workers_for(judge, workers, scheduler) as pool:
        inputs.check()
        folder = unused_folder(name) if out is None else Path(out)
        with RunStore.create(folder, inputs.attachments()) as store, resumable(folder):
            run = run_to_end(store, inputs, pool, None, progress)
            return replace(run, report=report_if_wanted(folder, report))


def open_workers_for(judge: GivenJudge, workers: int | None, scheduler: Scheduler) -> Workers:
    """The workers of a run. A user's function may not be thread-safe, so by default it gets only one."""
    is_unsafe = callable(judge) and workers is None and scheduler is None
    return open_workers(1 if is_unsafe else workers, scheduler)


def report_if_wanted(folder: Path, is_wanted: bool) -> Path | None:
    if not is_wanted and (folder / REPORT_FILE).exists():
        log.warning("The report may be out of date. Renew it with: %s", command_line("report", folder))
    return reporting.report(folder).report if is_wanted else None


def run_to_end(
    store: RunStore, inputs: Inputs, pool: Workers, total: int | None, progress: Watcher | None
) -> Run:
    """Take the run in `store` to its end, and write its bots."""
    settings, plan = inputs.settings, inputs.plan
    judges, optimiser = settings.judges(inputs.assets, pool), inputs.optimiser()

    def tell(step: Progress[Any]) -> object:
        return progress and progress(replace(step, best=inputs.bot_from(optimiser.encode(step.best), "best")))

    if not Ledger(store.folder).exists and (ended := run_in(store, inputs)):
        settings.save(ended)  # a run of release 0.1, while it can still be told which files were edited
    loop.evolve(store, plan, optimiser, judges, total=total, canonical=settings.canonical, progress=tell)
    run = run_in(store, inputs)
    assert run is not None
    store.keep_champion_text(settings.file_text(run.champion))
    return replace(run, finalists=settings.save(run))
