"""What the map and the passing of time do to a player's health."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import ZERO
from evoarena.sim.engine.body import SUBMERGED, WADING, Body, Inventory
from evoarena.sim.engine.damage import Hit, hurt, kill
from evoarena.sim.engine.powerups import powers
from evoarena.sim.engine.rulebook import NEVER, NOBODY, TICK_MS, Rulebook
from evoarena.sim.engine.world import Cause, Player, World
from evoarena.sim.maps.level import Contents, Surface

_BURN_PAUSE_MS = 700  # between burns by lava or slime
_FIRST_GASP = 4  # points of damage in the first second of drowning
_GASP_GROWTH = 2  # points more in each further second
_WORST_GASP = 15  # points a second at most
_REGAINED_FOOTING_MS = 500  # a player who stands again this soon no longer counts as pushed
_CROUCHED_FALL = 1.4142  # the game doubles the square of the speed
_WADING_FALL = 0.7071  # it halves that square for a wader
_SWIMMING_FALL = 0.5  # and quarters it for a swimmer


@kernel
def harm(world: World, who: int, cause: Cause, amount: int) -> None:
    hurt(world, who, Hit(NOBODY, cause, amount, ZERO, False))


@kernel
def fall_damage(rules: Rulebook, body: Body) -> int:
    """The damage of the landing that the body has just made. Water breaks a fall."""
    if body.ground_surface & Surface.NO_FALL_DAMAGE or body.water_level == SUBMERGED:
        return 0
    speed = body.landing_speed * (_CROUCHED_FALL if body.crouched else 1.0)
    speed *= 1.0 if body.water_level == 0 else _WADING_FALL if body.water_level == WADING else _SWIMMING_FALL
    damage = 0
    for index in range(len(rules.falls)):
        fall = rules.falls[index]
        if speed > fall.speed:
            damage = fall.damage + int((speed - fall.speed) * fall.damage_per_speed)
    return damage


@kernel
def _burn(world: World, who: int) -> None:
    player, body, rules = world.players[who], world.scene.bodies[who], world.rules.health
    if body.liquid & (Contents.LAVA | Contents.SLIME) and world.time - player.burned_at >= _BURN_PAUSE_MS:
        player.burned_at = world.time
        if body.liquid & Contents.LAVA:
            harm(world, who, Cause.LAVA, rules.lava_damage * body.water_level)
        else:
            harm(world, who, Cause.SLIME, rules.slime_damage * body.water_level)


@kernel
def _breathe(world: World, who: int) -> None:
    player = world.players[who]
    if world.scene.bodies[who].water_level < SUBMERGED:
        player.breath_ends, player.gasps = world.time + world.rules.health.breath_ms, 0
    elif world.time > player.breath_ends:
        harm(world, who, Cause.DROWNING, min(_FIRST_GASP + _GASP_GROWTH * player.gasps, _WORST_GASP))
        player.breath_ends += 1000
        player.gasps += 1


@kernel
def _pass_a_second(rules: Rulebook, inventory: Inventory) -> None:
    """Regenerate, fast to a little over normal health and then slowly to double; or let excess decay."""
    normal, regeneration = rules.health.normal, powers(rules, inventory).regeneration
    if regeneration > 0 and inventory.health < normal:
        inventory.health = min(inventory.health + regeneration, normal + normal // 10)
    elif regeneration > 0:
        inventory.health = max(min(inventory.health + regeneration // 3, 2 * normal), inventory.health)
    elif inventory.health > normal:
        inventory.health = max(inventory.health - rules.health.decay, normal)
    if inventory.armour > normal:
        inventory.armour = max(inventory.armour - rules.health.decay, normal)


@kernel
def _recover(world: World, player: Player) -> None:
    """Give back the health that returns by itself, once the player has gone unhurt for a while."""
    rules, inventory, time = world.rules.health, player.inventory, world.time
    if rules.regeneration > 0 and inventory.health < rules.normal and player.alive:
        gain = rules.regeneration * time // 1000 - rules.regeneration * (time - TICK_MS) // 1000
        gain = gain if time - player.hurt_at > rules.regeneration_delay_ms else 0
        inventory.health = min(inventory.health + gain, rules.normal)


@kernel
def suffer_hazards(world: World, who: int) -> None:
    player, body, arena = world.players[who], world.scene.bodies[who], world.scene.arena
    if world.time % 1000 == 0:
        _pass_a_second(world.rules, player.inventory)
    _recover(world, player)
    if body.landing_speed > 0.0:
        harm(world, who, Cause.FALL, fall_damage(world.rules, body))
    if body.on_ground and body.timer_ms == 0 and world.time - player.pushed_at <= _REGAINED_FOOTING_MS:
        player.pushed_at = -NEVER
    _burn(world, who)
    _breathe(world, who)
    if body.hurt_by != NOBODY and world.time >= world.scene.triggers[body.hurt_by].rests_until:
        volume = arena.triggers[body.hurt_by]
        world.scene.triggers[body.hurt_by].rests_until = world.time + volume.period_ms
        harm(world, who, Cause.HURT_VOLUME, volume.damage)
    if player.alive and body.position.z < arena.void_height:
        kill(world, who, NOBODY, Cause.VOID)
