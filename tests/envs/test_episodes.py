"""Seeds, rewards, and how episodes end and begin."""

import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest
from envs.placing import action, random_actions
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from sandbox import EAST, HUNTER, baked_map_of, cell, native_bot, spec_of

from evoarena.envs import ArenaEnv, ArenaParallelEnv, ArenaVectorEnv, Move
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match.batch.arenas import COUNTED, Arenas
from evoarena.sim.match.playing import Entrant, play_match
from evoarena.sim.match.statistics import STATISTICS

FIGHT = action(Move.WANDER, aim=1, fire=1)


def episode(env, seed=None, always=FIGHT):
    """Each step's observation, reward, terminated, truncated and info."""
    env.reset(seed=seed)
    steps = [env.step(always)]
    while not any(steps[-1][2:4]):
        steps.append(env.step(always))
    return steps


def test_a_seed_repeats_its_episodes_whatever_was_played_before():
    used, fresh = ArenaEnv([None, "native"], seconds=20), ArenaEnv([None, "native"], seconds=20)
    other = episode(used, 8)
    first, second = episode(used, 7), episode(used)
    assert data_equivalence([first, second], [episode(fresh, 7), episode(fresh)], exact=True)
    assert not data_equivalence(first, second)
    assert not data_equivalence(first, other)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_the_batch_gives_what_single_environments_give(mode):
    players, settings = ["hunter", None, "native"], {"seconds": 4, "score_limit": 1, "reward": "win + shots"}
    ours = ArenaVectorEnv(3, players, autoreset_mode=mode, **settings)
    theirs = SyncVectorEnv([lambda: ArenaEnv(players, **settings)] * 3, autoreset_mode=mode)
    assert data_equivalence(ours.reset(seed=5), theirs.reset(seed=5), exact=True)
    terminations = truncations = 0
    for actions in random_actions(ours.action_space, 190):
        stepped = ours.step(actions)
        assert data_equivalence(stepped, theirs.step(actions), exact=True)
        terminations, truncations = terminations + stepped[2].sum(), truncations + stepped[3].sum()
    assert terminations > 0 < truncations


def test_the_batch_gives_each_seat_what_the_parallel_environment_gives():
    batch, parallel = ArenaVectorEnv(4, [None, None], seconds=20), ArenaParallelEnv([None, None], seconds=20)
    batch.reset(seed=[9, 3])
    parallel.reset(seed=3)
    for actions in random_actions(batch.action_space, 200):
        rows = batch.step(actions)
        agents = parallel.step({"player_0": actions[2], "player_1": actions[3]})
        for part in range(4):
            assert np.array_equal(rows[part][2:], list(agents[part].values()))
    assert parallel.agents == []


def test_bots_play_in_a_batch_exactly_as_in_any_match():
    """The policy stands still, out of everybody's reach."""
    baked_map = baked_map_of("\n".join(f"{row}{'#' * 30}.." for row in ("S..#...S", "R......h", "S..#.A.S")))
    spec = spec_of(baked_map, [HUNTER, native_bot(), HUNTER], seed=4, seconds=30)
    spec = replace(spec, entrants=(*spec.entrants, Entrant(None, 3, Skill(), (cell(39), EAST))))
    arenas = Arenas(replace(spec, seed=0), 2)
    for seed in (1, 4):
        arenas.schedule(0, 2)
        arenas.schedule(1, seed)
        arenas.start()
        for _ in range(300):
            arenas.step([action()] * 2)
    tallies = play_match(spec).tallies
    assert tallies["frags"].sum() > 3
    assert arenas.matches[1].result().tallies[:3].tobytes() == tallies[:3].tobytes()


def test_the_time_limit_truncates_and_deaths_end_nothing():
    steps = episode(ArenaEnv([None, *["hunter"] * 4], seconds=60), 1, action())
    assert len(steps) == 600
    assert steps[-1][2:4] == (False, True)
    assert steps[-1][4]["statistics"]["deaths"] > 0
    assert all(info == {} for *_, info in steps[:-1])
    is_shown = [observation.any() for observation, *_ in steps]
    assert True in is_shown[is_shown.index(False) :]


def test_the_score_limit_terminates_at_once():
    steps = episode(ArenaEnv(seconds=600, score_limit=2), 1, action())
    assert steps[-1][1:4] == (-1, True, False)
    assert (steps[-1][4]["statistics"]["lead"], steps[-1][4]["statistics"]["win"]) == (-2, 0)


def test_the_rewards_add_up_to_the_formula_for_the_match():
    steps = episode(ArenaEnv(reward="(damage_dealt - 50 * item_pickups + 7) / seconds", seconds=40), 2)
    counted = steps[-1][4]["statistics"]
    assert counted["damage_dealt"] > 0 < counted["item_pickups"]
    assert sum(step[1] for step in steps) == pytest.approx(
        (counted["damage_dealt"] - 50 * counted["item_pickups"] + 7) / 40
    )


def test_a_reward_may_use_each_statistic_with_the_meaning_that_it_has_in_a_fitness():
    assert set(COUNTED) == STATISTICS.keys() - {"stuck_seconds"}
    spec = spec_of(baked_map_of("joust", mode=Mode.CTF), [None, None], seconds=120)
    arenas, counted = Arenas(spec, 8), set()
    for arena in range(8):
        arenas.schedule(arena, arena)
    arenas.start()
    plans = [Move.TO_ENEMY_FLAG, Move.TO_OWN_FLAG, Move.TO_OWN_BASE, Move.WANDER, Move.FORWARD]
    chance = np.random.default_rng(1)
    for _ in range(20):
        actions = [action(chance.choice(plans), aim=1, fire=1) for _ in range(16)]
        for _ in range(60):
            arenas.step(actions)
    for row in range(16):
        expected = arenas.statistics(row)
        assert dict(zip(COUNTED, arenas.totals[row], strict=True)) == pytest.approx(expected)
        counted |= {name for name, value in expected.items() if value}
    assert counted >= set(COUNTED) - {"item_pickups"}  # the map has only weapons


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_shares_no_memory(clone):
    env = ArenaEnv([None, "native"], seconds=5)
    played = episode(env, 1)
    twin = clone(env)
    del env
    with pytest.raises(ResetNeeded):
        twin.step(FIGHT)
    assert data_equivalence(episode(twin, 1), played, exact=True)
