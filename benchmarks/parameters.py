"""Does each parameter of `native` do what it says? Exits with 1 if one does not.

Four teams of two play the same seeds with one parameter at the bottom of its range, and then at the top.
A statistic must move the predicted way by more standard errors than chance gives once in 20 such tables.
"""

import argparse
import functools
import sys
from statistics import NormalDist

import numpy as np
from conduct import STATISTICS, Conduct

from evoarena.contests.maps import load_place
from evoarena.search.loop import Purpose, seeds_for
from evoarena.search.workers import Threads
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.native import PARAMETERS, NativeBrain
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.playing import Entrant, Match, MatchSpec
from evoarena.sim.match.preparing import bake_map

MORE, LESS = 1, -1
SECONDS = 90
# Occasions for these are rare, so they get so many times the matches.
RARE = {"share_distance": 3, "share_health_gap": 3, "dodge_chance": 6, "follow_distance": 2}

PREDICTIONS = {
    "help_weapon_power": (LESS, "seconds helping a mate"),
    "help_distance": (MORE, "seconds helping a mate"),
    "follow_distance": (LESS, "distance from the mate"),
    "share_distance": (LESS, "seconds fetching health within 1000 units of a weaker mate"),
    "share_health_gap": (MORE, "seconds fetching health within 400 units of a weaker mate"),
    "confidence": (LESS, "seconds in Retreating"),
    "good_weapon": (LESS, "seconds in Hunting"),
    "attack_health": (MORE, "seconds in Retreating"),
    "hunt_time": (MORE, "seconds in Hunting"),
    "attack_distance": (MORE, "distance from the enemy when firing"),
    "target_loyalty": (LESS, "changes of target"),
    "retreat_detour": (MORE, "pickups in Retreating"),
    "fight_back_chance": (MORE, "shots in Retreating"),
    "opening_weight": (LESS, "seconds retreating from an enemy with another target"),
    "charge_stop_rate": (LESS, "seconds in Charging"),
    "hold_rate": (MORE, "seconds in RangedAttack"),
    "dodge_chance": (LESS, "damage taken for each rocket fired"),
    "close_in_distance": (LESS, "seconds closing in on an enemy in sight"),
    "fight_item_worth": (LESS, "pickups in TacticalMove"),
    "strafe_chance": (MORE, "sideways speed in TacticalMove"),
    "tactical_distance": (LESS, "seconds in RangedAttack"),
    "move_time": (LESS, "turns in a second of strafing"),
    "jump_chance": (MORE, "jumps"),
    "preferred_range": (MORE, "distance from the enemy in TacticalMove"),
    "aggression": (LESS, "distance from the enemy in TacticalMove"),
    "missile_liking": (MORE, "missiles fired"),
    "fear_distance": (MORE, "distance from the enemy in Retreating"),
    "wander_rate": (MORE, "seconds in Wandering"),
    "charge_rate": (MORE, "seconds in Charging"),
    "chase_rate": (MORE, "seconds in Charging"),
    "hunt_pickup_gap": (LESS, "pickups in Hunting"),
    "grab_distance": (MORE, "pickups"),
    "hunt_distance": (MORE, "seconds in Hunting"),
    "retreat_dodge_rate": (MORE, "sideways speed in Retreating"),
    "falling_change_chance": (MORE, "changes of target in Falling"),
    "stake_out_distance": (MORE, "seconds in StakeOut"),
    "linger_time": (MORE, "shots at an enemy out of sight"),
    "charge_time": (MORE, "seconds in Charging"),
    "watch_distance": (MORE, "distance of the watched point"),
    "watch_time": (LESS, "changes of the watched point"),
}


def observe(baked_map: BakedMap, name: str, value: float, seed: int) -> float:
    values = tuple(value if other == name else one.default for other, one in PARAMETERS.items())
    bot = Bot(name, NativeBrain((values,)))
    entrants = tuple(Entrant(bot, seat // 2, Skill()) for seat in range(8))
    spec = MatchSpec(baked_map, entrants, seed, SECONDS, log_size=20_000)
    with baked_map.borrow_routes() as routes:
        return STATISTICS[PREDICTIONS[name][1]](Conduct(spec, Match(spec, routes)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(PARAMETERS))
    parser.add_argument("--map", default="foundry")
    parser.add_argument("--rules")
    parser.add_argument("--matches", type=int, default=80)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    baked_map = bake_map(*load_place(options.map, options.rules), Mode.TEAM)
    needed, failed = NormalDist().inv_cdf(1 - 0.05 / len(PARAMETERS)), []
    print("| Parameter | Raising it should give | At its lowest | At its highest | Standard errors |")
    print("|---" * 5 + "|")
    with Threads() as threads:
        for name in options.names:
            (sign, statistic), one = PREDICTIONS[name], PARAMETERS[name]
            seeds = seeds_for(options.seed, Purpose.PLAYING, 0, options.matches * RARE.get(name, 1))
            low, high = (
                np.array(list(threads.map(functools.partial(observe, baked_map, name, end), seeds)))
                for end in (one.low, one.high)
            )
            gains = sign * (high - low)[~np.isnan(high - low)]
            errors = gains.mean() / (gains.std(ddof=1) / np.sqrt(len(gains)))
            failed += [] if errors > needed else [name]
            cells = f"{np.nanmean(low):.4g} | {np.nanmean(high):.4g} | {errors:.1f}"
            print(f"| `{name}` | {'more' if sign == MORE else 'less'}: {statistic} | {cells} |", flush=True)
    print(f"\n{len(options.names) - len(failed)} of {len(options.names)} move by over {needed:.1f}.", *failed)
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
