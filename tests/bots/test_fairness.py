"""A bot knows only what it sees, hears and remembers, and its skill binds it."""

import itertools
import math
import random

import pytest
from pytest import approx
from sandbox import EAST, HALL, HUNTER, NORTH, WEST, Sandbox, cell, native_bot, tree_bot

from evoarena.compiled.records import words_of
from evoarena.compiled.vectors import Vec, dot
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.skill import Skill
from evoarena.sim.bots.tree import bot_language
from evoarena.sim.engine.world import EventKind
from evoarena.sim.match.senses import cast_rays
from evoarena.trees import Grower

# Two rooms with no way between them, 1600 units apart.
ROOMS = "\n".join(
    f"{west}{'#' * 25}{east}" for west, east in [("S.R.h", "S.X.."), (".A.#.", "..M.."), ("..r.S", ".....")]
)
WARY = tree_bot(
    "sequentialArbiter(attackPlayer(enemy(), 1), "
    "highestActivation(pickWeapon(nearestWeapon(), 1), wanderAround(0.5)))"
)


def thoughts(bot, place, enemy_start, enemy_bot):
    box = Sandbox(place, cell(0, 2), enemy_start, bots=[bot, enemy_bot], settle=False)
    minds = [
        box.advance(5) and (words_of(box.memory()).tobytes(), box.world.players[0].command) for _ in range(80)
    ]
    return minds, box.state_log(0).tolist()


def brains():
    rng, language = random.Random(1), bot_language(["railgun"])
    return [
        HUNTER,
        WARY,
        native_bot(),
        tree_bot("if it knows of an enemy: take cover; if its lead is under 0: retreat; fetch the best item"),
        native_bot(report_delay=0),
        *(Bot("", Grower(language).grow(rng, language.root, 6)) for _ in range(12)),
    ]


@pytest.mark.parametrize("bot", brains())
def test_an_unseen_and_unheard_enemy_changes_nothing_in_a_bot_s_mind(bot):
    standing = thoughts(bot, ROOMS, cell(31, 0), None)
    busy = thoughts(bot, ROOMS, cell(33, 2), HUNTER)
    assert standing == busy


def test_the_same_enemy_within_earshot_does():
    near = ROOMS.replace("#" * 25, "2")  # too high to see over, but open above
    assert thoughts(WARY, near, cell(7, 0), None) != thoughts(WARY, near, cell(7, 0), HUNTER)


def test_a_silent_enemy_behind_a_bot_s_back_changes_nothing():
    watcher = tree_bot("highestActivation(attackPlayer(enemy(), 1), stay(0.5))")
    minds = []
    for column in (1, 5):
        box = Sandbox(HALL, cell(30, 3), cell(column, 3), bots=[watcher, None])
        box.body(1).position = cell(column + 22, 3)
        box.advance(40)
        minds.append(words_of(box.memory()).tobytes())
    assert minds[0] == minds[1]


def contact(box):
    return box.percept(0).players[1]


@pytest.mark.parametrize(
    ("field", "degrees", "seen"), [(120, 55, True), (120, 65, False), (60, 35, False), (360, 180, True)]
)
def test_sight_ends_at_the_edge_of_the_field_of_view(field, degrees, seen):
    offset = Vec(math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0) * 200
    box = Sandbox(HALL, cell(9, 3), cell(9, 3) + offset, skill=Skill(field_of_view=field))
    assert contact(box).seen == seen


@pytest.mark.parametrize(("between", "seen"), [("1", True), ("2", False)])
def test_low_cover_is_seen_over_and_high_cover_is_not(between, seen):
    assert contact(Sandbox(f"S..{between}...", cell(0), cell(6))).seen == seen


@pytest.mark.parametrize("reaction", [0, 0.2, 0.7])
def test_an_enemy_is_noticed_after_the_reaction_time(reaction):
    box = Sandbox(HALL, cell(3), cell(9), skill=Skill(reaction=reaction), settle=False)
    while not contact(box).seen:
        box.advance(2)
    assert box.percept(0).time == 1000 * reaction


