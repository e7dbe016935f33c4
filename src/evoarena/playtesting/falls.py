"""How a player came to fall: its match is played again, tick by tick."""

import enum
from dataclasses import dataclass, replace

import numpy as np

from evoarena.compiled.records import as_numpy
from evoarena.playtesting.lineup import Lineup
from evoarena.playtesting.playtest_map import PlaytestMap, point_of
from evoarena.sim.engine.rulebook import TICK
from evoarena.sim.engine.shapes import floats
from evoarena.sim.engine.world import Cause, EventKind
from evoarena.sim.maps.level import Point
from evoarena.sim.match.playing import Match
from evoarena.sim.match.recording import USUAL_EVENTS

_LONGEST = 8.0  # s before a death within which its fall began
_ON_THE_FLOOR = 48.0  # u from a node; the ground of a pit has none
_BEFORE = 0.4  # s before a player leaves the ground, in which a hit or a jump may be the cause
_BEYOND_HELP = 48.0  # u below the edge, from where a hit changes nothing
_FIGHTING = 1.5  # s since its last shot


class Way(enum.StrEnum):
    """How a fall began, in words that follow "of them"."""

    KNOCKED = "were knocked off by a shot"
    BLASTED = "were thrown off by their own blast"
    LAUNCHED = "missed the landing after a jump pad"
    JUMPED = "missed a jump"
    STRAFED = "stepped off while fighting"
    WALKED = "ran off outside a fight"


@dataclass(frozen=True)
class Fall:
    edge: Point  # where it last stood on the floor
    way: Way


def fall_of(playtest_map: PlaytestMap, lineup: Lineup, seat: int, death: float) -> Fall | None:
    """The fall that killed a player at that time. None if it had not lately stood on the floor."""
    spec = replace(lineup.spec(playtest_map), log_size=round(4 * USUAL_EVENTS * playtest_map.players * death))
    first, last = max(round((death - _LONGEST) / TICK), 0), round(death / TICK)
    with playtest_map.baked_map.borrow_routes(spec.variant) as routes:
        match, seen, pushes = Match(spec, routes), list[bytes](), list[int]()
        body = as_numpy(match.world.scene.bodies)[seat : seat + 1]
        for ticks in [first] + [1] * (last - first - 1):
            match.advance(ticks)
            seen.append(body.tobytes())
            pushes.append(match.world.players[seat].pushed_at)  # even a hit that does no harm may push
        events = match.result().events
    trail = np.frombuffer(b"".join(seen), body.dtype)
    points = floats(trail["position"])
    is_on_floor = (
        np.linalg.norm(playtest_map.floor[playtest_map.floor_under(points)] - points, axis=1) < _ON_THE_FLOOR
    )
    stood = np.flatnonzero(
        is_on_floor
        & trail["on_ground"].astype(bool)
        & trail["solid"].astype(bool)
        & (trail["water_level"] == 0)
    )
    if not len(stood):
        return None
    left, edge = (first + stood[-1]) * TICK, points[stood[-1]]
    events = events[(events["subject"] == seat) & (events["time"] >= 1000 * (left - _FIGHTING))]
    near = events[
        (events["time"] >= 1000 * (left - _BEFORE)) & (events["position"]["z"] > edge[2] - _BEYOND_HELP)
    ]
    is_pushed = np.greater_equal(pushes, 1000 * (left - _BEFORE)) & (points[:, 2] > edge[2] - _BEYOND_HELP)
    signs = {
        Way.KNOCKED: is_pushed,
        Way.BLASTED: (near["kind"] == EventKind.DAMAGE) & (near["detail"] < Cause.FALL),
        Way.LAUNCHED: near["kind"] == EventKind.LAUNCH,
        Way.JUMPED: near["kind"] == EventKind.JUMP,
        Way.STRAFED: np.isin(events["kind"], (EventKind.SHOT, EventKind.DAMAGE))
        & (events["detail"] < Cause.FALL),
    }
    return Fall(point_of(edge.round()), next((way for way, sign in signs.items() if sign.any()), Way.WALKED))
