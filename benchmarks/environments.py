"""Steps per CPU-second of the environments and of ViZDoom, in a duel with random actions. For Linux."""

import argparse
import resource
import statistics
import time
from functools import partial

import numpy as np

from evoarena.envs import ArenaEnv, ArenaParallelEnv, ArenaVectorEnv
from evoarena.games import doom
from evoarena.sim.bots.mind import DECISION_MS

BATCHES = 16, 64, 256
MATCH_STEPS = 90_000 // DECISION_MS
LEAST_MATCHES = 64  # for a batch to play in a round
DOOM_STEPS = 5000  # a round


def speed_of(env, seats, matches, actions):
    """Over whole matches, so with their resets and their statistics."""
    start = time.process_time()
    for _ in range(matches):
        env.reset()
        for action in actions:
            env.step(action)
    return matches * seats * MATCH_STEPS / (time.process_time() - start)


def our_timers():
    single, parallel = ArenaEnv(), ArenaParallelEnv()
    options = single.action_space.nvec
    actions = np.random.default_rng(1).integers(options, size=(MATCH_STEPS, max(BATCHES), len(options)))
    timers = {
        "`ArenaEnv`": partial(speed_of, single, 1, 4, actions[:, 0]),
        "`ArenaParallelEnv`": partial(speed_of, parallel, 1, 4, [{"player_0": a} for a in actions[:, 0]]),
    }
    for count in BATCHES:
        envs, matches = ArenaVectorEnv(count), max(LEAST_MATCHES // count, 1)
        timers[f"`ArenaVectorEnv({count})`"] = partial(speed_of, envs, count, matches, actions[:, :count])
    return timers


def against_vizdoom(name, results):
    ratios = [one[name] / one["ViZDoom"] for one in results if "ViZDoom" in one]
    return f"{statistics.median(ratios):.1f} | {min(ratios):.1f} to {max(ratios):.1f}" if ratios else " | "


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds, lack = parser.parse_args().rounds, doom.why_not_timed()
    timers = our_timers() | ({} if lack else {"ViZDoom": partial(doom.steps_per_cpu_second, DOOM_STEPS)})
    # Each round times everything once, so that a change in the machine's load hits all alike.
    results = [{name: timer() for name, timer in timers.items()} for _ in range(rounds)]
    print("| Environment | Steps per CPU-second | Times ViZDoom's | Range of the rounds |\n|---|---|---|---|")
    for name in timers:
        speed = statistics.median(one[name] for one in results)
        print(f"| {name} | {speed:,.0f} | {against_vizdoom(name, results)} |")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"\nPeak memory, with all of our environments alive at once: {peak:.0f} MB.")
    print(f"A step of ours is {DECISION_MS} ms of game time, and draws no pixels.")
    print(lack or f"A step of ViZDoom's is {1000 * doom.STEP_SECONDS:.0f} ms, and draws 160 by 120 pixels.")


if __name__ == "__main__":
    main()
