"""The bundled military shooter, and how bots use its weapons."""

import pytest
from sandbox import EAST, HALL, WEST, Sandbox, cell, native_bot

import evoarena
from evoarena.sim.engine.world import EventKind
from evoarena.sim.rules import load_rules

NEAR, FAR = 2, 25  # cells of 2 m
ALL = ("pistol", "smg", "rifle", "shotgun", "sniper", "machinegun", "launcher")


def test_bots_reach_every_item_of_duel():
    checked = evoarena.check_map("duel", rules="modern")
    assert not checked.problems
    assert checked.reachable_items == checked.items == 34


@pytest.mark.parametrize(
    ("weapons", "cells", "fitting"),
    [
        (("rifle", "shotgun"), NEAR, {"shotgun"}),
        (("shotgun", "rifle"), FAR, {"rifle"}),
        (ALL, NEAR, {"shotgun", "sniper"}),
        (ALL, FAR, {"rifle", "sniper", "machinegun"}),
    ],
)
def test_a_bot_fires_a_weapon_that_fits_the_range(weapons, cells, fitting):
    starts = (cell(5, 3), EAST), (cell(5 + cells, 3), WEST)
    box = Sandbox(HALL, *starts, rules="modern", bots=[native_bot(), None], settle=False)
    box.inventory().owned = 0
    for name in reversed(weapons):
        box.arm(name, ammo=5)
    box.advance(60)
    first = box.events(EventKind.SHOT)["detail"][0]
    assert list(load_rules("modern").weapons)[first] in fitting


def test_three_weapons_each_make_a_tenth_of_the_kills():
    played = evoarena.play(["native"] * 4, map="duel", rules="modern", matches=20, seed=1, workers=1)
    kills = played.kills_by_weapon
    assert sum(kills.get(name, 0) > sum(kills.values()) / 10 for name in ALL) >= 3
