"""One match of a batch, whose players the tests place."""

import numpy as np
from sandbox import EAST, baked_map_of

from evoarena.envs import OBSERVATION
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match.batch.arenas import COUNTED, Arenas
from evoarena.sim.match.playing import Entrant, MatchSpec


def action(move=0, turn=0, aim=0, fire=0, jump=0, weapon=0):
    return np.array([move, turn, aim, fire, jump, weapon])


def random_actions(space, steps, seed=1):
    space.seed(seed)
    return [space.sample() for _ in range(steps)]


class Placed:
    """The policy has the first seat. Other seats without a bot stand still."""

    def __init__(self, place, *starts, bots=None, teams=None, skill=None, rules="openarena", seed=1):
        starts = [start if isinstance(start, tuple) else (start, EAST) for start in starts]
        seats = zip(bots or [None] * len(starts), teams or range(len(starts)), starts, strict=True)
        entrants = tuple(Entrant(bot, team, skill or Skill(), start) for bot, team, start in seats)
        baked_map = baked_map_of(place, rules, Mode.TEAM if teams else Mode.DEATHMATCH)
        self.arenas = Arenas(MatchSpec(baked_map, entrants, 0, 3600), 1)
        self.arenas.schedule(0, seed)
        self.observation, self.world = self.arenas.start()[0], self.arenas.matches[0].world
        self.body, self.weapons = self.world.scene.bodies[0], list(baked_map.rules.weapons)

    def __getitem__(self, name):
        return self.observation[OBSERVATION[name]]

    def step(self, steps=1, **parts):
        for _ in range(steps):
            others = [action()] * (self.arenas.rows - 1)
            self.observation = self.arenas.step([action(**parts), *others])[0]
        return self

    def count(self, name):
        return self.arenas.totals[0, COUNTED.index(name)]
