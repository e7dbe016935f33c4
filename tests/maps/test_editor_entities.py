import numpy as np
import pytest
from maps.editor_support import box, entity, line_of, world
from maps.map_support import bounds, named

from evoarena.sim.maps.editor import parse_map

QUAKE = "// Game: Quake\n// Format: Standard\n"


def read(*parts):
    return parse_map("".join(parts), "test")


def classes(level):
    return [one.classname for one in level.entities[1:]]


def in_quake(classname, *shapes, **keys):
    return read(QUAKE, world(), entity(classname, *shapes, **keys)).entities[1:]


def layer(number, *shapes, omit):
    return entity("func_group", *shapes, _tb_type="_tb_layer", _tb_id=number, _tb_layer_omit_from_export=omit)


def group(number, *shapes, **keys):
    return entity("func_group", *shapes, _tb_type="_tb_group", _tb_id=number, **keys)


def test_entities_keep_their_keys_and_lines_and_the_world_comes_first():
    text = entity("Pickup_Jetpack", Origin="1 2 3", fuel="Lots") + "// entity 1\n" + world(box())
    first, second = read(text).entities
    assert (first.classname, first.line) == ("worldspawn", 7)
    assert (second.keys, second.line) == (
        {"classname": "pickup_jetpack", "origin": "1 2 3", "fuel": "Lots"},
        1,
    )


def test_lights_do_not_count_against_the_limit_unless_aimed_at():
    level = read(world(), entity("light") * 5000, entity("light", targetname="apex"), entity("light_armor"))
    assert classes(level) == ["light", "light_armor"]


def test_an_omitted_layer_takes_its_groups_and_entities_with_it():
    level = read(
        world(box()),
        group(4, box(), _tb_group=3),
        group(3, box(), _tb_layer=1),
        layer(1, box(), omit=1),
        layer(2, box(), omit=0),
        group(5, box(), _tb_group=5),
        entity("in_layer", _tb_layer=1),
        entity("in_inner_group", box(), _tb_group=4),
        entity("kept", _tb_layer=2),
    )
    assert (len(level.brushes), [one.keys for one in level.entities[1:]]) == (3, [{"classname": "kept"}])


def test_the_default_layer_can_be_omitted():
    level = read(
        world(box(), _tb_layer_omit_from_export=1, gravity=400),
        layer(1, box(), omit=0),
        group(2, box()),
        entity("loose"),
        entity("kept", _tb_layer=1),
    )
    assert (len(level.brushes), classes(level), level.entities[0].number("gravity")) == (1, ["kept"], 400)


@pytest.mark.parametrize(
    ("thing", "kind"),
    [
        (entity("misc_model", model="rock.md3", spawnflags=6, origin="1 2 3"), "not-simulated"),
        (entity("misc_external_map", origin="1 2 3"), "not-simulated"),
        ('{ "origin" "1 2 3" }', "bad-entity"),
        (entity("item_quad", origin="1 2 3,5"), "bad-entity"),
    ],
)
def test_what_cannot_be_honoured_is_listed(thing, kind):
    text = world() + entity("misc_model", model="lamp.md3") + thing
    (remark,) = read(text).remarks
    assert (remark.kind, remark.position, remark.line) == (kind, (1, 2, 3), line_of(text, thing))


@pytest.mark.parametrize(
    ("classname", "flags", "expected", "x"),
    [
        ("item_health", 0, {"classname": "item_health"}, 16),
        ("item_health", 1, {"classname": "item_health", "count": "15"}, 16),
        ("item_health", 2, {"classname": "item_health_mega"}, 16),
        ("item_rockets", 1, {"classname": "ammo_rockets"}, 16),
        ("item_cells", 256, {"classname": "ammo_lightning"}, 16),
        ("item_weapon", 12, {"classname": "ammo_cells"}, 16),
        ("item_armorInv", 0, {"classname": "item_armor_body"}, 0),
        ("weapon_supershotgun", 0, {"classname": "weapon_shotgun"}, 0),
    ],
)
def test_a_quake_item_is_renamed_and_centred_clear_of_the_floor(classname, flags, expected, x):
    (item,) = in_quake(classname, origin="0 0 0", spawnflags=flags, targetname="t1")
    assert item.keys | {"written_as": ""} == expected | {"origin": f"{x} {x} 22", "written_as": ""}


