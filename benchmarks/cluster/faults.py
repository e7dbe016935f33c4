"""The fault campaign. Each fault must end in the digest of an unbroken run, at once or after `resume`.

It needs Linux; the disks and the partitions also need root, for namespaces of their own.
"""

import argparse
import contextlib
import functools
import json
import os
import random
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from rig import EVOARENA, PATIENCE, Loopback, Namespaces, Rig, until

from evoarena.common.cache import cache_folder
from evoarena.search.store import FILE_NAME, RunStore


def evolving(preset, generations, *changes):
    small = ["population=12", "seconds=30", "candidates=4", "champion.matches=4", "test_matches=20"]
    settings = [word for change in (*small, *changes) for word in ("--set", change)]
    return ["evolve", preset, "--generations", generations, "--no-report", *settings]


LONGEST_LIFE = 20  # s before a kill, so that one long job takes many
TREES = "trials=2", "pruning_matches=4"
JOBS = {
    "GP": evolving("deathmatch", 30, *TREES),
    "random search": evolving("deathmatch", 30, *TREES, "method=random"),
    "coevolution": evolving("deathmatch", 15, "trials=1", "pruning_matches=4", "coevolve=true", "sample=4"),
    "GA": evolving("team", 15, "trials=1", "method=ga"),
    "GA, in an endless match": evolving("mora-cr-bot", 15),
    "CMA-ES": evolving("team", 15, "trials=1", "method=cmaes"),
    "NSGA-II": evolving("team", 15, "trials=1", "method=nsga2"),
    "NEAT": evolving("dodge", 40),
    "GP and NEAT in turns": evolving(
        "deathmatch-joint", 12, "trials=1", "pruning_matches=4", "neat.population=12"
    ),
    "a sweep": evolving("deathmatch", 8, *TREES, "sweep.seeds=3"),
    "MAP-Elites, in a playtest": ["playtest", "duel", "--game-hours", 20],
}


class FaultError(AssertionError):
    pass


def expect(condition, otherwise):
    if not condition:
        raise FaultError(otherwise)


class Trial:
    """One job, begun and resumed in folders under `home`."""

    def __init__(self, home, job):
        self.home, self._job, self._count, self._started = Path(home), job, 0, []
        self.afresh()
        began = time.monotonic()
        self.unbroken, self.seconds = self._outcome(self.start()), time.monotonic() - began

    def afresh(self, parent=None):
        self._count += 1
        self.folder = (parent or self.home) / f"run {self._count}"
        return self

    def start(self, *flags, there=(), **environment):
        begun = (self.folder / FILE_NAME).exists()
        words = ["resume", self.folder, "--no-report"] if begun else [*self._job, "--out", self.folder]
        command, pipe = [*there, *EVOARENA, *map(str, [*words, *flags]), "--json"], subprocess.PIPE
        self._started.append(
            subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, env=os.environ | environment)
        )
        return self._started[-1]

    def under_way(self, *flags, **options):
        process = self.start(*flags, **options)
        until(lambda: process.poll() is not None or self.generations() >= 3, "three generations")
        expect(process.poll() is None, "it ended before the fault")
        return process

    def generations(self):
        if not (self.folder / FILE_NAME).exists():
            return 0
        with RunStore.open(self.folder) as store:
            return store.generations_done()

    def ends_well(self, process):
        expect((found := self._outcome(process)) == self.unbroken, f"{found} is not {self.unbroken}")

    def is_refused(self, process, words):
        errors = process.communicate(timeout=PATIENCE)[1]
        expect(process.returncode == 2 and words in errors and "Traceback" not in errors, errors)

    def close(self):
        for process in self._started:
            if process.returncode is None:
                process.kill()
                process.communicate()

    def _outcome(self, process):
        output, errors = process.communicate(timeout=PATIENCE)
        expect(process.returncode == 0 and "Traceback" not in errors, errors)
        answer = json.loads(output)
        return answer.get("digest") or answer["measures"]  # a playtest has no digest


def killed(trial, kills, seed=1):
    """At any moment of starting, playing, saving or resuming. Another run follows one that ends."""
    chance = random.Random(seed)
    trial.afresh()
    while kills:
        process = trial.start()
        try:
            process.wait(chance.uniform(0, min(trial.seconds, LONGEST_LIFE)))
        except subprocess.TimeoutExpired:
            process.kill()
            process.communicate()
            kills -= 1
        else:
            trial.ends_well(process)
            trial.afresh()
    trial.ends_well(trial.start())


def two_processes(trial):
    trial.afresh().under_way()
    trial.close()
    both = [trial.start(), trial.start()]
    until(lambda: any(one.poll() is not None for one in both), "one to give way")
    refused, winner = sorted(both, key=lambda one: one.returncode is None)
    trial.is_refused(refused, "another process is working")
    trial.ends_well(winner)


@contextlib.contextmanager
def own_disk(trial):
    (disk := trial.home / "disk").mkdir(exist_ok=True)
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "none", disk], check=True)
    try:
        yield disk
    finally:
        trial.close()
        subprocess.run(["umount", disk], check=True)


