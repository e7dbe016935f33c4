"""Diagrams of a champion: its tree, its network, or its parameters and states."""

import itertools
import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from evoarena.networks import Network
from evoarena.pages.branches import NO_PARENT, flattened, is_action, is_behaviour
from evoarena.pages.plots.canvas import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    PALE,
    PANEL,
    RED,
    Plot,
    finished,
    label,
    new_figure,
)
from evoarena.pages.sentences import percent
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.native import PARAMETERS, NativeBrain
from evoarena.sim.bots.native.plan import State
from evoarena.sim.bots.native.wording import state_text
from evoarena.trees import Node

_LINE = 0.17  # inches, the height of one
_INDENT = 0.3  # inches for each level of a tree
_LETTER = 0.075  # inches, the width of one
_WRAP = 60  # letters
_MARKERS = "osD^vP<>"


def _one_line(node: Node) -> str:
    return " ".join(Bot("", node).brain_text.split()).replace("( ", "(")


def of_tree(tree: Node, shares: Sequence[float]) -> Plot:
    """A tree's diagram: a row for each behaviour, with its other arguments written out."""
    branches = flattened(tree)
    totals = [sum(shares[place : place + one.node.size]) for place, one in enumerate(branches)]
    rows, heights, bottom = {}, {}, 0.0
    for place, one in enumerate(branches):
        if is_behaviour(one.node):
            arguments = ", ".join(_one_line(child) for child in one.node.children if not is_behaviour(child))
            rows[place], heights[place] = textwrap.wrap(arguments, _WRAP), bottom + 0.22
            bottom += 0.34 + _LINE * len(rows[place])
    ends = (_INDENT * branches[at].depth + _LETTER * max(map(len, ["x" * 22, *rows[at]])) for at in rows)
    figure = Figure(figsize=(max(ends) + 1.6, bottom + 0.1))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, figure.get_figwidth()), ylim=(bottom + 0.1, 0))
    axes.set_axis_off()
    for place, lines in rows.items():
        node, parent, share = branches[place].node, branches[place].parent, totals[place]
        x, y, colour = 1.25 + _INDENT * branches[place].depth, heights[place], BLUE if share else GREY
        if parent != NO_PARENT:
            elbow = [x - _INDENT, x - _INDENT, x], [heights[parent], y, y]
            axes.plot(*elbow, color=colour, linewidth=0.6 + 4.5 * share, solid_capstyle="butt")
        axes.plot(
            x,
            y,
            "o",
            color=colour,
            markersize=8,
            markerfacecolor=colour if is_action(node) else "white",
            zorder=3,
        )
        weight = "bold" if is_action(node) else "normal"
        axes.text(x + 0.14, y, node.name, va="center", weight=weight, color=INK if share else GREY)
        for number, line in enumerate(lines, start=1):
            axes.text(x + 0.14, y + 0.02 + _LINE * number, line, va="center", family="monospace", size=8.5)
        if is_action(node):
            axes.barh([y, y], [0.55, 0.55 * share], 0.12, 0.02, color=[PALE, BLUE])
            axes.text(1.02, y, percent(share).replace("under ", "<"), va="center", ha="right")
    return finished(figure, "tree", "The share of its time alive in which each branch acts.")


