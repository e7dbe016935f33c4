"""All that a finished playtest knows, as plain data. Its store keeps this, and its files are made from it."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from evoarena.common.statistics import Estimate
from evoarena.playtesting.lineup import Lineup, PlaytestBot
from evoarena.sim.maps.level import Point

Verdict = Literal["passed", "failed", "undecided"]
FateName = Literal["gone", "stays", "undecided", "untested"]

_WIDEST_SHARE = 0.4  # of an interval that is worth showing


def excess_over(limit: float, value: float, is_too_much: bool, is_share: bool) -> float:
    """How far a value lies beyond a limit. It is negative short of it, and 1 at the end of a share."""
    return (value - limit) / (1 - limit if is_share else limit) if is_too_much else 1 - value / limit


class Trait(NamedTuple):
    """An axis of the archive of styles."""

    name: str
    low: float
    high: float
    bands: tuple[str, ...]


TRAITS = (
    Trait("movement", 0.1, 0.7, ("still", "steady", "restless")),  # its headway, as a share of running
    Trait("range", 100.0, 1000.0, ("close", "middle", "far")),  # u at which it does damage
    Trait("aggression", 0.0, 0.36, ("shy", "ready", "fierce")),  # the share of its time that it fires
)


@dataclass(frozen=True)
class Elite:
    """The strongest style in one cell of the archive."""

    player: PlaytestBot
    summary: str
    cell: tuple[int, ...]  # a band of each trait
    weapon: str  # that does most of its damage
    traits: tuple[float, ...]
    strength: float  # against `native`; a half is level
    matches: int

    @property
    def name(self) -> str:
        bands = (trait.bands[band] for trait, band in zip(TRAITS, self.cell, strict=True))
        return "-".join([*bands, re.sub(r"\W", "_", self.weapon)])

    def band(self, trait: str) -> int:
        """Its band of a trait, where 0 is the lowest."""
        return self.cell[[one.name for one in TRAITS].index(trait)]


@dataclass(frozen=True)
class Extent:
    """What a finding, a sentence or a row covers on the map: discs of one radius, and lines."""

    centres: list[Point] = field(default_factory=list)
    radius: float = 0.0
    lines: list[list[Point]] = field(default_factory=list)


@dataclass(frozen=True)
class ReplayMoment:
    """A match, and where its replay opens."""

    seating: Lineup
    time: float
    seat: int  # to watch
    in_view: list[Point] = field(default_factory=list)  # where those who take part stand at the moment


@dataclass(frozen=True)
class Tested:
    """A hypothesis after its test on fresh matches. It has failed if the map has the flaw."""

    kind: str  # the name of one of `findings.KINDS`
    verdict: Verdict
    sentence: str
    position: Point
    size: Estimate
    limit: float
    is_share: bool  # else it is in seconds
    matches: int
    vanishes_at: list[float]  # the other aims at which the flaw does not show
    player: PlaytestBot  # who does it
    scene: ReplayMoment
    is_too_little: bool = False  # release 0.1 did not keep this, so ask `is_too_much`
    cause: str = ""  # none is sought for a test that is passed, and release 0.1 kept none
    extent: Extent = field(default_factory=Extent)

    @property
    def is_too_much(self) -> bool:
        """Whether the flaw lies above the limit, and not below it."""
        return {"failed": self.size.low > self.limit, "passed": self.size.high <= self.limit}.get(
            self.verdict, not self.is_too_little
        )

    @property
    def excess(self) -> float:
        return excess_over(self.limit, self.size.value, self.is_too_much, self.is_share)

    @property
    def is_telling(self) -> bool:
        """Whether its interval says anything, which "0% to 90%" does not."""
        return self.size.high - self.size.low < (_WIDEST_SHARE if self.is_share else self.limit)


@dataclass(frozen=True)
class Followed:
    """What became of a finding of the version before."""

    fate: FateName
    position: Point  # in the present version


@dataclass(frozen=True)
class Choke:
    """A narrow passage."""

    position: Point
    share: float  # of the trips that depend on it


@dataclass(frozen=True)
class MapLayout:
    """Travel times, lines of sight and narrow passages, which need no matches."""

    trips: dict[str, list[float | None]]  # s to each major item or flag, from each spawn point
    spawns_in_sight: list[tuple[int, int]]
    sight_lines: list[tuple[Point, Point]]  # the longest
    chokes: list[Choke]


@dataclass(frozen=True)
class Change:
    """How a measure has moved since the version before."""

    measure: str
    before: float
    after: float
    low: float  # of the difference
    high: float

    @property
    def is_clear(self) -> bool:
        return self.low > 0 or self.high < 0


@dataclass(frozen=True)
class Row:
    cells: list[str]
    extent: Extent = field(default_factory=Extent)
    replay: str = ""  # the name of a file beside the page


@dataclass(frozen=True)
class Table:
    title: str
    heading: list[str]
    rows: list[Row]
    note: str = ""  # on how it was measured


@dataclass(frozen=True)
class Insight:
    """A sentence on how the map plays, which may be among the five that the report opens with."""

    text: str
    weight: float  # how much it is worth knowing: about 1 for what any designer would ask
    extent: Extent = field(default_factory=Extent)
    figure: str = ""  # the name of its figure, if OpenArena's maps have a range for that


@dataclass(frozen=True)
class Topic:
    """One section of the report. Its texts call places by their names."""

    title: str
    insights: list[Insight]
    tables: list[Table] = field(default_factory=list)
    figures: dict[str, float] = field(default_factory=dict)  # by their names in `study/reference.py`


@dataclass(frozen=True)
class Kill:
    origin: Point  # where the killer last fired
    place: Point
    weapon: str


@dataclass(frozen=True)
class PlaytestOutcome:
    tested: list[Tested]  # the worst first
    measures: dict[str, Estimate]
    matches: int  # behind the measures
    layout: MapLayout
    elites: list[Elite]
    deaths: list[Point]  # samples of where
    visits: list[Point]
    is_by_humans: bool = False  # else `native` and the styles played the ordinary matches, as in release 0.1
    game_hours: float = 0.0
    earlier: list[Tested] | None = None  # of the version before, if there is one
    changes: list[Change] = field(default_factory=list)
    followed: list[Followed] = field(default_factory=list)  # each finding among the earlier
    topics: list[Topic] = field(default_factory=list)
    velocities: list[Point] = field(default_factory=list)  # at the `visits`
    falls: list[Point] = field(default_factory=list)  # the samples of `deaths` that the map caused
    kills: list[Kill] = field(default_factory=list)

    @property
    def findings(self) -> list[Tested]:
        return [one for one in self.tested if one.verdict == "failed"]

    @property
    def undecided(self) -> list[Tested]:
        """The suspicions that are too close to tell, without those whose interval says nothing."""
        return [one for one in self.tested if one.verdict == "undecided" and one.is_telling]
