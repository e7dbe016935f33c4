import itertools

import numpy as np
import pytest
from maps.editor_support import STYLES, box, brush, entity, line_of, patch, world
from maps.map_support import SLICK, SOLID, Bsp, arch, bounds, box_planes, inside
from scipy.spatial import ConvexHull

from evoarena.sim.maps.bsp import parse_bsp
from evoarena.sim.maps.editor import parse_map

CUBE = list(box_planes((0, 0, 0), (64, 64, 64)))
REACH = np.array([15.0, 15.0, 28.0])


def read(*parts):
    return parse_map("".join(parts), "test")


def hull_planes(points):
    return [(row[:3], -row[3]) for row in ConvexHull(points).equations]


def test_three_points_run_clockwise_seen_from_outside():
    level = read("""{ "classname" "worldspawn" {
        ( -8 0 0 ) ( -8 1 0 ) ( -8 0 1 ) a 0 0 0 1 1
        ( 0 -4 0 ) ( 0 -4 1 ) ( 1 -4 0 ) a 0 0 0 1 1
        ( 0 0 -2 ) ( 1 0 -2 ) ( 0 1 -2 ) a 0 0 0 1 1
        ( 0 0 3 ) ( 0 1 3 ) ( 1 0 3 ) a 0 0 0 1 1
        ( 0 5 0 ) ( 1 5 0 ) ( 0 5 1 ) a 0 0 0 1 1
        ( 9.5 0 0 ) ( 9.5 0 1 ) ( 9.5 1 0 ) a 0 0 0 1 1 } }""")
    assert level.sides["distance"].tolist() == [8, 9.5, 4, 5, 2, 3]


@pytest.mark.parametrize("style", STYLES)
def test_a_box_in_any_notation_is_the_compiled_one(style):
    compiled = parse_bsp(Bsp().to_bytes(), "test", "test")
    level = read(world(box((-256, -256, -16), (256, 256, 0), style=style)))
    assert np.array_equal(level.sides, compiled.sides)
    assert level.brushes.tolist() == compiled.brushes.tolist()


@pytest.mark.parametrize("seed", range(30))
def test_a_box_touches_a_brush_just_where_it_touches_the_hull_of_its_corners(seed):
    """Corners on a coarse grid make repeated planes and edges along the axes."""
    rng = np.random.default_rng(seed)
    corners = rng.integers(-2, 3, (8, 3)) * 48.0 if seed % 2 else rng.uniform(-99, 99, (4 + seed, 3))
    corners += rng.integers(-100_000, 100_000, 3)
    planes = hull_planes(corners)
    for normal in rng.integers(1, 3, (6, 3)) * rng.choice([-1, 1], (6, 3)):  # these touch, and cut nothing
        planes.insert(rng.integers(len(planes)), (normal, (corners @ normal).max()))
    level = read(world(box(), brush(planes, style=STYLES[seed % len(STYLES)])))

    swept = ConvexHull([c + REACH * signs for c in corners for signs in itertools.product((-1, 1), repeat=3)])
    points = corners.mean(axis=0) + rng.uniform(-130, 130, (5000, 3))
    expected = (points @ swept.equations[:, :3].T + swept.equations[:, 3] < 0).all(axis=1)
    assert 100 < expected.sum() < 4900
    assert (inside(level, points, reach=REACH) == expected).all()


def test_a_ramp_has_its_bounds_and_its_slope_and_nothing_more():
    planes = [plane for plane in CUBE if plane[0] not in ([-1, 0, 0], [0, 0, 1])]
    level = read(world(brush([*planes, ((-1, 0, 2), 0), ((0, 0, 1), 500)])))
    assert level.sides["distance"].tolist() == [0, 64, 0, 64, 0, 32, 0]
    assert level.sides["normal"][6] == pytest.approx(np.array([-1, 0, 2]) / 5**0.5)


def test_only_the_slick_face_is_slick():
    level = read(world(box(texture=["base/wall"] * 5 + ["common/slick"])))
    assert level.sides["surface"].tolist() == [0, 0, 0, 0, 0, SLICK]


