"""The same commands to the real game and to our engine, to see where they part."""

import contextlib
import itertools
import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from evoarena.compiled.records import as_numpy, fill
from evoarena.compiled.vectors import Vec, distance, raised
from evoarena.games.openarena import numbers
from evoarena.games.openarena.geometry import look_of, motion_of, vector
from evoarena.games.openarena.joining import Party
from evoarena.games.openarena.numbers import EntityKind, Stat
from evoarena.games.openarena.pilot import OpenArenaPilot, move_for
from evoarena.games.openarena.server import Server
from evoarena.games.openarena.shot_counter import loss_between
from evoarena.games.openarena.view import copy_body
from evoarena.games.quake3.connection import Connection
from evoarena.games.quake3.session import Session, Snapshot, UserCommand
from evoarena.games.quake3.states import PlayerState
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.body import Command
from evoarena.sim.engine.movers import put_mover
from evoarena.sim.engine.rulebook import NEVER, TICK_MS
from evoarena.sim.maps.level import ORIGIN_HEIGHT
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.playing import Entrant, Match, MatchSpec

RANGE_MAP = "openarena:aggressor"

_RANGE = Vec(-272.0, 492.0, -63.875)  # a place on it with much level floor around
_SECOND = 1000 // TICK_MS
_JUMPING = 0.02  # the chance in each tick
_STEP = 4.0  # u; a level run that rises or sinks more in a tick is on stairs or a ramp
_DEADLY = "nailgun"  # one shot kills, so it comes last
_MOST_TOLD = 255  # points of damage in one snapshot
_HAND_SWITCH_TICKS = 40
_AFTERMATH_TICKS = 60

Notes = list[tuple[Snapshot, UserCommand]]


class Stretch(NamedTuple):
    kind: str  # running, stairs, jumping or pads
    start: Vec
    error: float  # u between the two, after one second


class Aim(NamedTuple):
    gap: float  # u along x from the shooter to the victim
    pitch: float  # degrees downward
    yaw: float  # degrees from x


class Shot(NamedTuple):
    """Health and armour lost."""

    by_victim: int
    by_shooter: int
    pushed: float  # u that the victim moves


class _Scribe(OpenArenaPilot):
    """It keeps each snapshot with the move that followed, and jumps more than it needs to."""

    notes: Notes
    chance: random.Random

    def answer(self, session: Session, old: Snapshot, new: Snapshot) -> UserCommand:
        move = super().answer(session, old, new)
        move = move._replace(up=127) if self.chance.random() < _JUMPING else move
        self.notes.append((new, move))
        return move


class _Puppet:
    def __init__(self, connection: Connection) -> None:
        self.connection, self.command = connection, Command(Vec(1, 0, 0), 0, 0, 0, False, 0, False, False)

    @property
    def snapshot(self) -> Snapshot | None:
        return self.connection.session.snapshot if self.connection.session else None

    @property
    def state(self) -> PlayerState:
        assert self.snapshot
        return self.snapshot.player

    def order(self, command: str) -> None:
        assert self.connection.session
        self.connection.session.order(command)

    def act(self) -> None:
        """The command's weapon is the game's number."""
        self.connection.poll()
        seen = self.snapshot
        self.connection.send(
            [move_for(self.command, self.command.weapon, seen, seen.time + TICK_MS)] if seen else []
        )


def _empty_match(baked_map: BakedMap, players: int) -> Match:
    """With no item to take."""
    match = Match(MatchSpec(baked_map, tuple(Entrant(None, team, Skill()) for team in range(players)), 1, 60))
    match.advance(0)
    for item in range(len(baked_map.arena.items)):
        match.world.item_returns[item] = NEVER
    return match


def roam(baked_map: BakedMap, seconds: int) -> Notes:
    """What a lone `hunter` is sent on the real map, and what it answers."""
    with Server(baked_map.level.name, {}, {}) as server:
        party, connection = Party(server), Connection(server.address, {"name": "probe"})
        with contextlib.closing(connection):
            scribe = _Scribe(
                connection, Entrant(Bot("hunter", "hunter"), 0, Skill()), lambda *_: baked_map, 1
            )
            scribe.notes, scribe.chance = [], random.Random(1)
            party.clients.append(scribe)
            party.step_until(lambda: len(scribe.notes) > _SECOND, "a client join")
            for _ in range(seconds * _SECOND):
                party.step()
    return scribe.notes[_SECOND:]


