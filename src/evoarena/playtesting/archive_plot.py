"""The archive of a playtest: how strong a player can be in each manner."""

from collections.abc import Sequence

import numpy as np
from matplotlib import colormaps

from evoarena.pages.plots.canvas import INK, PALE, Plot, finished, label, new_figure
from evoarena.playtesting.outcome import TRAITS, Elite
from evoarena.playtesting.playtest_map import words

_CAPTION = (
    "Strength against native, where 0.5 is level, by the weapon that does most damage. Blank: none was found."
)
_STRONGEST = 0.8  # the strength that gets the darkest shade


def of_archive(elites: Sequence[Elite]) -> Plot:
    """The plot of the elites: a panel for each band of movement, with a row for each weapon."""
    movement, reach, aggression = TRAITS
    weapons, width = list(dict.fromkeys(one.weapon for one in elites)), len(aggression.bands)
    cells = np.full((len(movement.bands), len(weapons), len(reach.bands) * width), np.nan)
    for one in elites:
        cells[one.cell[0], weapons.index(one.weapon), one.cell[1] * width + one.cell[2]] = one.strength
    figure = new_figure(12.5, 1.3 + 0.34 * len(weapons))
    panels = figure.subplots(1, len(cells), sharey=True)
    for axes, band, panel in zip(panels, movement.bands, cells, strict=True):
        axes.imshow(
            panel, colormaps["Blues"].with_extremes(bad="white"), vmin=-0.15, vmax=_STRONGEST, aspect="auto"
        )
        for row, column in np.argwhere(np.isfinite(panel)).tolist():
            shade = "white" if panel[row, column] > _STRONGEST / 2 else INK
            axes.text(column, row, f"{panel[row, column]:.2f}", ha="center", va="center", size=8, color=shade)
        axes.set_title(f"Movement: {band}")
        axes.set_xticks(range(panel.shape[1]), aggression.bands * len(reach.bands), size=8)
        axes.set_yticks(range(len(weapons)), [label(words(name), 20) for name in weapons])
        for at, name in enumerate(reach.bands):
            axes.axvline((at + 1) * width - 0.5, color=PALE)
            middle = ((at + 0.5) / len(reach.bands), 0)
            axes.annotate(f"{name} range", middle, (0, -28), "axes fraction", "offset points", ha="center")
    return finished(figure, "archive", _CAPTION)
