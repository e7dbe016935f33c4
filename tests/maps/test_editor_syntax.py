import contextlib
import random
import re

import pytest
from maps.editor_support import box, brush, entity, line_of, patch, varied_map, world
from maps.map_support import arch, box_planes

from evoarena import InputError
from evoarena.sim.maps import limits, load_level
from evoarena.sim.maps.editor import parse_map

PLAIN = varied_map("Quake")
SMALL = world(box(texture="a"), patch(arch(8))) + entity("item_quad", origin="1 2 3")


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace("\n", "\r\n").encode("utf-16"),
        PLAIN.replace("\n", "\r").encode() + b"\x1a",
        PLAIN.upper().replace("A.MD3", "a.md3").encode(),
        PLAIN.replace("\n", " \t// \N{LATIN SMALL LETTER E WITH ACUTE} } {\n")
        .replace(" \t//", "\n//", 1)
        .encode("cp1252"),
        PLAIN.replace("( ", "(").replace(" )", ")").replace(") (", ")(").replace('" "', '""').encode(),
        PLAIN.replace("\n{\n", "\nVersion 2\n/* {\n*/ ; note\n{\n", 1).encode(),
        PLAIN.replace("180 2 2", "-nan 1.#QNAN0 0,5").encode(),
    ],
    ids=["BOM", "UTF-16", "CR", "capitals", "comments", "tight", "preamble", "odd alignment"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, saved):
    (tmp_path / "Yard.MAP").write_bytes(saved)
    level = load_level("yard.map", tmp_path)
    assert (level.name, level.digest) == ("yard", parse_map(PLAIN, "clean").digest)


@pytest.mark.parametrize("value", ["C:\\quake\\", 'say \\"hi\\" twice', "http://a/{b}", ""])
def test_a_value_may_hold_backslashes_quotes_and_braces(value):
    keys = parse_map(world(message=value, after="1"), "test").entities[0].keys
    assert (keys["message"], keys["after"]) == (value, "1")


@pytest.mark.parametrize(
    ("old", "new", "remedy"),
    [
        ('"1 2 3"', '"1 2 3', '"key" "value"'),
        ('"origin"', "\u201corigin\u201d", "straight quotes"),
        ("( 64 0 0 )", "( 64 0 )", "a face such as"),
        ("( 64 0 0 )", "( 64,5 0 0 )", "not a comma"),
        ("( 64 0 0 )", "( nan 0 0 )", "a face such as"),
        ("}\n{\npatchDef2", "{\npatchDef2", "of the brush on line 3.*missing }"),
        ('}\n{\n"classname" "item', '{\n"classname" "item', "inside that of line 1. Add a }"),
        (" ( 200 100 0 0 0.5 )", "", "row's 3 points"),
        ('"origin"', '<<<<<<< HEAD\n"origin"', "merge conflict"),
        ('"origin"', '/* "origin"', "Close the comment"),
        ("patchDef2", "terrainDef", "a face such as"),
    ],
)
def test_a_syntax_error_names_its_line_and_a_remedy(old, new, remedy):
    with pytest.raises(InputError, match=f"^test, line {line_of(SMALL, old)}: .*{remedy}"):
        parse_map(SMALL.replace(old, new, 1), "test")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("// nothing\n", "is empty"),
        ("Memory map\n", "line 1: .*TrenchBroom"),
        (SMALL[:-2], "file ends before"),
    ],
    ids=["empty", "another kind", "cut short"],
)
def test_what_is_no_whole_map_is_named(text, words):
    with pytest.raises(InputError, match=words):
        parse_map(text, "test")


@pytest.mark.parametrize(
    "far",
    [
        box((0, 0, 0), (8, 8, 140_000)),
        box((1e7, 0, 0), (1e7 + 8, 8, 8)),
        box().replace("( 64 0 0 )", "( 1e999 0 0 )"),
        patch(arch(1e6)),
    ],
    ids=["tall", "distant", "infinite", "patch"],
)
def test_a_shape_beyond_the_extent_is_named(far):
    with pytest.raises(InputError, match=r"line 11: .* limit of 131,072"):
        parse_map(world(box(), far), "test")


@pytest.mark.parametrize("shapes", ["", box()], ids=["point", "brush"])
def test_an_entity_beyond_the_extent_is_named(shapes):
    with pytest.raises(InputError, match=r"line 4: .* limit of 131,072"):
        parse_map(world() + entity("a", shapes, origin="0 1e9 0"), "test")


@pytest.mark.parametrize(
    ("limit", "words"),
    [
        ("MAX_BRUSHES", "brushes"),
        ("MAX_SIDES", "brush sides"),
        ("MAX_PATCHES", "patches"),
        ("MAX_CONTROL_POINTS", "control points"),
        ("MAX_BLOCKS", "entities"),
        ("MAX_KEYS", "keys"),
        ("MAX_FACE_PAIRS", "pairs of faces"),
    ],
)
def test_a_limit_stops_the_reading_at_once(monkeypatch, limit, words):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match=f"limit of 2 {words}"):
        parse_map(SMALL * 3 + "a mistake that is never reached", "test")


def test_a_brush_with_too_many_faces_is_named():
    with pytest.raises(InputError, match=r"line 3: .* 1,024 faces"):
        parse_map(world(brush(list(box_planes((0, 0, 0), (8, 8, 8))) * 171)), "test")


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.map").open("wb") as file:
        file.truncate(65 << 20)
    with pytest.raises(InputError, match="limit of 67,108,864 bytes"):
        load_level("a.map", tmp_path)


def test_a_file_that_is_cut_anywhere_inside_an_entity_is_refused():
    text = world(box(style="brushDef"), patch(arch(8)), message="hi").rstrip()
    for end in range(len(text)):
        with pytest.raises(InputError):
            parse_map(text[:end], "test")


@pytest.mark.parametrize("game", ["Quake", "Quake 2", "Quake 3"])
def test_a_damaged_file_gives_a_level_or_an_input_error(game):
    rng, words = random.Random(game), re.findall(r'[^\s"]+|.', varied_map(game), re.DOTALL)
    odd = ["", "0", "-0", "1e-320", "1e308", "1e999", "131072", "999999999", "9" * 5000, "{", "}", "(", '"']
    places = [index for index, word in enumerate(words) if not word.isspace()]
    levels = 0
    for _ in range(250):
        changed = list(words)
        for place in rng.sample(places, 2):
            changed[place] = rng.choice(rng.choice([odd, words]))
        with contextlib.suppress(InputError):
            parse_map("".join(changed), "test")
            levels += 1
    assert 10 < levels < 240
