"""The files that a playtest leaves: replays, bots, a point file, and results for a CI server."""

from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from evoarena.common.ledger import save
from evoarena.common.text import write_file
from evoarena.pages.replay_file import write_replay
from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.outcome import PlaytestOutcome
from evoarena.playtesting.playtest_map import PlaytestMap
from evoarena.playtesting.point_files import crosses
from evoarena.playtesting.results import Playtest
from evoarena.sim.bots.bot import bot_file_text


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
            opening = f"t={one.scene.time:g}&player={one.scene.seat + 1}&camera=follow"
            write_replay(finding.replay, lineup.spec(playtest_map), opening, f"{result.map}: {one.sentence}")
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
