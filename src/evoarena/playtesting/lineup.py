"""Who plays a match, as plain data, and playing it."""

import functools
import math
import tomllib
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import tomlkit
from numpy.typing import NDArray

from evoarena.compiled.records import as_numpy
from evoarena.compiled.rng import scramble
from evoarena.playtesting.playtest_map import Mask, PlaytestMap
from evoarena.sim.bots.bot import Bot, parse_bot
from evoarena.sim.bots.skill import Skill
from evoarena.sim.bots.weapon_choice import without_weapon
from evoarena.sim.engine.rulebook import TICK, Mode
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.maps.level import Point
from evoarena.sim.match.playing import Entrant, Match, MatchResult, MatchSpec
from evoarena.sim.match.recording import USUAL_EVENTS
from evoarena.sim.match.statistics import points_by_team

SAMPLE_SECONDS = 3.0  # between looks at where the players are

# Bots that all set off on the first tick would let a few units decide every race to the middle of a map.
_LONGEST_DELAY_MS = 1000


@dataclass(frozen=True)
class PlaytestBot:
    """A bot as plain data, which a playtest can store and send to workers."""

    name: str
    file: str  # the text of a bot file
    shuns: str | None = None  # a weapon that it does without
    post: Point | None = None  # where it means to stay, or the first stop of its loop

    @classmethod
    def of(cls, name: str, **settings: object) -> Self:
        """The bot whose file has these keys."""
        return cls(name, tomlkit.dumps(settings))

    def with_settings(self, **changes: object) -> Self:
        """The same bot, with these keys of its file replaced."""
        return replace(self, file=tomlkit.dumps(tomllib.loads(self.file) | changes))

    def bot(self, playtest_map: PlaytestMap) -> Bot:
        return _parsed(self.file, self.name, tuple(playtest_map.weapon_names))


HUMAN = PlaytestBot.of("human", brain="human")  # who plays the ordinary matches
NATIVE = PlaytestBot.of("native", brain="native")  # against whom styles are sought
VETERAN = PlaytestBot.of("veteran", brain="veteran")


@functools.lru_cache(maxsize=1024)
def _parsed(text: str, name: str, weapons: tuple[str, ...]) -> Bot:
    return parse_bot(text, name, name, weapons)


@dataclass(frozen=True)
class Lineup:
    """Who plays a match, and where: `first` has one seat, or one team, and `second` all others."""

    first: PlaytestBot
    second: PlaytestBot
    seed: int
    seconds: float
    aim: float
    side: int = 0  # of `first`: in a deathmatch, 0 for the lowest team's number and 1 for the highest
    is_reversed: bool = False  # whether the highest team has the first seats
    start: int | None = None  # a spawn point for a player of team 0; the match ends when that kills or dies
    variant: int = 0  # of the map's graph

    def teams(self, playtest_map: PlaytestMap) -> list[int]:
        size = 1 if playtest_map.mode is Mode.DEATHMATCH else playtest_map.players // 2
        return sorted((seat // size for seat in range(playtest_map.players)), reverse=self.is_reversed)

    def seats_of_first(self, playtest_map: PlaytestMap) -> Mask:
        teams = np.array(self.teams(playtest_map))
        return np.asarray(teams == self.side * teams.max())

    def spec(self, playtest_map: PlaytestMap) -> MatchSpec:
        baked_map, teams, entrants = playtest_map.baked_map, self.teams(playtest_map), []
        for seat, (team, is_first) in enumerate(zip(teams, self.seats_of_first(playtest_map), strict=True)):
            player, weapon_table = self.first if is_first else self.second, None
            if player.shuns:
                shunned = playtest_map.weapon_names.index(player.shuns)
                weapon_table = without_weapon(baked_map.weapon_table, shunned)
            bot, delay_ms = player.bot(playtest_map), scramble(self.seed + seat) % _LONGEST_DELAY_MS
            entrants.append(
                Entrant(
                    bot, team, bot.skill or _skill(self.aim), weapon_table=weapon_table, delay_ms=delay_ms
                )
            )
        if self.start is not None:
            spot, seat = baked_map.arena.spawns[self.start], teams.index(0)
            entrants[seat] = replace(entrants[seat], start=(spot.position, spot.look))
        return MatchSpec(baked_map, tuple(entrants), self.seed, self.seconds, variant=self.variant)


@functools.cache
def _skill(aim: float) -> Skill:
    return Skill(aim=aim)


@dataclass(frozen=True)
class TrackedMatch:
    """A match that was played, with samples of where its players were."""

    spec: MatchSpec
    result: MatchResult
    is_first: Mask  # for each seat
    trail: Floats  # indexed [sample, seat, axis]
    velocities: Floats  # likewise
    is_alive: Mask  # indexed [sample, seat]

    def standing(self) -> tuple[float, float]:
        """The shares of the other teams that the first player's is ahead of, and behind."""
        by_team = points_by_team(self.spec, self.result)
        own = by_team.pop(self.spec.entrants[int(self.is_first.argmax())].team)
        leads = own - np.array(list(by_team.values()))
        return float((leads > 0).mean()), float((leads < 0).mean())


def play_tracked(
    playtest_map: PlaytestMap, lineup: Lineup, every: float = SAMPLE_SECONDS, room: int = 0
) -> TrackedMatch:
    """Play a match, with a sample `every` so many seconds. It is repeated if its events lack `room`."""
    room = room or round(USUAL_EVENTS * playtest_map.players * lineup.seconds)
    spec, samples = (
        replace(lineup.spec(playtest_map), log_size=room),
        math.ceil(lineup.seconds / every),
    )
    with playtest_map.baked_map.borrow_routes(spec.variant) as routes:
        match = Match(spec, routes)
        bodies: NDArray[Any] = as_numpy(match.world.scene.bodies)[: playtest_map.players]
        starter = None if lineup.start is None else match.world.tallies[lineup.teams(playtest_map).index(0)]
        seen = list[bytes]()
        while len(seen) < samples and not (starter and starter.frags + starter.deaths):
            match.advance(round(every / TICK))
            seen.append(bodies.tobytes())
        result = match.result()
    if match.world.event_count > room:
        return play_tracked(playtest_map, lineup, every, match.world.event_count)
    trail, shape = np.frombuffer(b"".join(seen), bodies.dtype), (len(seen), playtest_map.players)
    positions, velocities = (floats(trail[name]).reshape(*shape, 3) for name in ("position", "velocity"))
    is_alive = trail["solid"].astype(bool).reshape(shape)
    return TrackedMatch(spec, result, lineup.seats_of_first(playtest_map), positions, velocities, is_alive)
