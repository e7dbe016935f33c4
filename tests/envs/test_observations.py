"""A policy is shown what a bot would know, at the same moment, and no more."""

import math

import numpy as np
import pytest
from envs.placing import Placed, random_actions
from pytest import approx
from sandbox import EAST, HALL, HUNTER, NORTH, WEST, cell, tree_bot

from evoarena.compiled.records import dtype_of
from evoarena.compiled.vectors import Vec
from evoarena.envs import OBSERVATION, ArenaEnv, ArenaVectorEnv, Move
from evoarena.sim.bots.skill import Skill
from evoarena.sim.match.batch.observation import Observation

ROOMS = "\n".join(f"{west}{'#' * 25}{east}" for west, east in [("S.R.h", "S.X.."), ("..r.S", "..M..")])


def vector(game, name):
    return [game[f"{name}.{part}"] for part in ("ahead", "left", "up")]


def test_every_number_has_a_name():
    assert list(OBSERVATION.values()) == list(range(dtype_of(Observation).itemsize // 8))


def watched(place, enemy_start, enemy):
    game = Placed(place, cell(0, 1), enemy_start, bots=[None, enemy])
    return np.array([game.step(move=Move.WANDER, aim=1, fire=1).observation for _ in range(100)])


def test_an_unseen_and_unheard_enemy_changes_no_observation():
    assert np.array_equal(watched(ROOMS, cell(31), None), watched(ROOMS, cell(33, 1), HUNTER))


def test_the_same_enemy_within_earshot_does():
    near = ROOMS.replace("#" * 25, ".2.")  # too high to see over, but open above
    assert not np.array_equal(watched(near, cell(9), None), watched(near, cell(9), HUNTER))


@pytest.mark.parametrize(("reaction", "steps"), [(0, 0), (0.2, 2), (0.7, 7)])
def test_an_enemy_appears_when_the_reaction_time_is_up_and_no_later(reaction, steps):
    game = Placed(HALL, cell(3), cell(9), skill=Skill(reaction=reaction))
    seen = [game["enemies[0].seen"], *(game.step()["enemies[0].seen"] for _ in range(8))]
    assert seen.index(1) == steps


@pytest.mark.parametrize(("field", "seen"), [(120, 0), (200, 1)])
def test_an_enemy_at_the_side_is_seen_only_in_a_wide_field_of_view(field, seen):
    game = Placed(HALL, cell(9, 1), cell(9, 5), skill=Skill(field_of_view=field)).step(5)
    assert game["enemies[0].seen"] == seen


def test_enemies_are_listed_nearest_first_relative_to_the_view_and_apart_from_mates():
    me = cell(9, 1)
    far, near, mate = me + Vec(0, 300, 0), me + Vec(-60, 80, 0), me + Vec(100, 100, 0)
    game = Placed(HALL, (me, NORTH), (far, NORTH * -1), (near, WEST), mate, teams=[0, 1, 1, 0]).step(5)
    assert vector(game, "enemies[0].place.direction") == approx([0.8, 0.6, 0], abs=0.01)
    assert [2000 * game[f"enemies[{rank}].place.distance"] for rank in range(3)] == approx(
        [100, 300, 0], abs=1
    )
    assert [game["enemies[0].facing"], game["enemies[1].facing"]] == approx([-0.6, 1], abs=0.01)
    assert vector(game, "mates[0].place.direction") == approx([math.sqrt(0.5), -math.sqrt(0.5), 0], abs=0.01)
    assert (game["mates[0].health"], game["enemies[0].health"]) == (approx(125 / 200), 0)


def test_rays_and_items_are_where_the_map_has_them():
    game = Placed("\n".join(["S.......", "......A.", "........"]), cell(2, 1))
    side = 96 * math.sqrt(2)
    assert [1000 * game[f"rays[{index}]"] for index in range(3)] == approx([side, 352, side], abs=1)
    assert 2000 * game["items[1].distance"] == approx(256, abs=3)
    assert [game[f"items[{kind}].known"] for kind in range(5)] == [0, 1, 0, 0, 0]


def test_a_hit_shows_its_cost_and_its_direction_for_one_step():
    shooter = tree_bot("attackPlayer(enemy(), 1)")
    game = Placed(HALL, (cell(9, 3), NORTH), (cell(5, 3), EAST), bots=[None, shooter], skill=Skill(aim=1))
    while not game.count("damage_taken"):
        game.step()
    assert 200 * game["pain"] == approx(game.count("damage_taken"), abs=1.1)
    assert game["hurt_from.left"] > 0.8


def test_a_rocket_on_its_way_is_shown():
    game = Placed(HALL, cell(3, 3), (cell(18, 3), WEST), bots=[None, tree_bot("attackPlayer(enemy(), 1)")])
    inventory, rocket = game.world.players[1].inventory, game.weapons.index("rocket_launcher")
    inventory.owned, inventory.weapon, inventory.ammo[rocket] = 1 << rocket, rocket, 50
    assert any(game.step()["missile.place.known"] for _ in range(100))
    assert game["missile.heading.ahead"] < -0.9 < 0.9 < game["missile.place.direction.ahead"]


@pytest.mark.parametrize("players", [[None, "hunter"], ["hunter", None]])
def test_the_own_flag_comes_first_on_either_side(players):
    """On this map, each team spawns beside the other's flag."""
    seen, _ = ArenaEnv(players, map="joust", mode="ctf").reset(seed=1)
    assert 0 < seen[OBSERVATION["flags[1].base.distance"]] < seen[OBSERVATION["flags[0].base.distance"]]


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["openarena", "ut2004", "modern"])
def test_observations_stay_within_their_space_in_a_crowd(rules):
    envs = ArenaVectorEnv(8, [None, "native"] * 8, mode="team", rules=rules, seconds=12)
    assert envs.reset(seed=1)[0] in envs.observation_space
    assert all(envs.step(one)[0] in envs.observation_space for one in random_actions(envs.action_space, 130))
