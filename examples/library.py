"""Load a map, write a bot, measure it, evolve a better one, and read the run with pandas."""

import tempfile

import pandas as pd

import evoarena

arena = evoarena.load_map("duel")
mine = evoarena.parse_bot("highestActivation(attackPlayer(nearestEnemy(), seeAnyEnemy()), wanderAround(0.1))")
print("Mine against hunter:", evoarena.compare(mine, "hunter", map=arena, matches=40).score)


def watch(step: evoarena.Progress) -> bool:
    print(f"{step.phase} {step.generation}: {step.best_fitness:.2f} with {step.best.nodes} nodes")
    return step.generation == 3  # True ends the search


with tempfile.TemporaryDirectory() as folder:
    small = {"map": arena, "population": 20, "candidates": 2, "test_matches": 40}
    run = evoarena.evolve("deathmatch", out=folder, changes=small, progress=watch, report=False)
    print(run.champion.text, run.strength, sep="\n")

    matches = pd.DataFrame(evoarena.open_run(run).matches)
    print(matches.groupby("generation")[["frags", "deaths", "win"]].mean())
