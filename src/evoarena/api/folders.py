"""The folders that long jobs work in."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

from evoarena.api.kinds import PLAYTEST, REPRODUCTION, SWEEP
from evoarena.common.errors import JudgeError
from evoarena.store import RunStore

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
    """None for a single run."""
    with RunStore.open(folder) as store:
        return next(
            (kind for kind in (SWEEP, PLAYTEST, REPRODUCTION) if kind in store.attachment_names()), None
        )
