"""A map's floor plan with its graph and its problems."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from evoarena.compiled.records import as_numpy, dtype_of
from evoarena.pages.axes import file_axes, unit_name
from evoarena.pages.floors import Floors
from evoarena.pages.plots import canvas
from evoarena.pages.plots.canvas import Plot
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.maps.level import Problem
from evoarena.sim.navigation.graph import Graph, Link, LinkKind, NavNode

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * 0.56
_OTHER_FLOOR = "#f0f2f5"
_THIS_FLOOR = "#c9d0da"
_CUT_OFF = "#f6d9a0"
_PANEL_INCHES = 6.5
_MOST_NUMBERED = 60

# With the colour, width and dashes of their lines.
_LINKS: dict[str, Any] = {
    "walk or swim": ((LinkKind.WALK, LinkKind.SWIM), canvas.GREY, 0.15, "-"),
    "jump or drop": ((LinkKind.JUMP, LinkKind.DROP), canvas.SKY, 0.3, "-"),
    "pad, lift or ladder": ((LinkKind.PAD, LinkKind.LIFT, LinkKind.LADDER), canvas.GREEN, 0.5, "--"),
    "teleporter": ((LinkKind.TELEPORT,), canvas.PINK, 0.7, ":"),
}
_MARKS: dict[str, dict[str, Any]] = {
    "spawn point": {"marker": "^", "color": canvas.BLUE, "markersize": 5},
    "item": {"marker": ".", "color": canvas.INK, "markersize": 5},
    "warning": {"marker": "o", "color": canvas.ORANGE, "markersize": 13, "markeredgecolor": canvas.INK},
    "error": {"marker": "s", "color": canvas.RED, "markersize": 13, "markeredgecolor": canvas.INK},
}


def of_map(compiled_map: CompiledMap, graph: Graph | None, problems: Sequence[Problem]) -> Plot:
    """A map's plan, with a panel for each floor. Problems are numbered from 1; notes are left out."""
    nodes = as_numpy(graph.nodes) if graph else np.zeros(0, dtype_of(NavNode))
    links = as_numpy(graph.links) if graph else np.zeros(0, dtype_of(Link))
    places, serious = floats(nodes["position"]), [one for one in problems if one.severity != "note"]
    marks = {
        "spawn point": floats(as_numpy(compiled_map.arena.spawns)["position"]),
        "item": floats(as_numpy(compiled_map.arena.items)["position"]),
    }
    for severity in ("warning", "error"):
        marks[severity] = np.array([one.position for one in serious if one.severity == severity]).reshape(
            -1, 3
        )
    everything, floors = np.vstack([places, *marks.values()])[:, :2], Floors(places)
    low, high = everything.min(axis=0) - 96, everything.max(axis=0) + 96
    size = np.maximum((high - low) / (high - low).max() * _PANEL_INCHES, 2.5) + 0.7
    columns = min(floors.count, 2 if size[0] > size[1] / 2 else 4)
    rows = -(-floors.count // columns)
    east, north, up = file_axes(compiled_map.level)
    scale = np.array([east.per_unit, north.per_unit])
    low, high = low * scale, high * scale  # so an axis that runs backward is drawn backward
    with canvas.styled():
        figure = canvas.new_figure(max(size[0] * columns, _PANEL_INCHES), size[1] * rows + 0.9)
        for floor in range(floors.count):
            axes = figure.add_subplot(
                rows, columns, floor + 1, aspect="equal", xlim=(low[0], high[0]), ylim=(low[1], high[1])
            )
            heights = (places[floors.of_places == floor, 2].round() * up.per_unit).round(1) + 0.0
            span = f"{up.name} from {heights.min():g} to {heights.max():g}" if floors.count > 1 else ""
            axes.set(title=span and f"Floor {floor + 1}, {span}", xlabel=east.name, ylabel=north.name)
            _draw_graph(axes, nodes, links, floors.of_places == floor, graph.spacing if graph else 0, scale)
            for name, points in marks.items():
                axes.plot(
                    *(points[floors.under(points) == floor, :2] * scale).T, linestyle="", **_MARKS[name]
                )
            for number, problem in enumerate(serious[:_MOST_NUMBERED], start=1):
                if floors.under(np.array([problem.position]))[0] == floor:
                    x, y = scale * problem.position[:2]
                    axes.text(x, y, str(number), ha="center", va="center_baseline", size=8)
        figure.suptitle(
            f"{canvas.label(compiled_map.level.name)}, from above, in {unit_name(compiled_map.level)}",
            weight="bold",
        )
        figure.legend(handles=_legend(), loc="outside lower center", ncols=3)
        return canvas.finished(figure, "plan", "")


def _draw_graph(
    axes: Axes,
    nodes: NDArray[Any],
    links: NDArray[Any],
    is_here: NDArray[np.bool_],
    spacing: float,
    scale: Floats,
) -> None:
    places: Floats = floats(nodes["position"])[:, :2] * scale
    is_cut_off = nodes["stranded"].astype(bool)
    for chosen, colour in (
        (~is_here, _OTHER_FLOOR),
        (is_here & ~is_cut_off, _THIS_FLOOR),
        (is_here & is_cut_off, _CUT_OFF),
    ):
        squares = list(places[chosen, None] + _SQUARE * spacing * scale)
        axes.add_collection(PolyCollection(squares, facecolors=colour, linewidths=0, rasterized=True))
    for kinds, colour, width, dashes in _LINKS.values():
        own = links[np.isin(links["kind"], kinds) & is_here[links["source"]]]
        lines = list(np.stack([places[own["source"]], places[own["target"]]], axis=1))
        axes.add_collection(
            LineCollection(
                lines, colors=colour, linewidths=width, linestyles=dashes, rasterized=True, zorder=1
            )
        )


def _legend() -> list[Line2D]:
    lines = [
        Line2D([], [], color=colour, linestyle=dashes, label=name)
        for name, (_, colour, _, dashes) in _LINKS.items()
    ]
    lines.append(Line2D([], [], color=_CUT_OFF, linewidth=8, label="not joined both ways"))
    return lines + [Line2D([], [], linestyle="", label=name, **look) for name, look in _MARKS.items()]
