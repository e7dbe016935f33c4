import math
import random
import re

import pytest
from pytest import approx
from sandbox import HALL, HUNTER, WEST, Sandbox, baked_map_of, cell, spec_of, tree_bot

from evoarena import load_bot
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.mind import Action
from evoarena.sim.bots.skill import Skill
from evoarena.sim.bots.tree import bot_language, simplify
from evoarena.sim.bots.tree.bounds import bounds
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match.playing import Entrant, Match, MatchSpec, play_match
from evoarena.sim.rules import load_rules
from evoarena.trees import Grower, to_line

LANGUAGE = bot_language(load_rules("openarena").weapons)


def decision(text, box=None, place=HALL):
    box = box or Sandbox(place, cell(3, 0), bots=[tree_bot(text)])
    box.advance(2)
    return Action(box.memory().behaviour.action), box.memory().behaviour.suitability


def value_of(expression, **options):
    return decision(f"stay({expression})", **options)[1]


@pytest.mark.parametrize(
    ("text", "action", "suitability"),
    [
        ("highestActivation(stay(0.2), turnLeft(0.3))", Action.TURN_LEFT, 0.3),
        ("highestActivation(stay(0.3), turnLeft(0.3))", Action.STAY, 0.3),
        ("sequentialArbiter(stay(0.11), turnLeft(1))", Action.STAY, 0.11),
        ("sequentialArbiter(stay(0.1), turnLeft(0.1))", Action.TURN_LEFT, 0.1),
        ("sequentialArbiter(stay(0), turnLeft(0.09))", Action.STAY, 0),
        ("suitabilityWeighter(wanderAround(0.5), 0.5)", Action.WANDER, 0.25),
        ("attackPlayer(enemy(), 1)", Action.STAY, 0),
        ("highestActivation(pickHealth(nearestHealth(), 1), turnLeft(0.01))", Action.TURN_LEFT, 0.01),
    ],
)
def test_arbiters_and_absent_objects_follow_the_thesis(text, action, suitability):
    assert decision(text) == (action, suitability)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.5 + 2 * 3", 6.5),
        ("1 - max(0.25, min(0.75, 0.5))", 0.5),
        ("sin(1)", math.sin(1)),
        ("1000000000 * 1000000000", 1e9),
        ("time()", 0.6),
        ("health()", 1),
        ("ammo()", 0.5),
        ("ammoForWeapon(MACHINEGUN) + ammoForWeapon(GAUNTLET)", 0.5),
        ("hasWeapon(MACHINEGUN) + 2 * hasWeapon(RAILGUN) + 4 * hasWeapon(FLAK_CANNON)", 1),
        ("hasLoadedWeapon()", 1),
        ("see(nearestEnemy()) + seeAnyEnemy()", 0),
        ("distanceTo(nearestEnemy())", -1),
    ],
)
def test_a_number_has_its_stated_value(expression, value):
    assert value_of(expression) == approx(value)


def test_distance_is_mapped_by_the_arctangent_and_an_item_ahead_is_seen():
    place = "S.........A"
    assert value_of("distanceTo(nearestArmor())", place=place) == approx(
        math.atan(448.25 / 500) * 2 / math.pi, abs=1e-3
    )
    assert value_of("see(nearestArmor())", place=place) == 1
    assert value_of("see(nearestArmor())", place=place[::-1]) == 0


def test_pain_lasts_one_decision_and_a_spike_fades_over_five_seconds():
    boxes = [Sandbox(HALL, cell(3), bots=[tree_bot(f"stay({text})")]) for text in ("pain()", "spike(pain())")]
    values = []
    for box in boxes:
        box.advance(60 * 2)
        box.inventory().health -= 45
        values.append([decision("", box)[1] for _ in range(52)])
    assert values[0][:2] == [1.5, 0]
    assert values[1] == approx([max(1 - step / 50, 0) for step in range(52)])


def test_attacking_without_ammunition_has_no_suitability():
    box = Sandbox(HALL, cell(3), (cell(9), WEST), bots=[tree_bot("attackPlayer(enemy(), 0.7)"), None])
    assert decision("", box) == (Action.ATTACK, 0.7)
    box.inventory().ammo[box.weapon("machinegun")] = 0
    assert decision("", box) == (Action.STAY, 0)


