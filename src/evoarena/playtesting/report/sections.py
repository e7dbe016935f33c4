"""The sections of a playtest's report that follow its findings."""

from collections.abc import Iterator

from evoarena.common.wording import capitalised, place_text
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.exploits import ExploitKind
from evoarena.playtesting.findings import kind_of
from evoarena.playtesting.findings.causes import SPOT
from evoarena.playtesting.measures import (
    MEANINGS,
    OTHER_KILLS,
    SPAWNS_IN_SIGHT,
    figure_and_interval,
    interval_text,
)
from evoarena.playtesting.outcome import Extent, Insight, PlaytestOutcome, Row, Table, Tested, Topic
from evoarena.playtesting.playtest_map import words
from evoarena.playtesting.playtester import MATCH_SECONDS
from evoarena.playtesting.results import STYLES_FOLDER, Playtest
from evoarena.playtesting.study import openings
from evoarena.playtesting.wording import VERDICTS, change_text, fate_text
from evoarena.sim.maps.level import Point

_VERDICTS = {"failed": "a finding", "undecided": "too close to tell", "passed": "held in check"}


def sections_of(result: Playtest, outcome: PlaytestOutcome, playtest_map: AnalysedMap) -> Iterator[Topic]:
    def at(text: str, position: Point) -> Insight:
        return Insight(text, 0, Extent([playtest_map.baked_map.level.in_map(position)], SPOT))

    if result.checks:
        rows = [Row([one.expectation, VERDICTS[one.verdict], one.message]) for one in result.checks]
        yield Topic("Expectations", [], [Table("", ["Expected", "Verdict", "Measured"], rows)])
    if result.changes:
        moved = [Insight(change_text(one), 0) for one in result.changes if one.is_clear]
        text = (
            f"Both versions were played on the same seeds. Of {len(result.changes)} measures, {len(moved)} "
            "moved beyond noise."
        )
        yield Topic(
            "Since the version before",
            [*(at(fate_text(one), one.position) for one in result.earlier), Insight(text, 0), *moved],
        )
    if result.problems:
        wheres = (
            playtest_map.places.where(playtest_map.baked_map.level.in_map(one.position))
            for one in result.problems
        )
        problems = [
            at(f"{capitalised(where)} {place_text(one.position)}: {one.message}", one.position)
            for one, where in zip(result.problems, wheres, strict=True)
        ]
        yield Topic(
            "What map check says", [*problems, Insight("The figures leave out what bots cannot reach.", 0)]
        )
    yield from outcome.topics or filter(None, [openings.of_map(playtest_map)])  # release 0.1 kept no topics
    if result.styles:
        yield _plans(result, outcome)
    yield _measures(outcome, playtest_map)


def _plans(result: Playtest, outcome: PlaytestOutcome) -> Topic:
    """Each trick with the one strength that was tested, and the files of all kinds of player."""
    tested = dict[tuple[str, int], Tested]()
    for one in outcome.tested:
        if isinstance(kind := kind_of(one), ExploitKind):
            tested.setdefault((one.kind, one.scene.seating.side * (None not in kind.sides)), one)
    rows = [
        Row(
            [one.sentence, interval_text(one.size, True), _VERDICTS[one.verdict]],
            Extent([one.position], SPOT, one.extent.lines),
        )
        for one in tested.values()
    ]
    files = [Row([one.bot.name, one.summary]) for one in result.styles]
    tables = [
        Table("", ["The best bot of each plan", "Interval", ""], rows, "Draws are left out."),
        Table(
            "Kinds of player",
            ["File", "It"],
            files,
            f"The folder {STYLES_FOLDER} has the best bot of each manner of play.",
        ),
    ]
    return Topic("Ways to win", [], [one for one in tables if one.rows])


def _measures(outcome: PlaytestOutcome, playtest_map: AnalysedMap) -> Topic:
    meanings = MEANINGS | {
        OTHER_KILLS: "Frags by no weapon",
        SPAWNS_IN_SIGHT: "Pairs of spawn points in sight",
    }
    for name in playtest_map.weapon_names:
        meanings |= {
            f"kills.{name}": f"Frags by {words(name)}",
            f"use.{name}": f"Firing time by {words(name)}",
        }
    for item in playtest_map.majors:
        meanings[f"taken.{playtest_map.item_names[item].lower()}"] = (
            f"Matches in which {playtest_map.item_name(item)} is taken"
        )
    rows = [
        Row([meanings.get(name, ""), figure_and_interval(name, size), name])
        for name, size in outcome.measures.items()
    ]
    who = "human, a model of casual players" if outcome.is_by_humans else "native and any strong styles"
    note = (
        f"From {outcome.matches:,} matches of {who}, of {MATCH_SECONDS:g} s each. All brackets hold 95% "
        "intervals."
    )
    return Topic(
        "Measures", [], [Table("All measures", ["", "Measured", "Name in expectations"], rows, note)]
    )
