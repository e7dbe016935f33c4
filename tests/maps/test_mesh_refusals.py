"""Broken, oversized and ill-scaled files, and what a file cannot make us read."""

import contextlib
import http.server
import json
import random
import struct
import subprocess
import sys
import threading
import tracemalloc
import urllib.request

import numpy as np
import pytest
from maps.mesh_support import Gltf, cuboid, load, remarks, sheet, yard

from evoarena.common.errors import InputError
from evoarena.sim.maps import limits, load_level


@pytest.fixture
def server():
    """The address of a server on this machine that gives the yard's buffer, and the paths asked of it."""
    asked = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(yard().data)

        def log_message(self, *_):
            asked.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        thread = threading.Thread(target=running.serve_forever, args=(0.01,))
        thread.start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        running.shutdown()
        thread.join()


def test_no_buffer_texture_or_material_is_fetched(tmp_path, server):
    address, asked = server
    with pytest.raises(InputError, match=r"127\.0\.0\.1.* is not fetched"):
        load(tmp_path, "yard.gltf", yard().text(f"{address}/yard.bin"))
    gltf = yard()
    gltf.document["meshes"][0]["primitives"][0]["material"] = 0
    gltf.append("materials", {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})
    gltf.append("textures", {"source": gltf.append("images", {"uri": f"{address}/grass.png"})})
    assert len(gltf.load(tmp_path).triangles) == 2
    text = f"mtllib {address}/a.mtl\nv 0 0 0\nv 0 0 9\nv 9 0 0\nusemtl a\nf 1 2 3\no spawn\nv 1 0 1"
    assert len(load(tmp_path, "yard.obj", text).triangles) == 1
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{address}/control") as reply:
        assert reply.read() == yard().data
    assert asked == ["/control"]


@pytest.mark.parametrize(
    "uri", ["../yard.bin", "..\\yard.bin", "%2e%2e/yard.bin", "{}/yard.bin", "file://{}/yard.bin", "link.bin"]
)
def test_a_buffer_outside_the_folder_is_not_read(tmp_path, uri):
    (tmp_path / "yard.bin").write_bytes(yard().data)
    (folder := tmp_path / "map").mkdir()
    (folder / "link.bin").symlink_to(tmp_path / "yard.bin")
    with pytest.raises(InputError, match="outside the map's folder"):
        load(folder, "yard.gltf", yard().text(uri.format(tmp_path)))


def test_a_missing_or_short_buffer_is_named(tmp_path):
    with pytest.raises(InputError, match=r"'yard\.bin' is missing. Copy"):
        load(tmp_path, "yard.gltf", yard().text("yard.bin"))
    (tmp_path / "yard.bin").write_bytes(yard().data[:-1])
    with pytest.raises(InputError, match="accessor 1 does not fit in buffer 0"):
        load(tmp_path, "yard.gltf", yard().text("yard.bin"))


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("yard.glb", b"", "not a GLB file"),
        ("yard.glb", yard().binary()[:-9], "ends after .* of its .* bytes"),
        ("yard.glb", struct.pack("<4sII", b"glTF", 1, 12), "glTF version 1"),
        ("yard.glb", "version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("yard.gltf", '{\n"asset": }', "JSON cannot be read .*line 2"),
        ("yard.gltf", "[" * 100_000, "JSON cannot be read"),
        ("yard.gltf", "[]", "not glTF"),
        ("yard.gltf", yard().text("data:,?"), "not valid base64"),
    ],
    ids=range(8),
)
def test_a_broken_file_is_named(tmp_path, name, content, words):
    with pytest.raises(InputError, match=f"{name}: .*{words}"):
        load(tmp_path, name, content)


def changed(gltf, path, value):
    table = gltf.document
    for key in path[:-1]:
        table = table[key]
    table[path[-1]] = value
    return gltf


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        (["extensionsRequired"], ["KHR_draco_mesh_compression"], "Draco.*compression turned off"),
        (["extensionsRequired"], ["EXT_meshopt_compression"], "meshopt.*compression turned off"),
        (["extensionsRequired"], ["ACME_voxels"], "requires the extension 'ACME_voxels'"),
        (["accessors", 0, "sparse"], {"count": 1}, "accessor 0 is sparse"),
        (["accessors", 0, "count"], 3, "names a vertex that does not exist"),
        (["nodes", 0, "children"], [0], "node 0 has two parents, or is its own ancestor"),
        (["nodes", 0, "mesh"], 7, "refers to mesh 7"),
        (["nodes", 0, "scale"], "big", r"nodes\.0\.scale is wrong"),
        (["nodes", 0, "name"], "floor-noimp", "nothing solid"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, path, value, words):
    with pytest.raises(InputError, match=f"yard.glb: .*{words}"):
        changed(yard(), path, value).load(tmp_path)


def paths_in(table, above=()):
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        yield [*above, key]
        if isinstance(value, dict | list):
            yield from paths_in(value, (*above, key))


