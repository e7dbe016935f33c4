"""A pool of threads. They run side by side because compiled code releases the GIL."""

import collections
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait

from evoarena.common.cores import usable_cores
from evoarena.common.errors import InputError
from evoarena.search.workers.base import Job, Result, Workers

MAX_WORKERS = 1024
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
