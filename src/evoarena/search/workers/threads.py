"""A pool of threads. They run side by side because compiled code releases the GIL."""

import collections
import math
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial

from evoarena.common.cores import usable_cores
from evoarena.common.errors import InputError
from evoarena.search.workers.base import Job, Result, Teller, Workers
from evoarena.search.workers.subprocesses import in_subprocesses

MAX_WORKERS = 1024
_MOST_PROCESSES = 16  # for long jobs; each takes some 200 MB
_QUEUED_EACH = 64  # jobs for each thread, which bounds memory however many there are


def _await(future: Future[Result]) -> None:
    """Wait for a result in short steps, since on Windows Ctrl-C cannot end a wait without a limit."""
    while not future.done():
        wait([future], timeout=0.2)


class Threads(Workers):
    def __init__(self, count: int | None = None) -> None:
        self.count = usable_cores() if count is None else count
        if not 1 <= self.count <= MAX_WORKERS:
            raise InputError(
                f"workers is {count}. Give 1 to {MAX_WORKERS}, or leave it out to use every core."
            )
        self._pool = ThreadPoolExecutor(self.count, thread_name_prefix="evoarena")

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def side_by_side(
        self, lead: Callable[[Job, Workers, Teller], Result], jobs: Iterable[Job], tell: Teller
    ) -> Generator[Result, None, None]:
        """Run each long job in a process of its own, as breeding holds the GIL. They share the threads out.

        The jobs that are left over at the end get more threads each.
        """
        left = list(jobs)
        while (at_once := min(self.count, len(left), _MOST_PROCESSES)) > 1:
            share, even = partial(Threads, math.ceil(self.count / at_once)), len(left) - len(left) % at_once
            yield from in_subprocesses(share, lead, left[:even], tell, partial(int, at_once))
            left = left[even:]
        yield from self.one_by_one(lead, left, tell)

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        queued: collections.deque[Future[Result]] = collections.deque()
        batch, failures = _QUEUED_EACH * self.count, list[Exception]()

        def unless_failed(job: Job) -> Result:
            """Run a job unless one has failed, since the queued jobs might each take as long to fail."""
            if failures:
                raise failures[0]
            try:
                return work(job)
            except Exception as error:
                failures.append(error)
                raise

        for job in jobs:
            queued.append(self._pool.submit(unless_failed, job))
            if len(queued) == 2 * batch:
                _await(queued[batch - 1])  # wake once for a batch: each waking takes the GIL from a worker
                yield from (queued.popleft().result() for _ in range(batch))
        if queued:
            _await(queued[-1])
        yield from (future.result() for future in queued)
