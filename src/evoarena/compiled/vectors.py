"""Vectors in three dimensions. Z is up."""

import math

from evoarena.compiled.kernels import kernel
from evoarena.compiled.records import Value


class Vec(Value):
    x: float
    y: float
    z: float

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec") -> "Vec":
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> "Vec":
        return Vec(self.x * factor, self.y * factor, self.z * factor)


ZERO = Vec(0.0, 0.0, 0.0)
UP = Vec(0.0, 0.0, 1.0)


@kernel
def dot(a: Vec, b: Vec) -> float:
    return a.x * b.x + a.y * b.y + a.z * b.z


@kernel
def cross(a: Vec, b: Vec) -> Vec:
    return Vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


@kernel
def length(a: Vec) -> float:
    return math.sqrt(dot(a, a))


@kernel
def distance(a: Vec, b: Vec) -> float:
    return length(a - b)


@kernel
def unit(a: Vec) -> Vec:
    """`a` scaled to length 1, or zero if it has no direction."""
    size = length(a)
    return a * (1.0 / size) if size > 1e-9 else ZERO


@kernel
def flat(a: Vec) -> Vec:
    return Vec(a.x, a.y, 0.0)


@kernel
def raised(a: Vec, height: float) -> Vec:
    return Vec(a.x, a.y, a.z + height)


@kernel
def with_z(a: Vec, z: float) -> Vec:
    return Vec(a.x, a.y, z)


@kernel
def left_of(a: Vec) -> Vec:
    """`a` seen from above and turned a quarter turn to the left."""
    return Vec(-a.y, a.x, 0.0)


@kernel
def absolute(a: Vec) -> Vec:
    return Vec(abs(a.x), abs(a.y), abs(a.z))


@kernel
def lowest(a: Vec, b: Vec) -> Vec:
    return Vec(a.x if a.x < b.x else b.x, a.y if a.y < b.y else b.y, a.z if a.z < b.z else b.z)


@kernel
def highest(a: Vec, b: Vec) -> Vec:
    return Vec(a.x if a.x > b.x else b.x, a.y if a.y > b.y else b.y, a.z if a.z > b.z else b.z)


@kernel
def largest_part(a: Vec) -> float:
    larger = a.x if a.x > a.y else a.y
    return larger if larger > a.z else a.z


@kernel
def overlap(low_a: Vec, high_a: Vec, low_b: Vec, high_b: Vec) -> bool:
    """Whether two boxes, given by their corners, touch. One comparison is quicker than six."""
    return largest_part(highest(low_a - high_b, low_b - high_a)) <= 0.0
