import pytest
from levels import lane, thing
from maps.editor_support import box, entity, world

import evoarena
from evoarena.common.errors import InputError
from evoarena.sim.engine.entities import entities_in_mode
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import load_level
from evoarena.sim.maps.level import Contents
from evoarena.sim.rules import load_rules

EXAMPLE = """\
extends = "quake3"
omitted_flags = 256
textures."goo_*" = ["slime"]
classes.ember_start = { becomes = "info_player_deathmatch", offset = [0, 0, 24] }
classes.ember_medkit = { becomes = "item_health", offset = [0, 0, 16], by_flag.1.count = "50" }
pickups.kept_flags = 0
"""

YARD = (
    world(box((-256, -256, -16), (256, 256, 0)), box((192, 192, 0), (256, 256, 8), "GOO_green"))
    + entity("ember_start", origin="-128 0 0")
    + entity("ember_start", origin="128 0 0")
    + entity("ember_medkit", origin="0 64 0", spawnflags=1)
    + entity("ember_medkit", origin="0 -64 0", spawnflags=256)
)


@pytest.fixture
def read(tmp_path):
    def read(text, named=None, dialect=EXAMPLE):
        (tmp_path / "ember.toml").write_text(dialect)
        (tmp_path / "yard.map").write_text(text)
        (tmp_path / "yard.map.toml").write_text(f'dialect = "{named}"' if named else "")
        return load_level("yard.map", tmp_path)

    return read


def test_a_user_s_file_gives_a_game_its_classes_flags_and_textures(read):
    level = read(YARD, "ember.toml")
    assert [one.keys for one in level.entities[1:]] == [
        {"classname": "info_player_deathmatch", "origin": "-128 0 24"},
        {"classname": "info_player_deathmatch", "origin": "128 0 24"},
        {"classname": "item_health", "origin": "0 64 16", "count": "50", "written_as": "ember_medkit"},
    ]
    assert level.brushes["contents"].tolist() == [Contents.SOLID, Contents.SLIME]
    assert level.dialect == "ember"


@pytest.mark.parametrize(
    ("first_line", "classes", "expected"),
    [
        ("", ["weapon_rocketlauncher"], "quake3"),
        ("", ["item_rockets"], "quake1"),
        ("", ["item_rockets", "weapon_nex"], "nexuiz"),
        ("", ["weapon_nex", "weapon_vortex"], "xonotic"),
        ("", ["weapon_nex", *["ammo_slugs"] * 20], "quake3"),
        ("", ["weapon_hyperblaster"], "quake2"),
        ("// Game: My Game", ["func_geo"], "func_godot"),
        ("// Game: Quake 3", ["item_rockets"], "quake3"),
        ("// Game: Quake 3", ["weapon_vortex"], "xonotic"),
        ("// Game: Quake", ["weapon_nex"], "quake1"),
        ("// Game: QODOT", [], "qodot"),
    ],
)
def test_the_dialect_is_told_from_the_map(read, first_line, classes, expected):
    assert read(f"{first_line}\n" + world(box()) + "".join(map(entity, classes))).dialect == expected


@pytest.mark.parametrize("name", ["quake2", "Quake 2"])
def test_the_file_beside_a_map_overrules_its_first_line(read, name):
    level = read("// Game: Quake\n" + world(box()), name)
    assert (level.dialect, level.rules) == ("quake2", "quake2")


def test_an_offset_is_in_map_units_at_any_scale(read):
    dialect = 'scale = 2\n[classes]\nhero = { becomes = "info_player_start", offset = [0, 0, 24] }'
    level = read(world(box()) + entity("hero", origin="8 8 10"), "ember.toml", dialect)
    assert level.entities[1].origin == (16, 16, 44)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('[textures]\n"goo_*" = "slime"', "line 2.*list in brackets"),
        ("[classes]\nhero = { offset = [0, 24] }", "line 2.*needs 3 entries"),
        ('[classes]\nhero = { become = "x" }', "line 2.*'becomes'"),
    ],
)
def test_a_slip_in_a_dialect_is_named_with_its_line(read, line, message):
    with pytest.raises(evoarena.InputError, match=message):
        read(world(box()), "ember.toml", line)


