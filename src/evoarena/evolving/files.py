"""The files in which runs and sweeps hand over their results."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from evoarena.common.ledger import Ledger, save
from evoarena.evolving.results import FRONT_TABLE, OWN_CHAMPION_FILE, Finalist, Run, file_name_of
from evoarena.games.openarena.characters import archive_of
from evoarena.search.own_game import OwnBot
from evoarena.search.store.jobs import CHAMPION_FILE, FRONT_FOLDER
from evoarena.sim.bots.bot import bot_file_text
from evoarena.sim.bots.game_bot import GameBot

MEASURES = ("score", "score_low", "score_high", "frag_ratio", "frag_ratio_low", "frag_ratio_high")

YARDSTICK_TABLE = "yardsticks.csv"

_OWN_VERSION = 1  # of champion.json
# Release 0.1 kept no ledger. A bot file that nobody has edited since is known by this line and its content.
_OF_RELEASE_0_1 = "# Edit a copy: taking the run further replaces this file.\n"
_FORMULA_SIGNS = ("=", "+", "-", "@")


def write_results(run: Run) -> Run:
    """Gives the run with the names that its finalists' files got."""
    champion, *_ = run.finalists
    if isinstance(champion.bot, OwnBot):
        kept = {"version": _OWN_VERSION, "brain": run.brain, "digest": run.digest, "text": champion.bot.text}
        file = save(run.folder / OWN_CHAMPION_FILE, json.dumps(kept | {"bot": champion.bot.data}) + "\n")
        return replace(run, finalists=[replace(champion, file=file)])
    if champion.side or champion.objectives:
        _save_bot(CHAMPION_FILE, champion, "The champion", run)
    run = replace(
        run, finalists=[_saved(number, one, run) for number, one in enumerate(run.finalists, start=1)]
    )
    if isinstance(brain := champion.bot.brain, GameBot):
        save(run.folder / f"{brain.character.lower()}.pk3", archive_of(brain))
    if champion.objectives:
        _write_front(run)
    if run.yardstick_history:
        rows = enumerate(zip(*run.yardstick_history.values(), strict=True), start=1)
        heading = ["generation", *run.yardstick_history]
        write_csv(run.folder / YARDSTICK_TABLE, heading, ([number, *scores] for number, scores in rows))
    return run


def measures_of(finalist: Finalist) -> list[object]:
    """The cells under `MEASURES`."""
    return [
        *finalist.strength,
        *(finalist.frag_ratio if finalist.frag_ratio else [None] * 3),
    ]


def write_csv(path: Path, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    save(path, csv_text(heading, rows))


def csv_text(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in [heading, *rows])
    return text.getvalue()


def _cell(value: object) -> object:
    """A spreadsheet would take text such as -deaths for a formula of its own, unless an apostrophe leads."""
    if value != value:  # the NaN of a missing interval
        return None
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_SIGNS) else value


def _write_front(run: Run) -> None:
    """An earlier, shorter search may have had a larger front, whose last files go."""
    Ledger(run.folder / FRONT_FOLDER).remove_all_but([finalist.file for finalist in run.finalists])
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


def _saved(number: int, finalist: Finalist, run: Run) -> Finalist:
    title = f"The best of the {finalist.side} population" if finalist.side else "The champion"
    name = file_name_of(number, finalist.side, bool(finalist.objectives))
    file = _save_bot(name, finalist, "On the Pareto front" if finalist.objectives else title, run)
    return replace(finalist, file=file)


def _save_bot(name: str, finalist: Finalist, title: str, run: Run) -> Path:
    assert not isinstance(finalist.bot, OwnBot)
    path, heading = run.folder / name, f"# {title} after {run.generations} generations ({run.digest[:12]}).\n"
    plain = replace(finalist.bot, skill=None, positions=(), home=None)
    if path.is_file() and path.read_bytes() == (heading + _OF_RELEASE_0_1 + bot_file_text(plain)).encode():
        path.unlink()
    return save(path, heading + bot_file_text(finalist.bot))
