"""The commands that the docs show are run at a small size, and the scripts that they name are started."""

import contextlib
import os
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
from cli.command_line import call
from games.hosting import hosted
from games.stand_in import StandIn, serving
from maps.editor_support import written
from rig import Rig
from sandbox import HUNTER, baked_map_of
from typer.testing import CliRunner

import evoarena
from evoarena.cli import app
from evoarena.papers import reproducing
from evoarena.playtesting import watching
from evoarena.sim.maps import load_level
from evoarena.sim.maps.mesh.godot import find_godot

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SHOWN = re.compile(r"^(?: {4,}|```sh\n)evoarena (.*)", re.M)
SCRIPTS = re.findall(
    r"^ {4}python ((?:benchmarks|fuzz)/\S+)((?: [a-z_]+)*)",
    "".join(page.read_text("utf-8") for page in PAGES),
    re.M,
)

TINY = {"population": 4, "generations": 1, "candidates": 1, "test_matches": 8, "champion.matches": 1}
SMALLER = {
    "evolve": [word for key, value in TINY.items() for word in ("--set", f"{key}={value}")] + ["--no-report"],
    "resume": ["--generations", "2", "--no-report"],
    "compare": ["--matches", "2"],
    "rank": ["--matches", "2"],
    "verify": ["--matches", "1", "--seconds", "3"],
    "playtest": ["--game-hours", "0.2", "--no-evolve"],
    "repair": ["--game-hours", "0.2"],
    "tune-rules": ["--game-hours", "0.2"],
    "connect": ["--seconds", "2"],
    "reproduce": ["--quick"],
    "bench": ["--rounds", "1"],
}
EXIT_CODES = {  # of a line with this option; every other line must end with 0
    "--expect": [3],  # under --no-evolve no exploits are sought, so `findings = "none"` stays undecided
    "--want": [1, 3],  # so few matches find no values that surely meet the aim
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """What the docs suppose a user to have."""
    folder = tmp_path_factory.mktemp("home")
    shutil.copytree(ROOT / "examples", folder / "examples", ignore=shutil.ignore_patterns("bot"))
    (folder / "maps").mkdir()
    (folder / "levels").mkdir()
    shutil.copy(ROOT / "examples/godot/level.tscn", folder / "levels/yard.tscn")
    for name in ("mymap.map", "new.map", "yard.map", "maps/yard.map"):
        (folder / name).write_text(written(load_level("joust"), "valve"))
    for name, text in {
        "maps/yard-expect.toml": 'findings = "none"',
        "sweep.toml": 'extends = "deathmatch"\nsweep.seeds = 2',
        "mine.bot": "wanderAround(1)",
        "old.toml": 'extends = "openarena"',
        "new.toml": 'extends = "openarena"\nweapons.railgun.damage = 70',
    }.items():
        (folder / name).write_text(text)
    evoarena.playtest(folder / "mymap.map", out=folder / "runs/playtest-old-1", game_hours=0.2, evolve=False)
    for name in ("runs/deathmatch-duel-1", "one", "other"):
        evoarena.evolve(out=folder / name, changes=TINY, report=False)
    return folder


@contextlib.contextmanager
def with_own_peers(words, folder):
    """The words, with the address of a server or a cluster that the test has started."""
    with contextlib.ExitStack() as started:
        if "gamebots" in words:
            address = started.enter_context(serving(StandIn(baked_map_of("training", "ut2004"), HUNTER, 9)))
        elif "--server" in words:
            address = started.enter_context(hosted()).address
        elif "--scheduler" in words:
            rig = started.enter_context(Rig(folder))
            rig.add_workers("one")
            address = rig.address
        before = ["", *words[:-1]]
        yield [
            address if flag in ("--server", "--scheduler") else one
            for flag, one in zip(before, words, strict=True)
        ]


@pytest.mark.slow
@pytest.mark.openarena
@pytest.mark.parametrize(
    "page", [page for page in PAGES if SHOWN.search(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_the_commands_of_a_page_work(home, page, monkeypatch, tmp_path_factory):
    if page.name in ("export.md", "meshes.md") and not find_godot():
        pytest.skip("Godot 4 is not installed")
    if page.name == "export.md":  # the example's judge is started by that name
        (programs := tmp_path_factory.mktemp("programs")).joinpath("godot").symlink_to(find_godot())
        monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)
    monkeypatch.setattr(watching, "saves", lambda *_: [None])  # or --watch would wait for ever
    monkeypatch.setattr("evoarena.difficulty.opponents._SECONDS", 2)
    monkeypatch.chdir(
        shutil.copytree(home, tmp_path_factory.mktemp("page") / "home")
    )  # none relies on another
    monkeypatch.setattr(reproducing, "STUDIES", {"deathmatch": reproducing.STUDIES["deathmatch"]})
    monkeypatch.setattr(reproducing, "CLAIMS", reproducing.CLAIMS[:2])
    for line in SHOWN.findall(page.read_text("utf-8")):
        words = shlex.split(line, comments=True)
        name, *rest = words[2:] if words[0] == "--plugin" else words
        is_match = name == "evolve" and (rest[0] == "sweep.toml" or not rest[0].endswith(".toml"))
        words += SMALLER.get(name, []) + ["--set", "seconds=3"] * is_match
        if words[0] == "--plugin":  # which would stay in this process
            call(*words)
            continue
        with with_own_peers(words, tmp_path_factory.mktemp("peers")) as words:
            done = CliRunner().invoke(app, words, catch_exceptions=False)
        expected = next((code for option, code in EXIT_CODES.items() if option in words), [0])
        assert done.exit_code in expected, f"{line}\n{done.output}"


@pytest.mark.parametrize(("script", "parts"), SCRIPTS)
def test_a_script_of_many_minutes_loads_and_has_the_parts_that_are_named(script, parts, monkeypatch):
    monkeypatch.syspath_prepend((ROOT / script).parent)
    assert set(parts.split()) <= runpy.run_path(str(ROOT / script)).keys()


@pytest.mark.slow
def test_the_benchmark_of_parameters_can_read_a_bots_mind(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    script = runpy.run_path(str(ROOT / "benchmarks/parameters.py"))
    baked_map = script["bake_map"](*script["load_place"]("foundry", None), script["Mode"].TEAM)
    short, long = (script["observe"](baked_map, "hunt_time", seconds, 1) for seconds in (0, 15))
    assert short < long
