from collections import Counter

import numpy as np
import pytest
import trimesh
from maps.mesh_support import remarks, yard
from scipy.interpolate import LinearNDInterpolator

from evoarena.sim.maps.level import TRIANGLE
from evoarena.sim.maps.mesh import decimation

SIDE = 41


def terrain(heights, spacing=8.0):
    count = len(heights)
    x, y = np.meshgrid(*[spacing * np.arange(count)] * 2, indexing="ij")
    first = np.arange(count * count).reshape(count, count)[:-1, :-1].reshape(-1, 1)
    faces = (first + np.array([0, count, 1, 1, count, count + 1])).reshape(-1, 3)
    return np.stack([x, y, heights], axis=-1).reshape(-1, 3)[faces]


def thinned(corners, monkeypatch, surfaces=0):
    monkeypatch.setattr(decimation, "DETAILED", 0)
    triangles = np.zeros(len(corners), TRIANGLE)
    triangles["corners"], triangles["surface"] = corners, surfaces
    return decimation.decimated(triangles)


def heights_on(corners, points):
    """The height of the triangle over or under each point; NaN where there is a gap."""
    heights = np.full(len(points), np.nan)
    for triangle in corners:
        found = LinearNDInterpolator(triangle[:, :2], triangle[:, 2])(points[:, :2])
        heights = np.where(np.isnan(found), heights, found)
    return heights


def areas(corners):
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 2] / 2


@pytest.mark.parametrize("seed", range(3))
def test_rough_ground_keeps_its_height_and_its_area_with_far_fewer_triangles(seed, monkeypatch):
    waves = 10 * np.sin(np.arange(SIDE) / 6)
    before = terrain(waves[:, None] + waves + np.random.default_rng(seed).normal(0, 0.2, (SIDE, SIDE)))
    after, points = thinned(before, monkeypatch)["corners"], np.unique(before.reshape(-1, 3), axis=0)
    assert len(after) < len(before) / 3
    assert np.abs(heights_on(after, points) - points[:, 2]).max() < 1.3  # one unit, square to a slope
    assert areas(after).min() > 0
    assert areas(after).sum() == pytest.approx(320**2)


def test_a_low_spike_stays(monkeypatch):
    heights = np.zeros((SIDE, SIDE))
    heights[20, 20] = 3
    assert thinned(terrain(heights), monkeypatch)["corners"][..., 2].max() == 3


def test_each_surface_keeps_its_own_ground(monkeypatch):
    before = terrain(np.zeros((SIDE, SIDE)))
    after = thinned(before, monkeypatch, before[:, :, 0].max(axis=1) <= 80)
    assert areas(after["corners"][after["surface"] == 1]).sum() == pytest.approx(80 * 320)


def test_a_closed_shape_stays_closed(monkeypatch):
    ball = trimesh.creation.icosphere(4, radius=50)
    after = thinned(ball.vertices[ball.faces], monkeypatch)["corners"].tolist()
    edges = Counter((tuple(one[at - 1]), tuple(one[at])) for one in after for at in range(3))
    assert len(after) < len(ball.faces) / 5
    assert all(edges[end, start] == count for (start, end), count in edges.items())


@pytest.mark.slow
@pytest.mark.parametrize(("side", "is_detailed"), [(150, False), (170, True)])
def test_only_a_detailed_mesh_is_decimated_and_the_designer_is_told(tmp_path, side, is_detailed):
    gltf, ground = yard(), terrain(np.zeros((side, side)), 0.25)
    gltf.node("ground", (20, 0, 0), gltf.mesh(ground[..., [1, 2, 0]]))
    level = gltf.load(tmp_path)
    assert (len(level.triangles) < len(ground) / 5) == is_detailed
    assert ("kept for collision" in remarks(level, "decimated")) == is_detailed
