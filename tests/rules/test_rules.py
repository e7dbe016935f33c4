import json
import re

import pytest
from sandbox import HALL, Sandbox, cell

from evoarena import InputError, play
from evoarena.compiled.vectors import Vec
from evoarena.sim.rules import bundled_rules, load_rules, rules_from_json

LASER = """
extends = "openarena"
[movement]
speed = 400
[weapons.laser]
damage = 33
refire = 0.1
range = 5000
ammo_per_shot = 0
spawn_ammo = 0
lowering = 0
raising = 0
"""


def write(folder, text, name="mine.toml"):
    (folder / name).write_text(text)
    return str(folder / name)


@pytest.mark.parametrize("name", bundled_rules())
def test_a_rule_set_comes_back_whole_from_a_run(name):
    rules = load_rules(name)
    assert rules_from_json(rules.model_dump_json().encode(), "run") == rules


def test_a_rule_file_changes_only_what_it_names(tmp_path):
    box = Sandbox(HALL, cell(1, 3), cell(30, 3), rules=write(tmp_path, LASER))
    box.shoot(box.body(1).position + Vec(0, 0, 30))
    box.press(forward=1)
    box.advance(6)
    assert (box.damage_to(1), round(box.body().velocity.x), box.world.rules.physics.jump_speed) == (
        [33],
        400,
        270,
    )


def test_bots_take_up_a_new_weapon_with_no_change_to_the_code(tmp_path):
    kills = play(["hunter"] * 2, rules=write(tmp_path, LASER), matches=4).kills_by_weapon
    assert kills["laser"] > 0.9 * sum(kills.values())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[movement]\nsped = 3", r"line 3: unknown key 'movement.sped'. Did you mean 'speed'"),
        ("[movement]\nspeed = -3", r"line 3: movement.speed is -3, but should be greater"),
        ("[movement]\nheight = 20", "eye_height and step_height must be below height"),
        ("[weapons.railgun]\nspeed = 900", "line 2: weapons.railgun: give either a range"),
        ("[weapons.railgun]\ndamag = 9", "Did you mean 'damage'"),
        ("[items.ammo_slugs]\nof = 'railgnu'", "Did you mean 'railgun'"),
        ("[items.pill]\nkind = 'health'\namount = 1\nrespawn = 1", "items.pill needs a cap"),
        ("[weapons.railgun]\ngravity = 1", "gravity is for missiles"),
        ("[weapons.bfg]\nacceleration = 5", "needs a top_speed"),
        ("[weapons.shotgun]\nspread_growth = 0.1", "needs a spread_limit"),
        ("[weapons.rocketlauncher]\ndamage = 5", "line 2: .*Did you mean 'rocket_launcher'"),
        ("[items.item_helth]\namount = 5", "Did you mean 'item_health'"),
        ("[powerups.quad_damage]\ndamage_dealt = 9", "no item gives it.*quad"),
        ("[movement]\nswim_speed = 0", "line 3: movement.swim_speed"),
        ("[movement]\nterminal_speed = 1", "Raise it, or set it to 0"),
        ("[movement]\nspeed = true", "line 3: movement.speed"),
        ("[pickups]\nreach_low = [50, 36, 60]", "Swap them"),
        ("version = 2", "Upgrade evoarena"),
    ],
)
def test_a_mistake_in_a_rule_file_is_named_with_its_remedy(tmp_path, text, message):
    with pytest.raises(InputError, match=f"mine.toml.*{message}"):
        load_rules(write(tmp_path, f"extends = 'openarena'\n{text}"))


def test_a_mistake_in_an_extended_file_is_placed_in_that_file(tmp_path):
    write(tmp_path, "extends = 'openarena'\n[movement]\nsped = 3", "base.toml")
    with pytest.raises(InputError, match=r"base\.toml, line 3"):
        load_rules(write(tmp_path, "extends = 'base.toml'"))


@pytest.mark.parametrize(
    ("parent", "message"), [("mine.toml", "in a circle"), ("ut2k4", "Did you mean 'ut2004'")]
)
def test_a_bad_parent_is_refused(tmp_path, parent, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        load_rules(write(tmp_path, f"extends = '{parent}'"))


def test_false_takes_away_what_was_inherited(tmp_path):
    text = "extends = 'openarena'\nitems.item_health = false\nweapons.machinegun.spawn_ammo = false"
    box = Sandbox("S.h.M", cell(0), rules=write(tmp_path, text))
    assert (box.inventory().owned, len(box.baked_map.arena.items)) == (1 << box.weapon("gauntlet"), 1)


def test_all_missing_keys_come_at_once_and_adding_them_is_enough(tmp_path):
    with pytest.raises(InputError) as caught:
        load_rules(write(tmp_path, "[health]\nat_spawn = 100\n[weapons.railgun]\nrange = 999"))
    missing = dict(re.findall(r"missing from \[([\w.]+)\]: ([\w, ]+)", str(caught.value)))
    assert "swim" not in str(missing) and "lava" not in str(missing)
    known = load_rules("openarena").model_dump(mode="json")
    known |= {"weapons.railgun": known["weapons"]["railgun"], "health": known["health"] | {"falls": []}}
    lines = [
        f"{table}.{key} = {json.dumps(known[table][key])}"
        for table in missing
        for key in missing[table].split(", ")
    ]
    lines += [
        "health.at_spawn = 100",
        *(f"weapons.railgun.{key} = 99" for key in ("range", "max_ammo", "spawn_ammo")),
    ]
    rules = load_rules(write(tmp_path, "\n".join(lines)))
    assert (rules.health.lava_damage, rules.movement.swim_speed) == (30, 160)


def test_a_few_settings_without_a_parent_are_told_to_extend_one(tmp_path):
    with pytest.raises(InputError, match='extends = "openarena"'):
        load_rules(write(tmp_path, "[movement]\nspeed = 400"))
