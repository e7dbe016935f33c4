import pytest
from sandbox import HUNTER

import evoarena
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.game_bot import DECISIONS, GameBot
from evoarena.sim.bots.stand_in import stand_in


def favourite(**changes):
    decisions = tuple(changes.get(name, one.untuned) for name, one in DECISIONS.items())
    double = stand_in(Bot("tuned", GameBot(decisions=decisions if changes else None)))
    kills = evoarena.play([double, double], map="duel", matches=6, seconds=300).kills_by_weapon
    return max(kills, key=kills.get)


def test_it_prefers_rockets_as_the_games_bot_does():
    assert favourite() == "rocket_launcher"


@pytest.mark.parametrize("weapon", ["shotgun", "railgun"])
def test_it_follows_tuned_weights(weapon):
    assert favourite(**{f"use_{weapon}": 1000, f"fetch_{weapon}": 5000}) == weapon


def test_our_own_bots_need_none():
    assert stand_in(HUNTER) is HUNTER
