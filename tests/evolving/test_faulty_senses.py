"""A sense that goes wrong while it runs. The engine is compiled without checks here, as it is for users."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from cli.command_line import call

SENSES = """
import numpy as np
from evoarena.sim.bots.weapon_choice import weapon_worth
from evoarena.extend import Mind, sense

WEIGHTS = np.array([0.1, 0.2])

def is_seen(mind: Mind, who: int) -> float:
    return 1.0 if mind.percept.players[who].seen else 0.0

@sense("beyond")
def beyond(mind: Mind) -> float:
    return 1.0 if mind.percept.players[mind.percept.time * 1000].seen else 0.0

@sense("negative")
def negative(mind: Mind) -> float:
    return 1.0 if mind.percept.players[-1].seen else 0.0

@sense("inHelper")
def in_helper(mind: Mind) -> float:
    return is_seen(mind, mind.percept.time)

@sense("inEngine")
def in_engine(mind: Mind) -> float:
    return weapon_worth(mind, mind.percept.time * 1000, 0.0)

@sense("inTuple")
def in_tuple(mind: Mind) -> float:
    return (0.1, 0.2)[mind.percept.time]

@sense("inArray")
def in_array(mind: Mind) -> float:
    return WEIGHTS[mind.percept.time * 1000]

@sense("sound")
def sound(mind: Mind) -> float:
    return is_seen(mind, 1) * WEIGHTS[1] * weapon_worth(mind, 1, 0.0)
"""
PLAY = """
import json, sys, evoarena, senses
def outcome(name):
    try:
        evoarena.play([evoarena.parse_bot(f"stay({name}())"), "hunter"], seconds=1)
    except evoarena.InputError as error:
        return str(error)
print(json.dumps({name: outcome(name) for name in sys.argv[1:]}))
"""
FAULTY = "beyond", "negative", "inHelper", "inEngine", "inTuple", "inArray"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("senses.py").write_text(SENSES)


def outcomes(*names, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_BOUNDSCHECK"}
    command = [sys.executable, "-c", PLAY, *names]
    done = subprocess.run(command, capture_output=True, text=True, env=environment | variables)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.slow
def test_an_index_out_of_range_names_its_sense_and_later_matches_play():
    found = outcomes(*FAULTY, "sound")
    assert found.pop("sound") is None
    for name, message in found.items():
        assert f"senses.py: the sense {name}, or a function that it calls, used an index" in message
        assert "evoarena" not in message.partition("senses.py")[2]


@pytest.mark.slow
def test_without_compiling_the_error_gives_the_line():
    found = outcomes("inHelper", NUMBA_DISABLE_JIT="1")
    assert "senses.py, line 21: the sense inHelper fails with IndexError" in found["inHelper"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("mind.percept.node = 10**9", "must change nothing, but bad assigns"),
        ("mind.percept.rays[0] = 0.0", "must change nothing, but bad assigns"),
        ("weapon_choice.weapon_worth(mind, 99, 0.0)", "weapon_worth through a module"),
    ],
)
def test_a_sense_that_would_escape_the_checks_is_refused(body, message):
    head = "from evoarena.sim.bots import weapon_choice\nfrom evoarena.extend import Mind, sense\n"
    Path("mine.py").write_text(f"{head}@sense('bad')\ndef bad(mind: Mind) -> float:\n {body}\n return 0.0")
    assert message in call("--plugin", "mine.py", "play", "hunter", code=2).stderr
