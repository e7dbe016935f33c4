import contextlib
import math
import random
import re
from pathlib import Path

import numpy as np
import pytest
from maps.map_support import bounds, floor_at, inside, named

from evoarena.common.errors import InputError
from evoarena.sim.maps import parse_sketch
from evoarena.sim.maps.level import Contents

MANUAL = (Path(__file__).parents[2] / "docs/maps.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```sketch\n(.*?)```", MANUAL, re.DOTALL)


def parse(*lines):
    return parse_sketch("\n".join(lines), "test.sketch")


def test_the_bottom_left_corner_is_the_origin_and_north_is_up():
    level = parse("#####", "#S..#", "##..#", "#####")
    assert named(level, "info_player_deathmatch")[0].origin == (96, 160, 24)
    points = [(1, 1, 9), (96, 96, 9), (160, 96, 9), (160, 96, -1), (160, 96, 255), (160, 96, 257)]
    assert inside(level, points).tolist() == [True, True, False, True, False, True]
    assert level.rules == "openarena"


def test_a_plain_room_of_any_size_takes_six_brushes():
    assert len(parse("#" * 32, *["#S" + "." * 29 + "#"] * 20, "#" * 32).brushes) == 6


def test_a_floor_that_reaches_the_edge_is_walled_in():
    assert inside(parse("S."), [(-1, 32, 9), (129, 32, 9), (32, -1, 9), (32, 65, 9)]).all()


def test_merged_brushes_give_every_cell_its_own_height():
    rng = random.Random(4)
    rows = ["".join(rng.choices("#..0123", k=12)) for _ in range(11)] + ["S" * 12]
    level = parse("S = info_player_start floor=0", *rows)
    for y, row in enumerate(reversed(rows[:-1]), start=1):
        for x, symbol in enumerate(row):
            top = 340 if symbol == "#" else 32 * int(symbol.replace(".", "0"))
            found = inside(level, [(64 * x + 32, 64 * y + 32, top + dz) for dz in (-1, 1)])
            assert found.tolist() == [True, symbol == "#"]


def test_settings_scale_the_map():
    level = parse("Cell: 100", 'rules = "UT2004"  // note', "step = 10 # note", "ceiling = 100", "S.3")
    assert (level.rules, floor_at(level, 250, 50, start=100)) == ("ut2004", 30)
    assert inside(level, [(50, 50, 129), (50, 50, 131)]).tolist() == [False, True]


def test_indentation_comments_and_blanks_outside_the_walls_change_nothing():
    plain = parse("####", "#S.#", "####")
    assert parse("# My map", "", "\t####  ", "// note", "\t#S.# // note", "\t####", "").digest == plain.digest
    assert parse("   ##", "  #S.#", "   ##").digest == plain.digest


@pytest.mark.parametrize(
    ("rows", "axis", "heights"),
    [
        (["S.>>4"], 0, [16, 112]),
        (["44<<.S"], 0, [112, 16]),
        (["4", "^", "^", ".", "S"], 1, [16, 112]),
        (["S", ".", "v", "v", "4", "4"], 1, [112, 16]),
    ],
)
def test_a_ramp_slopes_evenly_between_the_floors_at_its_ends(rows, axis, heights):
    level = parse(*rows)
    assert [floor_at(level, *((d, 32) if axis == 0 else (32, d))) for d in (144, 240)] == heights


def test_a_wide_ramp_is_one_brush_that_a_box_meets_without_a_gap():
    level = parse("S.>>2", "..>>2")
    assert level.brushes["side_count"].tolist().count(7) == 1
    reach = (15, 15, 24)
    # On the slope a box rests on its uphill edge, and at the top it is held no higher than the floor.
    for x, soles in ((177, 32), (255, 64)):
        assert inside(level, [(x, 64, soles + 24 + dz) for dz in (-0.1, 0.1)], reach=reach).tolist() == [1, 0]


