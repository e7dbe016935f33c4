import contextlib
import dataclasses
import random
import subprocess
import sys
import zlib

import pytest
from maps.map_support import varied_bsp

from evoarena.common.errors import InputError
from evoarena.sim.maps import level_from_bytes, level_to_bytes
from evoarena.sim.maps.bsp import parse_bsp
from evoarena.sim.maps.level import Entity

HEADER_BYTES = len(b"evoarena level") + 1


@pytest.fixture
def level():
    return dataclasses.replace(parse_bsp(varied_bsp(), "varied", "varied.bsp"), rules="ut2004")


@pytest.mark.parametrize(
    ("text", "number"),
    [("3", 3), (" -.5", -0.5), ("2e2", 200), ("3 s", 3), ("1,5", 1), ("soon", 0), ("nan", 0), ("1e999", 1e9)],
)
def test_a_number_is_read_as_far_as_it_makes_sense(text, number):
    assert Entity({"wait": text}).number("wait", default=7) == number


def test_a_missing_number_is_its_default():
    assert Entity({}).number("wait", default=7) == 7


@pytest.mark.parametrize(
    ("text", "point"), [("1 -2  3.5 4", (1, -2, 3.5)), ("1 x 3", (1, 0, 0)), ("", (0, 0, 0))]
)
def test_missing_coordinates_are_zero(text, point):
    assert Entity({"origin": text}).origin == point


def test_only_a_starred_model_has_shapes():
    assert [Entity({"model": text}).model for text in ("*12", "models/tree.md3", "")] == [12, None, None]


def test_a_level_cannot_be_changed_after_its_checks(level):
    with pytest.raises(ValueError, match="read-only"):
        level.brushes["first_side"] = 99


@pytest.mark.parametrize(
    ("part", "field", "value"),
    [
        ("brushes", "first_side", 2**63 - 1),
        ("brushes", "side_count", 2**63 - 1),
        ("brushes", "model", 1024),
        ("triangles", "model", -1),
        ("triangles", "corners", 0),
        ("triangles", "corners", float("nan")),
        ("sides", "normal", 1e300),
    ],
)
def test_a_level_made_in_code_is_checked_too(level, part, field, value):
    shapes = getattr(level, part).copy()
    shapes[field] = value
    with pytest.raises(InputError, match="varied: "):
        dataclasses.replace(level, **{part: shapes})


def test_the_digest_follows_the_content_and_not_the_name(level):
    assert dataclasses.replace(level, name="other").digest == level.digest
    assert dataclasses.replace(level, triangles=level.triangles[1:]).digest != level.digest
    assert dataclasses.replace(level, entities=level.entities[:2]).digest != level.digest


def test_a_stored_level_comes_back_the_same(level):
    back = level_from_bytes(level_to_bytes(level), "run")
    assert (back.name, back.rules, back.entities) == ("varied", "ut2004", level.entities)
    for part in ("sides", "brushes", "triangles"):
        assert (getattr(back, part) == getattr(level, part)).all()


def test_a_level_stored_by_a_later_version_asks_for_an_upgrade(level):
    data = bytearray(level_to_bytes(level))
    data[HEADER_BYTES - 1] = 3
    with pytest.raises(InputError, match=r"run: .*version 3.*Upgrade"):
        level_from_bytes(bytes(data), "run")


def test_a_truncated_stored_level_is_refused(level):
    data = level_to_bytes(level)
    for length in range(len(data)):
        with pytest.raises(InputError, match="run: "):
            level_from_bytes(data[:length], "run")


def test_a_mutated_stored_level_loads_or_is_refused_as_bad_input(level):
    rng = random.Random(2)
    data = level_to_bytes(level)
    for _ in range(1000):
        body = bytearray(zlib.decompress(data[HEADER_BYTES:]))
        body[rng.randrange(len(body))] = rng.choice([0x7F, 0xFF, rng.randrange(256)])
        with contextlib.suppress(InputError):
            assert level_from_bytes(data[:HEADER_BYTES] + zlib.compress(body), "run").digest


def test_loading_a_map_does_not_import_numba():
    code = "import sys, evoarena.sim.maps as maps; maps.load_level('duel'); sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
