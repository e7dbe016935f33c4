import random

import pytest
from sandbox import native_bot

from evoarena import InputError, load_bot
from evoarena.sim.bots.bot import Bot, bot_file_text, parse_bot
from evoarena.sim.bots.native import DEFAULT_GENES, PARAMETERS, NativeBrain, parameters_from
from evoarena.sim.bots.native.parameters import DEFAULTS
from evoarena.sim.bots.skill import Skill

HEAD = 'brain = "native"\n'


def parsed(text):
    return parse_bot(text, "native", "a.bot")


def test_genes_span_each_of_the_forty_ranges_and_hold_the_defaults():
    assert len(PARAMETERS) == 40
    assert parameters_from([0] * 40) == tuple(one.low for one in PARAMETERS.values())
    assert parameters_from([1] * 40) == tuple(one.high for one in PARAMETERS.values())
    assert parameters_from(DEFAULT_GENES) == DEFAULTS


@pytest.mark.parametrize("seed", range(12))
def test_any_team_comes_back_whole_from_its_file(seed):
    rng = random.Random(seed)
    members = tuple(parameters_from([rng.random() for _ in range(40)]) for _ in range(1 + seed % 4))
    brain = NativeBrain(members, rng.choice([None, 0.0, 1.3]))
    bot = Bot("native", brain, rng.choice([None, Skill(aim=0.7)]))
    assert parsed(bot_file_text(bot)) == bot


def test_a_file_needs_only_what_differs_and_may_be_saved_by_notepad(tmp_path):
    text = 'Brain = "Native"\n\n[Parameters]\nHunt_Time = 9  # s\n'
    (tmp_path / "a.bot").write_text(text, encoding="utf-16", newline="\r\n")
    assert load_bot(tmp_path / "a.bot").brain == native_bot(hunt_time=9).brain


def test_a_member_has_the_shared_parameters_but_for_its_own():
    bot = parsed(
        HEAD + "[parameters]\nhunt_time = 9\naggression = 1\n[members.2]\nhunt_time = 2\n[members.1]"
    )
    wanted = [native_bot(hunt_time=seconds, aggression=1).brain.members[0] for seconds in (9, 2)]
    assert list(bot.brain.members) == wanted


def test_the_text_leads_with_what_moved_most_across_its_range():
    lines = native_bot(hunt_time=14, help_distance=900, dodge_chance=0.5).text.splitlines()
    assert [line.strip() for line in lines[1::2]] == [
        "hunt_time: 14 s, up from 5",
        "dodge_chance: chance 0.5, down from 0.9",
        "help_distance: 900 units, down from 1200",
    ]
    assert lines[2].strip() == PARAMETERS["hunt_time"].meaning


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEAD + "[parameters]\nhunt_time = 16", r"line 3: parameters.hunt_time.*0 to 15 \(s\)"),
        (HEAD + "[parameters]\nhunt_time = nan", r"line 3: parameters.hunt_time.*0 to 15 \(s\)"),
        (HEAD + "[parameters]\nhunt_time = true", r"line 3: parameters.hunt_time.*0 to 15 \(s\)"),
        (HEAD + '[parameters]\nhunt_time = "long"', r"line 3: parameters.hunt_time.*0 to 15 \(s\)"),
        (HEAD + "[parameters]\nhunt_tme = 3", r"line 3.*hunt_tme.*'hunt_time'.*0 to 15 \(s\)"),
        (HEAD + "[parameters]\naim = 1", r"line 3.*'skill.aim'"),
        (HEAD + "hunt_time = 3", r"line 2.*'parameters.hunt_time'"),
        (HEAD + "[members.1]\naggression = -2", r"line 3: members.1.aggression.*-1 to 2"),
        (HEAD + "[members.1]\nagression = 1", r"line 3.*'aggression'.*-1 to 2"),
        (HEAD + "[members.1]\n[members.3]", "Number them from 1"),
        (HEAD + "report_delay = 9", "line 2: report_delay is 9.*0 to 5"),
        (HEAD + "report_delay = 1", "line 2.*Add communication = true"),
        (HEAD + "".join(f"[members.{n}]\n" for n in range(1, 10)), "members has 9 entries. Give at most 8"),
        (HEAD + "[[members]]", r"line 2.*\[table.1\]"),
        ("[parameters]\nhunt_time = 3", 'line 1.*brain = "native"'),
        ('brain = "hunter"\ncommunication = true', "line 2: only the native bot"),
    ],
)
def test_a_mistake_is_named_with_its_place_and_the_range(text, message):
    with pytest.raises(InputError, match=f"(?s)a.bot.*{message}"):
        parsed(text)
