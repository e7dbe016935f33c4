"""What `export` writes, and what it refuses."""

import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from cli.command_line import as_json, call

import evoarena
from evoarena import InputError, export
from evoarena.exporting.exports import FORMATS
from evoarena.exporting.folder import LEDGER
from evoarena.exporting.naming import stem_of
from evoarena.sim.bots.mind import Mind, NodeState
from evoarena.trees import Node, literal

ROOT = Path(__file__).parents[2]
KADLEC, RUNS = ROOT / "benchmarks/kadlec.bot", ROOT / "tests/formats/version-1"
SVG = "{http://www.w3.org/2000/svg}"


def texts(paths):
    return {path.name: path.read_text("utf-8") for path in paths if path.suffix != ".bin"}


def names(paths):
    return [path.name for path in paths]


def test_the_command_lists_the_files_that_it_wrote(tmp_path):
    files = as_json("export", KADLEC, "--to", "c", "--out", tmp_path / "new/folder")["files"]
    assert names(map(Path, files)) == [
        f"kadlec_{end}" for end in ("brain.h", "brain.c", "c.md", "bot.h", "bot.c", "bot_c.md")
    ]
    assert all(Path(file).stat().st_size for file in files)
    assert "Did you mean 'csharp'?" in call("export", KADLEC, "--to", "c-sharp", code=2, cwd=tmp_path).stderr


def test_a_name_replaces_the_bot_s_own_in_files_and_types(tmp_path):
    code = texts(export(KADLEC, "csharp", tmp_path, name="night_guard"))
    assert all(re.match("NightGuard|night_guard_", name) for name in code)
    assert "namespace NightGuardBot" in code["NightGuardBrain.cs"]
    assert not any("kadlec" in text.lower() for text in code.values())


def test_the_code_has_only_what_the_bot_uses(tmp_path):
    code = texts(export(KADLEC, "lua", tmp_path))["kadlec_brain.lua"]
    asked = re.findall(r"senses:(\w+)", code)
    assert sorted(asked) == ["has_loaded_weapon", "nearest_enemy", "nearest_health", "see_any_enemy"]
    assert sorted(re.findall(r"local function (\w+)", code)) == [
        "attack",
        "doing",
        "highest_activation",
        "upon",
    ]
    assert "  -- It fetches the nearest health.\n" in code
    assert len(code.splitlines()) < 70


def test_the_page_has_the_senses_actions_and_skill_of_this_bot(tmp_path):
    bot = evoarena.parse_bot(
        'tree = "holdPlace(PLACE_SPAWN_2, distanceTo(enemy()))"\n[skill]\nreaction = 0.35'
    )
    page = texts(export(bot, "csharp", tmp_path))["bot_csharp.md"]
    senses = ["Named(spot)", "NearestEnemy()", "DistanceTo(place)"]
    assert re.findall(r"^\| `(.*?)`", page, re.M) == [*senses, "BotAction.Stay", "BotAction.Hold"]
    assert all(part in page for part in ("0.35 s", "`PLACE_SPAWN_2`", "2 atan(d / 500) / pi"))


def test_a_tree_as_json_is_nested_lists(tmp_path):
    data = json.loads(export(f"{KADLEC}+sidestep", "json", tmp_path)[0].read_text())
    assert (data["version"], data["dodger"], data["skill"]["aim"]) == (1, {"sidestep": True}, 0.5)
    assert data["tree"][2] == ["attackPlayer", ["nearestEnemy"], ["*", 0.65, ["seeAnyEnemy"]]]


def test_a_team_of_native_as_json_has_each_members_parameters(tmp_path):
    text = 'brain = "native"\n[members.1]\nhelp_distance = 7\n[members.2]\nconfidence = 0.25'
    data = json.loads(export(evoarena.parse_bot(text), "json", tmp_path)[0].read_text())
    assert [(one["help_distance"], one["confidence"]) for one in data["members"]] == [(7, 0), (1200, 0.25)]
    assert data["parameters"]["help_distance"]["unit"] == "units"


def test_pictures_show_every_node(tmp_path):
    dot, svg = (export(KADLEC, to, tmp_path)[0].read_text() for to in ("dot", "svg"))
    labels = ["highestActivation", "pickHealth", "nearestHealth()", "1 -", "seeAnyEnemy()", "attackPlayer"]
    labels += ["nearestEnemy()", "*", "0.65", "seeAnyEnemy()"]
    assert re.findall(r'label="(.*?)"', dot) == labels
    assert re.findall(r"n0 -> n(\d+)", dot) == ["1", "5"]
    assert sorted(one.text for one in ElementTree.fromstring(svg).iter(f"{SVG}text")) == sorted(labels)