@pytest.mark.slow
def test_a_mutated_file_loads_or_is_refused_as_bad_input(tmp_path):
    rng, gltf = random.Random(1), yard()
    gltf.node("target", (3, 1, 0), parent=gltf.node("pad", mesh=sheet(1), scale=[1, 1, 1]))
    gltf.node("water", mesh=cuboid(), rotation=[0, 0, 0, 1], scale=[1, 1, 1])
    gltf.node("post", extensions=gltf.physics({"type": "capsule", "radius": 1, "height": 3}))
    sound, paths = json.dumps(gltf.document), list(paths_in(gltf.document))
    for _ in range(300):
        gltf.document = json.loads(sound)
        value = rng.choice([0, 1, 2, -1, 2**31, 1e300, 1e-300, None, "", [], {}])
        with contextlib.suppress(InputError):
            assert changed(gltf, rng.choice(paths), value).load(tmp_path).digest


def scaled_yard(factor):
    gltf = Gltf()
    gltf.node("floor", mesh=sheet(20 * factor))
    for x in (-15, 15):
        gltf.node("spawn", (x * factor, 0, 0))
    return gltf


@pytest.mark.parametrize(("factor", "scale"), [(100, "0.32"), (1000, "0.032"), (32, "1"), (0.01, "3200")])
def test_a_map_in_the_wrong_scale_says_what_scale_would_fit(tmp_path, factor, scale):
    with pytest.raises(InputError, match=rf"With scale = {scale} .* under \[mesh\] in yard\.glb\.toml"):
        scaled_yard(factor).load(tmp_path)
    assert scaled_yard(factor).load(tmp_path, f"[mesh]\nscale = {scale}").triangles["corners"].max() == 640


def test_a_doubtful_scale_that_was_asked_for_is_only_a_warning(tmp_path):
    assert "5 m across" in remarks(scaled_yard(1).load(tmp_path, "[mesh]\nscale = 4"), "wrong-scale")


def test_a_large_sky_is_no_wrong_scale_but_must_lie_within_the_limit(tmp_path):
    gltf = scaled_yard(1)
    gltf.node("sky", mesh=sheet(2000, 50))
    assert not remarks(gltf.load(tmp_path), "wrong-scale")
    gltf.node("moon", (0, 5000, 0), sheet())
    with pytest.raises(InputError, match=r"'moon' reaches 5,000 m .* limit is 4,096 m"):
        gltf.load(tmp_path)


def test_a_map_on_its_side_says_which_axis_is_up(tmp_path):
    gltf = Gltf()
    gltf.node("floor", mesh=sheet()[..., [2, 0, 1]])
    gltf.node("spawn")
    with pytest.raises(InputError, match='Set up = "z"'):
        gltf.load(tmp_path)


def forest():
    gltf = yard()
    tree = gltf.mesh(np.repeat(sheet(), 5000, axis=0))
    for number in range(2000):
        gltf.node(f"tree.{number:03}", mesh=tree)
    return gltf


def swarm():
    gltf = yard()
    attributes = {"TRANSLATION": gltf.accessor(np.zeros((1, 3), "f4"), count=10**9)}
    gltf.node("bees", mesh=0, extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    return gltf


def nest():
    gltf, parent = yard(), None
    for _ in range(201):
        parent = gltf.node("box", parent=parent)
    return gltf


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "words"),
    [
        (forest, "20,000,002 triangles .* limit is 1,000,000. Nodes called 'tree' have 20,000,000"),
        (lambda: changed(yard(), ["accessors", 1, "count"], 3 * 10**9), "1,000,000,000 triangles"),
        (lambda: changed(yard(), ["accessors", 0, "count"], 3 * 10**9), "accessor 0 does not fit"),
        (lambda: changed(yard(), ["nodes"], [0] * 100_001), "100,000 nodes"),
        (swarm, "100,000 nodes and instances"),
        (nest, "200 nodes within nodes"),
    ],
)
def test_a_file_over_a_limit_is_refused_before_much_is_allocated(tmp_path, monkeypatch, make, words):
    monkeypatch.setattr(limits, "MAX_MESH_BYTES", 1 << 20)  # reading reserves that much, though untouched
    gltf = make()
    yard().load(tmp_path)  # so that imports are not counted
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=words):
            gltf.load(tmp_path)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_what_is_left_out_does_not_count_toward_the_limit(tmp_path):
    assert len(forest().load(tmp_path, "[mesh]\nignore = ['tree']").triangles) == 2


@pytest.mark.parametrize(("huge", "opened"), [("a.glb", "a.glb"), ("a.obj", "a.obj"), ("a.bin", "a.gltf")])
def test_too_many_bytes_are_refused(tmp_path, huge, opened):
    (tmp_path / "a.gltf").write_text(yard().text("a.bin"))
    with (tmp_path / huge).open("wb") as file:
        file.truncate(513 << 20)
    with pytest.raises(InputError, match=r"limit of [\d,]+ bytes"):
        load_level(str(tmp_path / opened))


def test_other_maps_do_not_import_scipy():
    code = "import sys, evoarena.sim.maps as maps; maps.load_level('duel'); sys.exit('scipy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
