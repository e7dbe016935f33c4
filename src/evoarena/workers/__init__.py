"""Running many independent jobs: on this machine's cores, or on a Dask cluster."""

from evoarena.workers.base import Scheduler, Workers
from evoarena.workers.hiring import hire
from evoarena.workers.threads import Threads

__all__ = ["Scheduler", "Threads", "Workers", "hire"]
