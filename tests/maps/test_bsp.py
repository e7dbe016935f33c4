import contextlib
import random
import struct

import numpy as np
import pytest
from maps import map_support as support
from maps.map_support import ENTITIES, Bsp, arch, inside, overwritten, varied_bsp

from evoarena.common.errors import InputError
from evoarena.sim.maps import load_level
from evoarena.sim.maps.bsp import parse_bsp


def parse(data):
    return parse_bsp(data, "test", "test.bsp")


def test_a_brush_fills_the_box_that_was_written():
    level = parse(Bsp().to_bytes())
    points = [(255, -255, -1), (0, 0, -15), (257, 0, -1), (0, 0, 1), (0, 0, -17)]
    assert inside(level, points).tolist() == [True, True, False, False, False]


def test_contents_and_surfaces_keep_only_the_bits_that_matter_in_play():
    bsp = Bsp().box((0, 0, 0), (9, 9, 9), support.WATER | support.NODROP, support.SLICK | support.NODRAW)
    level = parse(bsp.to_bytes())
    assert level.brushes["contents"].tolist() == [support.SOLID, support.WATER]
    assert level.sides["surface"].tolist() == [0] * 6 + [support.SLICK] * 6


def test_fog_in_the_world_is_dropped_but_a_trigger_keeps_its_brush_unshifted():
    bsp = Bsp(ENTITIES + '{ "classname" "trigger_hurt" "model" "*1" "origin" "500 0 0" }')
    bsp.box((0, 0, 0), (9, 9, 9), support.FOG).new_model().box((1, 2, 3), (4, 5, 6), support.TRIGGER)
    level = parse(bsp.to_bytes())
    assert level.brushes["model"].tolist() == [0, 1]
    assert np.array_equal(support.bounds(level, level.entities[2]), [(1, 2, 3), (4, 5, 6)])


def test_keys_and_class_names_are_lowered_and_values_are_kept():
    level = parse(Bsp(ENTITIES + '// note\n{ "classname" "X" "Message" "A {B} // C" }').to_bytes())
    assert [entity.classname for entity in level.entities] == ["worldspawn", "info_player_deathmatch", "x"]
    assert level.entities[2].keys["message"] == "A {B} // C"


@pytest.mark.parametrize(("bulge", "pieces"), [(0, 1), (15, 1), (16, 2), (63, 2), (64, 4), (256, 8)])
def test_a_curve_is_halved_until_it_is_within_16_units_of_its_chords(bulge, pieces):
    corners = parse(Bsp().patch(arch(bulge)).to_bytes()).triangles["corners"]
    assert len(corners) == 2 * pieces
    x = corners[..., 0]
    assert corners[..., 2] == pytest.approx(bulge * (1 - (x / 100 - 1) ** 2))


@pytest.mark.parametrize(("rows", "facing"), [((0, 50, 100), 1), ((100, 50, 0), -1)])
def test_a_patch_faces_along_width_cross_height(rows, facing):
    a, b, c = parse(Bsp().patch(arch(40, rows)).to_bytes()).triangles["corners"].swapaxes(0, 1)
    assert (np.sign(np.cross(b - a, c - a)[:, 2]) == facing).all()


def test_only_patches_that_block_become_triangles_of_their_model():
    bsp = Bsp().patch(arch(0), support.FOG).new_model().patch(arch(0), support.PLAYER_CLIP)
    assert parse(bsp.to_bytes()).triangles[["contents", "model"]].tolist() == [(support.PLAYER_CLIP, 1)] * 2


def test_a_patch_that_is_pinched_to_a_point_leaves_no_empty_triangle():
    fan = [
        [(0, 0, 0)] * 3,
        [(0, 50, 0), (25, 50, 0), (50, 50, 0)],
        [(0, 100, 0), (50, 100, 0), (100, 100, 0)],
    ]
    assert len(parse(Bsp().patch(fan).to_bytes()).triangles) == 1


def test_a_small_patch_that_would_make_too_many_triangles_is_refused():
    spikes = [[(x, y, 100_000 * ((x + y) % 2)) for x in range(21)] for y in range(21)]
    with pytest.raises(InputError, match="65,536 triangles"):
        parse(Bsp().patch(spikes).to_bytes())


@pytest.mark.parametrize(
    ("lump", "record", "count", "words"),
    [
        (8, struct.pack("<3i", 0, 6, 0), 32_768, "32,768 brushes"),
        (0, "{}", 4_095, "4,096 entities"),
        (0, " ", 1 << 20, "bytes of entities"),
    ],
)
def test_a_map_over_a_limit_is_refused(lump, record, count, words):
    bsp = Bsp(ENTITIES + record * count) if lump == 0 else Bsp()
    bsp.lumps[lump] += [record] * count
    with pytest.raises(InputError, match=words):
        parse(bsp.to_bytes())


def test_a_tree_may_be_1024_nodes_deep_and_no_more():
    assert len(parse(Bsp().slices(range(1024), []).to_bytes()).visibility.splits) == 1024
    with pytest.raises(InputError, match="1,024 levels"):
        parse(Bsp().slices(range(1025), []).to_bytes())


