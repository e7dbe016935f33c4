"""What a playtest hands to its caller."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from evoarena.api.folders import REPORT_FILE
from evoarena.api.linting import in_file
from evoarena.api.playtests.setup import Setup
from evoarena.maps.level import Point, Problem
from evoarena.playtesting.expectations import Check, Expectation, checked, evidence
from evoarena.playtesting.outcome import GRAVE, Change, Estimate, Kind, Outcome, Tested

STYLES_FOLDER = "styles"

_SAME_PLACE = 400.0  # u


@dataclass(frozen=True)
class Suspicion:
    kind: Kind
    severity: Literal["error", "warning"]
    message: str
    position: Point  # in the coordinates of the map's own file
    size: float  # a share, but seconds for `slow-contact`
    low: float
    high: float
    limit: float
    evidence: str  # those three in words


@dataclass(frozen=True)
class Finding(Suspicion):
    vanishes_at: list[float]  # other aims
    replay: Path
    bot: Path


@dataclass(frozen=True)
class Fate:
    """Of a finding of the version before."""

    kind: Kind
    message: str
    position: Point
    fate: Literal["gone", "stays", "undecided"]


@dataclass(frozen=True)
class StyleFile:
    bot: Path
    summary: str
    strength: float


@dataclass(frozen=True)
class Playtest:
    """On a map that bots cannot play, there are only `problems`."""

    map: str
    is_playable: bool
    problems: list[Problem]
    folder: Path | None = None
    report: Path | None = None
    point_file: Path | None = None
    game_hours: float = 0.0
    findings: list[Finding] = field(default_factory=list)  # the worst first
    undecided: list[Suspicion] = field(default_factory=list)
    measures: dict[str, Estimate] = field(default_factory=dict)
    styles: list[StyleFile] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    earlier: list[Fate] = field(default_factory=list)


def result_of(folder: Path, setup: Setup, outcome: Outcome, expectations: list[Expectation]) -> Playtest:
    def suspicion(one: Tested) -> Suspicion:
        severity: Literal["error", "warning"] = "error" if one.kind in GRAVE else "warning"
        place, size = in_file(level, one.position), one.size
        return Suspicion(
            one.kind, severity, one.sentence, place, size.value, size.low, size.high, one.limit, evidence(one)
        )

    level = setup.place[0]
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
        map=level.name,
        is_playable=True,
        problems=setup.brief.problems,
        folder=folder,
        report=folder / REPORT_FILE,
        point_file=folder / "findings.pts" if findings else None,
        game_hours=outcome.game_hours,
        findings=findings,
        undecided=[suspicion(one) for one in outcome.tested if one.verdict == "undecided"],
        measures=outcome.measures,
        styles=[StyleFile(styles / f"{one.name}.bot", one.summary, one.strength) for one in outcome.elites],
        checks=[checked(one, outcome, setup.brief.problems) for one in expectations],
        changes=outcome.changes,
        earlier=[
            Fate(one.kind, one.sentence, in_file(level, one.position), _fate(one, outcome))
            for one in outcome.earlier or ()
            if one.verdict == "failed"
        ],
    )


def _fate(old: Tested, outcome: Outcome) -> Literal["gone", "stays", "undecided"]:
    is_anywhere = old.kind in ("dominant-weapon", "slow-contact", "long-sight-line")
    verdicts = {
        one.verdict
        for one in outcome.tested
        if one.kind == old.kind and (is_anywhere or math.dist(one.position, old.position) < _SAME_PLACE)
    }
    return "stays" if "failed" in verdicts else "undecided" if "undecided" in verdicts else "gone"
