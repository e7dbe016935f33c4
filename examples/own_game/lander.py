"""A game that is not ours: land a rocket softly. A tree, a network and three parameters each learn it."""

import random
import tempfile
from collections.abc import Callable

import evoarena


class Lander:
    """Its public methods are what a tree can be made of. A tree gives the thrust, from 0 to 1."""

    def __init__(self, seed: int) -> None:
        self._height, self._speed = random.Random(seed).uniform(0.5, 1.5), 0.0

    def height(self) -> float:
        return self._height

    def sinking(self) -> float:
        return -self._speed

    def above(self, one: float, other: float) -> float:
        return float(one > other)


def fly(seed: int, pilot: Callable[[Lander], float]) -> dict[str, float]:
    lander, fuel = Lander(seed), 0.0
    for _ in range(60):
        thrust = min(max(pilot(lander), 0.0), 1.0)
        lander._speed += 0.1 * (3 * thrust - 1)
        lander._height += 0.1 * lander._speed
        fuel += thrust / 10
        if lander._height <= 0:
            return {"impact": lander.sinking(), "fuel": fuel}
    return {"impact": 2.0, "fuel": fuel}  # it never landed


def by_tree(bot: evoarena.OwnBot, seed: int) -> dict[str, float]:
    return fly(seed, bot.run)


def by_network(bot: evoarena.OwnBot, seed: int) -> dict[str, float]:
    return fly(seed, lambda lander: bot.run([lander.height(), lander.sinking()])[0])


def by_parameters(bot: evoarena.OwnBot, seed: int) -> dict[str, float]:
    gain, slope, creep = bot.data.values()
    return fly(seed, lambda lander: gain * (lander.sinking() - slope * lander.height() - creep))


SHARED = {"statistics": ["impact", "fuel"], "fitness": "-impact - fuel / 10", "repeatable": True}
SHARED |= {"population": 40, "generations": 12, "trials": 2}
WAYS = {
    "own-tree": (by_tree, {"language": evoarena.Language(Lander, "+", "*", "1 -"), "parsimony": 0.002}),
    "own-network": (by_network, {"inputs": ["height", "sinking"], "outputs": ["thrust"]}),
    "own-parameters": (by_parameters, {"parameters": ["gain: 0 to 9", "slope: 0 to 4", "creep: 0 to 2"]}),
}

if __name__ == "__main__":
    print(f"With the engine off, it hits the ground at {fly(1, lambda _: 0)['impact']:.2f}.")
    for preset, (judge, changes) in WAYS.items():
        with tempfile.TemporaryDirectory() as folder:
            run = evoarena.evolve(preset, out=folder, changes=SHARED | changes, judge=judge, report=False)
        print(f"\n{preset} lands at {run.statistics['impact']:.2f}:\n{run.champion.text}")