@pytest.mark.parametrize(
    ("start", "words"),
    [
        (struct.pack("<i", 29), "Quake 1"),
        (b"IBSP" + struct.pack("<i", 38), "Quake 2"),
        (b"IBSP" + struct.pack("<i", 59), "version 59"),
        (b"VBSP", "Source"),
        (b"RBSP", "RBSP"),
        (b"<html>", "not a BSP"),
    ],
)
def test_a_foreign_file_is_named_for_what_it_is(tmp_path, start, words):
    (tmp_path / "other.bsp").write_bytes(start + bytes(500))
    with pytest.raises(InputError, match=rf"other\.bsp: .*{words}.*compiled for Quake III"):
        load_level("other.bsp", tmp_path)


def test_a_file_cut_at_any_length_is_called_truncated():
    data = varied_bsp()
    for length in range(len(data)):
        with pytest.raises(InputError, match=r"test\.bsp: is truncated"):
            parse(data[:length])


@pytest.mark.parametrize(
    ("lump", "offset", "layout", "value", "words"),
    [
        (8, 0, "<i", 2**31 - 1, "brush 0 names sides"),
        (8, 4, "<i", 5, "brush 0 has fewer than six"),
        (8, 20, "<i", -1, "brush 1 names a shader"),
        (9, 8, "<i", 14, "side 1 names a plane"),
        (9, 8, "<i", 3, "brush 0 does not start with the six sides"),
        (2, 0, "<f", 0.5, "side 0 has a normal"),
        (2, 12, "<I", 0x7F800001, "side 0 does not lie within"),
        (2, 12, "<f", 131_073, "brush 0 does not lie within"),
        (2, 12, "<f", -300, "brush 0 is inside out"),
        (7, 36, "<i", 3, "model 0 names brushes"),
        (7, 36, "<i", 2, "model 1 shares brushes"),
        (10, 0, "<f", float("inf"), "patch 0 lies over"),
        (13, 12, "<i", 1, "patch 0 names vertices"),
        (13, 96, "<i", 4, "patch 0 is not a grid"),
        (3, 36, "<i", 14, "node 1 names a plane"),
        (2, 12 * 16, "<f", float("nan"), "node 0 has a plane that is not"),
        (3, 4, "<i", 2, "node 0 names a child"),
        (3, 8, "<i", -4, "node 0 names a child"),
        (3, 40, "<i", 0, "node 0 is reached twice"),
        (3, 40, "<i", 1, "node 1 is reached twice"),
        (4, 48, "<i", 3, "leaf 1 names a cluster"),
        (4, 52, "<i", 256, "leaf 1 names an area"),
        (16, 0, "<i", 4, "visibility table does not have the size"),
        (16, 0, "<i", -1, "visibility table does not have the size"),
        (16, 4, "<i", 0, "leaf 0 names a cluster"),
    ],
)
def test_a_bad_record_is_refused_by_its_number(lump, offset, layout, value, words):
    with pytest.raises(InputError, match=words):
        parse(overwritten(varied_bsp(), lump, offset, layout, value))


@pytest.mark.parametrize(
    ("entities", "words"),
    [
        ('{ "classname" "info_player_start" }', "not worldspawn"),
        (ENTITIES + '{ "model" "*1" }', "entity 2 names a model"),
        (ENTITIES + '{ "model" "*-1" }', "entity 2 .* has model"),
        (ENTITIES + '{ "origin" "0 1e999 0" }', "entity 2 .* does not lie within"),
        (ENTITIES + '{ "key" }', "line 3 of its entities"),
        (ENTITIES + '{ "key" "value"', "no closing brace"),
    ],
)
def test_unsound_entities_are_refused(entities, words):
    with pytest.raises(InputError, match=words):
        parse(Bsp(entities).to_bytes())


@pytest.mark.parametrize("classname", ["info_player_start", "team_CTF_redspawn", "team_CTF_blueplayer"])
def test_any_kind_of_spawn_point_will_do(classname):
    assert parse(Bsp(f'{{ "classname" "worldspawn" }} {{ "classname" "{classname}" }}').to_bytes())


@pytest.mark.slow
def test_a_mutated_file_loads_or_is_refused_as_bad_input():
    rng = random.Random(1)
    data = varied_bsp()
    extremes = [0, 1, 2, 3, 7, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 0x7F800000, 0x7F800001, 0x7F7FFFFF]
    for _ in range(2500):
        changed = bytearray(data)
        for _ in range(rng.randint(1, 4)):
            value = rng.choice([rng.choice(extremes), rng.getrandbits(32), rng.randrange(len(data))])
            struct.pack_into("<I", changed, 4 * rng.randrange(len(data) // 4), value)
        with contextlib.suppress(InputError):
            level = parse(bytes(changed))
            assert (level.brushes["first_side"] + level.brushes["side_count"] <= len(level.sides)).all()
            assert np.isfinite(level.sides["distance"]).all()
            assert np.isfinite(level.triangles["corners"]).all()
