"""The deathmatch maps of Nexuiz, as a designer would try them: how much is understood, and how much reached.

It needs Debian's nexuiz-data, or its data.pk3 as the argument.
Each map is tried compiled, and as its editor file.
"""

import argparse
import multiprocessing
import re
import statistics
import tempfile
import time
import zipfile
from pathlib import Path

from tables import heading, row

import evoarena


def measure(path):
    start = time.process_time()
    try:
        found = evoarena.check_map(path)
    except evoarena.InputError as error:
        print(error)
        return None
    return found, time.process_time() - start


def deathmatch_maps(archive):
    infos = (name for name in sorted(archive.namelist()) if re.fullmatch(r"maps/[^/]*\.mapinfo", name))
    return [Path(name).stem for name in infos if re.search(rb"^type dm\b", archive.read(name), re.MULTILINE)]


def report(paths, workers):
    heading("Map", "Dialect", "Pickups", "Understood", "Reached", "Errors and warnings", "CPU-seconds")
    with multiprocessing.get_context("fork").Pool(workers) as pool:
        results = pool.map(measure, paths, 1)
    items, understood, shares = 0, 0, []
    for found, seconds in filter(None, results):
        known = found.items - sum(one.count for one in found.left_out if one.are_items)
        serious = sum(one.severity != "note" for one in found.problems)
        row(found.map, found.dialect, found.items, known, found.reachable_items, serious, f"{seconds:.1f}")
        items, understood = items + found.items, understood + known
        shares.append(found.reachable_items / max(found.items, 1))
    print(f"\nRefused: {results.count(None)} of {len(paths)}. Understood: {understood} of {items} pickups.")
    print(f"Reached: median {statistics.median(shares):.0%}, least {min(shares):.0%}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", nargs="?", default="/usr/share/games/nexuiz/data/data.pk3")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    evoarena.check_map("duel")  # so that no map pays for compiling
    with zipfile.ZipFile(options.archive) as archive, tempfile.TemporaryDirectory() as folder:
        names = deathmatch_maps(archive)
        report([f"{options.archive}:{name}" for name in names], options.workers)
        scripts = [name for name in archive.namelist() if name.endswith(".shader")]
        archive.extractall(folder, [*scripts, *(f"maps/{name}.map" for name in names)])
        report([f"{folder}/maps/{name}.map" for name in names], options.workers)


if __name__ == "__main__":
    main()
