"""Ways to play: a few genes from 0 to 1, and the readable tree that they stand for."""

import enum
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.playtest_map import PlaytestMap, point_of, words
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point

Choice = TypeVar("Choice")

_SAME_SPOT = 400.0  # u; a counter that stays so near an exploit's place uses the same exploit
_NEAREST = 0.1  # thousands of u; the shortest range at which a style may choose to fight
_FARTHEST = 1.6  # and the longest

# Choices for genes: the order in which a roamer seeks items, and those that a style takes in passing.
_ITEM_ORDERS = ["Powerup", "Armor", "Health"], ["Armor", "Powerup", "Health"], ["Health", "Armor"], ["Armor"]
_GRABBED: list[list[str]] = [[], ["Armor"], ["Armor", "Health"], ["Weapon", "Armor"], ["Weapon"]]


class Strategy(enum.StrEnum):
    ROAM = "roam"
    CAMP = "camp"
    LOOP = "loop"
    ONE_WEAPON = "one weapon"
    ATTACK = "attack"
    SPLIT = "split"
    DEFEND = "defend"


class StyleGene(enum.IntEnum):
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
class PlayStyle:
    """A bot that genes stand for, and what it sets out to do."""

    player: PlaytestBot
    plan: Strategy
    summary: str = ""  # what it does, as in "camps at ..."
    weapon: str | None = None  # its favourite
    stops: tuple[int, ...] = ()  # the items of its loop

    def places(self, playtest_map: PlaytestMap) -> list[Point]:
        """Where it stays: its post, or the stops of its loop."""
        post = self.player.post
        return [post] if post else [point_of(playtest_map.items[item]) for item in self.stops]


@dataclass(frozen=True)
class Repertoire:
    """What the genes can choose from."""

    map: PlaytestMap
    plans: tuple[Strategy, ...]
    posts: tuple[str, ...]
    supplies: tuple[int, ...]
    weapon_items: tuple[int, ...]
    shunned: str | None = None

    @classmethod
    def of(cls, playtest_map: PlaytestMap) -> Self:
        """All that a map offers. Camping counts twice, as there are many posts to try."""
        fighting = Strategy.ROAM, Strategy.CAMP, Strategy.CAMP, Strategy.LOOP, Strategy.ONE_WEAPON
        plans = (Strategy.ATTACK, Strategy.SPLIT, Strategy.DEFEND) if playtest_map.has_flags else fighting
        posts, supplies = tuple(playtest_map.posts), tuple(playtest_map.supplies)
        return cls(playtest_map, plans, posts, supplies, tuple(playtest_map.weapon_items))

    def away_from(self, places: Sequence[Point]) -> Self:
        """Without the posts and stops near these places. A player may still pass, and take what is there."""

        def is_away(point: Point) -> bool:
            return all(math.dist(point, place) > _SAME_SPOT for place in places)

        posts = tuple(name for name in self.posts if is_away(self.map.posts[name]))
        supplies = tuple(item for item in self.supplies if is_away(point_of(self.map.items[item])))
        return replace(self, posts=posts, supplies=supplies)

    def without(self, weapon: str) -> Self:
        items = tuple(item for item in self.weapon_items if self.map.weapon_items[item] != weapon)
        return replace(self, weapon_items=items, shunned=weapon)

    def favouring(self, weapon: str) -> Self:
        items = tuple(item for item in self.weapon_items if self.map.weapon_items[item] == weapon)
        return replace(self, weapon_items=items)

    def favourites(self, plan: Strategy) -> list[int | None]:
        """The weapon items that a style may favour. None stands for having no favourite."""
        without = 0 if plan is Strategy.ONE_WEAPON else len(self.weapon_items) // 2 + 1
        return [*self.weapon_items, *[None] * without]

    def campers(self) -> Floats:
        """The genes of a player for each post, who only fetches the nearest weapon and stays."""
        if Strategy.CAMP not in self.plans:
            return np.zeros((0, len(StyleGene)))
        genes, favourites = np.zeros((len(self.posts), len(StyleGene))), self.favourites(Strategy.CAMP)
        for row, post in zip(genes, self.posts, strict=True):
            gaps = {math.dist(self.map.posts[post], self.map.items[at]): at for at in self.weapon_items}
            row[StyleGene.WEAPON] = _gene_for(favourites, gaps[min(gaps)] if gaps else None)
            row[StyleGene.PLAN] = _gene_for(self.plans, Strategy.CAMP)
            row[StyleGene.POST] = _gene_for(self.posts, post)
        return genes

    def style(self, genes: Floats) -> PlayStyle:
        plan = _pick(self.plans, genes[StyleGene.PLAN])
        needs = {
            Strategy.CAMP: self.posts,
            Strategy.LOOP: self.supplies[1:],
            Strategy.ONE_WEAPON: self.weapon_items,
        }
        return _Writer(self, genes, plan if needs.get(plan, True) else Strategy.ROAM).style()