def test_a_letter_stands_at_the_commonest_height_beside_it():
    level = parse("S.333", "..R33", "..333")
    assert named(level, "weapon_rocketlauncher")[0].origin == (160, 96, 96 + 16)
    assert floor_at(level, 160, 96) == 96


def test_a_row_of_letters_passes_its_height_along():
    assert [vial.origin[2] for vial in named(parse("S.2+++"), "item_health_small")] == [80, 80, 80]


def test_the_legend_gives_any_letter_a_class_a_floor_and_keys():
    level = parse("S.R.", 'R = Weapon_ShockRifle floor=5 Wait=9 message="on a pillar"')
    (rifle,) = named(level, "weapon_shockrifle")
    assert (rifle.origin[2], rifle.number("wait"), rifle.keys["message"]) == (176, 9, "on a pillar")


@pytest.mark.parametrize(
    ("rows", "yaw"),
    [
        (["S..."], 0),
        (["...S."], 180),
        ([".", ".", "S"], 90),
        (["..S.4444"], 180),
        (["S.", "S = info_player_start angle=7"], 7),
    ],
)
def test_a_spawn_faces_open_space_unless_told_otherwise(rows, yaw):
    assert parse(*rows).entities[1].number("angle") == yaw


def test_pools_lie_below_their_lowest_bank():
    level = parse("lava_drop = 100", "S.~2!2")
    assert inside(level, [(160, 32, z) for z in (-7, -9, -103, -105)], Contents.WATER).tolist() == [
        0,
        1,
        1,
        0,
    ]
    assert floor_at(level, 160, 32) == -104
    assert inside(level, [(288, 32, z) for z in (-35, -37)], Contents.LAVA).tolist() == [0, 1]


def test_the_bottom_of_a_pit_kills():
    level = parse("S.__.")
    (hurt,) = named(level, "trigger_hurt")
    low, high = bounds(level, hurt)
    assert (low[0], high[0], low[2]) == (128, 256, floor_at(level, 160, 32))
    assert high[2] < -100
    assert hurt.number("dmg") > 1000


@pytest.mark.parametrize("gravity", [800, 950])
@pytest.mark.parametrize(
    ("row", "x", "z"), [("SJ..4j4", 352, 128), ("SJ..6..j", 480, 0), ("3J3__.j.S", 416, 0)]
)
def test_a_pad_throws_a_player_clear_onto_its_mark(row, x, z, gravity):
    level = parse(row)
    (pad,), (apex,) = named(level, "trigger_push"), named(level, "target_position")
    assert pad.keys["target"] == apex.keys["targetname"]
    low, high = bounds(level, pad)
    centre = (low + high) / 2
    rise_time = math.sqrt(2 * (apex.origin[2] - centre[2]) / gravity)
    fall_time = math.sqrt(rise_time**2 + 2 * (low[2] - z) / gravity)
    t = np.linspace(0.01, rise_time + fall_time, 200)
    xs = centre[0] + (apex.origin[0] - centre[0]) * t / rise_time
    soles = low[2] + gravity * t * (rise_time - t / 2)
    assert xs[-1] == pytest.approx(x)
    assert not inside(level, np.column_stack([xs, np.full(200, 32), soles + 44.1]), reach=(15, 15, 44)).any()


def test_a_teleporter_leads_to_its_letter():
    level = parse("SK.#2z2", "K = trigger_teleport to=z", "z = mark angle=90")
    (gate,), (arrival,) = named(level, "trigger_teleport"), named(level, "misc_teleporter_dest")
    assert gate.keys["target"] == arrival.keys["targetname"]
    assert (arrival.origin, arrival.number("angle")) == ((352, 32, 88), 90)
    assert inside(level, (96, 32, 24), model=gate.model)