@pytest.mark.parametrize(
    ("text", "simplest"),
    [
        ("suitabilityWeighter(wanderAround(health()), pain())", "wanderAround(1)"),
        ("highestActivation(stay(0.2 + 0.3), turnLeft(0.4 * health()))", "stay(1)"),
        ("sequentialArbiter(wanderAround(0.5), turnLeft(pain()))", "wanderAround(1)"),
        ("goTo(nearestArmor(), 0.3)", "pickArmor(nearestArmor(), 1)"),
        (
            "highestActivation(stay(1 - (1 - see(enemy()))), turnLeft(min(health(), 1) * 1 + 0))",
            "highestActivation(stay(seeAnyEnemy()), turnLeft(health()))",
        ),
        (
            "highestActivation(highestActivation(stay(pain()), turnLeft(0.2)), wanderAround(0.3))",
            "highestActivation(stay(pain()), wanderAround(0.3))",
        ),
        # The enemy may be absent, and 1 - (1 - x) need not be x in floating point.
        ("highestActivation(attackPlayer(nearestEnemy(), 1), stay(0.5))", None),
        ("highestActivation(stay(1 - (1 - health())), turnLeft(health()))", None),
    ],
)
def test_the_simplifier_removes_what_cannot_matter_and_nothing_else(text, simplest):
    assert simplify(tree_bot(text).brain) == tree_bot(simplest or text).brain


def random_trees(count):
    """Rich in arbiters, and in the constants at which the simplifier's rules change."""
    rng = random.Random(1)
    arbiters = ("highestActivation", "sequentialArbiter")
    grower = Grower(LANGUAGE)

    def text(depth):
        if depth == 0 or rng.random() < 0.2:
            line = to_line(grower.grow(rng, LANGUAGE.root, 4, 20), LANGUAGE)
            return re.sub(
                r"0\.\d+", lambda found: rng.choice([found[0], "0", "1", "0.1", "0.5", "-0.5"]), line
            )
        return f"{rng.choice(arbiters)}({text(depth - 1)}, {text(depth - 1)})"

    return [tree_bot(text(rng.randint(1, 3))).brain for _ in range(count)]


@pytest.mark.slow
def test_a_simplified_tree_plays_the_very_same_match():
    baked_map, saved = baked_map_of("duel"), 0
    for seed, tree in enumerate(random_trees(1500)):
        simple = simplify(tree)
        matches = [
            play_match(spec_of(baked_map, [Bot("", brain), HUNTER], seed, 30)) for brain in (tree, simple)
        ]
        assert matches[0].digest == matches[1].digest, to_line(tree, LANGUAGE)
        assert simple.size <= tree.size
        assert simplify(simple) == simple
        saved += tree.size - simple.size
    assert saved > 3000


@pytest.mark.slow
def test_a_simplified_team_with_every_function_plays_the_very_same_match_for_flags():
    baked_map, rng = baked_map_of("ramparts", mode=Mode.CTF), random.Random(2)
    language = bot_language(baked_map.rules.weapons, baked_map.spots)
    for seed in range(100):
        tree = Grower(language).grow(rng, language.root, 5)
        teams = [[Bot("", brain)] * 2 + [load_bot("flag-runner")] * 2 for brain in (tree, simplify(tree))]
        seated = [tuple(Entrant(bot, seat // 2, Skill()) for seat, bot in enumerate(bots)) for bots in teams]
        whole, simple = (play_match(MatchSpec(baked_map, entrants, seed, 25)).digest for entrants in seated)
        assert whole == simple, to_line(tree, language)


@pytest.mark.slow
def test_a_suitability_stays_within_the_bounds_worked_out_for_it():
    for seed, tree in enumerate(random_trees(150)):
        match, (low, high) = (
            Match(spec_of(baked_map_of("duel"), [Bot("", tree), HUNTER], seed, 30)),
            bounds(tree),
        )
        while match.advance(10):
            assert low <= match.state.seats[0].mind.memory.behaviour.suitability <= high, to_line(
                tree, LANGUAGE
            )
