"""A run as it stands, which another process may be taking further."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.evolving.inputs import AnyInputs, inputs_in
from evoarena.evolving.kinds import Experiment
from evoarena.evolving.reporting.history import History, history_of
from evoarena.evolving.results import Run, run_from
from evoarena.search.loop import read_outcome
from evoarena.search.own_game import OwnBot
from evoarena.search.store import FILE_NAME, Era, RunStore, Scorer
from evoarena.search.store.jobs import SWEEP, kind_of
from evoarena.sim.bots.bot import Bot

MOST_RUNS = 1000


@dataclass(frozen=True)
class RunSnapshot:
    folder: Path
    inputs: AnyInputs
    total: int  # generations that it is heading for, or has ended with
    limit: int  # the total that it was last given, which another stopping rule may have cut short
    history: History
    run: Run | None  # once it has finished
    best: Bot | OwnBot | None  # the champion, or else the best of the last generation
    versions: dict[str, str]
    eras: list[Era]
    tested_by: Scorer
    retested_because: str  # what had changed, if a sweep tested its champion again and got other results

    @property
    def settings(self) -> Experiment:
        return self.inputs.settings

    @property
    def breaks(self) -> list[str]:
        """A sentence for each place at which its scores stop being comparable."""
        found = [
            f"Scores up to generation {era.first - 1} cannot be compared with later ones: {era.cause}."
            for era in self.eras[1:]
        ]
        if self.retested_because:
            found.append(
                f"The champion was tested again, and that score cannot be compared with those of its "
                f"training: {self.retested_because}."
            )
        return found


def snapshots_in(folders: Sequence[Path]) -> list[RunSnapshot]:
    """A run that is named twice counts once, and so does a copy of it."""
    runs = {run.resolve(): run for folder in folders for run in _runs_in(folder)}
    if len(runs) > MOST_RUNS:
        raise InputError(f"A report takes at most {MOST_RUNS:,} runs, not {len(runs):,}. Give fewer.")
    distinct: dict[object, RunSnapshot] = {}
    for one in map(snapshot_of, runs.values()):
        distinct.setdefault((one.run.digest, one.settings.model_dump_json()) if one.run else one.folder, one)
    return list(distinct.values())


def _runs_in(folder: Path) -> Iterator[Path]:
    is_sweep = kind_of(folder) == SWEEP
    runs = sorted(path.parent for path in folder.glob(f"*/{FILE_NAME}")) if is_sweep else [folder]
    if not runs:
        raise InputError(f"{folder}: the sweep has not begun a run yet. Resume it first.")
    return iter(runs)


def snapshot_of(folder: Path) -> RunSnapshot:
    with RunStore.open(folder) as store:
        inputs, outcome = inputs_in(store), read_outcome(store, lambda data: data)
        settings, done = inputs.settings, outcome.generations if outcome else store.generations_done()
        generations, is_fixed = itertools.islice(store.generations(), done), bool(settings.trained_against)
        eras, test = store.eras(), store.phase("test")
        history = history_of(generations, settings.traits, is_fixed, settings.is_networks_turn, eras)
        run = run_from(store, outcome, inputs) if outcome else None
        best = run.champion if run else None
        if done and not run:
            last = store.generation(done)
            best = inputs.bot_from(last.canonical[last.best], "")
        limit = store.total() or settings.stop.generations
        total = done if run else limit
        cause = test.result.get("cause", "") if test else ""
        return RunSnapshot(
            folder, inputs, total, limit, history, run, best, store.versions(), eras, store.tested_by(), cause
        )
