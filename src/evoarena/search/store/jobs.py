"""The folders that long jobs work in."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from evoarena.common.errors import InputError, JudgeError
from evoarena.search.store.run import RunStore

# The store of each job that is not a single run has one of these attachments in place of an experiment.
SWEEP = "sweep"
PLAYTEST = "playtest"
REPAIR = "repair"
REPRODUCTION = "reproduction"
_NOT_A_RUN = {
    SWEEP: "is a sweep, not one run. Give one of the runs inside it.",
    PLAYTEST: "is a playtest. Its bots are the files in it, and 'resume' writes its report again.",
    REPAIR: "is a repair, and holds no bots. Give a run.",
    REPRODUCTION: "holds the papers' experiments. Give one of the sweeps or runs inside it.",
}

CHAMPION_FILE = "champion.bot"
FRONT_FOLDER = "front"
REPORT_FILE = "report.html"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, at a time when the run or sweep in `folder` can be resumed."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.folder = folder


@contextlib.contextmanager
def resumable(folder: Path) -> Iterator[None]:
    """Let Ctrl-C and a judge's failure say which folder to resume."""
    try:
        yield
    except KeyboardInterrupt:
        raise Interrupted(folder) from None
    except JudgeError as error:
        error.args = (f"{error}\nAll generations so far are saved. Mend the judge, then resume {folder}.",)
        raise


def unused_folder(name: str) -> Path:
    safe = re.sub(r"[^\w.-]+", "_", name)[:80]
    return next(
        path for number in itertools.count(1) if not (path := Path("runs", f"{safe}-{number}")).exists()
    )


def kind_of(folder: Path) -> str | None:
    """The kind of job in a folder, such as `SWEEP`, or None for a single run."""
    with RunStore.open(folder) as store:
        return next((kind for kind in _NOT_A_RUN if kind in store.attachment_names()), None)


def check_is_run(store: RunStore) -> None:
    for kind in _NOT_A_RUN.keys() & store.attachment_names():
        raise InputError(f"{store.folder}: {_NOT_A_RUN[kind]}")
