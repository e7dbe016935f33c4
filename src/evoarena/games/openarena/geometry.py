"""Between the game's angles and trajectories and our vectors."""

import math

from evoarena.compiled.vectors import ZERO, Vec
from evoarena.games.quake3.states import Fields

# The types of a trajectory.
_STILL = 0
_AS_SENT = 1
_STRAIGHT = 2
_STRAIGHT_TO_A_STOP = 3
_SINE = 4
_FALLING = 5
_GRAVITY = 800.0  # u/s², on any map


def vector(fields: Fields, name: str) -> Vec:
    return Vec(fields[name + "0"], fields[name + "1"], fields[name + "2"])


def look_of(pitch: float, yaw: float) -> Vec:
    """The direction of a view from its angles in degrees. A positive pitch looks down."""
    pitch, yaw = math.radians(pitch), math.radians(yaw)
    return Vec(math.cos(yaw) * math.cos(pitch), math.sin(yaw) * math.cos(pitch), -math.sin(pitch))


def turns_of(look: Vec) -> tuple[int, int]:
    """The pitch and the yaw, in 65,536ths of a turn."""
    angles = -math.atan2(look.z, math.hypot(look.x, look.y)), math.atan2(look.y, look.x)
    return round(angles[0] / math.tau * 65536), round(angles[1] / math.tau * 65536)


def motion_of(entity: Fields, time: int) -> tuple[Vec, Vec]:
    """The position and the velocity on a trajectory."""
    base, change, kind = vector(entity, "pos.trBase"), vector(entity, "pos.trDelta"), entity["pos.trType"]
    seconds, duration = (time - entity["pos.trTime"]) / 1000, max(entity["pos.trDuration"], 1) / 1000
    if kind == _STRAIGHT:
        return base + change * seconds, change
    if kind == _STRAIGHT_TO_A_STOP:
        return base + change * min(max(seconds, 0), duration), change if seconds < duration else ZERO
    if kind == _SINE:
        angle = math.tau * seconds / duration
        return base + change * math.sin(angle), change * (math.cos(angle) * math.tau / duration)
    if kind == _FALLING:
        fall = Vec(0, 0, -_GRAVITY * seconds)
        return base + (change + fall * 0.5) * seconds, change + fall
    return base, change if kind == _AS_SENT else ZERO
