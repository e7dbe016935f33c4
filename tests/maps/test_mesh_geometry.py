"""Units, axes, transforms, and what becomes solid."""

import itertools

import numpy as np
import pytest
from maps.mesh_support import Gltf, brush_boxes, cuboid, labelled, load, remarks, sheet, turn, yard
from pytest import approx
from scipy.spatial.transform import Rotation

from evoarena.sim.maps import level_from_bytes, level_to_bytes
from evoarena.sim.maps.level import Contents

TRIANGLE = np.array([[(0, 0, 0), (1, 0, 0), (0, 2, 1)]], float)
UNIT_BOX = {"type": "box", "box": {"size": [1, 1, 1]}}


def in_map(points):
    """Metres with y up, as map units with z up."""
    x, y, z = np.moveaxis(np.asarray(points, float), -1, 0)
    return np.stack([x, -z, y], axis=-1) * 32


def normal_of(corners):
    return np.cross(corners[1] - corners[0], corners[2] - corners[0])


def is_inside(level, point):
    sides = (level.sides[first : first + count] for first, count, _, _ in level.brushes.tolist())
    return any((one["normal"] @ in_map(point) < one["distance"]).all() for one in sides)


def test_a_file_is_in_metres_with_y_up(tmp_path):
    gltf = yard()
    gltf.node("crate", (1, 2, 3), cuboid((0, 0, 0), (1, 2, 4)))
    level = gltf.load(tmp_path)
    assert brush_boxes(level) == [((32, -224, 64), (64, -96, 128))]
    assert (level.name, level.rules, level.axes) == (
        "yard",
        "openarena",
        ((32, 0, 0), (0, 0, 32), (0, -32, 0)),
    )


@pytest.mark.parametrize(("up", "order"), [("x", [1, 2, 0]), ("y", [0, 1, 2]), ("z", [2, 0, 1])])
def test_the_axes_lead_back_to_the_file_under_any_setting(tmp_path, up, order):
    gltf, place = Gltf(), np.array([300.0, 100.0, -200.0])[order]
    gltf.node("floor", mesh=sheet(1000)[..., order])
    gltf.node("spawn", place)
    level = gltf.load(tmp_path, f"[mesh]\nup = '{up}'\nscale = 0.5\nrules = 'ut2004'")
    soles = np.array(labelled(level, "spawn").origin) - (0, 0, 24)
    assert (soles[2], level.rules) == (50, "ut2004")
    assert np.linalg.solve(np.array(level.axes).T, soles) == approx(place)
    assert normal_of(level.triangles["corners"][0])[2] > 0


@pytest.mark.parametrize("seed", range(12))
def test_nested_transforms_move_a_triangle_and_keep_its_front(tmp_path, seed):
    rng, gltf, parent, steps = np.random.default_rng(seed), yard(), None, []
    for _ in range(3):
        rotation, at = Rotation.from_quat(rng.normal(size=4)), rng.uniform(-3, 3, 3)
        scale = rng.uniform(0.5, 2, 3) * rng.choice([-1, 1], 3)
        matrix = np.vstack([np.column_stack([rotation.as_matrix() * scale, at]), [0, 0, 0, 1]])
        forms = {"matrix": matrix.T.ravel().tolist()}, {"rotation": [*rotation.as_quat()], "scale": [*scale]}
        parent = gltf.node("part", at, parent=parent, **forms[rng.integers(2)])
        steps.append((rotation, scale, at))
    gltf.node("leaf", mesh=TRIANGLE, parent=parent)
    points = np.vstack([TRIANGLE[0], normal_of(TRIANGLE[0])])  # the last lies in front
    for rotation, scale, at in reversed(steps):
        points = rotation.apply(points * scale) + at
    found = gltf.load(tmp_path).triangles["corners"][-1]
    assert np.sort(found, axis=0) == approx(np.sort(in_map(points[:3]), axis=0), abs=0.01)
    assert normal_of(found) @ (in_map(points[3]) - found[0]) > 0


@pytest.mark.parametrize("seed", range(6))
def test_a_turned_or_mirrored_box_is_a_brush_of_the_same_space(tmp_path, seed):
    rng, gltf = np.random.default_rng(seed), yard()
    rotation, scale = Rotation.from_quat(rng.normal(size=4)), rng.uniform(1, 3, 3) * (1, 1, (-1) ** seed)
    gltf.node("crate", (0, 5, 0), cuboid(), rotation=[*rotation.as_quat()], scale=[*scale])
    level = gltf.load(tmp_path)
    for point in rng.uniform(-0.7, 0.7, (60, 3)):
        world = rotation.apply(point * scale) + np.array([0, 5, 0])
        assert is_inside(level, world) == (np.abs(point).max() < 0.5)
    # Its bounds, its faces, and for each of its three directions of edge, two bevels by each axis.
    assert len(level.sides) == 6 + 6 + 18


