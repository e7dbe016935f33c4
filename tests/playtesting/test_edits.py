"""Writing edits into a map's file, and the changes that an editor offers."""

from pathlib import Path

import numpy as np
import pytest
from maps.editor_support import box, entity, world
from sandbox import FLAG_LEGEND

import evoarena
from evoarena.compiled.records import as_numpy
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.editing.documents import EditList, Lines
from evoarena.playtesting.editing.editor import Editor
from evoarena.playtesting.editing.editor_files import EditorFile
from evoarena.playtesting.editing.sketches import SketchDocument
from evoarena.playtesting.repairing.candidates import edited_map
from evoarena.playtesting.repairing.opening import pinned_by
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import load_level
from evoarena.sim.maps.dialects.choosing import bundled_dialects
from evoarena.sim.maps.edits import Edit, applied
from evoarena.sim.maps.level import Contents
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.navigation import baking
from evoarena.sim.rules import load_rules

YARD = (
    "// my yard\r\ncell = 64\r\n\r\nS..R.....R..S // "
    "north\r\n.............\r\n.....___.....\r\n......A......\r\n.............\r\n"
)
SPAWN = entity("info_player_deathmatch", origin="64 64 24")
QUAD = '// entity 2\n{\n"classname" "item_quad"\n"origin" "256 256 16" // mine\n"_tb_layer" "7"\n}\n'
HALL = world(box((0, 0, -16), (512, 512, 0))) + SPAWN + QUAD
EDITS = [
    Edit("move", (256, 256, 16), (384, 128, 16), "item_quad", (("wait", "60"),)),
    Edit("copy", (64, 64, 24), (448, 448, 24), "info_player_deathmatch"),
    Edit("cover", (128, 320, 0), (176, 368, 96)),
    Edit("clip", (0, 496, 0), (512, 512, 128)),
]


def sketch(text):
    (path := Path("yard.sketch")).write_bytes(text.encode())
    return SketchDocument(load_level(str(path)), path, Lines.of(path))


def editor_file(text, encoding="utf-8"):
    (path := Path("hall.map")).write_bytes(text.encode(encoding))
    level = load_level(str(path))
    return EditorFile(level, path, Lines.of(path), bundled_dialects()[level.dialect])


def editor_of(document, mode=Mode.DEATHMATCH, pins=()):
    playtest_map = AnalysedMap(bake_map(document.level, load_rules("openarena"), mode), 2)
    return Editor(playtest_map, document, set(pinned_by(pins, Editor(playtest_map, document, ()))))


def essence(level):
    boxes = level.sides["distance"][level.brushes["first_side"][:, None] + np.arange(6)]
    contents = level.brushes["contents"] & (Contents.SOLID | Contents.PLAYER_CLIP)
    things = [(one.classname, one.origin, one.keys.get("wait")) for one in level.entities[1:]]
    return sorted(things, key=str), sorted(np.column_stack([boxes, contents]).tolist())


def test_a_sketch_differs_only_in_the_edited_characters_and_stays_symmetric():
    editor = editor_of(document := sketch("\ufeff" + YARD))
    change = editor.move([editor.items[0]], editor.nearness((96, 32, 0)))
    lines = document.edited(change.edits).content(None).decode().split("\r\n")
    assert lines == [
        "\ufeff// my yard",
        "cell = 64",
        "",
        "S...........S // north",
        *YARD.split("\r\n")[4:7],
        ".R.........R.",
        "",
    ]
    assert change.words.startswith("Move the west rocket launcher to a spot")
    assert change.words.endswith("(96 32 0), and likewise in its mirror image.")


def test_a_thing_on_the_axis_stays_on_it():
    editor = editor_of(sketch(YARD))
    (edit,) = editor.move([editor.items[2]], editor.nearness((0, 320, 0))).edits
    assert edit.to[:2] == (416, 288)


def test_a_new_key_and_a_rail_get_letters_of_their_own():
    editor = editor_of(document := sketch(YARD))
    change = editor.set([editor.items[2]], "slow {}", wait="60") + editor.rail((416, 160, 0), 400)
    edited = document.edited(change.edits)
    assert edited.file.text.split("\n")[2:4] == [
        "d = item_armor_body wait=60 // by evoarena repair",
        "| = func_static tall=48 // by evoarena repair",
    ]
    assert edited.file.text.split("\n")[7:9] == [".....|||.....", "......d......"]


def test_on_a_sketch_with_storeys_a_moved_item_stands_on_its_new_floor():
    document = sketch("S..A..>>2222\n......>>2222")
    edited = document.edited([Edit("move", (224, 96, 16), (672, 96, 80), "item_armor_body")])
    assert edited.level.entities[-1].origin == (672, 96, 80)


def test_with_flags_the_teams_spawn_points_are_twins():
    editor = editor_of(sketch(FLAG_LEGEND + "U..F.....f..u\n.............\n............."), Mode.CTF)
    edits = editor.move([editor.spawns[0]], editor.nearness((96, 32, 0))).edits
    assert [(one.classname, one.to[0]) for one in edits] == [
        ("team_ctf_redspawn", 96),
        ("team_ctf_bluespawn", 736),
    ]


