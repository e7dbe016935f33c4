"""A champion brings its run's skill, rules, mode and map, and its names keep their meaning."""

import json
import shutil
from pathlib import Path

import pytest
from cli.command_line import as_json, call

import evoarena
from evoarena import InputError
from evoarena.envs.game import game_of

TINY = {"population": 4, "generations": 1, "candidates": 1, "test_matches": 2, "champion.matches": 1}
TINY |= {"seconds": 20}
YARD = "S....X....S\n...........\n...........\n.....X.....\n"
RAILGUNS = YARD.replace("\n..", "\n.X", 1)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run():
    Path("yard.sketch").write_text(YARD)
    Path("slow.toml").write_text('extends = "openarena"\nmovement.speed = 211')
    changes = TINY | {"map": "yard.sketch", "rules": "slow.toml", "aim": 0.1}
    return evoarena.evolve(out="run", changes=changes, report=False)


def conditions(result):
    return result.map, result.rules, result.mode


def test_a_folder_a_file_a_copy_and_an_object_all_play_at_home(run):
    Path("elsewhere").mkdir()
    shutil.copy("run/champion.bot", "elsewhere/mine.bot")
    Path("tree.bot").write_text(f'tree = """{run.champion.text}"""\nskill.aim = 0.1')
    Path("hunter.bot").write_text('brain = "hunter"\nskill.aim = 0.1')
    by_hand = evoarena.play(["tree.bot", "hunter.bot"], map="yard.sketch", rules="slow.toml")
    Path("slow.toml").unlink()
    for champion in ("run", "run/champion.bot", "elsewhere/mine.bot", run.champion, "run+none"):
        played = evoarena.play([champion, "hunter"])
        assert (conditions(played), played.digest) == (("yard", "slow", "deathmatch"), by_hand.digest)


def test_the_folder_needs_no_map_file_and_a_copy_says_that_it_does(run):
    shutil.copy("run/champion.bot", "mine.bot")
    Path("yard.sketch").unlink()
    assert evoarena.compare("hunter", "run/champion.bot", matches=2).map == "yard"
    with pytest.raises(InputError, match=r"(?s)mine\.bot: its own map .* --map.*yard\.sketch"):
        evoarena.compare("hunter", "mine.bot")


@pytest.mark.slow
def test_what_the_user_gives_and_then_the_first_champion_hold(run):
    other = evoarena.evolve("team", out="team", changes=TINY | {"map": "training"}, report=False).champion
    assert conditions(evoarena.compare("run", other, matches=2)) == ("yard", "slow", "deathmatch")
    assert conditions(evoarena.rank(["hunter", other, "run"], matches=2)) == ("training", "ut2004", "team")
    assert conditions(evoarena.play(["run"], map="duel")) == ("duel", "slow", "deathmatch")
    assert conditions(evoarena.play(["run"], rules="ut2004")) == ("yard", "ut2004", "deathmatch")
    assert evoarena.play([other] * 3).mode == "deathmatch"
    teams = evoarena.compare(other, "hunter", matches=20, mode="team", team_size=2)
    assert evoarena.compare(other, "hunter", matches=20) == teams


def test_a_flag_champion_plays_for_flags_where_there_are_any():
    evoarena.evolve("ctf", out="run", changes=TINY, report=False)
    assert evoarena.compare("run", "hunter", matches=2).mode == "ctf"
    assert evoarena.compare("run", "hunter", matches=2, map="duel").mode == "deathmatch"


def test_the_output_says_which_conditions_were_used(run):
    done = call("compare", "run/champion.bot", "hunter", "--matches", "2")
    assert "deathmatch on yard under the slow rules" in done.stdout
    assert "an aim of 0.1" in done.stderr
    assert as_json("show", "run")["skill"]["aim"] == 0.1


def test_an_export_has_the_runs_skill_and_speed(run):
    shutil.copy("run/champion.bot", "mine.bot")
    (data,) = evoarena.export("mine.bot", "json")
    assert json.loads(data.read_text())["skill"]["aim"] == 0.1
    evoarena.export("mine.bot", "godot", situations=5)
    assert f"walker.speed = {211 / 32}" in Path("exported/mine_node.gd").read_text("utf-8")


