"""What the search needs of a match: how well the first player did, and in what manner."""

import enum

import numpy as np

from evoarena.compiled.records import as_numpy
from evoarena.playtesting.lineup import SAMPLE_SECONDS, Lineup, TrackedMatch, play_tracked
from evoarena.playtesting.playtest_map import PlaytestMap, within
from evoarena.sim.engine.shapes import Floats, floats
from evoarena.sim.engine.world import EventKind

AT_POST = 320.0  # u; a camper that is so near its post is at it
CAMPING = 0.35  # of its time; a player who is at a post for less does not camp there

_FRAG_DAMAGE = 400.0  # damage that counts as one frag; it tells players apart sooner than frags alone
CHOOSING_PRIOR = 0.4  # under a half, so that a search does not reward hiding
_FLAG_WEIGHT = 0.8  # of wins, beside the fighting
_TALLIES = "frags", "deaths", "damage_dealt", "damage_taken", "captures", "flag_takes"  # as in `Count`


class Count(enum.IntEnum):
    """The columns of a match's counts, which add up over matches. The damage of each weapon follows them."""

    MATCHES = 0
    WINS = 1  # against each other team in turn, so that par is a half for any number
    FRAGS = 2
    DEATHS = 3
    DEALT = 4
    TAKEN = 5
    CAPTURES = 6
    FLAG_TAKES = 7
    ALIVE = 8  # s; these are of one player of the side
    MOVED = 9  # s that the way between samples takes at a run
    FIRING = 10
    AT_POST = 11
    RIVAL_AT_POST = 12  # the most that a rival is at that post while the first player is not
    RANGE = 13  # the sum of distance times damage


def count_match(playtest_map: PlaytestMap, lineup: Lineup) -> Floats:
    """Play a match, and give its row of `Count`s."""
    tracked = play_tracked(playtest_map, lineup)
    own, seat = tracked.result.tallies[tracked.is_first], int(tracked.is_first.argmax())
    tallied = [own[name].sum() for name in _TALLIES]
    trail = tracked.trail[tracked.is_alive[:, seat], seat]
    weapons, speed = as_numpy(playtest_map.baked_map.rulebook.weapons), playtest_map.rules.movement.speed
    moved = np.minimum(np.linalg.norm(np.diff(trail, axis=0), axis=1) / speed, SAMPLE_SECONDS)
    firing = tracked.result.tallies["shots"][seat, : len(weapons)] @ weapons["refire_ms"] / 1000
    is_at_post = tracked.is_alive & (
        within(tracked.trail, post, AT_POST) if (post := lineup.first.post) else False
    )
    at_post = (
        is_at_post[:, seat].sum(),
        is_at_post[~is_at_post[:, seat]][:, ~tracked.is_first].sum(axis=0).max(),
    )
    ahead, behind = tracked.standing()
    manner = [SAMPLE_SECONDS * len(trail), moved.sum(), firing, *(SAMPLE_SECONDS * one for one in at_post)]
    return np.array(
        [1, (1 + ahead - behind) / 2, *tallied, *manner, *_hits(tracked, seat, len(weapons))], float
    )


def _hits(tracked: TrackedMatch, seat: int, weapons: int) -> list[float]:
    """A player's sum of distance times damage, and its damage with each weapon."""
    events = tracked.result.events
    events = events[events["actor"] == seat]
    kinds, places = events["kind"], floats(events["position"])
    shots = np.flatnonzero((kinds == EventKind.SHOT) | (kinds == EventKind.SPAWN))
    hits = np.flatnonzero(
        (kinds == EventKind.DAMAGE) & (events["subject"] != seat) & (events["detail"] < weapons)
    )
    ranges = np.linalg.norm(places[hits] - places[shots[np.searchsorted(shots, hits) - 1]], axis=1)
    amounts = events["amount"][hits]
    return [ranges @ amounts, *np.bincount(events["detail"][hits], amounts, weapons)]


def fighting_share(counts: Floats, prior: float = 0.5) -> Floats:
    """The share of the frags and damage. Each match adds a frag, split by `prior`, which judges hiding."""
    won = counts[..., Count.FRAGS] + counts[..., Count.DEALT] / _FRAG_DAMAGE
    lost = counts[..., Count.DEATHS] + counts[..., Count.TAKEN] / _FRAG_DAMAGE
    return np.asarray((won + prior * counts[..., Count.MATCHES]) / (won + lost + counts[..., Count.MATCHES]))


def running_share(counts: Floats, prior: float = 0.5) -> Floats:
    """The share of the flags taken that are brought home. Each match adds a flag, split by `prior`."""
    matches = counts[..., Count.MATCHES]
    return np.asarray(
        (counts[..., Count.CAPTURES] + prior * matches) / (counts[..., Count.FLAG_TAKES] + matches)
    )


def strength(playtest_map: PlaytestMap, counts: Floats) -> Floats:
    """How strong a style is, from 0 to 1, where a half is level."""
    fighting = fighting_share(counts, CHOOSING_PRIOR)
    wins = counts[..., Count.WINS] / counts[..., Count.MATCHES]
    return fighting + _FLAG_WEIGHT * (wins - fighting) if playtest_map.has_flags else fighting


def traits(counts: Floats) -> Floats:
    """Movement, range, aggression, and the number of the weapon that did most; indexed [player, trait]."""
    alive, damage = np.maximum(counts[:, Count.ALIVE], SAMPLE_SECONDS), counts[:, len(Count) :]
    reach = counts[:, Count.RANGE] / np.maximum(damage.sum(axis=1), 1)
    moving, firing = counts[:, Count.MOVED] / alive, counts[:, Count.FIRING] / alive
    return np.column_stack([moving, reach, firing, damage.argmax(axis=1)])
