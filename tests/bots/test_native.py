"""What `native` does by itself."""

import random

import pytest
from sandbox import HALL, HUNTER, NORTH, WEST, Sandbox, baked_map_of, cell, native_bot, spec_of

import evoarena
from evoarena.compiled.vectors import Vec, distance, flat, length
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.native import NativeBrain, parameters_from
from evoarena.sim.bots.native.plan import Reason, State
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import EventKind
from evoarena.sim.match.playing import Entrant, Match, MatchSpec, play_match

STEADY = {"wander_rate": 0, "hold_rate": 0, "charge_rate": 0, "chase_rate": 0, "jump_chance": 0}


def changes(match, who=0):
    lines = match.state_log(who)[["state", "reason"]].tolist()
    return [(State(state), Reason(reason)) for state, reason in lines if reason != Reason.UNCHANGED]


def facing_a_dummy(place=HALL, own=None, dummy=None, seed=1, **parameters):
    """The dummy is in sight, and neither moves nor dies."""
    starts = own or cell(10, 3), (dummy or cell(17, 3), WEST)
    box = Sandbox(place, *starts, bots=[native_bot(**STEADY | parameters), None], settle=False, seed=seed)
    box.inventory(1).health = 100_000
    return box


def first_pickup(box, ticks=100):
    box.advance(ticks)
    return list(box.baked_map.rules.items)[box.events(EventKind.PICKUP)["detail"][0]]


def test_every_state_occurs_and_none_is_entered_without_a_reason():
    match = Match(spec_of(baked_map_of("foundry"), [native_bot()] * 8, keeps_state_logs=True))
    match.finish()
    visited = set()
    for who in range(8):
        state_log = match.state_log(who)
        has_changed = state_log["state"][1:] != state_log["state"][:-1]
        assert (state_log["reason"][1:][has_changed] != Reason.UNCHANGED).all()
        visited |= set(state_log["state"].tolist())
    assert visited == set(State)


def test_keeping_a_state_log_changes_nothing():
    plain, noted = (
        spec_of(baked_map_of("duel"), [native_bot()] * 2, keeps_state_logs=one) for one in (False, True)
    )
    assert play_match(plain).digest == play_match(noted).digest


