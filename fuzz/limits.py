"""Input just past the limits of docs/limits.md must be refused within 2 s and 2 GB. For Linux."""

import json
import resource
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from maps.editor_support import box, brush, entity, patch, world
from maps.map_support import ENTITIES, Bsp, arch, write_pk3
from maps.mesh_support import cuboid, yard

SECONDS, MEMORY, MIB = 2, 2 << 30, 1 << 20
SPAWN = entity("info_player_deathmatch", origin="0 0 24")
FLOOR = box((-4000, -4000, -16), (4000, 4000, 0))
COMMANDS = {".bot": "show {}", ".toml": "evolve {}", ".rules": "play hunter --rules {}"}
COMMANDS[".expect"] = "playtest duel --expect {}"


def editor(*things, shapes="", times=1):
    return world(FLOOR, shapes) + SPAWN + "".join(things) * times


def ball(faces):
    normals = np.random.default_rng(1).normal(size=(faces, 3))
    return brush((normal / np.linalg.norm(normal), 64) for normal in normals)


def bsp(add, times):
    made = Bsp()
    for _ in range(times):
        add(made)
    return made.to_bytes()


def gltf(**lists):
    return json.dumps({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}]} | lists)


def instances(mesh, count, name="rock"):
    made = yard()
    index = mesh and made.mesh(mesh())
    for _ in range(count):
        made.node(name, mesh=index)
    return made.binary()


def tables(name, count, keys):
    return 'extends = "openarena"\n' + "".join(f"[{name}.n{number}]\n{keys}\n" for number in range(count))


def long_json():
    return struct.pack("<4sIII4s", b"glTF", 2, 24 + 128 * MIB, 4 + 128 * MIB, b"JSON") + b" " * (
        4 + 128 * MIB
    )


def bomb(folder):
    return write_pk3(folder / "bomb", {"maps/a.bsp": bytes(128 * MIB + 1)}).read_bytes()


GRID = [[(x, y, 0) for x in range(31)] for y in range(31)]
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 0 1\n"
DODGER = 'brain = "hunter"\n[dodger]\nmodel = 2\n[dodger.neurons]\n'

