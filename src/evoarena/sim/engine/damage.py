"""Hurting and killing: knockback, armour, splash and the score."""

import math

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Value
from evoarena.compiled.vectors import ZERO, Vec, distance, highest, lowest, raised, unit
from evoarena.sim.engine.body import Inventory, Timer, half_size_of
from evoarena.sim.engine.collision import is_clear
from evoarena.sim.engine.flags import drop_flag
from evoarena.sim.engine.items import drop_belongings
from evoarena.sim.engine.powerups import powers
from evoarena.sim.engine.rounding import in_single_precision, rounded_soles
from evoarena.sim.engine.rulebook import NOBODY, Health
from evoarena.sim.engine.world import Cause, EventKind, Missile, World, are_enemies, emit
from evoarena.sim.rules.schema import MAX_WEAPONS

_HARDEST_PUSH = 200  # points of damage, beyond which a hit pushes no harder
_SLIP_MS_PER_POINT = 2  # for which a push takes away friction,
_SHORTEST_SLIP_MS = 50  # but at least this long,
_LONGEST_SLIP_MS = 200  # and at most this
_BLAST_LIFTS_AT = 48 / 56  # of a player's height: a blast pushes toward this point, so it throws upward
_SPLASH_MARGIN = Vec(1.0, 1.0, 1.0)  # u by which the box that splash is measured to exceeds the body


class Hit(Value):
    attacker: int  # NOBODY for the map
    cause: int
    amount: int
    direction: Vec  # of the push; zero for none
    is_splash: bool


@kernel
def _push(world: World, victim: int, hit: Hit) -> None:
    body, player = world.scene.bodies[victim], world.players[victim]
    points = min(hit.amount, _HARDEST_PUSH)
    body.velocity += hit.direction * (world.rules.combat.knockback * points)
    if body.timer == Timer.NONE:
        body.timer = Timer.SLIP
        body.timer_ms = min(max(_SLIP_MS_PER_POINT * points, _SHORTEST_SLIP_MS), _LONGEST_SLIP_MS)
    if are_enemies(world, hit.attacker, victim):
        player.pushed_by, player.pushed_at = hit.attacker, world.time


@kernel
def _soak(amount: int, points: int, share: float) -> tuple[int, int]:
    """The armour spent on a hit, and how much of the hit lay beyond what the armour could cover."""
    wanted = math.ceil(amount * share - 1e-9)
    return (wanted, 0) if wanted <= points else (points, amount - int(points / share))


@kernel
def _absorb(rules: Health, inventory: Inventory, amount: int) -> int:
    """Spend armour on a hit, best layer first, and return how much."""
    top = min(max(inventory.armour - rules.armour_stops_all_above, 0), amount)
    inventory.armour -= top
    inventory.light_armour = min(inventory.light_armour, inventory.armour)
    heavy, uncovered = _soak(amount - top, inventory.armour - inventory.light_armour, rules.armour_share)
    light, _ = _soak(uncovered, inventory.light_armour, rules.light_armour_share)
    inventory.armour -= heavy + light
    inventory.light_armour -= light
    return top + heavy + light


@kernel
def _is_spared(world: World, victim: int, hit: Hit) -> bool:
    player = world.players[victim]
    hazard = hit.is_splash or Cause.FALL <= hit.cause <= Cause.DROWNING
    if hazard and powers(world.rules, player.inventory).shields_from_hazards:
        return True
    if hit.attacker == NOBODY or hit.attacker == victim:
        return False
    friendly = not are_enemies(world, hit.attacker, victim) and not world.rules.combat.friendly_fire
    return friendly or world.time < player.protected_until