def test_a_scale_enlarges_the_map_and_problems_stay_in_the_file_s_units(read, tmp_path):
    text = lane(thing("item_health", 900, z=64), solids=[((700, 0, 0), (1024, 128, 40))])
    read(text, "ember.toml", 'extends = "qodot"\nscale = 2')
    (problem,) = evoarena.check_map(tmp_path / "yard.map").problems
    assert problem.position[:2] == (900, 64)
    assert "a ledge of 40 units; a jump clears 32 units" in problem.message


@pytest.mark.parametrize(
    ("text", "modes"),
    [("+race", []), ("+dm,ctf", ["deathmatch", "ctf"]), ("-teams", ["deathmatch"]), ("-DM", ["team", "ctf"])],
)
def test_a_filter_keeps_an_entity_to_its_modes(read, text, modes):
    level, rules = read(world(box()) + entity("weapon_nex", gametypefilter=text)), load_rules("openarena")
    assert [mode for mode in Mode if len(entities_in_mode(level, rules, mode)) == 2] == modes


def test_a_rule_file_s_meaning_of_a_game_s_own_class_beats_the_dialect_s(read, tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "openarena"\nclasses.weapon_nex = "weapon_bfg"')
    level, rules = read(world(box()) + entity("weapon_nex")), load_rules(str(tmp_path / "mine.toml"))
    assert entities_in_mode(level, rules, Mode.DEATHMATCH)[1].classname == "weapon_bfg"


def test_a_pad_with_a_height_lands_on_its_target(read, tmp_path):
    pad = entity("trigger_push", box((300, 0, 0), (332, 128, 8), "common/trigger"), target="t", height=100)
    text = lane(
        pad, thing("target_position", 900, z=224, targetname="t"), solids=[((850, 0, 0), (950, 128, 200))]
    )
    apex = read("// Game: Xonotic\n" + text).entities[4].origin
    rise, fall = 300**0.5, 100**0.5  # times go by the roots of heights
    assert apex == pytest.approx((316 + 584 * rise / (rise + fall), 64, 304), abs=0.01)


def test_several_targets_and_a_delay_go_through_relays(read):
    level = read(
        "// Game: Xonotic\n" + world() + entity("func_button", box(), target="a", target2="b", delay=2)
    )
    button, *relays = level.entities[1:]
    assert {one.keys["targetname"] for one in relays} == {button.keys["target"]}
    assert [(one.classname, one.keys["target"], one.keys["delay"]) for one in relays] == [
        ("target_delay", "a", "2"),
        ("target_delay", "b", "2"),
    ]


@pytest.mark.parametrize(("x", "flags", "is_linked"), [(64, 0, True), (64, 4, False), (80, 0, False)])
def test_doors_are_linked_if_they_touch_and_may_be(read, x, flags, is_linked):
    doors = entity("func_door", box(), targetname="d") + entity(
        "func_door", box((x, 0, 0), (128, 64, 64)), spawnflags=flags
    )
    assert ("targetname" in read("// Game: Quake\n" + world() + doors).entities[2].keys) == is_linked


@pytest.mark.parametrize(
    "tool", ["common/hint", "common/nodraw", "common/clip", "common/origin", "fx/fog_red"]
)
@pytest.mark.parametrize("face", [0, 3])
def test_a_tool_texture_on_one_face_leaves_a_brush_solid(read, tool, face):
    textures = [tool if index == face else "base/wall" for index in range(6)]
    assert read(world(box(texture=textures))).brushes["contents"].tolist() == [Contents.SOLID]


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("omitted_flags", "omited_flags", "line 2: unknown key .* 'omitted_flags'"),
        ('"slime"', '"slim"', "Did you mean 'slime'"),
        ("becomes", "becoms", "Did you mean 'becomes'"),
        ('"quake3"', '"quak3"', "line 1: there is no dialect .* Did you mean 'quake3'"),
        ('"quake3"', '"ember.toml"', "in a circle"),
    ],
)
def test_a_slip_in_a_dialect_is_refused_with_its_remedy(read, right, wrong, words):
    with pytest.raises(InputError, match=f"ember.toml.*{words}"):
        read(YARD, "ember.toml", EXAMPLE.replace(right, wrong))


def test_a_dialect_without_a_solo_spawn_leaves_nothing_out_unremarked(read):
    level = read(
        YARD + entity("info_player_deathmatch") + entity("info_player_start") + entity(""), "ember.toml"
    )
    assert level.entities[-1].classname == "info_player_start"
    assert [remark.kind for remark in level.remarks] == ["bad-entity"]
