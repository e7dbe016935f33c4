"""How long `map check --watch` takes to answer a save, on the editor files of OpenArena's community pack.

Each save changes a key of the map, so no graph comes from the cache.
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from tables import heading, row

from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import find_openarena, load_level
from evoarena.sim.navigation.baking import bake
from evoarena.sim.rules import load_rules

SAVES = 3


def size_of(name):
    level = load_level(name)
    return len(level.brushes), len(
        bake(compile_map(level, load_rules("openarena"), Mode.DEATHMATCH)).graph.nodes
    )


def answer_times(path):
    text, command = (
        path.read_bytes(),
        [sys.executable, "-m", "evoarena", "map", "check", path, "--watch", "--json"],
    )
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as watcher:
        watcher.stdout.readline()
        for _ in range(SAVES):
            path.write_bytes(text.replace(b'"worldspawn"', b'"worldspawn"\n"edit" "%f"' % random.random(), 1))
            start = time.perf_counter()
            watcher.stdout.readline()
            yield time.perf_counter() - start
        watcher.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=[f"oacmpdm{number}" for number in range(1, 11)])
    names = parser.parse_args().maps
    heading("Map", "Brushes", "Nodes", "Median s", "Longest s")
    row("oa_dm1, for its size", *size_of("openarena:oa_dm1"), "", "")
    with (
        zipfile.ZipFile(max(find_openarena().glob("*oacmp*.pk3"))) as pack,
        tempfile.TemporaryDirectory() as folder,
    ):
        for name in names:
            path = Path(pack.extract(f"sources/maps/{name}.map", folder))
            times = list(answer_times(path))
            row(name, *size_of(str(path)), f"{statistics.median(times):.1f}", f"{max(times):.1f}")


if __name__ == "__main__":
    main()
