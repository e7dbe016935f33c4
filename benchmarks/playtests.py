"""Whether playtests find planted flaws and spare their repaired twins, and what they say of real maps."""

import json
import multiprocessing
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from commands import measure
from tables import heading, parser_for, row

import evoarena
from evoarena.search.store import FILE_NAME

PLANTED = Path(__file__).with_name("planted")
REAL_MAPS = ["oa_dm1", "aggressor", "wrackdm17"]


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
    if (folder / "report.html").exists():
        return evoarena.resume_playtest(folder)
    if (folder / FILE_NAME).exists():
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


def series(options, name, mode, map, rules, workers=1):
    return [
        kept(options, f"{name}-{seed}", map, rules=rules, mode=mode, seed=seed, minutes=0.5, workers=workers)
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


def again(options):
    """The flaws that one thread sometimes misses, with all cores."""
    heading("Flaw", "Found", "Game-hours")
    for name in ("niche", "closet", "hall"):
        (sketch, rules), _ = versions(name, flaw := FLAWS[name])
        runs = series(options, f"{name}-again", flaw.mode, sketch, rules, workers=None)
        hours = sum(one.game_hours for one in runs) / len(runs)
        row(name, sum(is_found(one, flaw, sketch) for one in runs), f"{hours:.0f}")


def unevolved(options):
    """The flaws that are strategies, without evolution: all that it finds there, of any kind."""
    heading("Flaw", "Findings of `human` alone")
    for name in ("run", "niche", "strong-lightning"):
        (map, rules), _ = versions(name, FLAWS[name])
        given = {"rules": rules, "mode": FLAWS[name].mode, "minutes": 0.5, "evolve": False}
        findings = kept(options, f"{name}-unevolved", map, **given).findings
        row(name, " ".join(f"`{one.kind}`: {one.message}" for one in findings) or "None")


def real(options):
    """The default playtest, as a whole command. The engine is compiled beforehand."""
    evoarena.play(["native", "hunter"], seconds=1)
    heading("Map", "Seconds", "Peak MB", "Game-hours", "Findings", "Too close to tell")
    for name in REAL_MAPS:
        folder, timing = options.out / name, options.out / f"{name}.json"
        if not timing.exists():
            shutil.rmtree(folder, ignore_errors=True)
            timing.write_text(json.dumps(measure(f"playtest openarena:{name} --out {folder}", ".", False)))
        result = evoarena.resume_playtest(folder)
        findings = " ".join(f"{one.message} {one.evidence}" for one in result.findings)
        figures = (f"{one:.0f}" for one in (*json.loads(timing.read_text()), result.game_hours))
        row(name, *figures, findings, ", ".join(one.kind for one in result.undecided))


def verified(options):
    """The best camper with a shotgun that `real` evolved on the first map, on the real server."""
    camper = options.out / REAL_MAPS[0] / "styles" / "still-close-fierce-shotgun.bot"
    found = evoarena.verify([camper, "native"], map=f"openarena:{REAL_MAPS[0]}", seconds=90, matches=16)
    print(f"\nIts lead over `native`. Real: {found.lead}. Simulated: {found.simulated.lead}")


def main() -> None:
    parts = {part.__name__: part for part in (planted, again, unevolved, real, verified)}
    parser = parser_for(__doc__, parts, "playtests")
    parser.set_defaults(runs=5)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
