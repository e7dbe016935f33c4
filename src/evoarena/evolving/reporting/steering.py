"""What a dodger would do half way along the corridor, found without running a trial."""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.vectors import dot, left_of
from evoarena.evolving.judges import Corridor
from evoarena.sim.bots.dodging import Dodger
from evoarena.sim.bots.dodging.steering import mount, steer
from evoarena.sim.bots.mind import Lane, Threat
from evoarena.sim.engine.collision import player_sweep, trace_map
from evoarena.sim.match.corridor import RUNNER
from evoarena.sim.match.playing import Match
from evoarena.sim.match.senses import cast_rays

_WIDEST = 500.0  # u to each side that pictures show


def walls_of(corridor: Corridor) -> tuple[float, float]:
    """How far a runner's middle can be to the left and to the right of the line, at half way."""
    scene, middle = Match(corridor.spec).world.scene, (corridor.start + corridor.goal) * 0.5
    sweeps = (player_sweep(scene, middle, middle + corridor.right * way) for way in (-_WIDEST, _WIDEST))
    left, right = (_WIDEST * trace_map(scene, sweep).fraction for sweep in sweeps)
    return -left, right


def turns_of(
    corridor: Corridor,
    dodger: Dodger,
    offsets: Sequence[float],
    seconds: Sequence[float],
    lines: Sequence[float],
) -> NDArray[np.float64]:
    """Radians to the right, indexed [offset, seconds, line], for a runner at half way and at full speed.

    The missile comes straight down the corridor, in so many seconds, on a line with that offset.
    """
    match, middle = Match(corridor.spec), (corridor.start + corridor.goal) * 0.5
    seat, body, rules = match.state.seats[RUNNER], match.world.scene.bodies[RUNNER], match.world.rules
    mind, ahead, speed = seat.mind, left_of(corridor.right), rules.weapons[corridor.weapon].speed
    mount(seat.steering, dodger)
    mind.memory.lane = Lane(corridor.start, ahead, corridor.goal, 0)
    body.velocity = ahead * rules.physics.speed
    turns = np.zeros((len(offsets), len(seconds), len(lines)))
    for column, offset in enumerate(offsets):
        body.position = middle + corridor.right * offset
        cast_rays(match.world, mind, ahead)
        for (row, left), (panel, line) in itertools.product(enumerate(seconds), enumerate(lines)):
            position = middle + corridor.right * line + ahead * (speed * left)
            mind.percept.threat = Threat(True, corridor.weapon, 0, left, position, ahead * -speed)
            steer(mind, seat.steering)
            dodge = mind.memory.dodge
            turns[column, row, panel] = math.atan2(dot(dodge, corridor.right), dot(dodge, ahead))
    return turns
