"""Levels of difficulty from any bot."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from cli.command_line import as_json, call
from scipy.special import expit

import evoarena
from evoarena.difficulty.calibrating import levels_for
from evoarena.difficulty.skills import skill_at


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def is_better(skill, other):
    rises = all(getattr(skill, name) > getattr(other, name) for name in ("aim", "turn_rate", "field_of_view"))
    return rises and skill.reaction < other.reaction and skill.forgetfulness < other.forgetfulness


def test_every_part_of_the_skill_improves_with_the_level():
    skills = [skill_at(step / 50) for step in range(51)]
    assert all(is_better(higher, lower) for lower, higher in itertools.pairwise(skills))


@pytest.mark.parametrize("seed", range(10))
def test_calibrating_meets_targets_even_where_the_reaction_time_makes_a_step(seed):
    rng, targets = np.random.default_rng(seed), [0.2, 0.5, 0.8]

    def chance(level):
        return expit(8 * (level.general - 0.4) + (0.4 if level.reaction > 0.4 else -0.4))

    def measure(levels, count):
        return [(rng.random(count) < chance(level)).astype(float).tolist() for level in levels]

    assert list(map(chance, levels_for(targets, measure))) == pytest.approx(targets, abs=0.07)


def test_a_share_out_of_reach_gets_the_end_of_the_scale():
    found = levels_for([0.1, 0.9], lambda levels, count: [[0.3 + x.general / 4] * count for x in levels])
    assert found == [(0, 0), (1, 1)]


@pytest.mark.slow
def test_levels_win_their_shares_and_the_easy_one_still_plays_and_exports():
    made = as_json("opponents", "veteran", "--wins", "80%,20%,50%")["opponents"]
    assert [Path(one["file"]) for one in made] == [
        Path(f"opponents/{x}.bot") for x in ("easy", "medium", "hard")
    ]
    scores = [evoarena.compare(one["file"], "native", matches=600).score for one in made]
    assert scores == pytest.approx([0.2, 0.5, 0.8], abs=0.08)
    easy, medium, hard = (evoarena.load_bot(one["file"]) for one in made)
    assert is_better(hard.skill, medium.skill) and is_better(medium.skill, easy.skill)
    assert easy.brain == evoarena.load_bot("veteran").brain
    played = evoarena.play([easy, easy], map="foundry", matches=10)
    assert sum(played.pickups.values()) > 100 and all(one.frags > 10 for one in played.players)
    assert Path("exported/easy_bot.lua") in evoarena.export(made[0]["file"], "lua")
    assert "exists already" in call("opponents", "veteran", code=2).stderr


@pytest.mark.slow
def test_a_bot_that_cannot_win_is_told_so(caplog):
    (made,) = evoarena.opponents(evoarena.parse_bot("stay(1)"), wins=[0.8])
    assert made.score < 0.5 and made.skill["aim"] == 1
    assert "no skill brings it nearer to 80%" in caplog.text and "a weaker one for --against" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("veteran --wins most", "no list of shares"),
        ("vetran", "Did you mean 'veteran'"),
        ("veteran --map nowhere", "nowhere"),
        ("openarena:sarge", "cannot play in the simulator"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(arguments, message):
    assert message in call("opponents", *arguments.split(), code=2).stderr
    assert not Path("opponents").exists()