def test_a_lift_is_stored_raised_and_rests_level_with_the_lower_floor():
    level = parse("S1EE6", "11EE6")
    (lift,) = named(level, "func_plat")
    low, high = bounds(level, lift)
    assert (low[:2].tolist(), high.tolist()) == ([128, 0], [256, 128, 192])
    assert high[2] - lift.number("height") == 32


def test_a_class_with_a_shape_fills_its_cells():
    level = parse("S.DD.", "D = func_static tall=40")
    assert np.array_equal(bounds(level, named(level, "func_static")[0]), [(128, 0, 0), (256, 64, 40)])


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("####\n#s.#\n####", 2, 2, "Did you mean 'S'"),
        ("\n  S.\n  .?", 3, 4, "'?' has no meaning"),
        ("S...\n..\n....", 2, 3, "short row"),
        ("S . .", 1, 2, "a blank"),
        ("S\t.", 1, 2, "a tab"),
        ("S.\n\n..", 3, 1, "one grid"),
        ("S.R2", 1, 3, "floor=2"),
        ("S.>#", 1, 3, "level floor"),
        ("S.>.", 1, 3, "same height"),
        ("S.<1", 1, 3, "Use '>'"),
        ("S.>5", 1, 3, "3 cells long"),
        ("S.J.", 1, 3, "'j', which is not in the grid"),
        ("SJ.#j", 1, 2, "no arc"),
        ("STtt", 1, 4, "second one"),
        ("S.E.", 1, 3, "nowhere to go"),
        ("S.\n celing = 300", 2, 2, "Did you mean 'ceiling'"),
        ("cell = 0\nS.", 1, 8, "from 32 to 256"),
        ("step = 1,5\nS.", 1, 8, "plain number"),
        ("step = nan\nS.", 1, 8, "plain number"),
        ("cell = 64\nCELL = 32\nS.", 2, 1, "already set on line 1"),
        ("new = 1\nversion = 2\nS.", 2, 11, "Upgrade"),
        ("v = item_quad\nS.", 1, 1, "fixed meaning"),
        ("/ = item_quad\nS.//", 1, 1, "fixed meaning"),
        ("Z = item_helth\nS.", 1, 5, "Did you mean 'item_health'"),
        ("Z = railgun\nS.", 1, 5, "Did you mean 'weapon_railgun'"),
        ("Z = item_quad wait 3\nS.", 1, 15, "key=value"),
        ("Z = item_quad origin=1\nS.", 1, 15, "follows from the sketch"),
    ],
)
def test_a_mistake_gets_its_line_its_column_and_a_remedy(text, line, column, words):
    with pytest.raises(InputError, match=f"test.sketch, line {line}, column {column}: .*{re.escape(words)}"):
        parse(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "no grid"), ("###", "no spawn"), ("..R", "Put an S"), ("S" + "." * 256, "is 256")],
)
def test_a_sketch_that_cannot_be_played_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        parse(text)


def test_the_manuals_examples_are_maps():
    smallest, full = map(parse, EXAMPLES)
    assert len(named(smallest, "info_player_deathmatch")) == 2
    assert {"trigger_push", "trigger_teleport", "func_plat"} <= {entity.classname for entity in full.entities}


def test_a_mistyped_sketch_loads_or_is_refused_as_bad_input():
    rng = random.Random(5)
    for _ in range(500):
        text = list(EXAMPLES[-1])
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(len(text))] = rng.choice([*'#.09<>^v~!_SJjTtE= "\n\t\u00df', ""])
        with contextlib.suppress(InputError):
            parse("".join(text))


@pytest.mark.parametrize(
    ("keys", "message"),
    [("wait=1,5", "wait is '1,5'. Give a plain number"), ("wiat=5", "Did you mean 'wait'")],
)
def test_a_slip_in_a_legend_s_key_is_refused(keys, message):
    with pytest.raises(InputError, match=f"line 1, column 15: .*{message}"):
        parse_sketch(f"Z = item_quad {keys}\nS.Z", "test")
