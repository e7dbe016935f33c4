"""Expected values are worked out by hand from the games' own figures."""

import numpy as np
import pytest
from pytest import approx
from sandbox import HALL, NORTH, REST, Sandbox, cell

from evoarena.compiled.vectors import Vec, length
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import EventKind

CHEST = Vec(0, 0, 35)


def duel(weapon, columns=4, place=HALL, **options):
    box = Sandbox(place, cell(3, 3), cell(3 + columns, 3), **options)
    box.arm(weapon)
    box.inventory(1).health = 1000
    return box


def hit(box, wait=0):
    box.shoot(box.body(1).position + CHEST, wait=wait)
    return box.damage_to(1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "weapon", "damage"),
    [
        ("openarena", "machinegun", [7]),
        ("openarena", "shotgun", [10] * 11),
        ("openarena", "railgun", [100]),
        ("openarena", "lightning_gun", [8]),
        ("openarena", "plasma_gun", [20]),
        ("openarena", "rocket_launcher", [100]),
        ("openarena", "nailgun", [20] * 15),
        ("ut2004", "shock_rifle", [45]),
        ("ut2004", "link_gun", [30]),
        ("ut2004", "flak_cannon", [13] * 9),
        ("ut2004", "rocket_launcher", [90]),
    ],
)
def test_a_direct_hit_does_the_weapon_s_damage_and_no_splash(rules, weapon, damage):
    assert hit(duel(weapon, columns=2, rules=rules), wait=10) == damage


@pytest.mark.parametrize(("weapon", "shots"), [("machinegun", 30), ("rocket_launcher", 4), ("chaingun", 60)])
def test_three_seconds_of_fire_follow_the_refire_time_with_one_shot_a_tick_at_most(weapon, shots):
    box = duel(weapon)
    box.press(fire=True, look=Vec(1, 0.1, 0.1))
    box.advance(60)
    assert 100 - box.inventory().ammo[box.weapon(weapon)] == shots