def full_disk(trial):
    for room in (0, 20_000, 60_000):
        with own_disk(trial) as disk:
            (ballast := disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - room))
            trial.is_refused(trial.afresh(disk).start(), "disk is full")
            ballast.unlink()
            trial.ends_well(trial.start())


def read_only_folder(trial):
    with own_disk(trial) as disk:
        trial.afresh(disk).under_way()
        trial.close()
        subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
        trial.is_refused(trial.start(), "folder that you may read and write")
        subprocess.run(["mount", "-o", "remount,rw", disk], check=True)
        trial.ends_well(trial.start())


def damaged_caches(trial, shelves=("graphs", "programs", "kernels")):
    """Every graph and program, and one kernel in ten, is cut short or has a byte changed."""
    cache, chance = shutil.copytree(cache_folder(), trial.home / "damaged"), random.Random(1)
    for shelf in shelves:
        for path in sorted((cache / shelf).iterdir())[:: 10 if shelf == "kernels" else 1]:
            data = bytearray(path.read_bytes())
            data[at := chance.randrange(len(data))] ^= 1
            path.write_bytes(data[:at] if chance.random() < 0.5 else data)
    trial.ends_well(trial.afresh().start(EVOARENA_CACHE=str(cache)))


def compiling_at_once(trial):
    cache = str(trial.home / "empty")
    for process in [trial.afresh().start(EVOARENA_CACHE=cache) for _ in range(2)]:
        trial.ends_well(process)
    trial.ends_well(trial.afresh().start(EVOARENA_CACHE=cache))


@contextlib.contextmanager
def on_a_cluster(trial, network=Loopback):
    with Rig(tempfile.mkdtemp(dir=trial.home), network) as rig:
        rig.add_workers("one", "two")
        yield rig, trial.afresh().under_way("--scheduler", rig.address, there=rig.network.host("user")[1])


def workers_killed(trial):
    """One after the other, and then a new one joins."""
    with on_a_cluster(trial) as (rig, process):
        rig.kill("one")
        done = trial.generations()
        until(lambda: trial.generations() > done + 1, "the other worker")
        rig.kill("two")
        rig.add_workers("three")
        expect(process.poll() is None, "it ended without workers")
        trial.ends_well(process)


def worker_frozen(trial):
    with on_a_cluster(trial) as (rig, process):
        rig.processes["one"].send_signal(signal.SIGSTOP)
        trial.ends_well(process)


def scheduler_killed(trial):
    with on_a_cluster(trial) as (rig, process):
        rig.kill("scheduler")
        trial.is_refused(process, "Lost the scheduler")
    trial.ends_well(trial.start())


def separate_hosts(trial):
    with on_a_cluster(trial, Namespaces) as (_, process):
        trial.ends_well(process)


def worker_cut_off(trial):
    with on_a_cluster(trial, Namespaces) as (rig, process):
        rig.network.plug("one", False)
        trial.ends_well(process)


def scheduler_cut_off(trial):
    """From the user: first for a moment, then for good."""
    with on_a_cluster(trial, Namespaces) as (rig, process):
        rig.network.plug("user", False)
        time.sleep(5)
        rig.network.plug("user", True)
        trial.ends_well(process)
        there = rig.network.host("user")[1]
        process = trial.afresh().under_way("--scheduler", rig.address, there=there)
        rig.network.plug("user", False)
        trial.is_refused(process, "Lost the scheduler")
        rig.network.plug("user", True)
        trial.ends_well(trial.start("--scheduler", rig.address, there=there))


FAULTS = [two_processes, full_disk, read_only_folder, damaged_caches, compiling_at_once]
FAULTS += [workers_killed, worker_frozen, scheduler_killed, separate_hosts, worker_cut_off, scheduler_cut_off]


def survives(title, job, fault):
    with tempfile.TemporaryDirectory() as home:
        try:
            with contextlib.closing(Trial(home, job)) as trial:
                fault(trial)
        except (FaultError, TimeoutError, subprocess.SubprocessError) as error:
            print(f"FAILED  {title}: {error}", flush=True)
            return False
    print(f"passed  {title}", flush=True)
    return True


def main():
    faults = {fault.__name__: fault for fault in FAULTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["kills", *faults], help=", ".join(["kills", *faults]))
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--only", default="", help="kill only the jobs with this in their names")
    options, cases = parser.parse_args(), []
    for seed, (name, job) in enumerate(JOBS.items() if "kills" in options.parts else ()):
        kills = len(range(seed, options.kills, len(JOBS)))
        if options.only in name:
            cases.append((f"{kills} kills of {name}", job, functools.partial(killed, kills=kills, seed=seed)))
    cases += [(name.replace("_", " "), JOBS["GP"], faults[name]) for name in options.parts if name != "kills"]
    results = [survives(*case) for case in cases]
    raise SystemExit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
