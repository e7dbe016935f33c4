"""The true state, snapshots, rewards as functions, frozen policies and replays."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from envs.placing import action, random_actions
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence

from evoarena import InputError
from evoarena.envs import OBSERVATION, STATE, ArenaEnv, ArenaParallelEnv, ArenaVectorEnv, Move, compare

FIGHT = action(Move.WANDER, aim=1, fire=1)


def fighter(seen):
    in_sight = int(seen[OBSERVATION["enemies[0].seen"]])
    return action(Move.WANDER, aim=in_sight, fire=in_sight)


def steps(env, actions):
    return [env.step(one) for one in actions]


def test_the_state_shows_each_player_as_it_sees_itself_and_the_items_that_are_gone():
    env = ArenaParallelEnv([None, None, "native", "native"], map="ramparts", mode="ctf", seconds=60)
    env.reset(seed=1)
    states = []
    while env.agents:
        seen = env.step(dict.fromkeys(env.agents, FIGHT))[0]["player_1"]
        states.append(state := env.state())
        assert env.state_space.contains(state)
        for own, true in {
            "alive": "alive",
            "health": "health",
            "x": "position.x",
            "look_y": "look.y",
        }.items():
            assert seen[OBSERVATION[own]] == state[STATE[f"players[1].{true}"]]
    table = np.array(states)
    assert table[[299, -1], STATE["time_left"]].tolist() == [0.5, 0]
    assert [state[STATE[f"players[{who}].team"]] * 16 for who in range(4)] == [0, 0, 1, 1]
    assert not table[:, STATE["players[4].plays"] : STATE["flags[0].position.x"]].any()
    carried = table[:, [STATE[f"players[{who}].has_flag"] for who in (2, 3)]].sum(axis=1)
    assert carried.any() and (carried == table[:, STATE["flags[0].held"]]).all()
    assert 0 < table[:, STATE["item_waits[0]"] :].max() <= 1


def test_a_vector_environment_gives_each_row_the_state_of_its_match():
    envs, env = ArenaVectorEnv(4, [None, None]), ArenaParallelEnv([None, None])
    envs.reset(seed=1)
    env.reset(seed=2)
    assert (envs.state()[2:] == env.state()).all() and (envs.state()[0] != env.state()).any()


@pytest.mark.parametrize("kind", ["single", "vector"])
def test_a_snapshot_and_a_copy_go_on_as_the_original_did(kind):
    settings = {"players": [None, "native"], "seconds": 20, "reward": "damage_dealt + pickups"}
    env = ArenaEnv(**settings) if kind == "single" else ArenaVectorEnv(3, **settings)
    env.reset(seed=1, options={"map": "foundry"})
    *_, (seen, *_) = steps(env, random_actions(env.action_space, 100))
    snapshot, twins = env.snapshot(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]

    def future(env):
        return steps(env, random_actions(env.action_space, 100, seed=2)), env.state(), env.reset()

    expected = future(env)
    for _ in range(2):
        assert (env.restore(snapshot) == seen).all()
        assert data_equivalence(future(env), expected, exact=True)
    assert all(data_equivalence(future(twin), expected, exact=True) for twin in twins)


@pytest.mark.slow
def test_a_pickled_match_goes_on_in_another_process():
    env = ArenaParallelEnv([None, "veteran", "native", "flag-runner"], map="ramparts", mode="ctf")
    env.reset(seed=1)
    steps(env, [{"player_0": FIGHT}] * 300)
    going_on = (
        "[env.step({'player_0': [19, 0, 1, 1, 0, 0]}) for _ in range(600)][-1][4], env.state().tolist()"
    )
    code = f"import pickle, sys; env = pickle.load(sys.stdin.buffer); print(({going_on}))"
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(env), capture_output=True)
    assert done.stdout.decode().strip() == str(eval(going_on, {"env": env})), done.stderr


def test_copies_of_an_unused_environment_draw_their_own_seeds():
    env = ArenaVectorEnv(8)
    assert (copy.deepcopy(env).reset()[0] != copy.deepcopy(env).reset()[0]).any()


def test_a_snapshot_of_another_game_is_refused():
    env, other = ArenaEnv(), ArenaEnv(map="foundry")
    for call in (env.snapshot, env.state, lambda: env.write_replay("never.html")):
        with pytest.raises(ResetNeeded):
            call()
    env.reset(seed=1)
    with pytest.raises(InputError, match="of another match"):
        other.restore(env.snapshot())
    with pytest.raises(InputError, match=r"what snapshot\(\) of an ArenaVectorEnv gave"):
        ArenaVectorEnv(1).restore(env.snapshot())


@pytest.mark.parametrize("batched", [False, True])
def test_a_reward_function_gets_each_step_s_gains_and_observation(batched):
    def reward(gained, seen):
        return gained["damage_dealt"] - 2 * gained["deaths"] + seen[..., OBSERVATION["alive"]]

    settings = {"players": [None, "native"], "seconds": 20}
    own = ArenaVectorEnv(4, reward=reward, batched=batched, **settings)
    plain = ArenaVectorEnv(4, reward="damage_dealt - 2 * deaths", **settings)
    own.reset(seed=1)
    plain.reset(seed=1)
    played = list(zip(*(steps(env, [[FIGHT] * 4] * 400) for env in (own, plain)), strict=True))
    assert not played.pop(200)[0][1].any(), "a new match begins"
    for (seen, rewards, *_), (_, expected, *_) in played:
        assert (rewards == expected + seen[:, OBSERVATION["alive"]]).all()
    assert any(expected.any() for _, (_, expected, *_) in played)


@pytest.mark.parametrize("given", [None, float("nan"), "1", [1, 2]])
def test_a_reward_function_must_give_a_number(given):
    env = ArenaEnv(reward=lambda gained, seen: given)
    env.reset(seed=1)
    with pytest.raises(InputError, match="Give one finite number"):
        env.step(FIGHT)


def test_a_frozen_policy_plays_as_it_would_as_an_agent():
    env, both = ArenaEnv([fighter, None], seconds=30), ArenaParallelEnv([None, None], seconds=30)
    env.reset(seed=1)
    seen, _ = both.reset(seed=1)
    while both.agents:
        seen, rewards, *_, infos = both.step({"player_0": fighter(seen["player_0"]), "player_1": FIGHT})
        own, reward, *_, info = env.step(FIGHT)
        assert (own == seen["player_1"]).all() and (reward, info) == (rewards["player_1"], infos["player_1"])
    assert info["statistics"]["damage_taken"] > 0


def test_policies_are_compared_with_each_other_and_a_bad_action_names_its_player():
    def idle(seen):
        return action()

    ahead, behind = (compare(*pair, matches=6, seconds=60) for pair in ((fighter, idle), (idle, fighter)))
    assert ahead.wins == behind.losses > 0 == ahead.losses == behind.wins
    envs = ArenaVectorEnv(2, [None, lambda rows: np.full((len(rows), 6), 99)], batched=True)
    envs.reset(seed=1)
    with pytest.raises(InputError, match="of the frozen player 1 in row 0 has 99"):
        envs.step([FIGHT] * 2)


def test_a_replay_shows_the_episode_that_was_played(tmp_path, monkeypatch):
    env, recordings, health = ArenaEnv([None, fighter, "native"], seconds=60), [], []
    env.reset(seed=1)
    for one in random_actions(env.action_space, 400):
        health.append(env.step(one)[0][OBSERVATION["health"]])
    before = env.state()
    assert "policy v frozen v native on duel" in env.write_replay(tmp_path / "episode.html").read_text(
        "utf-8"
    )
    assert (env.state() == before).all()
    monkeypatch.setattr("evoarena.envs.episodes.write_recording", lambda _, one: recordings.append(one))
    env.write_replay(tmp_path / "episode.html")
    world = recordings[0].world
    assert (world["health"] * world["alive"])[2::2, 0] / 200 == pytest.approx(health) and min(health) == 0
