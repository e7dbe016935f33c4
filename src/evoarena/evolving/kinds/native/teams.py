"""Judging the parameters of `native` by matches of teams."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evoarena.evolving.kinds.native.lineups import Formation, Placing, Rotation, line_ups
from evoarena.search.optimisers import Chromosome
from evoarena.search.optimisers.populations import Sided, side_of
from evoarena.search.workers import Workers
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.skill import Skill
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.playing import Host, MatchSpec, match_of, play_match
from evoarena.sim.match.relay import Relay, RelayLane, Stint
from evoarena.sim.match.statistics import STATISTICS, statistics_of

TEAM_STATISTICS = STATISTICS | {
    "opponent_frags": "mean frags of a player of the fixed opponent meanwhile; 0 if there is none"
}

TeamGenome = Chromosome | Sided[Chromosome]


class _Turn(NamedTuple):
    genome: int
    trial: int
    member: int  # as which the first seat of its post is counted


# Where a stint's statistics go, as [genome, trial, member], and their values.
_Entry = tuple[tuple[int, int, int], list[float]]


@dataclass(frozen=True)
class Fixture:
    """What all the matches of a judge have in common."""

    baked_map: BakedMap
    formation: Formation
    opponent: Bot  # in every seat that no genome takes
    skill: Skill
    seconds: float
    overtime: float
    strafe: bool
    bot_of: Callable[[TeamGenome], Bot]
    host: Host = play_match
    own_statistics: Sequence[str] = ()

    @property
    def statistics(self) -> tuple[str, ...]:
        return (*TEAM_STATISTICS, *self.own_statistics)

    def spec(self, bots: Mapping[int, Bot], seed: int) -> MatchSpec:
        """A match with `bots` in the evolving seats, and the opponent in all others."""
        size = self.formation.team_size
        seats = (bots.get(seat, self.opponent) for seat in range(self.formation.teams * size))
        return match_of(
            self.baked_map, seats, seed, self.seconds, team_size=size, skill=self.skill, strafe=self.strafe
        )


class TeamJudge:
    """Judges by independent matches. The evolving teams move on by one team's seats in each trial."""

    def __init__(self, fixture: Fixture, workers: Workers, kept: Sequence[str] = ()) -> None:
        """`kept` names the statistics that the run keeps, if not all."""
        self._fixture, self._workers, self.statistics = fixture, workers, kept or fixture.statistics
        self.together, self.repeatable = fixture.formation.together, fixture.host is play_match

    def judge(self, genomes: Sequence[TeamGenome], seeds: Sequence[int]) -> dict[str, NDArray[np.float64]]:
        formation, sides = self._fixture.formation, list(map(side_of, genomes))
        bots = list(map(self._fixture.bot_of, genomes))
        jobs = (
            ([(one, bots[one.genome]) for one in placings], trial, seed)
            for trial, seed in enumerate(seeds)
            for placings in line_ups(formation.rotations(sides, seed, shift=trial))
        )
        matches = self._workers.map(partial(_play, self._fixture), jobs)
        return _tables((entry for match in matches for entry in match), len(bots), len(seeds), self._fixture)


def _play(fixture: Fixture, job: tuple[list[tuple[Placing, Bot]], int, int]) -> list[_Entry]:
    placed, trial, seed = job
    seated = {seat: bot for placing, bot in placed for seat in placing.seats}
    lanes = [
        RelayLane(seats, iter([(_Turn(genome, trial, member), bot)]))
        for (genome, seats, member, counts), bot in placed
        if counts
    ]
    spec = fixture.spec(seated, seed)
    if fixture.host is not play_match:
        result = fixture.host(spec)
        stints = [
            Stint(turn, seat, result) for lane in lanes for turn, _ in lane.queue for seat in lane.seats
        ]
        return list(_entries(fixture, spec, stints, lanes, seated))
    with fixture.baked_map.borrow_routes() as routes:
        return list(_entries(fixture, spec, Relay(spec, fixture.overtime, routes).play(lanes), lanes, seated))


class EndlessJudge:
    """Judges in one endless match for each era, on its first seed, where genomes relieve each other."""

    repeatable = together = True

    def __init__(self, fixture: Fixture) -> None:
        self._fixture = fixture
        self.statistics = fixture.statistics
        self._relay: Relay | None = None

    def forget(self) -> None:
        self._relay = None

    def judge(self, genomes: Sequence[TeamGenome], seeds: Sequence[int]) -> dict[str, NDArray[np.float64]]:
        fixture, sides = self._fixture, list(map(side_of, genomes))
        bots = list(map(fixture.bot_of, genomes))
        trials = [fixture.formation.rotations(sides, seed, shift=0) for seed in seeds]
        seated = {seat: bots[one.genome] for one in line_ups(trials[0])[0] for seat in one.seats}
        self._relay = self._relay or Relay(fixture.spec(seated, seeds[0]), fixture.overtime)
        lanes = [lane for rotations in zip(*trials, strict=True) for lane in _lanes(rotations, bots)]
        entries = _entries(fixture, self._relay.spec, self._relay.play(lanes), lanes, seated)
        return _tables(entries, len(bots), len(seeds), fixture)


def _lanes(rotations: Sequence[Rotation], bots: list[Bot]) -> list[RelayLane[_Turn]]:
    """A lane for each post, from its rotation in each trial. The first free post takes the next genome."""
    queue = (
        (_Turn(genome, trial, rotation.member), bots[genome])
        for trial, rotation in enumerate(rotations)
        for genome in rotation.genomes
    )
    return [RelayLane(seats, queue) for seats in rotations[0].posts]


def _entries(
    fixture: Fixture,
    spec: MatchSpec,
    stints: Iterable[Stint[_Turn]],
    lanes: list[RelayLane[_Turn]],
    evolving: Mapping[int, Bot],
) -> Iterator[_Entry]:
    opponents = [seat for seat in range(len(spec.entrants)) if seat not in evolving]
    rank_in_post = {seat: rank for lane in lanes for rank, seat in enumerate(lane.seats)}
    for stint in stints:
        frags = stint.result.tallies["frags"].tolist()
        counted = statistics_of(stint.seat, spec, stint.result, fixture.own_statistics)
        counted["opponent_frags"] = sum(frags[seat] for seat in opponents) / max(len(opponents), 1)
        genome, trial, member = stint.label
        place = genome, trial, member + rank_in_post[stint.seat]
        yield place, [float(counted[name]) for name in fixture.statistics]


def _tables(
    entries: Iterable[_Entry], genomes: int, trials: int, fixture: Fixture
) -> dict[str, NDArray[np.float64]]:
    table = np.full((genomes, trials, fixture.formation.members, len(fixture.statistics)), np.nan)
    for place, values in entries:
        table[place] = values
    return {name: table[..., column] for column, name in enumerate(fixture.statistics)}
