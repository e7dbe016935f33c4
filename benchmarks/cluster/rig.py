"""Real `dask scheduler` and `dask worker` processes: on loopback, or each on a host of its own."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

from evoarena.common.cache import cache_folder

EVOARENA = [sys.executable, "-m", "evoarena"]
PATIENCE = 300  # s

_DASK = [sys.executable, "-m", "dask"]


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.02)


class Loopback:
    def host(self, name):
        """Its address, and the words that run a command there."""
        return "127.0.0.1", []

    def close(self):
        pass


class Namespaces:
    """Network namespaces on a bridge, with no way out. They need Linux, root and iproute2."""

    def __init__(self):
        self._prefix, self._names = f"evoarena-{os.getpid()}-", []
        self._add("switch")
        self._ip("switch", "link add name bridge0 up type bridge")

    def host(self, name):
        if name not in self._names:
            self._add(name)
            self._ip(
                "switch",
                f"link add name {name} up master bridge0 type veth peer eth0 netns {self._prefix}{name}",
            )
            self._ip(name, f"address add {self._address(name)}/24 dev eth0")
            self._ip(name, "link set eth0 up")
            self._ip(name, "link set lo up")
        return self._address(name), ["ip", "netns", "exec", self._prefix + name]

    def plug(self, name, is_in):
        """At the switch, so that the host's packets vanish without an error."""
        self._ip("switch", f"link set dev {name} {'master bridge0' if is_in else 'nomaster'}")

    def close(self):
        for name in self._names:
            subprocess.run(["ip", "netns", "delete", self._prefix + name], check=True)

    def _address(self, name):
        return f"10.86.0.{self._names.index(name)}"

    def _add(self, name):
        subprocess.run(["ip", "netns", "add", self._prefix + name], check=True)
        self._names.append(name)

    def _ip(self, name, command):
        subprocess.run(["ip", "-n", self._prefix + name, *command.split()], check=True)


class Rig(contextlib.AbstractContextManager):
    """Each worker has a folder and a cache of its own, which holds only the compiled engine."""

    def __init__(self, folder, network=Loopback, **environment):
        self.folder, self.network, self.processes = Path(folder), network(), {}
        self._environment = {"DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL": "8s"} | environment
        self._file = self.folder / "scheduler.json"

    def __enter__(self):
        with contextlib.ExitStack() as cleanup:
            cleanup.push(self)
            self._start("scheduler", ["scheduler", "--port", "0", "--scheduler-file", self._file.absolute()])
            until(lambda: self._file.exists() and self._file.read_text().endswith("}"), "the scheduler")
            self.address = json.loads(self._file.read_text())["address"]
            cleanup.pop_all()
        return self

    def __exit__(self, *exception):
        for name in list(self.processes):
            self.kill(name)
        self.network.close()

    def add_workers(self, *names, threads=1, **environment):
        for name in names:
            cache = self.folder.absolute() / name / "cache"
            shutil.copytree(cache_folder() / "programs", cache / "programs")
            words = ["worker", self.address, "--name", name, "--nthreads", threads, "--no-nanny"]
            self._start(name, words, EVOARENA_CACHE=str(cache), **environment)
        for name in names:
            until(lambda name=name: "Registered to" in self.log(name), f"the worker {name}")

    def kill(self, name):
        process = self.processes.pop(name)
        process.kill()
        process.wait()

    def log(self, name):
        return (self.folder / name / "log").read_text()

    def _start(self, name, words, **environment):
        address, there = self.network.host(name)
        listening = ["--host", address, "--no-dashboard", "--dashboard-address", f"{address}:0"]
        (home := self.folder.absolute() / name).mkdir(parents=True, exist_ok=True)
        with (home / "log").open("w") as log:
            self.processes[name] = subprocess.Popen(
                [*there, *_DASK, *map(str, words), *listening],
                cwd=home,
                env=os.environ | {"DASK_TEMPORARY_DIRECTORY": str(home)} | self._environment | environment,
                stdout=log,
                stderr=log,
            )
