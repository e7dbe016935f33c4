"""The files in which runs and sweeps hand over their results."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple
from pathlib import Path

from evoarena.api.folders import CHAMPION_FILE
from evoarena.api.results import FRONT_FOLDER, FRONT_TABLE, Finalist, Run
from evoarena.bots.bot import bot_file_text
from evoarena.bots.game_bot import GameBot
from evoarena.common.text import write_file
from evoarena.games.openarena.characters import archive_of
from evoarena.judges.own import OwnBot

MEASURES = ("score", "score_low", "score_high", "frag_ratio", "frag_ratio_low", "frag_ratio_high")

YARDSTICK_TABLE = "yardsticks.csv"

_OWN_VERSION = 1  # of champion.json
_FORMULA_SIGNS = ("=", "+", "-", "@")


def write_results(run: Run) -> None:
    champion, *_ = run.finalists
    if isinstance(champion.bot, OwnBot):
        kept = {"version": _OWN_VERSION, "brain": run.brain, "digest": run.digest, "text": champion.bot.text}
        if not _is_from(run, champion.file):
            write_file(champion.file, json.dumps(kept | {"bot": champion.bot.data}) + "\n")
        return
    _write_bot(run.folder / CHAMPION_FILE, champion, "The champion", run)
    for finalist in run.finalists:
        if finalist.side:
            _write_bot(finalist.file, finalist, f"The best of the {finalist.side} population", run)
    if run.archive and isinstance(champion.bot.brain, GameBot):
        write_file(run.archive, archive_of(champion.bot.brain))
    if champion.objectives:
        _write_front(run)
    if run.yardstick_history:
        rows = enumerate(zip(*run.yardstick_history.values(), strict=True), start=1)
        heading = ["generation", *run.yardstick_history]
        write_csv(run.folder / YARDSTICK_TABLE, heading, ([number, *scores] for number, scores in rows))


def measures_of(finalist: Finalist) -> list[object]:
    """The cells under `MEASURES`."""
    return [
        *astuple(finalist.strength),
        *(astuple(finalist.frag_ratio) if finalist.frag_ratio else [None] * 3),
    ]


def write_csv(path: Path, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_file(path, csv_text(heading, rows))


def csv_text(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in [heading, *rows])
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would take text such as -deaths for a formula of its own, unless an apostrophe leads."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_SIGNS) else value


def _write_front(run: Run) -> None:
    """An earlier, shorter search may have had a larger front, whose last files go."""
    files = {finalist.file for finalist in run.finalists}
    for path in (run.folder / FRONT_FOLDER).glob("*.bot"):
        if path not in files and path.stem.isdigit() and not _is_from(run, path):
            path.unlink()
    for finalist in run.finalists:
        _write_bot(finalist.file, finalist, "On the Pareto front", run)
    rows = (
        [
            one.file.relative_to(run.folder).as_posix(),
            *one.objectives.values(),
            one.fitness,
            *measures_of(one),
        ]
        for one in run.finalists
    )
    write_csv(run.folder / FRONT_TABLE, ["file", *run.finalists[0].objectives, "fitness", *MEASURES], rows)


def _write_bot(path: Path, finalist: Finalist, title: str, run: Run) -> None:
    """Resuming a finished run leaves the file alone, in case its owner has edited it."""
    heading = (
        f"# {title} after {run.generations} generations ({run.digest[:12]}).\n"
        "# Edit a copy: taking the run further replaces this file.\n"
    )
    assert not isinstance(finalist.bot, OwnBot)
    if not _is_from(run, path):
        write_file(path, heading + bot_file_text(finalist.bot))


def _is_from(run: Run, path: Path) -> bool:
    try:
        return run.digest[:12].encode() in path.read_bytes()
    except OSError:
        return False
