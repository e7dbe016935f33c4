"""Whether `repair` mends the planted flaws, as judged by a playtest of the written file with another seed."""

import shutil
import time
from pathlib import Path

from playtests import FLAWS, kept, versions
from tables import heading, parser_for, row

import evoarena

JUDGE = {"seed": 77, "minutes": 0.25}  # on two cores, as much as found the flaws


def repaired(options, name, playtest, suffix, game_hours=None, judge=JUDGE):
    """A row for one playtest. The playtests are those of `playtests.py planted`, if that has made them."""
    out = options.out / f"{name}-repaired{suffix}"
    out.unlink(missing_ok=True)
    start, result = time.monotonic(), evoarena.repair(playtest.folder, out=out, game_hours=game_hours)
    seconds, left = time.monotonic() - start, playtest.findings
    if result.file:
        shutil.rmtree(options.out / f"{name}-judged", ignore_errors=True)
        left = kept(options, f"{name}-judged", result.file, **judge).findings
    changes = " ".join(dict.fromkeys(one.change for one in result.repairs))
    kinds = ", ".join(sorted({one.kind for one in left}))
    row(
        name, f"{len(result.repairs)} of {len(playtest.findings)}", f"{seconds:.0f}", kinds or "None", changes
    )


def first_playtest(options, name, tag, kind):
    """The first with a finding of that kind, or the first of all for a sound twin."""
    flaw = FLAWS[name]
    map, rules = versions(name, flaw)[tag == "twin"]
    given = {"rules": rules, "mode": flaw.mode, "minutes": 0.5, "workers": 1}
    playtests = (kept(options, f"{name}-{tag}-{seed}", map, seed=seed, **given) for seed in range(1, 6))
    return next(
        one for one in playtests if kind is None or kind in {found.kind for found in one.findings}
    ), rules


def planted(options):
    heading("Flaw", "Findings repaired", "Seconds", "Findings of the judge", "Changes")
    for name in options.only or FLAWS:
        playtest, rules = first_playtest(options, name, "flawed", FLAWS[name].kind)
        repaired(options, name, playtest, ".sketch", judge=JUDGE | {"rules": rules, "mode": FLAWS[name].mode})


def twins(options):
    results = [
        evoarena.repair(
            first_playtest(options, name, "twin", None)[0].folder, out=options.out / f"{name}-twin.sketch"
        )
        for name in FLAWS
    ]
    print(f"\nSound twins that were edited: {sum(bool(one.file) for one in results)} of {len(results)}.")


def real(options):
    """A map of OpenArena's community pack, from its source."""
    heading("Map", "Findings repaired", "Seconds", "Findings of the judge", "Changes")
    playtest = kept(options, options.source.stem, options.source, game_hours=40)
    repaired(
        options, options.source.stem, playtest, ".map", game_hours=200, judge={"seed": 77, "game_hours": 40}
    )


def main() -> None:
    parts = {part.__name__: part for part in (planted, twins, real)}
    parser = parser_for(__doc__, parts, "playtests")
    parser.add_argument("--only", nargs="*", choices=FLAWS)
    parser.add_argument("--source", type=Path, help="for the part real: a .map file, where its editor has it")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    for name in options.parts:
        if name != "real" or options.source:
            parts[name](options)


if __name__ == "__main__":
    main()
