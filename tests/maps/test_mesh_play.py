"""Meshes in the engine."""

import itertools
import re
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest
from maps.mesh_support import Gltf, cuboid, quad, remarks, sheet, yard
from pytest import approx
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from evoarena.compiled.records import as_numpy
from evoarena.compiled.vectors import Vec, unit
from evoarena.pages.faces import faces_of
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine import shapes as engine_shapes
from evoarena.sim.engine.body import Command
from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.shapes import convex_shapes, floats
from evoarena.sim.maps import load_level
from evoarena.sim.maps.classnames import SPAWN_CLASSES
from evoarena.sim.match.playing import Entrant, Match, MatchSpec
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import load_rules

RULES = load_rules("openarena")


def baked_map_of(level):
    return bake_map(level, RULES, Mode.DEATHMATCH)


def track(baked_map, start, course, ticks, forward=1):
    """The position of a player at each tick, and whether it was on the ground."""
    look = unit(Vec(*course))
    match = Match(MatchSpec(baked_map, (Entrant(None, 0, Skill(), (Vec(*start), look)),), 1, 60))
    body = match.world.scene.bodies[0]
    match.advance(12 * forward)
    match.command(
        0, Command(look, forward, 0, 0, False, match.world.players[0].inventory.weapon, False, False)
    )
    return np.array([(*astuple(body.position), body.on_ground) for _ in range(ticks) if match.advance(1)])


def in_file(points):
    x, y, z = np.moveaxis(np.asarray(points, float), -1, 0)
    return np.stack([x, z, -y], axis=-1) / 32


def as_glb(level, landing):
    """A sketch's world as one heap of triangles, with its pad's mesh and its other entities as nodes."""
    sides, shapes = convex_shapes(level, {})
    faces, gltf = faces_of(shapes, sides, np.arange(len(shapes))), Gltf()
    polygons = np.split(in_file(faces.corners), np.cumsum(faces.counts)[:-1])

    def triangles(model):
        own = itertools.compress(polygons, shapes["model"][faces.shapes] == model)
        return np.array([(one[0], b, c) for one in own for b, c in itertools.pairwise(one[1:])])

    gltf.node("world", mesh=triangles(0))
    for number, entity in enumerate(level.entities):
        if entity.classname == "trigger_push":
            gltf.node("pad_1", mesh=triangles(entity.model))
            gltf.node("pad_1_target", in_file(landing))
        elif entity.classname not in ("worldspawn", "target_position"):
            height = 24 if entity.classname in SPAWN_CLASSES else 16
            gltf.node(f"{entity.classname}.{number:03}", in_file(np.subtract(entity.origin, (0, 0, height))))
    return gltf


def travel_times(baked_map):
    """From each item to each other, in ms."""
    graph = baked_map.navigation.graph
    links, at = as_numpy(graph.links), as_numpy(graph.landmarks)["node"]
    assert at.min() >= 0
    links = links[np.argsort(links["duration_ms"])]
    links = links[np.unique(links[["source", "target"]], return_index=True)[1]]
    edges = csr_array(
        (links["duration_ms"], (links["source"], links["target"])), shape=(len(graph.nodes),) * 2
    )
    return dijkstra(edges, indices=at)[:, at]


@pytest.mark.slow
def test_a_sketch_written_as_a_glb_has_the_same_items_and_nearly_the_same_paths(tmp_path):
    sketch = load_level("duel")
    # The sketch's "j" is in column 14 and row 23, on floor 6.
    drawn, meshed = (
        baked_map_of(sketch),
        baked_map_of(as_glb(sketch, (14.5 * 64, 23.5 * 64, 6 * 32)).load(tmp_path)),
    )
    assert (
        len(meshed.compiled_map.level.brushes) == 1
        and meshed.compiled_map.item_names == drawn.compiled_map.item_names
    )
    for part in ("items", "spawns"):
        ours, theirs = (
            floats(as_numpy(getattr(one.compiled_map.arena, part))["position"]) for one in (meshed, drawn)
        )
        assert ours == approx(theirs, abs=0.5), part
    ours, theirs = (
        floats(as_numpy(one.compiled_map.arena.triggers)["effect"]["vector"]) for one in (meshed, drawn)
    )
    assert ours == approx(theirs, abs=0.5)
    ours, theirs = travel_times(meshed), travel_times(drawn)
    errors = np.abs(ours - theirs)[theirs > 1000] / theirs[theirs > 1000]
    assert errors.mean() < 0.02 and errors.max() < 0.15


def slope(rise, pieces, rng):
    """A plane 24 m square that rises along x and z, of uneven triangles."""
    x, z = np.meshgrid(*[np.linspace(-12, 12, pieces + 1)] * 2, indexing="ij")
    for along in (x, z):
        along[1:-1, 1:-1] += rng.uniform(-6, 6, (pieces - 1, pieces - 1)) / pieces
    points = np.stack([x, rise[0] * x + rise[1] * z, z], axis=-1)
    cells = itertools.product(range(pieces), repeat=2)
    return np.concatenate([quad(*points[[i, i, i + 1, i + 1], [j, j + 1, j + 1, j]]) for i, j in cells])


