"""The range of each figure on OpenArena's own maps, which `benchmarks/openarena_ranges.py` measures."""

import csv
import functools
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evoarena.playtesting.measures import FRESH_SECONDS, LONG_RANGE, amount_text
from evoarena.playtesting.outcome import Insight, Row, Table, Topic
from evoarena.playtesting.playtest_map import PlaytestMap
from evoarena.sim.engine.rulebook import Mode

RANGES_FILE = Path(__file__).with_name("openarena.csv")
INTENDED = 0  # in place of a number of players: as many as the game's menu puts on each map

_SHARE, _SECONDS, _COUNT = "%", " s", ""
FIGURES = {
    "frags_each": ("Frags a minute for each player", _COUNT),
    "first_contact": ("Time until the first hit", _SECONDS),
    "spawn_kills": (f"Respawns that end in a frag within {FRESH_SECONDS} s", _SHARE),
    "map_deaths": ("Deaths by falls and hazards", _SHARE),
    "comebacks": ("Wins by those who are behind at half time", _SHARE),
    "red_wins": ("Red's share of the wins", _SHARE),
    "item_lead": ("The better side's hold on the major items", _SHARE),
    "flag_run": ("The quickest run between the flags", _SECONDS),
    "runs_captured": ("Runs with a flag that end in a capture", _SHARE),
    "captures_a_minute": ("Captures a minute", _COUNT),
    "first_sight": ("Time until opponents can see each other", _SECONDS),
    "first_meeting": ("Time until opponents can meet", _SECONDS),
    "item_control": ("Fights won by the holder of the most telling item", _SHARE),
    "item_gap": ("Time between two of the chief items", _SECONDS),
    "lap": ("One lap of the winners' usual loop", _SECONDS),
    "best_spot": ("Fights won from the best place", _SHARE),
    "exposure": ("The share of the floor that a place is seen from", _SHARE),
    "long_kills": (f"Frags from over {LONG_RANGE} map units", _SHARE),
    "top_weapon": ("Frags by the deadliest weapon", _SHARE),
}

_UNUSUAL = 0.35  # added to the weight of an insight whose figure lies outside the usual range
_UNMATCHED = 0.9  # or this, if it lies beyond all maps
_NIL = 0.05  # a share so small is no news, since nobody misses spawn kills


class Range(NamedTuple):
    least: float
    low: float  # a tenth of the maps lie below this
    median: float
    high: float  # and a tenth above this
    most: float


@functools.cache
def _ranges() -> dict[tuple[str, str], dict[int, Range]]:
    """By mode and figure, and then by the number of players."""
    table: dict[tuple[str, str], dict[int, Range]] = {}
    for row in csv.DictReader(RANGES_FILE.read_text("utf-8").splitlines()):
        found = Range(*(float(row[name]) for name in Range._fields))
        table.setdefault((row["mode"], row["figure"]), {})[int(row["players"])] = found
    return table


def range_of(figure: str, mode: Mode, players: int) -> Range | None:
    """A figure's range. Between two numbers of players that were measured, it is interpolated."""
    rows = _ranges().get((mode, figure), {})
    if players == INTENDED or not (counts := sorted(set(rows) - {INTENDED})):
        return rows.get(INTENDED)
    columns = zip(*(rows[count] for count in counts), strict=True)
    return Range(*(float(np.interp(np.log(players), np.log(counts), column)) for column in columns))


def figure_text(figure: str, value: float) -> str:
    unit = FIGURES[figure][1]
    return amount_text(value, True) if unit == _SHARE else f"{value:.1f}{unit}"


def with_range(insight: Insight, figures: Mapping[str, float], playtest_map: PlaytestMap) -> Insight:
    """The insight, with more weight and with the usual range if its figure lies outside that."""
    name = insight.figure
    if name not in figures or not (usual := range_of(name, playtest_map.mode, playtest_map.players)):
        return insight
    value = figures[name]
    is_nil = FIGURES[name][1] == _SHARE and value < min(usual.low, _NIL)
    if usual.low <= value <= usual.high or is_nil:
        return insight
    text = (
        f"That is {'high' if value > usual.high else 'low'}: most of OpenArena's maps have "
        f"{_span_text(name, usual)}."
    )
    bonus = _UNUSUAL if usual.least <= value <= usual.most else _UNMATCHED
    return replace(insight, text=f"{insight.text} {text}", weight=insight.weight + bonus)


def beside_openarena(figures: Mapping[str, float], playtest_map: PlaytestMap) -> Topic:
    rows = [
        Row(
            [
                label,
                figure_text(name, figures[name]),
                _span_text(name, usual),
                _standing(figures[name], usual),
            ]
        )
        for name, (label, _) in FIGURES.items()
        if name in figures and (usual := range_of(name, playtest_map.mode, playtest_map.players))
    ]
    note = (
        "The usual range holds four in five of OpenArena's own maps, in this mode and with "
        f"{playtest_map.players} players, under that game's rules and at an aim of 0.5. A figure outside it "
        "is a trait of the map, and need not be a flaw."
    )
    return Topic("Beside OpenArena's maps", [], [Table("", ["", "Here", "Usual", ""], rows, note)])


def _span_text(figure: str, usual: Range) -> str:
    return f"{figure_text(figure, usual.low).removesuffix(_SECONDS)} to {figure_text(figure, usual.high)}"


def _standing(value: float, usual: Range) -> str:
    if value > usual.high:
        return "above all" if value > usual.most else "high"
    return "below all" if value < usual.least else "low" if value < usual.low else ""
