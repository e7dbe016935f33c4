"""Ways to play: a few genes from 0 to 1, and the rule list that they stand for."""

import enum
import itertools
import math
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np

from evoarena.common.wording import listed
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.lineup import PlaytestBot
from evoarena.playtesting.playtest_map import point_of, words
from evoarena.sim.engine.shapes import Floats
from evoarena.sim.maps.level import Point

Choice = TypeVar("Choice")

_PLANNED_LOOPS = 2
_FAVOURED = 600  # %; the value of a style's favourite weapon

# Choices for genes.
_RANGES = 20, 35, 50, 70, 100, 140, 200, 300  # % of the weapon's best
_HEALING = 0, 0, 0, 40, 60, 80  # the health under which it fetches some
_REACHES = 0, 200, 300, 450, 600  # u within which it grabs items
_WEAVING = 0, 0, 50, 90  # %
_DENIAL = 0, 50, 150  # %
_PURSUITS = (
    (),
    ("if it is in a fight: fight the enemy",),
    ("if its firepower is over 70% and its health plus armour is over 120: chase the enemy",),
    ("if it is in a fight: fight the enemy", "if its firepower is over 50%: chase the enemy"),
)
_WAITS = 0.1, 4, 10  # s; a looper heads for an item that is due within the first, or else the next

# A strong and plain way to play, with no taste in weapons.
ROAMER = PlaytestBot.of(
    "roamer",
    tree="\n".join(
        [
            *_PURSUITS[2],
            "otherwise: fetch the best item",
            "grab items within 600 units",
            "value denying items at 50%",
        ]
    ),
)


class Strategy(enum.StrEnum):
    ROAM = "roam"
    CAMP = "camp"
    LOOP = "loop"
    ONE_WEAPON = "one weapon"
    ATTACK = "attack"
    SPLIT = "split"
    DEFEND = "defend"


class StyleGene(enum.IntEnum):
    RANGE = 0  # these three are amounts, in which a small step has a meaning
    HEALING = 1
    REACH = 2
    PLAN = 3
    WEAPON = 4
    PURSUIT = 5
    WEAVING = 6
    MANNER = 7  # of holding a post; for a roamer, how keenly it denies items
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

    def places(self, playtest_map: AnalysedMap) -> list[Point]:
        """Where it stays: its post, or the stops of its loop."""
        stops = [point_of(playtest_map.items[item]) for item in self.stops]
        return stops or ([self.player.post] if self.player.post else [])


