"""The report of a playtest."""

from collections.abc import Iterator

import numpy as np

from evoarena.common.wording import command_line, place_text
from evoarena.pages.document import Document, Entry, Section, Table
from evoarena.pages.plots import heat
from evoarena.pages.plots.canvas import styled
from evoarena.playtesting.archive_plot import of_archive
from evoarena.playtesting.expectations import interval_text
from evoarena.playtesting.measures import MEANINGS, OTHER_KILLS, amount_text, is_share
from evoarena.playtesting.outcome import PlaytestOutcome
from evoarena.playtesting.playtest_map import PlaytestMap, point_of, words
from evoarena.playtesting.results import STYLES_FOLDER, Playtest
from evoarena.playtesting.setup import Setup
from evoarena.playtesting.wording import LEFT_OUT, VERDICTS, change_text, fate_text, headline, left_out_lines
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point

_LISTED_STYLES = 8


def page_of(result: Playtest, setup: Setup, outcome: PlaytestOutcome, playtest_map: PlaytestMap) -> str:
    options = setup.request.options
    subtitle = (
        f"{options.mode}, {options.players} players, {playtest_map.rules.name} rules, aim {options.aim:g}"
    )
    with styled():
        sections = list(_Page(result, outcome, playtest_map).sections())
    sections.append(Section("To repeat this playtest", code=command_line(*setup.request.command)))
    return Document(f"Playtest of {result.map}", subtitle, headline(result), sections).html()


class _Page:
    def __init__(self, result: Playtest, outcome: PlaytestOutcome, playtest_map: PlaytestMap) -> None:
        self._result, self._outcome, self._map = result, outcome, playtest_map

    def sections(self) -> Iterator[Section]:
        result = self._result
        if result.left_out:
            yield Section("Left out", LEFT_OUT, left_out_lines(result.left_out))
        yield self._findings()
        if result.checks:
            rows = [[one.expectation, VERDICTS[one.verdict], one.message] for one in result.checks]
            yield Section("Expectations", table=Table(["Expected", "Verdict", "Measured"], rows))
        if result.changes:
            yield self._changes()
        if result.undecided:
            points = [
                f"At {place_text(one.position)}: {one.message} {one.evidence}" for one in result.undecided
            ]
            yield Section("Too close to tell", "A longer playtest may settle these.", points)
        if result.problems:
            points = [f"At {place_text(one.position)}: {one.message}" for one in result.problems]
            yield Section("What map check says", "The figures leave out what bots cannot reach.", points)
        yield from (self._play(), self._weapons(), self._items(), self._layout())
        if result.styles:
            yield self._styles()

    def _findings(self) -> Section:
        entries = [
            Entry(
                one.message,
                f"At {place_text(one.position)}. {one.evidence}",
                {"Watch it": one.replay.name, "The bot": one.bot.name},
            )
            for one in self._result.findings
        ]
        baked_map, marks = self._map.baked_map, _rows([one.position for one in self._outcome.findings])
        numbered = " The numbers are the findings." if entries else ""
        kinds = {
            "movement": (_rows(self._outcome.visits), f"Where players spend their time.{numbered}"),
            "deaths": (_rows(self._outcome.deaths), "Where they die."),
        }
        text = "" if entries else "Nothing was both large and certain."
        return Section("Findings", text, entries=entries, plots=list(heat.of_places(baked_map, kinds, marks)))

    def _changes(self) -> Section:
        points = [fate_text(one) for one in self._result.earlier]
        moved = [change_text(one) for one in self._result.changes if one.is_clear]
        text = f"Both versions were played on the same seeds. Of {len(self._result.changes)} measures, "
        return Section("Since the version before", f"{text}{len(moved)} moved beyond noise.", points + moved)

    def _figure(self, name: str) -> str:
        if (size := self._outcome.measures.get(name)) is None:
            return ""
        return f"{amount_text(size.value, is_share(name))} ({interval_text(size, is_share(name))})"

    def _play(self) -> Section:
        rows = [
            [MEANINGS[name], self._figure(name), name] for name in self._outcome.measures if name in MEANINGS
        ]
        who = (
            "human, a model of casual players"
            if self._outcome.is_by_humans
            else "native and any strong styles"
        )
        text = f"From {self._outcome.matches:,} matches of {who}, with 95% intervals."
        return Section("How it plays", text, table=Table(["", "Measured", "Name"], rows))

    def _weapons(self) -> Section:
        names = sorted(self._map.weapons, key=lambda name: -self._outcome.measures[f"kills.{name}"].value)
        rows = [[words(name), self._figure(f"kills.{name}"), self._figure(f"use.{name}")] for name in names]
        if OTHER_KILLS in self._outcome.measures:
            rows.append(["anything else, such as a push into a pit", self._figure(OTHER_KILLS), ""])
        return Section("Weapons", table=Table(["", "Share of the frags", "Share of the firing time"], rows))

    def _items(self) -> Section:
        spawns = range(1, len(self._map.spawns) + 1)
        rows = [
            [name, self._figure(f"taken.{name.lower()}"), *("-" if one is None else one for one in trips)]
            for name, trips in self._outcome.layout.trips.items()
        ]
        text = "The share of the matches in which each is taken, and the seconds to it from each spawn point."
        places = "\n".join(
            f"{at}: {self._place(point_of(row))}" for at, row in zip(spawns, self._map.spawns, strict=True)
        )
        table = Table(["", "Taken", *map(str, spawns)], rows)
        return Section("Major items", text, table=table, folded={"Where the spawn points are": places})

    def _layout(self) -> Section:
        layout = self._outcome.layout
        pairs = ", ".join(f"{one + 1} and {other + 1}" for one, other in layout.spawns_in_sight)
        points = [f"Spawn points that see each other: {pairs or 'none'}."]
        for start, end in layout.sight_lines:
            length = np.linalg.norm(np.subtract(start, end))
            points.append(f"{self._place(start)} sees {self._place(end)}, {length:,.0f} map units away.")
        points += [
            f"{one.share:.0%} of the trips depend on {self._place(one.position)}." for one in layout.chokes
        ]
        return Section("Sight and passages", points=points)

    def _styles(self) -> Section:
        text = f"The folder {STYLES_FOLDER} has the strongest bot of each manner of play. The best are:"
        rows = [
            [one.bot.name, one.summary, f"{one.strength:.2f}"] for one in self._result.styles[:_LISTED_STYLES]
        ]
        table = Table(["File", "It", "Against native"], rows)
        return Section("Kinds of player", text, table=table, plots=[of_archive(self._outcome.elites)])

    def _place(self, position: Point) -> str:
        return place_text(self._map.baked_map.level.in_file(position))


def _rows(points: list[Point]) -> Floats:
    return np.array(points, float).reshape(-1, 3)
