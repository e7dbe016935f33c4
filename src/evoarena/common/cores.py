"""How many processor cores this process may use."""

import os


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)  # only on Linux, where it honours a batch job's share
    return len(affinity(0)) if affinity else os.cpu_count() or 1
