"""Whether bots of different strength rank in the Godot example as in the simulator, on the same level."""

import argparse
import itertools
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import stats
from tables import heading, row

import evoarena
from evoarena.difficulty.skills import skill_at

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from exporting import godot_game
from exporting.godot_game import EXAMPLE, RULES

SECONDS = 90


def bots():
    """Four brains with the usual skill, and the first of them with a lower and a higher one."""
    veteran = evoarena.load_bot("veteran")
    return {
        "veteran": veteran,
        "fighter": evoarena.load_bot(EXAMPLE / "fighter.bot"),
        "kadlec": evoarena.load_bot(Path(__file__).with_name("kadlec.bot")),
        "collector": evoarena.parse_bot("fetch the best item"),
        "novice": replace(veteran, skill=skill_at(0.3)),
        "expert": replace(veteran, skill=skill_at(0.8)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=6, help="for each pair in Godot")
    options, named = parser.parse_args(), bots()
    pairs = list(itertools.combinations(named, 2))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(2) as pool:
        game = godot_game.copied_to(Path(folder, "game"))
        for name, bot in named.items():
            godot_game.add(game, bot, name)

        def in_godot(pair):
            matches = godot_game.play(game, *pair, seconds=SECONDS, matches=options.matches)
            return np.mean([(1 + np.sign(one["score"] - other["score"])) / 2 for one, other in matches])

        def simulated(pair):
            return evoarena.compare(*map(named.get, pair), map=game / "level.tscn", rules=RULES).score

        shares = [list(map(simulated, pairs)), list(pool.map(in_godot, pairs))]
    means = [
        [
            np.mean(
                [x if pair[0] == name else 1 - x for pair, x in zip(pairs, one, strict=True) if name in pair]
            )
            for name in named
        ]
        for one in shares
    ]
    heading("Bot", "Simulator", "Godot")
    for name, *both in sorted(zip(named, *means, strict=True), key=lambda one: -one[1]):
        row(name, *(f"{share:.2f}" for share in both))
    print(f"\nSpearman {stats.spearmanr(*means)[0]:.2f}, Pearson {stats.pearsonr(*means)[0]:.2f}")


if __name__ == "__main__":
    main()
