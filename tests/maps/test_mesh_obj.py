import numpy as np
import pytest
from maps.mesh_support import labelled, load
from pytest import approx

from evoarena.common.errors import InputError
from evoarena.sim.maps.geometry import face_normals

YARD = """mtllib yard.mtl
o floor
v -10 0 -10
v -10 0 10
v 10 0 10
v 10 0 -10
vt 0 0
vn 0 1 0
usemtl grass
f 1/1/1 2/1/1 3/1/1 4/1/1
o spawn
v 4 0 -1
v 6 0 -1
v 5 2 1
f 5//1 6//1 7//1
o armor
v -3 0 0
"""


def triangle_areas(corners):
    return np.linalg.norm(face_normals(corners), axis=1) / 2


def floor_of(outline):
    lines = [f"v {x} 0 {z}" for x, z in outline] + ["f " + " ".join(map(str, range(1, len(outline) + 1)))]
    return "\n".join([*lines, "o spawn", "v 0 0 0"])


def test_objects_are_markers_at_their_meshes_and_face_the_middle(tmp_path):
    level = load(tmp_path, "yard.obj", YARD)
    spawn = labelled(level, "spawn")
    assert (spawn.origin, spawn.number("angle"), labelled(level, "armor").origin) == (
        (160, 0, 24),
        180,
        (-96, 0, 16),
    )
    assert triangle_areas(level.triangles["corners"]).sum() == 640**2


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("f 1/1/1 2/1/1 3/1/1 4/1/1", "f -4 -3 -2 -1"),
        ("f 1/1/1 2/1/1", "f 1 \\\n 2"),
        ("\no ", "\ng "),
        ("\no spawn\n", "\no spawn\ng default\n"),
        ("f 5//1 6//1 7//1", "g spawn\nf 5 6 7\nusemtl red\ng spawn\nf 7 6 5"),
        ("v 10 0 10", "v 1.0E+1 0. +10 0.5 0.5 0.5  # coloured"),
        (" ", "\t"),
        ("\n", " \r\n  "),
    ],
)
def test_other_exporters_habits_give_the_same_level(tmp_path, old, new):
    assert old in YARD
    assert (
        load(tmp_path, "yard.obj", YARD.replace(old, new)).digest == load(tmp_path, "yard.obj", YARD).digest
    )


def test_objects_of_one_name_stay_apart(tmp_path):
    level = load(tmp_path, "yard.obj", YARD + "o spawn\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 9 10 11")
    assert [entity.label for entity in level.entities].count("spawn") == 2


@pytest.mark.parametrize("seed", range(8))
def test_a_concave_polygon_covers_only_itself(tmp_path, seed):
    rng = np.random.default_rng(seed)
    angles, radii = np.linspace(0, 2 * np.pi * (-1) ** seed, 14, endpoint=False), rng.uniform(2, 12, 14)
    level = load(
        tmp_path, "yard.obj", floor_of(np.stack([np.cos(angles), np.sin(angles)], 1) * radii[:, None])
    )
    slices = radii * np.roll(radii, 1) * np.sin(2 * np.pi / 14) / 2
    assert triangle_areas(level.triangles["corners"]).sum() == approx(slices.sum() * 32**2, rel=1e-4)


def test_a_polygon_bridged_to_a_hole_leaves_the_hole_open(tmp_path):
    outer, hole = [(0, 0), (0, 9), (9, 9), (9, 0), (0, 0)], [(3, 3), (6, 3), (6, 6), (3, 6), (3, 3)]
    level = load(tmp_path, "yard.obj", floor_of(outer + hole))
    assert triangle_areas(level.triangles["corners"]).sum() == (81 - 9) * 32**2


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("v 4 0 -1", "v 4,5 0 -1", "line 12: .*decimal points"),
        ("v 4 0 -1", "v 4 0", "line 12: '4 0' is not three numbers"),
        ("7//1", "70", "line 15: a face needs"),
        ("7//1", "0", "line 15: a face needs"),
        ("7//1", "-8", "line 15: a face needs"),
        ("7//1", "seven", "line 15: a face needs"),
        ("7//1", "7 " * 1023, "limit of 1,024 corners"),
        ("\nf ", "\nl ", "has no faces"),
        ("o armor", "f 1 2 3\n" * 1_000_000, "limit of 1,000,000 triangles"),
    ],
    ids=range(9),
)
def test_a_mistake_is_named(tmp_path, old, new, words):
    with pytest.raises(InputError, match=f"yard.obj.*{words}"):
        load(tmp_path, "yard.obj", YARD.replace(old, new))
