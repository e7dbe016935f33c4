"""Plots over the generations: lines for one run, and medians with bands for groups of runs."""

import itertools
import warnings
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from evoarena.common.statistics import Estimate
from evoarena.evolving.history import AGAINST, NETWORKS, History
from evoarena.evolving.kinds.base import Experiment
from evoarena.pages.plots.canvas import COLOURS, DASHES, GREY, INK, PANEL, Plot, finished, label, new_figure

_DIVERSITY = "How far two genomes of a generation are apart: 0 for twins, 1 with nothing in common."
_SPECIES = "How many species the population was sorted into."


def _axes(title: str, histories: Sequence[History], is_share: bool = False) -> Axes:
    generations = max(map(len, histories))
    axes = new_figure(*PANEL).add_subplot(title=label(title), xlabel="generation")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axes.set_xlim(0.5, generations + max(0.5, generations / 40))
    axes.grid(axis="y", linewidth=0.4, alpha=0.6)
    for number, first in enumerate(sorted({first for one in histories for first in one.era_starts})):
        axes.axvline(
            first - 0.5, color=INK, linewidth=0.8, linestyle=":", label="" if number else "play changed"
        )
    if is_share:
        axes.set_ylim(-0.02, 1.02)
    return axes


def _line(axes: Axes, values: NDArray[np.float64], number: int, name: str) -> None:
    colour, dashes = COLOURS[number % len(COLOURS)], DASHES[number % len(DASHES)]
    known = np.flatnonzero(~np.isnan(values))
    marker = "o" if len(known) < 8 else ""
    axes.plot(known + 1, values[known], label=label(name), marker=marker, ms=3, color=colour, ls=dashes)


def _finished(axes: Axes, name: str, caption: str, has_legend: bool = True) -> Plot:
    figure = axes.get_figure(root=True)
    assert figure is not None
    if has_legend:
        handles = [line for line in axes.lines if not str(line.get_label()).startswith("_child")]
        names = [str(line.get_label()) for line in handles]
        columns = 2 if max(map(len, names), default=0) < 24 else 1
        figure.set_figheight(PANEL[1] + 0.19 * -(-len(names) // columns))
        figure.legend(handles, names, loc="outside lower left", ncols=columns)
    return finished(figure, name, caption)


def of_run(history: History, settings: Experiment, strength: Estimate | None) -> Iterator[Plot]:
    """The curves of one run. `strength` is its champion's share of wins, if it has one."""
    trainer, tester = settings.trained_against, settings.tested_against

    def lines(title: str, columns: Mapping[str, str], is_share: bool = False) -> Axes:
        axes = _axes(title, [history], is_share)
        named = {**columns, **{NETWORKS + key: f"networks {name}" for key, name in columns.items()}}
        for number, column in enumerate(filter(history.has, named)):
            _line(axes, history.columns[column], number, named[column] or "trees")
        return axes

    caption = "In training. The best of a generation is partly lucky."
    yield _finished(lines("Fitness", {"best_fitness": "best", "mean_fitness": "mean"}), "fitness", caption)
    against = {AGAINST + name: f"best v {name}" for name in history.yardsticks}
    if strength or against or history.has("mean_score"):
        axes = lines("Strength", against | {"mean_score": f"population v {trainer}"}, is_share=True)
        if settings.par:
            axes.axhline(settings.par, color=GREY, linewidth=0.8)
        if strength:
            axes.plot(len(history), strength.score, "D", color=INK, label=label(f"champion v {tester}"))
            axes.vlines(len(history), strength.low, strength.high, color=INK)
        trained = " Only the population's is from training." * history.has("mean_score")
        yield _finished(axes, "strength", f"Scores against fixed opponents.{trained}")
    if settings.size_unit:
        axes = lines(f"Size in {settings.size_unit}", {"best_size": "best", "mean_size": "mean"})
        axes.set_ylim(bottom=0)
        yield _finished(axes, "size", "Without the parts that can have no effect.")
    is_joint = history.has(NETWORKS + "diversity")
    yield _finished(lines("Diversity", {"diversity": ""}, is_share=True), "diversity", _DIVERSITY, is_joint)
    if history.has("species") or history.has(NETWORKS + "species"):
        axes = lines("Species", {"species": ""})
        axes.set_ylim(bottom=0)
        axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        yield _finished(axes, "species", _SPECIES, is_joint)


def quartiles(histories: Sequence[History], column: str) -> NDArray[np.float64]:
    """The three quartiles of a column in each generation, among the runs that got so far."""
    rows = itertools.zip_longest(
        *(one.columns[column] for one in histories if one.has(column)), fillvalue=np.nan
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "All-NaN slice")
        return np.nanquantile(np.array(list(rows)), (0.25, 0.5, 0.75), axis=1)


def of_groups(groups: Mapping[str, Sequence[History]]) -> Iterator[Plot]:
    histories = [history for group in groups.values() for history in group]
    yardsticks = list(dict.fromkeys(name for history in histories for name in history.yardsticks))
    panels = [
        ("best_fitness", "Best fitness", "best-fitness", "Only runs with one formula can be compared here."),
        ("mean_fitness", "Mean fitness", "mean-fitness", "Of the whole population."),
        ("mean_score", "The population's score", "strength", "In training, against each run's opponent."),
        *(
            (AGAINST + name, f"The best against {name}", f"yardstick-{number}", "On fresh seeds.")
            for number, name in enumerate(yardsticks, start=1)
        ),
        ("mean_size", "Mean size", "size", "Nodes of a tree, or links of a network."),
        ("diversity", "Diversity", "diversity", _DIVERSITY),
        ("species", "Species", "species", _SPECIES),
    ]
    for column, title, name, caption in panels:
        if not any(history.has(column) for history in histories):
            continue
        is_share = column in ("mean_score", "diversity") or column.startswith(AGAINST)
        axes = _axes(title, histories, is_share)
        for number, (group_name, group) in enumerate(groups.items()):
            if any(history.has(column) for history in group):
                low, median, high = quartiles(group, column)
                _line(axes, median, number, group_name)
                colour = COLOURS[number % len(COLOURS)]
                known = np.flatnonzero(~np.isnan(median))
                axes.fill_between(known + 1, low[known], high[known], color=colour, alpha=0.18, linewidth=0)
        yield _finished(axes, name, caption)


def of_champions(groups: Mapping[str, Sequence[float]]) -> Plot:
    figure = new_figure(PANEL[0], 1 + 0.5 * len(groups))
    axes = figure.add_subplot(title="Champions", xlabel="score on fresh matches", yticks=[])
    if all(0 <= score <= 1 for scores in groups.values() for score in scores):
        axes.set_xlim(-0.02, 1.02)
    for row, (name, scores) in enumerate(groups.items()):
        axes.text(0.02, row - 0.2, label(name), fontsize=8.5, transform=axes.get_yaxis_transform())
        axes.plot(scores, [row + 0.1] * len(scores), "o", color=COLOURS[row % len(COLOURS)], alpha=0.6)
        if scores:
            axes.vlines(np.median(scores), row - 0.08, row + 0.28, color=INK)
    axes.set_ylim(len(groups) - 0.5, -0.6)
    return finished(figure, "champions", "A dot for each finished run, and a stroke at the median.")
