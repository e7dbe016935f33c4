"""What a playtest says has become of the findings of the version before."""

from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from sandbox import baked_map_of

import evoarena
from evoarena.playtesting import outcome
from evoarena.playtesting.alignment import Alignment, align
from evoarena.playtesting.earlier_findings import Earlier
from evoarena.playtesting.findings import spawn_killing
from evoarena.playtesting.lineup import NATIVE, Lineup, PlaytestBot
from evoarena.playtesting.playtest_map import PlaytestMap

PLANTED = Path(__file__).parents[2] / "benchmarks/planted"
PITFALL = (files("evoarena.sim.maps") / "bundled/pitfall.sketch").read_text()
QUICK = {"game_hours": 12, "evolve": False}
YARD = ["S....X..", "........", "..A....S", "R....X.."]


def fates(result, kind):
    return [one.fate for one in result.earlier if one.kind == kind]


def playtest_map_of(rows):
    return PlaytestMap(baked_map_of.__wrapped__("\n".join(rows)), 2)


@pytest.mark.slow
def test_a_fall_is_followed_when_the_whole_map_moves_and_is_gone_once_it_is_floored():
    first = evoarena.playtest("pitfall", out="first", **QUICK)
    Path("moved.sketch").write_text(PITFALL + ("#" * 19 + "\n") * 12)
    moved = evoarena.playtest("moved.sketch", before="first", **QUICK)
    assert fates(moved, "deadly-fall") == ["stays"]
    assert np.subtract(moved.earlier[0].position, first.findings[0].position) == pytest.approx(
        [0, 12 * 96, 0]
    )
    Path("floored.sketch").write_text(PITFALL.replace("_", "."))
    assert fates(evoarena.playtest("floored.sketch", before="first", **QUICK), "deadly-fall") == ["gone"]


@pytest.mark.slow
def test_an_exploit_is_untested_without_evolution_and_is_tried_again_with_it():
    court = PLANTED / "court.sketch"
    given = {"rules": PLANTED / "strong-lightning.toml", "before": "first"}
    evoarena.playtest(court, rules=given["rules"], game_hours=50, out="first")
    assert fates(evoarena.playtest(court, **given, **QUICK), "dominant-weapon") == ["untested"]
    assert fates(evoarena.playtest(court, **given, game_hours=50, seed=2), "dominant-weapon") == ["stays"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rows", "place"),
    [
        ([*YARD, "########", "########"], (160, 224)),
        ([row[::-1] for row in YARD], (352, 96)),
        (["".join(column) for column in zip(*YARD[::-1], strict=True)], (96, 352)),
        (["S..X.X..", *YARD[1:]], (160, 96)),
    ],
    ids=["moved", "mirrored", "turned", "added to"],
)
def test_a_place_is_found_again_after_an_edit(rows, place):
    assert align(playtest_map_of(YARD), playtest_map_of(rows)).place((160, 96, 0)) == pytest.approx(
        (*place, 0)
    )


def test_another_map_is_not_aligned():
    assert align(playtest_map_of(YARD), playtest_map_of(["S.S.....", "......AB", "........"])) is None


def test_a_player_is_brought_over_with_the_present_names_of_its_places():
    alignment = align(playtest_map_of(YARD), playtest_map_of(["S.X..X..", *YARD[1:], "########"]))
    tree = "highestActivation(goTo({}, 1), holdPlace({}, 1))"
    old = PlaytestBot("camper", tree.format("WEAPON_RAILGUN_2", "PLACE_AT_32_32_0"), post=(32, 32, 0))
    new = PlaytestBot("camper", tree.format("WEAPON_RAILGUN_3", "PLACE_AT_32_96_0"), post=(32, 96, 0))
    assert alignment.player(old) == new
    assert align(alignment.old, playtest_map_of([*YARD[:3], "R......."])).player(old) is None


def spawn_test(verdict, x):
    scene, size = outcome.ReplayMoment(Lineup(NATIVE, NATIVE, 1, 90, 0.5), 0, 0), outcome.Estimate(0, 0, 1)
    return outcome.Tested("spawn-killing", verdict, "", (x, 0, 0), size, 0.35, True, 64, [], NATIVE, scene)


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ([("passed", 0), ("failed", 2000)], ["gone", "stays"]),
        ([("undecided", 0), ("passed", 2000)], ["undecided", "gone"]),
        ([("passed", 0), ("passed", 2000), ("failed", 5000)], ["stays", "stays"]),
        ([("passed", 0), ("passed", 2000), ("undecided", 5000)], ["gone", "gone"]),
        ([("undecided", 5000)], ["undecided", "undecided"]),
    ],
    ids=["one mended", "too close", "moved elsewhere", "doubt elsewhere", "not tested at its place"],
)
def test_a_flaw_is_gone_only_if_its_own_test_is_clean_and_none_has_appeared_elsewhere(now, expected):
    earlier = Earlier([spawn_test("failed", x) for x in (0, 2000)], Alignment(None, None, np.eye(3), 0))
    followed = earlier.followed([spawn_test(*one) for one in now], [spawn_killing.KIND])
    assert [one.fate for one in followed] == expected


def test_spawn_killing_by_a_camper_is_untested_without_campers():
    old = replace(spawn_test("failed", 0), sentence="With a camper about, half are killed.")
    (one,) = Earlier([old], None).followed([spawn_test("passed", 0)], [spawn_killing.KIND])
    assert one.fate == "untested"
