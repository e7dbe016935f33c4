import sys
from types import ModuleType

import pytest

from evoarena.common.fingerprints import of_code, of_command

NOTEBOOK = """
import functools, random
WEIGHTS, LIMIT, calls, log = {"speed": 2}, 10, 0, []
class Game:
    def __init__(self, size):
        self.size = size
    def play(self, bot):
        return bot * self.size + 0.25
@functools.cache
def bonus(seed):
    return seed % 7
def unrelated():
    return 100
game = Game(3)
def judge(bot, seed, factor=1.5):
    global calls
    calls += 1
    helpers.last_seed = seed
    log.append(seed)  # a comment
    return min(sum(game.play(bot) * one for one in WEIGHTS.values()), LIMIT) + bonus(seed) + helpers.extra()
"""
HELPERS = "last_seed = 0\ndef extra():\n    return 4"


def judge_in(old="", new=""):
    helpers = ModuleType("helpers")
    exec(HELPERS.replace(old, new), vars(helpers))
    exec(NOTEBOOK.replace(old, new), cell := {"__name__": "notebook", "helpers": helpers})
    return cell["judge"]


@pytest.mark.parametrize(
    "edit",
    [
        ("min(", "max("),
        ("1.5", "2.5"),
        (": 2}", ": 3}"),
        (", 10,", ", 9,"),
        ("0.25", "0.5"),
        ("Game(3)", "Game(4)"),
        ("% 7", "% 8"),
        ("return 4", "return 5"),
    ],
)
def test_an_edit_to_anything_that_a_function_uses_changes_its_hash(edit):
    assert of_code(judge_in(*edit)) != of_code(judge_in())


@pytest.mark.parametrize("edit", [("a comment", "another\n"), ("return 100", "return 200")])
def test_comments_and_unrelated_code_do_not_count(edit):
    assert of_code(judge_in(*edit)) == of_code(judge_in())


def test_what_a_function_notes_as_it_works_does_not_count():
    before = of_code(judge := judge_in())
    judge(1, 2)
    assert of_code(judge) == before


def test_a_command_changes_with_its_words_its_script_and_the_modules_beside_that(tmp_path):
    words, hashes = [sys.executable, "judge.py", "{requests}", "x" * 5000], []
    for name in ("judge.py", "physics.py", "scores.log"):
        (tmp_path / name).write_text("1")
        hashes.append(of_command(words, tmp_path))
    assert hashes[0] != hashes[1] == hashes[2] != of_command([*words, "--hard"], tmp_path)
