"""Whether exported brains and whole bots play as they do in the simulator, in every language."""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from tables import heading, row

import evoarena

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from exporting import ports

PRESETS = ["deathmatch", "ctf", "deathmatch-joint", "dodge"]
COMMANDS = 25_000  # of each whole bot
FILES = ["benchmarks/kadlec.bot", "benchmarks/rocketeer.bot", "examples/godot/fighter.bot"]


def champions(options):
    """Runs that are already under --out are used as they are."""
    for preset in PRESETS:
        if not (options.out / preset).exists():
            changes = {"generations": options.generations}
            evoarena.evolve(preset, out=options.out / preset, changes=changes, report=False, workers=1)
    return [*(options.out / preset for preset in PRESETS), *FILES, "flag-runner"]


def write_all(options, folder):
    """Gives the stems of the bots' files."""
    bots, met, stems = ports.random_bots(options.trees, options.seed), Counter(), []
    for bot, recording in ports.shared_situations(bots, options.situations):
        stems.append(ports.write(folder, bot, recording))
        met["have a spike"] += any(node.name == "spike" for node in bot.brain.walk())
        met["meet an absent object"] += "=-" in recording
        met["change their action"] += (
            len({line.split()[1] for line in recording.split("\n") if "=" in line}) > 1
        )
    sizes = sorted(bot.nodes for bot in bots)
    print(
        f"{len(bots)} trees of {sizes[0]} to {sizes[-1]} nodes (median {sizes[len(sizes) // 2]}): {dict(met)}"
    )
    for champion in champions(options):
        files = evoarena.export(
            champion, "python", folder / f"bot-{len(stems)}", situations=options.situations
        )
        recording = next(path for path in files if path.suffix == ".txt").read_text()
        stems.append(ports.write(folder, evoarena.load_bot(champion), recording))
    return stems


def brains(options, folder):
    stems, is_wrong = write_all(options, folder), False
    heading("Target", "Bots", "Situations", "That differ", "Seconds")
    for target in options.targets:
        started = time.monotonic()
        found = dict(zip(stems, map(ports.verdict, ports.checks(target, folder, stems)), strict=True))
        checked, wrong = map(sum, zip(*found.values(), strict=True))
        culprits = "".join(f" {stem}" for stem, (_, count) in found.items() if count)
        row(target, len(found), f"{checked:,}", f"{wrong}{culprits}", round(time.monotonic() - started))
        is_wrong |= wrong > 0
    return is_wrong


def whole(options, folder):
    """A decision is two commands. Its CPU time includes reading the recording and comparing with it."""
    bots, is_wrong = ports.whole_bots(), False
    for name, (bot, map, mode) in bots.items():
        ports.write_whole(folder, replace(bot, name=name), map, mode, COMMANDS, options.targets)
    heading("Target", *(f"{name}: verdict, microseconds a decision" for name in bots))
    for target in options.targets:
        cells = []
        for name in bots:
            done, started = ports.whole_check(target, folder, name, seconds=600), sum(os.times()[2:4])
            ports.run(folder, *done.args, seconds=600)  # again, without the compiler
            cost = (sum(os.times()[2:4]) - started) * 2e6 / COMMANDS
            cells.append(f"{done.stdout.splitlines()[-1]}, {cost:.1f}")
            is_wrong |= done.returncode != 0
        row(target, *cells)
    return is_wrong


def main():
    parts = {"brains": brains, "whole": whole}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--targets", nargs="+", default=list(ports.TOOLS))
    parser.add_argument("--trees", type=int, default=200)
    parser.add_argument("--situations", type=int, default=10_000, help="for each brain")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--generations", type=int, default=10, help="of the champions' runs")
    parser.add_argument("--out", type=Path, default=Path("runs/benchmark-exports"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return max(int(parts[name](options, Path(folder))) for name in options.parts)


if __name__ == "__main__":
    sys.exit(main())
