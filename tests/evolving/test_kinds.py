"""A new kind of experiment is one module, `duellist.py`, and one entry in `KINDS`."""

import ast
from pathlib import Path

from evolving.duellist import Duellist

import evoarena
from evoarena.evolving import kinds
from evoarena.evolving.template import write_experiment

TINY = {"population": 4, "generations": 1, "seconds": 15, "candidates": 1, "test_matches": 4}


def test_a_kind_in_one_module_can_be_set_up_evolved_resumed_reported_and_played(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(kinds.KINDS, "duellist", Duellist)
    write_experiment(Path("mine.toml"), "duellist", None)
    first = evoarena.evolve("mine.toml", out="run", changes=TINY, report=False)
    page = evoarena.resume("run", generations=2).report.read_text("utf-8")
    assert "hunter: score" in page and "Where it plays" in page and "evoarena evolve duellist" in page
    assert first.brain == "duellist" and evoarena.load_bot("run").home.map == "duel"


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
