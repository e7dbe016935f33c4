"""Telling like places apart as a person would: "the upper railgun", "red's spawn point by the lava"."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evoarena.sim.engine.shapes import Floats

_COMPASS = "east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"
_STOREY = 64.0  # u by which a place must lie above or below all its like to be the upper or the lower
_CENTRAL = 0.25  # of the way to the farthest of a group, within which one is its middle


@dataclass(frozen=True)
class Unnamed:
    noun: str
    position: Floats
    owner: str = ""  # the team on whose side it lies
    hint: str = ""  # what else tells where it is, as in "by the railgun"
    prefers_hint: bool = False


def compass(way: Floats, points: int = 8) -> str:
    """The point of the compass for a direction. North is up on a plan."""
    return _COMPASS[round(math.atan2(way[1], way[0]) / math.tau * points) % points * (8 // points)]


def names_for(places: Sequence[Unnamed], taken: Sequence[str]) -> list[str]:
    """A name for each place, which differs from all others and from the `taken` ones in any letter case."""
    groups, names = defaultdict[tuple[str, str], list[int]](list), [""] * len(places)
    for index, place in enumerate(places):
        groups[place.owner, place.noun].append(index)
    owned = {place.noun for place in places if place.owner}
    for (owner, noun), members in groups.items():
        is_neutral = not owner and noun in owned and len(members) == 1
        phrases = [f"middle {noun}"] if is_neutral else _phrases([places[index] for index in members])
        for index, phrase in zip(members, phrases, strict=True):
            names[index] = f"{owner}'s {phrase}" if owner else f"the {phrase}"
    return numbered(names, taken)


def numbered(names: Sequence[str], taken: Sequence[str]) -> list[str]:
    """The names, with a number after those that are not unique."""
    counts, used = Counter(map(str.casefold, [*names, *taken])), set(map(str.casefold, [*names, *taken]))
    unique = []
    for name in names:
        tried = (f"{name} {number}" for number in range(1, len(used) + 2))
        unique.append(
            name if counts[name.casefold()] == 1 else next(x for x in tried if x.casefold() not in used)
        )
        used.add(unique[-1].casefold())
    return unique


def _phrases(like: list[Unnamed]) -> list[str]:
    """For each of a group of like places, the plainest phrase that fits no other."""
    noun, positions = like[0].noun, np.array([one.position for one in like])
    if len(like) == 1:
        return [noun]
    heights = [f"{word} {noun}" if word else "" for word in _heights(positions[:, 2])]
    hints = [f"{noun} {one.hint}" if one.hint else "" for one in like]
    coarse, fine = ([f"{word} {noun}" for word in _bearings(positions, points)] for points in (4, 8))
    bearings = coarse if len(set(coarse)) == len(like) else fine
    is_high = positions[:, 2] > positions[:, 2].mean()
    layered = [f"{'upper' if high else 'lower'} {one}" for high, one in zip(is_high, bearings, strict=True)]
    schemes = [hints, heights, bearings] if like[0].prefers_hint else [heights, bearings, hints]
    schemes += [layered] * bool(np.ptp(positions[:, 2]) > _STOREY)
    schemes.append([f"{one} {place.hint}".strip() for one, place in zip(bearings, like, strict=True)])
    counts = list(map(Counter, schemes))
    fitting = (
        (scheme[at] for scheme, count in zip(schemes, counts, strict=True) if count[scheme[at]] == 1)
        for at in range(len(like))
    )
    return [next(filter(None, phrases), bearings[at]) for at, phrases in enumerate(fitting)]


def _heights(heights: Floats) -> list[str]:
    ranked, words = np.argsort(heights), [""] * len(heights)
    gaps = np.diff(heights[ranked])
    words[ranked[0]], words[ranked[-1]] = (
        "lower" * int(gaps[0] >= _STOREY),
        "upper" * int(gaps[-1] >= _STOREY),
    )
    return words


def _bearings(positions: Floats, points: int) -> list[str]:
    ways = (positions - (positions.min(axis=0) + positions.max(axis=0)) / 2)[:, :2]
    lengths = np.linalg.norm(ways, axis=1)
    return [
        "middle" if far < _CENTRAL * lengths.max() else compass(way, points)
        for way, far in zip(ways, lengths, strict=True)
    ]
