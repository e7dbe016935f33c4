"""Who plays a match, as plain data, and playing it."""

import functools
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.bots.armoury import without_weapon
from evoarena.bots.bot import Bot, parse_bot
from evoarena.bots.skill import Skill
from evoarena.compiled.dice import scramble
from evoarena.compiled.records import as_numpy
from evoarena.engine.rulebook import TICK, Mode
from evoarena.engine.shapes import Floats, floats
from evoarena.maps.level import Point
from evoarena.match.playing import Entrant, Match, MatchResult, MatchSpec
from evoarena.match.recording import USUAL_EVENTS
from evoarena.match.statistics import points_by_team
from evoarena.playtesting.ground import Ground, Mask

GLANCE = 3.0  # s between looks at where the players are

# Bots that all set off on the first tick would let a few units decide every race to the middle of a map.
_LONGEST_DELAY_MS = 1000


@dataclass(frozen=True)
class Player:
    name: str
    file: str  # the text of a bot file
    shuns: str | None = None  # a weapon that it does without
    post: Point | None = None  # where it means to stay

    def bot(self, ground: Ground) -> Bot:
        return _parsed(self.file, self.name, tuple(ground.weapon_names))


NATIVE = Player("native", 'brain = "native"')


@functools.lru_cache(maxsize=1024)
def _parsed(text: str, name: str, weapons: tuple[str, ...]) -> Bot:
    return parse_bot(text, name, name, weapons)


@dataclass(frozen=True)
class Seating:
    """`first` plays one seat, or one team, and `second` all others."""

    first: Player
    second: Player
    seed: int
    seconds: float
    aim: float
    side: int = 0  # of `first`: in a deathmatch, 0 for the lowest team's number and 1 for the highest
    is_reversed: bool = False  # whether the highest team has the first seats
    start: int | None = None  # a spawn point for a player of team 0; the match ends when that kills or dies
    variant: int = 0  # of the map's graph

    def teams(self, ground: Ground) -> list[int]:
        size = 1 if ground.mode is Mode.DEATHMATCH else ground.players // 2
        return sorted((seat // size for seat in range(ground.players)), reverse=self.is_reversed)

    def seats_of_first(self, ground: Ground) -> Mask:
        teams = np.array(self.teams(ground))
        return np.asarray(teams == self.side * teams.max())

    def spec(self, ground: Ground) -> MatchSpec:
        teams, skill, entrants = self.teams(ground), _skill(self.aim), []
        for seat, (team, is_first) in enumerate(zip(teams, self.seats_of_first(ground), strict=True)):
            player, armoury = self.first if is_first else self.second, None
            if player.shuns:
                armoury = without_weapon(ground.stage.armoury, ground.weapon_names.index(player.shuns))
            bot, delay_ms = player.bot(ground), scramble(self.seed + seat) % _LONGEST_DELAY_MS
            entrants.append(Entrant(bot, team, bot.skill or skill, armoury=armoury, delay_ms=delay_ms))
        if self.start is not None:
            spot, seat = ground.stage.venue.arena.spawns[self.start], teams.index(0)
            entrants[seat] = replace(entrants[seat], start=(spot.position, spot.look))
        return MatchSpec(ground.stage, tuple(entrants), self.seed, self.seconds, variant=self.variant)


@functools.cache
def _skill(aim: float) -> Skill:
    return Skill(aim=aim)


@dataclass(frozen=True)
class Watched:
    spec: MatchSpec
    result: MatchResult
    is_first: Mask  # for each seat
    trail: Floats  # indexed [glance, seat, axis]
    is_alive: Mask  # indexed [glance, seat]

    def standing(self) -> tuple[float, float]:
        """The shares of the other teams that the first player's is ahead of, and behind."""
        by_team = points_by_team(self.spec, self.result)
        own, points = by_team.pop(self.spec.entrants[int(self.is_first.argmax())].team), by_team.values()
        return sum(own > other for other in points) / len(points), sum(own < other for other in points) / len(
            points
        )


def watch(ground: Ground, seating: Seating, room: int = 0) -> Watched:
    room = room or round(USUAL_EVENTS * ground.players * seating.seconds)
    spec, glances = replace(seating.spec(ground), log_size=room), math.ceil(seating.seconds / GLANCE)
    with ground.stage.borrow_routes(spec.variant) as routes:
        match = Match(spec, routes)
        bodies: NDArray[Any] = as_numpy(match.world.scene.bodies)[: ground.players]
        starter = None if seating.start is None else match.world.tallies[seating.teams(ground).index(0)]
        seen = list[bytes]()
        while len(seen) < glances and not (starter and starter.frags + starter.deaths):
            match.advance(round(GLANCE / TICK))
            seen.append(bodies.tobytes())
        result = match.result()
    if match.world.event_count > room:
        return watch(ground, seating, match.world.event_count)
    trail = np.frombuffer(b"".join(seen), bodies.dtype)
    positions, is_alive = floats(trail["position"]), trail["solid"].astype(bool)
    shape = len(seen), ground.players
    return Watched(
        spec, result, seating.seats_of_first(ground), positions.reshape(*shape, 3), is_alive.reshape(shape)
    )