@pytest.mark.parametrize(
    "bad",
    [
        brush(CUBE[:5], "bad"),
        box((0, 0, 0), (64, 64, 0), "bad"),
        box((0, 0, 0), (64, 64, -8), "bad"),
        "{\n( 0 0 0 ) ( 1 1 1 ) ( 2 2 2 ) bad 0 0 0 1 1\n}\n",
        "{ }\n",
    ],
    ids=["open", "flat", "inside out", "points in a line", "no faces"],
)
def test_degenerate_brushes_are_skipped_and_counted(bad):
    level = read(world(box(), bad, box(), bad))
    (remark,) = level.remarks
    assert len(level.brushes) == 2
    assert (remark.kind, remark.severity, remark.line) == ("degenerate", "warning", 11)
    assert "2 in the map" in remark.message


def test_a_face_without_a_plane_does_not_spoil_a_closed_brush():
    level = read(world(box()[:-2] + "( 0 0 0 ) ( 0 0 0 ) ( 1 0 0 ) a 0 0 0 1 1\n}\n"))
    assert (level.digest, level.remarks) == (read(world(box())).digest, ())


@pytest.mark.parametrize("kind", ["patchDef2", "patchDef3"])
def test_a_patch_gives_the_triangles_of_the_compiled_one(kind):
    rows = arch(40, rows=(0, 25, 50, 75, 100))
    compiled = parse_bsp(Bsp().patch(rows).to_bytes(), "test", "test")
    level = read(world(patch(rows, kind=kind), patch(rows, "common/nodraw")))
    assert level.triangles.tobytes() == compiled.triangles.tobytes()


def test_a_patch_of_an_even_size_is_skipped_and_counted():
    text = world(box(), patch(arch(40, rows=(0, 50))))
    level = read(text)
    assert len(level.triangles) == 0
    assert [(one.kind, one.line) for one in level.remarks] == [("degenerate", line_of(text, "{\npatch"))]


def test_brush_entities_get_models_in_order():
    level = read(
        world(box()),
        entity("trigger_hurt", box((1, 2, 3), (4, 5, 6), "common/nodraw")),
        entity("item_quad", model="*7"),
        entity("func_mine", patch(arch(40))),
    )
    assert [one.model for one in level.entities] == [None, 1, None, 2]
    assert np.ravel(bounds(level, level.entities[1])).tolist() == [1, 2, 3, 4, 5, 6]
    assert set(level.triangles["model"]) == {2}


@pytest.mark.parametrize(
    "door",
    [
        entity("func_door", box(), patch(arch(0)), box((2, 12, 22), (18, 28, 38), "common/origin")),
        entity("func_door", box(), patch(arch(0)), origin="10 20 30"),
        entity(
            "func_door",
            box((-10, -20, -30), (54, 44, 34), style="brushDef3"),
            patch(arch(0)),
            origin="10 20 30",
        ),
    ],
    ids=["origin brush", "origin key", "brushDef3"],
)
def test_shapes_are_stored_as_measured_from_their_origin(door):
    level = read(world(), door)
    assert (level.entities[1].origin, len(level.brushes)) == ((10, 20, 30), 1)
    assert np.ravel(bounds(level, level.entities[1])).tolist() == [-10, -20, -30, 54, 44, 34]
    assert level.triangles["corners"].min(axis=(0, 1)).tolist() == [-10, -20, -30]


def test_groups_and_detail_join_the_world_unless_illusionary():
    kinds = ["func_group", "func_detail", "func_detail_wall", "func_detail_fence"]
    kinds += ["func_detail_illusionary", "func_illusionary"]
    groups = [
        entity(kind, box((9 * x, 0, 0), (9 * x + 8, 8, 8)), origin="5 5 5") for x, kind in enumerate(kinds)
    ]
    level = read(world(), *groups)
    assert inside(level, [(9 * x + 1, 1, 1) for x in range(6)], SOLID).tolist() == [True] * 4 + [False] * 2
    assert len(level.entities) == 1


def test_a_brush_of_many_faces_is_round():
    directions = np.random.default_rng(0).normal(size=(300, 3))
    directions /= np.linalg.norm(directions, axis=1)[:, None]
    level = read(world(brush((direction, 100) for direction in directions)))
    assert inside(level, 99.9 * directions).all()
    assert not inside(level, 100.1 * directions).any()
