"""The grids and bevels against plain geometry that uses neither."""

import random
from dataclasses import astuple, replace

import numpy as np
import pytest
from pytest import approx
from sandbox import HALL, HUNTER, baked_map_of, spec_of

from evoarena.compiled.records import as_numpy
from evoarena.compiled.vectors import ZERO, Vec, unit
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.body import Command
from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.clipping import STOPS_PLAYERS, STOPS_SHOTS, UNTOUCHED, BoxSweep, clip_to_shape
from evoarena.sim.engine.collision import trace_fixed
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.shapes import floats
from evoarena.sim.maps import parse_sketch
from evoarena.sim.maps.level import TRIANGLE, Contents
from evoarena.sim.maps.patches import triangulate
from evoarena.sim.match.playing import Entrant, Match, MatchSpec
from evoarena.sim.rules import load_rules

PLAYER = Vec(15, 15, 28)
REAL_MAPS = [
    pytest.param(f"openarena:{name}", marks=pytest.mark.openarena)
    for name in ("oa_dm1", "oa_dm3", "aggressor")
]


def arena_with_triangle(corners):
    return arena_with(np.array([(corners, Contents.SOLID, 0, 0)], TRIANGLE))


def arena_with(triangles):
    level = replace(parse_sketch(HALL, "hall"), triangles=triangles, source="hall")
    return compile_map(level, load_rules("openarena"), Mode.DEATHMATCH).arena


def test_a_box_comes_to_rest_on_a_triangle_s_face_and_on_its_edge():
    # The triangle rises by 1 in 2 along x, up to its top edge at x = 1200, z = 200.
    arena = arena_with_triangle([(1000, 200, 100), (1200, 100, 200), (1200, 300, 200)])

    def soles_at_rest(x):
        hit = trace_fixed(arena, BoxSweep(Vec(x, 200, 528), Vec(x, 200, 28), PLAYER, STOPS_PLAYERS))
        return 500 * (1 - hit.fraction)

    assert soles_at_rest(1100) == approx(100 + 115 / 2, abs=0.2)
    assert soles_at_rest(1210) == approx(200, abs=0.3)
    assert soles_at_rest(1216) == approx(0, abs=0.2)


def arena_with_patch(slope):
    """The patch is a square of 200 units around (1100, 200, 400). It faces up, and rises along x."""
    control = [[(1100 + x, y, 400 + slope * x) for x in (-100, 0, 100)] for y in (100, 200, 300)]
    return arena_with(triangulate([(np.array(control, float), Contents.SOLID, 0, 0)], "hall"))


@pytest.mark.parametrize("slope", [0, 0.5])
@pytest.mark.parametrize("half", [ZERO, PLAYER])
def test_a_patch_stops_only_what_comes_from_its_front_and_a_mesh_s_triangle_all(half, slope):
    above, below = Vec(1140, 160, 600), Vec(1140, 160, 200)
    corners = [(1100 + x, y, 400 + slope * x) for x, y in ((-100, 100), (100, 100), (100, 300))]
    for arena, stops_from_behind in ((arena_with_patch(slope), False), (arena_with_triangle(corners), True)):
        down = trace_fixed(arena, BoxSweep(above, below, half, STOPS_SHOTS))
        assert 600 - 400 * down.fraction == approx(400 + slope * (40 + half.x) + half.z, abs=0.2)
        assert (
            trace_fixed(arena, BoxSweep(below, above, half, STOPS_SHOTS)).fraction < 1
        ) == stops_from_behind


def test_a_box_that_is_partly_through_a_patch_can_move_on_but_has_no_room_there():
    arena, middle = arena_with_patch(0), Vec(1140, 160, 400)
    assert trace_fixed(arena, BoxSweep(middle, middle + Vec(0, 0, 5), PLAYER, STOPS_PLAYERS)).fraction == 1
    assert trace_fixed(arena, BoxSweep(middle, middle, PLAYER, STOPS_PLAYERS)).stuck


def test_a_ray_hits_a_triangle_exactly_where_geometry_says():
    rng = np.random.default_rng(1)
    hits = 0
    for _ in range(12):
        a, b, c = corners = rng.uniform((900, 100, 300), (1200, 350, 600), (3, 3))
        arena = arena_with_triangle(corners)
        normal = np.cross(b - a, c - a) / np.linalg.norm(np.cross(b - a, c - a))
        for u, v in rng.uniform(-0.3, 1, (20, 2)):
            if min(abs(u), abs(v), abs(1 - u - v)) > 0.05:
                point = a + u * (b - a) + v * (c - a)
                hit = trace_fixed(
                    arena, BoxSweep(Vec(*point + 9 * normal), Vec(*point - 9 * normal), ZERO, STOPS_SHOTS)
                )
                inside = min(u, v, 1 - u - v) > 0
                assert hit.fraction == approx((9 - 0.125) / 18 if inside else 1)
                hits += inside
    assert hits > 20


