"""Starting and resuming runs."""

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
from evoarena.evolving.files import write_results
from evoarena.evolving.grid import asks_for_sweep
from evoarena.evolving.inputs import AnyInputs, inputs_for, inputs_in
from evoarena.evolving.own_inputs import GivenJudge
from evoarena.evolving.results import Run, run_from
from evoarena.search import loop as experiments
from evoarena.search.loop import Progress, read_outcome
from evoarena.search.store import RunStore, check_free
from evoarena.search.store.jobs import PLAYTEST, REPORT_FILE, SWEEP, kind_of, resumable, unused_folder
from evoarena.search.workers import Scheduler, Workers, open_workers
from evoarena.sim.bots.bot import Bot, bot_file_text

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
    if out is not None:
        check_free(Path(out))
    with open_workers_for(judge, workers, scheduler) as pool:
        inputs.check()
        folder = unused_folder(f"{file.path.stem}-{inputs.map_name}") if out is None else Path(out)
        with RunStore.create(folder, inputs.attachments()) as store, resumable(folder):
            run = carry_on(store, inputs, pool, None, progress)
            return replace(run, report=page_on(folder, report))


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
        done = carry_on(store, inputs_in(store, judge), pool, generations, progress)
        return replace(done, report=page_on(store.folder, report))


def open_workers_for(judge: GivenJudge, workers: int | None, scheduler: Scheduler) -> Workers:
    """A user's function may not be safe in several threads, so it gets one unless they ask for more."""
    return open_workers(
        1 if callable(judge) and workers is None and scheduler is None else workers, scheduler
    )


def page_on(folder: Path, is_wanted: bool) -> Path | None:
    if not is_wanted and (folder / REPORT_FILE).exists():
        log.warning("The report may be out of date. Renew it with: %s", command_line("report", folder))
    return reporting.report(folder).report if is_wanted else None


def carry_on(
    store: RunStore,
    inputs: AnyInputs,
    pool: Workers,
    total: int | None,
    progress: Watcher | None,
) -> Run:
    settings, plan = inputs.settings, inputs.plan
    judges, optimiser = inputs.judges(pool), inputs.optimiser()

    def tell(step: Progress[Any]) -> object:
        return progress and progress(replace(step, best=inputs.bot_from(optimiser.encode(step.best), "best")))

    if not Ledger(store.folder).exists and (ended := read_outcome(store, lambda data: data)):
        write_results(run_from(store, ended, inputs))  # while it can still be told which files were edited
    experiments.evolve(
        store, plan, optimiser, judges, total=total, canonical=settings.canonical, progress=tell
    )
    outcome = read_outcome(store, lambda data: data)
    assert outcome is not None
    run = run_from(store, outcome, inputs)
    if isinstance(run.champion, Bot):
        store.keep_champion_text(bot_file_text(run.champion))
    return write_results(run)
