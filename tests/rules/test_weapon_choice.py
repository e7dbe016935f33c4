"""Bots judge the weapons of edited rules by what they do."""

from pathlib import Path

import pytest
from sandbox import baked_map_of

import evoarena
from evoarena.compiled.records import as_numpy
from evoarena.sim.rules import loading

EXTENDS = 'extends = "openarena"\n'
ONE_SHOT = "damage = 130, refire = 5, spawn_ammo = 50"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shares_of_kills(text, mode="deathmatch"):
    Path("mine.toml").write_text(text)
    kills = evoarena.play(["native"] * 2, rules="mine.toml", mode=mode, matches=100).kills_by_weapon
    return {weapon: count / sum(kills.values()) for weapon, count in kills.items()}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "mode"),
    [
        (f"weapons.railgun = {{ {ONE_SHOT} }}", "deathmatch"),
        ("weapons.railgun = { damage_in_teams = 130, refire = 5, spawn_ammo = 50 }", "team"),
        ("weapons.railgun = { refire = 5, spawn_ammo = 50 }\nhealth.at_spawn = 100", "deathmatch"),
    ],
)
def test_a_gun_that_kills_with_one_shot_makes_nearly_all_kills(change, mode):
    assert shares_of_kills(EXTENDS + change, mode)["railgun"] > 0.95


def test_so_it_does_in_an_edited_copy_of_the_bundled_file():
    text = Path(loading.__file__).with_name("openarena.toml").read_text("utf-8").replace("²", "2")
    edited = text.replace("damage = 100\nrefire = 1.5", ONE_SHOT.replace(", ", "\n"))
    assert shares_of_kills(edited)["railgun"] > 0.95


@pytest.mark.slow
def test_so_it_does_under_a_name_of_its_own():
    gun = f"weapons.sniper = {{ {ONE_SHOT}, max_ammo = 50, range = 9999, lowering = 0.2, raising = 0.25 }}"
    assert shares_of_kills(EXTENDS + gun)["sniper"] > 0.95


@pytest.mark.slow
def test_a_slight_edit_changes_the_worth_of_that_weapon_slightly_and_of_no_other():
    Path("mine.toml").write_text(EXTENDS + "weapons.railgun.damage = 99")
    plain, edited = baked_map_of("duel"), baked_map_of("duel", str(Path("mine.toml").absolute()))
    names = list(plain.compiled_map.rules.weapons)
    before, after = (as_numpy(one.weapon_table.worth).reshape(-1, len(names)) for one in (plain, edited))
    assert [names[index] for index in (before != after).any(axis=0).nonzero()[0]] == ["railgun"]
    assert after == pytest.approx(before, rel=0.1)
