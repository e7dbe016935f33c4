"""From names, properties and the companion file to entities."""

import numpy as np
import pytest
from maps.mesh_support import brush_boxes, cuboid, labelled, quad, remarks, sheet, turn, yard
from pytest import approx

from evoarena.common.errors import InputError
from evoarena.sim.maps.level import Contents
from evoarena.sim.maps.mesh.names import FRIENDLY
from evoarena.sim.rules import load_rules

SPAWN = "info_player_deathmatch"


def classes(level):
    """Without the world and the yard's own spawn point."""
    return [entity.classname for entity in level.entities[2:]]


def destination(level, sender):
    (entity,) = (one for one in level.entities if one.keys.get("targetname") == sender.keys["target"])
    return entity


@pytest.mark.parametrize(
    ("name", "classname"),
    [
        *(
            (name, SPAWN)
            for name in ("spawn.001", "Spawn2", "Spawn (1)", "SpawnPoint_03", "PlayerSpawn(Clone)")
        ),
        ("spawn_north", SPAWN),
        ("info_player_start.012", "info_player_start"),
        ("SpawnRedLeft", "team_ctf_redspawn"),
        ("Red Flag", "team_ctf_redflag"),
        ("team_CTF_blueflag", "team_ctf_blueflag"),
        ("RocketLauncher3", "weapon_rocketlauncher"),
        ("item_health_mega.001", "item_health_mega"),
        ("weapon_ak47 (2)", "weapon_ak47"),
    ],
)
def test_a_name_gives_a_class_whatever_the_editor_added(tmp_path, name, classname):
    gltf = yard()
    gltf.node(name)
    assert labelled(gltf.load(tmp_path), name).classname == classname


def test_every_friendly_item_is_in_the_rules():
    items = {name for name in FRIENDLY if name.startswith(("item_", "weapon_", "ammo_"))}
    assert items and items <= load_rules("openarena").items.keys()


def test_a_number_is_dropped_from_an_unfamiliar_class_only_on_a_copy(tmp_path):
    gltf = yard()
    for name in ("weapon_bow", "weapon_bow2", "weapon_m16"):
        gltf.node(name)
    assert classes(gltf.load(tmp_path)) == ["weapon_bow", "weapon_bow", "weapon_m16"]


@pytest.mark.parametrize("name", ["spawn_room", "Quad", "water_tower", "north_exit", "target"])
def test_a_mesh_whose_name_only_resembles_a_marker_s_is_solid(tmp_path, name):
    gltf = yard()
    gltf.node(name, mesh=cuboid())
    level = gltf.load(tmp_path)
    assert (classes(level), brush_boxes(level, contents=Contents.SOLID, model=0) != []) == ([], True)


def test_a_group_is_no_marker_and_a_marker_s_meshes_are_not_solid(tmp_path):
    gltf = yard()
    group = gltf.node("Health", (1, 0, 0))
    gltf.node("cross", mesh=cuboid(), parent=gltf.node("health", (1, 0, 0), cuboid(), group))
    level = gltf.load(tmp_path)
    assert (classes(level), len(level.brushes)) == (["item_health"], 0)
    assert labelled(level, "health").origin == (64, 0, 16)


def test_any_class_can_be_stated_by_a_property_or_a_pattern(tmp_path):
    gltf = yard()
    extras = {
        "ClassName": "Medkit",
        "wait": 0.10000000149,
        "notfree": True,
        "model": "*9",
        "cycles": {"a": 1},
    }
    gltf.node("Cube", extras=extras)
    gltf.node("Barrel.001")
    gltf.node("gun", extras={"classname": "=shotgun"})
    gltf.node("weapon_rack", (5, 0, 0), cuboid())
    level = gltf.load(tmp_path, "[mesh.classes]\nbarrel = 'railgun'\n'*_rack' = 'solid'")
    assert (classes(level), len(level.brushes)) == (["medkit", "weapon_railgun", "shotgun"], 1)
    keys = {"classname": "medkit", "origin": "0 0 16", "wait": "0.1", "notfree": "1"}
    assert labelled(level, "Cube").keys == keys


def test_an_empty_node_with_a_slip_in_its_name_is_pointed_out(tmp_path):
    gltf = yard()
    gltf.node("rialgun")
    gltf.node("Camera", camera=0)
    assert remarks(gltf.load(tmp_path), "unknown-name").endswith(
        "'rialgun'. Is 'rialgun' meant to be 'railgun'?"
    )


