"""What other shooters have, and OpenArena has not."""

import pytest
from levels import lane, thing
from pytest import approx
from sandbox import HALL, Sandbox, baked_map_of, cell, tree_bot

from evoarena import InputError
from evoarena.sim.engine.world import EventKind
from evoarena.sim.rules import load_rules, schema
from evoarena.sim.rules.units import LENGTHS

MAGAZINE = "[weapons.machinegun]\nmagazine = 5\nreload = 1"
SPRINT = "movement.sprint_speed = 480\ncombat.sprint_recovery = 0.5"


@pytest.fixture
def rules(tmp_path):
    def saved(text):
        (tmp_path / "a.toml").write_text(f'extends = "openarena"\n{text}')
        return str(tmp_path / "a.toml")

    return saved


def shot_times(box):
    times = box.events(EventKind.SHOT)["time"]
    return (times - times[0]).tolist()


@pytest.mark.slow
def test_an_empty_magazine_is_changed(rules):
    box = Sandbox(HALL, cell(1, 3), rules=rules(MAGAZINE))
    box.press(fire=True)
    box.advance(33)
    assert shot_times(box) == [0, 100, 200, 300, 400, 1500, 1600]


def test_changing_weapons_does_not_fill_a_magazine(rules):
    box = Sandbox(HALL, cell(1, 3), rules=rules(MAGAZINE))
    box.press(fire=True)
    box.advance(12)
    box.press(weapon="gauntlet")
    box.advance(40)
    assert box.inventory().spent[box.weapon("machinegun")] == 5


@pytest.mark.parametrize(("spent", "left"), [(1, 1), (3, 0)])
def test_a_bot_reloads_in_a_lull_if_that_is_worth_it(rules, spent, left):
    box = Sandbox(HALL, cell(1, 3), rules=rules(MAGAZINE), bots=[tree_bot("stay(1)")])
    box.inventory().spent[box.weapon("machinegun")] = spent
    box.advance(30)
    assert box.inventory().spent[box.weapon("machinegun")] == left


def test_health_comes_back_after_the_delay_and_stops_at_normal(rules):
    box = Sandbox(
        HALL, cell(1, 3), cell(5, 3), rules=rules("health = { regeneration = 20, regeneration_delay = 2 }")
    )
    box.shoot(box.body(1).position + cell(0, 0, 30) - cell(0, 0))
    health = box.track(80, lambda _: box.inventory(1).health)
    assert (health[0], health[37], health[-1]) == (93, 93, 100)


def test_a_sprint_is_fast_and_delays_the_first_shot(rules):
    box = Sandbox(HALL, cell(1, 3), rules=rules(SPRINT))
    box.press(forward=1, sprint=True)
    box.advance(10)
    assert box.body().velocity.x == approx(480)
    box.press(forward=1, fire=True)
    assert box.track(12, lambda _: len(box.events(EventKind.SHOT))).index(1) == 9


def test_a_bot_sprints_when_it_travels(rules):
    box = Sandbox(HALL, cell(1, 3), rules=rules(SPRINT), bots=[tree_bot("goTo(PLACE_SPAWN_2, 1)")])
    assert max(box.track(40, lambda body: body.velocity.x)) > 450


def test_each_spawn_draws_a_loadout(rules):
    path = rules(
        "[loadouts]\na = { weapons = { railgun = 3 }, armour = 25 }\nb = { weapons = { shotgun = 7 } }"
    )
    boxes = (Sandbox(HALL, cell(1, 3), rules=path, seed=seed, settle=False) for seed in range(10))
    held = {
        (one.weapon, one.ammo[one.weapon], one.armour, one.ammo[1])
        for one in (box.inventory() for box in list(boxes))
    }
    names = list(load_rules(path).weapons)
    assert held == {(names.index("railgun"), 3, 25, 100), (names.index("shotgun"), 7, 0, 100)}


def test_a_map_may_use_its_own_class_names(rules):
    path = rules('[classes]\nMedKit = "item_health"\nentry = "info_player_deathmatch"')
    compiled_map = baked_map_of(lane(thing("medkit", 500), thing("entry", 100), spawns=[]), path).compiled_map
    assert (compiled_map.item_names, len(compiled_map.arena.spawns), compiled_map.problems) == (
        ("HEALTH_1",),
        1,
        (),
    )


def test_metres_count_only_in_the_file_that_says_so(rules):
    text = """units = "Metres"
    movement = { speed = 5, friction = 5 }
    health.falls = [{ speed = 10, damage = 3, damage_per_speed = 16 }]
    pickups.reach_high = [1, 1, 0.5]
    weapons.railgun = { range = 100, refire = 2 }"""
    found = load_rules(rules(text))
    assert (found.movement.speed, found.movement.friction, found.movement.jump_speed) == (160, 5, 270)
    assert found.health.falls == [schema.FallRules(speed=320, damage=3, damage_per_speed=0.5)]
    assert (found.pickups.reach_high, found.weapons["railgun"].range) == ((32, 32, 16), 3200)


def test_every_length_and_speed_of_the_schema_is_converted():
    sections = {
        "movement": schema.Movement,
        "health": schema.FallRules,
        "combat": schema.CombatRules,
        "flags": schema.Flags,
    }
    sections |= {"weapons": schema.WeaponRules, "powerups": schema.PowerupRules, "items": schema.Item}
    for section, model in sections.items():
        hints = model.__annotations__.items()
        lengths = {key for key, hint in hints if hint in (schema.Length, schema.Speed, schema.Length | None)}
        assert lengths <= set(LENGTHS[section]) <= set(model.model_fields)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('units = "feet"', "line 2: units cannot be 'feet'"),
        ('units = "metres"\nmovement.speed = 320', "(?s)line 3.*32 to the metre"),
        ("weapons.railgun.magazine = 4", "needs a time to reload"),
        ("loadouts.a.weapons = { railgn = 1 }", "Did you mean 'railgun'"),
        ("loadouts.a.weapons = { railgun = 201 }", "more rounds than"),
        ("pickups.reach_low = [-30, -30, 0]", "no player would reach"),
        ('classes.medkit = "item_helth"', "Did you mean 'item_health'"),
    ],
)
def test_a_mistake_is_named(rules, text, message):
    with pytest.raises(InputError, match=message):
        load_rules(rules(text))
