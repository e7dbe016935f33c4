"""Ways to play: a few genes from 0 to 1, and the readable tree that they stand for."""

import enum
import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from evoarena.engine.shapes import Floats
from evoarena.maps.level import Point
from evoarena.playtesting.ground import Ground, point_of, words
from evoarena.playtesting.seating import Player

Choice = TypeVar("Choice")

_SAME_SPOT = 400.0  # u
_NEAREST, _FARTHEST = 0.1, 1.6  # thousands of u to fight at
_REDRAWN, _NUDGE = 0.18, 0.06  # a gene's chance to be drawn anew, and the deviation of the others


class Plan(enum.StrEnum):
    ROAM = "roam"
    CAMP = "camp"
    LOOP = "loop"
    ONE_WEAPON = "one weapon"
    ATTACK = "attack"
    SPLIT = "split"
    DEFEND = "defend"


class Gene(enum.IntEnum):
    RANGE = 0  # these three are amounts, and the rest are choices
    HEALING = 1
    REACH = 2
    PLAN = 3
    WEAPON = 4
    PURSUIT = 5
    GRABBING = 6
    ORDER = 7
    POST = 8
    FIRST_STOP = 9
    SECOND_STOP = 10
    THIRD_STOP = 11


@dataclass(frozen=True)
class Style:
    player: Player
    plan: Plan
    summary: str
    weapon: str | None  # its favourite
    stops: tuple[int, ...]  # the items of its loop


