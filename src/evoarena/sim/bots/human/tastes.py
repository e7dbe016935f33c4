"""What weapons are worth to a person. Likings go by family, so they carry over to any rule set."""

import math

from evoarena.compiled.maths import doubled
from evoarena.sim.bots.aiming import WIDE_SPLASH
from evoarena.sim.bots.human.traits import HumanBrain
from evoarena.sim.bots.mind import WeaponTable
from evoarena.sim.bots.weapon_choice import Worths, make_weapon_table
from evoarena.sim.engine.rulebook import Rulebook, Weapon
from evoarena.sim.navigation.graph import Graph

_SLOW_MS = 500  # between shots, from which a gun is a rifle
_SHORT_RANGE = 1000.0  # u, below which a rapid gun is a beam


def family_of(weapon: Weapon) -> str:
    """The family that a weapon's figures put it in."""
    if weapon.fires_on_contact:
        return "melee"
    if weapon.spawn_ammo >= 0:
        return "starting guns"
    if weapon.pellets > 1:
        return "flak" if weapon.speed else "shotguns"
    if weapon.gravity:
        return "grenades"
    if weapon.speed:
        return "rockets" if weapon.splash_radius > WIDE_SPLASH else "bolts"
    if weapon.refire_ms >= _SLOW_MS:
        return "rifles"
    return "beams" if weapon.range < _SHORT_RANGE else "automatics"


def weapon_table_for(brain: HumanBrain, rules: Rulebook, graph: Graph, worths: Worths) -> WeaponTable:
    """The middle player's table. People heed damage less than bots do, so only its square root counts."""
    families = [family_of(rules.weapons[index]) for index in range(len(rules.weapons))]
    likings = [doubled(brain.by_name.get(f"likes_{family}", 0.0)) for family in families]
    felt = [[math.sqrt(worth) * liking for worth, liking in zip(row, likings, strict=True)] for row in worths]
    for index in (index for index, family in enumerate(families) if family == "melee"):
        felt[1][index] = felt[0][index]  # one who likes such a weapon draws it a few steps before contact
    table = make_weapon_table(rules, graph, felt)
    table.best_range = make_weapon_table(rules, graph, worths).best_range
    return table
