"""Whether playtests find planted flaws and spare their repaired twins, and what they say of real maps."""

import json
import multiprocessing
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from typing import NamedTuple

from commands import measure
from tables import heading, parser_for, row

import evoarena
from evoarena.playtesting.setup import outcome_in
from evoarena.playtesting.styles import ROAMER
from evoarena.search.store import FILE_NAME, RunStore

PLANTED = Path(__file__).with_name("planted")
REAL_MAPS = {"oa_dm1": "deathmatch", "wrackdm17": "deathmatch", "oa_ctf2": "ctf"}


class Flaw(NamedTuple):
    kind: str
    columns: tuple[int, int]  # of the sketch, from 0 at the top left, in which the finding must lie
    rows: tuple[int, int]
    mode: str = "deathmatch"
    map: str | None = None  # if the flaw is in the rules


FLAWS = {
    "side": Flaw("side-advantage", (30, 34), (4, 8), "ctf"),
    "run": Flaw("flag-run", (1, 33), (5, 7), "ctf"),
    "niche": Flaw("camping-spot", (12, 14), (16, 18)),
    "strong-lightning": Flaw("dominant-weapon", (8, 18), (6, 6), map="court"),
    "pen": Flaw("spawn-killing", (2, 6), (1, 1)),
    "closet": Flaw("spawn-advantage", (1, 5), (1, 1)),
    "bridge": Flaw("deadly-fall", (10, 16), (1, 15)),
    "door": Flaw("choke-point", (13, 19), (7, 9)),
    "hall": Flaw("long-sight-line", (1, 37), (1, 7)),
    "maze": Flaw("slow-contact", (0, 32), (0, 46)),
    "wing": Flaw("unused-area", (3, 23), (18, 22)),
}


def kept(options, name, map, **settings):
    """A playtest on the clock is started again if it was stopped, since a pause would shorten it."""
    folder = options.out / name
    if (folder / FILE_NAME).exists():
        with RunStore.open(folder) as store:
            has_ended = outcome_in(store) is not None
        if has_ended:
            return evoarena.resume_playtest(folder)
        shutil.rmtree(folder)
    return evoarena.playtest(map, out=folder, **settings)


def versions(name, flaw):
    """The flawed map and rules, and the twin's."""
    if flaw.map:
        return [(PLANTED / f"{flaw.map}.sketch", rules) for rules in (PLANTED / f"{name}.toml", None)]
    return [(PLANTED / f"{name}{ending}.sketch", None) for ending in ("", "-repaired")]


def is_found(result, flaw, sketch):
    text = sketch.read_text()
    cell, rows = int(re.search(r"cell = (\d+)", text)[1]), len(re.findall(r"^#", text, re.M))
    return any(
        one.kind == flaw.kind
        and flaw.columns[0] <= one.position[0] // cell <= flaw.columns[1]
        and flaw.rows[0] <= rows - 1 - one.position[1] // cell <= flaw.rows[1]
        for one in result.findings
    )


def series(options, name, mode, map, rules):
    return [
        kept(options, f"{name}-{seed}", map, rules=rules, mode=mode, seed=seed, minutes=0.5, workers=1)
        for seed in range(1, options.runs + 1)
    ]


def planted(options):
    """A flawed map and its twin are tested side by side, with one thread each."""
    heading("Flaw", "Kind", "Found", "Game-hours", "Twin's runs with an alarm", "Of kinds")
    for name, flaw in FLAWS.items():
        (sketch, _), _ = pair = versions(name, flaw)
        tagged = zip(("flawed", "twin"), pair, strict=True)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            flawed, twins = pool.starmap(
                series, [(options, f"{name}-{tag}", flaw.mode, *one) for tag, one in tagged]
            )
        found = sum(is_found(one, flaw, sketch) for one in flawed)
        hours = sum(one.game_hours for one in flawed) / len(flawed)
        alarms = ", ".join(sorted({one.kind for twin in twins for one in twin.findings}))
        row(name, f"`{flaw.kind}`", found, f"{hours:.0f}", sum(bool(one.findings) for one in twins), alarms)


def unevolved(options):
    """The flaws that are strategies, without evolution: all that it finds there, of any kind."""
    heading("Flaw", "Findings of `human` alone")
    for name in ("run", "niche", "strong-lightning"):
        (map, rules), _ = versions(name, FLAWS[name])
        given = {"rules": rules, "mode": FLAWS[name].mode, "minutes": 0.5, "evolve": False}
        findings = kept(options, f"{name}-unevolved", map, **given).findings
        row(name, " ".join(f"`{one.kind}`: {one.message}" for one in findings) or "None")


def first_look(options):
    """The seconds from the start of the default command until it has given its five highlights."""
    heading("Map", "Seconds")
    for name, mode in REAL_MAPS.items():
        for _ in ("baking", "timed"):
            with tempfile.TemporaryDirectory() as folder:
                words = [
                    sys.executable,
                    "-m",
                    "evoarena",
                    "playtest",
                    f"openarena:{name}",
                    "--mode",
                    mode,
                    "--out",
                    folder,
                ]
                start = time.monotonic()
                with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as command:
                    next(line for line in command.stderr if "The search for flaws goes on" in line)
                    seconds = time.monotonic() - start
                    command.terminate()
        row(name, f"{seconds:.1f}")


def real(options):
    """A playtest of one minute, as a whole command. The engine is compiled beforehand."""
    evoarena.play(["native", "hunter"], seconds=1)
    heading("Map", "Seconds", "Peak MB", "Game-hours", "Page, kB", "Highlights", "Too close to tell")
    for name, mode in REAL_MAPS.items():
        folder, timing = options.out / name, options.out / f"{name}.json"
        if not timing.exists():
            shutil.rmtree(folder, ignore_errors=True)
            command = f"playtest openarena:{name} --mode {mode} --minutes 1 --out {folder}"
            timing.write_text(json.dumps(measure(command, ".", False)))
        result = evoarena.resume_playtest(folder)
        figures = *json.loads(timing.read_text()), result.game_hours, result.report.stat().st_size / 1000
        doubts = ", ".join(one.kind for one in result.undecided)
        row(name, *(f"{one:.0f}" for one in figures), " ".join(result.highlights), doubts)


def verified(options):
    """Whether the shotgun decides duels on oa_dm1 on the real server too, between otherwise equal bots."""
    bots = options.out / "with.bot", options.out / "without.bot"
    for path, value in zip(bots, (100, 0), strict=True):
        path.write_text(f"{tomllib.loads(ROAMER.file)['tree']}\nvalue the shotgun at {value}%\n")
    found = evoarena.verify(bots, map="openarena:oa_dm1", seconds=90, matches=48)
    print(f"\nThe lead of the side with the shotgun. Real: {found.lead}. Simulated: {found.simulated.lead}")


def main() -> None:
    parts = {part.__name__: part for part in (planted, unevolved, first_look, real, verified)}
    parser = parser_for(__doc__, parts, "playtests")
    parser.set_defaults(runs=5)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
