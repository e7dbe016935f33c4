"""What Dask costs, how many cores a coordinator could feed, and how a run grows with its size. For Linux."""

import argparse
import gc
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from distributed import Client
from rig import EVOARENA, Rig

import evoarena
from evoarena.search.store import FILE_NAME
from evoarena.search.workers import open_workers
from evoarena.search.workers.cluster import LONGEST, SCHEDULER_SECONDS, SHORTEST

CHANGES = {"map": "openarena:oa_dm1", "generations": 5, "test_matches": 100, "candidates": 4}
SLEEPERS = 200


def timed(home, **workers):
    began = time.perf_counter()
    run = evoarena.evolve(out=tempfile.mkdtemp(dir=home), changes=CHANGES, report=False, **workers)
    return time.perf_counter() - began, run.digest


def overhead(home, options):
    """Threads and workers take turns, after a run of each to warm up."""
    with Rig(home) as rig:
        rig.add_workers("one", "two")
        rounds = [
            (timed(home, workers=2), timed(home, scheduler=rig.address)) for _ in range(options.rounds + 1)
        ]
    assert len({digest for pair in rounds for _, digest in pair}) == 1
    ratios = [near / far for (near, _), (far, _) in rounds[1:]]
    print(f"Two workers over two threads: {statistics.median(ratios):.2f}, of", *(f"{r:.2f}" for r in ratios))


def batches(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def projected(runs, playing, coordinator, batch):
    """The cores in use, as far as the leading processes, the runs' batches and the scheduler each allow."""
    length = min(max((runs * playing * SCHEDULER_SECONDS) ** 0.5, SHORTEST), LONGEST)
    return min(runs * playing / coordinator, runs * playing / length, length / batch)


def costs(home, _):
    """CPU time between the second and the last generation of a run, less what the processes use when idle."""
    with Rig(home) as rig, Client(rig.address) as client:
        rig.add_workers("one", "two")
        processes = [psutil.Process(), *(psutil.Process(one.pid) for one in rig.processes.values())]

        def used():
            return np.array([time.monotonic(), *(sum(one.cpu_times()[:2]) for one in processes)])

        def spent(first, last):
            return (last - first - idle * (last[0] - first[0]))[1:]

        before = used()
        time.sleep(10)
        idle, marks = (used() - before) / 10, []
        run = evoarena.evolve(
            out=home / "run",
            changes=CHANGES | {"generations": 12},
            report=False,
            scheduler=client,
            progress=lambda step: marks.append(used()) if step.phase == "search" else None,
        )
        coordinator, _, *workers = spent(marks[1], marks[-1]) / (len(marks) - 2)
        rig.add_workers("wide", threads=SLEEPERS)  # a busy scheduler bundles its messages
        with open_workers(None, client) as cluster:
            list(cluster.map(time.sleep, [0.1] * SLEEPERS))
            count, before = batches(client), used()
            for _ in range(8):
                list(cluster.map(time.sleep, [0.5] * SLEEPERS))
            batch = spent(before, used())[1] / (batches(client) - count)
    matches, playing = run.training_matches / len(marks), sum(workers)
    print(f"A generation: {matches:.0f} matches, {playing:.1f} CPU-seconds on the workers")
    print(
        f"A match: {1000 * playing / matches:.2f} ms on a worker, {1000 * coordinator / matches:.3f} ms here"
    )
    print(f"A batch: {1000 * batch:.2f} ms in the scheduler")
    print("| Projected cores | These matches | Matches ten times as long |")
    for runs in (1, 16, 128):
        fed = [projected(runs, factor * playing, coordinator, batch) for factor in (1, 10)]
        print(f"| {runs} at once | {fed[0]:.0f} | {fed[1]:.0f} |")


def growth(home, _):
    """With short matches, so that the coordinator's own work is not hidden."""
    print("| Population | Generations | Seconds | Store, MB | Peak MB |")
    for population, generations in ((50, 30), (500, 30), (50, 300)):
        folder = home / f"{population}-{generations}"
        words = f"evolve deathmatch --population {population} --generations {generations} --no-report --json"
        words += " --set seconds=20 --set trials=2 --set test_matches=20 --set candidates=4 --out"
        began = time.perf_counter()
        with tempfile.TemporaryFile() as output:
            process = subprocess.Popen(
                [*EVOARENA, *words.split(), folder], stdout=output, stderr=subprocess.DEVNULL
            )
            usage = os.wait4(process.pid, 0)[2]
            output.seek(0)
            assert json.load(output)["generations"] == generations
        seconds, size = time.perf_counter() - began, (folder / FILE_NAME).stat().st_size / 1e6
        print(f"| {population} | {generations} | {seconds:.1f} | {size:.2f} | {usage.ru_maxrss // 1024} |")


def main():
    gc.set_threshold(100_000)  # as the command line does
    parts = {part.__name__: part for part in (growth, overhead, costs)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    subprocess.run(
        [*EVOARENA, "play", "hunter", "--seconds", "1"], check=True, stdout=subprocess.DEVNULL
    )  # compiles
    for name in options.parts:
        with tempfile.TemporaryDirectory() as home:
            parts[name](Path(home), options)


if __name__ == "__main__":
    main()
