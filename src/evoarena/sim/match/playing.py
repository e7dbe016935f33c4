"""Setting a match up, playing it, and reading its result."""

import functools
import hashlib
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from numpy.typing import NDArray

from evoarena.common.errors import InputError, MatchError, PluginError
from evoarena.compiled.native import native
from evoarena.compiled.records import as_numpy, dtype_of, fill, overwrite, zeros
from evoarena.compiled.rng import seed_rng
from evoarena.compiled.vectors import Vec
from evoarena.sim.bots.bot import Bot, bot_file_text
from evoarena.sim.bots.dodging.steering import mount
from evoarena.sim.bots.game_bot import ONLY_IN_THE_GAME, GameBot
from evoarena.sim.bots.human.traits import HumanBrain, traits_of
from evoarena.sim.bots.mind import DECISION_MS, Quirks, WeaponTable
from evoarena.sim.bots.native import PARAMETERS, NativeBrain, Parameters
from evoarena.sim.bots.native.machine import MOST_CHANGES
from evoarena.sim.bots.native.plan import Moment
from evoarena.sim.bots.native.tuning import Tuning
from evoarena.sim.bots.radio import USUAL_DELAY
from evoarena.sim.bots.rule_list.interpreter import assemble_rules, talks
from evoarena.sim.bots.skill import Skill, reflexes
from evoarena.sim.bots.tree.interpreter import assemble_tree
from evoarena.sim.engine.body import Command
from evoarena.sim.engine.rulebook import MAX_PLAYERS, TICK_MS
from evoarena.sim.engine.spawning import spawn_at
from evoarena.sim.engine.world import Event, Tally
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.loop import advance
from evoarena.sim.match.state import Brain, MatchState, Seat
from evoarena.sim.navigation.baking import Navigation
from evoarena.sim.navigation.following import start_afresh
from evoarena.sim.navigation.routes import Routes, new_routes
from evoarena.trees import Node
from evoarena.trees.rule_lists import is_rule_list

MAX_SECONDS = 36_000  # of one match
MAX_TEAMS = 4

_USUAL_SKILL = Skill()
_TALLY = dtype_of(Tally)
_NO_QUIRKS = Quirks()
_Seated = TypeVar("_Seated")

_steps = functools.lru_cache(maxsize=4096)(assemble_tree)
_rule_table = functools.lru_cache(maxsize=4096)(assemble_rules)
_talks = functools.lru_cache(maxsize=4096)(talks)
_reflexes = functools.lru_cache(maxsize=64)(reflexes)


@functools.lru_cache(maxsize=4096)
def _tuning(parameters: Parameters) -> Tuning:
    return Tuning(**dict(zip(PARAMETERS, parameters, strict=True)))


@dataclass(frozen=True)
class Entrant:
    bot: Bot | None  # None for a seat that takes commands from outside
    team: int
    skill: Skill
    start: tuple[Vec, Vec] | None = None  # the position and look of the first life, instead of a spawn point
    weapon_table: WeaponTable | None = None  # in place of the map's own
    delay_ms: int = 0  # before it first moves
    label: str = "policy"  # for a seat without a bot

    @property
    def name(self) -> str:
        return self.bot.name if self.bot else self.label


@dataclass(frozen=True)
class MatchSpec:
    baked_map: BakedMap
    entrants: tuple[Entrant, ...]
    seed: int
    seconds: float
    score_limit: int = 0  # ends the match early when a team reaches it
    strafe: bool = True
    log_size: int = 0  # how many events to keep
    keeps_state_logs: bool = False  # whether native bots log their changes of state
    variant: int = 0  # which of the map's graphs the bots follow

    @property
    def navigation(self) -> Navigation:
        return self.baked_map.variants[self.variant]


