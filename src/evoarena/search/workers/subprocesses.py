"""Processes on this machine that each lead one long job at a time, and end when their parent does.

`multiprocessing` will not do: it runs a user's script again in each child, and its children outlive a killed
parent, with their runs still locked.
"""

import contextlib
import gc
import logging
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Generator, Iterator, Sequence
from logging.handlers import QueueHandler
from pathlib import Path
from typing import IO, Any, Literal

from evoarena.common import plugins
from evoarena.common.errors import ClusterError
from evoarena.common.extras import hush_dask
from evoarena.search.workers.base import Job, Result, Teller, Workers

_Kind = Literal["result", "error", "told", "log", "end"]

_logger = logging.getLogger("evoarena")


def in_subprocesses(
    open_workers: Callable[[], Workers],
    lead: Callable[[Job, Workers, Teller], Result],
    jobs: Sequence[Job],
    tell: Teller,
    wanted: Callable[[], int],
) -> Generator[Result, None, None]:
    """The results in order, from `wanted()` child processes, each of which calls `open_workers` once.

    A job's error is raised in its turn, so the jobs before it are finished.
    """
    inbox, results, given = queue.SimpleQueue[tuple[_Child, _Kind, Any]](), dict[int, Result](), 0
    idle, busy, errors = list[_Child](), dict[_Child, int](), dict[int, Exception]()
    with contextlib.ExitStack() as cleanup:
        for number in range(len(jobs)):
            while number not in results:
                if number in errors:
                    raise errors[number]
                while not errors and given < len(jobs) and len(busy) < wanted():
                    child = idle.pop() if idle else cleanup.enter_context(_Child(inbox, open_workers, lead))
                    child.send(jobs[given])
                    busy[child], given = given, given + 1
                with contextlib.suppress(queue.Empty):
                    child, kind, content = inbox.get(timeout=1)
                    if kind == "result":
                        results[busy.pop(child)] = content
                        idle.append(child)
                    elif kind == "error":
                        errors[busy.pop(child)] = content
                    else:
                        _pass_on(kind, content, tell)
            yield results.pop(number)


def _pass_on(kind: _Kind, content: Any, tell: Teller) -> None:
    if kind == "told":
        tell(content)
    elif kind == "log":
        _logger.handle(content)
    else:
        raise ClusterError(
            "A process that led one of the runs was killed. What was saved is safe: resume it."
        )


class _Child:
    def __init__(self, inbox: queue.SimpleQueue[Any], open_workers: object, lead: object) -> None:
        command = [sys.executable, "-P", "-c", f"import {__name__} as child; child.serve()"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        environment[plugins.VARIABLE] = os.pathsep.join(plugins.importable())
        self._process: Any = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )
        self._reader = threading.Thread(target=self._read, args=[inbox], daemon=True)
        self._reader.start()
        self.send((open_workers, lead, _logger.getEffectiveLevel()))

    def send(self, content: object) -> None:
        with contextlib.suppress(OSError):  # the reader reports its death
            _write(self._process.stdin, content)

    def _read(self, inbox: queue.SimpleQueue[Any]) -> None:
        for message in _messages(self._process.stdout):
            inbox.put((self, *message))
        inbox.put((self, "end", None))

    def __enter__(self) -> "_Child":
        return self

    def __exit__(self, *exception: object) -> None:
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        self._process.wait()
        self._reader.join()
        self._process.stdout.close()


def serve() -> None:
    """A child's main function."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(100_000)
    orders, writing = queue.SimpleQueue[Any](), threading.Lock()
    to_parent, sys.stdout = sys.stdout.buffer, sys.stderr
    from_parent = os.fdopen(os.dup(0), "rb")
    with Path(os.devnull).open("rb") as nothing:  # on Windows, a wait on standard input blocks loading NumPy
        os.dup2(nothing.fileno(), 0)

    def listen() -> None:
        try:
            for order in _messages(from_parent):
                orders.put(order)
        finally:
            os._exit(0)  # a run survives that at any moment

    def send(kind: _Kind, content: object) -> None:
        with writing, contextlib.suppress(OSError):
            _write(to_parent, (kind, content))

    class Forwarder(QueueHandler):
        def enqueue(self, record: logging.LogRecord) -> None:
            send("log", record)

    threading.Thread(target=listen).start()
    open_workers, lead, level = orders.get()
    _logger.setLevel(level)
    _logger.addHandler(Forwarder(queue.SimpleQueue()))
    hush_dask()
    try:
        plugins.load_from_environment()
        workers = open_workers()
        while True:
            send("result", lead(orders.get(), workers, lambda news: send("told", news)))
    except Exception as error:
        error.add_note(traceback.format_exc())
        send("error", error)


def _write(pipe: IO[bytes], content: object) -> None:
    pipe.write(pickle.dumps(content))
    pipe.flush()


def _messages(pipe: IO[bytes]) -> Iterator[Any]:
    with contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