@dataclass(frozen=True)
class Repertoire:
    """What the genes can choose from."""

    map: AnalysedMap
    plans: tuple[Strategy, ...]
    posts: tuple[str, ...]
    supplies: tuple[int, ...]
    weapon_items: tuple[int, ...]

    @classmethod
    def of(cls, playtest_map: AnalysedMap) -> Self:
        """All that a map offers. Camping counts twice, as there are many posts to try."""
        fighting = Strategy.ROAM, Strategy.CAMP, Strategy.CAMP, Strategy.LOOP, Strategy.ONE_WEAPON
        plans = (Strategy.ATTACK, Strategy.SPLIT, Strategy.DEFEND) if playtest_map.has_flags else fighting
        posts, supplies = tuple(playtest_map.posts), tuple(playtest_map.supplies)
        return cls(playtest_map, plans, posts, supplies, tuple(playtest_map.weapon_items))

    def favourites(self, plan: Strategy) -> list[int | None]:
        """The weapon items that a style may favour. None stands for having no favourite."""
        without = 0 if plan is Strategy.ONE_WEAPON else len(self.weapon_items) // 2 + 1
        return [*self.weapon_items, *[None] * without]

    def camper(self, post: str, weapon_item: int | None) -> Floats:
        """The genes of a player who only fetches that weapon, stays at the post, and takes what is there."""
        genes = self._plain(Strategy.CAMP, weapon_item)
        genes[StyleGene.POST] = _gene_for(self.posts, post)
        return genes

    def looper(self, stops: Sequence[int], weapon_item: int | None) -> Floats:
        """The genes of a player who only fetches that weapon, and runs between those items."""
        genes, (first, second, third, *_) = self._plain(Strategy.LOOP, weapon_item), (*stops, None)
        others = [item for item in self.supplies if item != first]
        genes[[StyleGene.FIRST_STOP, StyleGene.SECOND_STOP]] = (
            _gene_for(self.supplies, first),
            _gene_for(others, second),
        )
        genes[StyleGene.THIRD_STOP] = _gene_for(
            _third_stops([item for item in others if item != second]), third
        )
        return genes

    def weapon_choices(self, place: Point) -> list[int | None]:
        """No favourite, and then the item of each weapon that is nearest to a place."""
        farthest_first = sorted(self.weapon_items, key=lambda item: -math.dist(self.map.items[item], place))
        return [None, *{self.map.weapon_items[item]: item for item in farthest_first}.values()]

    def _plain(self, plan: Strategy, weapon_item: int | None) -> Floats:
        genes = np.zeros(len(StyleGene))
        genes[StyleGene.RANGE], genes[StyleGene.REACH] = _gene_for(_RANGES, 100), _gene_for(_REACHES, 300)
        genes[StyleGene.PLAN], genes[StyleGene.WEAPON] = (
            _gene_for(self.plans, plan),
            _gene_for(self.favourites(plan), weapon_item),
        )
        return genes

    def planned(self) -> Floats:
        """The genes of plain players: a looper for the nearest pairs of items, and a camper for each post."""

        def nearest(post: str) -> int | None:
            return min(
                self.weapon_items,
                key=lambda at: math.dist(self.map.posts[post], self.map.items[at]),
                default=None,
            )

        pairs = sorted(
            itertools.combinations(self.supplies, 2), key=lambda pair: math.dist(*self.map.items[list(pair)])
        )
        genes = [] if self.map.has_flags else [self.looper(pair, None) for pair in pairs[:_PLANNED_LOOPS]]
        genes += [] if self.map.has_flags else [self.camper(post, nearest(post)) for post in self.posts]
        return np.reshape(genes, (-1, len(StyleGene)))

    def style(self, genes: Floats) -> PlayStyle:
        plan = _pick(self.plans, genes[StyleGene.PLAN])
        needs = {
            Strategy.CAMP: self.posts,
            Strategy.LOOP: self.supplies[1:],
            Strategy.ONE_WEAPON: self.weapon_items,
        }
        return _Writer(self, genes, plan if needs.get(plan, True) else Strategy.ROAM).style()


def style_of(player: PlaytestBot, plan: Strategy, playtest_map: AnalysedMap) -> PlayStyle:
    """The style of a player, read back from its tree."""
    bot = player.bot(playtest_map)
    stops = tuple(
        item
        for item in playtest_map.supplies
        if plan is Strategy.LOOP and playtest_map.item_names[item] in bot.spots
    )
    summary = f"loops between {listed(map(playtest_map.item_name, stops))}" if stops else ""
    favourite = next((name for name in bot.weapons if _liking(name) in player.file), None)
    return PlayStyle(player, plan, summary, favourite, stops)


def favouring(player: PlaytestBot, weapon: str) -> PlaytestBot:
    """The player with this weapon as its favourite. One without a rule list stays as it is."""
    rules = tomllib.loads(player.file).get("tree")
    return player.with_settings(tree=f"{_liking(weapon)}\n{rules}") if rules else player


def _liking(weapon: str) -> str:
    return f"value the {words(weapon)} at {_FAVOURED}%"


def _third_stops(left: list[int]) -> list[int | None]:
    """Half of all loops have none."""
    return [*left, *[None] * max(len(left), 1)]


def _pick(choices: Sequence[Choice], gene: float) -> Choice:
    return choices[min(int(gene * len(choices)), len(choices) - 1)]


def _gene_for(choices: Sequence[Choice], choice: Choice) -> float:
    return (choices.index(choice) + 0.5) / len(choices)