def match_of(
    baked_map: BakedMap,
    bots: Iterable[Bot | None],
    seed: int,
    seconds: float,
    *,
    team_size: int = 1,
    skill: Skill = _USUAL_SKILL,
    strafe: bool = True,
) -> MatchSpec:
    """A match of these bots, cut in order into teams. `skill` is that of the bots that have none."""
    entrants = (
        Entrant(bot, seat // team_size, (bot and bot.skill) or skill) for seat, bot in enumerate(bots)
    )
    return MatchSpec(baked_map, tuple(entrants), seed, seconds, strafe=strafe)


def facing(own: _Seated, other: _Seated, side: int, team_size: int = 1, teams: int = 2) -> list[_Seated]:
    """The seats of a match in which one team, that of `side`, is `own`, and all others are `other`."""
    return [own if seat // team_size == side else other for seat in range(teams * team_size)]


@dataclass(frozen=True)
class MatchResult:
    tallies: NDArray[Any]  # a `Tally` for each entrant
    seconds: float
    digest: bytes
    events: NDArray[Any]
    cpu_seconds: float

    def since(self, earlier: "MatchResult") -> "MatchResult":
        """What was counted between an earlier result of the same match and this one."""
        tallies = (self.tallies.view("i8") - earlier.tallies.view("i8")).view(self.tallies.dtype)
        seconds, events = round(self.seconds - earlier.seconds, 3), self.events[len(earlier.events) :]
        return MatchResult(tallies, seconds, self.digest, events, self.cpu_seconds - earlier.cpu_seconds)


Host = Callable[[MatchSpec], MatchResult]  # whatever plays a whole match


class Match:
    """A match in progress."""

    def __init__(self, spec: MatchSpec, routes: Routes | None = None) -> None:
        if not 1 <= len(spec.entrants) <= MAX_PLAYERS:
            raise ValueError(f"a match has 1 to {MAX_PLAYERS} players, not {len(spec.entrants)}")
        if spec.baked_map.rulebook.has_flags and not {one.team for one in spec.entrants} <= {0, 1}:
            raise ValueError("capture the flag has only the teams 0 and 1")
        self._started, self._spec, self._bots = time.thread_time(), spec, dict[int, Bot]()
        baked_map, navigation, self._entrants = spec.baked_map, spec.navigation, list(spec.entrants)
        self.state = MatchState(
            seats=zeros(Seat, len(spec.entrants)),
            sightlines=navigation.sightlines,
            seed=spec.seed,
            ends_at=round(spec.seconds * 1000),
            score_limit=spec.score_limit,
        )
        self.world, self.state.acoustics.table = self.state.world, baked_map.sound_table
        fill(self.world, rules=baked_map.rulebook, log=zeros(Event, spec.log_size))
        fill(self.world.scene, arena=baked_map.arena, physics=baked_map.rulebook.physics)
        self.world.scene.body_count = len(spec.entrants)
        seed_rng(self.world.rng, spec.seed, MAX_PLAYERS)  # for the loadouts of those who are placed
        routes = routes or new_routes(navigation.graph)
        for who, entrant in enumerate(spec.entrants):
            self.seat(routes, who, entrant)

    def seat(self, routes: Routes, who: int, entrant: Entrant) -> None:
        """Fill an empty seat, before the match begins."""
        spec, seat, player = self._spec, self.state.seats[who], self.world.players[who]
        self._entrants[who], player.team, seat.starts_at = entrant, entrant.team, entrant.delay_ms
        if entrant.bot is None:
            self._set_skill_and_tastes(who, None)
        else:
            self.reseat(who, entrant.bot)
        start_afresh(seat.mind.memory.follower, 0)
        fill(seat.mind, routes=routes, rules=spec.baked_map.rulebook, strafes=spec.strafe)
        fill(seat.mind.percept, body=self.world.scene.bodies[who], inventory=player.inventory)
        if spec.keeps_state_logs and seat.brain == Brain.NATIVE:
            decisions = math.ceil(spec.seconds * 1000 / DECISION_MS)
            fill(seat.plan, state_log=zeros(Moment, decisions * (MOST_CHANGES + 3)))
        if entrant.start is not None:
            spawn_at(self.world, who, *entrant.start)

    def _set_skill_and_tastes(self, who: int, bot: Bot | None) -> None:
        entrant, mind = self._entrants[who], self.state.seats[who].mind
        weapon_table = entrant.weapon_table or self._spec.baked_map.weapon_table_of(bot)
        fill(mind, weapon_table=weapon_table, reflexes=_reflexes(entrant.skill))
        overwrite(mind.quirks, _NO_QUIRKS)

    def reseat(self, who: int, bot: Bot) -> None:
        """Give a seat its brain, also during a match. The seat keeps its skill and its memories."""
        seat, brain, entrants = self.state.seats[who], bot.brain, self._entrants
        if isinstance(brain, GameBot):
            raise InputError(f"{bot.name}: {ONLY_IN_THE_GAME}")
        self._bots[who] = bot
        mount(seat.steering, bot.dodger)
        self._set_skill_and_tastes(who, bot)
        seat.mind.memory.is_dodging, seat.is_human = False, isinstance(brain, HumanBrain)
        if isinstance(brain, HumanBrain):
            overwrite(seat.traits, traits_of(brain))
            brain = brain.state_machine
        if isinstance(brain, NativeBrain):
            rank = sum(entrant.team == entrants[who].team for entrant in entrants[:who])
            seat.brain, seat.communicates = Brain.NATIVE, brain.report_delay is not None
            seat.report_delay_ms = DECISION_MS * round((brain.report_delay or 0) * 1000 / DECISION_MS)
            overwrite(seat.plan.tuning, _tuning(brain.members[rank % len(brain.members)]))
        elif isinstance(brain, Node) and is_rule_list(brain):
            table = _rule_table(brain, self._spec.baked_map.constants_for(bot))
            fill(seat, brain=Brain.RULE_LIST, rule_table=table, communicates=_talks(brain))
            seat.report_delay_ms = round(1000 * USUAL_DELAY)
        elif isinstance(brain, Node):
            fill(seat, brain=Brain.TREE, steps=_steps(brain, self._spec.baked_map.constants_for(bot)))
        else:
            seat.brain = Brain.HUNTER

    def advance(self, ticks: int, until_death_of: Iterable[int] = ()) -> bool:
        """Play on; false if the match ended first, or if one of the given players is dead."""
        target = self.world.time + ticks * TICK_MS
        play, watched = native(advance), sum(1 << who for who in set(until_death_of))
        try:
            play(self.state, ticks, watched)
        except Exception as error:
            raise match_error(self._spec.baked_map, self._bots.values(), [self._spec.seed], error) from error
        return self.world.time == target

    def finish(self) -> None:
        self.advance(math.ceil(self._spec.seconds * 1000 / TICK_MS))

    def command(self, who: int, command: Command) -> None:
        """Command a seat without a bot. That holds until the next command, or until the player dies."""
        self.world.players[who].command = command

    def state_log(self, who: int) -> NDArray[Any]:
        """A native bot's `Moment`s so far, if the spec asks for state logs."""
        plan = self.state.seats[who].plan
        length = plan.state_log_length
        return as_numpy(plan.state_log)[:length] if length else zeros(Moment, 0)

    def result(self) -> MatchResult:
        world, count = self.world, len(self.state.seats)
        tallies = as_numpy(world.tallies)[:count].view("i8").copy().view(_TALLY)  # quicker than by field
        positions = as_numpy(world.scene.bodies)[:count]["position"]
        digest = digest_of((world.time, world.event_hash, world.event_count), tallies, positions)
        events = as_numpy(world.log)[: world.event_count]
        return MatchResult(tallies, world.time / 1000, digest, events, time.thread_time() - self._started)


def digest_of(ending: tuple[int, int, int], tallies: NDArray[Any], positions: NDArray[Any]) -> bytes:
    """A match's digest. The `ending` is its time, and the hash and the count of its events."""
    return hashlib.sha256(repr(ending).encode() + tallies.tobytes() + positions.tobytes()).digest()


def match_error(
    baked_map: BakedMap, bots: Iterable[Bot], seeds: Sequence[int], error: Exception
) -> MatchError:
    """The error for a failed match. It holds the bots' files, as one that is being bred has no other."""
    files = "".join(f"\n# {bot.name}\n{bot_file_text(bot)}" for bot in dict.fromkeys(bots))
    match = f"The match on {baked_map.level.name} with the seed {' or '.join(map(str, seeds))}"
    if isinstance(error, PluginError):
        return MatchError(f"{error}\n{match} had these bots:\n{files}")
    return MatchError(
        f"{match} failed ({error!r}). That is a fault in evoarena: please report it, with its bots:\n{files}"
    )


def play_match(spec: MatchSpec) -> MatchResult:
    native(advance)  # compile before the clock starts
    with spec.baked_map.borrow_routes(spec.variant) as routes:
        match = Match(spec, routes)
        match.finish()
        return match.result()
