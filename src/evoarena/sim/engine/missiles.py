"""Rockets, grenades and all other shots that take time to arrive."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.rng import either_way
from evoarena.compiled.vectors import Vec, dot, length, raised, unit
from evoarena.sim.engine.collision import Trace, mover_hit, point_at, ray, trace
from evoarena.sim.engine.damage import Hit, hurt, splash
from evoarena.sim.engine.movers import strike_mover
from evoarena.sim.engine.rulebook import NOBODY, TICK, Weapon
from evoarena.sim.engine.world import MAX_MISSILES, Missile, World
from evoarena.sim.maps.level import Surface

_RESTING_SPEED = 40.0  # u/s below which a bouncing missile comes to rest
_RESTING_SLOPE = 0.2  # the least z of the normal of a surface that a missile can lie on


@kernel
def launch(world: World, owner: int, kind: int, muzzle: Vec, aim: Vec, power: float) -> None:
    if world.missile_count == MAX_MISSILES:
        return
    weapon, missile = world.rules.weapons[kind], world.missiles[world.missile_count]
    speed = weapon.speed + weapon.speed_spread * either_way(world.rng)
    missile.position, missile.velocity = muzzle, unit(raised(aim, weapon.lob)) * speed
    missile.weapon, missile.owner, missile.power = kind, owner, power
    missile.expires, missile.bounces, missile.resting = world.time + weapon.lifetime_ms, weapon.bounces, False
    if weapon.head_start == 0.0 or _fly(world, missile, weapon.head_start):
        world.missile_count += 1


@kernel
def _explode(world: World, missile: Missile, struck: int) -> None:
    weapon = world.rules.weapons[missile.weapon]
    if struck != NOBODY:
        amount = int(weapon.damage * missile.power)
        hurt(world, struck, Hit(missile.owner, missile.weapon, amount, unit(missile.velocity), False))
    if weapon.splash_radius > 0.0:
        splash(world, missile.position, missile.owner, missile.weapon, missile.power, struck)


@kernel
def _bounce(weapon: Weapon, missile: Missile, hit: Trace) -> None:
    mirrored = missile.velocity - hit.normal * (2.0 * dot(missile.velocity, hit.normal))
    missile.velocity = mirrored * weapon.bounciness
    missile.bounces -= 1
    missile.resting = hit.normal.z > _RESTING_SLOPE and length(missile.velocity) < _RESTING_SPEED


@kernel
def _fly(world: World, missile: Missile, seconds: float) -> bool:
    """Move a missile on, and return whether it still exists."""
    weapon = world.rules.weapons[missile.weapon]
    if weapon.acceleration > 0.0:
        speed = min(length(missile.velocity) + weapon.acceleration * seconds, weapon.top_speed)
        missile.velocity = unit(missile.velocity) * speed
    mean_velocity = raised(missile.velocity, -weapon.gravity * seconds / 2)
    path = ray(missile.position, missile.position + mean_velocity * seconds)
    hit = trace(world.scene, path, 1 << missile.owner)
    missile.position = point_at(path, hit.fraction)
    missile.velocity = raised(missile.velocity, -weapon.gravity * seconds * hit.fraction)
    if hit.fraction == 1.0:
        return missile.position.z > world.scene.arena.void_height
    if hit.surface & Surface.NO_IMPACT:
        return False
    if hit.body == NOBODY and missile.bounces > 0 and not hit.stuck:
        _bounce(weapon, missile, hit)
        return True
    strike_mover(world.scene, mover_hit(world.scene.arena, hit), missile.owner)
    _explode(world, missile, hit.body)
    return False


@kernel
def _move_record(source: Missile, target: Missile) -> None:
    target.position, target.velocity = source.position, source.velocity
    target.weapon, target.owner, target.power = source.weapon, source.owner, source.power
    target.expires, target.bounces, target.resting = source.expires, source.bounces, source.resting


@kernel
def run_missiles(world: World) -> None:
    for index in range(world.missile_count - 1, -1, -1):
        missile = world.missiles[index]
        if world.time >= missile.expires:
            _explode(world, missile, NOBODY)
        elif missile.resting or _fly(world, missile, TICK):
            continue
        world.missile_count -= 1
        _move_record(world.missiles[world.missile_count], missile)
