"""The connection to a Dask scheduler, and what its failures mean to a user."""

import asyncio
import contextlib
import logging
import math
import threading
import time
from concurrent.futures import Future
from typing import Any

from distributed import Client, Security

from evoarena.common.errors import ClusterError
from evoarena.common.release import release_with_plugins
from evoarena.search.workers.remote import check_release

# All in seconds.
_CONNECTING = 5
_FIRST_WORKER = 10  # for which a command waits, since it may have been started together with its workers
_ANSWERING = 30  # after which a scheduler counts as lost
_COUNTING = 2  # between counts of the workers
_REMINDING = 60  # between notices of the same wait
_QUIET = 10  # without a result or an answer, before the first notice

log = logging.getLogger(__name__)


class SchedulerConnection:
    """A connection to a Dask scheduler.

    A user's own `Client` stays open, and may begin without workers, which may be started on demand.
    """

    def __init__(
        self, scheduler: str | Client, security: Security | None = None, checks: bool = True
    ) -> None:
        self._is_ours = isinstance(scheduler, str)
        self.client: Any = _connected(scheduler, security) if isinstance(scheduler, str) else scheduler
        if not isinstance(self.client, Client) or self.client.asynchronous or self.client.status != "running":
            raise ClusterError(
                "The scheduler must be an address, or an open and blocking distributed.Client."
            )
        self.address: str = self.client.scheduler.address
        self.threads, self._counted, self._noticed = 0, -math.inf, -math.inf
        try:
            self.watch(0)
            if checks:
                self._await_a_worker()
                self.check_workers()
        except BaseException:
            self.close()
            raise

    def watch(self, waited: float) -> None:
        """Count the workers, and say why there is a wait, if no result has come for that many seconds."""
        if time.monotonic() < self._counted + _COUNTING:
            return
        self.threads, self._counted = self._count(), time.monotonic()
        if not self.threads:
            self._notice(f"The scheduler at {self.address} has no workers. Waiting for one to join.")
        elif waited > _QUIET:
            self._notice(
                f"No worker has sent a result for {waited:.0f} s. A new one compiles for up to a minute; "
                "one that hangs loses its matches to the others after the scheduler's worker-ttl."
            )

    def check_scheduler(self) -> None:
        self._count()

    def check_workers(self) -> None:
        """Refuse workers of another release.

        One that is silent or joins later is checked with its batches.
        """
        answers: dict[str, object] = {}
        with contextlib.suppress(OSError):
            answers = self._ask(
                _CONNECTING, self.client.run, check_release, release_with_plugins(), on_error="return"
            )
        for address, answer in answers.items():
            if isinstance(answer, ClusterError):
                raise answer
            if isinstance(answer, ImportError | AttributeError):
                raise ClusterError(
                    f"The worker at {address} cannot load evoarena ({answer}). "
                    f"Install {release_with_plugins()} there and restart the worker, or stop it."
                )

    def lost(self) -> ClusterError:
        return ClusterError(
            f"Lost the scheduler at {self.address}. What was saved is safe: "
            "resume it when the scheduler is back, or without one."
        )

    def close(self) -> None:
        if self._is_ours:
            with contextlib.suppress(OSError):
                self.client.close(timeout=2)

    def _await_a_worker(self) -> None:
        deadline = time.monotonic() + _FIRST_WORKER
        while self._is_ours and not self.threads:
            if time.monotonic() > deadline:
                raise ClusterError(
                    f"The scheduler at {self.address} has no workers. "
                    f"Start one with: dask worker {self.address}"
                )
            time.sleep(0.2)
            self.threads = self._count()

    def _count(self) -> int:
        for _ in range(_ANSWERING // _QUIET):
            if self.client.status != "running":
                break
            try:
                return sum(self._ask(_QUIET, self.client.nthreads).values())
            except TimeoutError:
                log.warning("The scheduler at %s does not answer.", self.address)
            except (Exception, asyncio.CancelledError):  # a client that is closing fails in many ways
                break
        raise self.lost()

    def _ask(self, seconds: float, question: Any, *arguments: Any, **options: Any) -> Any:
        return self.client.sync(question, *arguments, callback_timeout=seconds, **options)

    def _notice(self, text: str) -> None:
        if time.monotonic() > self._noticed + _REMINDING:
            self._noticed = time.monotonic()
            log.warning(text)


class _OurClient(Client):  # type: ignore[misc]
    def __del__(self) -> None:
        """Do nothing. Dask's own method would delay the exit and print a traceback if it never connected."""


def _connected(address: str, security: Security | None) -> Client:
    example = "Give the one that dask scheduler prints, such as tcp://HOST:8786."
    if not address.strip():  # Dask would start a cluster of its own
        raise ClusterError(f"The scheduler's address is empty. {example}")
    connection = Future[Client]()

    def connect() -> None:
        try:
            connection.set_result(
                _OurClient(address.strip(), timeout=_CONNECTING, security=security, set_as_default=False)
            )
        except Exception as error:
            connection.set_exception(error)

    threading.Thread(target=connect, daemon=True).start()  # Dask would wait for ever on a silent listener
    try:
        return connection.result(_CONNECTING + 1)
    except OSError:
        raise ClusterError(
            f"No scheduler answers at {address}. Start one with 'dask scheduler --host 127.0.0.1', "
            "or check the address, the firewall and Dask's TLS settings."
        ) from None
    except (ValueError, TypeError, RuntimeError) as error:
        raise ClusterError(
            f"Cannot connect to '{address}' ({error}). Check Dask's TLS settings and the address. {example}"
        ) from None
