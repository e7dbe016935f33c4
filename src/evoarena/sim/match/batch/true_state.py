"""A match as it truly is, for a critic in training. No policy may play on it."""

from typing import Annotated

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Array, Record
from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.rulebook import MAX_PLAYERS, FlagState
from evoarena.sim.engine.world import World
from evoarena.sim.match.batch.observation import MUCH, across_the_map, share_of
from evoarena.sim.match.batch.stepping import BatchSlot
from evoarena.sim.match.state import MatchState

_LISTED_ITEMS = 128
_LONG_WAIT_MS = 60_000  # for an item, which is shown as 1
_HIGH_SCORE = 50.0  # that is shown as 1


class Axes(Record):
    x: Annotated[float, "Along the map's first axis"]
    y: Annotated[float, "Along its second"]
    z: Annotated[float, "Upward"]


class TruePlayer(Record):
    plays: Annotated[float, "1 if the match has such a player; else all its values are 0"]
    team: Annotated[float, "Its number, from 0; 1 at 16"]
    score: Annotated[float, "1 at 50"]
    alive: Annotated[float, "1 if it lives; else the values below are 0"]
    health: Annotated[float, "1 at 200"]
    armour: Annotated[float, "1 at 200"]
    position: Annotated[Axes, "As `x`, `y` and `z` of an observation"]
    velocity: Annotated[Axes, "1 at twice the running speed"]
    look: Annotated[Axes, "Of length 1"]
    weapon_power: Annotated[float, "Of the weapon in hand; 1 for the best weapon on the map"]
    has_powerup: Annotated[float, "1 if any is in effect"]
    has_flag: Annotated[float, "1 if it carries one"]


class TrueFlag(Record):
    position: Annotated[Axes, "As a player's"]
    held: Annotated[float, "1 while it is carried"]
    dropped: Annotated[float, "1 while it lies away from its stand"]


class TrueState(Record):
    time_left: Annotated[float, "As a share of the match"]
    players: Annotated[Array[TruePlayer], MAX_PLAYERS, "In the order of `players`"]
    flags: Annotated[Array[TrueFlag], 2, "Of the first team and the second, in capture the flag"]
    item_waits: Annotated[
        Array[float],
        _LISTED_ITEMS,
        "Until each of the map's first items is back: 0 if it is there, 1 at 60 s",
    ]


class StateRequest(Record):
    slots: Array[BatchSlot]
    states: Array[TrueState]  # all zero, one for each slot


@kernel
def _show_axes(axes: Axes, value: Vec) -> None:
    axes.x, axes.y, axes.z = share_of(value.x, 1.0), share_of(value.y, 1.0), share_of(value.z, 1.0)


@kernel
def _show_player(view: TruePlayer, match: MatchState, who: int) -> None:
    world, mind = match.world, match.seats[who].mind
    player, body = world.players[who], world.scene.bodies[who]
    view.plays, view.team = 1.0, share_of(player.team, MAX_PLAYERS)
    view.score = share_of(world.tallies[who].score, _HIGH_SCORE)
    if player.alive:
        view.alive, view.has_powerup = 1.0, player.inventory.powered != 0
        view.health = share_of(player.inventory.health, MUCH)
        view.armour = share_of(player.inventory.armour, MUCH)
        view.weapon_power = mind.weapon_table.power[player.inventory.weapon]
        _show_axes(view.position, across_the_map(mind.routes.graph, body.position))
        _show_axes(view.velocity, body.velocity * (0.5 / world.rules.physics.speed))
        _show_axes(view.look, body.look)


@kernel
def _show_items(state: TrueState, world: World) -> None:
    for item in range(min(len(world.scene.arena.items), _LISTED_ITEMS)):
        state.item_waits[item] = share_of(max(world.item_returns[item] - world.time, 0), _LONG_WAIT_MS)


@kernel
def show_states(request: StateRequest) -> None:
    for number in range(len(request.slots)):
        state, match = request.states[number], request.slots[number].match
        state.time_left = max(1.0 - match.world.time / match.ends_at, 0.0)
        for who in range(len(match.seats)):
            _show_player(state.players[who], match, who)
        for team in range(2 if match.world.rules.has_flags else 0):
            flag, view = match.world.flags[team], state.flags[team]
            _show_axes(view.position, across_the_map(match.seats[0].mind.routes.graph, flag.position))
            view.held, view.dropped = flag.state == FlagState.HELD, flag.state == FlagState.DROPPED
            if flag.state == FlagState.HELD:
                state.players[flag.carrier].has_flag = 1.0
        _show_items(state, match.world)
