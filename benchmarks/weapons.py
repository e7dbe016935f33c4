"""Does `native` choose well among the weapons of a rule set?

In a bare hall, a bot with every weapon meets one with a single weapon, until the first death. Both start at
rest, face to face and without armour. The first holds the weapon that it carries when it knows of no enemy.
If it chooses well, no score is much below 0.5. A second row gives it only the weapon that it chose, already
drawn, which tells a bad choice from the cost of changing weapons. Ordinary matches follow.
"""

import argparse
from collections import Counter
from dataclasses import replace

from tables import estimate, heading, row

import evoarena
from evoarena.compiled.vectors import Vec
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import TICK_MS, Mode
from evoarena.sim.engine.world import EventKind
from evoarena.sim.maps import parse_sketch
from evoarena.sim.match.playing import Entrant, Match, MatchSpec
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import load_rules
from evoarena.sim.rules.units import METRE

HALL = "\n".join(["S" + "." * 38 + "S"] + ["." * 40] * 6)  # 80 m by 14 m
MIDDLE = Vec(1280, 224, 0.125)
RANGES = (4, 15, 50)  # m
SECONDS = 20  # after which a duel is drawn
NATIVE = evoarena.load_bot("native")


def fight(baked_map, metres, arsenals, seed, seconds=SECONDS):
    """The match at its first death. An arsenal lists weapons by number, with the one in hand first."""
    entrants = tuple(
        Entrant(NATIVE, who, Skill(), (MIDDLE - look * (metres * METRE / 2), look))
        for who, look in enumerate([Vec(1, 0, 0), Vec(-1, 0, 0)][: len(arsenals)])
    )
    with baked_map.borrow_routes() as routes:
        match = Match(MatchSpec(baked_map, entrants, seed, seconds, log_size=4000), routes)
        for who, weapons in enumerate(arsenals):
            player, memory = match.world.players[who], match.state.seats[who].mind.memory
            inventory, player.protected_until = player.inventory, 0
            inventory.armour, inventory.owned = 0, sum(1 << weapon for weapon in set(weapons))
            inventory.weapon, memory.intent = weapons[0], replace(memory.intent, weapon=weapons[0])
            for weapon in weapons:
                inventory.ammo[weapon] = baked_map.rulebook.weapons[weapon].max_ammo
        match.advance(seconds * 1000 // TICK_MS, until_death_of=range(len(arsenals)))
    return match


def duel(baked_map, metres, mine, weapon, seed):
    """My score against the single weapon, and the weapon that I first fired, if any. Seats alternate."""
    me = seed % 2
    events = fight(baked_map, metres, [[weapon], mine] if me else [mine, [weapon]], seed).result().events
    dead = events[events["kind"] == EventKind.DEATH]["subject"]
    shots = events[(events["kind"] == EventKind.SHOT) & (events["actor"] == me)]["detail"]
    return 0.5 + ((1 - me in dead) - (me in dead)) / 2, shots[:1].tolist()


def duels(rules, count):
    baked_map = bake_map(parse_sketch(HALL, "hall"), load_rules(rules), Mode.DEATHMATCH)
    names = list(baked_map.rules.weapons)
    weapons = range(len(names))
    carried = fight(baked_map, 0, [weapons], 1, seconds=3).world.players[0].inventory.weapon

    def against_each(metres, mine):
        results = [
            [duel(baked_map, metres, mine, weapon, seed) for seed in range(count)] for weapon in weapons
        ]
        cells = [estimate([score for score, _ in some], 2) for some in results]
        return cells, Counter(weapon for some in results for _, first in some for weapon in first)

    print(f"Scores against each single weapon, in {count} duels. With no enemy it carries: {names[carried]}.")
    heading("Range", "Has", "Fires first", *names)
    for metres in RANGES:
        cells, firsts = against_each(metres, [carried, *weapons])
        shares = [f"{names[weapon]} {times / firsts.total():.0%}" for weapon, times in firsts.most_common(2)]
        row(f"{metres} m", "all", ", ".join(shares), *cells)
        for chosen, _ in firsts.most_common(1):
            row(f"{metres} m", names[chosen], "", *against_each(metres, [chosen])[0])


def matches(rules, count):
    played = evoarena.play(["native", "native"], map="duel", rules=rules, matches=count, workers=1)
    kills = Counter(dict.fromkeys(load_rules(rules).weapons, 0) | played.kills_by_weapon)
    heading("Weapon", f"Kills in {count} matches on duel", "Share")
    for name, times in kills.most_common():
        row(name, times, f"{times / kills.total():.1%}")
    stuck = sum(player.stuck_seconds for player in played.players) / (2 * played.game_seconds)
    print(f"\nStuck for {stuck:.2%} of the time.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="modern")
    parser.add_argument("--duels", type=int, default=200, help="for each range and weapon")
    parser.add_argument("--matches", type=int, default=100)
    options = parser.parse_args()
    duels(options.rules, options.duels)
    matches(options.rules, options.matches)


if __name__ == "__main__":
    main()
