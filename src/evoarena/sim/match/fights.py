"""Trying dodgers in short fights, each of which starts from a moment of one whole match.

A whole match tells little about a dodger, since one different step changes all that follows. In a fight all
dodgers start from the same state, with the same missile on its way, so what differs is their own doing.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np

from evoarena.compiled.kernels import in_its_own_program, kernel
from evoarena.compiled.native import native
from evoarena.compiled.records import SHARED, Array, Record, Word, dtype_of, fill, words_of, zeros
from evoarena.sim.bots.dodging import Dodger
from evoarena.sim.bots.dodging.steering import Steering, mount
from evoarena.sim.engine.rulebook import TICK_MS
from evoarena.sim.engine.world import Tally
from evoarena.sim.match.extra_senses import launch_time
from evoarena.sim.match.loop import advance, has_winner
from evoarena.sim.match.playing import Match, MatchResult, MatchSpec, match_error
from evoarena.sim.match.state import MatchState

_FIGHT_MS = 1200  # in which a rocket flies about 1,000 units
_PAUSE_MS = 800  # from one moment to the next, at the least; it is a rocket launcher's time between shots

_advance = in_its_own_program(advance)


class _Copy(Record):
    """Some memory, and room to keep it in."""

    memory: Array[Word]
    kept: Array[Word]


class _Fights(Record):
    match: Annotated[MatchState, SHARED]
    team: int  # whose players dodge
    ticks: int
    parts: Annotated[Array[_Copy], 2]  # of the match, and of its seats
    steerings: Array[_Copy]  # for each dodger, in each seat of the team
    tallies: Array[int]  # the match's own, as plain numbers
    sums: Array[int]  # of those at the end of every fight, for each dodger


@kernel
def _copy(source: Array[Word], target: Array[Word]) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@kernel
def _is_under_fire(match: MatchState, team: int) -> bool:
    """Whether an enemy launched a missile in the last tick."""
    world = match.world
    for index in range(world.missile_count):
        missile = world.missiles[index]
        if world.players[missile.owner].team != team and world.time - launch_time(world, missile) <= TICK_MS:
            return True
    return False


@kernel
def _try_each(fights: _Fights) -> None:
    """Play on from this moment with each dodger, and come back to it."""
    count, size = len(fights.sums) // len(fights.tallies), len(fights.tallies)
    team_size = len(fights.steerings) // count
    for part in range(len(fights.parts)):
        _copy(fights.parts[part].memory, fights.parts[part].kept)
    for dodger in range(count):
        for index in range(dodger * team_size, (dodger + 1) * team_size):
            _copy(fights.steerings[index].kept, fights.steerings[index].memory)
        _advance(fights.match, fights.ticks, 0)
        for index in range(size):
            fights.sums[dodger * size + index] += fights.tallies[index]
        for part in range(len(fights.parts)):
            _copy(fights.parts[part].kept, fights.parts[part].memory)


@kernel
def _play_fights(fights: _Fights) -> None:
    match, next_moment = fights.match, 0
    while match.world.time < match.ends_at and not has_winner(match):
        _advance(match, 1, 0)
        if match.world.time >= next_moment and _is_under_fire(match, fights.team):
            next_moment = match.world.time + _PAUSE_MS
            _try_each(fights)


def results_with(spec: MatchSpec, team: int, dodgers: Sequence[Dodger | None]) -> list[MatchResult]:
    """For each dodger, the result of the match, plus all that the dodger changed in its fights.

    That is a rough estimate of how the match would go if the team had it. The team's bots must have none.
    """
    seats = [who for who, entrant in enumerate(spec.entrants) if entrant.team == team]
    tried = [Steering() for _ in range(len(dodgers) + 1)]  # the last has no dodger
    for steering, dodger in zip(tried, dodgers, strict=False):
        mount(steering, dodger)
    with spec.baked_map.borrow_routes(spec.variant) as routes:
        match = Match(spec, routes)
        size = len(spec.entrants) * dtype_of(Tally).itemsize // 8
        sums = np.zeros((len(tried), size), np.int64)
        fights = _Fights(match=match.state, team=team, ticks=_FIGHT_MS // TICK_MS, sums=sums.ravel())
        fill(fights, tallies=words_of(match.world.tallies)[:size].view(np.int64))
        fill(fights, steerings=zeros(_Copy, len(tried) * len(seats)))
        for number, memory in enumerate((words_of(match.state), words_of(match.state.seats))):
            fill(fights.parts[number], memory=memory, kept=np.empty_like(memory))
        owns = [words_of(match.state.seats[who].steering) for who in seats]
        for number, (steering, own) in enumerate((one, own) for one in tried for own in owns):
            fill(fights.steerings[number], memory=own, kept=words_of(steering))
        try:
            native(_play_fights)(fights)
        except Exception as error:
            bots = [entrant.bot for entrant in spec.entrants if entrant.bot]
            raise match_error(spec.baked_map, bots, [spec.seed], error) from error
        plain = match.result()
    estimates = plain.tallies.view(np.int64) + sums[:-1] - sums[-1]
    return [replace(plain, tallies=one.view(dtype_of(Tally))) for one in estimates]
