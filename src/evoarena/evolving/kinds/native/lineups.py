"""Who plays where, and beside whom, in the team matches of one trial."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple

from evoarena.trees.chance import in_random_order

Scheme = Literal["cr-team", "cr-bot", "both", "mixed"]

SIDES = ("cr-team", "cr-bot")  # the populations of `both`

Seats = tuple[int, ...]


class Rotation(NamedTuple):
    """Genomes that take turns at some posts. A post is the seats that one genome fills: a team, or one."""

    posts: list[Seats]
    genomes: list[int]  # in the order of their turns
    member: int = 0  # as which the first seat of a post is counted


class Placing(NamedTuple):
    """A genome's post in one match."""

    genome: int
    seats: Seats
    member: int
    counts: bool


@dataclass(frozen=True)
class Formation:
    """How genomes fill the seats of a match. Seat number s belongs to team s // team_size."""

    scheme: Scheme
    teams: int
    team_size: int
    coevolve: bool = False

    @property
    def members(self) -> int:
        """How many stints a genome plays in a trial."""
        return 1 if self.scheme == "cr-bot" else self.team_size

    @property
    def together(self) -> bool:
        return self.coevolve or self.scheme in ("cr-bot", "both")

    def rotations(self, sides: Sequence[str], seed: int, shift: int) -> list[Rotation]:
        """A trial's rotations for genomes of these `sides`. The first evolving team is number `shift`."""
        order = list(range(len(sides)))
        order = list(in_random_order(Random(seed), order)) if self.together else order
        teams = [self._seats((shift + number) % self.teams) for number in range(self.teams)]
        if self.scheme == "both":
            whole, single = ([genome for genome in order if sides[genome] == side] for side in SIDES)
            return [Rotation([teams[0]], whole), *_once_in_each_seat(teams[1], single)]
        evolving = teams if self.coevolve else teams[:1]
        if self.scheme == "cr-bot":
            return [Rotation([(seat,) for team in evolving for seat in team], order)]
        return [Rotation(evolving, order)]

    def _seats(self, team: int) -> Seats:
        return tuple(range(team * self.team_size, (team + 1) * self.team_size))


def _once_in_each_seat(team: Seats, order: list[int]) -> list[Rotation]:
    """A rotation for each seat of a team. Each begins one further down the order, so that mates differ."""
    return [
        Rotation([(seat,)], [order[(turn + member) % len(order)] for turn in range(len(order))], member)
        for member, seat in enumerate(team)
    ]


def line_ups(rotations: Sequence[Rotation]) -> list[list[Placing]]:
    """Independent matches in which every genome has its turn. The first ones fill any posts left over."""
    matches = max(math.ceil(len(rotation.genomes) / len(rotation.posts)) for rotation in rotations)
    return [
        [
            Placing(genomes[turn % len(genomes)], seats, member, counts=turn < len(genomes))
            for posts, genomes, member in rotations
            for turn, seats in enumerate(posts, start=match * len(posts))
        ]
        for match in range(matches)
    ]
