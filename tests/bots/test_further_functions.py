"""The functions beyond the thesis, and the names of a map's items and places."""

import statistics
from pathlib import Path

import pytest
from sandbox import HALL, NORTH, WEST, Sandbox, cell, tree_bot

import evoarena
from evoarena import InputError
from evoarena.compiled.vectors import distance
from evoarena.sim.bots.bot import bot_file_text, parse_bot
from evoarena.sim.engine.rulebook import Mode

ROOM = "\n".join(["S" + "." * 28 + "S"] + ["." * 30] * 29)


def against_a_dummy(text, place=ROOM):
    box = Sandbox(place, cell(8, 15), (cell(16, 15), WEST), bots=[tree_bot(text), None], settle=False)
    box.inventory(1).health = 1_000_000
    return box


def gaps(box, ticks):
    def gap(body):
        box.body(1).position = cell(16, 15)
        return distance(body.position, cell(16, 15))

    return box.track(ticks, gap)


@pytest.mark.slow
@pytest.mark.parametrize("reach", [0.25, 0.7])
def test_attack_with_keeps_the_range_that_it_is_given(reach):
    box = against_a_dummy(f"attackWith(nearestEnemy(), MACHINEGUN, {reach}, 1)")
    assert statistics.median(gaps(box, 160)[60:]) == pytest.approx(1000 * reach, rel=0.2)


@pytest.mark.parametrize(("rounds", "drawn"), [(50, "shotgun"), (0, "railgun")])
def test_attack_with_draws_its_weapon_while_that_is_loaded(rounds, drawn):
    box = against_a_dummy("attackWith(nearestEnemy(), SHOTGUN, 0.7, 1)")
    box.arm("shotgun", ammo=rounds)
    box.arm("railgun")
    gaps(box, 60)
    assert box.inventory().weapon == box.weapon(drawn)


def test_hold_place_shoots_on_the_way_and_then_stays():
    box = against_a_dummy("holdPlace(PLACE_SPAWN_2, 1)")
    box.advance(30)
    assert box.damage_to(1)
    box.advance(90)
    assert max(box.track(100, lambda body: distance(body.position, cell(29, 29)))) < 250


def test_a_tree_waits_at_the_best_armour_and_knows_how_long():
    tree = tree_bot("pickArmor(bestArmor(), timeUntil(bestArmor()) + 1)")
    box = Sandbox("a.S.....A", (cell(2), NORTH), bots=[tree], settle=False)
    box.advance(200)
    left = (box.world.item_returns[1] - box.world.time) / 30_000
    assert (box.inventory().armour, box.body().position.x // 64) == (100, pytest.approx(8, abs=1))
    assert 0.4 < left == pytest.approx(box.memory().behaviour.suitability - 1, abs=0.01)


def test_a_tree_fetches_a_powerup_and_knows_that_it_has_one():
    tree = tree_bot("highestActivation(pickPowerup(nearestPowerup(), 0.5), turnLeft(hasPowerup()))")
    box = Sandbox("S.......Q", cell(0), bots=[tree], settle=False)
    while not box.inventory().powered and box.world.time < 90_000:
        box.advance(20)
    box.advance(2)
    assert (box.inventory().powered != 0, box.memory().behaviour.suitability) == (True, 1)


def test_roles_run_evenly_through_each_team():
    starts = [cell(column) for column in range(0, 12, 2)]
    box = Sandbox(
        HALL, *starts, bots=[tree_bot("stay(role())")] * 6, teams=[0, 1, 0, 0, 1, 2], mode=Mode.TEAM
    )
    assert [box.memory(who).behaviour.suitability for who in range(6)] == [0, 0, 0.5, 1, 1, 0]


def test_a_tree_finds_a_silent_mate_behind_its_back_by_the_team_display_and_never_attacks_it():
    tree = tree_bot("highestActivation(attackPlayer(nearestMate(), 1), goTo(nearestMate(), 0.5))")
    place = "S" + "." * 30 + "h.S"
    box = Sandbox(place, (cell(3), WEST), cell(33), bots=[tree, None], teams=[0, 0], mode=Mode.TEAM)
    box.advance(160)
    assert distance(box.body(0).position, box.body(1).position) < 200
    assert box.world.players[0].fired_at < 0


def test_like_items_are_numbered_in_the_map_s_order():
    box = Sandbox("h..S..A...h", cell(3), bots=[tree_bot("goTo(health_2, 1)")])
    box.advance(60)
    assert list(box.baked_map.spots) == ["HEALTH_1", "ARMOR_BODY_1", "HEALTH_2", "PLACE_SPAWN_1"]
    assert box.body().position.x // 64 == pytest.approx(10, abs=1)


def test_a_name_has_the_type_of_its_item_and_its_map_is_kept_in_the_file():
    bot = parse_bot('map = "duel"\ntree = "pickWeapon(weapon_railgun_1, hasWeapon(RAILGUN))"', "a", "a.bot")
    assert (bot.spots, bot.weapons, bot.map) == (["WEAPON_RAILGUN_1"], ["railgun"], "duel")
    assert parse_bot(bot_file_text(bot), "a", "a.bot") == bot
    with pytest.raises(InputError, match=r"expected a Health.*found a Weapon"):
        tree_bot("pickHealth(WEAPON_RAILGUN_1, 1)")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'map = "foundry"\ntree = "goTo(WEAPON_RAILGUN_1, 1)"',
            "WEAPON_RAILGUN_1 of the map foundry.*on duel",
        ),
        (
            "goTo(WEAPON_RAILGUN_7, 1)",
            "WEAPON_RAILGUN_7, which the map duel does not have.*'WEAPON_RAILGUN_1'",
        ),
    ],
)
def test_a_tree_that_names_what_is_on_another_map_is_refused_wherever_it_would_play(
    tmp_path, monkeypatch, text, message
):
    monkeypatch.chdir(tmp_path)
    Path("a.bot").write_text(text)
    for job in (
        lambda: evoarena.play(["a.bot"]),
        lambda: evoarena.compare("hunter", "a.bot"),
        lambda: evoarena.evolve(changes={"opponent": "a.bot"}, report=False),
    ):
        with pytest.raises(InputError, match=f"a.bot: names {message}"):
            job()
    assert not Path("runs").exists()
