from pathlib import Path

import pytest
from cli.command_line import SMALL, as_json, call


def test_rank_orders_the_bots_and_its_table_agrees_with_compare():
    Path("idle.bot").write_text("stay(1)")
    ranking = as_json("rank", "hunter", "idle.bot", "native", "--matches", 20)["ranking"]
    assert [one["bot"] for one in ranking] == ["native", "hunter", "idle.bot"]
    assert ranking[0]["rating"] > 25 > ranking[2]["rating"]
    assert all(0 < one["sigma"] < 25 / 3 for one in ranking)
    compared = as_json("compare", "hunter", "native", "--matches", 20)
    assert ranking[1]["against"][:2] == [{key: compared[key] for key in ("score", "low", "high")}, None]
    assert ranking[0]["against"][1]["score"] == pytest.approx(1 - compared["score"])
    assert "Give 2 to 64" in call("rank", "hunter", code=2).stderr


@pytest.mark.slow
def test_a_defender_s_experiment_runs_and_reports_its_yardsticks():
    call("init", "--style", "defender")
    arguments = "--generations", 2, "--set", "yardstick_matches=2", "--set", "yardsticks=[flag-runner]"
    text = call("evolve", "experiment.toml", *SMALL, *arguments, "--out", "run").stdout
    measured = as_json("resume", "run", "--no-report")["yardsticks"]["flag-runner"]
    first, second = measured["by_generation"]
    assert f"flag-runner  {first:.2f}  {second:.2f}  {measured['score']:.3f}" in text
    assert (
        "Choose the preset ctf"
        in call("init", "b.toml", "--style", "defender", "--preset", "team", code=2).stderr
    )


def test_play_shows_captures_and_a_map_without_flags_is_refused():
    assert "captures" in call("play", "native", "flag-runner", "--map", "joust", "--mode", "ctf").stdout
    assert "duel: has no red flag" in call("play", "native", "native", "--mode", "ctf", code=2).stderr


def test_map_names_gives_positions():
    names = as_json("map", "names", "joust")["names"]
    assert names["WEAPON_RAILGUN_1"][:2] == [3.5 * 64, 10.5 * 64]
    assert "PLACE_RED_SPAWN_2" in names