@pytest.mark.parametrize("pin", ["The East Rocket Launcher", "weapons"])
def test_what_is_pinned_holds_its_twin_too(pin):
    editor = editor_of(sketch(YARD), pins=[pin])
    assert editor.remove([editor.items[0]]).edits == ()
    assert len(editor.remove([editor.items[2]]).edits) == 1


def test_a_pin_that_names_nothing_gets_a_suggestion():
    with pytest.raises(evoarena.InputError, match="Did you mean 'the heavy armour'"):
        editor_of(sketch(YARD), pins=["heavy armor"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_an_editor_file_keeps_all_its_other_lines_and_gives_the_edited_level(encoding):
    text = ("// caf\u00e9\n" + HALL).replace("\n", "\r\n")
    edited = (document := editor_file(text, encoding)).edited(EDITS)
    new = edited.content(None).decode(encoding)
    kept = text.replace("256 256 16", "384 128 16").replace('"7"\r\n', '"7"\r\n"wait" "60"\r\n')
    assert new.startswith(kept)
    assert "\n" not in new.replace("\r\n", "")
    assert new.index('"_tb_name" "evoarena repair"') < new.index("common/clip")
    assert essence(edited.level) == essence(applied(document.level, EDITS))


@pytest.mark.parametrize(
    ("face", "sign"),
    [
        ("{} base/wall [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1", "base/wall ["),
        ("{} ( ( 1 0 0 ) ( 0 1 0 ) ) base/wall 0 0 0", "brushDef"),
    ],
)
def test_new_brushes_are_in_the_file_s_own_format(face, sign):
    planes = [
        line.rpartition(")")[0] + ")" for line in box((0, 0, -16), (512, 512, 0)).splitlines() if "(" in line
    ]
    faces = "\n".join(map(face.format, planes))
    brush = f"{{\nbrushDef\n{{\n{faces}\n}}\n}}\n" if sign == "brushDef" else f"{{\n{faces}\n}}\n"
    document = editor_file(world(brush) + SPAWN + QUAD)
    edited = document.edited(EDITS)
    assert sign in edited.file.text.partition("evoarena repair")[2]
    assert essence(edited.level) == essence(applied(document.level, EDITS))


def test_an_edit_of_a_scaled_map_is_in_the_file_s_units():
    document = editor_file("// Game: Qodot\n" + HALL)
    edited = document.edited([Edit("move", (512, 512, 32), (256, 512, 32), "item_quad")])
    assert '"origin" "128 256 16"' in edited.file.text


def test_a_list_of_edits_is_a_map_that_any_command_plays():
    Path("yard.obj").write_text("v 0 0 0\nv 16 0 0\nv 16 0 -16\nv 0 0 -16\nf 1 2 3 4\n")
    things = ("spawn", 2, -2), ("quad_damage", 8, -8)
    Path("yard.obj.toml").write_text(
        "".join(f'[[entities]]\nclassname = "{name}"\nposition = [{x}, 0, {z}]\n' for name, x, z in things)
    )
    level, path = load_level("yard.obj"), Path("out/yard.edits")
    edits = [
        Edit(one.action, level.entities[at].origin if at else one.at, one.to, one.classname, one.keys)
        for one, at in zip(EDITS, (2, 1, 0, 0), strict=True)
    ]
    edited = EditList(level, str(Path("yard.obj").resolve())).edited(edits)
    path.parent.mkdir()
    path.write_bytes(edited.content(path))
    assert 'map = "../yard.obj"' in path.read_text()
    assert evoarena.check_map(path).spawns == 2
    loaded, wanted = essence(load_level(str(path))), essence(edited.level)
    assert loaded[1] == wanted[1]
    assert np.array([one[1] for one in loaded[0]]) == pytest.approx(
        np.array([one[1] for one in wanted[0]]), abs=0.05
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'map = "duel"\n[[edits]]\naction = "remove"\nclassname = "item_quad"\nat = [1, 2, 3]',
            "edit 1: the map has no 'item_quad'",
        ),
        ('map = "duel"\n[[edits]]\naction = "cover"\nat = [1, 2, 3]', "needs 'to'"),
        ('map = "duel"\n[[edits]]\naction = "mvoe"\nat = [1, 2, 3]', "Did you mean 'move'"),
        ('map = "a.edits"', "another list of edits"),
    ],
)
def test_a_wrong_list_of_edits_is_refused_with_a_remedy(text, message):
    Path("a.edits").write_text(text)
    with pytest.raises(evoarena.InputError, match=message):
        load_level("a.edits")


def test_moving_things_costs_no_bake_and_bots_find_them(monkeypatch):
    editor = editor_of(document := sketch(YARD))
    change = editor.move([editor.items[0]], editor.nearness((96, 32, 0))) + editor.move(
        [editor.spawns[0]], editor.nearness((224, 96, 0))
    )
    monkeypatch.setattr(baking, "_bake", None)
    new = edited_map(editor.map, document.preview(change.edits), change, 1)
    navigation, travel = new.baked_map.navigation, new.travel
    assert travel.positions[travel.item_nodes][:, :2] == pytest.approx(new.items[:, :2], abs=24)
    assert travel.positions[navigation.spawn_nodes][:, :2] == pytest.approx(new.spawns[:, :2], abs=24)
    assert len(as_numpy(navigation.graph.links)) == len(editor.map.baked_map.navigation.graph.links)
