"""Where a bot goes, kills and dies, over the plan of each floor."""

from collections.abc import Iterator

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import ListedColormap, PowerNorm
from numpy.typing import NDArray
from scipy import ndimage

from evoarena.compiled.records import as_numpy
from evoarena.pages.floors import Floors
from evoarena.pages.habits import Habits
from evoarena.pages.plots.canvas import INK, PANEL, Plot, finished, new_figure
from evoarena.pages.scenery import floor_points
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.match.baked_map import BakedMap

_MOST_CELLS = 500  # along the plan's longer side
_BLUR = 44.0  # u
_SHADES = ListedColormap(["#ffffff", "#f0f2f5", "#c9d0da"])  # nothing, another floor, this floor
_BADGE = {"boxstyle": "circle,pad=0.15", "facecolor": "white", "edgecolor": INK, "linewidth": 0.6}
_HEAT = colormaps["inferno_r"]  # ever darker, so that it reads without colour too


class _Plan:
    """A grid over the map, with north up."""

    def __init__(self, baked_map: BakedMap) -> None:
        self.places, self.spacing = floor_points(baked_map), baked_map.navigation.graph.spacing
        self.floors, flat = Floors(self.places), self.places[:, :2]
        self.low, high = flat.min(axis=0) - 3 * self.spacing, flat.max(axis=0) + 3 * self.spacing
        self.cell = max(self.spacing / 4, (high - self.low).max() / _MOST_CELLS)
        self.shape = tuple(((high - self.low) // self.cell + 1).astype(int)[::-1])

    def cells(self, points: Floats) -> Floats:
        cells: Floats = (points[:, :2] - self.low) / self.cell
        return cells

    def counts(self, points: Floats) -> Floats:
        columns, rows = self.cells(points).T
        return np.histogram2d(rows, columns, self.shape, [(0, size) for size in self.shape])[0]

    def covered(self, points: Floats) -> NDArray[np.bool_]:
        """The cells that have floor. Places lie unevenly, so the gaps between them are closed."""
        reach = max(round(self.spacing / self.cell), 1)
        grown = ndimage.maximum_filter(self.counts(points) > 0, 2 * reach + 1)
        area: NDArray[np.bool_] = ndimage.minimum_filter(grown, reach // 2 * 2 + 1)
        return area


def of_habits(baked_map: BakedMap, habits: Habits) -> Iterator[Plot]:
    """A figure for each kind of place, with a panel for each floor, the top one first."""
    kinds = {
        "movement": (habits.visits, "Where it spends its time."),
        "kills": (habits.kills, f"Where it fired from, for {len(habits.kills):,} kills."),
        "deaths": (habits.deaths, f"Where it died, {len(habits.deaths):,} times."),
    }
    plan, bases = _Plan(baked_map), floats(as_numpy(baked_map.arena.bases))
    floors, anywhere = range(plan.floors.count)[::-1], plan.covered(plan.places).astype(int)
    grounds = {
        floor: anywhere + plan.covered(plan.places[plan.floors.of_places == floor]) for floor in floors
    }
    labels = [team[0].upper() for team in TEAMS[: len(bases)]]
    aspect = plan.shape[0] / plan.shape[1]
    width = PANEL[0] * (2 if aspect < 0.33 else 1 if aspect < 0.6 else 0.7 / max(aspect, 1) ** 0.5)
    for name, (points, caption) in kinds.items():
        levels = plan.floors.under(points)
        on_floor = {floor: points[levels == floor] for floor in floors}
        heats = {
            floor: ndimage.gaussian_filter(plan.counts(on_floor[floor]), _BLUR / plan.cell)
            for floor in floors
        }
        scale = PowerNorm(0.5, 0, max(heat.max() for heat in heats.values()) or 1)
        figure = new_figure(width, (width * aspect + 0.3) * len(floors))
        for axes, floor in zip(figure.subplots(len(floors), squeeze=False)[:, 0], floors, strict=True):
            warmth = np.asarray(scale(heats[floor])) * (anywhere | (plan.counts(on_floor[floor]) > 0))
            opacity, ground = np.clip(3.5 * warmth - 0.15, 0, 1)[..., None], _SHADES(grounds[floor])
            axes.imshow(
                ground + (_HEAT(0.08 + 0.84 * warmth) - ground) * opacity,
                origin="lower",
                interpolation="none",
            )
            share = f", floor {floor + 1}: {len(on_floor[floor]) / max(len(points), 1):.0%}"
            axes.set_title(name.capitalize() + (share if len(floors) > 1 else ""))
            axes.set_axis_off()
            for text, place, level in zip(labels, plan.cells(bases), plan.floors.under(bases), strict=True):
                if level == floor:
                    axes.text(*place, text, ha="center", va="center", size=7, bbox=_BADGE)
        yield finished(figure, name, caption)