def stretches(baked_map: BakedMap, notes: Notes) -> Iterator[Stretch]:
    """Each second of the notes, as our engine replays it blind from its first snapshot.

    Seconds with a death or a teleport are left out, as the game picks at random where those end.
    """
    match = _empty_match(baked_map, 1)
    for first in range(0, len(notes) - _SECOND, _SECOND):
        second = notes[first : first + _SECOND + 1]
        states = [snapshot.player for snapshot, _ in second]
        match = _match_at(baked_map, second[0][0], match)
        for (snapshot, move), (following, _) in itertools.pairwise(second):
            _copy_haste(baked_map, following.player, match)
            match.command(0, _command_of(move, snapshot.player, match.world.players[0].inventory.weapon))
            match.advance(1)
        teleports = {state.fields["eFlags"] & numbers.TELEPORTED for state in states}
        if len(teleports) == 1 and not any(state.fields["pm_type"] for state in states):
            error = distance(match.world.scene.bodies[0].position, _soles(states[-1]))
            yield Stretch(_kind_of(states), _soles(states[0]), error)


def _match_at(baked_map: BakedMap, snapshot: Snapshot, earlier: Match) -> Match:
    """A match in the snapshot's state.

    No snapshot tells how long a door or a trigger has yet to wait, or of movers out of sight.
    Those go on from `earlier`.
    """
    match = _empty_match(baked_map, 1)
    scene = match.world.scene
    copy_body(snapshot.player, scene.bodies[0], scene.physics)
    as_numpy(scene.movers)[:] = as_numpy(earlier.world.scene.movers)
    triggers = as_numpy(scene.triggers)
    triggers[:] = as_numpy(earlier.world.scene.triggers)
    triggers["rests_until"] -= earlier.world.time
    seen = {one["modelindex"]: one for one in snapshot.entities.values() if one["eType"] == EntityKind.MOVER}
    for index, first_stop in enumerate(baked_map.compiled_map.first_stops):
        if entity := seen.get(scene.arena.movers[index].model.index):
            position, velocity = motion_of(entity, snapshot.time)
            put_mover(scene, index, position - first_stop, velocity)
    return match


def _copy_haste(baked_map: BakedMap, state: PlayerState, match: Match) -> None:
    """Give the player haste while the real one has it, since our match has no item to take."""
    inventory, haste = match.world.players[0].inventory, list(baked_map.rules.powerups).index("haste")
    inventory.powered = (state.fields["speed"] > baked_map.rules.movement.speed) << haste
    inventory.powerup_ends[haste] = NEVER


def _command_of(move: UserCommand, state: PlayerState, weapon: int) -> Command:
    """A move as our command. It fires too, as a shot can open a door."""
    pitch, yaw = move.pitch + state.fields["delta_angles0"], move.yaw + state.fields["delta_angles1"]
    look, fires = look_of(pitch * 360 / 65536, yaw * 360 / 65536), bool(move.buttons & numbers.ATTACK)
    return Command(look, move.forward / 127, move.right / 127, move.up / 127, fires, weapon, False, False)


def _soles(state: PlayerState) -> Vec:
    return raised(vector(state.fields, "origin"), -ORIGIN_HEIGHT)


def _kind_of(states: list[PlayerState]) -> str:
    if any(state.fields["jumppad_ent"] for state in states):
        return "pads"
    if any(state.fields["pm_flags"] & numbers.JUMP_HELD for state in states):
        return "jumping"
    rises = (abs(_soles(after).z - _soles(before).z) for before, after in itertools.pairwise(states))
    return "stairs" if max(rises) > _STEP else "running"


