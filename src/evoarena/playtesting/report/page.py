"""The report of a playtest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from evoarena.common.wording import command_line, place_text
from evoarena.pages.frame import page
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.outcome import Extent, Insight, PlaytestOutcome, Tested, Topic
from evoarena.playtesting.places import Place, in_file
from evoarena.playtesting.report.map_data import MapData
from evoarena.playtesting.report.sections import sections_of
from evoarena.playtesting.results import Playtest, Suspicion, opening_of
from evoarena.playtesting.setup import Setup
from evoarena.playtesting.wording import LEFT_OUT, headline, left_out_lines, where_text

_STILL_LOOKING = "This is a first look at {}. The search for flaws goes on, and then writes this page again."


@dataclass
class _Marks:
    """What the page's elements light up on the map. The template adds to it as it goes."""

    places: list[Place]
    extents: list[dict[str, object]] = field(default_factory=list)

    @cached_property
    def _names(self) -> re.Pattern[str]:
        names = sorted((place.name for place in self.places), key=len, reverse=True)
        return re.compile(rf"(?<!\w)({'|'.join(map(re.escape, names))})(?![\w-])", re.IGNORECASE)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {place.name.casefold(): number for number, place in enumerate(self.places)}

    def parts(self, text: str) -> Iterator[tuple[str, int | None]]:
        """A text in pieces, each with the number of the place that it names, if it does."""
        pieces = enumerate(self._names.split(text))
        return (
            (piece, self._numbers.get(piece.casefold()) if at % 2 else None) for at, piece in pieces if piece
        )

    def number_of(self, extent: Extent) -> int:
        self.extents.append(asdict(extent))
        return len(self.extents) - 1


class PlaytestPage:
    """Writes the page: once after the first look, and again at the end. The map is drawn up only once."""

    def __init__(self, setup: Setup, playtest_map: AnalysedMap) -> None:
        self._setup, self._map, self._map_data = setup, playtest_map, MapData(playtest_map)

    def html(self, result: Playtest, outcome: PlaytestOutcome, has_ended: bool = True) -> str:
        marks = _Marks(result.places)
        findings = list(_badges(list(zip(result.findings, outcome.findings, strict=True)), marks, "finding"))
        doubts = list(_badges(list(zip(result.undecided, outcome.undecided, strict=True)), marks, "doubt"))
        return self._page(
            outcome,
            marks,
            title=f"Playtest of {result.map}",
            answer=headline(result) if has_ended else _STILL_LOOKING.format(result.map),
            left_out=f"{LEFT_OUT} {', '.join(left_out_lines(result.left_out))}." * bool(result.left_out),
            opening="Most worth knowing",
            highlights=opening_of(outcome, self._map),
            findings=findings,
            doubts=doubts,
            untold=sum(one.verdict == "undecided" for one in outcome.tested) - len(doubts),
            sections=list(sections_of(result, outcome, self._map)),
            command=command_line(*self._setup.request.command),
        )

    def of_repair(
        self, outcome: PlaytestOutcome, answer: str, changes: list[Insight], topics: list[Topic]
    ) -> str:
        """The page of a repair, whose map and layers are those from before it."""
        marks, title = (
            _Marks(in_file(self._map.places.listed, self._map)),
            f"Repair of {self._map.baked_map.level.name}",
        )
        return self._page(
            outcome,
            marks,
            title=title,
            answer=answer,
            opening="The changes",
            highlights=changes,
            sections=topics,
        )

    def _page(self, outcome: PlaytestOutcome, marks: _Marks, **parts: Any) -> str:
        options = self._setup.request.options
        parts = {"left_out": "", "findings": [], "doubts": [], "untold": 0, "command": "", **parts}
        badges = [
            {key: one[key] for key in ("kind", "label", "mark", "at")}
            for one in parts["findings"] + parts["doubts"]
        ]
        return page(
            "playtest.html",
            subtitle=(
                f"{options.mode}, {options.players} players, {self._map.rules.name} rules, aim "
                f"{options.aim:g}"
            ),
            places=[(place, place_text(place.position)) for place in marks.places],
            marks=marks,
            map=self._map_data.of(outcome) | {"badges": badges},
            **parts,
        )


def _badges(
    pairs: Sequence[tuple[Suspicion, Tested]], marks: _Marks, kind: str
) -> Iterator[dict[str, object]]:
    """Findings are numbered on the map, and what is undecided is lettered."""
    for number, (shown, tested) in enumerate(pairs, start=1):
        label = str(number) if kind == "finding" else chr(ord("A") + number - 1)
        extent = tested.extent if tested.extent != Extent() else Extent([tested.position], 64.0)
        yield {
            "kind": kind,
            "label": label,
            "mark": marks.number_of(extent),
            "at": tested.position,
            "it": shown,
            "where": where_text(shown),
        }
