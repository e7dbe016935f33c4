"""One decision of every match in a batch, or the start of its next match."""

import enum
from typing import Annotated

from evoarena.compiled.kernels import in_its_own_program, kernel
from evoarena.compiled.records import SHARED, Array, Record
from evoarena.compiled.snapshots import Snapshot, restore
from evoarena.compiled.vectors import flat, unit
from evoarena.sim.bots.mind import DECISION_MS
from evoarena.sim.bots.motor import drive
from evoarena.sim.bots.remembering import begin_life, remember
from evoarena.sim.engine.rulebook import MAX_PLAYERS, TICK_MS
from evoarena.sim.match.batch.action import Choice, intend
from evoarena.sim.match.batch.counting import Totals, count
from evoarena.sim.match.batch.observation import Observation, Shown, observe
from evoarena.sim.match.extra_senses import perceive_more
from evoarena.sim.match.loop import advance, has_winner
from evoarena.sim.match.senses import cast_rays, perceive, perceive_flags, perceive_movers
from evoarena.sim.match.state import Brain, MatchState

_advance = in_its_own_program(advance)


class Status(enum.IntEnum):
    PLAYING = 0
    OUT_OF_TIME = 1
    DECIDED = 2  # by the score limit
    DUE = 3  # to start afresh


class BatchSlot(Record):
    match: Annotated[MatchState, SHARED]
    state: Snapshot  # these two from before it began
    seats: Snapshot
    seed: int  # of its next start


class Batch(Record):
    slots: Array[BatchSlot]
    statuses: Array[Status]  # of each slot
    seats: Array[int]  # that the policy has in every match
    ratings: Array[float]  # `BakedMap.ratings`
    first_tick: int  # of a decision, these two; a replay plays one tick in each call
    end_tick: int
    rolls: Annotated[Array[int], MAX_PLAYERS]  # room for `_sense`
    choices: Array[Choice]  # this and those below have a row for each of the policy's seats in each slot
    observations: Array[Observation]
    shown: Array[Shown]
    counts: Array[Totals]


@kernel
def _sense(batch: Batch, match: MatchState) -> None:
    """Fill the percepts now, as `advance` cannot stop between sensing and deciding.

    It will sense this moment again. With their generators reset, the bots notice no difference.
    """
    for who in range(len(match.seats)):
        batch.rolls[who] = match.seats[who].mind.memory.rng.rolls
    perceive(match)
    for who in range(len(match.seats)):
        if match.seats[who].brain != Brain.OUTSIDE:
            match.seats[who].mind.memory.rng.rolls = batch.rolls[who]


@kernel
def _show(batch: Batch, match: MatchState, who: int, row: int) -> None:
    world, seat, mind = match.world, match.seats[who], match.seats[who].mind
    if world.players[who].alive:
        if not seat.is_awake:
            begin_life(mind, world.time)
        perceive_flags(world, seat)
        remember(mind)
        perceive_more(match, who)
        cast_rays(world, mind, unit(flat(mind.percept.body.look)))
        observe(batch.observations[row], batch.shown[row], mind)
    seat.is_awake, batch.shown[row].damage_dealt = world.players[who].alive, world.tallies[who].damage_dealt


@kernel
def _status(match: MatchState) -> Status:
    if has_winner(match):
        return Status.DECIDED
    return Status.OUT_OF_TIME if match.world.time >= match.ends_at else Status.PLAYING


@kernel
def _play(batch: Batch, match: MatchState, first_row: int) -> None:
    world = match.world
    for tick in range(batch.first_tick, batch.end_tick):
        for index in range(len(batch.seats)):
            seat, player = match.seats[batch.seats[index]], world.players[batch.seats[index]]
            if seat.is_awake and player.alive:
                if tick == 0:
                    intend(seat.mind, batch.shown[first_row + index], batch.choices[first_row + index])
                perceive_movers(world, seat.mind)
                player.command = drive(seat.mind, world.time)
        _advance(match, 1, 0)
    for index in range(len(batch.seats)):
        count(batch.counts[first_row + index], world, batch.seats[index], batch.ratings)


@kernel
def _start(batch: Batch, slot: BatchSlot, first_row: int) -> None:
    restore(slot.state)
    restore(slot.seats)
    slot.match.seed = slot.seed
    _advance(slot.match, 0, 0)
    for index in range(len(batch.seats)):
        batch.shown[first_row + index].damage_dealt = 0


@kernel
def step_batch(batch: Batch, plays: bool) -> None:
    """Start the matches that are due, and if `plays`, play the others on. Their observations must be zero."""
    for number in range(len(batch.slots)):
        slot, first_row = batch.slots[number], number * len(batch.seats)
        if batch.statuses[number] == Status.DUE:
            _start(batch, slot, first_row)
            batch.statuses[number] = Status.PLAYING
        elif plays:
            _play(batch, slot.match, first_row)
            if batch.end_tick < DECISION_MS // TICK_MS:
                continue
            batch.statuses[number] = _status(slot.match)
        else:
            continue
        _sense(batch, slot.match)
        for index in range(len(batch.seats)):
            _show(batch, slot.match, batch.seats[index], first_row + index)