@pytest.mark.parametrize(("times", "wait"), [("", 500), ("lowering = 0, raising = 0", 100)])
def test_switching_takes_500_ms_to_the_first_shot_and_an_instant_switch_two_ticks(times, wait, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(f'extends = "openarena"\n[weapons]\nrailgun = {{{times}}}\nmachinegun = {{{times}}}')
    box = duel("railgun", rules=str(path))
    asked = box.world.time + 50
    box.press(fire=True, weapon="machinegun")
    box.advance(20)
    assert box.events(EventKind.SHOT)["time"][0] - asked == wait


def test_a_weapon_that_is_not_owned_cannot_be_drawn_and_an_empty_one_does_not_fire():
    box = duel("railgun")
    box.arm("railgun", ammo=0)
    box.press(fire=True, weapon="bfg")
    box.advance(30)
    assert box.inventory().weapon == box.weapon("railgun")
    assert len(box.events(EventKind.SHOT)) == 0


@pytest.mark.parametrize(("columns", "damage"), [(12, [8]), (13, [])])
def test_lightning_reaches_768_units(columns, damage):
    assert hit(duel("lightning_gun", columns)) == damage


def test_the_gauntlet_only_fires_on_contact():
    far, near = duel("gauntlet", 1), duel("gauntlet", 0.8)
    assert (hit(far), hit(near)) == ([], [50])
    assert len(far.events(EventKind.SHOT)) == 0


def test_the_gauntlet_strikes_before_the_turn_and_then_each_ninth_tick():
    box = duel("gauntlet", 0.8)
    box.body().look, start = NORTH, box.world.time
    box.press(fire=True, look=Vec(1, 0, 0))
    for _ in range(12):
        box.advance(1)
        box.body(1).position, box.body(1).velocity = cell(3.8, 3), Vec(0, 0, 0)
    assert (box.events(EventKind.SHOT)["time"] - start).tolist() == [100, 550]


def test_a_change_of_weapons_makes_a_noise():
    box = duel("railgun")
    box.press(weapon="machinegun")
    box.advance(1)
    assert box.world.players[0].noise_at == box.world.time


def test_a_rail_pierces_four_bodies():
    box = Sandbox(HALL, *(cell(column, 3) for column in range(3, 9)))
    box.arm("railgun")
    box.shoot(box.body(5).position + CHEST)
    assert [box.world.players[who].alive for who in range(1, 6)] == [False] * 4 + [True]


def test_pellets_fill_a_square_of_700_at_8192():
    # At 498 units from the muzzle to the box, the square is 85 wide, and the box covers 30 by 56 of it.
    box = duel("shotgun", 8.23)
    for _ in range(100):
        box.inventory(1).health, box.body(1).position = 1000, cell(11.23, 3)
        box.shoot(cell(11.23, 3) + Vec(0, 0, 28), wait=20)
    assert len(box.damage_to(1)) / 1100 == approx(30 * 56 / 85**2, abs=0.04)


def test_a_rocket_flies_at_900_from_50_ms_ahead():
    box = duel("rocket_launcher", 30)
    box.shoot(cell(30, 3) + Vec(0, 0, 50 - 0.125) + Vec(0, 0, 0.125), wait=9)
    assert box.world.missiles[0].position.x - cell(3).x == approx(14 + 900 * 0.55, abs=0.1)


@pytest.mark.parametrize("gap", [20, 60, 100, 125])
def test_splash_falls_evenly_to_nothing_at_its_radius(gap, tmp_path):
    # The gap is measured to the victim's box grown by one unit.
    (path := tmp_path / "exact.toml").write_text('extends = "openarena"\ncombat.whole_units = false')
    box = duel("rocket_launcher", 5, rules=str(path))
    box.shoot(box.body(1).position + Vec(0, 16 + gap + 0.1, 0), wait=15)
    assert sum(box.damage_to(1)) == approx(max(100 * (1 - gap / 120), 0), abs=1.01)


def test_openarena_works_splash_out_in_whole_units():
    # The eye is cut to x = 224 and z = 50, the muzzle to 236 and 43, and the velocity to 804 and -402.
    # The impact at x = 321.75 is cut to 321, which is 63 from the victim's box and 81 from the shooter's.
    box = Sandbox(HALL, Vec(224.9, 224.9, REST), Vec(400.9, 224.9, REST))
    box.arm("rocket_launcher")
    box.shoot(box.body().position + Vec(100, 0, 0), wait=5)
    assert (box.damage_to(1), box.damage_to(0)) == ([47], [16])


def test_splash_that_should_be_whole_points_can_fall_one_short_as_in_the_game():
    # As above, but 48 from the victim's box. That is 60 points by the formula, and was 59 on the real server.
    box = Sandbox(HALL, Vec(224.9, 224.9, REST), Vec(385.9, 224.9, REST))
    box.arm("rocket_launcher")
    box.shoot(box.body().position + Vec(100, 0, 0), wait=5)
    assert box.damage_to(1) == [59]


def test_the_rim_of_a_blast_does_one_point_and_does_not_push():
    # As above, but 119 from the victim's box, where the formula gives 0.83.
    box = Sandbox(HALL, Vec(224.9, 224.9, REST), Vec(456.9, 224.9, REST))
    box.arm("rocket_launcher")
    box.shoot(box.body().position + Vec(100, 0, 0), wait=5)
    assert (box.damage_to(1), box.body(1).position.x) == ([1], 456.9)


def test_a_wall_shields_from_splash():
    box = Sandbox("cell = 32\nS.....#..\n......#..\n......#..", Vec(48, 48, 1), Vec(240, 48, 1))
    box.arm("rocket_launcher")
    box.shoot(Vec(192, 48, 30), wait=10)
    assert box.damage_to(1) == []


def test_own_splash_does_half_damage_but_throws_in_full():
    box = duel("rocket_launcher", 20)
    box.shoot(box.body().position + Vec(1, 0, 0))
    assert box.damage_to(0) == [50]
    assert box.body().velocity.z == approx(500, abs=1)


def test_a_hit_pushes_five_units_a_second_for_each_point():
    box = duel("railgun")
    hit(box)
    assert length(box.body(1).velocity) == approx(500)


def test_no_more_than_200_points_of_a_hit_push():
    box = duel("railgun")
    quad = list(box.baked_map.rules.powerups).index("quad")
    box.inventory().powered, box.inventory().powerup_ends[quad] = 1 << quad, 30_000
    assert hit(box) == [300]
    assert length(box.body(1).velocity) == approx(1000)


def test_a_grenade_is_lobbed_bounces_at_65_percent_and_goes_off_after_2_5_seconds():
    box = Sandbox(HALL, cell(1, 3))
    box.arm("grenade_launcher")
    box.shoot(cell(9, 3) + Vec(0, 0, 50))
    grenade, level_speed = box.world.missiles[0], 686  # 700 along (1, 0.2) is 686.4 and 137.3
    assert (grenade.velocity.x, grenade.velocity.z) == approx((level_speed, 137 - 80))
    speeds = [box.advance(1) and grenade.velocity.x for _ in range(49)]
    assert sorted(set(speeds), reverse=True)[:3] == approx([level_speed * 0.65**n for n in range(3)])
    assert box.world.missile_count == 1
    box.advance(1)
    assert box.world.missile_count == 0


def test_the_link_gun_s_shot_speeds_up_to_4000():
    box = Sandbox("cell = 256\n" + "S" + "." * 30, Vec(100, 128, 1), rules="ut2004")
    box.arm("link_gun")
    box.shoot(Vec(5000, 128, 82), wait=9)
    assert length(box.world.missiles[0].velocity) == approx(2500)
    box.advance(15)
    assert length(box.world.missiles[0].velocity) == approx(4000)


def test_armour_takes_two_thirds_rounded_up_while_it_lasts():
    box = duel("railgun")
    box.inventory(1).health, box.inventory(1).armour = 100, 80
    hit(box)
    assert (box.inventory(1).health, box.inventory(1).armour) == (66, 14)
    box.advance(30)
    hit(box)
    assert not box.world.players[1].alive


@pytest.mark.parametrize(
    ("shield", "light", "after"),
    [(150, 50, (100, 105)), (100, 0, (89, 66)), (50, 50, (78, 27)), (120, 0, (94, 81))],
)
def test_ut2004_s_shield_absorbs_by_layers(shield, light, after):
    box = duel("shock_rifle", rules="ut2004")
    victim = box.inventory(1)
    victim.health, victim.armour, victim.light_armour = 100, shield, light
    hit(box)
    assert (victim.health, victim.armour) == after


def test_spawn_protection_lasts_half_a_second():
    box = duel("lightning_gun", settle=False)
    box.press(fire=True, look=Vec(1, 0, -0.05))
    box.advance(12)
    assert box.events(EventKind.DAMAGE)["time"].tolist() == [500, 550, 600]


def test_a_team_mate_is_pushed_but_not_hurt():
    box = duel("railgun", mode=Mode.TEAM, teams=[0, 0])
    assert hit(box) == []
    assert box.body(1).velocity.x > 400


def test_the_machinegun_is_weaker_in_teams():
    assert hit(duel("machinegun", 2, mode=Mode.TEAM)) == [5]


def test_a_kill_scores_and_the_victim_returns_after_1750_ms_with_a_machinegun():
    box = duel("railgun")
    box.inventory(1).health = 60
    hit(box, wait=35)
    assert np.diff(box.events(EventKind.SPAWN)["time"])[-1] == box.events(EventKind.DEATH)["time"][0] + 1750
    tally, inventory = box.world.tallies[0], box.inventory(1)
    assert (tally.score, tally.frags, tally.damage_dealt, tally.kills[box.weapon("railgun")]) == (1, 1, 60, 1)
    assert (inventory.health, inventory.ammo[inventory.weapon]) == (125, 100)


def test_whoever_pushes_an_enemy_into_a_pit_gets_the_frag():
    box = Sandbox("S...._____", cell(1), (cell(4.3), NORTH))
    box.arm("railgun")
    box.inventory(1).health = 200
    box.shoot(box.body(1).position + Vec(0, 0, 55), wait=60)
    assert (box.world.tallies[0].frags, box.world.tallies[1].suicides) == (1, 0)
