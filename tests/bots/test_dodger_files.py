from pathlib import Path

import pytest

from evoarena import InputError, load_bot
from evoarena.sim.bots.bot import bot_file_text, parse_bot

FILE = """brain = "native"

[dodger]
model = 2

[dodger.neurons.heading]
bias = 0.1
Near = -1e-7

[dodger.neurons.near]
impact_time = -3
"""


def read(text):
    return parse_bot(text, "a", "a.bot")


@pytest.mark.parametrize("brain", ['brain = "native"', 'brain = "hunter"', 'tree = "stay(1)"'])
@pytest.mark.parametrize("dodger", [FILE.partition("\n")[2], "[dodger]\nsidestep = true\n[skill]\naim = 1"])
def test_a_dodger_comes_back_from_its_file(brain, dodger):
    bot = read(f"{brain}\n{dodger}")
    assert bot.dodger and read(bot_file_text(bot)) == bot
    assert bot.text.startswith(read(brain).text + "\n# It dodges by")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-3", "nan", "line 11: dodger.neurons.near.impact_time is nan, but should be a finite number"),
        ("-3", "-inf", "line 11: .*impact_time is -inf"),
        ("-3", "1e300", "line 11: .*impact_time is 1e.300"),
        ("-3", "true", "line 11: .*impact_time is True"),
        ("-3", "-3\nnear = 1", "line 12: the links near -> near form a cycle"),
        ("Near", "far", "line 8: the link from 'far' to heading dangles"),
        ("impact_time", "missile_angle", "line 11: missile_angle is not an input of model 2.*model = 1"),
        ("model = 2", "model = 5", "line 4: dodger.model cannot be 5"),
        ("model = 2", "", "line 3: dodger: give either sidestep = true, or a model"),
        ("model = 2", "sidestep = true", "give either"),
        ("neurons.heading", "neurons.turn", "has no neuron 'heading'"),
    ],
)
def test_a_broken_network_is_refused_with_its_line_and_name(old, new, message):
    with pytest.raises(InputError, match=message):
        read(FILE.replace(old, new))


def test_a_plus_lends_one_bot_the_dodger_of_another(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("c++.bot").write_text(FILE)
    assert (load_bot("hunter+c++.bot").brain, load_bot("hunter+c++.bot").dodger) == (
        "hunter",
        read(FILE).dodger,
    )
    assert load_bot("c++.bot+Sidestep").dodger == "sidestep"
    assert (load_bot("c++.bot+none").dodger, load_bot("c++.bot+none").name) == (None, "c++.bot+none")
    for name in ("hunter+native", "hunter+sidestp"):
        with pytest.raises(InputError, match="There is no dodger"):
            load_bot(name)
