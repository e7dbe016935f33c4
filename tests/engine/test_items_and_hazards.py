"""Expected values are worked out by hand from the games' own figures."""

import numpy as np
import pytest
from pytest import approx
from sandbox import HALL, Sandbox, cell

from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import Cause, EventKind


def standing_on(item, **options):
    return Sandbox(f"Z = {item}\nS...Z.......", cell(4), settle=False, **options)


def pickup_times(box):
    return box.events(EventKind.PICKUP)["time"]


@pytest.mark.parametrize(
    ("item", "before", "after"),
    [
        ("item_health", 50, 75),
        ("item_health", 90, 100),
        ("item_health_small", 100, 105),
        ("item_health_mega", 150, 200),
    ],
)
def test_health_is_given_up_to_the_item_s_cap(item, before, after):
    box = standing_on(item)
    box.inventory().health = before
    box.advance(1)
    assert box.inventory().health == after


def test_an_item_that_would_give_nothing_stays():
    box = standing_on("item_health")
    box.advance(20)
    assert len(pickup_times(box)) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("item", "options", "seconds"),
    [
        ("item_armor_shard", {}, 25),
        ("ammo_rockets", {}, 40),
        ("weapon_railgun", {}, 5),
        ("weapon_railgun", {"mode": Mode.TEAM}, 30),
        ("weapon_railgun", {"rules": "ut2004"}, 30),
        ("item_armor_shard wait=7", {}, 7),
    ],
)
def test_an_item_returns_after_its_time(item, options, seconds):
    box = standing_on(item, **options)
    box.advance(20 * 85)
    assert set(np.diff(pickup_times(box))) == {1000 * seconds}


def test_an_item_with_a_negative_wait_never_returns():
    box = standing_on("item_armor_shard wait=-1")
    box.advance(20 * 200)
    assert len(pickup_times(box)) == 1


def test_one_item_of_a_team_exists_at_a_time():
    sketch = "Y = item_armor_shard team=x\nZ = ammo_cells team=x\ncell = 32\nS....YZ.."
    box = Sandbox(sketch, Vec(192, 16, 1), settle=False)
    box.advance(20 * 400)
    assert min(np.diff(pickup_times(box))) >= 25_000
    assert len(set(box.events(EventKind.PICKUP)["detail"])) == 2


@pytest.mark.parametrize(("offset", "taken"), [(-51, False), (-49, True), (43, True), (45, False)])
def test_an_item_is_reached_from_50_before_to_44_behind(offset, taken):
    box = Sandbox("S...*....", cell(4) + Vec(offset, 0, 0))
    assert box.inventory().armour == 5 * taken


def test_a_weapon_fills_up_to_ten_rounds_and_then_adds_one():
    box = standing_on("weapon_railgun")
    rounds = [box.advance(100) and box.inventory().ammo[box.weapon("railgun")] for _ in range(3)]
    assert rounds == [10, 11, 12]


def test_ut2004_s_weapons_stay_in_team_games_but_not_for_their_owner():
    box = standing_on("weapon_railgun", rules="ut2004", mode=Mode.TEAM)
    box.advance(20 * 40)
    assert len(pickup_times(box)) == 1
    assert box.world.item_returns[0] == 0


def test_the_quad_appears_after_30_to_60_seconds_and_triples_damage_for_30():
    box = Sandbox("S...Q.......", cell(4), cell(6))
    while not len(pickup_times(box)):
        box.advance(20)
    assert 30_000 <= pickup_times(box)[0] <= 60_000
    for wait in (20 * 28, 20 * 3, 0):
        box.shoot(box.body(1).position + Vec(0, 0, 35), wait=wait)
    assert box.damage_to(1) == [21, 21, 7]


@pytest.mark.parametrize(("rules", "ends"), [("openarena", 31_000), ("ut2004", 31_650)])
def test_a_powerup_s_time_runs_from_the_last_whole_second_in_openarena_only(rules, ends):
    box = standing_on("item_quad", rules=rules)
    box.world.item_returns[0] = 1650
    box.advance(40)
    assert (pickup_times(box).tolist(), box.inventory().powerup_ends[0]) == ([1650], ends)


