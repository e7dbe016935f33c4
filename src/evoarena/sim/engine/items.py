"""Picking items up, their return, and what the dead leave."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.rng import below, either_way
from evoarena.compiled.vectors import Vec, overlap, raised
from evoarena.sim.engine.arena import ITEM_HALF_SIZE, LONGEST_ITEM_FALL, ItemSpot, Scene
from evoarena.sim.engine.body import Feature, Inventory, can_take, gap_to_item, has_bit
from evoarena.sim.engine.clipping import STOPS_SHOTS, BoxSweep, point_at
from evoarena.sim.engine.collision import mover_hit, trace_map
from evoarena.sim.engine.effects import fire
from evoarena.sim.engine.grids import entries_at
from evoarena.sim.engine.rulebook import NEVER, NOBODY, ItemKind, ItemType
from evoarena.sim.engine.world import MAX_DROPS, EventKind, World, emit

_SHORTEST_RESPAWN_MS = 1000  # whatever the item's random spread


@kernel
def resting_place(scene: Scene, start: Vec) -> tuple[Vec, bool, int]:
    """Where an item let go at `start` comes to lie, whether it is in something solid, and on what mover."""
    fall = BoxSweep(start, raised(start, -LONGEST_ITEM_FALL), ITEM_HALF_SIZE, STOPS_SHOTS)
    buried = trace_map(scene, BoxSweep(start, start, ITEM_HALF_SIZE, STOPS_SHOTS)).stuck
    hit = trace_map(scene, fall)
    return point_at(fall, hit.fraction), buried, mover_hit(scene.arena, hit)


@kernel
def item_position(scene: Scene, spot: ItemSpot) -> Vec:
    return spot.position if spot.mover == NOBODY else spot.position + scene.movers[spot.mover].offset


@kernel
def lay_out_items(world: World) -> None:
    spots = world.scene.arena.items
    for index in range(len(spots)):
        item = world.rules.item_types[spots[index].type]
        first = item.first_spawn_ms + int(item.first_spawn_spread_ms * either_way(world.rng))
        is_shown = spots[index].group == index and not spots[index].is_hidden
        world.item_returns[index] = first if is_shown else NEVER


@kernel
def _give(world: World, inventory: Inventory, item: ItemType, amount: int, top_up: bool) -> None:
    if item.kind == ItemKind.HEALTH:
        inventory.health = min(inventory.health + amount, item.cap)
    elif item.kind == ItemKind.ARMOUR:
        gain = min(amount, item.cap - inventory.armour)
        if item.light:
            gain = min(gain, world.rules.health.light_armour_cap - inventory.light_armour)
            inventory.light_armour += gain
        inventory.armour += gain
    elif item.kind == ItemKind.POWERUP:
        now = world.time - (world.time % 1000 if world.rules.powerups_on_the_second else 0)
        start = inventory.powerup_ends[item.of] if has_bit(inventory.powered, item.of) else now
        inventory.powerup_ends[item.of] = start + amount * 1000
        inventory.powered |= 1 << item.of
    else:
        held = inventory.ammo[item.of]
        if item.kind == ItemKind.WEAPON:
            inventory.owned |= 1 << item.of
            amount = max(amount - held, 1) if top_up and amount > 0 else amount
        inventory.ammo[item.of] = min(held + amount, world.rules.weapons[item.of].max_ammo)


@kernel
def hand_over(world: World, who: int, kind: int, amount: int) -> None:
    """Give a player an item as a gift of the map, which counts as no pickup."""
    inventory, item = world.players[who].inventory, world.rules.item_types[kind]
    if can_take(world.rules, inventory, item):
        _give(world, inventory, item, amount, world.rules.weapons_top_up)


@kernel
def _take(world: World, who: int, kind: int, amount: int, top_up: bool) -> bool:
    inventory, item = world.players[who].inventory, world.rules.item_types[kind]
    if not can_take(world.rules, inventory, item):
        return False
    _give(world, inventory, item, amount, top_up)
    world.players[who].picked_up_at = world.time
    emit(world, EventKind.PICKUP, who, who, kind, amount)
    return True


@kernel
def _schedule_return(world: World, taken: int) -> None:
    """Set when a taken item returns, at a spot drawn from its group, which is usually the one spot."""
    spots = world.scene.arena.items
    spot, chosen, members = spots[taken], taken, 0
    for index in range(spot.group, len(spots)):
        if spots[index].group == spot.group:
            members += 1
            chosen = index if members == 1 or below(world.rng, members) == 0 else chosen
    wait = spot.respawn_ms + int(spot.respawn_spread_ms * either_way(world.rng))
    world.item_returns[taken] = NEVER
    world.item_returns[chosen] = world.time + max(wait, _SHORTEST_RESPAWN_MS)


@kernel
def _take_from_spots(world: World, who: int) -> None:
    rules, arena, soles = world.rules, world.scene.arena, world.scene.bodies[who].position
    first, end = entries_at(arena.for_items, soles)
    for entry in range(first, end):
        index = arena.for_items.listed[entry]
        spot = arena.items[index]
        item = rules.item_types[spot.type]
        is_there = world.item_returns[index] <= world.time
        if is_there and gap_to_item(item, item_position(world.scene, spot), soles) <= 0.0:
            stays = rules.weapons_stay and item.kind == ItemKind.WEAPON
            if _take(world, who, spot.type, spot.amount, rules.weapons_top_up):
                fire(world.scene, spot.wire, who)
                if not stays:
                    _schedule_return(world, index)


@kernel
def _take_drops(world: World, who: int) -> None:
    soles = world.scene.bodies[who].position
    for number in range(world.drops_gone, world.drop_count):
        drop = world.drops[number & (MAX_DROPS - 1)]
        if drop.expires <= world.time:
            world.drops_gone += 1 if number == world.drops_gone else 0
        elif overlap(soles, soles, drop.low, drop.high) and _take(world, who, drop.type, drop.amount, False):
            drop.expires = 0


@kernel
def pick_up_items(world: World, who: int) -> None:
    if not world.scene.bodies[who].far_from & Feature.ITEM:
        _take_from_spots(world, who)
    _take_drops(world, who)


@kernel
def _drop(world: World, who: int, kind: ItemKind, of: int, amount: int) -> None:
    """Leave the first type of item that gives this weapon or powerup. An amount of 0 is the usual one."""
    for index in range(len(world.rules.item_types)):
        item = world.rules.item_types[index]
        if item.kind == kind and item.of == of:
            drop = world.drops[world.drop_count % MAX_DROPS]
            start = raised(world.scene.bodies[who].position, world.scene.physics.height / 2)
            drop.position, _, _ = resting_place(world.scene, start)
            drop.low, drop.high = drop.position + item.reach_low, drop.position + item.reach_high
            drop.type, drop.amount = index, amount if amount > 0 else item.amount
            drop.expires = world.time + world.rules.combat.drops_last_ms
            world.drop_count += 1
            world.drops_gone = max(world.drops_gone, world.drop_count - MAX_DROPS)
            return


@kernel
def drop_belongings(world: World, who: int) -> None:
    rules, inventory = world.rules, world.players[who].inventory
    if rules.weapons[inventory.weapon].spawn_ammo < 0 and inventory.ammo[inventory.weapon] > 0:
        _drop(world, who, ItemKind.WEAPON, inventory.weapon, 0)
    for index in range(len(rules.powerups) if rules.combat.drops_powerups else 0):
        if has_bit(inventory.powered, index):
            seconds_left = max((inventory.powerup_ends[index] - world.time) // 1000, 1)
            _drop(world, who, ItemKind.POWERUP, index, seconds_left)
