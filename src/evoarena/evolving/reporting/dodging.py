"""A dodger's paths in the corridor, and its heading as in figures 8.12 and 8.16 of Kadlec's thesis."""

from collections.abc import Iterator, Sequence

import numpy as np

from evoarena.compiled.vectors import Vec, left_of
from evoarena.evolving.judges import Corridor
from evoarena.evolving.reporting.steering import turns_of, walls_of
from evoarena.networks import Network
from evoarena.pages.plots.canvas import BLUE, INK, PANEL, RED, Plot, finished, new_figure
from evoarena.sim.engine.shapes import floats

_ACROSS, _TIMES = 9, np.linspace(0.1, 1, 7)
_LINES = {"on the left": 0.2, "in the middle": 0.5, "on the right": 0.8}  # as shares of the width


def _row(vector: Vec) -> list[float]:
    return [vector.x, vector.y, vector.z]


def of_paths(corridor: Corridor, network: Network, seeds: Sequence[int]) -> Plot:
    figure, walls = new_figure(2 * PANEL[0], 2.3), walls_of(corridor)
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


def of_headings(corridor: Corridor, network: Network) -> Iterator[Plot]:
    left, right = walls_of(corridor)
    offsets, lines = (
        np.linspace(left + 1, right - 1, _ACROSS),
        np.interp(list(_LINES.values()), (0, 1), (left, right)),
    )
    turns = turns_of(corridor, network, offsets.tolist(), _TIMES.tolist(), lines.tolist())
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
