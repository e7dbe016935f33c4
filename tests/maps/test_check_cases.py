"""Small maps that were once misread, each with its right answer."""

import json
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from levels import block, lane, slab, thing
from maps.editor_support import box, entity, world

import evoarena
from evoarena.pages.axes import file_axes
from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.rulebook import NEVER, Mode
from evoarena.sim.maps import load_level
from evoarena.sim.rules import load_rules

CASES = Path(__file__).with_name("cases")


def checked(name, **options):
    return evoarena.check_map(CASES / name, **options)


def of_kind(found, kind):
    return [one for one in found.problems if one.kind == kind]


def arena_of(name):
    level = load_level(str(CASES / name))
    return compile_map(level, load_rules(level.rules), Mode.DEATHMATCH).arena


@pytest.fixture
def check(tmp_path):
    def check(text, **options):
        (tmp_path / "yard.map").write_text(text)
        return evoarena.check_map(tmp_path / "yard.map", **options)

    return check


@pytest.mark.parametrize(
    ("name", "dialect", "reached", "items"),
    [
        ("skip_floor.map", "qodot", 1, 1),
        ("geo_wall.map", "func_godot", 0, 1),
        ("xonotic_items.map", "xonotic", 9, 9),
        ("race_wall.map", "nexuiz", 1, 1),
        ("lift_gap.map", "quake1", 1, 1),
        ("lift_gap_control.map", "quake1", 1, 1),
        ("ladder_q2.map", "quake2", 1, 1),
        ("q2_teleporter.map", "quake2", 1, 1),
        ("q2_wall_off.map", "quake2", 1, 1),
        ("vent_q1.map", "quake1", 0, 1),
    ],
)
def test_bots_reach_what_the_map_s_own_game_lets_them(name, dialect, reached, items):
    found = checked(name)
    assert (found.dialect, found.reachable_items, found.items) == (dialect, reached, items)
    assert not found.left_out


def test_a_vent_counts_where_players_can_crouch():
    assert checked("vent_q1.map", rules="openarena").reachable_items == 1


@pytest.mark.parametrize("name", ["ladder_q2.map", "lift_gap.map", "q2_teleporter.map"])
def test_bots_take_that_way_in_play(name):
    played = evoarena.play(["native", "native"], map=CASES / name, matches=2, seconds=60)
    assert sum(played.pickups.values()) >= 4
    assert all(player.stuck_seconds < 4 for player in played.players)


def test_quake_s_doors_that_touch_open_together():
    assert [arena_of("q1_double_door.map").movers[index].leader for index in range(2)] == [0, 0]


def test_a_trigger_that_does_not_wait_fires_once():
    assert arena_of("q3_wait0.map").triggers[0].period_ms == NEVER


@pytest.mark.parametrize(
    ("name", "kind", "severity", "words"),
    [
        ("tele_loop.map", "teleporter-loop", "error", "leads back to it"),
        ("leak.map", "leak", "warning", "walk out of the world"),
        ("duplicates.map", "stacked", "warning", "spawn point stands on another"),
        ("target_typo.map", "no-target", "warning", "'gaet' names nothing. Did you mean 'gate'?"),
        ("target_typo.map", "unreachable-item", "warning", "func_door (line 90) that nothing opens"),
        ("class_typo.map", "unknown-class", "warning", "Did you mean weapon_rocketlauncher?"),
        ("item_void.map", "unreachable-item", "warning", "falls out of the world"),
        ("vent_q1.map", "unreachable-item", "warning", "an opening 44 units high"),
        ("geo_wall.map", "unreachable-item", "warning", "In the way is a wall"),
        ("heightmap.glb", "left-out", "warning", "so it is missing: 'HillShape'"),
        ("areas.glb", "no-volume", "warning", "so 'water' is left out. Give evoarena the .tscn"),
    ],
)
def test_a_problem_comes_with_its_cause(name, kind, severity, words):
    first = of_kind(checked(name), kind)[0]
    assert first.severity == severity
    assert words in first.message


def test_places_are_where_the_designer_must_look():
    assert of_kind(checked("item_void.map"), "unreachable-item")[0].position == (900, 256, 24)
    assert len(of_kind(checked("duplicates.map"), "stacked")) == 3
    (leak,) = checked("leak.map").problems
    assert leak.position[1] == pytest.approx(512, abs=32)


def test_a_pad_whose_area_godot_left_out_is_not_shrunk_in_silence():
    assert any("'jump_pad' is taken to be 1 m" in one.message for one in checked("areas.gltf").problems)