# A file's name, its content or its size, and what the message must mention.
FILES = [
    ("text.bot", 1_000_001, "1,000,000"),
    ("nodes.bot", lambda: f"attackPlayer(nearestEnemy(), {'(1 + 1 + 1 + 1 + 1 + 1 + 1) * ' * 20} 1)", "255"),
    ("depth.bot", lambda: f"attackPlayer(nearestEnemy(), {'(' * 400_000}1{')' * 400_000})", "64"),
    ("neurons.bot", lambda: DODGER + "".join(f"h{n} = {{ bias = 1 }}\n" for n in range(1, 202)), "200"),
    ("members.bot", lambda: 'brain = "native"\n' + "".join(f"[members.{n}]\n" for n in range(1, 10)), "8"),
    ("nesting.toml", lambda: "seed = " + "[" * 400_000 + "]" * 400_000, "nested"),
    ("dots.toml", lambda: "a." * 400_000 + "a = 1", "nested"),
    ("formula.toml", lambda: f'fitness = "{"frags + " * 125}1"', "1000"),
    ("brackets.toml", lambda: f'fitness = "{"-" * 101}frags"', "100"),
    ("generation.toml", lambda: "search.population = 10000\nmatch.trials = 101", "1,000,000"),
    ("generations.toml", lambda: "stop.generations = 1000001", "1,000,000"),
    ("maps.toml", lambda: f"match.more_maps = {['duel'] * 33}", "32"),
    ("sweep.toml", lambda: f"[sweep]\nseeds = 101\npopulation = {list(range(10, 110))}", "10,000"),
    (
        "weapons.rules",
        lambda: tables(
            "weapons", 6, "damage = 1\nrefire = 1\nlowering = 0\nraising = 0\nrange = 99\nammo_per_shot = 0"
        ),
        "16",
    ),
    ("powerups.rules", lambda: tables("powerups", 9, ""), "8"),
    ("items.rules", lambda: tables("items", 65, 'kind = "health"\namount = 1\nrespawn = 9'), "64"),
    ("text.expect", 1_000_001, "1,000,000"),
    ("floor.sketch", lambda: "cell = 256\nS" + "." * 79 + ("\n" + "." * 80) * 79, "400,000"),
    ("cells.sketch", lambda: "S" + "." * 256, "256"),
    ("size.pk3", 1024 * MIB + 1, "limit"),
    ("size.bsp", 128 * MIB + 1, "limit"),
    ("brushes.bsp", lambda: bsp(lambda one: one.box((0, 0, 0), (8, 8, 8)), 32_768), "32,768"),
    ("patches.bsp", lambda: bsp(lambda one: one.patch(arch(0)), 8_193), "8,192"),
    ("points.bsp", lambda: bsp(lambda one: one.patch(GRID), 273), "262,144"),
    ("curves.bsp", lambda: bsp(lambda one: one.patch(arch(4000)), 4_000), "65,536"),
    ("models.bsp", lambda: bsp(Bsp.new_model, 1_024), "1,024"),
    ("entities.bsp", lambda: Bsp(ENTITIES + '{ "classname" "a" }' * 4_095).to_bytes(), "4,096"),
    ("text.bsp", lambda: Bsp(ENTITIES + " " * MIB).to_bytes(), "1,048,576"),
    ("size.map", 64 * MIB + 1, "limit"),
    ("brushes.map", lambda: editor(shapes=box() * 32_768), "32,768"),
    ("sides.map", lambda: editor(shapes=ball(16) * 16_384), "262,144"),
    ("faces.map", lambda: editor(shapes=ball(1_025)), "1,024"),
    ("pairs.map", lambda: editor(shapes=ball(1_000) * 16), "16,000,000"),
    ("patches.map", lambda: editor(shapes=patch(arch(0)) * 8_193), "8,192"),
    ("blocks.map", lambda: editor(entity("light"), times=65_535), "65,536"),
    ("keys.map", lambda: editor(entity("light", **dict.fromkeys("abcdefg", 1)), times=32_768), "262,144"),
    ("far.map", lambda: editor(entity("item_health", origin="131073 0 0")), "131,072"),
    ("spread.map", lambda: editor(entity("item_health", origin="24001 0 24")), "24,000"),
    ("items.map", lambda: editor(entity("item_health", origin="0 0 24"), times=513), "512"),
    ("spawns.map", lambda: editor(SPAWN, times=512), "512"),
    ("triggers.map", lambda: editor(entity("trigger_hurt", box()), times=513), "512"),
    ("movers.map", lambda: editor(entity("func_door", box()), times=129), "128"),
    ("size.glb", 512 * MIB + 1, "limit"),
    ("json.glb", long_json, "limit"),
    ("triangles.glb", lambda: instances(lambda: np.tile(cuboid(), (100, 1, 1)), 834), "1,000,000"),
    ("markers.glb", lambda: instances(None, 4_096, "spawn"), "4,096"),
    ("size.gltf", 128 * MIB + 1, "limit"),
    ("nodes.gltf", lambda: gltf(nodes=[{}] * 100_001), "100,000"),
    ("depth.gltf", lambda: gltf(nodes=[*({"children": [n + 1]} for n in range(201)), {}]), "200"),
    ("accessors.gltf", lambda: gltf(accessors=[{}] * 500_001), "500,000"),
    ("vertices.obj", lambda: TRIANGLE * 1_000_001, "3,000,000"),
    ("triangles.obj", lambda: TRIANGLE + "f 1 2 3\n" * 1_000_001, "1,000,000"),
    ("corners.obj", lambda: TRIANGLE + "f" + " 1" * 1_025, "1,024"),
]
LINES = [
    ("play" + " hunter" * 17, "16"),
    ("play hunter --seconds 36001", "36,000"),
    ("play hunter --matches 1000001", "1,000,000"),
    ("play hunter --seconds 901 --replay a.html", "900"),
    ("play hunter --workers 1025", "1024"),
    ("rank" + " hunter" * 65, "64"),
    ("playtest duel --minutes 601", "600"),
    ("playtest duel --game-hours 200001", "200,000"),
]


def is_refused(title, words, mention, folder):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))

    command, began = [sys.executable, "-m", "evoarena", *words.split()], time.perf_counter()
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, preexec_fn=cap, timeout=20)
    except subprocess.TimeoutExpired:
        done = subprocess.CompletedProcess(command, None, "", "no answer")
    seconds = time.perf_counter() - began
    is_clear = done.returncode == 2 and mention in done.stderr
    verdict = "FAILED" if not is_clear else "slow" if seconds > SECONDS else "passed"
    print(
        f"{verdict:6} {seconds:5.2f} s  {title[:30]:30} {'' if is_clear else done.stderr[-200:]}", flush=True
    )
    return verdict == "passed"


def main():
    results, wanted = [], sys.argv[1:]
    with tempfile.TemporaryDirectory() as home:
        folder = Path(home)
        for name, content, mention in [*FILES, ("bomb.pk3", lambda: bomb(folder), "limit")]:
            if wanted and name not in wanted:
                continue
            with (path := folder / name).open("wb") as file:
                if isinstance(content, int):
                    file.truncate(content)
                else:
                    file.write(data.encode() if isinstance(data := content(), str) else data)
            words = COMMANDS.get(path.suffix, "map check {}").format(name)
            results.append(is_refused(name, words, mention, folder))
            path.unlink()
        results += [is_refused(words, words, mention, folder) for words, mention in LINES if not wanted]
    print(f"{sum(results)} of {len(results)} are refused in time.")
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