@pytest.mark.parametrize(
    ("generator", "setting", "placing", "angle"),
    [
        ("Blender", "", {}, 270),
        ("Blender", "", {"rotation": turn("y", 90)}, 0),
        ("Blender", "", {"rotation": turn("z", 90)}, 180),
        ("UnityGLTF", "", {"rotation": turn("y", 30), "scale": [-1, 1, -1]}, 120),
        ("Godot Engine v4.3", "", {}, 90),
        ("Godot Engine v4.3", "forward = '-x'", {}, 180),
    ],
)
def test_a_spawn_point_faces_the_way_that_its_node_does(tmp_path, generator, setting, placing, angle):
    gltf = yard(generator)
    gltf.node("spawn2", **placing)
    assert labelled(gltf.load(tmp_path, f"[mesh]\n{setting}"), "spawn2").number("angle") == angle


@pytest.mark.parametrize(
    ("at", "mesh"),
    [
        ((3, 0, 0), None),
        ((3, -0.2, 0), None),
        ((3, 1, 0), cuboid((-0.5, -1, -0.5), (0.5, 1, 0.5))),
        ((3, 0, 0), cuboid((-1, -1, -1), (1, 1, 1))),
        ((0, 0, 0), cuboid((2.5, 0, -0.5), (3.5, 2, 0.5))),
    ],
    ids=["on the floor", "sunk", "a figure about its middle", "half sunk", "with its transform applied"],
)
def test_a_marker_stands_on_the_floor(tmp_path, at, mesh):
    gltf = yard()
    gltf.node("spawn2", at, mesh)
    gltf.node("armor", at, mesh)
    level = gltf.load(tmp_path)
    assert (labelled(level, "spawn2").origin, labelled(level, "armor").origin) == ((96, 0, 24), (96, 0, 16))


@pytest.mark.parametrize(
    ("senders", "targets"),
    [
        (("teleporter_1", "teleporter_2"), ("teleporter_1_target", "teleporter_2_target")),
        (("teleporter_1", "teleporter_1.001"), ("teleporter_1_target", "teleporter_1_target.001")),
        (("Teleporter", "Teleporter2"), ("TeleporterExit", "TeleporterExit2")),
        (("teleport", "teleport (1)"), ("teleport_dest", "teleport_dest (1)")),
    ],
)
def test_a_teleporter_finds_its_target_by_name(tmp_path, senders, targets):
    gltf = yard()
    for name in senders:
        gltf.node(name)
    gltf.node(targets[1], (2, 0, 0))
    gltf.node(targets[0], (1, 0, 0), rotation=turn("y", 90))
    level = gltf.load(tmp_path)
    first, second = (destination(level, labelled(level, name)) for name in senders)
    assert (first.origin, first.number("angle"), second.origin) == ((32, 0, 24), 0, (64, 0, 24))


@pytest.mark.parametrize("form", ["child", "sibling", "property"])
def test_copies_of_a_prefab_each_lead_to_their_own_target(tmp_path, form):
    gltf = yard()
    for x in (1, 2):
        prefab = gltf.node("gate", (x, 0, 0))
        sender = gltf.node(
            "teleporter", parent=prefab, extras={"target": "Yonder"} if form == "property" else {}
        )
        name = {"child": "Target", "sibling": "teleporter_target", "property": "yonder"}[form]
        gltf.node(name, (0, 0, 5), parent=sender if form == "child" else prefab)
    level = gltf.load(tmp_path)
    senders = [entity for entity in level.entities if entity.label == "teleporter"]
    assert [destination(level, sender).origin for sender in senders] == [(32, -160, 24), (64, -160, 24)]
    assert not remarks(level, "unknown-name")


def test_a_pad_and_a_target_that_do_not_match_are_both_named(tmp_path):
    gltf = yard()
    gltf.node("pad_1")
    gltf.node("pad_2_target")
    level = gltf.load(tmp_path)
    assert "'pad_1_target'" in remarks(level, "no-target") and "'pad_2_target'" in remarks(
        level, "unknown-name"
    )