def test_suffixes_make_the_colliders_that_godot_s_importer_makes():
    brushes = load_level(str(CASES / "suffixes.gltf"))
    west = -brushes.sides["distance"][brushes.brushes["first_side"]] / 32
    assert sorted(west) == [-30, -11, -6, 4]


def test_csg_in_godot_s_own_export_stays_solid():
    level = load_level(str(CASES / "heightmap.glb"))
    assert 9 * 32 in -level.sides["distance"][level.brushes["first_side"]]


def test_a_plan_is_in_the_file_s_own_axes_and_units(tmp_path):
    east, north, up = file_axes(load_level(str(CASES / "floor.obj")))
    assert [(axis.name, axis.per_unit * 32) for axis in (east, north, up)] == [("x", 1), ("z", -1), ("y", 1)]
    checked("floor.obj", plan=tmp_path / "plan.svg")
    drawn = (tmp_path / "plan.svg").read_text()
    assert "in metres" in drawn
    assert ">15<" in drawn
    assert ">400<" not in drawn


@pytest.mark.parametrize(("rules", "clears"), [("openarena", 63), ("quake1", 45)])
def test_a_ledge_is_given_with_what_a_jump_clears(check, rules, clears):
    def ledge(height):
        return check(
            lane(thing("item_health", 900, z=height + 24), solids=[slab(700, 1024, 0, height)]), rules=rules
        )

    assert ledge(clears - 3).reachable_items == 1
    (problem,) = of_kind(ledge(clears + 3), "unreachable-item")
    assert f"a ledge of {clears + 3} units; a jump clears {clears} units" in problem.message
    assert problem.nearest[0] == pytest.approx(700, abs=50)
    assert problem.nearest[2] == pytest.approx(0, abs=1)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"floors": [(0, 400), (720, 1024)]}, r"a gap of 3[12]\d units; a running jump clears 246 units"),
        (
            {"floors": [(0, 700)], "solids": [slab(700, 1024, -216, -200)]},
            "They get there, and find no way out",
        ),
        ({"solids": [((600, 0, 0), (616, 54, 999)), ((600, 74, 0), (616, 128, 999))]}, "a narrow opening"),
    ],
)
def test_other_obstacles_are_named(check, changes, words):
    (problem,) = of_kind(check(lane(thing("item_health", 900), **changes)), "unreachable-item")
    assert re.search(words, problem.message)


def test_an_item_that_hangs_too_high_is_told_from_one_behind_a_clip(check):
    (high,) = of_kind(check(lane(thing("item_health", 900, z=214, spawnflags=1))), "unreachable-item")
    assert "It is 200 units above the floor" in high.message
    clip = entity("func_group", box(*slab(600, 616, 0, 999), "common/clip"))
    (behind,) = of_kind(check(lane(thing("item_health", 900), clip)), "unreachable-item")
    assert "a player clip" in behind.message


@pytest.mark.parametrize("width", [0, 4, 64])
def test_a_hole_in_the_roof_is_found_at_its_place(check, width):
    roof = [slab(0, 600, 200, 216), slab(600 + width, 1024, 200, 216)]
    walls = [((0, y, 0), (1024, y + 16, 216)) for y in (-16, 128)] + [
        slab(x, x + 16, 0, 216) for x in (-16, 1024)
    ]
    hall = world(*(box(*shape) for shape in (slab(0, 1024), *roof, *walls)))
    leaks = of_kind(check(hall + thing("info_player_deathmatch", 64)), "leak")
    assert len(leaks) == (width > 0)
    for leak in leaks:
        assert leak.position[0] == pytest.approx(600 + width / 2, abs=64)
        assert leak.position[2] == pytest.approx(216, abs=64)


def test_an_edge_over_a_deadly_volume_is_no_leak(check):
    pit = block("trigger_hurt", (500, 0, -300), (1024, 128, -280), dmg=1000)
    for things, count in (([], 1), ([pit], 0)):
        found = check("// Game: FuncGodot\n" + lane(*things, floors=[(0, 500)]))
        assert len(of_kind(found, "leak")) == count


def test_like_notes_are_folded_into_one(check):
    odd = [thing(f"item_charm_{letter}", 300 + 40 * index) for index, letter in enumerate("abc")]
    (note,) = of_kind(check(lane(*odd)), "not-simulated")
    assert all(f'item_charm_{letter} = "item_' in note.message for letter in "abc")
    assert [x for x, _, _ in (note.position, *note.others)] == [300, 340, 380]