class _Writer:
    """Writes the genes as a rule list."""

    def __init__(self, repertoire: Repertoire, genes: Floats, plan: Strategy) -> None:
        self._repertoire, self._map, self._genes, self._plan = repertoire, repertoire.map, genes, plan
        self._weapon_item = _pick(repertoire.favourites(plan), genes[StyleGene.WEAPON])
        self._weapon = None if self._weapon_item is None else self._map.weapon_items[self._weapon_item]
        self._post = _pick(repertoire.posts, genes[StyleGene.POST]) if repertoire.posts else ""
        self._stops = self._loop() if plan is Strategy.LOOP else ()

    def style(self) -> PlayStyle:
        moves = self._flag_moves() if self._map.has_flags else self._fighting_moves()
        player = PlaytestBot.of(
            _NAMES[self._plan],
            map=self._map.baked_map.level.name,
            weapons=[self._weapon] if self._weapon else [],
            tree="\n".join([*moves, *self._settings()]),
        )
        first_stop = point_of(self._map.items[self._stops[0]]) if self._stops else None
        player = replace(
            player, post=self._map.posts[self._post] if self._plan is Strategy.CAMP else first_stop
        )
        return PlayStyle(player, self._plan, self._summary(), self._weapon, self._stops)

    def _chosen(self, choices: Sequence[Choice], gene: StyleGene) -> Choice:
        return _pick(choices, self._genes[gene])

    def _loop(self) -> tuple[int, ...]:
        left = list(self._repertoire.supplies)
        stops = [
            left.pop(_pick(range(len(left)), self._genes[gene]))
            for gene in (StyleGene.FIRST_STOP, StyleGene.SECOND_STOP)
        ]
        third = _pick(_third_stops(left), self._genes[StyleGene.THIRD_STOP])
        return tuple(sorted(stops if third is None else [*stops, third]))

    def _fighting_moves(self) -> Iterator[str]:
        yield from self._needs()
        if self._plan is Strategy.CAMP:
            yield f"otherwise: {self._chosen(['go to', 'hold'], StyleGene.MANNER)} {self._post}"
        elif self._plan is Strategy.LOOP:
            yield from self._chosen(_PURSUITS[:2], StyleGene.PURSUIT)
            for wait, item in itertools.product(_WAITS, self._stops):
                name, rules = self._map.item_names[item], self._map.item_rules[item]
                has_room = (
                    f" and its {rules.kind} is under {rules.cap:g}"
                    if rules.cap and rules.kind != "powerup"
                    else ""
                )
                yield f"if the wait for {name} is under {wait:g} s{has_room}: go to {name}"
            yield f"otherwise: hold {self._map.item_names[self._stops[0]]}"
        else:
            yield from self._chosen(_PURSUITS, StyleGene.PURSUIT)
            yield "otherwise: fetch the best item"

    def _flag_moves(self) -> Iterator[str]:
        yield "if it carries the flag: go to its own base"
        if self._plan is Strategy.SPLIT:
            yield "if the enemy's flag is being carried: intercept the thief"
        near = (
            "" if self._plan is Strategy.DEFEND else "if the distance to its stolen flag is under 600 units: "
        )
        yield f"{near}intercept the thief"
        yield from self._needs()
        yield from self._chosen(_PURSUITS[:2], StyleGene.PURSUIT)
        guard = self._chosen(["defend its base", "defend its base", f"hold {self._post}"], StyleGene.MANNER)
        if self._plan is Strategy.SPLIT:
            yield f"if it is a defender: {guard}"
        yield f"otherwise: {guard}" if self._plan is Strategy.DEFEND else "otherwise: go to the enemy's flag"

    def _needs(self) -> Iterator[str]:
        """The moves that fetch health when it is low, and the favourite weapon."""
        if level := self._chosen(_HEALING, StyleGene.HEALING):
            yield f"if its health is under {level}: go to the nearest health"
        if self._weapon_item is not None:
            yield f"if its firepower is under 60%: go to {self._map.item_names[self._weapon_item]}"

    def _settings(self) -> Iterator[str]:
        yield from [_liking(self._weapon)] if self._weapon else []
        yield f"fight at {self._chosen(_RANGES, StyleGene.RANGE)}% of the weapon's best range"
        yield f"grab items within {self._chosen(_REACHES, StyleGene.REACH)} units"
        yield f"weave {self._chosen(_WEAVING, StyleGene.WEAVING)}% under fire"
        if self._plan in (Strategy.ROAM, Strategy.ONE_WEAPON):
            yield f"value denying items at {self._chosen(_DENIAL, StyleGene.MANNER)}%"

    def _summary(self) -> str:
        stops = listed(map(self._map.item_name, self._stops)) if self._stops else ""
        where = self._map.places.where(self._map.posts[self._post]) if self._plan is Strategy.CAMP else ""
        doing = {
            Strategy.ROAM: "roams",
            Strategy.CAMP: f"camps {where}",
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
