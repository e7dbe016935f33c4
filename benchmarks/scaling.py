"""How the time and memory of a bake grow with a map's area. For Linux."""

import multiprocessing
import random
import tempfile
from pathlib import Path

from real_maps import measure_baking
from tables import heading, row

SIDES = 36, 114  # cells; the first has about as much floor as OpenArena's median map


def sketch(side):
    """Pillars, cover, items and spawn points, each as dense at any size."""
    rng = random.Random(1)

    def cell(x, y):
        if x % 6 == y % 6 == 3:
            return rng.choice("SRhaX")
        return rng.choice("#1") if x % 6 < 2 and y % 6 < 2 else "."

    return "\n".join("".join(cell(x, y) for x in range(side)) for y in range(side))


def cost(path):
    baked_map, seconds, megabytes = measure_baking(str(path))
    return len(baked_map.navigation.graph.nodes), seconds, megabytes


def main() -> None:
    cost("duel")  # so that no map pays for compiling
    heading("Cells", "Nodes", "Seconds", "Peak MB")
    with (
        tempfile.TemporaryDirectory() as folder,
        multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool,
    ):
        for side in SIDES:
            (path := Path(folder, f"{side}.sketch")).write_text(sketch(side))
            nodes, seconds, megabytes = pool.apply(cost, [path])
            row(f"{side * side:,}", f"{nodes:,}", f"{seconds:.1f}", f"{megabytes:.0f}")


if __name__ == "__main__":
    main()
