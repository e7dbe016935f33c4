"""Functions that give the same bits on every machine, as the C library's do not. Angles are in radians."""

import math

from evoarena.compiled.kernels import kernel

PI = math.pi
TURN = 2 * math.pi
INFINITY = 1e30  # far enough, and safe to subtract from itself
_LOG_OF_TWO = 0.6931471805599453


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@kernel
def wrap(angle: float) -> float:
    """The same angle, between -pi and pi."""
    return angle - TURN * math.floor(angle * (1 / TURN) + 0.5)


@kernel
def sin(angle: float) -> float:
    """The Taylor series on a quarter turn, good to 1e-11."""
    x = wrap(angle)
    x = PI - x if x > PI / 2 else -PI - x if x < -PI / 2 else x
    q = x * x
    tail = 1 / 362880 + q * (-1 / 39916800 + q * (1 / 6227020800 - q * (1 / 1307674368000)))
    return x + x * q * (-1 / 6 + q * (1 / 120 + q * (-1 / 5040 + q * tail)))


@kernel
def cos(angle: float) -> float:
    return sin(angle + PI / 2)


@kernel
def atan2(y: float, x: float) -> float:
    """The Taylor series on a sixteenth of a turn, good to 1e-9."""
    steep = abs(y) > abs(x)
    near, far = (abs(x), abs(y)) if steep else (abs(y), abs(x))
    if far == 0.0:
        return 0.0
    shifted = near > 0.41421356237 * far
    t = (near - far) / (near + far) if shifted else near / far
    q = t * t
    tail = -1 / 11 + q * (1 / 13 + q * (-1 / 15 + q * (1 / 17 - q * (1 / 19))))
    angle = t + t * q * (-1 / 3 + q * (1 / 5 + q * (-1 / 7 + q * (1 / 9 + q * tail))))
    angle = angle + PI / 4 if shifted else angle
    angle = PI / 2 - angle if steep else angle
    angle = PI - angle if x < 0.0 else angle
    return -angle if y < 0.0 else angle


@kernel
def exp(power: float) -> float:
    """The Taylor series of the 1024th root, squared ten times. Good to 1e-10 of the result, up to 40."""
    x = power * (1 / 1024)
    result = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720 + x / 5040))))))
    for _ in range(10):
        result *= result
    return result


@kernel
def doubled(times: float) -> float:
    """Two to that power."""
    return exp(times * _LOG_OF_TWO)