@pytest.mark.slow
@pytest.mark.parametrize("rise", [(0, 0), (0.5, 0), (0.3, 0.6)])
def test_players_do_not_snag_on_the_seams_of_a_floor_or_a_ramp(tmp_path, rise):
    rng, baked_maps = np.random.default_rng(1), []
    seamless = slope(rise, 1, rng)
    for corners in (np.concatenate([seamless, seamless - (0, 1, 0)]), slope(rise, 24, rng)):
        gltf = Gltf()
        gltf.node("ground-convcol" if not baked_maps else "ground", mesh=corners)
        gltf.node("spawn")
        baked_maps.append(baked_map_of(gltf.load(tmp_path)))
    assert [len(baked_map.level.triangles) for baked_map in baked_maps] == [0, 1152]
    for angle in np.radians(np.arange(0, 360, 15)):
        course = np.cos(angle), np.sin(angle), 0
        smooth, seamed = (track(baked_map, (0, 0, 20), course, 20) for baked_map in baked_maps)
        assert seamed == approx(smooth, abs=0.5), np.degrees(angle)
        assert np.linalg.norm(seamed[-1, :3] - seamed[0, :3]) > 200


def test_items_on_a_steep_ramp_or_close_to_a_wall_do_not_vanish(tmp_path):
    gltf = yard()
    gltf.node("ramp", (0, 20, 0), slope((0.7, 0.7), 1, np.random.default_rng(1)))
    gltf.node("armor", (0, 20, 0))
    gltf.node("wall", mesh=cuboid((5, 0, -5), (6, 4, 5)))
    gltf.node("health", (4.8, 0, 0))
    compiled_map = compile_map(gltf.load(tmp_path), RULES, Mode.DEATHMATCH)
    armor, health = floats(as_numpy(compiled_map.arena.items)["position"])
    assert armor == approx((0, 0, 640 + 15 + 2 * 0.7 * 15), abs=0.5)
    assert health == approx((4.8 * 32, 0, 15), abs=15.1)


def test_a_spawn_point_inside_a_block_is_found(tmp_path):
    gltf = yard()
    gltf.node("pillar", mesh=cuboid((-1, 0, -1), (1, 6, 1)))
    gltf.node("spawn")
    problems = compile_map(gltf.load(tmp_path), RULES, Mode.DEATHMATCH).problems
    assert [problem.position for problem in problems if problem.kind == "in-wall"] == [(0, 0, 24)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("pad", "obstacle"),
    [
        (None, None),
        (sheet(0.5), cuboid((-1, 0, -9), (0, 7, 9))),
        (cuboid((-0.5, 0, -0.5), (0.5, 3, 0.5)), None),
        (None, sheet(y=5.2)),
    ],
    ids=["bare", "flat, and over a wall", "tall", "under a low roof"],
)
def test_a_pad_lands_a_player_on_its_target(tmp_path, pad, obstacle):
    gltf = yard()
    gltf.node("ledge", mesh=cuboid((4, 0, -9), (9, 2, 9)))
    gltf.node("obstacle", mesh=obstacle)
    gltf.node("pad_1", (-6, 0, 0), pad)
    gltf.node("pad_1_target", (7, 2, -3))
    level = gltf.load(tmp_path)
    flight = track(baked_map_of(level), (-192, 0, 0.125), (1, 0, 0), 60, forward=0)[4:]
    assert not remarks(level, "no-arc")
    assert flight[flight[:, 3] == 1][0, :3] == approx((224, 96, 64), abs=32)


def test_a_pad_behind_a_wall_is_a_warning(tmp_path):
    gltf = yard()
    gltf.node("wall", mesh=cuboid((0, 0, -9), (1, 5, 9)))
    gltf.node("roof", mesh=sheet(y=5))
    gltf.node("target", (10, 0, 0), parent=gltf.node("pad", (-5, 0, 0)))
    assert "No arc from 'pad' reaches 'target'" in remarks(gltf.load(tmp_path), "no-arc")


def test_a_lift_carries_bots_to_a_ledge(tmp_path):
    gltf = yard()
    gltf.node("ledge", mesh=cuboid((4, 0, -4), (9, 4, 4)))
    gltf.node("lift", mesh=cuboid((1, -0.25, -1.5), (4, 4, 1.5)))
    gltf.node("railgun", (7, 4, 0))
    graph = baked_map_of(gltf.load(tmp_path)).navigation.graph
    assert graph.landmarks[0].node >= 0


def test_the_manual_s_companion_file_gives_a_sound_map(tmp_path):
    (text,) = re.findall(
        r"```toml\n(.*?)```", (Path(__file__).parents[2] / "docs/meshes.md").read_text(), re.S
    )
    gltf = yard()
    for name in ("grass", "old_cable", "first_aid", "weapon_rack"):
        gltf.node(name, (8, 0, 8), cuboid())
    compiled_map = compile_map(gltf.load(tmp_path, text), RULES, Mode.DEATHMATCH)
    assert (
        len(compiled_map.arena.spawns),
        len(compiled_map.arena.items),
        len(compiled_map.arena.triggers),
    ) == (2, 2, 1)
    assert {problem.severity for problem in compiled_map.problems} == {"note"}


def test_the_size_of_a_chunk_changes_no_array(tmp_path, monkeypatch):
    gltf = yard()
    gltf.node("ramp", mesh=slope((0.3, 0.1), 10, np.random.default_rng(1)))
    gltf.node("crate", mesh=cuboid())
    level = gltf.load(tmp_path)

    def arrays():
        arena = compile_map(level, RULES, Mode.DEATHMATCH).arena
        views = (
            arena.sides,
            arena.shapes,
            arena.for_boxes.starts,
            arena.for_boxes.listed,
            arena.for_rays.listed,
        )
        return [as_numpy(view).tobytes() for view in views]

    whole = arrays()
    monkeypatch.setattr(engine_shapes, "_TRIANGLES_AT_ONCE", 7)
    monkeypatch.setattr(engine_shapes, "_ENTRIES_AT_ONCE", 100)
    assert arrays() == whole
