"""The example game, with bots exported into a copy of it. `benchmarks/godot.py` plays it at full size."""

import re
import shutil
from pathlib import Path

from exporting import ports

import evoarena
from evoarena.sim.maps.mesh.godot import find_godot

EXAMPLE = Path(__file__).parents[2] / "examples/godot"
RULES = EXAMPLE / "example.toml"
_TOTALS = "frags", "deaths", "pickups", "captures", "score"


def copied_to(folder):
    return Path(shutil.copytree(EXAMPLE, folder, ignore=shutil.ignore_patterns("bot", ".godot")))


def add(game, bot, name):
    evoarena.export(bot, "godot", game / "bot", name=name, rules=RULES)


def run(game, *arguments, seconds=120):
    start = find_godot(), "--headless", "--fixed-fps", "60", "--path", "."
    done = ports.run(game, *start, *arguments, seconds=seconds)
    assert done.returncode == 0 and not re.search("ERROR|WARNING", done.stderr), done.stderr
    return done.stdout


def play(game, bot, rival, **options):
    """For each match, the totals of the bot and those of its rival."""
    words = [f"--{name}={value}" for name, value in ({"bot": bot, "rival": rival} | options).items()]
    lines = re.findall(r"^[01] \w+: (.*)", run(game, "--", *words, seconds=600), re.M)
    totals = [dict(zip(_TOTALS, map(int, re.findall(r"-?\d+", line)), strict=True)) for line in lines]
    return list(zip(totals[::2], totals[1::2], strict=True))
