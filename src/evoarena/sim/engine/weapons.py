"""Switching, reloading and firing weapons."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.maths import PI, cos, sin
from evoarena.compiled.rng import Rng, either_way
from evoarena.compiled.vectors import Vec, cross, left_of, raised, unit
from evoarena.sim.engine.body import Body, eye_height, has_bit, is_loaded
from evoarena.sim.engine.clipping import CLEAR, point_at
from evoarena.sim.engine.collision import clip_to_bodies, is_clear, mover_hit, ray, trace
from evoarena.sim.engine.damage import Hit, hurt
from evoarena.sim.engine.missiles import launch
from evoarena.sim.engine.movers import shoot_movers, strike_mover
from evoarena.sim.engine.powerups import powers
from evoarena.sim.engine.rounding import rounded, rounded_soles
from evoarena.sim.engine.rulebook import NOBODY, TICK_MS, SpreadShape, Weapon
from evoarena.sim.engine.world import EventKind, Player, World, emit

_EMPTY_CLICK_MS = 500  # lost by pulling the trigger without ammunition


@kernel
def _scatter(rng: Rng, aim: Vec, spread: float, shape: SpreadShape) -> Vec:
    if spread == 0.0:
        return aim
    across, upward = either_way(rng), either_way(rng)
    if shape != SpreadShape.SQUARE:
        angle = PI * either_way(rng)
        across, upward = across * cos(angle), (upward if shape == SpreadShape.STAR else across) * sin(angle)
    left = unit(left_of(aim))
    return unit(aim + left * (across * spread) + cross(aim, left) * (upward * spread))


@kernel
def _hit_at_once(world: World, who: int, kind: int, muzzle: Vec, aim: Vec, power: float) -> None:
    """Fire a hitscan shot. Bodies are tried first, as most shots meet none and so need no map trace."""
    weapon = world.rules.weapons[kind]
    line, passes = ray(muzzle, muzzle + aim * weapon.range), 1 << who
    if world.scene.arena.has_targets:
        shoot_movers(world.scene, line, who)
    for _ in range(weapon.pierces):
        hit = clip_to_bodies(world.scene, line, passes, CLEAR)
        if hit.body == NOBODY or not is_clear(world.scene, muzzle, point_at(line, hit.fraction)):
            return
        hurt(world, hit.body, Hit(who, kind, int(weapon.damage * power), aim, False))
        passes |= 1 << hit.body


@kernel
def _next_spread(world: World, player: Player, weapon: Weapon) -> float:
    """The spread of the next shot. Some weapons scatter more with each shot of a burst."""
    if weapon.spread_growth == 0.0:
        return weapon.spread
    in_burst = world.time - player.fired_at < weapon.spread_reset_ms
    player.extra_spread = player.extra_spread + weapon.spread_growth if in_burst else 0.0
    return min(weapon.spread + player.extra_spread, weapon.spread_limit)


@kernel
def _muzzle(world: World, body: Body) -> Vec:
    combat = world.rules.combat
    eye = raised(rounded_soles(combat, body.position), eye_height(world.scene.physics, body))
    return rounded(combat, eye + body.look * combat.muzzle_distance)


@kernel
def _fire(world: World, who: int) -> None:
    player, body = world.players[who], world.scene.bodies[who]
    kind = player.inventory.weapon
    weapon, boost = world.rules.weapons[kind], powers(world.rules, player.inventory)
    muzzle = _muzzle(world, body)
    spread = _next_spread(world, player, weapon)
    player.inventory.ammo[kind] -= weapon.ammo_per_shot
    player.inventory.spent[kind] += 1
    player.weapon_wait_ms += int(weapon.refire_ms / boost.haste)
    player.fired_at, player.protected_until = world.time, 0
    emit(world, EventKind.SHOT, who, who, kind, weapon.pellets)
    for _ in range(weapon.pellets):
        aim = _scatter(world.rng, body.look, spread, weapon.spread_shape)
        if weapon.speed > 0.0:
            launch(world, who, kind, muzzle, aim, boost.damage_dealt)
        else:
            _hit_at_once(world, who, kind, muzzle, aim, boost.damage_dealt)


@kernel
def _is_winded(world: World, player: Player) -> bool:
    """Whether the player has sprinted too lately to fire."""
    return world.time - player.sprinted_at < world.rules.combat.sprint_recovery_ms


@kernel
def strike(world: World, who: int) -> None:
    """Fire a weapon that needs contact. As in Quake III, that is judged before the player turns and moves."""
    player, body = world.players[who], world.scene.bodies[who]
    weapon = world.rules.weapons[player.inventory.weapon]
    if not (player.command.fire and weapon.fires_on_contact) or player.weapon_wait_ms > 0:
        return
    if _is_winded(world, player) or not is_loaded(world.rules, player.inventory, player.inventory.weapon):
        return
    muzzle = _muzzle(world, body)
    touched = trace(world.scene, ray(muzzle, muzzle + body.look * weapon.range), 1 << who)
    if touched.body == NOBODY:
        strike_mover(world.scene, mover_hit(world.scene.arena, touched), who)
    else:
        _fire(world, who)
        player.weapon_wait_ms += TICK_MS  # the wait begins after this tick's move


@kernel
def _must_reload(weapon: Weapon, player: Player) -> bool:
    """Whether to reload: when asked or empty, and only with rounds to spare."""
    inventory = player.inventory
    spent, shots = inventory.spent[inventory.weapon], inventory.ammo[inventory.weapon]
    left = weapon.magazine - spent
    is_wanted = left <= 0 or (player.command.reload and spent > 0)
    has_more = weapon.ammo_per_shot == 0 or shots // weapon.ammo_per_shot > left
    return weapon.magazine > 0 and is_wanted and has_more


@kernel
def use_weapon(world: World, who: int) -> None:
    """Switch, reload or fire, at most one a tick. Time left over from a wait counts toward the next."""
    player = world.players[who]
    inventory, command = player.inventory, player.command
    can_have = 0 <= command.weapon < len(world.rules.weapons) and has_bit(inventory.owned, command.weapon)
    wanted = command.weapon if can_have else inventory.weapon
    player.sprinted_at = world.time if world.scene.bodies[who].sprinting else player.sprinted_at
    if player.reloading and wanted != inventory.weapon:
        player.reloading, player.weapon_wait_ms = False, 0
    if player.weapon_wait_ms > 0:
        player.weapon_wait_ms -= TICK_MS
    if player.weapon_wait_ms > 0:
        return
    if player.reloading:
        player.reloading, inventory.spent[wanted] = False, 0
    if player.lowering:
        player.lowering, inventory.weapon = False, wanted
        player.weapon_wait_ms += world.rules.weapons[wanted].raising_ms
    elif wanted != inventory.weapon:
        player.lowering, player.noise_at = True, world.time
        player.weapon_wait_ms += world.rules.weapons[inventory.weapon].lowering_ms
    elif _must_reload(world.rules.weapons[wanted], player):
        player.reloading = True
        player.weapon_wait_ms += world.rules.weapons[wanted].reload_ms
    elif not command.fire or _is_winded(world, player) or world.rules.weapons[wanted].fires_on_contact:
        player.weapon_wait_ms = 0
    elif inventory.ammo[wanted] < world.rules.weapons[wanted].ammo_per_shot:
        player.weapon_wait_ms += _EMPTY_CLICK_MS
    else:
        _fire(world, who)