@pytest.mark.parametrize(
    ("columns", "keys", "heard"),
    [
        (9, {"right": 1}, True),
        (9, {"right": 0.1}, True),
        (9, {"right": 1, "up": -1}, False),
        (9, {}, False),
        (20, {"right": 1}, True),
        (22, {"right": 1}, False),
        (20, {"fire": True}, True),
        (22, {"fire": True}, False),
    ],
)
def test_running_and_shooting_are_heard_within_their_ranges(columns, keys, heard):
    box = Sandbox(HALL, cell(30, 3), (cell(30 - columns, 1), WEST))
    box.press(who=1, **keys)
    box.advance(6)
    assert (contact(box).heard, contact(box).seen) == (heard, False)
    assert contact(box).position != box.body(1).position


def test_an_invisible_enemy_is_seen_only_when_close_or_firing():
    box = Sandbox(HALL, cell(3), (cell(12), NORTH), settle=False)
    box.inventory(1).powered, box.inventory(1).powerup_ends[4] = 1 << 4, 99_000
    box.advance(20)
    assert not contact(box).seen
    box.press(fire=True, who=1)
    box.advance(10)
    assert contact(box).seen


def test_an_item_taken_out_of_sight_is_still_believed_in():
    box = Sandbox("S.#.A.", cell(0), cell(4), bots=[tree_bot("stay(1)"), None])
    assert box.inventory(1).armour == 100
    assert box.memory().beliefs[0].back_at == 0


def test_an_item_taken_in_sight_is_expected_back_on_time():
    box = Sandbox("S.....A.", cell(0), (cell(3), EAST), bots=[tree_bot("stay(1)"), None])
    box.press(forward=1, who=1)
    box.advance(20)
    assert box.memory().beliefs[0].back_at == approx(box.world.item_returns[0], abs=100)


@pytest.mark.parametrize("bot", [HUNTER, native_bot()])
@pytest.mark.parametrize("rate", [90, 270])
def test_no_turn_is_faster_than_the_turn_rate(rate, bot):
    box = Sandbox("duel", cell(9, 18), cell(15, 18), bots=[bot] * 2, skill=Skill(turn_rate=rate))
    box.inventory(0).health = 10_000
    looks = box.track(120, lambda body: body.look)
    turns = [math.degrees(math.acos(min(dot(a, b), 1))) * 20 for a, b in itertools.pairwise(looks)]
    assert box.world.tallies[0].deaths == 0
    assert max(turns) == approx(rate, rel=1e-6)


def hit_rate(aim, target_moves):
    box = Sandbox(
        HALL,
        cell(3, 3),
        cell(10, 3),
        bots=[tree_bot("attackPlayer(enemy(), 1)"), None],
        skill=Skill(aim=aim),
        teams=[0, 1],
    )
    for tick in range(1200):
        box.arm("lightning_gun")
        box.inventory(1).health, box.body(0).position = 1000, cell(3, 3)
        side = 1 if tick % 40 < 20 else -1
        box.body(1).position = cell(10, 3) + Vec(0, target_moves * side * 16 * (tick % 20 - 10), 0)
        box.body(1).velocity = Vec(0, target_moves * side * 320, 0)
        box.press(forward=target_moves, look=NORTH * side, who=1)
        box.advance(1)
    return len(box.damage_to(1)) / len(box.events(EventKind.SHOT))


def test_aim_is_perfect_at_1_worse_at_less_and_worse_still_against_a_moving_target():
    assert hit_rate(1, False) > 0.99
    assert hit_rate(1, True) > 0.85
    assert 0.9 > hit_rate(0.5, False) > 1.5 * hit_rate(0.5, True) > 1.5 * hit_rate(0, True) > 0.03


def test_rays_measure_the_free_distance_ahead_and_to_both_sides():
    box = Sandbox(HALL, Vec(2260, 100, 1))
    cast_rays(box.world, box.state.seats[0].mind, Vec(1, 0, 0))
    assert list(box.percept(0).rays) == approx([300 * math.sqrt(2), 300, 100 * math.sqrt(2)], abs=0.3)
