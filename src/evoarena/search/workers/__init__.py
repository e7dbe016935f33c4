"""Running many independent jobs: on this machine's cores, or on a Dask cluster."""

from evoarena.search.workers.base import Scheduler, Workers
from evoarena.search.workers.opening import open_workers
from evoarena.search.workers.threads import Threads

__all__ = ["Scheduler", "Threads", "Workers", "open_workers"]
