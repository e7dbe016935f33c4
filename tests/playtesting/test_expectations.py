import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sandbox import baked_map_of

from evoarena import InputError
from evoarena.common.statistics import Estimate
from evoarena.playtesting.expectations import check_of, read_expectations
from evoarena.playtesting.findings import kinds_sought
from evoarena.playtesting.playtest_map import PlaytestMap
from evoarena.sim.engine.rulebook import Mode


def read(text, evolves=True):
    playtest_map = PlaytestMap(baked_map_of("joust", "ut2004", Mode.CTF), 2)
    return read_expectations(text, "e.toml", playtest_map, kinds_sought(playtest_map, evolves))


@pytest.mark.parametrize(
    ("line", "least", "most"),
    [
        ('red_wins = "45-55%"', 0.45, 0.55),
        ('Red-Wins = "45% to 55 %"', 0.45, 0.55),
        ('red_wins = "0.45\u2013.55"', 0.45, 0.55),
        ('first_contact = "Under 20 s"', -math.inf, 20),
        ('frags_a_minute = ">= 3"', 3, math.inf),
        ('flag_run = "None"', 0, 0),
        ("spawns_in_sight = 0", 0, 0),
    ],
)
def test_ranges_read_as_people_write_them(line, least, most):
    (one,) = read(line)
    assert (one.least, one.most) == pytest.approx((least, most))


def test_each_stands_for_every_weapon_of_the_map():
    names = [one.name for one in read('[kills]\neach = "under 35%"')]
    assert "kills.rocket_launcher" in names
    assert "kills.flak_cannon" not in names


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('red_win = "45-55%"', r"Did you mean 'red_wins'\?\nThese take a range: red_wins, captures_a_minute"),
        ('camping-spot = "none"', 'These take "none": side-advantage, uneven-sides, flag-run'),
        ('red_wins = "55-45%"', "runs backward"),
        ('red_wins = "45-55"', "is a share"),
        ('first_contact = "under 20%"', "not a share"),
        ('red_wins = "fair"', "Write it like"),
        ('flag-run = "under 5%"', "not a figure"),
    ],
)
def test_a_wrong_expectation_names_its_line(line, message):
    with pytest.raises(InputError, match=rf"(?s)e\.toml, line 3.*{message}"):
        read(f'findings = "none"\n\n{line}')


def test_an_exploit_cannot_be_expected_absent_when_none_is_sought():
    with pytest.raises(InputError, match="there is no 'flag-run' here"):
        read('flag-run = "none"', evolves=False)


def test_a_file_that_expects_nothing_is_refused():
    with pytest.raises(InputError, match="expects nothing"):
        read("version = 1")


@pytest.mark.slow
@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"0159.%- <>=s", "under", "to", "at least"]), max_size=8).map("".join))
def test_any_text_is_a_range_or_a_clear_error(text):
    try:
        (one,) = read(f'red_wins = "{text}"')
    except InputError as error:
        assert "line 1" in str(error)
    else:
        assert one.least <= one.most


def test_a_time_is_given_with_its_unit():
    (expectation,) = read('first_contact = "under 20 s"')
    assert check_of(expectation, Estimate(5.5, 5, 6)).message == "It is 5.5 s (5 to 6)."
