"""A plugin with a sense, a statistic and an optimiser. The two experiments beside it use them."""

import random

from evoarena.extend import Counts, Mind, Player, optimiser, sense, statistic


@sense("isAbove")
def is_above(mind: Mind, player: Player) -> float:
    """1 if the player is in sight, and stands higher than the bot."""
    other = mind.percept.players[player]
    return 1.0 if other.seen and other.position.z > mind.percept.body.position.z + 16 else 0.0


@statistic
def rail_frags(counts: Counts) -> float:
    return counts.kills["railgun"]


@optimiser
class Climber:
    """Each generation is scattered around the best of the last."""

    def __init__(self, start: list[float], population: int, seed: int) -> None:
        self.best, self.population, self.chance = start, population, random.Random(seed)

    def ask(self) -> list[list[float]]:
        self.asked = [[self.chance.gauss(gene, 0.1) for gene in self.best] for _ in range(self.population)]
        return self.asked

    def tell(self, fitness: list[float]) -> None:
        self.best = self.asked[fitness.index(max(fitness))]
