"""What each weapon of a rule set is worth at each range, by a formula and by duels in a bare hall."""

import functools
import json
import logging
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common import cache
from evoarena.compiled.kernels import fingerprint, reachable
from evoarena.compiled.vectors import Vec
from evoarena.sim.bots.bot import Bot, parse_bot
from evoarena.sim.bots.skill import Skill
from evoarena.sim.bots.weapon_choice import DISTANCES, Worths, estimated_worths
from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.rulebook import TICK_MS, Mode, make_rulebook
from evoarena.sim.maps import Level, parse_sketch
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.loop import advance
from evoarena.sim.match.playing import Entrant, Match, MatchSpec
from evoarena.sim.navigation.baking import bake, fitted
from evoarena.sim.rules import Rules, load_rules

_HALL = "cell = 128\nceiling = 1024\n" + "\n".join(["." * 24] * 3 + [".S" + "." * 20 + "S."] + ["." * 24] * 3)
_MIDDLE = Vec(1536.0, 448.0, 0.125)  # of the hall's floor
_RANGES = (100.0, 250.0, 500.0, 900.0, 1500.0, 2300.0)  # u between the duellists
_DUELS = 32  # of each weapon at each range
_SECONDS = 3  # of a duel, unless one dies sooner
_LEAST = 1e-3  # the worth of a weapon that reaches, so that it beats one that does not
_DUELLIST = "attackPlayer(nearestEnemy(), 1)"
_FORMULA_SUITS = ("openarena", "ut2004")  # the rule sets whose weapons `estimated_worths` was made for
# About the median ratio of the formula's worth to a duel's, over OpenArena's weapons within 500 u. A duel
# also counts the time to react, and no overkill.
_FORMULA_OVER_DUEL = 2.0
_SPAWN_KEYS = {"spawn_ammo", "spawn_ammo_in_teams"}
# The keys of a weapon that decide no short duel.
_IDLE_KEYS = {"ammo_per_shot", "max_ammo", "rating", "lowering", "raising", *_SPAWN_KEYS}
_QUICKLY_TRIED = 3  # weapons, which take about a second and so need no notice

log = logging.getLogger(__name__)


def weapon_worths(rules: Rules, mode: Mode) -> Worths:
    """The table by which bots choose weapons, made as the rules' `weapon_choice` says."""
    estimated = estimated_worths(make_rulebook(rules, mode))
    rules = _with_damage_of(mode, rules)
    if rules.combat.weapon_choice == "tried":
        table = _tried(rules, list(range(len(rules.weapons))))
    else:
        table = _corrected(rules, mode)
    worths: Worths = np.where(np.array(estimated) > 0, table, 0.0).tolist()
    return worths


def _corrected(rules: Rules, mode: Mode) -> NDArray[np.float64]:
    """The formula's worths for the bundled weapons, moved by as much as the rules' changes move their duels.

    The formula cannot judge other weapons: it misses a one-shot kill, for example. But duels rank the bundled
    weapons differently, so using them alone would make the slightest edit change how every weapon is used.
    """
    bundled = _with_damage_of(mode, max(_suited(), key=lambda one: len(one.weapons.keys() & rules.weapons)))
    original = _with_figures_of(bundled, rules)
    table = np.array(estimated_worths(make_rulebook(original, Mode.DEATHMATCH)))
    names = list(rules.weapons)
    new = [index for index, name in enumerate(names) if name not in bundled.weapons]
    differs = [_duel_figures(rules, name) != _duel_figures(original, name) for name in names]
    changed = [index for index in range(len(names)) if differs[index] and index not in new]
    if changed:
        before, after = _tried(original, changed), _tried(rules, changed)
        # A gain is added, as a ratio to a worth near 0 is noise. A loss is a ratio, so that it ends at 0.
        gained = table[:, changed] + _FORMULA_OVER_DUEL * (after - before)
        table[:, changed] = np.where(after > before, gained, table[:, changed] * (after / before))
    if new:
        table[:, new] = _FORMULA_OVER_DUEL * _tried(rules, new)
    return table


@functools.cache
def _suited() -> list[Rules]:
    return [load_rules(name) for name in _FORMULA_SUITS]


@functools.cache
def _hall() -> Level:
    return parse_sketch(_HALL, "the firing range")