@pytest.mark.parametrize(
    ("header", "keys", "other", "translated"),
    [
        (QUAKE, {}, "info_null", True),
        ("", {"wad": "gfx/base.wad"}, "info_null", True),
        ("// Game: Generic\n", {}, "item_armor2", True),
        ("", {}, "info_null", False),
        ("// Game: Half-Life\n", {"wad": "a.wad"}, "info_null", False),
        ("// Game: Quake 3\n", {}, "item_armor2", False),
        ("", {"wad": "gfx/base.wad"}, "weapon_plasmagun", False),
        ("", {"wad": "gfx/base.wad"}, "weapon_hyperblaster", False),
    ],
)
def test_shared_names_are_translated_only_in_a_quake_map(header, keys, other, translated):
    level = read(header, world(box(texture="wall"), **keys), entity("weapon_nailgun"), entity(other))
    assert classes(level)[0] == ("weapon_plasmagun" if translated else "weapon_nailgun")


def test_what_is_not_in_a_quake_deathmatch_is_left_out():
    parts = [
        world(),
        entity("func_wall", box(), spawnflags=2048),
        entity("func_wall", box(), spawnflags=1792),
    ]
    parts += [entity("info_player_start"), entity("monster_dog")]
    assert classes(read(QUAKE, *parts)) == ["func_static", "info_player_start", "monster_dog"]
    level = read(QUAKE, *parts, entity("info_player_deathmatch"))
    assert classes(level) == ["func_static", "monster_dog", "info_player_deathmatch"]
    assert level.brushes["model"].tolist() == [1]
    assert len(read(*parts).brushes) == 2


def test_a_quake_teleporter_is_for_players_and_lands_27_units_up():
    (gate,) = in_quake("trigger_teleport", box(texture="trigger"), spawnflags=1, target="t")
    (end,) = in_quake("info_teleport_destination", origin="1 2 3", targetname="t")
    assert (gate.number("spawnflags"), end.classname, end.origin) == (0, "misc_teleporter_dest", (1, 2, 30))


def test_quake_movers_and_hazards_keep_their_own_pace():
    (door,) = in_quake("func_door", box(), spawnflags=5, wait=-1)
    (plat,) = in_quake("func_plat", box(), speed=0)
    (hurt,) = in_quake("trigger_hurt", box(), spawnflags=1)
    assert [door.number(key) for key in ("speed", "wait", "spawnflags")] == [100, -1, 1]
    assert (plat.number("speed"), hurt.number("spawnflags")) == (150, 16)


def test_a_quake_train_follows_its_path_by_its_lowest_corner():
    level = read(QUAKE, world(), entity("func_train", box((8, 16, 24), (40, 40, 40))))
    (train,) = named(level, "func_train")
    assert (train.origin, np.ravel(bounds(level, train)).tolist()) == ((8, 16, 24), [0, 0, 0, 32, 24, 16])


@pytest.mark.parametrize(
    ("keys", "flight"),
    [
        ({"angle": -1, "speed": 80}, (0, 0, 400)),  # v² / 2g
        ({"angle": -1}, (0, 0, 2500)),  # the game caps speed at 2,000
        ({"angles": "-45 90 0", "speed": 80}, (0, 400, 200)),
    ],
)
def test_an_upward_quake_push_aims_at_the_top_of_its_arc(keys, flight):
    pad, apex = in_quake("trigger_push", box(), **keys)
    assert (pad.classname, pad.keys["target"]) == ("trigger_push", apex.keys["targetname"])
    assert apex.origin == pytest.approx(np.add(flight, 32), abs=0.01)


def test_a_level_quake_push_fires_a_target_push():
    trigger, push = in_quake("trigger_push", box(), angle=90, speed=50)
    assert (trigger.classname, trigger.keys["target"]) == ("trigger_multiple", push.keys["targetname"])
    assert (push.classname, push.point("angles")[1], push.number("speed")) == ("target_push", 90, 500)


def test_a_quake_push_with_a_target_is_a_pad_already():
    level = read(
        QUAKE, world(), entity("trigger_push", box(), target="a"), entity("info_notnull", targetname="a")
    )
    assert classes(level) == ["trigger_push", "info_notnull"]
