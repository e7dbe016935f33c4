import math
import re
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from maps.map_support import inside, named
from scipy import ndimage

from evoarena.sim.maps import bundled_maps, load_level
from evoarena.sim.rules import load_rules

every_map = pytest.mark.parametrize("name", ["citadel", "duel", "foundry", "training"])


def items(level):
    return [entity for entity in level.entities if entity.classname.startswith(("weapon_", "ammo_", "item_"))]


def cell_centres(columns, rows, heights):
    x, y = 64 * np.arange(columns) + 32, 64 * np.arange(rows) + 32
    return np.stack(np.meshgrid(x, y, heights, indexing="ij"), axis=-1)


def test_each_bundled_map_has_a_description_and_its_rules():
    assert {name: load_level(name).rules for name in bundled_maps()} == {
        "citadel": "openarena",
        "corridor": "ut2004",
        "duel": "openarena",
        "foundry": "openarena",
        "joust": "ut2004",
        "pitfall": "openarena",
        "ramparts": "openarena",
        "training": "ut2004",
    }
    assert all(bundled_maps().values())


@every_map
def test_no_spawn_point_sees_another(name):
    level = load_level(name)
    eyes = [np.add(spawn.origin, (0, 0, 26)) for spawn in named(level, "info_player_deathmatch")]
    assert len(eyes) >= 6
    for one, other in combinations(eyes, 2):
        assert inside(level, np.linspace(one, other, 300)).any(), (one, other)


@every_map
def test_the_larger_player_fits_at_every_spawn_and_item(name):
    level = load_level(name)
    soles = [np.subtract(spawn.origin, (0, 0, 24)) for spawn in named(level, "info_player_deathmatch")]
    soles += [np.subtract(item.origin, (0, 0, 16)) for item in items(level)]
    assert not inside(level, np.add(soles, (0, 0, 44.1)), reach=(25, 25, 44)).any()
    assert inside(level, np.subtract(soles, (0, 0, 1))).all()


@pytest.mark.parametrize(("name", "columns", "rows"), [("duel", 29, 27), ("training", 37, 51)])
def test_every_spawn_and_item_can_be_walked_to_without_a_jump(name, columns, rows):
    level = load_level(name)
    solid = inside(level, cell_centres(columns, rows, np.arange(-31, 226, 32)))
    standing = solid[..., :-1] & ~solid[..., 1:]
    steps = np.zeros((3, 3, 3), dtype=bool)  # to the next cell, at most 32 units up or down
    steps[1, :, :] = steps[:, 1, :] = True
    areas, _ = ndimage.label(standing, steps)
    places = [entity.origin for entity in (*items(level), *named(level, "info_player_deathmatch"))]
    reached = {areas[int(x // 64), int(y // 64)].max() for x, y, _ in places}
    assert len(reached) == 1
    assert 0 not in reached


@pytest.mark.parametrize(("name", "heights", "spawn_count"), [("foundry", 3, 12), ("citadel", 4, 20)])
def test_a_team_map_has_spawn_points_and_items_on_several_heights(name, heights, spawn_count):
    level = load_level(name)
    spawns = named(level, "info_player_deathmatch")
    assert len(spawns) >= spawn_count
    assert len({spawn.origin[2] for spawn in spawns}) == heights
    assert len({item.origin[2] for item in items(level)}) == heights


@pytest.mark.parametrize("name", ["foundry", "citadel"])
def test_a_team_map_has_one_of_each_great_prize_and_ammunition_near_each_weapon(name):
    level = load_level(name)
    assert len(named(level, "item_health_mega")) == len(named(level, "item_armor_body")) == 1
    kinds = load_rules("openarena").items
    boxes = [item for item in items(level) if kinds[item.classname].kind == "ammo"]
    for weapon in (item for item in items(level) if kinds[item.classname].kind == "weapon"):
        fitting = [box for box in boxes if kinds[box.classname].of == kinds[weapon.classname].of]
        assert min(math.dist(weapon.origin, box.origin) for box in fitting) < 640, weapon


def test_the_halves_of_duel_mirror_each_other():
    level = load_level("duel")
    solid = inside(level, cell_centres(29, 27, np.arange(5, 250, 16)))
    assert (solid == solid[::-1]).all()
    things = {(entity.classname, *entity.origin) for entity in level.entities if "origin" in entity.keys}
    assert things == {(classname, 29 * 64 - x, y, z) for classname, x, y, z in things}


def test_training_has_the_size_and_items_of_the_original():
    level = load_level("training")
    solid = inside(level, cell_centres(37, 51, [-1, 1]))
    floor = np.argwhere(solid[..., 0] & ~solid[..., 1])
    assert len(floor) * 64**2 == pytest.approx(2.3e6, rel=0.1)
    assert 64 * (np.ptp(floor, axis=0) + 1) == pytest.approx([2300, 3200], rel=0.1)
    weapons = {"weapon_lightning": 1, "weapon_plasmagun": 1, "weapon_chaingun": 1, "weapon_shotgun": 1}
    ammunition = {"ammo_lightning": 2, "ammo_cells": 2, "ammo_belt": 1, "ammo_shells": 1}
    health = {"item_health": 1, "item_health_small": 6}
    assert Counter(item.classname for item in items(level)) == weapons | ammunition | health


@pytest.mark.parametrize(("name", "width"), [("joust", 51 * 64), ("ramparts", 63 * 72)])
def test_the_teams_of_a_flag_map_have_mirrored_halves(name, width):
    level = load_level(name)
    points = np.random.default_rng(1).uniform((0, 0, 0), (width, 2240, 150), (4000, 3))
    assert (inside(level, points) == inside(level, points * (-1, 1, 1) + (width, 0, 0))).all()
    things = {(entity.classname, *entity.origin) for entity in level.entities if "origin" in entity.keys}
    swapped = {"red": "blue", "blue": "red"}
    assert things == {
        (re.sub("red|blue", lambda m: swapped[m[0]], n), width - x, y, z) for n, x, y, z in things
    }


def test_joust_has_the_size_items_and_spawns_of_the_original():
    level = load_level("joust")
    (red,), (blue,) = (named(level, f"team_ctf_{team}flag") for team in ("red", "blue"))
    assert math.dist(red.origin, blue.origin) == pytest.approx(2800, rel=0.02)
    assert Counter(item.classname for item in items(level)) == {
        "weapon_rocketlauncher": 2,
        "weapon_railgun": 2,
    }
    assert [spawn.origin[0] for spawn in named(level, "team_ctf_redspawn")] == [blue.origin[0]] * 2