def with_powerup(name, place=HALL, start=None):
    box = Sandbox(place, start or cell(3, 3), settle=False)
    index = list(box.baked_map.rules.powerups).index(name)
    box.inventory().powered, box.inventory().powerup_ends[index] = 1 << index, 30_000
    return box


def test_haste_runs_at_416():
    box = with_powerup("haste")
    box.press(forward=1)
    box.advance(12)
    assert box.body().velocity.x == approx(416)


@pytest.mark.parametrize(
    ("place", "height", "up", "speed"),
    [
        (HALL, 0, -1, 80),
        ("water_depth = 12\nS" + "~" * 16, -20, 0, 320 * 5 / 6),
        ("S" + "~" * 16, -90, 0, 160),
    ],
    ids=["crouching", "wading", "swimming"],
)
def test_haste_speeds_every_gait_up_by_30_percent(place, height, up, speed):
    box = with_powerup("haste", place, cell(2, z=height))
    box.press(forward=1, up=up)
    box.advance(30)
    assert box.body().velocity.x == approx(1.3 * speed, abs=0.5)


def test_regeneration_heals_15_a_second_to_110_and_then_5():
    box = with_powerup("regeneration")
    box.inventory().health = 69
    assert [box.advance(20) and box.inventory().health for _ in range(4)] == [84, 99, 110, 115]


def test_the_battle_suit_keeps_lava_out():
    box = with_powerup("battle_suit", "S.!!!.", cell(3))
    box.advance(60)
    assert box.body().water_level > 0
    assert box.damage_to(0) == []


def test_health_and_armour_above_100_decay_a_point_a_second():
    box = Sandbox(HALL, cell(3, 3), settle=False)
    box.inventory().health, box.inventory().armour = 103, 150
    box.advance(20 * 10)
    assert (box.inventory().health, box.inventory().armour) == (100, 140)


def test_the_dead_leave_the_weapon_in_hand():
    box = Sandbox(HALL, cell(3, 3), cell(6, 3))
    box.arm("railgun")
    box.arm("bfg", who=1)
    box.shoot(box.body(1).position + Vec(0, 0, 35))
    box.press(forward=1)
    box.advance(20)
    assert box.inventory().ammo[box.weapon("bfg")] == 20


def test_lava_burns_30_for_each_level_every_700_ms():
    box = Sandbox("S.!!!.", cell(3, z=-55), settle=False)
    box.advance(16)
    burns = box.events(EventKind.DAMAGE)
    assert (burns["amount"][0], burns["detail"][0], *np.diff(burns["time"])) == (60, Cause.LAVA, 700)
    assert (box.world.tallies[0].suicides, box.world.tallies[0].score) == (1, -1)


def test_breath_lasts_12_seconds_and_then_armour_does_not_help():
    box = Sandbox("water_depth = 256\nS.~~~.", cell(3, z=-200), settle=False)
    box.inventory().armour = 50
    box.advance(20 * 19)
    assert box.damage_to(0) == [4, 6, 8, 10, 12, 14, 15]
    assert box.events(EventKind.DAMAGE)["time"][0] == 12_050
    assert box.inventory().armour == 50


@pytest.mark.parametrize(
    ("keys", "damage"), [("", [5] * 10), ("dmg=20 spawnflags=16", [20]), ("spawnflags=1", [])]
)
def test_a_hurt_volume_keeps_to_its_keys(keys, damage):
    box = standing_on(f"trigger_hurt {keys}")
    box.advance(20)
    assert box.damage_to(0) == damage


def test_with_three_players_a_suicide_does_not_make_a_score_negative():
    box = Sandbox("S...._..", cell(5), cell(1), cell(2))
    box.advance(30)
    assert (box.world.tallies[0].suicides, box.world.tallies[0].score) == (1, 0)
