"""Judging dodgers by runs through the corridor."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from evoarena.common.broadcast import Broadcast
from evoarena.common.errors import InputError, suggestion
from evoarena.compiled.native import native
from evoarena.compiled.records import as_numpy, fill, words_of, zeros
from evoarena.compiled.snapshots import take_snapshot
from evoarena.compiled.vectors import Vec, distance, flat, raised, unit
from evoarena.evolving.kinds.base import TrialSettings
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.dodging import Dodger
from evoarena.sim.bots.dodging.steering import mount, right_of
from evoarena.sim.bots.mind import DECISION_MS
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.collision import is_clear
from evoarena.sim.engine.rulebook import TICK_MS
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.corridor import FINISH, RUNNER, CorridorTrials, TrialCount, run_trials
from evoarena.sim.match.playing import MAX_SECONDS, Entrant, Match, MatchSpec, match_error
from evoarena.sim.match.recording import Recording, watch

CORRIDOR_STATISTICS = {
    "win": "1 if the runner reached the goal, else 0",
    "progress": "the share of the way to the goal that it covered",
    "pace": "its mean speed toward the goal, as a share of its running speed",
    "health_left": "the share of its health that it kept",
    "damage_taken": "health and armour lost",
    "deaths": "1 if it was killed",
    "wall_hits": "times that it ran into a wall, at most one in half a second",
    "seconds": "the length of the trial",
    "offset": "its mean distance from the straight line, positive to the right",
    "hugging": "the share of the time within half its width of a wall",
    "turning": "degrees a second by which its heading changed",
    "evasion": "with a missile in view, the share of its heading that led sideways off the trajectory",
}

_SENTRY_TURN_RATE = 3600  # degrees/s, so that turning never delays its shot
_SHORTEST_WAY = 500.0  # units; nearer, there is no time to dodge
_MOST_EVENTS = 100_000  # in the log of a recorded trial


class CorridorSettings(TrialSettings):
    seconds: float = Field(default=20, ge=1, le=MAX_SECONDS, description="The longest trial, in game time.")
    trials: int = Field(
        default=10, ge=1, le=10_000, description="Trials for each network in each generation."
    )
    weapon: str = Field(
        default="rocket_launcher", description="What the sentry fires; it must have missiles."
    )
    period: float = Field(default=2, ge=0.1, le=60, description="Seconds from one shot to the next.")
    sentry_aim: float = Field(default=1, ge=0, le=1, description="Its accuracy, where 1 is perfect.")


class Corridor(Broadcast):
    """The way from a map's first spawn point to its second. Threads share it."""

    def __init__(self, baked_map: BakedMap, settings: CorridorSettings, skill: Skill) -> None:
        self._made_from = baked_map, settings, skill
        sentry = Skill(aim=settings.sentry_aim, turn_rate=_SENTRY_TURN_RATE)
        self.spec = MatchSpec(
            baked_map,
            (Entrant(None, 0, skill), Entrant(None, 1, sentry, label="sentry")),
            0,
            settings.seconds,
        )
        self.weapon = _weapon_named(baked_map, settings.weapon)
        self._period_ms = round(1000 * settings.period)
        self._idle: list[tuple[Match, CorridorTrials]] = []
        self.start, self.goal = self._ends()
        self.right = right_of(unit(flat(self.goal - self.start)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Corridor, self._made_from

    def counts(self, dodger: Dodger | None, seeds: Sequence[int], trail: Any = ()) -> NDArray[Any]:
        """A `TrialCount` for each seed. Without a dodger, the runner goes straight."""
        counts = zeros(TrialCount, len(seeds))
        with self._borrowed() as (match, trials):
            mount(trials.steering, dodger)
            fill(trials, seeds=np.array(seeds, np.int64), counts=counts, trail=trail)
            run = native(run_trials)
            try:
                run(match.state, trials)
            except Exception as error:
                runner = Bot("runner", "hunter", dodger=dodger)
                raise match_error(self.spec.baked_map, [runner], seeds, error) from error
        return counts

    def trail(self, dodger: Dodger | None, seed: int) -> NDArray[Any]:
        """The runner's position at each decision of one trial."""
        trail = zeros(Vec, round(1000 * self.spec.seconds) // DECISION_MS + 1)
        return trail[: self.counts(dodger, [seed], trail)["decisions"][0]]

    def recording(self, dodger: Dodger, seed: int) -> Recording:
        """One trial for the viewer. A trial cannot pause, so it is run afresh up to each tick."""
        runner, sentry = self.spec.entrants
        shown = replace(runner, bot=Bot("champion", "hunter", dodger=dodger))
        spec = replace(self.spec, entrants=(shown, sentry), seed=seed, log_size=_MOST_EVENTS)
        (match, trials), ms = self._new_trials(spec), int(self.counts(dodger, [seed])["ms"][0])
        mount(trials.steering, dodger)
        seat = match.state.seats[RUNNER]

        def frames() -> Iterator[None]:
            for time in range(0, ms + 1, TICK_MS):
                fill(trials, ends_at=time, seeds=[seed], counts=zeros(TrialCount, 1))
                native(run_trials)(match.state, trials)
                as_numpy(seat.steering.values)[:], seat.is_awake = as_numpy(trials.steering.values), True
                yield

        return watch(match, spec, frames())

    def statistics(self, counts: NDArray[Any]) -> dict[str, NDArray[np.float64]]:
        """The `CORRIDOR_STATISTICS` of these trials, each in the shape of `counts`."""
        rules, seconds = self.spec.baked_map.rulebook, counts["ms"] / 1000
        covered = counts["progress"] * FINISH * distance(self.start, self.goal)
        found = {
            "win": counts["progress"] == 1,
            "progress": counts["progress"],
            "pace": covered / seconds / rules.physics.speed,
            "health_left": np.minimum(counts["health"] / rules.health.normal, 1),
            "damage_taken": counts["damage_taken"],
            "deaths": counts["health"] == 0,
            "wall_hits": counts["wall_hits"],
            "seconds": seconds,
            "offset": counts["offset"] / counts["decisions"],
            "hugging": counts["hugging"] / counts["decisions"],
            "turning": counts["turning"] * (180 / np.pi) / seconds,
            "evasion": counts["evasion"] / np.maximum(counts["under_fire"], 1),
        }
        return {name: values.astype(np.float64) for name, values in found.items()}

    def _ends(self) -> tuple[Vec, Vec]:
        compiled_map, scene = self.spec.baked_map.compiled_map, Match(self.spec).world.scene
        spawns = compiled_map.arena.spawns
        start, goal = spawns[0].position, spawns[min(len(spawns) - 1, 1)].position
        eyes = (raised(end, compiled_map.rulebook.physics.eye_height) for end in (start, goal))
        if distance(start, goal) < _SHORTEST_WAY or not is_clear(scene, *eyes):
            raise InputError(
                f"{compiled_map.level.name}: the runner starts at the first spawn point and the sentry "
                f"stands at the second, so these must see each other, {_SHORTEST_WAY:g} units apart or more. "
                "Use the map corridor or one like it. For any other map, evolve deathmatch-joint."
            )
        return start, goal

    @contextlib.contextmanager
    def _borrowed(self) -> Iterator[tuple[Match, CorridorTrials]]:
        try:
            pair = self._idle.pop()
        except IndexError:
            pair = self._new_trials(self.spec)
        yield pair
        self._idle.append(pair)

    def _new_trials(self, spec: MatchSpec) -> tuple[Match, CorridorTrials]:
        match = Match(spec)
        trials = CorridorTrials(
            start=self.start, goal=self.goal, weapon=self.weapon, period_ms=self._period_ms
        )
        trials.ends_at = match.state.ends_at
        take_snapshot(trials.state, words_of(match.state))
        take_snapshot(trials.seats, words_of(match.state.seats))
        return match, trials


def _weapon_named(baked_map: BakedMap, name: str) -> int:
    weapons = baked_map.rules.weapons
    slow = [one for index, one in enumerate(weapons) if baked_map.rulebook.weapons[index].speed > 0]
    if name.lower() not in slow:
        raise InputError(
            f"The rules have no weapon '{name}' with missiles to dodge. {suggestion(name, slow)}"
        )
    return list(weapons).index(name.lower())


@dataclass(frozen=True)
class CorridorJudge:
    corridor: Corridor
    workers: Workers

    statistics = tuple(CORRIDOR_STATISTICS)
    repeatable = True
    together = False

    def judge(self, genomes: Sequence[Dodger], seeds: Sequence[int]) -> dict[str, NDArray[np.float64]]:
        rows = self.workers.map(partial(self.corridor.counts, seeds=seeds), genomes)
        return self.corridor.statistics(np.stack(list(rows)))
