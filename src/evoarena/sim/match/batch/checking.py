"""Refusing what is no action. Compiled code would take any number for an index."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.sim.match.batch.action import OPTIONS, Choice
from evoarena.sim.match.batch.layout import names_in

_PARTS = tuple(names_in(Choice))
_LIMITS = np.array(OPTIONS)


def checked_action(action: Any, whose: str = "") -> NDArray[Any]:
    return _checked(action, (len(OPTIONS),), whose)


def checked_actions(actions: Any, rows: int, whose: str = "") -> NDArray[Any]:
    return _checked(actions, (rows, len(OPTIONS)), whose)


def _checked(actions: Any, shape: tuple[int, ...], whose: str) -> NDArray[Any]:
    try:
        array = np.asarray(actions)
    except ValueError:
        raise _misshapen(shape, whose, "parts of different lengths") from None
    if array.dtype.kind not in "biuf":
        raise _misshapen(shape, whose, f"{actions!r:.80}")
    if array.shape != shape:
        raise _misshapen(shape, whose, f"the shape {array.shape}")
    is_valid = (array >= 0) & (array < _LIMITS)
    if array.dtype.kind == "f":
        is_valid &= array == np.floor(array)
    if not is_valid.all():
        *row, part = first = np.argwhere(~is_valid)[0]
        raise InputError(
            f"The action{whose}{f' in row {row[0]}' if row else ''} has {array[tuple(first)]} for "
            f"'{_PARTS[part]}'. Give a whole number from 0 to {OPTIONS[part] - 1}."
        )
    return array


def _misshapen(shape: tuple[int, ...], whose: str, given: str) -> InputError:
    return InputError(
        f"The action{whose} must be {len(_PARTS)} whole numbers: {', '.join(_PARTS)}. "
        f"Give the shape {shape}, not {given}."
    )
