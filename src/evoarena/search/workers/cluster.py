"""Jobs on a Dask cluster, in batches. Dask places them, and repeats those of a worker that is lost."""

import asyncio
import collections
import itertools
import math
import pickle
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent import futures
from dataclasses import dataclass
from functools import partial
from typing import Any

from distributed import KilledWorker, Security
from distributed.comm import CommClosedError

from evoarena.common.cores import usable_cores
from evoarena.common.errors import ClusterError, InputError
from evoarena.common.release import release_with_plugins
from evoarena.search.workers.base import Job, Result, Teller, Workers
from evoarena.search.workers.connection import SchedulerConnection
from evoarena.search.workers.packing import packed
from evoarena.search.workers.remote import Done, Lacking, run_batch
from evoarena.search.workers.subprocesses import in_subprocesses

SHORTEST = 0.04  # s of a batch, so that Dask's own cost vanishes in it
LONGEST = 2.0  # s of a batch, so that a lost one costs little
SCHEDULER_SECONDS = 0.002  # that we allow it for a batch
_FIRST_BATCH = 4  # jobs, until one has been timed
_BATCHES_EACH = 2  # under way for each thread, so that none waits for its next
_LOOK_AHEAD = 100_000  # jobs
_THREADS_A_CHILD = 8  # of the cluster, which one child process can keep busy
_MOST_PARCELS = 64  # that the cluster holds for workers yet to ask


@dataclass
class _Batch:
    size: int
    data: bytes
    parcels: dict[str, bytes]
    results: list[Any] | None = None


class Cluster(Workers):
    def __init__(self, link: SchedulerConnection, sharers: int = 1) -> None:
        """`sharers` processes feed the cluster at once, this one included."""
        self._link, self._sharers = link, sharers
        self._job_seconds: float | None = None
        self._sent: dict[str, Any] = {}  # Dask's future for each parcel
        self._executor = link.client.get_executor(pure=False)
        self.count = max(link.threads, 1)

    def close(self) -> None:
        self._sent.clear()
        self._link.close()

    def map(self, work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        source, waiting, batches = iter(jobs), collections.deque[Job](), collections.deque[_Batch]()
        running: dict[futures.Future[Done | Lacking], _Batch] = {}
        try:
            while True:
                waiting.extend(itertools.islice(source, _LOOK_AHEAD - len(waiting)))
                while waiting and len(running) < _BATCHES_EACH * self.count:
                    size = self._batch_size(len(waiting))
                    batches.append(_Batch(size, *packed((work, [waiting.popleft() for _ in range(size)]))))
                    running[self._submit(batches[-1])] = batches[-1]
                if not batches:
                    return
                self._collect(running)
                while batches and (results := batches[0].results) is not None:
                    batches.popleft()
                    yield from results
        finally:
            for future in running:
                future.cancel()

    def side_by_side(
        self, lead: Callable[[Job, Workers, Teller], Result], jobs: Iterable[Job], tell: Teller
    ) -> Generator[Result, None, None]:
        """Run each long job in a process of its own, as breeding holds the GIL; more as the cluster grows."""

        def wanted() -> int:
            self._link.watch(0)
            return min(2 + self._link.threads // _THREADS_A_CHILD, 2 * usable_cores())

        listed = list(jobs)
        if len(listed) == 1:
            return self.one_by_one(lead, listed, tell)
        joining = partial(_joined, self._link.address, self._link.client.security, min(wanted(), len(listed)))
        return in_subprocesses(joining, lead, listed, tell, wanted)

    def _batch_size(self, left: int) -> int:
        """The number of jobs in the next batch. It shrinks at the end, so that workers finish together."""
        share = math.ceil(left * self._sharers / (_BATCHES_EACH * self.count))
        if self._job_seconds is None:
            return min(share, _FIRST_BATCH, left)
        # Shorter batches would occupy more threads than the scheduler can hand them out to.
        bearable = math.sqrt(self._sharers * left * self._job_seconds * SCHEDULER_SECONDS)
        least, most = (
            math.ceil(seconds / self._job_seconds) for seconds in (max(SHORTEST, bearable), LONGEST)
        )
        return min(max(share, least), most, left)

    def _submit(self, batch: _Batch, lacking: Lacking | None = None) -> futures.Future[Done | Lacking]:
        """Hand a batch to Dask. A parcel goes to the cluster once, and from there to workers that lack it."""
        client, executor, parcels = self._link.client, self._executor, {}
        try:
            if lacking:
                executor = client.get_executor(pure=False, workers=[lacking.worker], allow_other_workers=True)
                parcels = {key: self._parcel(key, batch.parcels[key]) for key in lacking.broadcast}
            future: futures.Future[Done | Lacking] = executor.submit(
                run_batch, release_with_plugins(), batch.data, list(batch.parcels), parcels
            )
        except Exception:
            if client.status != "running":
                raise self._link.lost() from None
            raise
        return future

    def _parcel(self, key: str, data: bytes) -> Any:
        """A broadcast's pickle, as a task that Dask can repeat; scattered data dies with its worker."""
        if key not in self._sent:
            self._sent[key] = self._link.client.submit(bytes, data, key=f"parcel-{key}")
            if len(self._sent) > _MOST_PARCELS:
                del self._sent[next(iter(self._sent))]
        return self._sent[key]

    def _collect(self, running: dict[futures.Future[Done | Lacking], _Batch]) -> None:
        """Wait for an answer, or for more workers."""
        since, count, done = time.monotonic(), self.count, set[futures.Future[Done | Lacking]]()
        while not done and self.count <= count:
            done, _ = futures.wait(running, 1, futures.FIRST_COMPLETED)
            self._link.watch(0 if done else time.monotonic() - since)
            self.count = max(self._link.threads, 1)
        for future in done:
            batch, answer = running.pop(future), self._answer(future)
            if isinstance(answer, Lacking):
                running[self._submit(batch, answer)] = batch
            else:
                batch.results = pickle.loads(answer.results)
                self._job_seconds = max(answer.seconds / batch.size, 1e-6)

    def _answer(self, future: futures.Future[Done | Lacking]) -> Done | Lacking:
        try:
            return future.result()
        except (futures.CancelledError, asyncio.CancelledError, CommClosedError, ConnectionError):
            raise self._link.lost() from None
        except KilledWorker as error:
            raise ClusterError(
                f"Several workers died over the same matches, the last at {error.last_worker.address}. "
                "Look in their logs, and give them more memory if it ran out. What was saved is safe."
            ) from None
        except InputError:
            raise
        except Exception:
            self._link.check_scheduler()
            self._link.check_workers()
            raise


def _joined(address: str, security: Security, sharers: int) -> Cluster:
    return Cluster(SchedulerConnection(address, security, checks=False), sharers)