def test_a_trigger_fills_its_mesh_or_its_shape(tmp_path):
    gltf = yard()
    gltf.node("hurt", (1, 0, 0), cuboid((0, 0, 0), (1, 2, 3)), extras={"dmg": 20})
    area = gltf.node("KillZone")
    gltf.node("glow", mesh=cuboid(), parent=area)
    gltf.node(
        "CollisionShape3D",
        parent=area,
        extensions=gltf.physics({"type": "box", "size": [2, 2, 2]}, "trigger"),
    )
    level = gltf.load(tmp_path)
    hurt, kill = labelled(level, "hurt"), labelled(level, "KillZone")
    assert (hurt.number("dmg"), brush_boxes(level, model=hurt.model)) == (20, [((32, -96, 0), (64, 0, 64))])
    assert (kill.classname, kill.number("dmg")) == ("trigger_hurt", 10_000)
    assert brush_boxes(level, model=kill.model) == [((-32, -32, -32), (32, 32, 32))]
    assert brush_boxes(level, model=0) == []


def test_flat_volumes_are_given_a_thickness(tmp_path):
    gltf = yard()
    gltf.node("water", mesh=sheet(1))
    gltf.node("slime", mesh=sheet(1), extras={"depth": 20})
    gltf.node("teleporter", mesh=quad((0, 0, 0), (1, 0, 0), (1, 2, 0), (0, 2, 0)))
    level = gltf.load(tmp_path)
    assert brush_boxes(level, contents=Contents.WATER) == [((-32, -32, -96), (32, 32, 0))]
    assert brush_boxes(level, contents=Contents.SLIME) == [((-32, -32, -20), (32, 32, 0))]
    assert brush_boxes(level, model=1) == [((0, -4, 0), (32, 4, 64))]
    assert "'water'" in remarks(level, "guessed") and "'slime'" not in remarks(level, "guessed")


def test_two_pools_in_one_mesh_leave_the_ground_between_them_dry(tmp_path):
    gltf = yard()
    gltf.node("lava", mesh=np.concatenate([cuboid(), cuboid() + np.array([5, 0, 0])]))
    assert [(low[0], high[0]) for low, high in brush_boxes(gltf.load(tmp_path))] == [(-16, 16), (144, 176)]


def test_a_liquid_without_a_shape_is_a_warning(tmp_path):
    gltf = yard()
    gltf.node("lava")
    assert "'lava' needs a mesh" in remarks(gltf.load(tmp_path), "no-volume")


def test_the_companion_file_adds_entities_in_the_file_s_coordinates(tmp_path):
    level = yard().load(
        tmp_path,
        """entities = [
            { classname = "spawn", name = "east", position = [5, 0, 1], facing = [0, 0, -1] },
            { classname = "medkit", position = [1, 0, 0], keys = { wait = 5 } },
            { classname = "water", position = [0, 0, 0], size = [2, 1, 4] },
            { classname = "teleporter", position = [3, 0, 3], target = [-3, 0, -3] },
        ]""",
    )
    assert labelled(level, "east").keys == {"classname": SPAWN, "origin": "160 -32 24", "angle": "90"}
    assert labelled(level, "entity 2").keys == {"classname": "medkit", "origin": "32 0 16", "wait": "5"}
    assert brush_boxes(level, contents=Contents.WATER) == [((-32, -64, -16), (32, 64, 16))]
    assert destination(level, labelled(level, "entity 4")).origin == approx((-96, 96, 24))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[mesh]\nscael = 1", r"yard.glb.toml, line 2: .*Did you mean 'scale'"),
        ("[mesh]\nscale = 0", "line 2: mesh.scale is 0"),
        ("[mesh]\nup = 'w'", "mesh.up cannot be 'w'"),
        ("[mesh]\nignore = 'grass'", "should be a list"),
        ("[mesh.classes]\na = 1", "mesh.classes.a is 1"),
        ("[[entities]]\nclassname = 'spawn'", "'entities.0.position' is missing"),
        ("[[entities]]\nclassname = 'a'\nposition = [1, 'b', 3]", "position.1 is 'b'"),
        ("[[entities]]\nclassname = 'a'\nposition = [1, 2, 3]\nsize = [1, 0, 1]", "size: must be above 0"),
        ("[[entities]]\nclassname = 'a'\nposition = [1, 2, 3]\nkeys = { b = {} }", "'b' is neither"),
    ],
)
def test_a_mistake_in_the_companion_file_is_named(tmp_path, text, words):
    with pytest.raises(InputError, match=words):
        yard().load(tmp_path, text)
