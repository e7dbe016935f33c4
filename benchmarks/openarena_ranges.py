"""Measure how OpenArena's own maps play, and write the table that playtests compare a map with.

It leaves out the community pack, and any map of which bots reach under four fifths of the items.
"""

import argparse
import csv
import json
import multiprocessing
import re
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np

import evoarena
from evoarena.contests.maps import load_place
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.match_log import Log, logged
from evoarena.playtesting.playtester import EVEN, ORDINARY, Journal, Playtester
from evoarena.playtesting.study import topics_of
from evoarena.playtesting.study.matches import StudiedMatches
from evoarena.playtesting.study.reference import FIGURES, INTENDED, RANGES_FILE, Range
from evoarena.search.workers import Threads
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import installed_maps
from evoarena.sim.maps.loading import compiled_file
from evoarena.sim.match.preparing import bake_map

PLAYERS = {Mode.DEATHMATCH: (2, 4, 8, 16), Mode.TEAM: (4, 16), Mode.CTF: (2, 4, 8, 16)}
MATCHES = {2: 128, 4: 48, 8: 16, 16: 6}  # of each trial


def arenas():
    """For each map of the game's menus: whether it is for flags, and its players. Later archives overrule."""
    found, installed = {}, {name.removeprefix("openarena:") for name in installed_maps()}
    for path in sorted(compiled_file("openarena:oa_dm1").parent.glob("pak*.pk3")):
        with zipfile.ZipFile(path) as archive:
            scripts = [
                name for name in archive.namelist() if re.fullmatch(r"scripts/(arenas\.txt|.*\.arena)", name)
            ]
            for block in re.findall(
                r"\{(.*?)\}", " ".join(archive.read(name).decode("latin-1") for name in scripts), re.S
            ):
                keys = dict(re.findall(r'(\w+)\s+"([^"]*)"', block))
                if (name := keys.get("map", "").lower()) in installed:
                    found[name] = (
                        "ctf" in re.findall(r"\w+", keys.get("type", "")),
                        len(keys.get("bots", "").split()) + 1,
                    )
    return found


def figures_on(baked_map, players):
    playtest_map = AnalysedMap(baked_map, players)
    with Threads(1) as workers:
        playtester = Playtester(playtest_map, Journal(None, 1, True, None), workers, 1, 0.5)
        numbers = range(MATCHES[players])
        logs = [
            Log.joined(logged(playtest_map, (playtester.lineup(trial, at), at)) for at in numbers)
            for trial in (ORDINARY, EVEN)
        ]
    return {
        name: x
        for topic in topics_of(StudiedMatches(playtest_map, *logs))
        for name, x in topic.figures.items()
    }


def measured(name, has_flags, folder):
    """A map's figures by mode and number of players. They are kept, so that a stopped run goes on."""
    if not (path := folder / f"{name}.json").exists():
        modes, found = [Mode.CTF] if has_flags else [Mode.DEATHMATCH, Mode.TEAM], {}
        check = evoarena.check_map(f"openarena:{name}", mode=modes[0])
        for mode in modes if check.is_playable and check.reachable_items >= 0.8 * check.items else ():
            baked_map = bake_map(*load_place(f"openarena:{name}", None), mode)
            found[mode] = {players: figures_on(baked_map, players) for players in PLAYERS[mode]}
        path.write_text(json.dumps(found))
    return json.loads(path.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("runs/benchmark-ranges"))
    (folder := parser.parse_args().out).mkdir(parents=True, exist_ok=True)
    listed, values = arenas(), defaultdict(list)
    evoarena.play(["native", "hunter"], seconds=1)
    with multiprocessing.get_context("spawn").Pool() as pool:
        results = pool.starmap(measured, [(name, flags, folder) for name, (flags, _) in listed.items()], 1)
    for (_, intended), modes in zip(listed.values(), results, strict=True):
        for mode, counts in modes.items():
            for players, figures in counts.items():
                for figure in figures.keys() & FIGURES:
                    values[mode, int(players), figure].append(figures[figure])
        if intended > 1 and (counts := modes.get(Mode.DEATHMATCH)):
            paces = [one["frags_each"] for one in counts.values()]
            pace = np.interp(np.log(intended), np.log(list(map(int, counts))), paces)
            values[Mode.DEATHMATCH, INTENDED, "frags_each"].append(pace)
    with RANGES_FILE.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["mode", "players", "figure", "maps", *Range._fields])
        for key, own in sorted(values.items()):
            if len(own) >= 10:
                writer.writerow(
                    [*key, len(own), *(f"{x:.3g}" for x in np.quantile(own, (0, 0.1, 0.5, 0.9, 1)))]
                )
    print(f"{sum(map(bool, results))} of {len(listed)} maps are in {RANGES_FILE.name}.")


if __name__ == "__main__":
    main()
