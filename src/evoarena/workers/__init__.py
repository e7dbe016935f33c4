"""Running many independent jobs on all cores."""

from evoarena.workers.threads import Threads

__all__ = ["Threads"]
