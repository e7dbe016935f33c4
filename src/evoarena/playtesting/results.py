"""What a playtest hands to its caller."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from evoarena.common.statistics import Estimate
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.earlier_findings import fate_of
from evoarena.playtesting.expectations import Check, Expectation, checked, evidence
from evoarena.playtesting.findings import kind_of, kinds_sought
from evoarena.playtesting.map_check import item_counts, left_out_by
from evoarena.playtesting.outcome import Change, FateName, Followed, Insight, PlaytestOutcome, Tested
from evoarena.playtesting.places import WHOLE_MAP, Place, in_file
from evoarena.playtesting.setup import Coverage, Setup
from evoarena.playtesting.study import HIGHLIGHTS, highlights_of
from evoarena.search.store.jobs import REPORT_FILE
from evoarena.sim.maps.level import LeftOut, Point, Problem

STYLES_FOLDER = "styles"

_FINDINGS_HIGHLIGHTED = 2


@dataclass(frozen=True)
class Suspicion:
    """A flaw that was tested for, with its size and interval."""

    kind: str
    severity: Literal["error", "warning"]
    message: str
    cause: str
    place: str  # the name of one of the playtest's `places`, or "the whole map"
    position: Point  # in the coordinates of the map's own file
    size: float  # a share, or seconds where the message says so
    low: float
    high: float
    limit: float
    evidence: str  # those three in words


@dataclass(frozen=True)
class Finding(Suspicion):
    """A flaw whose whole interval lies beyond its limit."""

    vanishes_at: list[float]  # other aims
    replay: Path
    bot: Path


@dataclass(frozen=True)
class Fate:
    """What became of a finding of the version before."""

    kind: str
    message: str
    place: str
    position: Point  # in the present version
    fate: FateName


@dataclass(frozen=True)
class StyleFile:
    """The bot file of an evolved style."""

    bot: Path
    summary: str
    strength: float


@dataclass(frozen=True)
class Playtest:
    """The result of a playtest. On a map that bots cannot play, the fields after `problems` are empty."""

    left_out: list[LeftOut]  # what bears on play, and is missing from the matches
    items: int  # with those that are left out
    reachable_items: int
    map: str
    dialect: str | None
    is_playable: bool
    problems: list[Problem]
    folder: Path | None = None
    report: Path | None = None
    point_file: Path | None = None
    game_hours: float = 0.0
    highlights: list[str] = field(default_factory=list)  # the five things that are most worth knowing
    findings: list[Finding] = field(default_factory=list)  # the worst first
    undecided: list[Suspicion] = field(default_factory=list)  # the likeliest first
    places: list[Place] = field(default_factory=list)
    measures: dict[str, Estimate] = field(default_factory=dict)
    styles: list[StyleFile] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    earlier: list[Fate] = field(default_factory=list)


def result_of(
    folder: Path,
    setup: Setup,
    outcome: PlaytestOutcome,
    playtest_map: AnalysedMap,
    expectations: list[Expectation],
) -> Playtest:
    def suspicion(one: Tested) -> Suspicion:
        severity: Literal["error", "warning"] = "error" if kind_of(one).is_grave else "warning"
        cause = one.cause or "The release that made this playtest kept no causes."
        where = place_name(one, one.position, playtest_map), level.in_file(one.position)
        size = one.size
        return Suspicion(
            one.kind,
            severity,
            one.sentence,
            cause,
            *where,
            size.value,
            size.low,
            size.high,
            one.limit,
            evidence(one),
        )

    level, request = setup.place[0], setup.request
    coverage = request.coverage or _coverage_of(playtest_map)
    earlier = [one for one in outcome.earlier or () if one.verdict == "failed"]
    followed = outcome.followed or [_by_kind(one, outcome, playtest_map, request.evolves) for one in earlier]
    findings = [
        Finding(
            **vars(suspicion(one)),
            vanishes_at=one.vanishes_at,
            replay=folder / f"finding-{number}.html",
            bot=folder / f"finding-{number}.bot",
        )
        for number, one in enumerate(outcome.findings, start=1)
    ]
    styles = folder / STYLES_FOLDER
    return Playtest(
        **vars(coverage),
        map=level.name,
        dialect=request.dialect,
        is_playable=True,
        problems=request.problems,
        folder=folder,
        report=folder / REPORT_FILE,
        point_file=folder / "findings.pts" if findings else None,
        game_hours=outcome.game_hours,
        findings=findings,
        highlights=[one.text for one in opening_of(outcome, playtest_map)],
        undecided=list(map(suspicion, outcome.undecided)),
        places=in_file(playtest_map.places.listed, playtest_map),
        measures=outcome.measures,
        styles=[StyleFile(styles / f"{one.name}.bot", one.summary, one.strength) for one in outcome.elites],
        checks=[
            checked(one, outcome, request.problems, coverage.left_out, request.evolves)
            for one in expectations
        ],
        changes=outcome.changes,
        earlier=[
            Fate(
                one.kind,
                one.sentence,
                place_name(one, now.position, playtest_map),
                level.in_file(now.position),
                now.fate,
            )
            for one, now in zip(earlier, followed, strict=True)
        ],
    )


def place_name(finding: Tested, position: Point, playtest_map: AnalysedMap) -> str:
    kind = kind_of(finding)
    return WHOLE_MAP if kind.is_of_whole_map else kind.place_of(playtest_map, position).name


def opening_of(outcome: PlaytestOutcome, playtest_map: AnalysedMap) -> list[Insight]:
    """The five things that are most worth knowing. The worst findings come first."""
    worst = list({one.kind: one for one in reversed(outcome.findings)}.values())
    flaws = [_as_insight(one, playtest_map) for one in outcome.findings if one in worst][
        :_FINDINGS_HIGHLIGHTED
    ]
    told = {kind_of(one).figure for one in outcome.findings} - {""}
    others = (one for one in highlights_of(outcome.topics) if one.figure not in told)
    return [*flaws, *others][:HIGHLIGHTS]


def _as_insight(finding: Tested, playtest_map: AnalysedMap) -> Insight:
    place, sentence = at_place(place_name(finding, finding.position, playtest_map)), finding.sentence
    return Insight(f"A flaw {place}: {sentence[:1].lower()}{sentence[1:]}", 0, finding.extent)


def at_place(name: str) -> str:
    return f"of {name}" if name == WHOLE_MAP else f"at {name}"


def _coverage_of(playtest_map: AnalysedMap) -> Coverage:
    """The coverage of a playtest of release 0.1, from the map that it kept."""
    compiled_map = playtest_map.baked_map.compiled_map
    left_out = left_out_by(compiled_map.problems)
    return Coverage(left_out, *item_counts(compiled_map, playtest_map.baked_map.navigation, left_out))


def _by_kind(old: Tested, outcome: PlaytestOutcome, playtest_map: AnalysedMap, evolves: bool) -> Followed:
    """A finding's fate in a playtest of release 0.1, which did not test it again at its place."""
    alike = [one for one in outcome.tested if one.kind == old.kind]
    return Followed(fate_of(old, alike, kinds_sought(playtest_map, evolves)), old.position)
