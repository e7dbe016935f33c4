"""Steps per CPU-second of the environments and of ViZDoom, in a duel with random actions. For Linux."""

import argparse
import resource
import statistics
import time

import numpy as np

from evoarena.bots.mind import DECISION_MS
from evoarena.envs import ArenaEnv, ArenaParallelEnv, ArenaVectorEnv
from evoarena.games import doom

BATCHES = 16, 64, 256, 1024
MATCH_STEPS = 901  # with the step that begins the next
DOOM_STEPS = 10_000


def speed_of(env, seats, actions):
    """Over whole matches, with their statistics and resets. A step that only resets is not counted."""
    matches = max(1, 256 // seats) if seats > 1 else 10
    start = time.process_time()
    for _ in range(matches):
        if seats == 1:
            env.reset()
        for action in actions[: MATCH_STEPS - (seats == 1)]:
            env.step(action)
    return matches * seats * (MATCH_STEPS - 1) / (time.process_time() - start)


def forms():
    """The name of each, and a function that times it."""
    for name, env in (("`ArenaEnv`", ArenaEnv()), ("`ArenaParallelEnv`", ArenaParallelEnv())):
        actions = list(random_actions(1)[:, 0])
        actions = actions if isinstance(env, ArenaEnv) else [{"player_0": action} for action in actions]
        env.reset(seed=1)
        yield name, lambda env=env, actions=actions: speed_of(env, 1, actions)
    for count in BATCHES:
        envs, actions = ArenaVectorEnv(count), random_actions(count)
        envs.reset(seed=1)
        yield (
            f"`ArenaVectorEnv({count})`",
            lambda envs=envs, actions=actions: speed_of(envs, envs.num_envs, actions),
        )


def random_actions(count):
    options = ArenaEnv().action_space.nvec
    return np.random.default_rng(1).integers(options, size=(MATCH_STEPS, count, len(options)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds, lack = parser.parse_args().rounds, doom.why_not_timed()
    timers = dict(forms()) | ({} if lack else {"ViZDoom": lambda: doom.steps_per_cpu_second(DOOM_STEPS)})
    # Each round times everything once, so that a change in the machine's load hits all alike.
    results = [{name: timer() for name, timer in timers.items()} for _ in range(rounds)]
    print("| Environment | Steps per CPU-second | Times ViZDoom's | Least and most |\n|---|---|---|---|")
    for name in timers:
        ratios = [] if lack else [one[name] / one["ViZDoom"] for one in results]
        against = (
            f"{statistics.median(ratios):.1f} | {min(ratios):.1f} to {max(ratios):.1f}" if ratios else " | "
        )
        print(f"| {name} | {statistics.median(one[name] for one in results):,.0f} | {against} |")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"\nPeak memory, with all of our environments alive at once: {peak:.0f} MB.")
    print(f"A step of ours is {DECISION_MS} ms of game time, and draws no pixels.")
    print(lack or f"A step of ViZDoom's is {1000 * doom.STEP_SECONDS:.0f} ms, and draws 160 by 120 pixels.")


if __name__ == "__main__":
    main()
