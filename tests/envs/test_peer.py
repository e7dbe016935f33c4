"""ViZDoom in `bench`. The library is not among those that the tests need."""

import sys

import pytest

from evoarena import InputError
from evoarena.contests import bench
from evoarena.games import doom


@pytest.fixture(autouse=True)
def short_and_without_openarena(monkeypatch):
    monkeypatch.setattr(bench, "installed_maps", dict)
    monkeypatch.setattr(bench, "_SEATS", 4)


def test_without_vizdoom_bench_gives_no_ratio_for_it_and_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "vizdoom", None)
    result = bench.bench(1)
    assert (result.vizdoom_speed, result.vizdoom_ratio) == (None, None)
    assert "-m pip install vizdoom" in result.note


def test_a_step_of_vizdoom_counts_as_four_of_its_35_frames_a_second(monkeypatch):
    monkeypatch.setattr(doom, "why_not_timed", lambda: None)
    monkeypatch.setattr(doom, "steps_per_cpu_second", lambda steps: 3500)
    result = bench.bench(1)
    assert (result.vizdoom_speed, result.vizdoom_ratio) == pytest.approx((400, result.speed / 400))
    assert "ViZDoom" not in result.note


def test_a_broken_vizdoom_is_reported_in_its_own_words(tmp_path, monkeypatch):
    (tmp_path / "vizdoom.py").write_text("raise OSError('no engine here')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="no engine here"):
        doom.steps_per_cpu_second(1)