def shots(
    baked_map: BakedMap, aims: Sequence[Aim], weapons: Collection[str]
) -> Iterator[tuple[str, Shot, Shot]]:
    """Each weapon fired with each aim at an armoured player on the `RANGE_MAP`: in the game, and by us."""
    chosen = [pair for pair in numbers.WEAPONS.items() if pair[1] in weapons]
    with Server(baked_map.level.name, {}, {}, cheats=True) as server, contextlib.ExitStack() as stack:
        party = Party(server)
        puppets = [_Puppet(Connection(server.address, {"name": name})) for name in ("shooter", "victim")]
        for puppet in puppets:
            stack.callback(puppet.connection.close)
            party.clients.append(puppet)
        party.step_until(lambda: all(puppet.snapshot for puppet in puppets), "a client join")
        for (number, name), aim in itertools.product(sorted(chosen, key=lambda one: one[1] == _DEADLY), aims):
            command = Command(look_of(aim.pitch, aim.yaw), 0, 0, 0, False, number, False, False)
            _take_places(party, puppets, aim.gap, command)
            before = [puppet.state for puppet in puppets]
            yield name, _real_shot(party, puppets), _our_shot(baked_map, before, name)


def _take_places(party: Party, puppets: list[_Puppet], gap: float, command: Command) -> None:
    """The game's command throws both along y, and they slide to a halt."""
    for puppet, spot in zip(puppets, (_RANGE - Vec(gap / 2, 0, 0), _RANGE + Vec(gap / 2, 0, 0)), strict=True):
        puppet.command = command
        puppet.order(f"setviewpos {spot.x} {spot.y} {spot.z + ORIGIN_HEIGHT} 90")
    for tick in range(_HAND_SWITCH_TICKS):
        for puppet in puppets if tick in (0, _HAND_SWITCH_TICKS - 3) else ():
            puppet.order("give all")
        party.step()
    if dead := [puppet for puppet in puppets if puppet.state.fields["pm_type"]]:  # one arrived on the other
        for puppet in dead:
            puppet.command = replace(command, fire=True)
        party.step_until(lambda: not any(one.state.fields["pm_type"] for one in dead), "a player respawn")
        _take_places(party, puppets, gap, command)


def _real_shot(party: Party, puppets: list[_Puppet]) -> Shot:
    shooter, victim = puppets
    start, losses, idle = _soles(victim.state), [0, 0], shooter.command
    for tick in range(_AFTERMATH_TICKS):
        shooter.command = replace(idle, fire=tick == 0)
        before = [puppet.state for puppet in puppets]
        party.step()
        losses = [
            loss + _loss(old, one.state) for loss, old, one in zip(losses, before, puppets, strict=True)
        ]
    return Shot(losses[1], losses[0], distance(start, _soles(victim.state)))


def _loss(old: PlayerState, new: PlayerState) -> int:
    """The points lost to a hit. The game's count tells one point from decay, but is not always sent."""
    told = new.fields["damageCount"] if new.fields["damageEvent"] != old.fields["damageEvent"] else 0
    return told if 0 < told < _MOST_TOLD else loss_between(old, new)


def _our_shot(baked_map: BakedMap, states: list[PlayerState], weapon_name: str) -> Shot:
    match, weapon = _empty_match(baked_map, 2), list(baked_map.rules.weapons).index(weapon_name)
    world = match.world
    for who, state in enumerate(states):
        copy_body(state, world.scene.bodies[who], world.rules.physics)
        inventory, world.players[who].protected_until = world.players[who].inventory, 0
        fill(
            inventory,
            health=state.stats[Stat.HEALTH],
            armour=state.stats[Stat.ARMOUR],
            weapon=weapon,
            owned=1 << weapon,
        )
        inventory.ammo[weapon] = 10
    look = world.scene.bodies[0].look
    for tick in range(_AFTERMATH_TICKS):
        match.command(0, Command(look, 0, 0, 0, tick == 0, weapon, False, False))
        match.advance(1)
    losses = [world.tallies[who].damage_taken for who in (1, 0)]
    return Shot(losses[0], losses[1], distance(_soles(states[1]), world.scene.bodies[1].position))