def _duel_figures(rules: Rules, weapon: str) -> tuple[int, dict[str, Any]]:
    return rules.health.at_spawn, rules.weapons[weapon].model_dump(exclude=_IDLE_KEYS)


def _with_figures_of(bundled: Rules, rules: Rules) -> Rules:
    """`rules` with the health and the weapons of a bundled set, as far as that has their names."""
    weapons = {
        name: bundled.weapons.get(name, own).model_copy(update=own.model_dump(include=_SPAWN_KEYS))
        for name, own in rules.weapons.items()
    }
    health = rules.health.model_copy(update={"at_spawn": bundled.health.at_spawn})
    return rules.model_copy(update={"weapons": weapons, "health": health})


def _with_damage_of(mode: Mode, rules: Rules) -> Rules:
    """`rules`, changed so that a duel, which is a deathmatch, does the damage of `mode`."""
    played = make_rulebook(rules, mode).weapons
    weapons = {
        name: weapon.model_copy(update={"damage": played[index].damage, "damage_in_teams": None})
        for index, (name, weapon) in enumerate(rules.weapons.items())
    }
    return rules.model_copy(update={"weapons": weapons})


def _tried(rules: Rules, weapons: list[int]) -> NDArray[np.float64]:
    """Some weapons' worths as duels find them: a row for each of `DISTANCES`, a column for each weapon."""
    setup = repr((_HALL, _RANGES, _DUELS, _SECONDS, weapons))
    engine = map(fingerprint, reachable(advance))
    key = cache.content_key(rules.model_dump_json(exclude={"name"}), setup, *engine)
    if stored := cache.fetch("weapons", key):
        return np.array(json.loads(stored))
    if len(weapons) > _QUICKLY_TRIED:
        log.info("Trying the weapons of the %s rules. This happens only once.", rules.name)
    # Only movement decides the hall's graph, so one graph serves all the weapons that `tune-rules` tries.
    walking = _suited()[0].model_copy(update={"movement": rules.movement})
    walked = bake(compile_map(_hall(), walking, Mode.DEATHMATCH))
    hall = compile_map(_hall(), rules, Mode.DEATHMATCH)
    baked_map = BakedMap(hall, fitted(hall, walked), estimated_worths(hall.rulebook))
    bot = parse_bot(_DUELLIST, "duellist", "duellist")
    tried = ([_worth(baked_map, bot, weapon, distance) for distance in _RANGES] for weapon in weapons)
    rows = [np.interp(DISTANCES, _RANGES, row) for row in tried]
    table: NDArray[np.float64] = np.maximum(rows, _LEAST).T.round(3)
    cache.keep("weapons", {key: json.dumps(table.tolist()).encode()})
    return table


def _worth(baked_map: BakedMap, bot: Bot, weapon: int, distance: float) -> float:
    """Damage a second between two bots with that weapon, less that to themselves. Overkill does not count."""
    health = baked_map.rules.health.at_spawn
    looks = Vec(1.0, 0.0, 0.0), Vec(-1.0, 0.0, 0.0)
    entrants = tuple(
        Entrant(bot, who, Skill(), (_MIDDLE - look * (distance / 2), look)) for who, look in enumerate(looks)
    )
    damage, seconds = 0, 0.0
    for seed in range(_DUELS):
        with baked_map.borrow_routes() as routes:
            match = Match(MatchSpec(baked_map, entrants, seed, _SECONDS), routes)
            for who in range(2):
                _arm(match, who, weapon)
            match.advance(_SECONDS * 1000 // TICK_MS, until_death_of=(0, 1))
        result = match.result()
        dealt, taken = result.tallies["damage_dealt"], result.tallies["damage_taken"]
        damage += int(np.minimum(dealt, health).sum() - (taken.sum() - dealt.sum()))
        seconds += 2 * result.seconds
    return damage / seconds


def _arm(match: Match, who: int, weapon: int) -> None:
    player, memory = match.world.players[who], match.state.seats[who].mind.memory
    inventory, player.protected_until = player.inventory, 0
    inventory.armour, inventory.owned, inventory.weapon = 0, 1 << weapon, weapon
    inventory.ammo[weapon] = match.world.rules.weapons[weapon].max_ammo
    memory.intent = replace(memory.intent, weapon=weapon)