@pytest.mark.parametrize(
    "corners",
    [cuboid()[2:], cuboid()[4:], cuboid()[:, ::-1], np.concatenate([cuboid(), cuboid() + 2])],
    ids=["without a lid", "a tube", "inside out", "two boxes"],
)
def test_what_is_not_a_convex_solid_stays_triangles(tmp_path, corners):
    gltf = yard()
    gltf.node("thing", mesh=corners)
    level = gltf.load(tmp_path)
    assert (len(level.brushes), len(level.triangles)) == (0, 2 + len(corners))


def test_a_cube_around_a_spawn_point_is_a_room(tmp_path):
    gltf = Gltf()
    gltf.node("hall", mesh=cuboid((-9, 0, -9), (9, 5, 9)))
    gltf.node("spawn")
    level = gltf.load(tmp_path)
    assert len(level.triangles) == 12 and "'hall'" in remarks(level, "guessed")


def test_instances_each_stand_in_their_own_place(tmp_path):
    gltf = yard()
    crate = gltf.mesh(cuboid((0, 0, 0), (1, 1, 1)))
    gltf.node("crate", (5, 0, 0), crate)
    attributes = {
        "TRANSLATION": gltf.accessor(np.array([(0, 0, 0), (2, 0, 0)], "f4")),
        "ROTATION": gltf.accessor(np.array([(0, 0, 0, 127), (0, 127, 0, 0)], "i1"), normalized=True),
    }
    gltf.node("row", (0, 1, 0), crate, extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    lows = [low for low, _ in brush_boxes(gltf.load(tmp_path))]
    assert lows == [(160, -32, 0), (0, -32, 32), (32, 0, 32)]


@pytest.mark.parametrize(("mode", "order"), [(4, [0, 1, 2, 0, 2, 3]), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_quantised_interleaved_lists_strips_and_fans_give_the_same_floor(tmp_path, mode, order):
    gltf = Gltf()
    square = np.array([(-1, 0, -1, 1), (-1, 0, 1, 1), (1, 0, 1, 1), (1, 0, -1, 1)], "i2") * 32767
    positions = gltf.accessor(square[order], normalized=True, type="VEC3")
    gltf.document["bufferViews"][0]["byteStride"] = 8
    gltf.document["extensionsRequired"] = ["KHR_mesh_quantization", "KHR_texture_basisu"]
    gltf.node("floor", mesh=gltf.primitive(positions, mode=mode), scale=[10, 10, 10])
    gltf.node("spawn")
    assert [normal_of(one).tolist() for one in gltf.load(tmp_path).triangles["corners"]] == [
        [0, 0, 640**2]
    ] * 2


def test_a_floor_turned_in_single_precision_is_exactly_level(tmp_path):
    gltf = Gltf()
    gltf.node("floor", mesh=sheet()[..., [2, 0, 1]], rotation=[-0.70710683, 0, 0, 0.7071067])
    gltf.node("spawn")
    assert not gltf.load(tmp_path).triangles["corners"][..., 2].any()


def test_degenerate_triangles_are_skipped_with_a_count(tmp_path):
    gltf = yard()
    bad = [[(0, 0, 0), (1, 0, 0), (2, 0, 0)], [(1, 1, 1)] * 3, [(0, 0, 0), (1, 0, 0), (0, np.inf, 0)]]
    gltf.node("junk", mesh=np.concatenate([bad, TRIANGLE]))
    level = gltf.load(tmp_path)
    assert len(level.triangles) == 3 and "(3 in the map)" in remarks(level, "degenerate")


@pytest.mark.parametrize(
    ("shape", "half", "hollow"),
    [
        ({"type": "box", "box": {"size": [2, 4, 6]}}, (1, 2, 3), None),
        ({"type": "box", "size": [2, 4, 6]}, (1, 2, 3), None),
        ({"type": "sphere", "sphere": {"radius": 2}}, (2, 2, 2), (1.3, 1.3, 1.3)),
        ({"type": "capsule", "capsule": {"radius": 1, "height": 6}}, (1, 3, 1), (0.8, 2.8, 0)),
        ({"type": "capsule", "capsule": {"radiusTop": 1, "radiusBottom": 1, "height": 4}}, (1, 3, 1), None),
        ({"type": "cylinder", "cylinder": {"radius": 1, "height": 6}}, (1, 3, 1), (0.8, 0, 0.8)),
        ({"type": "convex", "convex": {"mesh": 1}}, (0.5, 0.5, 0.5), None),
    ],
)
def test_each_physics_shape_has_its_size(tmp_path, shape, half, hollow):
    gltf = yard()
    gltf.mesh(cuboid()[4:])
    gltf.node("shape", extensions=gltf.physics(shape))
    level, (x, y, z) = gltf.load(tmp_path), np.array(half) * 32
    assert brush_boxes(level) == [((-x, -z, -y), (x, z, y))]
    assert is_inside(level, (0, half[1] - 0.1, 0)) and not (hollow and is_inside(level, hollow))


def with_colliders():
    """A drawn floor at 0 with its collider at -1 m, and a drawn statue."""
    gltf = yard()
    gltf.node(
        "shape", extensions=gltf.physics({"type": "trimesh", "trimesh": {"mesh": gltf.mesh(sheet(y=-1))}})
    )
    gltf.node("statue", mesh=cuboid())
    return gltf


@pytest.mark.parametrize(
    ("setting", "heights", "brushes"),
    [("auto", {-32}, 0), ("colliders", {-32}, 0), ("drawn", {0}, 1), ("both", {-32, 0}, 1)],
)
def test_colliders_are_preferred_unless_the_designer_says_otherwise(tmp_path, setting, heights, brushes):
    level = with_colliders().load(tmp_path, f"[mesh]\ncollision = '{setting}'")
    assert (set(level.triangles["corners"][..., 2].ravel()), len(level.brushes)) == (heights, brushes)
    assert ("preferred to its other meshes: 'floor', 'statue'" in remarks(level, "colliders")) == (
        not brushes
    )


def test_one_crate_with_a_collider_does_not_take_the_floor_away(tmp_path):
    gltf = yard()
    gltf.node("crate-col", mesh=cuboid())
    level = gltf.load(tmp_path)
    assert (len(level.triangles), len(level.brushes)) == (2, 1)
    assert "no collider under them: 'floor'" in remarks(level, "colliders")


@pytest.mark.parametrize(
    ("name", "triangles", "brushes"),
    [
        ("pipe", 0, 0),
        ("pipe-col", 8, 0),
        ("pipe_ColOnly.001", 8, 0),
        ("pipe-convcol", 0, 1),
        ("pipe-convcolonly2", 0, 1),
        ("pipe-column", 0, 0),
    ],
)
def test_godot_s_suffixes_make_colliders(tmp_path, name, triangles, brushes):
    gltf = with_colliders()
    gltf.node(name, mesh=cuboid()[4:])
    level = gltf.load(tmp_path)
    assert (len(level.triangles) - 2, len(level.brushes)) == (triangles, brushes)


def test_a_trigger_is_not_solid_in_any_draft_of_the_extensions(tmp_path):
    gltf = yard()
    gltf.node("new", extensions=gltf.physics(UNIT_BOX, "trigger"))
    for kind, x in (("trigger", 0), ("static", 1)):
        body = gltf.node("body", (x, 0, 0), extensions={"OMI_physics_body": {"type": kind}})
        gltf.node("older", parent=body, extensions={"OMI_physics_shape": {"shape": 0}})
    gltf.document["extensions"]["OMI_collider"] = {"colliders": [UNIT_BOX | {"isTrigger": True}, UNIT_BOX]}
    for index in (0, 1):
        gltf.node("oldest", (2 * index, 0, 0), extensions={"OMI_collider": {"collider": index}})
    level = gltf.load(tmp_path)
    assert [low[0] for low, _ in brush_boxes(level)] == [16, 48]
    assert "'new', 'older', 'oldest'" in remarks(level, "left-out")


def test_decoration_is_left_out_with_its_children_and_is_listed(tmp_path):
    gltf = yard()
    for name in ("Grass_tall", "bush.003", "lamp-noimp", "rock_LOD1"):
        gltf.node("leaf", mesh=TRIANGLE, parent=gltf.node(name, mesh=TRIANGLE))
    gltf.node("nav-navmesh", mesh=TRIANGLE)
    gltf.node("guard", mesh=TRIANGLE, skin=0)
    gltf.node("rock_LOD0", mesh=TRIANGLE)
    level = gltf.load(tmp_path, "[mesh]\nignore = ['grass*', 'Bush', 'fern*']")
    assert len(level.triangles) == 3
    assert all(
        name in remarks(level, "left-out") for name in ("Grass_tall", "bush.003", "lamp-noimp", "guard")
    )
    assert "'fern*'" in remarks(level, "no-match")


@pytest.mark.slow
def test_a_level_of_half_a_million_triangles_can_be_stored(tmp_path):
    gltf = yard()
    heap = gltf.mesh(np.repeat(TRIANGLE, 5000, axis=0))
    for x, z in itertools.product(range(10), repeat=2):
        gltf.node("heap", (x, 0, z), heap)
    level = gltf.load(tmp_path)
    assert len(level.triangles) == 500_002
    assert level_from_bytes(level_to_bytes(level), "run").digest == level.digest


def test_embedded_separate_and_binary_buffers_give_one_level(tmp_path):
    gltf = yard()
    gltf.node("clip", mesh=cuboid(), rotation=turn("y", 30))
    (tmp_path / "my data").mkdir()
    (tmp_path / "my data" / "yard.bin").write_bytes(gltf.data)
    levels = [load(tmp_path, "YARD.GLTF", gltf.text(uri)) for uri in (None, "my%20data/yard.bin")]
    assert {level.digest for level in levels} == {gltf.load(tmp_path).digest}
    assert levels[0].brushes["contents"].tolist() == [Contents.PLAYER_CLIP]