def style_of(player: PlaytestBot, plan: Strategy, playtest_map: PlaytestMap) -> PlayStyle:
    """The style of a player, read back from its tree."""
    bot = player.bot(playtest_map)
    stops = tuple(
        item
        for item in playtest_map.supplies
        if plan is Strategy.LOOP and playtest_map.item_names[item] in bot.spots
    )
    summary = f"loops between {' and '.join(map(playtest_map.item_words, stops))}" if stops else ""
    return PlayStyle(player, plan, summary, next(iter(bot.weapons), None), stops)


def _pick(choices: Sequence[Choice], gene: float) -> Choice:
    return choices[min(int(gene * len(choices)), len(choices) - 1)]


def _gene_for(choices: Sequence[Choice], choice: Choice) -> float:
    return (choices.index(choice) + 0.5) / len(choices)


class _Writer:
    """Writes the genes as a tree of rules, the most urgent first.

    A rule applies if its suitability is over 0.1. Trips to items use `holdPlace`, which shoots on the way.
    """

    def __init__(self, repertoire: Repertoire, genes: Floats, plan: Strategy) -> None:
        self._repertoire, self._map, self._genes, self._plan = repertoire, repertoire.map, genes, plan
        self._weapon_item = _pick(repertoire.favourites(plan), genes[StyleGene.WEAPON])
        self._weapon = None if self._weapon_item is None else self._map.weapon_items[self._weapon_item]
        self._post = _pick(repertoire.posts, genes[StyleGene.POST]) if repertoire.posts else ""
        self._stops = self._loop() if plan is Strategy.LOOP else ()

    def style(self) -> PlayStyle:
        *rules, tree = self._flag_rules() if self._map.has_flags else self._fighting_rules()
        for rule in reversed(rules):
            tree = f"sequentialArbiter({rule}, {tree})"
        player = PlaytestBot.of(
            _NAMES[self._plan],
            map=self._map.baked_map.level.name,
            weapons=[self._weapon] if self._weapon else [],
            tree=tree,
            dodger={"sidestep": True},
        )
        post = self._map.posts[self._post] if self._plan is Strategy.CAMP else None
        player = replace(player, shuns=self._repertoire.shunned, post=post)
        return PlayStyle(player, self._plan, self._summary(), self._weapon, self._stops)

    def _loop(self) -> tuple[int, ...]:
        left = list(self._repertoire.supplies)
        stops = [
            left.pop(_pick(range(len(left)), self._genes[gene]))
            for gene in (StyleGene.FIRST_STOP, StyleGene.SECOND_STOP)
        ]
        third = _pick([*left, *[None] * max(len(left), 1)], self._genes[StyleGene.THIRD_STOP])
        return tuple(sorted(stops if third is None else [*stops, third]))

    def _fighting_rules(self) -> Iterator[str]:
        yield from self._needs()
        if self._plan is Strategy.CAMP:
            yield f"holdPlace({self._post}, 1)"
            return
        pursuit = _pick([None, "seeAnyEnemy()", "seeAnyEnemy()", "1"], self._genes[StyleGene.PURSUIT])
        if pursuit or self._plan is Strategy.ONE_WEAPON:
            yield self._attack(pursuit or "seeAnyEnemy()")
        if self._plan is Strategy.LOOP:
            names = [self._map.item_names[item] for item in self._stops]
            *others, soonest = (f"holdPlace({name}, 1.2 * (1 - 0.9 * timeUntil({name})))" for name in names)
            for other in others:
                soonest = f"highestActivation({other}, {soonest})"
            yield soonest
            return
        kinds = _pick(_ITEM_ORDERS, self._genes[StyleGene.ORDER])
        for kind in kinds if self._plan is Strategy.ONE_WEAPON else ["Weapon", *kinds]:
            yield f"holdPlace(nearest{kind}(), 1)"
        yield "wanderAround(1)"

    def _flag_rules(self) -> Iterator[str]:
        yield "holdPlace(teamFlagBase(MINE), doIhaveAflag())"
        yield "holdPlace(flag(MINE), see(flag(MINE)) * isFlagInState(flag(MINE), DROPPED))"
        guards = {Strategy.DEFEND: "1", Strategy.SPLIT: "0.2 * role()"}.get(self._plan)
        if guards:
            yield f"holdPlace(flag(MINE), {guards} * (1 - isFlagInState(flag(MINE), HOME)))"
        yield from self._needs()
        if _pick([False, True], self._genes[StyleGene.PURSUIT]):
            yield self._attack("seeAnyEnemy()")
        if guards:
            post = _pick(
                ["teamFlagBase(MINE)", "teamFlagBase(MINE)", self._post], self._genes[StyleGene.ORDER]
            )
            yield f"holdPlace({post}, {guards})"
        if self._plan is not Strategy.DEFEND:
            yield "holdPlace(flag(ENEMY), 1)"

    def _needs(self) -> Iterator[str]:
        """The rules that fetch health when it is low, the favourite weapon, and what lies near."""
        if (level := 1.2 * self._genes[StyleGene.HEALING] - 0.4) > 0.1:
            yield f"holdPlace(nearestHealth(), {0.1 / (1 - level):.2f} * (1 - health()))"
        if self._weapon and self._weapon_item is not None:
            name, spot = self._weapon.upper(), self._map.item_names[self._weapon_item]
            yield f"holdPlace({spot}, 1 - hasWeapon({name}) * min(1, 1000 * ammoForWeapon({name})))"
        reach = 0.25 + 0.25 * self._genes[StyleGene.REACH]  # as `distanceTo` has it: 200 to 500 u
        for kind in _pick(_GRABBED, self._genes[StyleGene.GRABBING]):
            if (kind, self._plan) != ("Weapon", Strategy.ONE_WEAPON):
                item = f"nearest{kind}()"
                yield f"holdPlace({item}, {0.1 / (1 - reach):.2f} * (1 - distanceTo({item})))"

    def _attack(self, when: str) -> str:
        if not self._weapon:
            return f"attackPlayer(nearestEnemy(), {when})"
        reach = _NEAREST * (_FARTHEST / _NEAREST) ** self._genes[StyleGene.RANGE]
        return f"attackWith(nearestEnemy(), {self._weapon.upper()}, {reach:.2f}, {when})"

    def _summary(self) -> str:
        stops = " and ".join(self._map.item_words(item) for item in self._stops)
        doing = {
            Strategy.ROAM: "roams",
            Strategy.CAMP: f"camps at {self._post}",
            Strategy.LOOP: f"loops between {stops}",
            Strategy.ONE_WEAPON: "fights",
            Strategy.ATTACK: "runs for the flag",
            Strategy.SPLIT: "splits into runners and guards",
            Strategy.DEFEND: "defends",
        }[self._plan]
        return f"{doing} with the {words(self._weapon)}" if self._weapon else doing


_NAMES = dict(
    zip(Strategy, ["roamer", "camper", "looper", "specialist", "runner", "squad", "guard"], strict=True)
)
