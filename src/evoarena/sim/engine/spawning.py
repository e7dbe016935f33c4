"""Bringing a player into the game."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.rng import below
from evoarena.compiled.vectors import ZERO, Vec, distance
from evoarena.sim.engine.body import Command, Inventory, has_bit
from evoarena.sim.engine.damage import kill
from evoarena.sim.engine.effects import fire
from evoarena.sim.engine.movement import place
from evoarena.sim.engine.rulebook import NEVER, NOBODY
from evoarena.sim.engine.world import Cause, EventKind, World, emit

_SPAWN_SLIP_MS = 100  # without friction, as in Quake III
_LULL_MS = 3000  # without any spawn, after which an occupied spot is used
_REDRAWS = 2  # to avoid the spot nearest to where the player died


@kernel
def _overlaps(world: World, other: int, soles: Vec) -> bool:
    body, physics = world.scene.bodies[other], world.scene.physics
    offset = body.position - soles
    is_beside = max(abs(offset.x), abs(offset.y)) < 2 * physics.radius
    return body.solid and is_beside and abs(offset.z) < physics.height


@kernel
def telefrag(world: World, who: int) -> None:
    for other in range(world.scene.body_count):
        if other != who and _overlaps(world, other, world.scene.bodies[who].position):
            kill(world, other, who, Cause.TELEFRAG)


@kernel
def _draw_free_spot(world: World, use: int) -> int:
    """Any unoccupied spot for that use, each as likely; NOBODY if there is none."""
    spots, chosen, free = world.scene.arena.spawns, NOBODY, 0
    for index in range(len(spots)):
        occupied = not has_bit(spots[index].uses, use)
        for other in range(world.scene.body_count):
            occupied = occupied or _overlaps(world, other, spots[index].position)
        if not occupied:
            free += 1
            chosen = index if below(world.rng, free) == 0 else chosen
    return chosen


@kernel
def _first_spot(world: World, use: int) -> int:
    index = 0
    while not has_bit(world.scene.arena.spawns[index].uses, use):
        index += 1
    return index


@kernel
def _nearest_spot(world: World, point: Vec) -> int:
    spots, nearest = world.scene.arena.spawns, 0
    for index in range(1, len(spots)):
        if distance(spots[index].position, point) < distance(spots[nearest].position, point):
            nearest = index
    return nearest


@kernel
def _equip(world: World, inventory: Inventory) -> None:
    rules, count = world.rules, len(world.rules.loadouts)
    loadout = rules.loadouts[below(world.rng, count) if count > 1 else 0]
    inventory.health, inventory.armour, inventory.weapon = rules.health.at_spawn, loadout.armour, loadout.held
    inventory.light_armour = inventory.owned = inventory.powered = 0
    for index in range(len(rules.weapons)):
        inventory.ammo[index], inventory.spent[index] = max(loadout.ammo[index], 0), 0
        inventory.owned |= (1 << index) if loadout.ammo[index] >= 0 else 0


@kernel
def spawn_at(world: World, who: int, position: Vec, look: Vec) -> None:
    player, body = world.players[who], world.scene.bodies[who]
    place(body, position, ZERO, look, _SPAWN_SLIP_MS)
    body.team, body.solid, body.haste, body.jump_held = player.team, True, 1.0, False
    body.crouched, body.deck, body.deck_offset = False, NOBODY, ZERO
    _equip(world, player.inventory)
    player.alive, player.lowering, player.reloading, player.weapon_wait_ms = True, False, False, 0
    player.command = Command(look, 0.0, 0.0, 0.0, False, player.inventory.weapon, False, False)
    player.protected_until = world.time + world.rules.combat.spawn_protection_ms
    player.breath_ends, player.gasps = world.time + world.rules.health.breath_ms, 0
    player.fired_at = player.burned_at = player.pushed_at = player.hurt_at = player.sprinted_at = -NEVER
    world.spawned_at = world.time
    emit(world, EventKind.SPAWN, who, who, 0, 0)


@kernel
def spawn(world: World, who: int) -> None:
    """Spawn a player. If every spot is occupied it waits for a lull, where the game telefrags at once."""
    has_died = world.tallies[who].deaths > 0
    use = 2 * world.players[who].team + (1 if has_died else 0) if world.rules.has_flags else 0
    avoids = has_died and not world.rules.has_flags
    avoided = _nearest_spot(world, world.scene.bodies[who].position) if avoids else NOBODY
    index = _draw_free_spot(world, use)
    for _ in range(_REDRAWS):
        index = _draw_free_spot(world, use) if index == avoided else index
    if index != NOBODY or world.time - world.spawned_at >= _LULL_MS:
        spot = world.scene.arena.spawns[_first_spot(world, use) if index == NOBODY else index]
        spawn_at(world, who, spot.position, spot.look)
        telefrag(world, who)
        fire(world.scene, spot.wire, who)
