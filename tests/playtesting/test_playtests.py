"""Playtests as their users run them."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from cli.command_line import as_json, call

import evoarena
from evoarena.common.statistics import Estimate
from evoarena.playtesting.setup import finished_in
from evoarena.sim.rules import load_rules

QUICK = ["--no-evolve", "--game-hours", "8"]
ROOM = "S..B..S\n.#...#.\n...A...\n"


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    return evoarena.playtest("pitfall", game_hours=25, out=tmp_path_factory.mktemp("playtest") / "run")


def essence(result):
    findings = [(one.message, one.position, one.low, one.high) for one in result.findings]
    return findings, result.measures, result.game_hours, [(s.bot.name, s.strength) for s in result.styles]


def test_a_finding_has_its_size_bot_replay_and_point(done):
    (finding,) = done.findings
    assert finding.limit < finding.low < finding.size < finding.high
    assert evoarena.play([finding.bot, "hunter"], map="pitfall", matches=5).players[0].damage_dealt > 0
    assert finding.replay.stat().st_size > 10_000
    first = done.point_file.read_text().splitlines()[0]
    assert [float(one) for one in first.split()] == pytest.approx(finding.position, abs=0.01)


def test_a_finding_and_the_five_highlights_name_places_that_are_listed(done):
    (finding,), places = done.findings, {one.name: one for one in done.places}
    assert places[finding.place].kind == "hazard"
    assert re.match(r"Of 80 who died here, .*knocked off by a shot.* The worst edge is", finding.cause)
    assert len(set(done.highlights)) == 5
    assert finding.place in done.highlights[0]
    assert places["the heavy armour"].position[:2] == (912, 720)


def test_a_first_report_comes_before_the_search_for_exploits():
    def stop_at_the_first_look(step):
        if step.report:
            seen.append((step.done, step.highlights, step.report.read_text("utf-8")))
            raise KeyboardInterrupt

    seen = []
    with pytest.raises(KeyboardInterrupt):
        evoarena.playtest("pitfall", game_hours=100, progress=stop_at_the_first_look)
    ((share, highlights, page),) = seen
    assert (share < 0.12, len(highlights), "The search for flaws goes on" in page) == (True, 5, True)


def test_what_is_undecided_is_left_out_if_its_interval_says_nothing(done):
    outcome = finished_in(done.folder)[1]
    sizes = Estimate(0.4, 0.0, 0.9), Estimate(0.12, 0.08, 0.2)
    wide, narrow = (replace(outcome.tested[0], verdict="undecided", size=size) for size in sizes)
    assert replace(outcome, tested=[wide, narrow]).undecided == [narrow]


def test_the_archive_has_many_bots_that_play(done):
    assert len({one.bot.name for one in done.styles}) == len(done.styles) >= 4
    played = evoarena.play([one.bot for one in done.styles[:6]], map="pitfall", matches=3)
    assert all(one.damage_dealt > 0 for one in played.players)


@pytest.mark.slow
def test_an_interrupted_playtest_resumes_to_the_same_result_on_one_thread(done):
    def interrupt(progress):
        if progress.done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        evoarena.playtest("pitfall", game_hours=25, out="run", progress=interrupt)
    assert "evoarena resume run" in call("opponents", "run", code=2).stderr
    assert essence(evoarena.resume_playtest("run", workers=1)) == essence(done)


@pytest.mark.slow
def test_resume_writes_lost_files_again_and_leaves_an_edited_bot(done):
    shutil.copytree(done.folder, "copy")
    Path("copy/report.html").unlink()
    Path("copy/finding-1.bot").write_text("stay(1)")
    assert as_json("resume", "copy")["findings"][0]["message"] == done.findings[0].message
    assert Path("copy/report.html").exists()
    assert Path("copy/finding-1.bot").read_text() == "stay(1)"


@pytest.mark.slow
def test_a_playtest_gives_opponents_that_win_their_shares_there_and_play_elsewhere(done):
    made = as_json("opponents", done.folder, "--wins", "30%,60%", "--against", "hunter", "--out", "bots")
    for one, wanted in zip(made["opponents"], (0.3, 0.6), strict=True):
        score = evoarena.compare(one["file"], "hunter", map="pitfall", matches=600).score
        assert score == pytest.approx(wanted, abs=0.08)
        assert evoarena.play([one["file"], "hunter"], map="foundry", matches=5).players[0].frags > 0


@pytest.mark.slow
def test_a_budget_in_minutes_ends_with_rising_progress():
    seen = []
    evoarena.playtest("pitfall", minutes=0.01, evolve=False, progress=seen.append)
    shares = [one.done for one in seen]
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "code", "tag"),
    [
        ('map_deaths = "over 10%"', 0, "system-out"),
        ('findings = "none"', 1, "failure"),
        ('map_deaths = "under 33%"', 3, "skipped"),
    ],
)
def test_each_verdict_has_its_exit_code_and_junit_element(line, code, tag):
    Path("e.toml").write_bytes(f"\ufeff\r\n{line}\r\n".encode())
    call("playtest", "pitfall", *QUICK, "--expect", "e.toml", "--junit", "r.xml", code=code)
    assert [one.tag for one in ElementTree.parse("r.xml").find("testcase")] == [tag]


def test_a_wrong_expectation_is_refused_before_anything_is_played():
    Path("e.toml").write_text('red_wins = "45-55%"')
    assert "e.toml, line 1" in call("playtest", "pitfall", "--expect", "e.toml", code=2).stderr
    assert not Path("runs").exists()


def test_an_unplayable_map_gives_its_problems_and_no_statistics():
    Path("apart.sketch").write_text("S..#..S")
    Path("e.toml").write_text('findings = "none"')
    result = as_json("playtest", "apart.sketch", "--expect", "e.toml", "--junit", "r.xml", code=1)
    assert result["problems"]
    assert (result["is_playable"], result["measures"], result["run"]) == (False, {}, None)
    assert ElementTree.parse("r.xml").getroot().get("errors") == "1"


@pytest.mark.slow
def test_an_item_out_of_reach_is_named_and_the_playtest_goes_on():
    Path("a.sketch").write_text(ROOM + "#######\n...X...")
    result = as_json("playtest", "a.sketch", *QUICK)
    assert "weapon_railgun" in result["problems"][0]["message"]
    assert result["measures"]["frags_a_minute"]["low"] > 0


@pytest.mark.slow
def test_a_change_of_rules_moves_its_measure_and_no_change_moves_none():
    Path("a.sketch").write_text(ROOM)
    Path("weak.toml").write_text('extends = "openarena"\nweapons.shotgun.damage = 3')
    given = {"game_hours": 12, "evolve": False}
    changes = evoarena.playtest("a.sketch", rules="weak.toml", before_rules="openarena", **given).changes
    assert next(one for one in changes if one.measure == "kills.shotgun").high < 0
    same = evoarena.playtest("pitfall", before="pitfall", **given)
    assert {one.after - one.before for one in same.changes} == {0}
    assert {one.fate for one in same.earlier} == {"stays"}


def test_tuning_writes_a_rule_file_with_a_value_from_the_range():
    Path("a.sketch").write_text(ROOM)
    want, vary = {"kills.shotgun": "under 35%"}, {"weapons.shotgun.damage": (1, 5)}
    tuned = evoarena.tune_rules("a.sketch", want, vary, game_hours=2)
    assert 1 <= load_rules(str(tuned.rules)).weapons["shotgun"].damage <= 5


@pytest.mark.slow
def test_tuned_rules_meet_the_aim_in_a_playtest():
    Path("a.sketch").write_text(ROOM)
    aim = ["--want", "kills.shotgun=under 35%", "--vary", "weapons.shotgun.damage=1..10"]
    aim += ["--want", "frags_a_minute=over 1"]
    tuned = as_json("tune-rules", "a.sketch", *aim, "--game-hours", "90")
    assert [one["verdict"] for one in (*tuned["before"], *tuned["checks"])] == ["failed", *["passed"] * 3]
    assert (
        as_json("playtest", "a.sketch", *QUICK, "--rules", "tuned.toml")["measures"]["kills.shotgun"]["value"]
        < 0.35
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("playtest pitfall --players 17", "number of players"),
        ("playtest pitfall --players 3 --mode team", "even number"),
        ("playtest pitfall --minutes nan", "Give more than 0"),
        ("playtest pitfall --junit r.xml", "Give expectations too"),
        ("tune-rules pitfall --want map_deaths=0-5% --vary weapons.railgun.damag=1..2", "railgun.damage"),
        ("tune-rules pitfall --want map_deaths=0-5% --vary weapons.railgun.damage=9..2", "smaller number"),
    ],
)
def test_bad_input_is_refused_with_a_remedy(arguments, message):
    assert re.search(message, call(*arguments.split(), code=2).stderr)


def test_a_later_format_is_refused(done):
    from evoarena.playtesting.setup import Setup
    from evoarena.search.store import RunStore

    with RunStore.open(done.folder) as store:
        kept = Setup.kept_in(store).attachments()
    kept["playtest"] = json.dumps(json.loads(kept["playtest"]) | {"version": 2}).encode()
    with RunStore.create(Path("later"), kept):
        pass
    assert "version" in call("resume", "later", code=2).stderr
