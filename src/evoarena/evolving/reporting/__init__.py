"""Reports of runs, finished or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.common.ledger import Ledger, save
from evoarena.common.text import write_file
from evoarena.evolving.contrasts import Contrast, contrasts_of
from evoarena.evolving.files import csv_text
from evoarena.evolving.groups import grouped, snapshots_in
from evoarena.evolving.results import RunSnapshot
from evoarena.pages.replay_file import page_path
from evoarena.search.store.jobs import REPORT_FILE

HISTORY_TABLE = "history.csv"
COMPARISONS_TABLE = "comparisons.csv"


@dataclass(frozen=True)
class Report:
    report: Path
    files: list[Path]  # the plots and the history


def report(runs: str | Path | Sequence[str | Path], *, out: str | Path | None = None) -> Report:
    """A page on one run, or on several side by side. A sweep stands for its runs.

    Without `out`, that of one folder goes into it, and any other into the present one. A page that is
    there already stays, unless it is an earlier one of the same runs: the new one then gets a number.
    """
    from evoarena.evolving.reporting import several, single  # Matplotlib is slow to import
    from evoarena.pages.plots.canvas import styled

    folders = [Path(runs)] if isinstance(runs, str | Path) else list(map(Path, runs))
    if not folders:
        raise InputError("There is no run to report on. Give the folder of one.")
    path = None if out is None else page_path(out)
    snapshots = snapshots_in(folders)
    contrasts = contrasts_of(groups := grouped(snapshots))
    path = path or (folders[0] if len(folders) == 1 else Path()) / REPORT_FILE
    with styled():
        document = (
            single.document(snapshots[0])
            if len(snapshots) == 1
            else several.document(snapshots, groups, contrasts)
        )
    files: dict[str, str | bytes] = {HISTORY_TABLE: _history_text(snapshots)}
    if contrasts:
        files[COMPARISONS_TABLE] = csv_text(Contrast._fields, contrasts)
    for plot in document.plots:
        files |= {f"{plot.name}.svg": plot.svg, f"{plot.name}.png": plot.png}
    if out is None:
        source = "" if len(folders) == 1 else repr(sorted(folder.resolve() for folder in folders))
        path = save(path, document.html(), source)
    else:
        write_file(path, document.html())
    beside = path.with_name(f"{path.stem}-files")
    saved = [save(beside / name, data) for name, data in files.items()]
    Ledger(beside).remove_all_but(saved)
    return Report(path, saved)


def _history_text(snapshots: Sequence[RunSnapshot]) -> str:
    names = list(dict.fromkeys(["generation", *(name for one in snapshots for name in one.history.columns)]))
    rows = (
        [str(one.folder), one.settings.seed, *(_cell(one, name, row) for name in names)]
        for one in snapshots
        for row in range(len(one.history))
    )
    return csv_text(["run", "seed", *names], rows)


def _cell(snapshot: RunSnapshot, name: str, row: int) -> float | None:
    value = float(snapshot.history.columns[name][row]) if name in snapshot.history.columns else None
    return None if value is None or value != value else int(value) if value.is_integer() else value
