"""The time and memory that a generated GLB of uneven terrain and detailed props takes to bake and store."""

import argparse
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

SIDE = 96.0  # m, which is 3,072 units
WALL_HEIGHT = 8.0  # m
TERRAIN_SHARE = 0.4  # of the triangles
ROCK_DETAIL = 4  # subdivisions of an icosahedron, which make 5,120 triangles
MARKERS = ["spawn"] * 12 + ["health", "armor", "rocket_launcher", "railgun", "shotgun", "rockets"] * 4


def ground(x, z):
    return 1.5 * np.sin(x / 7) * np.cos(z / 9) + 0.25 * np.sin(x / 1.3 + z / 2.1)


def terrain(triangles: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    count = int(np.ceil(np.sqrt(triangles / 2))) + 1
    x, z = np.meshgrid(*[np.linspace(-SIDE / 2, SIDE / 2, count)] * 2, indexing="ij")
    vertices = np.stack([x, ground(x, z) + rng.normal(0, 0.01, x.shape), z], axis=-1).reshape(-1, 3)
    first = np.arange(count * count).reshape(count, count)[:-1, :-1].reshape(-1, 1)
    return vertices, (first + np.array([0, 1, count, count, 1, count + 1])).reshape(-1, 3)


def write_level(path: Path, triangles: int) -> None:
    """Rocks and markers stand on separate squares of a lattice. Every fourth rock is a mirrored instance."""
    import trimesh
    from trimesh.transformations import translation_matrix

    rng, scene = np.random.default_rng(1), trimesh.Scene()
    lattice = np.linspace(-SIDE / 2 + 4, SIDE / 2 - 4, 14)
    squares = rng.permutation([(x, ground(x, z), z) for x in lattice for z in lattice])
    for number, name in enumerate(MARKERS):
        scene.graph.update(f"{name}.{number:03}", matrix=translation_matrix(squares[number]))
    ball = trimesh.creation.icosphere(ROCK_DETAIL)
    rocks = int(triangles * (1 - TERRAIN_SHARE)) // len(ball.faces)
    for number in range(rocks):
        matrix = translation_matrix(squares[len(MARKERS) + number])
        if number % 4 == 3:
            scene.graph.update(f"rock.{number:03}", matrix=matrix @ np.diag([-1, 1, 1, 1]), geometry="rock0")
            continue
        bumps = 1 + 0.15 * np.sin(ball.vertices @ rng.normal(0, 3, (3, 3))).sum(axis=1, keepdims=True)
        rock = trimesh.Trimesh(ball.vertices * bumps * rng.uniform(0.7, 2, 3), ball.faces)
        scene.add_geometry(rock, f"rock.{number:03}", f"rock{number}", transform=matrix)
    scene.add_geometry(trimesh.Trimesh(*terrain(triangles - rocks * len(ball.faces), rng)), "terrain")
    for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        wall = trimesh.creation.box((1 if x else SIDE, 2 * WALL_HEIGHT, 1 if z else SIDE))
        scene.add_geometry(wall, transform=translation_matrix((x * SIDE / 2, 0, z * SIDE / 2)))
    scene.export(path)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def timed(step: str, work):
    start, start_cpu = time.perf_counter(), time.process_time()
    result = work()
    seconds, cpu = time.perf_counter() - start, time.process_time() - start_cpu
    print(f"| {step} | {seconds:.1f} | {cpu:.1f} | {peak_megabytes():,.0f} |", flush=True)
    return result


def measure(path: Path) -> None:
    import evoarena
    from evoarena.sim.engine.rulebook import Mode
    from evoarena.sim.maps import level_from_bytes, level_to_bytes, load_level
    from evoarena.sim.match.preparing import bake_map
    from evoarena.sim.rules import load_rules

    # A small new map first, so that compiling, which serves every map, is not counted.
    sketch = path.with_name("warm.sketch")
    sketch.write_text(f"description = {time.time()}\nS.R.S")
    evoarena.play(["hunter"] * 2, map=sketch, seconds=1)
    evoarena.play(["hunter"] * 2, map="openarena:oa_dm1", seconds=1)
    os.environ["EVOARENA_CACHE"] = str(path.parent)  # empty, so the graph is not in it
    print("| Step | Seconds | CPU seconds | Peak memory so far, MB |\n|---|---|---|---|")
    level = timed("Load", lambda: load_level(str(path)))
    rules = load_rules(level.rules)
    nodes = timed("Bake", lambda: len(bake_map(level, rules, Mode.DEATHMATCH).navigation.graph.nodes))
    stored = timed("Store", lambda: level_to_bytes(level))
    timed("Reopen, graph cached", lambda: bake_map(level_from_bytes(stored, "run"), rules, Mode.DEATHMATCH))
    found = evoarena.check_map(path)
    places = path, "openarena:oa_dm1"
    played, on_bsp = (evoarena.play(["hunter"] * 8, map=one, matches=60, workers=1) for one in places)
    stuck = sum(player.stuck_seconds for player in played.players) / (8 * played.game_seconds)
    print(
        f"\n{len(level.triangles):,} triangles are kept, {nodes:,} nodes, {len(stored) / 1e6:.1f} MB stored."
    )
    print(
        f"Bots reach {found.reachable_items} of {found.items} items, and are stuck {stuck:.2%} of the time."
    )
    here, there = (one.game_seconds / one.cpu_seconds for one in (played, on_bsp))
    print(f"Eight bots play {here:,.0f} game-seconds per CPU-second, and {there:,.0f} on oa_dm1.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triangles", type=int, default=500_000)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "hills.glb"
        # In another process, so that its memory is not counted.
        writer = multiprocessing.Process(target=write_level, args=(path, parser.parse_args().triangles))
        writer.start()
        writer.join()
        measure(path)


if __name__ == "__main__":
    main()