def of_network(network: Network) -> Plot:
    """A network's diagram. Each neuron stands one column to the right of the last that feeds it."""
    names, first_output = network.names, len(network.inputs)
    columns = dict.fromkeys(range(len(names)), 0)
    for source, target, _ in network.links:
        columns[target] = max(columns[target], columns[source] + 1)
    outputs = range(first_output, first_output + len(network.outputs))
    columns |= dict.fromkeys(outputs, max(*columns.values(), 1))
    places: dict[int, tuple[int, float]] = {}
    for column, group in itertools.groupby(sorted(columns, key=columns.__getitem__), columns.__getitem__):
        neurons = list(group)
        stagger = 0.25 * (-1) ** column if 0 < column < columns[first_output] else 0
        places |= {one: (column, (row + 0.5 + stagger) / len(neurons)) for row, one in enumerate(neurons)}
    figure = new_figure(PANEL[0], min(max(3.3, 0.2 * max(first_output, len(outputs))), 30))
    axes = figure.add_subplot(title="The network", ylim=(1, 0))
    axes.set_axis_off()
    heaviest = max((abs(link.weight) for link in network.links), default=0) or 1
    for source, target, weight in network.links:
        colour, dashes = (BLUE, "-") if weight > 0 else (RED, "--")
        ends = np.transpose([places[source], places[target]])
        axes.plot(*ends, color=colour, linestyle=dashes, linewidth=0.3 + 3.2 * abs(weight) / heaviest)
    for neuron, (x, y) in places.items():
        axes.plot(
            x, y, "o", color=INK, markerfacecolor="white", markersize=8 if neuron < outputs.stop else 16
        )
        shift, side = (
            (-9, "right") if neuron < first_output else (9, "left") if neuron in outputs else (0, "center")
        )
        size = 7 if side == "center" else 9.5
        axes.annotate(
            names[neuron], (x, y), (shift, 0), textcoords="offset points", ha=side, va="center", size=size
        )
    caption = f"Solid links are positive and dashed ones negative. The thickest weighs {heaviest:.3g}."
    return finished(figure, "network", caption)


def of_parameters(brain: NativeBrain) -> Plot:
    low, high, default = np.array([(one.low, one.high, one.default) for one in PARAMETERS.values()]).T
    usual, members = (default - low) / (high - low), (np.array(brain.members) - low) / (high - low)
    order = np.argsort(np.abs(members - usual).max(axis=0), kind="stable")
    figure, rows, names = new_figure(PANEL[0], 7.4), np.arange(len(order)), list(PARAMETERS)
    axes = figure.add_subplot(xlabel="share of its range", xlim=(-0.05, 1.05), ylim=(-1, len(rows)))
    figure.suptitle("Parameters against their defaults", x=0.01, ha="left", weight="bold", size=10.5)
    axes.set_yticks(rows, [names[at] for at in order], size=8.5)
    for number, member in enumerate(members):
        axes.hlines(rows, usual[order], member[order], color=PALE, linewidth=3, zorder=1)
        name, colour = (
            f"member {number + 1}" if len(members) > 1 else "evolved",
            COLOURS[number % len(COLOURS)],
        )
        axes.plot(member[order], rows, _MARKERS[number], color=colour, markersize=4.5, label=name)
    axes.plot(usual[order], rows, "|", color=INK, markersize=8, label="default")
    figure.legend(loc="outside lower right", ncols=3)
    return finished(figure, "parameters", "The largest change first. One that hardly matters can drift far.")


def of_states(shares: Sequence[float]) -> Plot:
    states = sorted((state for state in State if state is not State.ATTACKING), key=shares.__getitem__)
    figure = new_figure(*PANEL)
    axes = figure.add_subplot(title="States", xticks=[], xlim=(0, 1.25 * max(shares) or 1))
    bars = axes.barh(list(map(state_text, states)), [shares[state] for state in states], color=BLUE)
    axes.bar_label(bars, [percent(shares[state]) for state in states], padding=3)
    axes.spines["bottom"].set_visible(False)
    return finished(figure, "states", "The share of its time alive in each.")


def of_front(front: Sequence[Mapping[str, float]]) -> list[Plot]:
    """A plot of the first objective against each other one. The bots are numbered like their files."""
    first, *others = front[0]
    plots = []
    for number, other in enumerate(others, start=1):
        figure = new_figure(*PANEL)
        axes = figure.add_subplot(title="The Pareto front", xlabel=label(first), ylabel=label(other, 32))
        for rank, one in enumerate(front, start=1):
            axes.plot(one[first], one[other], "D" if rank == 1 else "o", color=RED if rank == 1 else BLUE)
            axes.annotate(f"{rank:02}", (one[first], one[other]), (5, 4), textcoords="offset points", size=8)
        axes.margins(0.12)
        caption = (
            "On fresh matches; up and right is better. The numbers name the files, and 01 is the champion."
        )
        plots.append(finished(figure, f"front-{number}", caption))
    return plots
