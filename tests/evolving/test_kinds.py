"""A new kind of experiment is one module, `duellist.py`, and one entry in `KINDS`."""

import ast
from pathlib import Path

from cli.command_line import as_json, call
from evolving.duellist import Duellist

import evoarena
from evoarena.evolving import kinds

TINY = {"population": 4, "generations": 1, "seconds": 15, "candidates": 1, "test_matches": 4}


def test_a_kind_in_one_module_can_be_set_up_evolved_resumed_reported_and_played(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(kinds.KINDS, "duellist", Duellist)
    call("init", "mine.toml", "--preset", "duellist")
    first = evoarena.evolve("mine.toml", out="run", changes=TINY, report=False)
    assert "hunter: score" in call("resume", "run", "--generations", 2).stdout
    page = Path("run/report.html").read_text("utf-8")
    assert first.brain == "duellist" and "evoarena evolve duellist" in page and "Where it plays" in page
    assert as_json("play", "run", "hunter")["players"][0]["bot"] == "run"


def test_only_the_kinds_themselves_import_a_kind():
    package = Path(kinds.__file__).parent
    imported = {
        (path.name, node.module)
        for path in package.parents[1].rglob("*.py")
        if package not in path.parents
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith(f"{kinds.__name__}.")
    }
    others = {name for name, module in imported if module != f"{kinds.__name__}.base"}
    assert others == {"extend.py"}  # which keeps a plugin's statistic from taking a team's name