@pytest.mark.slow
@pytest.mark.parametrize("place", ["foundry", HALL, "S.S\n...\nS#A"], ids=["large", "bare", "cramped"])
@pytest.mark.parametrize("rules", ["openarena", "ut2004"])
def test_with_any_parameters_a_decision_settles_on_a_state_that_acts(place, rules):
    rng = random.Random(5)
    for seed in range(12):
        genes = [[rng.choice([0, 1, rng.random()]) for _ in range(40)] for _ in range(6)]
        bots = [Bot("", NativeBrain((parameters_from(one),), rng.choice([None, 0, 5]))) for one in genes]
        entrants = tuple(Entrant(bot, seat // 3, Skill()) for seat, bot in enumerate(bots))
        match = Match(
            MatchSpec(baked_map_of(place, rules, Mode.TEAM), entrants, seed, 40, keeps_state_logs=True)
        )
        match.finish()
        for who in range(6):
            state_log = match.state_log(who)
            assert State.ATTACKING not in state_log["state"][state_log["reason"] == Reason.UNCHANGED]


def test_it_beats_hunter():
    assert evoarena.compare("native", HUNTER, matches=60).low > 0.65


def test_it_circles_an_enemy_in_range_and_shoots():
    box = facing_a_dummy()
    sideways = box.track(60, lambda body: body.velocity.y)
    assert changes(box)[0] == (State.ROAMING, Reason.SPAWNED)
    assert changes(box)[-2:] == [
        (State.ATTACKING, Reason.SAW_AN_ENEMY),
        (State.TACTICAL_MOVE, Reason.IN_RANGE),
    ]
    assert min(sideways) < -200 < 200 < max(sideways)
    assert box.damage_to(1)


def test_it_retreats_when_weak_and_comes_back_when_healed():
    box = facing_a_dummy()
    box.inventory().health = 20
    box.advance(40)
    assert changes(box)[-1] == (State.RETREATING, Reason.LOW_ON_HEALTH)
    assert distance(box.body(0).position, box.body(1).position) > 600
    box.inventory().health = 100
    box.advance(2)
    assert (State.ATTACKING, Reason.FIT_TO_FIGHT_AGAIN) in changes(box)


@pytest.mark.parametrize(("hunt_distance", "hunts"), [(2000, True), (0, False)])
def test_it_hunts_an_enemy_that_it_lost(hunt_distance, hunts):
    closet = HALL + "\n" + "#" * 40 + "\n" + "." * 40
    box = facing_a_dummy(
        closet, cell(10, 5), cell(24, 5), hunt_distance=hunt_distance, good_weapon=0, stake_out_distance=0
    )
    box.advance(10)
    box.body(1).position = cell(39, 0)
    box.advance(70)
    assert ((State.HUNTING, Reason.KNOWS_OF_AN_ENEMY) in changes(box)) == hunts


def test_near_a_hidden_enemy_it_waits_without_a_sound():
    box = facing_a_dummy(HALL + "\n" + "#" * 40 + "\n" + "." * 40, cell(10, 5), cell(17, 5), good_weapon=0)
    box.advance(10)
    box.body(1).position = cell(39, 0)
    while box.plan().state != State.STAKE_OUT and box.world.time < 5000:
        box.advance(2)
    box.advance(16)
    assert changes(box)[-1] == (State.STAKE_OUT, Reason.NEAR_THE_HIDING_PLACE)
    assert length(flat(box.body().velocity)) < 10


def rocket_damage(dodge_chance, seed):
    """To a bot that waits for an item, and so would stand still."""
    place = HALL.replace("." * 40, "." * 10 + "M" + "." * 29, 1)
    bot = native_bot(**STEADY, dodge_chance=dodge_chance, attack_distance=200, hunt_distance=0)
    box = Sandbox(place, cell(10, 5), (cell(22, 5), WEST), bots=[bot, None], seed=seed, settle=False)
    box.arm("rocket_launcher", who=1)
    for tick in range(40):
        box.memory().beliefs[0].back_at, box.world.item_returns[0] = box.world.time + 1000, 99_000
        box.shoot(box.body().position + Vec(0, 0, 20), who=1) if tick == 12 else box.advance(1)
    return sum(box.damage_to(0))


def test_it_steps_out_of_a_rocket_s_way():
    assert [rocket_damage(0, seed) for seed in range(3)] == [100] * 3
    assert max(rocket_damage(1, seed) for seed in range(3)) < 30


def test_a_rocket_from_behind_is_not_perceived():
    threats = []
    for look in (WEST, NORTH):
        box = Sandbox(HALL, (cell(22, 3), look), cell(8, 3), bots=[native_bot(), None], settle=False)
        box.arm("rocket_launcher", who=1)
        box.shoot(cell(22, 3, z=20), who=1)
        seen = False
        for _ in range(12):
            box.body().position, box.body().look = cell(22, 3), look
            seen |= box.advance(1) and box.percept(0).threat.is_seen
        threats.append(seen)
    assert threats == [True, False]


@pytest.mark.parametrize(("health", "wanted"), [(20, "item_health_large"), (95, "item_armor_combat")])
def test_it_weighs_items_by_need(health, wanted):
    place = "Y = item_health_large\nZ = item_armor_combat\nY.....S.....Z"
    box = Sandbox(place, (cell(6), NORTH), bots=[native_bot(**STEADY)], settle=False)
    box.inventory().health = health
    assert first_pickup(box) == wanted


@pytest.mark.parametrize(("back_at", "wanted"), [(2000, "item_armor_body"), (20_000, "item_armor_shard")])
def test_it_sets_off_for_an_item_that_is_about_to_return(back_at, wanted):
    place = "Y = item_armor_body\nZ = item_armor_shard\nY.......S.....Z"
    box = Sandbox(place, (cell(8), NORTH), bots=[native_bot(**STEADY)], settle=False)
    box.advance(1)
    for index in range(2):
        if box.baked_map.navigation.graph.landmarks[index].position.x < 64:
            box.memory().beliefs[index].back_at = box.world.item_returns[index] = back_at
    assert first_pickup(box) == wanted