def test_an_environment_and_an_experiment_that_starts_from_it_take_its_conditions(run):
    spec = game_of([None, "run"], {}).spec
    assert (spec.baked_map.level.name, spec.entrants[0].skill.aim) == ("yard", 0.1)
    home = evoarena.evolve(changes=TINY | {"start_from": ["run"]}, report=False).champion.home
    assert (home.level.name, home.rules.movement.speed, home.skill.aim) == ("yard", 211, 0.1)
    Path("own.toml").write_text('map = "duel"\nskill.aim = 0.7\nsearch.start_from = ["run"]')
    home = evoarena.evolve("own.toml", changes=TINY, report=False).champion.home
    assert (home.level.name, home.rules.movement.speed, home.skill.aim) == ("duel", 211, 0.7)


@pytest.mark.slow
@pytest.mark.openarena
@pytest.mark.parametrize(("map", "hosted"), [("openarena:oa_dm3", "oa_dm3"), ("duel", "oa_dm1")])
def test_the_real_game_hosts_as_much_of_a_home_as_it_can(map, hosted):
    evoarena.evolve(out="run", changes=TINY | {"map": map, "rules": "ut2004"}, report=False)
    found = evoarena.verify(["run", "openarena:Beret@4"], seconds=3, matches=1)
    assert conditions(found) == (hosted, "openarena", "deathmatch")
    assert [one.stuck_seconds is None for one in found.players] == [False, True]


def railgun_bot(name, position=""):
    Path("a.bot").write_text(f'map = "yard"\ntree = "goTo({name}, 1)"\n{position}')
    return evoarena.load_bot("a.bot")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sketch", "now"), [(RAILGUNS, 3), (YARD.replace("X", ".", 1), 1)], ids=["added", "removed"]
)
def test_a_name_keeps_meaning_its_item_when_others_come_and_go(sketch, now):
    Path("yard.sketch").write_text(sketch)
    recorded = railgun_bot("WEAPON_RAILGUN_2", "positions.WEAPON_RAILGUN_2 = [352, 32, 15]")
    bots = recorded, railgun_bot(f"WEAPON_RAILGUN_{now}"), evoarena.parse_bot("stay(1)")
    first, second, idle = (evoarena.play([bot], map="yard.sketch", replay="a.html").digest for bot in bots)
    assert first == second != idle


def test_a_bot_whose_item_has_gone_is_refused_and_one_without_positions_gets_a_note(caplog):
    Path("yard.sketch").write_text(RAILGUNS)
    bot = railgun_bot("WEAPON_RAILGUN_2", "positions.WEAPON_RAILGUN_2 = [608, 32, 15]")
    with pytest.raises(InputError, match=r"stood at \(608 32 15\).*nearest of its kind is at \(352 32"):
        evoarena.play([bot], map="yard.sketch")
    evoarena.play([railgun_bot("WEAPON_RAILGUN_2")], map="yard.sketch")
    assert "positions.WEAPON_RAILGUN_2 = [96, 160, 15]" in caplog.text


@pytest.mark.slow
def test_a_champion_and_a_style_record_where_their_items_stood():
    Path("yard.sketch").write_text(RAILGUNS)
    railgun_bot("WEAPON_RAILGUN_2", "positions.WEAPON_RAILGUN_2 = [352, 32, 15]")
    changes = TINY | {
        "map": "yard.sketch",
        "start_from": ["a.bot"],
        "fitness": "-shots",
        "pruning_matches": 0,
    }
    run = evoarena.open_run(evoarena.evolve(changes=changes, report=False))
    assert run.bot(1, 0).positions == (("WEAPON_RAILGUN_3", (352, 32, 15)),)
    styles = [evoarena.load_bot(one.bot) for one in evoarena.playtest("yard.sketch", game_hours=1).styles]
    named = [(bot, name) for bot in styles for name in bot.spots if name.startswith("WEAPON")]
    assert named
    assert all(name in dict(bot.positions) for bot, name in named)


def test_a_weapon_that_the_rules_lack_gets_a_note(caplog):
    bot = evoarena.parse_bot("attackPlayer(nearestEnemy(), hasWeapon(RAILGUN))")
    evoarena.play([bot], seconds=1)
    assert "RAILGUN" not in caplog.text
    evoarena.play([bot], rules="ut2004", seconds=1)
    assert "names RAILGUN, and the ut2004 rules have no such weapon" in caplog.text
