import math
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from evoarena.compiled import maths
from evoarena.compiled.records import Array, Record, as_numpy
from evoarena.compiled.rng import Rng, seed_rng, uniform
from evoarena.compiled.vectors import Vec

CALLEE = """
from evoarena.compiled.kernels import kernel
FACTOR = 2

@kernel
def scaled(x: int) -> int:
    return x * FACTOR
"""

CALLER = """
from callee import scaled
from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Array, Record

class Numbers(Record):
    values: Array[int]

@kernel
def pick(numbers: Numbers, index: int) -> int:
    return scaled(numbers.values[index])
"""

PROGRAM = """
import logging, sys
from caller import Numbers, pick
from evoarena.compiled.native import native
logging.basicConfig(level="INFO")
print(native(pick)(Numbers(values=[5, 7]), int(sys.argv[1])), "numba" in sys.modules)
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "callee.py").write_text(CALLEE)
    (tmp_path / "caller.py").write_text(CALLER)

    def run(index=1, cache="cache"):
        environment = os.environ | {"EVOARENA_CACHE": str(tmp_path / cache), "NUMBA_DISABLE_JIT": "0"}
        command = [sys.executable, "-B", "-c", PROGRAM, str(index)]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


@pytest.mark.slow
def test_code_is_compiled_once_and_again_when_a_callee_s_constant_changes_or_the_cache_is_damaged(
    run, tmp_path
):
    first, second = run(), run()
    assert first.stdout == second.stdout == "14 False\n"
    assert "Compiling" in first.stderr
    assert second.stderr == ""
    assert "IndexError" in run(index=2).stderr
    (tmp_path / "callee.py").write_text(CALLEE.replace("= 2", "= 3"))
    assert run().stdout == "21 False\n"
    for entry in (tmp_path / "cache").glob("*/*"):
        entry.write_bytes(entry.read_bytes()[:50])
    assert run().stdout == "21 False\n"


@pytest.mark.slow
def test_a_cache_that_cannot_be_written_is_done_without(run):
    assert run(cache="callee.py/cache").stdout == "14 False\n"


def test_our_exponential_agrees_with_the_c_library():
    for tenths in range(-400, 401):
        assert maths.exp(tenths / 10) == approx(math.exp(tenths / 10), rel=1e-10)


def test_our_trigonometry_agrees_with_the_c_library():
    rng = random.Random(1)
    for _ in range(2000):
        angle, x, y = rng.uniform(-500, 500), rng.uniform(-9, 9), rng.choice([0.0, rng.uniform(-9, 9)])
        assert (maths.sin(angle), maths.cos(angle)) == approx((math.sin(angle), math.cos(angle)), abs=1e-10)
        assert maths.atan2(y, x) == approx(math.atan2(y, x), abs=1e-9)


def rolls(seed, stream, count=4000):
    rng = Rng()
    seed_rng(rng, seed, stream)
    return np.array([uniform(rng) for _ in range(count)])


def test_random_numbers_are_even_and_unrelated_across_rolls_seeds_and_streams():
    table = np.array([rolls(1, 0), rolls(2, 0), rolls(1, 1), rolls(1 + 2**32, 0), np.roll(rolls(1, 0), 1)])
    assert np.histogram(table[:4], 10, (0, 1))[0] == approx([1600] * 10, abs=140)
    assert np.abs(np.corrcoef(table) - np.eye(5)).max() < 0.06


class Trail(Record):
    head: Vec
    counts: Array[int]


def test_a_value_read_from_a_record_is_a_copy():
    trail = Trail(head=Vec(1, 2, 3))
    before = trail.head
    trail.head += Vec(1, 1, 1)
    assert (before, trail.head) == (Vec(1, 2, 3), Vec(2, 3, 4))


def test_an_array_field_shares_its_numpy_array_and_refuses_another_type():
    numbers = np.arange(3)
    Trail(counts=numbers).counts[1] = 9
    assert numbers.tolist() == [0, 9, 2]
    assert as_numpy(Trail(counts=[4, 5]).counts).tolist() == [4, 5]
    with pytest.raises(TypeError):
        Trail(counts=np.zeros(3))
