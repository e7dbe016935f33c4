"""What a player's powerups add up to."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import INFINITY
from evoarena.sim.engine.body import Inventory, has_bit
from evoarena.sim.engine.rulebook import Powers, Rulebook

NO_POWERS = Powers(1.0, 1.0, 1.0, False, 0, INFINITY)


@kernel
def powers(rules: Rulebook, inventory: Inventory) -> Powers:
    total = NO_POWERS
    for index in range(len(rules.powerups) if inventory.powered else 0):
        if has_bit(inventory.powered, index):
            powerup = rules.powerups[index]
            total = Powers(
                total.damage_dealt * powerup.damage_dealt,
                total.damage_taken * powerup.damage_taken,
                total.haste * powerup.haste,
                total.shields_from_hazards or powerup.shields_from_hazards,
                total.regeneration + powerup.regeneration,
                min(total.seen_within, powerup.seen_within),
            )
    return total


@kernel
def expire_powerups(rules: Rulebook, inventory: Inventory, time: int) -> None:
    for index in range(len(rules.powerups) if inventory.powered else 0):
        if inventory.powerup_ends[index] <= time:
            inventory.powered &= ~(1 << index)
