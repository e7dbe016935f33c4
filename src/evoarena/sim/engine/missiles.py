"""Rockets, grenades and all other shots that take time to arrive."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.rng import either_way
from evoarena.compiled.vectors import Vec, dot, length, raised, unit
from evoarena.sim.engine.clipping import Trace, point_at
from evoarena.sim.engine.collision import mover_hit, ray, trace, trace_map
from evoarena.sim.engine.damage import Hit, hurt, splash
from evoarena.sim.engine.movers import strike_mover
from evoarena.sim.engine.rounding import rounded, rounded_impact
from evoarena.sim.engine.rulebook import NOBODY, TICK, TICK_MS
from evoarena.sim.engine.world import MAX_MISSILES, Missile, World
from evoarena.sim.maps.level import Surface

_RESTING_SPEED = 40.0  # u/s below which a bouncing missile comes to rest
_RESTING_SLOPE = 0.2  # the least z of the normal of a surface that a missile can lie on
_BOUNCE_CLEARANCE = 1.0  # u off the surface from which a bounced missile flies on


@kernel
def launch(world: World, owner: int, kind: int, muzzle: Vec, aim: Vec, power: float) -> None:
    if world.missile_count == MAX_MISSILES:
        return
    weapon, missile = world.rules.weapons[kind], world.missiles[world.missile_count]
    speed = weapon.speed + weapon.speed_spread * either_way(world.rng)
    missile.position = missile.source = muzzle
    missile.velocity = rounded(world.rules.combat, unit(raised(aim, weapon.lob)) * speed)
    missile.weapon, missile.owner, missile.power = kind, owner, power
    missile.expires, missile.bounces, missile.resting = world.time + weapon.lifetime_ms, weapon.bounces, False
    world.missile_count += 1


@kernel
def _explode(world: World, missile: Missile, blast: Vec, struck: int) -> None:
    weapon = world.rules.weapons[missile.weapon]
    if struck != NOBODY:
        amount = int(weapon.damage * missile.power)
        hurt(world, struck, Hit(missile.owner, missile.weapon, amount, unit(missile.velocity), False))
    if weapon.splash_radius > 0.0:
        splash(world, missile, blast, struck)


@kernel
def _bounce(world: World, missile: Missile, hit: Trace) -> None:
    mirrored = missile.velocity - hit.normal * (2.0 * dot(missile.velocity, hit.normal))
    missile.velocity = mirrored * world.rules.weapons[missile.weapon].bounciness
    missile.bounces -= 1
    missile.resting = hit.normal.z > _RESTING_SLOPE and length(missile.velocity) < _RESTING_SPEED
    if not missile.resting:
        away = ray(missile.position, missile.position + hit.normal * _BOUNCE_CLEARANCE)
        missile.position = missile.source = point_at(away, trace_map(world.scene, away).fraction)


@kernel
def _fly(world: World, missile: Missile) -> bool:
    """Move a missile on by a tick, and a new one by its head start too. Returns whether it still exists."""
    weapon = world.rules.weapons[missile.weapon]
    head_start = weapon.head_start if missile.expires == world.time + weapon.lifetime_ms else 0.0
    seconds = head_start + TICK
    if weapon.acceleration > 0.0:
        speed = min(length(missile.velocity) + weapon.acceleration * seconds, weapon.top_speed)
        missile.velocity = unit(missile.velocity) * speed
    mean_velocity = raised(missile.velocity, -weapon.gravity * seconds / 2)
    path = ray(missile.position, missile.position + mean_velocity * seconds)
    hit = trace(world.scene, path, 1 << missile.owner)
    missile.position = point_at(path, hit.fraction)
    flown = head_start + int(TICK_MS * hit.fraction) / 1000
    missile.velocity = raised(missile.velocity, -weapon.gravity * flown)
    if hit.fraction == 1.0:
        return missile.position.z > world.scene.arena.void_height
    if hit.surface & Surface.NO_IMPACT:
        return False
    if hit.body == NOBODY and missile.bounces > 0 and not hit.stuck:
        _bounce(world, missile, hit)
        return True
    strike_mover(world.scene, mover_hit(world.scene.arena, hit), missile.owner)
    _explode(world, missile, rounded_impact(world.rules.combat, missile.position, missile.source), hit.body)
    return False


@kernel
def _move_record(old: Missile, new: Missile) -> None:
    new.position, new.velocity, new.source = old.position, old.velocity, old.source
    new.weapon, new.owner, new.power = old.weapon, old.owner, old.power
    new.expires, new.bounces, new.resting = old.expires, old.bounces, old.resting


@kernel
def run_missiles(world: World) -> None:
    for index in range(world.missile_count - 1, -1, -1):
        missile = world.missiles[index]
        if world.time >= missile.expires:
            _explode(world, missile, rounded(world.rules.combat, missile.position), NOBODY)
        elif missile.resting or _fly(world, missile):
            continue
        world.missile_count -= 1
        _move_record(world.missiles[world.missile_count], missile)
