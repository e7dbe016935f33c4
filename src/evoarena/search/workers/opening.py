"""Choosing between threads and a cluster."""

from evoarena.common.errors import InputError
from evoarena.common.extras import optional_module
from evoarena.search.workers.base import Scheduler, Workers
from evoarena.search.workers.threads import Threads


def open_workers(workers: int | None, scheduler: Scheduler) -> Workers:
    if scheduler is None:
        return Threads(workers)
    if workers is not None:
        raise InputError(
            "workers counts threads on this machine, and a scheduler has its own. Give only one."
        )
    optional_module("distributed", "A scheduler")
    from evoarena.search.workers.cluster import Cluster
    from evoarena.search.workers.connection import SchedulerConnection

    return Cluster(SchedulerConnection(scheduler))
