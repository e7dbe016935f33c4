"""One tick of the game, given each player's command."""

from evoarena.compiled.kernels import SHORTCUTS, kernel
from evoarena.compiled.rng import below, seed_rng
from evoarena.sim.engine.arena import Effect, EffectKind, mover_bit
from evoarena.sim.engine.body import Feature
from evoarena.sim.engine.damage import kill
from evoarena.sim.engine.effects import fire, take_due, take_effect
from evoarena.sim.engine.flags import confiscate_flag, run_flags, send_home, touch_flags
from evoarena.sim.engine.hazards import harm, suffer_hazards
from evoarena.sim.engine.items import hand_over, lay_out_items, pick_up_items
from evoarena.sim.engine.missiles import run_missiles
from evoarena.sim.engine.movement import move
from evoarena.sim.engine.movers import is_idle, reset_movers, run_mover
from evoarena.sim.engine.powerups import expire_powerups, powers
from evoarena.sim.engine.rulebook import MAX_PLAYERS, NEVER, NOBODY, TICK_MS
from evoarena.sim.engine.spawning import spawn, telefrag
from evoarena.sim.engine.triggers import touch_triggers
from evoarena.sim.engine.weapons import strike, use_weapon
from evoarena.sim.engine.world import Cause, EventKind, World, emit

_AUDIBLE_LANDING = 200.0  # u/s; a softer landing is silent


@kernel
def start_game(world: World, seed: int) -> None:
    """Start a game whose players have their teams. Those who are not yet placed spawn."""
    seed_rng(world.rng, seed, MAX_PLAYERS)  # the lower streams are the players' own
    seed_rng(world.scene.rng, seed, MAX_PLAYERS + 1)
    reset_movers(world.scene)
    lay_out_items(world)
    for team in range(len(world.scene.arena.bases)):
        send_home(world, team)
    for who in range(world.scene.body_count):
        if not world.players[who].alive:
            world.players[who].died_at = -NEVER
            spawn(world, who)
    fire(world.scene, world.scene.arena.at_start, 0)
    _run_effects(world)


@kernel
def _affect_player(world: World, who: int, effect: Effect) -> None:
    if effect.kind == EffectKind.PUSH:
        emit(world, EventKind.LAUNCH, who, who, 0, 0)
    elif effect.kind == EffectKind.TELEPORT:
        emit(world, EventKind.TELEPORT, who, who, 0, 0)
        telefrag(world, who)
    elif effect.kind == EffectKind.KILL:
        kill(world, who, NOBODY, Cause.HURT_VOLUME)
    elif effect.kind == EffectKind.GIVE:
        hand_over(world, who, effect.index, effect.amount)
    elif effect.kind == EffectKind.STRIP:
        world.players[who].inventory.powered = 0
        confiscate_flag(world, who)


@kernel
def _run_effects(world: World) -> None:
    due = take_due(world.scene)
    while due.effect != NOBODY:
        effect = world.scene.arena.effects[due.effect]
        take_effect(world.scene, due)
        if effect.kind == EffectKind.REVEAL:
            world.item_returns[effect.index] = world.time
        elif world.players[due.who].alive:
            _affect_player(world, due.who, effect)
        due = take_due(world.scene)


@kernel
def _move_player(world: World, who: int) -> None:
    player, body = world.players[who], world.scene.bodies[who]
    expire_powerups(world.rules, player.inventory, world.time)
    body.haste = powers(world.rules, player.inventory).haste
    move(world.scene, who, player.command)
    touch_triggers(world.scene, who)
    if body.jumped:
        emit(world, EventKind.JUMP, who, who, 0, 0)
    if body.landing_speed > _AUDIBLE_LANDING:
        emit(world, EventKind.LANDING, who, who, 0, 0)
    if body.launched:
        emit(world, EventKind.LAUNCH, who, who, 0, 0)
    if body.teleported:
        emit(world, EventKind.TELEPORT, who, who, 0, 0)
        telefrag(world, who)


@kernel
def _run_movers(world: World) -> None:
    scene, all_far_from = world.scene, -1
    for who in range(scene.body_count):
        all_far_from &= scene.bodies[who].far_from
    if SHORTCUTS and scene.idle_movers == -1 and all_far_from & Feature.FIELD:
        return
    scene.idle_movers = -1
    for index in range(len(scene.arena.movers)):
        mover = scene.arena.movers[index]
        if not is_idle(mover, scene.movers[index]):
            scene.idle_movers &= ~mover_bit(mover)
        elif SHORTCUTS and not mover.has_field:
            continue
        blocker = run_mover(scene, index)
        if blocker != NOBODY:
            harm(world, blocker, Cause.CRUSH, mover.damage)


@kernel
def play_tick(world: World) -> None:
    """Play one tick: everyone moves, then shoots. Who goes first is drawn, so no seat has an edge."""
    world.scene.time = world.time = world.time + TICK_MS
    count = world.scene.body_count
    first = below(world.rng, count)
    for turn in range(first, first + count):
        who = turn if turn < count else turn - count
        if world.players[who].alive:
            strike(world, who)
            _move_player(world, who)
    for turn in range(first, first + count):
        who = turn if turn < count else turn - count
        player = world.players[who]
        if player.alive:
            pick_up_items(world, who)
            touch_flags(world, who)
            use_weapon(world, who)
            suffer_hazards(world, who)
        elif world.time - player.died_at >= world.rules.combat.respawn_delay_ms:
            spawn(world, who)
    run_missiles(world)
    run_flags(world)
    _run_movers(world)
    _run_effects(world)
