"""A dodger's paths in the corridor, and its heading as in figures 8.12 and 8.16 of Kadlec's thesis."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.vectors import Vec, dot, left_of
from evoarena.evolving.kinds.dodger.corridor import Corridor
from evoarena.networks import Network
from evoarena.pages.plots.brains import of_network
from evoarena.pages.plots.canvas import BLUE, INK, PANEL, RED, Plot, finished, new_figure
from evoarena.sim.bots.dodging import Dodger
from evoarena.sim.bots.dodging.steering import mount
from evoarena.sim.bots.mind import Lane, Threat
from evoarena.sim.engine.collision import player_sweep, trace_map
from evoarena.sim.engine.shapes import floats
from evoarena.sim.match.corridor import RUNNER
from evoarena.sim.match.dodging import dodge
from evoarena.sim.match.playing import Match

_WIDEST = 500.0  # units to each side that a plot shows at most
_ACROSS = 9  # arrows in a row
_TIMES = np.linspace(0.1, 1, 7)  # s to impact, one for each row of arrows
_LINES = {"on the left": 0.2, "in the middle": 0.5, "on the right": 0.8}  # as shares of the width


def _row(vector: Vec) -> list[float]:
    return [vector.x, vector.y, vector.z]


def of_paths(corridor: Corridor, network: Network, seeds: Sequence[int]) -> Plot:
    figure, walls = new_figure(2 * PANEL[0], 2.3), _walls(corridor)
    axes = figure.add_subplot(title="Paths", xlabel="units from the start", ylabel="units to the right")
    directions = np.transpose([_row(left_of(corridor.right)), _row(corridor.right)])
    deaths = corridor.counts(network, seeds)["health"] == 0
    for seed, has_died in zip(seeds, deaths, strict=True):
        along, across = ((floats(corridor.trail(network, seed)) - _row(corridor.start)) @ directions).T
        axes.plot(along, across, color=BLUE, linewidth=0.8, alpha=0.55)
        if has_died:
            axes.plot(along[-1], across[-1], "X", color=RED, markersize=8, zorder=3)
    for wall in walls:
        axes.axhline(wall, color=INK)
    axes.invert_yaxis()
    caption = (
        f"{len(seeds)} trials, with the width stretched. The sentry is on the right; a cross is a death."
    )
    return finished(figure, "paths", caption)


def of_steering(corridor: Corridor, network: Network) -> Iterator[Plot]:
    """The network, and then its headings before a missile on each of three lines."""
    yield of_network(network)
    left, right = _walls(corridor)
    offsets = np.linspace(left + 1, right - 1, _ACROSS)
    lines = np.interp(list(_LINES.values()), (0, 1), (left, right))
    turns = _turns(corridor, network, offsets.tolist(), lines.tolist())
    for number, (name, line) in enumerate(zip(_LINES, lines, strict=True)):
        figure = new_figure(0.64 * PANEL[0], 3.1)
        axes = figure.add_subplot(title=f"A missile {name}")
        axes.set(xlabel="units to the right", ylabel="seconds to impact", ylim=(1.1, 0))
        axes.axvline(line, color=RED, linestyle="--")
        for wall in (left - 14, right + 14):
            axes.axvline(wall, color=INK)
        turn = turns[:, :, number].T
        axes.quiver(
            offsets, _TIMES, np.sin(turn), np.cos(turn), color=BLUE, pivot="middle", scale=12, width=0.009
        )
        caption = "Its heading at half way; up is toward the goal. The missile's line is dashed."
        yield finished(figure, f"headings-{number + 1}", caption)


def _walls(corridor: Corridor) -> tuple[float, float]:
    """How far a runner's middle can be to the left and to the right of the line, at half way."""
    scene, middle = Match(corridor.spec).world.scene, (corridor.start + corridor.goal) * 0.5
    sweeps = (player_sweep(scene, middle, middle + corridor.right * way) for way in (-_WIDEST, _WIDEST))
    left, right = (_WIDEST * trace_map(scene, sweep).fraction for sweep in sweeps)
    return -left, right


def _turns(
    corridor: Corridor, dodger: Dodger, offsets: Sequence[float], lines: Sequence[float]
) -> NDArray[np.float64]:
    """How a runner at half way and full speed would turn, in radians to the right, by [offset, time, line].

    The missile comes straight down the corridor, in so many seconds, on a line with that offset.
    """
    match, middle = Match(corridor.spec), (corridor.start + corridor.goal) * 0.5
    seat, body, rules = match.state.seats[RUNNER], match.world.scene.bodies[RUNNER], match.world.rules
    mind, ahead, speed = seat.mind, left_of(corridor.right), rules.weapons[corridor.weapon].speed
    mount(seat.steering, dodger)
    mind.memory.lane = Lane(corridor.start, ahead, corridor.goal, 0)
    body.velocity = ahead * rules.physics.speed
    turns = np.zeros((len(offsets), len(_TIMES), len(lines)))
    for column, offset in enumerate(offsets):
        body.position = middle + corridor.right * offset
        for (row, left), (panel, line) in itertools.product(enumerate(_TIMES.tolist()), enumerate(lines)):
            position = middle + corridor.right * line + ahead * (speed * left)
            mind.percept.threat = Threat(True, corridor.weapon, 0, left, position, ahead * -speed)
            dodge(match.world, mind, seat.steering, False)
            way = mind.memory.dodge
            turns[column, row, panel] = math.atan2(dot(way, corridor.right), dot(way, ahead))
    return turns