@dataclass(frozen=True)
class Repertoire:
    """What the genes can choose from."""

    ground: Ground
    plans: tuple[Plan, ...]
    posts: tuple[str, ...]
    supplies: tuple[int, ...]
    weapon_items: tuple[int, ...]
    shunned: str | None = None

    @classmethod
    def of(cls, ground: Ground) -> Self:
        fighting = Plan.ROAM, Plan.CAMP, Plan.CAMP, Plan.LOOP, Plan.ONE_WEAPON  # there are many posts to try
        plans = (Plan.ATTACK, Plan.SPLIT, Plan.DEFEND) if ground.has_flags else fighting
        return cls(ground, plans, tuple(ground.posts), tuple(ground.supplies), tuple(ground.weapon_items))

    def away_from(self, places: Sequence[Point]) -> Self:
        """A player may still pass these places, and take what lies there, but not stay or loop there."""

        def is_away(point: Point) -> bool:
            return all(math.dist(point, place) > _SAME_SPOT for place in places)

        posts = tuple(name for name in self.posts if is_away(self.ground.posts[name]))
        supplies = tuple(item for item in self.supplies if is_away(point_of(self.ground.items[item])))
        return replace(self, posts=posts, supplies=supplies)

    def without(self, weapon: str) -> Self:
        items = tuple(item for item in self.weapon_items if self.ground.weapon_items[item] != weapon)
        return replace(self, weapon_items=items, shunned=weapon)

    def favouring(self, weapon: str) -> Self:
        items = tuple(item for item in self.weapon_items if self.ground.weapon_items[item] == weapon)
        return replace(self, weapon_items=items)

    def favourites(self, plan: Plan) -> list[int | None]:
        """Weapon items; None for a style that has no favourite."""
        return [
            *self.weapon_items,
            *[None] * (0 if plan is Plan.ONE_WEAPON else len(self.weapon_items) // 2 + 1),
        ]

    def campers(self) -> Floats:
        """The genes of a player for each post, who only fetches the nearest weapon and stays."""
        if Plan.CAMP not in self.plans:
            return np.zeros((0, len(Gene)))
        genes, favourites = np.zeros((len(self.posts), len(Gene))), self.favourites(Plan.CAMP)
        for row, post in zip(genes, self.posts, strict=True):
            gaps = {math.dist(self.ground.posts[post], self.ground.items[at]): at for at in self.weapon_items}
            row[Gene.WEAPON] = _gene_for(favourites, gaps[min(gaps)] if gaps else None)
            row[Gene.PLAN], row[Gene.POST] = _gene_for(self.plans, Plan.CAMP), _gene_for(self.posts, post)
        return genes

    def style(self, genes: Floats) -> Style:
        plan = _pick(self.plans, genes[Gene.PLAN])
        needs = {Plan.CAMP: self.posts, Plan.LOOP: self.supplies[1:], Plan.ONE_WEAPON: self.weapon_items}
        return _Writer(self, genes, plan if needs.get(plan, True) else Plan.ROAM).style()


def style_of(player: Player, plan: Plan, ground: Ground) -> Style:
    """Read back from the tree that was written for it."""
    bot = player.bot(ground)
    stops = tuple(
        item for item in ground.supplies if plan is Plan.LOOP and ground.item_names[item] in bot.spots
    )
    summary = f"loops between {' and '.join(map(ground.item_words, stops))}" if stops else ""
    return Style(player, plan, summary, next(iter(bot.weapons), None), stops)


def random_genes(chance: np.random.Generator, count: int) -> Floats:
    return chance.random((count, len(Gene)))


def varied(chance: np.random.Generator, parents: Floats) -> Floats:
    is_amount = np.arange(len(Gene)) <= Gene.REACH
    nudged = np.clip(parents + is_amount * chance.normal(0, _NUDGE, parents.shape), 0, 1)
    return np.where(chance.random(parents.shape) < _REDRAWN, chance.random(parents.shape), nudged)


def _pick(choices: Sequence[Choice], gene: float) -> Choice:
    return choices[min(int(gene * len(choices)), len(choices) - 1)]


def _gene_for(choices: Sequence[Choice], choice: Choice) -> float:
    return (choices.index(choice) + 0.5) / len(choices)


class _Writer:
    """A tree of rules, the most urgent first. A rule applies if its suitability is over 0.1.

    Errands use `holdPlace`, which shoots on the way.
    """

    def __init__(self, repertoire: Repertoire, genes: Floats, plan: Plan) -> None:
        self._repertoire, self._ground, self._genes, self._plan = repertoire, repertoire.ground, genes, plan
        self._weapon_item = _pick(repertoire.favourites(plan), genes[Gene.WEAPON])
        self._weapon = None if self._weapon_item is None else self._ground.weapon_items[self._weapon_item]
        self._post = _pick(repertoire.posts, genes[Gene.POST]) if repertoire.posts else ""
        self._stops = self._loop() if plan is Plan.LOOP else ()

    def style(self) -> Style:
        *rules, tree = self._flag_rules() if self._ground.has_flags else self._fighting_rules()
        for rule in reversed(rules):
            tree = f"sequentialArbiter({rule}, {tree})"
        lines = [f"map = {json.dumps(self._ground.stage.venue.level.name, ensure_ascii=False)}"]
        lines += [f"weapons = {json.dumps([self._weapon] if self._weapon else [])}"]
        lines += [f'tree = "{tree}"', "dodger.sidestep = true"]
        post = self._ground.posts[self._post] if self._plan is Plan.CAMP else None
        player = Player(_NAMES[self._plan], "\n".join(lines), self._repertoire.shunned, post)
        return Style(player, self._plan, self._summary(), self._weapon, self._stops)

    def _loop(self) -> tuple[int, ...]:
        left = list(self._repertoire.supplies)
        stops = [
            left.pop(_pick(range(len(left)), self._genes[gene]))
            for gene in (Gene.FIRST_STOP, Gene.SECOND_STOP)
        ]
        third = _pick([*left, *[None] * max(len(left), 1)], self._genes[Gene.THIRD_STOP])
        return tuple(sorted(stops if third is None else [*stops, third]))

    def _fighting_rules(self) -> Iterator[str]:
        yield from self._needs()
        if self._plan is Plan.CAMP:
            yield f"holdPlace({self._post}, 1)"
            return
        pursuit = _pick([None, "seeAnyEnemy()", "seeAnyEnemy()", "1"], self._genes[Gene.PURSUIT])
        if pursuit or self._plan is Plan.ONE_WEAPON:
            yield self._attack(pursuit or "seeAnyEnemy()")
        if self._plan is Plan.LOOP:
            names = [self._ground.item_names[item] for item in self._stops]
            *others, soonest = (f"holdPlace({name}, 1.2 * (1 - 0.9 * timeUntil({name})))" for name in names)
            for other in others:
                soonest = f"highestActivation({other}, {soonest})"
            yield soonest
            return
        orders = [
            ["Powerup", "Armor", "Health"],
            ["Armor", "Powerup", "Health"],
            ["Health", "Armor"],
            ["Armor"],
        ]
        kinds = _pick(orders, self._genes[Gene.ORDER])
        for kind in kinds if self._plan is Plan.ONE_WEAPON else ["Weapon", *kinds]:
            yield f"holdPlace(nearest{kind}(), 1)"
        yield "wanderAround(1)"

    def _flag_rules(self) -> Iterator[str]:
        yield "holdPlace(teamFlagBase(MINE), doIhaveAflag())"
        yield "holdPlace(flag(MINE), see(flag(MINE)) * isFlagInState(flag(MINE), DROPPED))"
        guards = {Plan.DEFEND: "1", Plan.SPLIT: "0.2 * role()"}.get(self._plan)
        if guards:
            yield f"holdPlace(flag(MINE), {guards} * (1 - isFlagInState(flag(MINE), HOME)))"
        yield from self._needs()
        if _pick([False, True], self._genes[Gene.PURSUIT]):
            yield self._attack("seeAnyEnemy()")
        if guards:
            post = _pick(["teamFlagBase(MINE)", "teamFlagBase(MINE)", self._post], self._genes[Gene.ORDER])
            yield f"holdPlace({post}, {guards})"
        if self._plan is not Plan.DEFEND:
            yield "holdPlace(flag(ENEMY), 1)"

    def _needs(self) -> Iterator[str]:
        """Health below a level, its favourite weapon, and what lies within a short reach."""
        if (level := 1.2 * self._genes[Gene.HEALING] - 0.4) > 0.1:
            yield f"holdPlace(nearestHealth(), {0.1 / (1 - level):.2f} * (1 - health()))"
        if self._weapon and self._weapon_item is not None:
            name, spot = self._weapon.upper(), self._ground.item_names[self._weapon_item]
            yield f"holdPlace({spot}, 1 - hasWeapon({name}) * min(1, 1000 * ammoForWeapon({name})))"
        reach = 0.25 + 0.25 * self._genes[Gene.REACH]  # as `distanceTo` has it: 200 to 500 u
        for kind in _pick(
            [[], ["Armor"], ["Armor", "Health"], ["Weapon", "Armor"], ["Weapon"]], self._genes[Gene.GRABBING]
        ):
            if (kind, self._plan) != ("Weapon", Plan.ONE_WEAPON):
                item = f"nearest{kind}()"
                yield f"holdPlace({item}, {0.1 / (1 - reach):.2f} * (1 - distanceTo({item})))"

    def _attack(self, when: str) -> str:
        if not self._weapon:
            return f"attackPlayer(nearestEnemy(), {when})"
        reach = _NEAREST * (_FARTHEST / _NEAREST) ** self._genes[Gene.RANGE]
        return f"attackWith(nearestEnemy(), {self._weapon.upper()}, {reach:.2f}, {when})"

    def _summary(self) -> str:
        stops = " and ".join(self._ground.item_words(item) for item in self._stops)
        doing = {
            Plan.ROAM: "roams",
            Plan.CAMP: f"camps at {self._post}",
            Plan.LOOP: f"loops between {stops}",
            Plan.ONE_WEAPON: "fights",
            Plan.ATTACK: "runs for the flag",
            Plan.SPLIT: "splits into runners and guards",
            Plan.DEFEND: "defends",
        }[self._plan]
        return f"{doing} with the {words(self._weapon)}" if self._weapon else doing


_NAMES = dict(
    zip(Plan, ["roamer", "camper", "looper", "specialist", "runner", "squad", "guard"], strict=True)
)
