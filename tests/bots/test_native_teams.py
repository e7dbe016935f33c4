"""What `native` does for its mates, and what they tell each other."""

import pytest
from sandbox import EAST, HALL, NORTH, WEST, Sandbox, cell, native_bot

from evoarena.compiled.vectors import distance
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.native import NativeBrain
from evoarena.sim.bots.native.plan import Task
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import EventKind

ALOOF = {"wander_rate": 0, "follow_distance": 0, "help_distance": 0}


def team_box(place, starts, bots, teams):
    return Sandbox(place, *starts, bots=bots, teams=teams, mode=Mode.TEAM, settle=False)


@pytest.mark.parametrize(
    ("mate_s_health", "share_distance", "takes_it"), [(20, 400, False), (70, 400, True), (20, 50, True)]
)
def test_it_leaves_health_to_a_weaker_mate_who_is_near_it(mate_s_health, share_distance, takes_it):
    bot = native_bot(**ALOOF, share_distance=share_distance)
    box = team_box("Y = item_health_large\nS.....Y...S", [cell(0), cell(10)], [bot, None], [0, 0])
    box.inventory(0).health, box.inventory(1).health = 75, mate_s_health
    box.advance(20)
    assert (box.plan().task == Task.FETCHING) == takes_it


@pytest.mark.parametrize(("follow_distance", "follows"), [(2000, True), (0, False)])
def test_with_nothing_to_fetch_it_follows_a_mate(follow_distance, follows):
    bot = native_bot(wander_rate=0, follow_distance=follow_distance)
    box = team_box(HALL, [cell(39, 0), cell(22, 6)], [None, bot], [0, 0])
    gaps = [distance(box.body(0).position, place) for place in box.track(70, lambda b: b.position, who=1)]
    assert (min(gaps) < 250, Task.FOLLOWING in box.state_log(1)["task"]) == (follows, follows)


@pytest.mark.parametrize(
    ("fires", "help_distance", "helps"), [(True, 2000, True), (False, 2000, False), (True, 500, False)]
)
def test_it_runs_to_a_mate_who_is_shooting(fires, help_distance, helps):
    place = "Y = item_armor_body\n" + HALL.replace("." * 40, "Y" + "." * 39, 1)
    bot = native_bot(**ALOOF | {"help_distance": help_distance})
    box = team_box(place, [cell(14, 3), (cell(26, 3), NORTH)], [bot, None], [0, 0])
    box.press(fire=fires, who=1)
    box.advance(30)
    assert (box.body().position.x > cell(16).x) == helps


def when_it_learns_of_the_enemy(sender_s_delay, hearer_s_delay):
    """The sender sees the enemy at 200 ms. The hearer is walled off, out of earshot."""
    place = "S.......S" + "#" * 30 + "S.."
    bots = [native_bot(sender_s_delay, **ALOOF), native_bot(hearer_s_delay, **ALOOF), None]
    box = team_box(place, [(cell(0), EAST), cell(40), (cell(8), WEST)], bots, [0, 0, 1])
    box.inventory(2).health = 100_000
    for _ in range(30):
        box.advance(2)
        if box.memory(1).tracks[2].known_until:
            assert distance(box.memory(1).tracks[2].position, cell(8)) < 20
            return box.percept(1).time
    return None


@pytest.mark.parametrize(("delay", "learns_at"), [(0, 300), (0.5, 700), (2, 2200), (None, None)])
def test_a_report_of_an_enemy_arrives_after_its_delay_and_only_with_communication(delay, learns_at):
    assert when_it_learns_of_the_enemy(delay, delay) == learns_at


def test_both_mates_need_communication():
    assert when_it_learns_of_the_enemy(0.5, None) is when_it_learns_of_the_enemy(None, 0.5) is None


def test_enemies_do_not_overhear_reports():
    box = team_box("S..S" + "#" * 30 + "S.S", [cell(0), cell(34), cell(3)], [native_bot(0)] * 3, [0, 1, 2])
    box.advance(40)
    assert not any(box.percept(1).reports[other].is_sent for other in (0, 2))


@pytest.mark.parametrize(("delay", "turns_back"), [(0.2, True), (None, False)])
def test_it_gives_up_an_item_that_a_nearer_mate_has_claimed(delay, turns_back):
    place = "Y = item_armor_body\nZ = item_armor_combat\n" + "Z" + "." * 15 + "S.....S..........Y"
    box = team_box(place, [cell(16), cell(22)], [native_bot(delay, **ALOOF)] * 2, [0, 0])
    box.advance(30)
    assert len(box.events(EventKind.PICKUP)) == 0
    assert (box.body(0).velocity.x < 0, box.body(1).velocity.x > 0) == (turns_back, True)


def test_the_players_of_a_team_take_the_members_in_turn():
    members = tuple(native_bot(hunt_time=seconds).brain.members[0] for seconds in (1, 2))
    starts = [cell(column) for column in range(0, 20, 4)]
    box = team_box(HALL, starts, [Bot("", NativeBrain(members))] * 5, [0, 0, 0, 1, 1])
    assert [box.plan(who).tuning.hunt_time for who in range(5)] == [1, 2, 1, 1, 2]
