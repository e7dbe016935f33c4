"""The files that a playtest leaves: replays, bots, a point file, and results for a CI server."""

import itertools
import math
from dataclasses import asdict, replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from evoarena.common.ledger import save
from evoarena.common.text import write_file
from evoarena.pages.replay_file import Subject, write_replay
from evoarena.playtesting.findings import kind_of
from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.outcome import PlaytestOutcome, Tested
from evoarena.playtesting.playtest_map import PlaytestMap
from evoarena.playtesting.point_files import crosses
from evoarena.playtesting.results import Playtest
from evoarena.search.store.jobs import REPORT_FILE
from evoarena.sim.bots.bot import bot_file_text

_MARGIN = 200.0  # u about a finding that its replay shows
_FARTHEST = 500.0  # u from its mark, beyond which a finding's extent need not be in view
_HEADROOM = 110.0  # u over it, above which the map is cut away
_STEEP = 1.2  # radians by which the camera looks down, so that no wall is in the way


def write_files(result: Playtest, outcome: PlaytestOutcome, playtest_map: PlaytestMap) -> Playtest:
    """Write the replays, bots and point files. Gives the result with the name that its point file got.

    A bot or a replay that is there already is left alone: its owner may have edited it, and a later engine
    would not play the same match.
    """
    for finding, one in zip(result.findings, outcome.findings, strict=True):
        if not finding.replay.exists():
            lineup = one.scene.seating
            for player in (lineup.first, lineup.second):
                playtest_map.baked_map.name_points(player.bot(playtest_map).spots)
            back = f"{REPORT_FILE}#{finding.replay.stem}"
            subject = Subject(
                f"{one.sentence} {one.cause}".strip(), finding.place, one.position, asdict(one.extent), back
            )
            write_replay(
                finding.replay,
                lineup.spec(playtest_map),
                opening_of_replay(one),
                f"{result.map}: {one.sentence}",
                subject,
            )
        if not finding.bot.exists():
            write_bot(finding.bot, one.player, playtest_map, one.sentence)
    for style, elite in zip(result.styles, outcome.elites, strict=True):
        if not style.bot.exists():
            write_bot(style.bot, elite.player, playtest_map, f"It {elite.summary}.")
    if not result.point_file:
        return result
    text = crosses(playtest_map.baked_map.level, (finding.position for finding in result.findings))
    save(result.point_file.with_suffix(".lin"), text)
    return replace(result, point_file=save(result.point_file, text))


def opening_of_replay(finding: Tested) -> str:
    """The end of a link to the finding's moment: from above its place, with all that takes part in view."""
    link = f"t={finding.scene.time:g}&player={finding.scene.seat + 1}"
    if kind_of(finding).is_of_whole_map:
        return f"{link}&camera=top"
    near = [centre for centre in finding.extent.centres if math.dist(centre, finding.position) < _FARTHEST]
    lines = finding.extent.lines if not finding.scene.in_view else []
    points = np.array([finding.position, *finding.scene.in_view, *near, *itertools.chain(*lines)])
    low, high = points.min(axis=0), points.max(axis=0)
    middle, span = (
        ",".join(f"{x:.0f}" for x in (low + high) / 2),
        max(np.linalg.norm(high - low) / 2 + _MARGIN, 2 * _MARGIN),
    )
    return f"{link}&camera=orbit&at={middle}&span={span:.0f}&pitch={_STEEP}&cut={high[2] + _HEADROOM:.0f}"


def write_bot(path: Path, player: PlaytestBot, playtest_map: PlaytestMap, remark: str) -> None:
    bot = player.bot(playtest_map).with_positions(playtest_map.baked_map.compiled_map.positions)
    write_file(path, f"# {_plain(remark)}\n{bot_file_text(bot)}")


def write_junit(path: Path, result: Playtest) -> None:
    """Write the verdicts on the expectations as JUnit XML. What is undecided counts as skipped."""
    suite, name = ElementTree.Element("testsuite"), _plain(result.map)

    def add(title: str, tag: str, message: str) -> None:
        case = ElementTree.SubElement(suite, "testcase", classname=name, name=_plain(title))
        if tag == "system-out":
            ElementTree.SubElement(case, tag).text = _plain(message)
        else:
            ElementTree.SubElement(case, tag, message=_plain(message))

    if not result.is_playable:
        add("bots can play the map", "error", " ".join(one.message for one in result.problems))
    for check in result.checks:
        tag = {"passed": "system-out", "failed": "failure", "undecided": "skipped"}[check.verdict]
        add(check.expectation, tag, ("Undecided. " if tag == "skipped" else "") + check.message)
    counted = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    suite.attrib = {"name": f"playtest {name}"} | {
        key: str(len(suite.findall(tag))) for key, tag in counted.items()
    }
    ElementTree.indent(suite)
    write_file(path, ElementTree.tostring(suite, "utf-8", xml_declaration=True) + b"\n")


def _plain(text: str) -> str:
    """The text on one line, and without what XML forbids."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