def test_of_a_hand_written_brain_with_a_network_the_network_is_written(tmp_path, caplog):
    bot = RUNS / "dodge.bot"
    code = texts(export(bot, "python", tmp_path))["dodge_brain.py"]
    assert "def dodge(" in code and "def decide(" not in code
    assert "only its dodging network is written" in caplog.text
    assert 'label="heading"' in texts(export(bot, "dot", tmp_path))["dodge_dodger.dot"]
    assert ">heading<" in texts(export(bot, "svg", tmp_path))["dodge_dodger.svg"]


def test_a_tree_of_your_own_game_can_only_be_drawn(tmp_path):
    bot = evoarena.Language("hop(Number) -> Move").parse("hop(0.5)")
    assert 'label="hop"' in export(bot, "dot", tmp_path)[0].read_text()
    with pytest.raises(InputError, match="game of your own, and cannot be written as lua"):
        export(bot, "lua", tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "to", "options", "message"),
    [
        ("hunter", "c", {}, "'hunter' is hand-written, and cannot be written as c. Export a tree"),
        ("hunter", "json", {}, "'hunter' is hand-written"),
        ("native", "lua", {}, "'native' is hand-written.* Export its parameters to json"),
        ("native", "svg", {}, "cannot be written as svg"),
        (RUNS / "dodge.bot", "godot", {}, "cannot be written as godot"),
        ("flag-runner", "python", {"name": "my bot"}, "Give a letter, and then letters"),
        ("openarena:sarge", "json", {}, "one of OpenArena's own bots"),
        ("flag-runner", "svg", {"situations": 5}, "Only code can be checked"),
        ("flag-runner", "c", {"situations": -1}, "Give 0 to 100,000"),
        ("flag-runner", "c", {"map": "joust"}, "only says where situations are recorded"),
        (
            "stay(hasWeapon(FLAK_CANNON))",
            "c",
            {"situations": 5},
            "names FLAK_CANNON.* Give rules that have it",
        ),
        (
            "goTo(PLACE_SPAWN_99, 1)",
            "c",
            {"situations": 5},
            "PLACE_SPAWN_99, which the map duel does not have",
        ),
        ('map = "mine"\ntree = "goTo(PLACE_SPAWN_1, 1)"', "c", {"situations": 5}, "Give that map"),
        ('weapons = ["épée"]\ntree = "stay(hasWeapon(ÉPÉE))"', "c", {}, "the node 'ÉPÉE' cannot be written"),
    ],
)
def test_what_cannot_be_exported_is_refused_and_nothing_is_written(bot, to, options, message, tmp_path):
    with pytest.raises(InputError, match=message):
        export(evoarena.parse_bot(bot) if "(" in str(bot) else bot, to, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_a_function_that_no_target_can_express_is_refused_by_name(define, tmp_path):
    @define("counted")
    def counted(mind: Mind, state: NodeState, x: float) -> float:
        return x

    @define("summed")
    def summed(x: float) -> float:
        while x > 1:
            x /= 2
        return x

    @define("isEnemy")
    def is_enemy(mind: Mind) -> float:
        return 1.0

    refusals = {
        "stay(counted(1))": "the node 'counted' cannot be written as code, since it works on a Mind",
        "stay(summed(1))": "the node 'summed' cannot be written as code, since it uses `while x > 1:`",
        "attackPlayer(nearestMate(), isEnemy())": "two different senses called 'isEnemy'",
    }
    for tree, message in refusals.items():
        with pytest.raises(InputError, match=message):
            export(evoarena.parse_bot(tree), "c", tmp_path)


def test_a_tree_that_leaves_no_room_for_a_recording_is_refused(tmp_path):
    leaves = [f"stay({number})" for number in range(84)] + ["attackPlayer(enemy(), 0)"]
    while leaves[1:]:
        leaves = [*leaves[2:], f"highestActivation({leaves[0]}, {leaves[1]})"]
    with pytest.raises(InputError, match="too large to be recorded"):
        export(evoarena.parse_bot(leaves[0]), "c", tmp_path, situations=1)


@pytest.mark.slow
def test_a_weapon_of_your_own_rules_is_recorded_by_its_name(tmp_path):
    rules = re.search(r"^```rules\n(.*?)^```", (ROOT / "docs/rules.md").read_text("utf-8"), re.M | re.S)[1]
    (tmp_path / "own.toml").write_text(rules)
    (tmp_path / "archer.bot").write_text("attackWith(enemy(), CROSSBOW, 0.3, 1)")
    files = export(tmp_path / "archer.bot", "lua", tmp_path, situations=200, rules=tmp_path / "own.toml")
    assert "decide ATTACK player1 1 CROSSBOW 300 " in texts(files)["archer_situations.txt"]


@pytest.mark.slow
def test_a_run_can_be_recorded_and_a_tree_gets_a_mode_that_suits_it(tmp_path):
    shutil.copytree(RUNS / "deathmatch", tmp_path / "run")
    assert (
        texts(export(tmp_path / "run", "lua", tmp_path, situations=7))["run_situations.txt"].count("decide")
        == 7
    )
    for options, base in (({}, "place0"), ({"mode": "deathmatch"}, "-")):
        files = export("flag-runner", "lua", tmp_path, situations=1, **options)
        assert f"teamFlagBase(MINE)={base} " in texts(files)["flag_runner_situations.txt"]


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("runs/ctf-1/", "ctf_1"),
        ("C:\\bots\\Über Bot.BOT", "uber_bot"),
        ("mine.bot+runs/legs", "mine"),
        ("c++/mine.bot", "mine"),
        ("007.bot", "bot_007"),
        ("../..", "bot"),
        ("機器人.bot", "bot"),
        ("a" * 500, "a" * 32),
    ],
)
def test_files_are_named_after_the_bot(name, stem):
    assert stem_of(name) == stem


