"""What each weapon of a rule set is worth at each range, found by duels in a bare hall."""

import json
import logging
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from evoarena.bots.armoury import DISTANCES, Worths, estimated_worths
from evoarena.bots.bot import parse_bot
from evoarena.bots.skill import Skill
from evoarena.common import cache
from evoarena.compiled.kernels import fingerprint, reachable
from evoarena.compiled.vectors import Vec
from evoarena.engine.rulebook import TICK_MS, Mode
from evoarena.maps import Level, parse_sketch
from evoarena.match.loop import advance
from evoarena.match.playing import Entrant, Match, MatchSpec
from evoarena.rules import Rules

if TYPE_CHECKING:
    from evoarena.match.stage import Stage

_HALL = "cell = 128\nceiling = 1024\n" + "\n".join(["." * 24] * 3 + [".S" + "." * 20 + "S."] + ["." * 24] * 3)
_MIDDLE = Vec(1536.0, 448.0, 0.125)
_RANGES = (100.0, 250.0, 500.0, 900.0, 1500.0, 2300.0)  # u
_DUELS, _SECONDS = 32, 3
_LEAST = 1e-3  # the worth of a weapon that reaches, so that it beats one that does not
_DUELLIST = "attackPlayer(nearestEnemy(), 1)"

log = logging.getLogger(__name__)


def tried_worths(rules: Rules, make_stage: Callable[[Level, Rules, Mode], "Stage"]) -> Worths:
    setup = repr((_HALL, _RANGES, _DUELS, _SECONDS))
    key = cache.content_key(
        rules.model_dump_json(exclude={"name"}), setup, *map(fingerprint, reachable(advance))
    )
    if stored := cache.fetch("weapons", key):
        return list(json.loads(stored))
    log.info("Trying the weapons of the %s rules. This happens only once.", rules.name)
    plain = rules.model_copy(
        update={"combat": rules.combat.model_copy(update={"weapon_choice": "estimated"})}
    )
    stage = make_stage(parse_sketch(_HALL, "the firing range"), plain, Mode.DEATHMATCH)
    tried = (
        [_worth(stage, weapon, distance) for distance in _RANGES] for weapon in range(len(rules.weapons))
    )
    table = np.maximum([np.interp(DISTANCES, _RANGES, row) for row in tried], _LEAST).T.round(3)
    worths: Worths = np.where(np.array(estimated_worths(stage.venue.rulebook)) > 0, table, 0.0).tolist()
    cache.keep("weapons", {key: json.dumps(worths).encode()})
    return worths


def _worth(stage: "Stage", weapon: int, distance: float) -> float:
    """Damage a second between two bots with that weapon, less that to themselves. Overkill does not count."""
    bot, health = parse_bot(_DUELLIST, "duellist", "duellist"), stage.venue.rules.health.at_spawn
    looks = Vec(1.0, 0.0, 0.0), Vec(-1.0, 0.0, 0.0)
    entrants = tuple(
        Entrant(bot, who, Skill(), (_MIDDLE - look * (distance / 2), look)) for who, look in enumerate(looks)
    )
    damage, seconds = 0, 0.0
    for seed in range(_DUELS):
        with stage.borrow_routes() as routes:
            match = Match(MatchSpec(stage, entrants, seed, _SECONDS), routes)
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