def test_the_line_that_is_suggested_for_an_unknown_item_works(check, tmp_path):
    text = lane(thing("pickup_armor_vest", 300))
    (note,) = of_kind(check(text), "not-simulated")
    line = note.message.partition("such as: ")[2].partition(" (")[0]
    assert line.startswith('pickup_armor_vest = "item_armor')
    (tmp_path / "mine.toml").write_text(f'extends = "openarena"\n[classes]\n{line}\n')
    assert check(text, rules=tmp_path / "mine.toml").reachable_items == 1


@pytest.mark.parametrize(
    ("classname", "texture", "is_solid"),
    [
        ("my_barricade", "base/wall", True),
        ("my_barricade", "common/trigger", False),
        ("trigger_secret", "base/wall", False),
        ("capture_zone", "base/wall", False),
        ("func_illusionary", "base/wall", False),
    ],
)
def test_an_unknown_brush_entity_is_solid_unless_it_is_a_trigger(check, classname, texture, is_solid):
    found = check(lane(thing("item_health", 900), entity(classname, box(*slab(600, 616, 0, 999), texture))))
    assert found.reachable_items == (not is_solid)


@pytest.mark.parametrize(("flags", "is_fired", "reached"), [(7, False, 0), (7, True, 1), (1, False, 1)])
def test_a_wall_of_quake_2_is_switched_by_its_trigger(check, flags, is_fired, reached):
    wall = block("func_wall", *slab(600, 616, 0, 999), spawnflags=flags, targetname="w")
    switch = block("trigger_multiple", *slab(300, 400, 0, 64), target="w") if is_fired else ""
    assert (
        check("// Game: Quake 2\n" + lane(thing("item_quad", 900), wall, switch)).reachable_items == reached
    )


@pytest.mark.parametrize("rules", ["openarena", "quake1", "ut2004", "modern"])
def test_a_ladder_is_climbed_both_ways_under_any_rules(check, rules, tmp_path):
    """A fall from so high would cost half a player's health under some rules."""
    tower = [slab(700, 1024, 0, 640)]
    ladder = entity("func_ladder", box((684, 32, 0), (700, 96, 648), "common/trigger"))
    prize = thing("weapon_rocketlauncher", 900, z=664)
    assert check(lane(prize, solids=tower), rules=rules).reachable_items == 0
    assert check(lane(prize, ladder, solids=tower), rules=rules).reachable_items == 1


@pytest.mark.parametrize("ledge", [96, 112, 130])
def test_a_ladder_is_left_through_a_low_doorway_at_any_height(check, ledge):
    wall = [slab(700, 1024, 0, ledge), slab(700, 1024, ledge + 64, 400)]
    ladder = entity("func_ladder", box((684, 32, 0), (700, 96, 320), "common/trigger"))
    assert check(lane(thing("item_quad", 900, z=ledge + 24), ladder, solids=wall)).reachable_items == 1


def test_bots_jump_from_a_lift_s_top_over_a_gap(check):
    shaft = [slab(800, 1024, 0, 256)]
    lift = entity("func_plat", box((560, 0, 240), (688, 128, 256)), height=248)
    assert check(lane(thing("item_quad", 900, z=280), lift, solids=shaft)).reachable_items == 1


def test_a_point_file_leads_along_the_floor_to_each_problem(tmp_path):
    found = checked("geo_wall.map", points=tmp_path / "way.lin")
    points = np.loadtxt(tmp_path / "way.lin")
    assert points.shape[1] == 3
    assert np.linalg.norm(points[0, :2] - [(64, 64), (64, 448)], axis=1).min() < 32
    assert list(found.problems[0].position) in points.tolist()
    checked("skip_floor.map", points=tmp_path / "way.lin")
    assert (tmp_path / "way.lin").read_text() == ""


@pytest.mark.parametrize(
    ("name", "content", "way"),
    [("e1m1.bsp", b"\x1d" + bytes(200), "give the .map file"), ("yard.vmf", b"versioninfo", ".glb file")],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_way_that_works(tmp_path, name, content, way):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(evoarena.InputError, match=way):
        evoarena.check_map(tmp_path / name)


@pytest.mark.slow
def test_a_watched_map_is_checked_after_each_save(tmp_path):
    path = Path(shutil.copy(CASES / "class_typo.map", tmp_path / "yard.map"))
    command = [sys.executable, "-m", "evoarena", "map", "check", str(path), "--watch", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            assert json.loads(watcher.stdout.readline())["reachable_items"] == 0
            assert (tmp_path / "yard-problems.lin").read_text()
            text = path.read_text()
            path.write_text(text[:-20])
            assert "line" in json.loads(watcher.stdout.readline())["error"]
            path.write_text(text.replace("luancher", "launcher"))
            assert json.loads(watcher.stdout.readline())["reachable_items"] == 1
        finally:
            watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 130
