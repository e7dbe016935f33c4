"""Choosing between threads and a cluster."""

from evoarena.common.errors import InputError
from evoarena.common.extras import optional_module
from evoarena.workers.base import Scheduler, Workers
from evoarena.workers.threads import Threads


def hire(workers: int | None, scheduler: Scheduler) -> Workers:
    if scheduler is None:
        return Threads(workers)
    if workers is not None:
        raise InputError(
            "workers counts threads on this machine, and a scheduler has its own. Give only one."
        )
    optional_module("distributed", "A scheduler")
    from evoarena.workers.cluster import Cluster
    from evoarena.workers.link import Link

    return Cluster(Link(scheduler))
