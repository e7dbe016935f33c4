"""A program that reads and writes JSON lines as the judge."""

import collections
import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
import textwrap
import threading
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from evoarena.common import fingerprints
from evoarena.search.own_game.judge import NoAnswerError, Request, with_timeout
from evoarena.search.own_game.processes import supervised

_LONGEST_LINE = 1_000_000  # bytes
_LINES_SHOWN = 10  # of its last output, in an error
_GRACE = 2  # s for it to end by itself


@dataclass(frozen=True)
class JudgeProgram:
    """A program as the judge, started for each batch. Its input is a file: some engines read no pipe."""

    command: tuple[str, ...]
    folder: str  # as a Path of one system cannot be unpickled on another
    _stopped: threading.Event = field(default_factory=threading.Event, init=False, compare=False)

    most_at_once = 5000  # requests, among which the cost of starting it is shared

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle it without the event, which cannot be pickled."""
        return JudgeProgram, (self.command, self.folder)

    def fingerprint(self) -> str:
        return fingerprints.of_command(self.command, Path(self.folder))

    def stop(self) -> None:
        """End the running batches. Ctrl-C does not reach the program, which has its own process group."""
        self._stopped.set()

    def answers(self, requests: Sequence[Request], timeout: float) -> Generator[Any, None, None]:
        early, remarks = dict[int, Any](), collections.deque[str](maxlen=_LINES_SHOWN)
        with self._started(requests) as process:
            assert process.stdout
            answers = with_timeout(
                timeout, _answers_in(process.stdout, len(requests), remarks), self._stopped.is_set
            )
            try:
                for number in range(len(requests)):
                    while number not in early:
                        early.update([next(answers, None) or _ended(process)])
                    yield early.pop(number)
            except NoAnswerError as error:
                said = textwrap.indent("\n".join(remarks.copy()), "    ")
                raise NoAnswerError(f"{error} Its last words:\n{said}" if said else str(error)) from None
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE)

    @contextlib.contextmanager
    def _started(self, requests: Sequence[Request]) -> Iterator["subprocess.Popen[bytes]"]:
        with tempfile.TemporaryDirectory(prefix="evoarena-", ignore_cleanup_errors=True) as scratch:
            with (path := Path(scratch, "requests.jsonl")).open("w", newline="\n") as file:
                for number, (bot, seed) in enumerate(requests):
                    print(json.dumps({"id": number, "seed": seed, "bot": bot.data}), file=file)
            with contextlib.ExitStack() as running:
                yield self._process(path, running)

    def _process(self, requests: Path, running: contextlib.ExitStack) -> "subprocess.Popen[bytes]":
        program, *arguments = (
            word.replace("{requests}", str(requests)).replace("{python}", sys.executable)
            for word in self.command
        )
        folder = Path(self.folder) if Path(self.folder).is_dir() else Path.cwd()  # a worker may lack it
        try:
            with requests.open("rb") as file:
                return running.enter_context(
                    supervised([_located(program, folder), *arguments], folder, file)
                )
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise NoAnswerError(f"'{program}' cannot be started in {folder} ({reason}).") from None


def _located(program: str, folder: Path) -> str:
    """The program's path. Windows itself would look neither in the folder nor for endings like .cmd."""
    if Path(program).name == program:
        return shutil.which(program) or program
    beside = folder / program
    return shutil.which(beside.name, path=beside.parent) or (str(beside) if beside.is_file() else program)


def _answers_in(output: IO[bytes], count: int, remarks: collections.deque[str]) -> Iterator[tuple[int, Any]]:
    """Each answer once, with its number. Other lines go to `remarks`, and are no sign of life."""
    awaited = set(range(count))
    with output:
        for raw in iter(lambda: output.readline(_LONGEST_LINE), b""):
            line = raw.decode("utf-8-sig", errors="replace").strip()
            try:
                answer = json.loads(line)
                awaited.remove(answer["id"])
            except (ValueError, KeyError, TypeError, RecursionError):
                remarks.extend([line[:200]] if line else [])
            else:
                yield int(answer["id"]), answer


def _ended(process: "subprocess.Popen[bytes]") -> Any:
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(_GRACE)
    how = "closed its output" if process.returncode is None else f"ended with code {process.returncode}"
    raise NoAnswerError(f"{how} before it answered.")
