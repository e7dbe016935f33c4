"""ViZDoom in `bench`."""

import sys

import pytest

from evoarena import InputError
from evoarena.contests import bench
from evoarena.games import doom


@pytest.fixture(autouse=True)
def short_and_without_openarena(monkeypatch):
    monkeypatch.setattr(bench, "installed_maps", dict)
    monkeypatch.setattr(bench, "_SEATS", 8)


def test_without_vizdoom_bench_gives_no_ratio_for_it_and_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "vizdoom", None)
    result = bench.bench(1)
    assert (result.vizdoom_speed, result.vizdoom_ratio) == (None, None)
    assert "-m pip install vizdoom" in result.note


def test_a_step_counts_as_the_game_time_by_which_vizdoom_moves_on(tmp_path, monkeypatch):
    pytest.importorskip("vizdoom")
    monkeypatch.chdir(tmp_path)
    game = doom._local_duel()
    try:
        start = game.get_episode_time()
        doom._play(game, [[0] * game.get_available_buttons_size()] * 50)
        seconds = (game.get_episode_time() - start) / game.get_ticrate()
    finally:
        game.close()
    assert seconds == pytest.approx(50 * doom.STEP_SECONDS)


@pytest.mark.slow
def test_vizdoom_is_timed_beside_the_simulator(monkeypatch):
    pytest.importorskip("vizdoom")
    monkeypatch.setattr(bench, "_DOOM_STEPS", 2000)
    result = bench.bench(1)
    assert result.vizdoom_ratio == pytest.approx(result.speed / result.vizdoom_speed)
    assert "ViZDoom" not in result.note


def test_a_broken_vizdoom_is_reported_in_its_own_words(tmp_path, monkeypatch):
    (tmp_path / "vizdoom.py").write_text("raise OSError('no engine here')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="no engine here"):
        doom.steps_per_cpu_second(1)