@pytest.mark.parametrize("to", FORMATS)
def test_a_hostile_name_or_map_changes_nothing_but_the_stem(to, tmp_path):
    tree, attack = evoarena.load_bot(KADLEC).brain, '*/\n"]];<x/>\r\\'
    plain = texts(export(evoarena.Bot("evil_x", tree), to, tmp_path / "plain"))
    hostile = texts(export(evoarena.Bot('../"\n*]]EVIL(<x>)--\0', tree, map=attack), to, tmp_path / "out"))
    if to == "json":
        assert json.loads(hostile["evil_x.json"])["map"] == attack
    else:
        assert hostile == plain


@pytest.mark.parametrize("to", FORMATS)
def test_a_hostile_weapon_is_refused_in_code_and_escaped_elsewhere(to, tmp_path):
    weapon = 'X"); EVIL(<B>&\\'
    bot = evoarena.Bot(
        "bot", Node("attackWith", (Node("nearestEnemy"), Node(weapon), literal(1), literal(1)))
    )
    if to == "json":
        assert json.loads(export(bot, to, tmp_path)[0].read_text())["tree"][2] == [weapon]
    elif to == "svg":
        assert weapon in [one.text for one in ElementTree.parse(export(bot, to, tmp_path)[0]).iter()]
    elif to == "dot":
        assert r'[label="X\"); EVIL(<B>&amp;\\", ' in export(bot, to, tmp_path)[0].read_text()
    else:
        with pytest.raises(InputError, match=re.escape(f"the node {weapon!r} cannot be written")):
            export(bot, to, tmp_path)


def test_an_export_replaces_its_own_files_but_not_edited_ones(tmp_path):
    brain, page, *_ = export(evoarena.parse_bot("stay(1)"), "lua", tmp_path)
    brain.write_bytes(brain.read_bytes().replace(b"\n", b"\r\n"))
    export(evoarena.parse_bot("turnLeft(1)"), "lua", tmp_path)
    assert "TURN_LEFT" in brain.read_text()
    page.write_text("my notes")
    with pytest.raises(InputError, match=r"has bot_lua\.md with changes.*--overwrite"):
        export(evoarena.parse_bot("wanderAround(1)"), "lua", tmp_path)
    assert page.read_text() == "my notes" and "TURN_LEFT" in brain.read_text()
    export(evoarena.parse_bot("wanderAround(1)"), "lua", tmp_path, overwrite=True)
    assert "WANDER" in page.read_text()


@pytest.mark.parametrize("ledger", ["", "[]", '{"version": 1, "files": 5}'])
def test_a_damaged_ledger_vouches_for_nothing(ledger, tmp_path):
    export(evoarena.parse_bot("stay(1)"), "dot", tmp_path)
    (tmp_path / LEDGER).write_text(ledger)
    with pytest.raises(InputError, match="with changes"):
        export(evoarena.parse_bot("stay(0.5)"), "dot", tmp_path)


def test_a_file_in_the_folders_place_is_refused(tmp_path):
    (tmp_path / "out").write_text("")
    with pytest.raises(InputError, match=r"out: cannot be written to .* Choose another folder"):
        export(KADLEC, "dot", tmp_path / "out")


def test_the_docs_show_real_code(tmp_path):
    (shown,) = re.findall(r"^```lua\n(.*?)^```", (ROOT / "docs/export.md").read_text("utf-8"), re.M | re.S)
    assert shown in export(KADLEC, "lua", tmp_path)[0].read_text()
