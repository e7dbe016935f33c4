"""Every installed map in every mode: what bots reach, how often they are stuck, and what baking costs.

For Linux. Each map has a process of its own.
"""

import argparse
import csv
import multiprocessing
import resource
import statistics
import time
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from tables import heading, row

import evoarena
from evoarena.common import cache
from evoarena.compiled.records import as_numpy
from evoarena.sim.engine.arena import EffectKind
from evoarena.sim.engine.entities import entities_in_mode
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import installed_maps, load_level
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.navigation.graph import NOWHERE
from evoarena.sim.rules import load_rules

TRUTH = Path(__file__).with_name("openarena-truth.csv")
MATCHES, SECONDS = 4, 300
IDLER = str(Path(__file__).with_name("idler.bot"))


@dataclass
class Measured:
    name: str
    items: int = 0
    reached: int = 0
    bake: float = 0.0
    reopen: float = 0.0
    megabytes: float = 0.0
    stuck: dict = field(default_factory=dict)  # by mode
    captures: list = field(default_factory=list)  # as red and as blue
    missed: list = field(default_factory=list)  # classes that the game's bots pick up


def opened(name, mode=Mode.DEATHMATCH):
    start = time.process_time()
    return bake_map(load_level(name), load_rules("openarena"), mode), time.process_time() - start


def stuck_share(name, mode):
    played = evoarena.play(["native"] * 4, map=name, mode=mode, matches=MATCHES, seconds=SECONDS, workers=1)
    return sum(player.stuck_seconds for player in played.players) / (4 * played.game_seconds)


def captures(name):
    options = {"map": name, "mode": "ctf", "matches": 1, "seconds": SECONDS, "workers": 1}
    orders = (["flag-runner", IDLER], [IDLER, "flag-runner"])
    return [evoarena.play(bots, **options).players[side].captures for side, bots in enumerate(orders)]


def missed_classes(name):
    """Of those that the rules have. A class that the map hands out counts as reached."""
    with TRUTH.open() as file:
        rows = [one for one in csv.DictReader(file) if name == f"openarena:{one['map']}"]
    if not rows:
        return None
    baked_map, _ = opened(name, Mode.CTF if rows[0]["mode"] == "ctf" else Mode.DEATHMATCH)
    landmarks, effects = as_numpy(baked_map.navigation.graph.landmarks), as_numpy(baked_map.arena.effects)
    types = [
        *landmarks["type"][landmarks["node"] != NOWHERE],
        *effects["index"][effects["kind"] == EffectKind.GIVE],
    ]
    classes = list(baked_map.rules.items)
    taken = {one["name"] for one in rows if one["kind"] == "pickup"} & set(classes)
    return sorted(taken - {classes[index] for index in types})


def measure_baking(name):
    """The stage, its CPU-seconds with no graph in the cache, and the process's peak megabytes."""
    fetch = cache.fetch
    with mock.patch.object(cache, "fetch", lambda kind, key: None if kind == "graphs" else fetch(kind, key)):
        return *opened(name), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(name):
    found = Measured(name)
    baked_map, found.bake, found.megabytes = measure_baking(name)
    found.reopen, found.missed = opened(name)[1], missed_classes(name)
    nodes = as_numpy(baked_map.navigation.graph.landmarks)["node"]
    found.items, found.reached = len(nodes), int((nodes != NOWHERE).sum())
    classes = {one.classname for one in entities_in_mode(baked_map.level, baked_map.rules, Mode.CTF)}
    has_flags = classes >= {"team_ctf_redflag", "team_ctf_blueflag"}
    for mode in ["deathmatch", "team"] + ["ctf"] * has_flags:
        try:
            found.stuck[mode] = stuck_share(name, mode)
        except evoarena.InputError as error:
            print(error)
    found.captures = (captures(name) if "ctf" in found.stuck else [0, 0]) if has_flags else []
    return found


def summarise(maps):
    shares = [one.reached / one.items for one in maps if one.items]
    stuck, flagged = [max(one.stuck.values()) for one in maps], [one for one in maps if one.captures]
    checked = [one for one in maps if one.missed is not None]
    heading(f"Over {len(maps)} maps", "Median", "Worst")
    row("Items reached", f"{statistics.median(shares):.0%}", f"{min(shares):.0%}")
    row("Stuck, in a map's worst mode", f"{statistics.median(stuck):.2%}", f"{max(stuck):.2%}")
    for title, name in (("First bake, s", "bake"), ("Its peak MB", "megabytes"), ("Cached, s", "reopen")):
        values = [getattr(one, name) for one in maps]
        row(title, f"{statistics.median(values):.2f}", f"{max(values):.2f}")
    print(f"\n85% of the items or more: {sum(share >= 0.85 for share in shares)} of {len(shares)} maps")
    captured = sum(all(one.captures) for one in flagged)
    print(f"A lone flag-runner captures for both teams: {captured} of {len(flagged)}")
    print(f"No class of the game's bots missed: {sum(not one.missed for one in checked)} of {len(checked)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=[f"openarena:{name}" for name in installed_maps()])
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    measure("duel")  # so that no map pays for compiling
    heading("Map", "Items", "Bake, s", "MB", "Cached, s", "Stuck", "In teams", "In CTF", "Captures", "Missed")
    maps = []
    with multiprocessing.get_context("fork").Pool(options.workers, maxtasksperchild=1) as pool:
        for one in pool.imap(measure, options.maps):
            costs = f"{one.bake:.1f}", f"{one.megabytes:.0f}", f"{one.reopen:.2f}"
            stuck = (f"{one.stuck[mode]:.2%}" if mode in one.stuck else "" for mode in Mode)
            lists = (", ".join(map(str, values or [])) for values in (one.captures, one.missed))
            row(one.name.removeprefix("openarena:"), f"{one.reached} of {one.items}", *costs, *stuck, *lists)
            maps.append(one)
    summarise(maps)


if __name__ == "__main__":
    main()
