"""Each lane has armour behind one kind of obstacle, and a bot must really fetch it."""

import pytest
from levels import block, lane, slab, thing
from sandbox import Sandbox, baked_map_of, cell, tree_bot

from evoarena.sim.navigation.graph import NOWHERE

FETCH = tree_bot("pickArmor(nearestArmor(), 1)")
PRIZE, HIGH_PRIZE = thing("item_armor_body", 960), thing("item_armor_body", 960, z=280)
LEDGE, GAP = slab(700, 1024, 0, 256), [(0, 250), (800, 1024)]
DOORWAY, LINTEL = slab(500, 516, 0, 128), slab(500, 516, 128, 1024)
GATE = block("func_door", *DOORWAY, angle=-1, targetname="gate", wait=6)
WAY_BACK = block("trigger_teleport", *slab(1000, 1024, 0, 64), target="home") + thing(
    "info_notnull", 100, targetname="home"
)
APEX = thing("target_position", 650, z=420, targetname="top")


def button(low=(0, 48, 16), high=(8, 80, 48), **keys):
    return block("func_button", low, high, target="gate", **{"angle": 180} | keys)


def train():
    corners = thing("path_corner", 0, 0, 0, targetname="a", target="b", wait=1)
    corners += thing("path_corner", 420, 0, 0, targetname="b", target="a", wait=1)
    return corners + block("func_train", *slab(252, 378), target="a", speed=200)


LANES = {
    "door": lane(PRIZE, block("func_door", *DOORWAY, angle=-1), solids=[LINTEL]),
    "button": lane(PRIZE, GATE, button(), WAY_BACK, solids=[LINTEL]),
    "button in the floor": lane(
        PRIZE, GATE, button((300, 32, -4), (364, 96, 4), angle=-2), WAY_BACK, solids=[LINTEL]
    ),
    "button to shoot": lane(
        PRIZE, GATE, button((0, 48, 200), (8, 80, 232), health=1), WAY_BACK, solids=[LINTEL]
    ),
    "trigger": lane(
        PRIZE, GATE, block("trigger_multiple", *slab(0, 40, 0, 64), target="gate"), WAY_BACK, solids=[LINTEL]
    ),
    "crawlway": lane(PRIZE, solids=[slab(400, 560, 44, 1024)]),
    "train": lane(PRIZE, train(), floors=GAP),
    "bobbing": lane(
        PRIZE, block("func_bobbing", *slab(460, 590), spawnflags=1, height=200, speed=6), floors=GAP
    ),
    "door as a lift": lane(
        HIGH_PRIZE,
        block("func_door", *slab(572, 700, -16, 8), angle=-1, lip=-222, speed=200, targetname="lift"),
        block("trigger_multiple", (610, 40, 8), (660, 90, 40), target="lift"),
        solids=[LEDGE],
    ),
    "pad in a pit": lane(
        HIGH_PRIZE,
        block("trigger_push", *slab(400, 500, -128, -120), target="top"),
        thing("target_position", 560, z=700, targetname="top"),
        floors=[(0, 400), (400, 500, -144, -128), (500, 1024)],
        solids=[LEDGE],
    ),
    "item in mid-air": lane(
        thing("item_armor_body", 650, z=420, spawnflags=1),
        block("trigger_push", *slab(400, 464, 0, 8), target="top"),
        APEX,
    ),
    "chain that teleports": lane(
        HIGH_PRIZE,
        block("trigger_multiple", *slab(400, 464, 0, 64), target="a", wait=0.1),
        thing("target_teleporter", 0, targetname="a", target="b"),
        thing("info_notnull", 800, z=290, targetname="b"),
        solids=[LEDGE],
    ),
}


def fetches(place, rules="openarena"):
    box = Sandbox(place, cell(2, 0), bots=[FETCH], rules=rules)
    return any(box.track(600, lambda _: box.inventory().armour)) and not box.world.tallies[0].deaths


@pytest.mark.slow
@pytest.mark.parametrize("name", LANES)
def test_a_bot_gets_past(name):
    assert fetches(LANES[name])


@pytest.mark.slow
@pytest.mark.parametrize(
    "place",
    [
        lane(PRIZE, GATE, WAY_BACK, solids=[LINTEL]),
        lane(
            PRIZE,
            block("func_door", *DOORWAY, angle=-1, targetname="gate", wait=0.1),
            button(),
            WAY_BACK,
            solids=[LINTEL],
        ),
        lane(PRIZE, solids=[slab(400, 560, 36, 1024)]),
        lane(PRIZE, floors=GAP),
    ],
    ids=["no button", "a door that shuts too soon", "too low", "too wide"],
)
def test_what_no_player_gets_past_is_out_of_reach(place):
    assert baked_map_of(place).navigation.graph.landmarks[0].node == NOWHERE


def test_a_double_jump_reaches_what_a_single_one_does_not(tmp_path):
    (rules := tmp_path / "a.toml").write_text('extends = "openarena"\nmovement.air_jumps = 1')
    place = lane(thing("item_armor_body", 960, z=110), solids=[slab(700, 1024, 0, 84)])
    assert (fetches(place), fetches(place, str(rules))) == (False, True)


def test_a_bot_in_a_trap_counts_as_stuck_however_it_scrambles():
    place = lane(thing("item_armor_body", 100), floors=[(0, 700, -216), (700, 1024, -216, -200)])
    box = Sandbox(place, cell(13, 0, -200), bots=[tree_bot("goTo(PLACE_SPAWN_1, 1)")])
    box.advance(200)
    assert box.world.tallies[0].stuck_ms > 8000