@pytest.mark.parametrize("half", [ZERO, PLAYER])
def test_the_grid_finds_what_trying_every_shape_finds(half):
    arena, rng = baked_map_of("duel").compiled_map.arena, random.Random(2)
    shapes = as_numpy(arena.shapes)
    solid = np.flatnonzero((shapes["model"] == 0) & (shapes["contents"] & STOPS_SHOTS != 0)).tolist()
    for _ in range(150):
        start = Vec(rng.uniform(-300, 2100), rng.uniform(-300, 2000), rng.uniform(-100, 400))
        way = Vec(*(rng.choice([0, rng.uniform(-1, 1), rng.uniform(-1, 1)]) for _ in range(3)))
        sweep, best = BoxSweep(start, start + way * rng.choice([18, 100, 3000]), half, STOPS_SHOTS), UNTOUCHED
        for index in solid:
            best = clip_to_shape(arena, index, sweep, best)
        assert trace_fixed(arena, sweep).fraction == approx(best.fraction, abs=1e-9)


class Walls:
    """A box is inside a convex shape if it lies behind every one of its sides."""

    def __init__(self, baked_map):
        arena, physics = baked_map.arena, baked_map.rulebook.physics
        shapes, sides = as_numpy(arena.shapes), as_numpy(arena.sides)
        self.physics = physics
        self.shapes = shapes[np.unique(as_numpy(arena.for_boxes.listed))]
        self.low, self.high = floats(self.shapes["low"]), floats(self.shapes["high"])
        self.normals = floats(sides["normal"])
        self.distances = sides["distance"]

    def contain(self, soles, crouched=False):
        radius, height = self.physics.radius, self.physics.crouch_height if crouched else self.physics.height
        half = np.array([radius, radius, height / 2])
        middle = np.array(astuple(soles)) + np.array([0, 0, half[2]])
        near = self.shapes[((self.low < middle + half) & (self.high > middle - half)).all(axis=1)]
        spans = (slice(shape["first_side"], shape["end_side"]) for shape in near)
        depths = (
            self.normals[span] @ middle - np.abs(self.normals[span]) @ half - self.distances[span]
            for span in spans
        )
        return any((depth < 0).all() for depth in depths)

    def check(self, match):
        for who in range(len(match.state.seats)):
            body = match.world.scene.bodies[who]
            assert not (body.solid and self.contain(body.position, body.crouched)), (
                f"{body.position} at {match.world.time} ms"
            )


def test_the_check_for_walls_can_fail():
    walls = Walls(baked_map_of(HALL))
    assert walls.contain(Vec(14, 100, 1))
    assert not walls.contain(Vec(16, 100, 1))


@pytest.mark.slow
@pytest.mark.parametrize("place", ["duel", "S.>>3E6~~.\n..J..1.j!T\nS.t..2...S", *REAL_MAPS])
def test_no_player_ends_inside_a_wall_however_wildly_thrown(place):
    baked_map, rng = baked_map_of(place), random.Random(3)
    match = Match(MatchSpec(baked_map, tuple(Entrant(None, team, Skill()) for team in range(8)), 1, 3600))
    walls = Walls(baked_map)
    for _ in range(250):
        for who in range(8):
            look, kick = (Vec(*(rng.uniform(-1, 1) for _ in range(3))) for _ in range(2))
            match.command(
                who,
                Command(unit(look), *(rng.choice([-1, 0, 1, 1]) for _ in range(3)), False, 0, False, False),
            )
            match.world.scene.bodies[who].velocity += kick * rng.choice([0, 0, 400, 3000])
        match.advance(rng.randint(1, 8))
        walls.check(match)


@pytest.mark.slow
@pytest.mark.parametrize("place", ["duel", "training", *REAL_MAPS])
def test_no_bot_ends_inside_a_wall_in_a_crowded_match(place):
    baked_map = baked_map_of(place, "ut2004" if place == "training" else "openarena")
    match, walls = Match(spec_of(baked_map, [HUNTER] * 16, seconds=120)), Walls(baked_map)
    while match.advance(13):
        walls.check(match)
    assert match.result().tallies["frags"].sum() > 50
