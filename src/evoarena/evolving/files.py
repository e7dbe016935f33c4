"""The files in which runs and sweeps hand over their results."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from evoarena.common.ledger import Ledger, save
from evoarena.evolving.finalists import Finalist, RunResult
from evoarena.search.store.jobs import CHAMPION_FILE, FRONT_FOLDER
from evoarena.sim.bots.bot import Bot, bot_file_text

MEASURES = ("score", "score_low", "score_high", "frag_ratio", "frag_ratio_low", "frag_ratio_high")
YARDSTICK_TABLE = "yardsticks.csv"
FRONT_TABLE = "front.csv"

# Release 0.1 kept no ledger. A bot file that nobody has edited since is known by this line and its content.
_OF_RELEASE_0_1 = "# Edit a copy: taking the run further replaces this file.\n"
_FORMULA_SIGNS = ("=", "+", "-", "@")  # with which a spreadsheet's formula may begin


def bot_file_name(number: int, side: str, is_on_front: bool) -> str:
    """The path of a finalist's file within its run. `number` counts from 1."""
    if is_on_front:
        return f"{FRONT_FOLDER}/{number:02}.bot"
    return f"{side}.bot" if side else CHAMPION_FILE


def save_bots(run: RunResult) -> list[Finalist]:
    """Write the finalists' bot files and the run's tables. Gives the finalists with the files they got."""
    champion, finalists = run.finalists[0], []
    if champion.side or champion.objectives:
        _save_bot(CHAMPION_FILE, champion, "The champion", run)
    for number, one in enumerate(run.finalists, start=1):
        title = f"The best of the {one.side} population" if one.side else "The champion"
        name = bot_file_name(number, one.side, bool(one.objectives))
        file = _save_bot(name, one, "On the Pareto front" if one.objectives else title, run)
        finalists.append(replace(one, file=file))
    if champion.objectives:
        _write_front(run.folder, finalists)
    if history := run.yardstick_history:
        rows = zip(range(1, run.generations + 1), *history.values(), strict=True)
        save(run.folder / YARDSTICK_TABLE, csv_text(["generation", *history], rows))
    return finalists


def measures_of(finalist: Finalist) -> list[object]:
    """The cells under `MEASURES`."""
    return [*finalist.strength, *(finalist.frag_ratio or [None] * 3)]


def csv_text(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in [heading, *rows])
    return text.getvalue()


def _cell(value: object) -> object:
    """A value for a CSV file. Text such as -deaths gets an apostrophe, or a spreadsheet would compute it."""
    if value != value:  # the NaN of a missing interval
        return None
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_SIGNS) else value


def _write_front(folder: Path, front: list[Finalist]) -> None:
    """Write the Pareto front's table, and remove the files that an earlier, larger front has left."""
    Ledger(folder / FRONT_FOLDER).remove_all_but([one.file for one in front])
    rows = (
        [one.file.relative_to(folder).as_posix(), *one.objectives.values(), one.fitness, *measures_of(one)]
        for one in front
    )
    save(folder / FRONT_TABLE, csv_text(["file", *front[0].objectives, "fitness", *MEASURES], rows))


def _save_bot(name: str, finalist: Finalist, title: str, run: RunResult) -> Path:
    assert isinstance(finalist.bot, Bot)
    path, heading = run.folder / name, f"# {title} after {run.generations} generations ({run.digest[:12]}).\n"
    plain = replace(finalist.bot, skill=None, positions=(), home=None)
    if path.is_file() and path.read_bytes() == (heading + _OF_RELEASE_0_1 + bot_file_text(plain)).encode():
        path.unlink()
    return save(path, heading + bot_file_text(finalist.bot))
