"""An action does what the manual says, within the skill."""

import math

import pytest
from envs.placing import Placed, action
from pytest import approx
from sandbox import HALL, NORTH, Sandbox, cell, tree_bot

from evoarena.envs import OBSERVATION, ArenaEnv, Move, Turn
from evoarena.sim.bots.skill import Skill


def degrees(vector):
    return math.degrees(math.atan2(vector.y, vector.x))


@pytest.mark.parametrize(
    ("move", "bearing"),
    [(Move.FORWARD, 90), (Move.FORWARD_LEFT, 135), (Move.BACK, -90), (Move.BACK_RIGHT, -45), (Move.RIGHT, 0)],
)
def test_running_is_relative_to_the_view_and_does_not_turn_it(move, bearing):
    game = Placed(HALL, (cell(9, 3), NORTH)).step(5, move=move)
    assert degrees(game.body.position - cell(9, 3)) == approx(bearing, abs=0.1)
    assert math.hypot(game["velocity.ahead"], game["velocity.left"]) == approx(0.5, abs=0.01)
    assert degrees(game.body.look) == approx(90)


@pytest.mark.parametrize(
    ("turn", "rate", "turned"),
    [(Turn.LEFT, 540, 15), (Turn.RIGHT, 540, -15), (Turn.SHARP_LEFT, 540, 45), (Turn.SHARP_RIGHT, 90, -9)],
)
def test_a_turn_is_as_far_as_asked_and_as_the_turn_rate_allows(turn, rate, turned):
    game = Placed(HALL, cell(9, 3), skill=Skill(turn_rate=rate)).step(turn=turn)
    assert degrees(game.body.look) == approx(turned)


def test_a_jump_leaves_the_ground():
    game = Placed(HALL, cell(9, 3)).step(3)
    assert (game["on_ground"], game.step(jump=1)["on_ground"]) == (1, 0)


def test_a_route_leads_round_a_wall_to_a_weapon_which_can_then_be_drawn():
    game = Placed("S.#.X\n..#..\n.....", cell(0, 2))
    railgun, held = game.weapons.index("railgun"), game.weapons.index("machinegun")
    assert game.step(10, weapon=1 + railgun)[f"in_hand[{held}]"] == 1
    assert game.step(40, move=Move.TO_WEAPON)[f"ammo[{railgun}]"] > 0
    assert game.step(10, weapon=1 + railgun)[f"in_hand[{railgun}]"] == 1


def test_a_policy_can_capture_the_flag():
    env, carries = ArenaEnv([None, tree_bot("stay(1)")], map="joust", mode="ctf", score_limit=1), False
    env.reset(seed=1)
    terminated = truncated = False
    while not (terminated or truncated):
        move = Move.TO_OWN_BASE if carries else Move.TO_ENEMY_FLAG
        seen, reward, terminated, truncated, info = env.step(action(move))
        carries = seen[OBSERVATION["has_flag"]]
    assert (reward, terminated, info["statistics"]["captures"]) == (1, True, 1)


@pytest.mark.parametrize(
    ("aim", "fire", "fires"), [(1, 1, True), (0, 1, False), (1, 0, False), (2, 1, False)]
)
def test_nothing_is_fired_but_at_a_known_enemy(aim, fire, fires):
    assert (Placed(HALL, cell(3, 3), cell(9, 3)).step(10, aim=aim, fire=fire).count("shots") > 0) == fires


def test_the_second_enemy_can_be_singled_out():
    game = Placed(HALL, cell(3, 3), cell(7, 5), cell(12, 1), skill=Skill(aim=1)).step(12, aim=2, fire=1)
    assert game.world.tallies[1].damage_taken == 0 < game.world.tallies[2].damage_taken


def hit_rate(world, step):
    """Of the machine gun, with both players held in their places."""
    for _ in range(600):
        world.players[0].inventory.ammo[1] = world.players[1].inventory.health = 100
        world.scene.bodies[0].position, world.scene.bodies[1].position = cell(3, 3), cell(10, 3)
        step()
    return world.tallies[0].damage_dealt / world.rules.weapons[1].damage / world.tallies[0].shots[1]


@pytest.mark.parametrize("aim", [0, 0.5, 1])
def test_a_policy_hits_as_often_as_a_bot_of_its_skill(aim):
    game = Placed(HALL, cell(3, 3), cell(10, 3), skill=Skill(aim=aim))
    bots = [tree_bot("attackPlayer(enemy(), 1)"), None]
    box = Sandbox(HALL, cell(3, 3), cell(10, 3), bots=bots, skill=Skill(aim=aim), strafe=False)
    ours = hit_rate(game.world, lambda: game.step(aim=1, fire=1))
    assert ours == approx(hit_rate(box.world, lambda: box.advance(2)), abs=0.07)