@kernel
def hurt(world: World, victim: int, hit: Hit) -> None:
    player, rules = world.players[victim], world.rules
    inventory = player.inventory
    if not player.alive or (hit.amount <= 0 and not hit.is_splash):  # the rim of a blast still does a point
        return
    if hit.cause < MAX_WEAPONS and rules.combat.knockback * hit.amount > 0.0:
        _push(world, victim, hit)
    if _is_spared(world, victim, hit):
        return
    factor = powers(rules, inventory).damage_taken
    factor *= rules.combat.self_damage if hit.attacker == victim else 1.0
    if factor == 0.0:
        return
    amount = max(int(hit.amount * factor), 1)
    absorbed = 0 if hit.cause == Cause.DROWNING else _absorb(rules.health, inventory, amount)
    lost = min(amount - absorbed, inventory.health)
    inventory.health -= lost
    player.hurt_at, player.hurt_from = world.time, ZERO - hit.direction
    emit(world, EventKind.DAMAGE, hit.attacker, victim, hit.cause, absorbed + lost)
    if inventory.health == 0:
        kill(world, victim, hit.attacker, hit.cause)


@kernel
def _points(world: World, victim: int, killer: int) -> int:
    if killer != NOBODY and are_enemies(world, killer, victim):
        is_carrier = world.rules.has_flags and world.flags[world.players[killer].team].carrier == victim
        return 1 + (world.rules.flags.carrier_kill_points if is_carrier else 0)
    is_duel = world.scene.body_count <= 2
    if is_duel or not world.rules.combat.lenient_scoring:
        return -1
    is_free = world.rules.teams and killer != NOBODY
    return 0 if is_free or world.tallies[victim].score <= 0 else -1


@kernel
def kill(world: World, victim: int, killer: int, cause: int) -> None:
    player = world.players[victim]
    if killer == NOBODY and world.time - player.pushed_at < world.rules.combat.push_credit_ms:
        killer = NOBODY if cause == Cause.DROWNING or cause == Cause.CRUSH else player.pushed_by
    player.alive, player.died_at, player.inventory.health = False, world.time, 0
    world.scene.bodies[victim].solid = False
    emit(world, EventKind.DEATH, killer, victim, cause, _points(world, victim, killer))
    drop_belongings(world, victim)
    drop_flag(world, victim)


@kernel
def _is_exposed(world: World, blast: Vec, middle: Vec) -> bool:
    """Whether a blast has a clear line to the middle of a body, or to one of four corners around it."""
    if is_clear(world.scene, blast, middle):
        return True
    radius = world.scene.physics.radius
    for corner in range(4):
        if is_clear(world.scene, blast, middle + Vec(1 - (corner & 2), 1 - 2 * (corner & 1), 0.0) * radius):
            return True
    return False


@kernel
def _splash_damage(full: float, gap: float, radius: float) -> int:
    """Full at the blast and none at its radius.

    A gap of whole units often gives whole points, and then the game's precision decides between two values.
    """
    share = in_single_precision(gap * in_single_precision(1.0 / radius))
    return int(in_single_precision(full * (1.0 - share)))


@kernel
def splash(world: World, missile: Missile, blast: Vec, struck: int) -> None:
    """Deal a missile's splash damage around `blast`, to all but `struck`.

    Walls shield from where the missile is, as rounding may have put the blast into one.
    """
    physics, weapon = world.scene.physics, world.rules.weapons[missile.weapon]
    for victim in range(world.scene.body_count):
        body = world.scene.bodies[victim]
        size = half_size_of(physics, body)
        middle, half = raised(rounded_soles(world.rules.combat, body.position), size.z), size + _SPLASH_MARGIN
        gap = distance(blast, lowest(highest(blast, middle - half), middle + half))
        is_near = body.solid and victim != struck and gap < weapon.splash_radius
        if is_near and _is_exposed(world, missile.position, middle):
            amount = _splash_damage(weapon.splash_damage * missile.power, gap, weapon.splash_radius)
            push = unit(raised(body.position, physics.height * _BLAST_LIFTS_AT) - blast)
            hurt(world, victim, Hit(missile.owner, missile.weapon, amount, push, True))
