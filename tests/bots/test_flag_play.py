"""What bots know of the flags, and what they do about them."""

import pytest
from sandbox import BLUE, EAST, FLAG_LEGEND, RED, WEST, cell, flag_box, native_bot, tree_bot

import evoarena
from evoarena.compiled.records import words_of
from evoarena.compiled.vectors import distance, flat, length
from evoarena.sim.bots.native.plan import Task
from evoarena.sim.engine.damage import kill
from evoarena.sim.engine.world import Cause

IDLE = tree_bot("stay(1)")
# Red's flag, with a bend that hides the rest of the map from it.
BENT = FLAG_LEGEND + "\n".join(["U.F.#" + "." * 30 + "f.u", "....#" + "." * 33, "." * 38])


def value(number, *starts, teams=(0, 1), **options):
    bots = [tree_bot(f"stay({number})")] + [None] * (len(starts) - 1)
    box = flag_box(*starts, teams=teams, bots=bots, **options)
    box.advance(8)
    return box.memory().behaviour.suitability


@pytest.mark.parametrize(
    ("number", "own", "enemy", "expected"),
    [
        ("doIhaveAflag()", BLUE, cell(20, 0), 1),
        ("doIhaveAflag()", cell(20, 0), RED, 0),
        ("hasFlag(nearestEnemy())", (cell(9, 2), WEST), RED, 1),
        ("hasFlag(nearestEnemy())", (cell(9, 2), WEST), cell(6, 0), 0),
        ("isFlagInState(flag(MINE), HELD)", cell(30, 0), RED, 1),
        ("isFlagInState(flag(ENEMY), HELD)", cell(30, 0), RED, 0),
        ("isFlagInState(flag(ENEMY), HOME)", cell(30, 0), RED, 1),
        ("see(flag(ENEMY))", (cell(20, 2), EAST), cell(1, 0), 1),
        ("see(flag(MINE))", (cell(20, 2), EAST), cell(1, 0), 0),
        ("see(teamFlagBase(MINE))", (cell(20, 2), WEST), RED, 1),
        ("distanceTo(teamFlagBase(MINE))", RED + EAST * 500, cell(30, 0), pytest.approx(0.5, abs=0.001)),
    ],
)
def test_the_flag_senses(number, own, enemy, expected):
    assert value(number, own, enemy) == expected


def test_mine_is_the_blue_flag_for_a_blue_bot():
    assert value("distanceTo(flag(MINE))", BLUE, cell(20, 0), teams=(1, 0)) < 0.05


def test_where_an_unseen_flag_is_carried_or_dropped_changes_nothing_in_a_bot_s_mind():
    minds = []
    for column in (30, 34):
        bots = [tree_bot("stay(distanceTo(flag(ENEMY)))"), None, None]
        box = flag_box((cell(0, 0), WEST), cell(35, 2), cell(37, 0), teams=(0, 0, 1), place=BENT, bots=bots)
        box.advance(3)
        box.body(1).position = cell(column, 0)
        box.advance(6)
        kill(box.world, 1, 2, Cause.TELEFRAG)
        box.advance(6)
        minds.append((words_of(box.memory()).tobytes(), box.percept(0).flags[1]))
    assert minds[0] == minds[1]
    assert not minds[0][1].seen


def test_a_carrier_is_believed_to_be_where_it_took_the_flag_and_later_to_be_at_its_base():
    box = flag_box((cell(30, 0), EAST), cell(0, 0), place=BENT, bots=[IDLE, None])
    box.advance(4)
    box.body(1).position = cell(2, 2)
    box.advance(2)
    box.body(1).position = cell(0, 0)
    box.advance(4)
    assert distance(box.memory().flags[0].position, cell(2, 2)) < 20
    box.advance(160)
    assert distance(box.memory().flags[0].position, cell(35, 2)) < 20


def test_flag_runner_returns_its_dropped_flag_before_it_goes_for_the_other():
    box = flag_box((cell(20, 4), WEST), RED, bots=[evoarena.load_bot("flag-runner"), None])
    box.advance(1)
    box.body(1).position = cell(12, 0)
    kill(box.world, 1, 1, Cause.TELEFRAG)
    box.world.players[1].died_at = 60_000
    box.advance(400)
    tally = box.world.tallies[0]
    assert (tally.flag_returns, tally.captures) == (1, 1)


def natives(*starts, teams, outside=1):
    return flag_box(*starts, teams=teams, bots=[native_bot()] * (len(starts) - outside) + [None] * outside)


def test_of_three_natives_two_raid_then_one_carries_one_escorts_and_one_defends_throughout():
    box = natives(cell(20, 2), cell(14, 2), cell(12, 2), teams=(0, 0, 0), outside=0)
    box.advance(2)
    assert [box.plan(who).task for who in range(3)] == [Task.RAIDING, Task.RAIDING, Task.DEFENDING]
    box.advance(70)
    assert [box.plan(who).task for who in range(3)] == [Task.CARRYING, Task.ESCORTING, Task.DEFENDING]
    assert distance(box.body(2).position, RED) < 150
    assert box.body(2).look.x > 0.9
    box.advance(130)
    assert box.world.tallies[0].captures == 1


def test_a_lone_native_with_the_flag_hunts_down_the_carrier_of_its_own_and_then_captures():
    box = natives(BLUE, RED, teams=(0, 1))
    box.advance(1)
    box.body(1).position, box.inventory(1).health = cell(15, 0), 30
    while not box.world.tallies[0].captures and box.world.time < 20_000:
        box.advance(2)
    assert (box.world.tallies[0].flag_returns, box.world.tallies[0].captures) == (1, 1)


def test_a_native_carrier_runs_on_past_an_enemy_and_shoots_as_it_goes():
    box = natives((BLUE, WEST), cell(25, 0), teams=(0, 1))
    box.advance(1)
    box.inventory(1).health = 10_000
    speeds = box.track(120, lambda body: length(flat(body.velocity)))
    assert min(speeds[20:]) > 200
    assert box.damage_to(1)


def test_native_beats_flag_runner():
    assert (
        evoarena.compare("native", "flag-runner", map="joust", mode="ctf", seconds=120, matches=100).low > 0.5
    )
