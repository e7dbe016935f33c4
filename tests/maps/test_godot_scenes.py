"""Scenes that Godot 4 saves, read through the export script."""

import shutil
import subprocess
from pathlib import Path

import pytest

import evoarena
from evoarena.compiled.vectors import Vec
from evoarena.contests.maps import load_place
from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.collision import in_wall, liquid_at
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import load_level
from evoarena.sim.maps.level import Contents
from evoarena.sim.maps.mesh.godot import find_godot
from evoarena.sim.rules import load_rules

CRATE = """[gd_scene format=3]
[sub_resource type="BoxShape3D" id="1"]
size = Vector3(6, 2, 1)
[node name="Crate" type="StaticBody3D"]
[node name="Shape" type="CollisionShape3D" parent="."]
shape = SubResource("1")
"""
WITH_MODEL = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://model.glb" id="1"]
[node name="Level" type="Node3D"]
[node name="Model" parent="." instance=ExtResource("1")]
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my game")
    (folder / "project.godot").write_text("config_version=5\n")
    (folder / "crate.tscn").write_text(CRATE)
    (folder / "quitter.gd").write_text("extends Node3D\nfunc _ready():\n\tget_tree().quit(1)\n")
    script = Path(__file__).with_name("make_scenes.gd")
    subprocess.run([find_godot(), "--headless", "--path", folder, "--script", script], check=True, timeout=60)
    (folder / "project.godot").write_text('config_version=5\n[autoload]\nGame="*res://quitter.gd"\n')
    return folder


def at(x, y, z):
    return Vec(32.0 * x, -32.0 * z, 32.0 * y)


@pytest.mark.godot4
def test_csg_grid_maps_areas_and_instances_are_where_godot_has_them(project):
    level = load_level(str(project / "arena.tscn"))
    compiled_map = compile_map(level, load_rules("openarena"), Mode.DEATHMATCH)
    solid = {"wall": (20, 1, 0), "tower": (17, 1, -17), "hill": (10, 0.3, 10), "wedge": (-14, 0.1, -15)}
    solid["turned crate"] = (0, 0.1, -12.5)
    free = {
        "room": (0, 3, 5),
        "disabled": (5, 0.1, 5),
        "player": (-5, 0.1, -5),
        "beside crate": (2.5, 0.1, -10),
    }
    blocked = {
        name for name, place in (solid | free).items() if in_wall(compiled_map.empty_scene(), at(*place))
    }
    assert blocked == set(solid)
    assert [liquid_at(compiled_map.arena, at(x, 1, 10)) for x in (-11.9, -12.1)] == [Contents.WATER, 0]
    (pad,) = (one for one in level.entities if one.classname == "trigger_push")
    assert level.model_bounds[pad.model][:, 0].tolist() == [-48, 48]
    assert compiled_map.arena.items[0].respawn_ms == 60_000


@pytest.mark.godot4
def test_a_scene_is_checked_in_one_step_with_its_ladder_and_its_group_of_spawn_points(project):
    found = evoarena.check_map(project / "arena.tscn")
    assert (found.spawns, found.reachable_items, found.items) == (3, 1, 1)
    assert [one.message for one in found.problems if one.kind != "markers"] == []


@pytest.mark.godot4
@pytest.mark.slow
def test_a_bare_scene_is_playtested_inside_its_room(project, tmp_path):
    result = evoarena.playtest(project / "bare.tscn", evolve=False, game_hours=2, out=tmp_path / "run")
    assert result.is_playable
    assert [one.kind for one in result.problems] == ["guessed"]
    heights = {round(one.origin[2]) for one in load_place(project / "bare.tscn", None)[0].entities[1:]}
    assert heights == {16, 24}


@pytest.mark.godot4
@pytest.mark.slow
def test_a_world_boundary_is_a_floor_even_outside_a_project(project, tmp_path):
    assert evoarena.check_map(shutil.copy(project / "plain.tscn", tmp_path)).is_playable


@pytest.mark.godot4
@pytest.mark.slow
def test_a_fresh_project_is_imported_first_and_a_missing_model_is_named(project, tmp_path):
    for name in ("project.godot", "quitter.gd", "model.glb"):
        shutil.copy(project / name, tmp_path)
    (tmp_path / "yard.tscn").write_text(WITH_MODEL)
    assert evoarena.check_map(tmp_path / "yard.tscn").is_playable
    (tmp_path / "yard.tscn").write_text(WITH_MODEL.replace("model.glb", "lost.glb"))
    with pytest.raises(evoarena.InputError, match=r"(?s)Godot could not load it.*lost\.glb"):
        load_level(str(tmp_path / "yard.tscn"))


def test_without_godot_a_scene_is_refused_with_the_way_that_works(tmp_path, monkeypatch):
    monkeypatch.setenv("EVOARENA_GODOT", str(tmp_path / "nothing"))
    (tmp_path / "crate.tscn").write_text(CRATE)
    with pytest.raises(evoarena.InputError, match=r"only Godot 4 .* EVOARENA_GODOT .*export_level\.gd"):
        load_level(str(tmp_path / "crate.tscn"))
