"""The thesis's figure 8.1: does the game's speed change how an outside bot fares against a built-in one?"""

import argparse
import itertools
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

from tables import difference, estimate, heading, row

import evoarena
from evoarena.games.openarena import numbers
from evoarena.games.openarena.log import tallies_in
from evoarena.games.openarena.server import LOOPBACK, Server
from evoarena.sim.engine.rulebook import TICK, Mode
from evoarena.sim.rules import load_rules

MAP, SECONDS, CAPTURE = "oa_ctf2", 120, 5  # a frag is one point, as in the thesis


def on_the_clock(speed, seed):
    """The server does not wait for our bot. The game's bot joins when ours has."""
    lines = []
    with (
        Server(MAP, {"g_gametype": numbers.GAME_TYPES[Mode.CTF]}, {}) as server,
        ThreadPoolExecutor() as pool,
    ):
        options = {
            "server": f"{LOOPBACK}:{server.address[1]}",
            "team": "red",
            "seconds": SECONDS,
            "seed": seed,
        }
        visit = pool.submit(evoarena.connect, ["native"], **options)
        due, joining = time.monotonic(), "addbot Beret 4 blue 0"
        while not visit.done():
            is_time = joining and any(line.startswith("ClientBegin: 0") for line in lines)
            server.step(joining if is_time else "")
            joining = "" if is_time else joining
            lines += server.output()
            due = max(due + TICK / speed, time.monotonic())
            time.sleep(max(due - time.monotonic(), 0))
        visit.result()
    ours, theirs = tallies_in(lines, {0: 0, 1: 1}, load_rules("openarena"))
    return int(ours["frags"] - theirs["frags"] + CAPTURE * (ours["captures"] - theirs["captures"]))


def in_lockstep(seed):
    bots = ["native", "openarena:Beret@4"]
    ours, theirs = evoarena.verify(
        bots, map=f"openarena:{MAP}", mode="ctf", seconds=SECONDS, matches=1, seed=seed
    ).players
    return ours.frags - theirs.frags + CAPTURE * (ours.captures - theirs.captures)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=24)
    seeds = range(parser.parse_args().matches)
    found = {"As fast as both can, in lockstep": list(map(in_lockstep, seeds))}
    for speed, at_once in ((1, 8), (2, 4)):
        with ProcessPoolExecutor(at_once) as pool:
            found[f"{speed} times real time"] = list(pool.map(on_the_clock, itertools.repeat(speed), seeds))
    heading("Speed", "Our points less theirs", "Lowest", "Less that in real time")
    for title, leads in found.items():
        row(title, estimate(leads, 1), min(leads), difference(leads, found["1 times real time"], 1))


if __name__ == "__main__":
    main()
