"""Bundles of small triangles, which let a sweep pass over most of a detailed mesh."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.records import zeros
from evoarena.sim.engine.arena import Bundle
from evoarena.sim.engine.shapes import Entries, entries_of, floats, set_floats

_SMALL = 24.0  # u along each axis, below which a shape is bundled
_WORTH_BUNDLING = 5000  # small shapes in a map
_MOST_BUNDLED = 24  # shapes in one
_FINEST = 4.0  # u across the cells by which shapes are put in order
_BITS = 16  # of a cell's number along one axis
_BLOCK_BITS = 3  # of those, which tell apart the cells of a block; a bundle keeps to one block


def bundle_small_shapes(shapes: NDArray[Any]) -> NDArray[Any]:
    """Put the world's small shapes after its others, with neighbours side by side. Gives their bundles."""
    world = shapes[: np.searchsorted(shapes["model"], 1)]
    low = floats(world["low"])
    is_small = (floats(world["high"]) - low < _SMALL).all(axis=1)
    if is_small.sum() < _WORTH_BUNDLING:
        return zeros(Bundle, 0)
    codes, contents = _along_a_curve(low[is_small]), world["contents"][is_small]
    order, large = np.lexsort((codes, contents)), np.flatnonzero(~is_small)
    world[:] = world[np.concatenate([large, np.flatnonzero(is_small)[order]])]
    is_first = (
        np.diff(codes[order] >> 3 * _BLOCK_BITS, prepend=-1) | np.diff(contents[order], prepend=-1) != 0
    )
    places = np.arange(len(order))
    starts = np.flatnonzero((places - np.maximum.accumulate(places * is_first)) % _MOST_BUNDLED == 0)
    small, bundles = world[len(large) :], zeros(Bundle, len(starts))
    bundles["first"], bundles["end"] = len(large) + starts, len(large) + np.append(starts[1:], len(small))
    set_floats(bundles["low"], np.minimum.reduceat(floats(small["low"]), starts))
    set_floats(bundles["high"], np.maximum.reduceat(floats(small["high"]), starts))
    return bundles


def entries_for(shapes: NDArray[Any], bundles: NDArray[Any], chosen: NDArray[np.bool_]) -> Entries:
    """The chosen shapes for a grid, with bundles in the place of theirs. A bundle's shapes are all alike."""
    is_single = chosen.copy()
    is_single[bundles["first"].min(initial=len(shapes)) : bundles["end"].max(initial=0)] = False
    singles, bundled = entries_of(shapes, is_single), entries_of(bundles, chosen[bundles["first"]])
    low, high = np.concatenate([singles.low, bundled.low]), np.concatenate([singles.high, bundled.high])
    return Entries(np.concatenate([singles.numbers, ~bundled.numbers]), low, high)


def _along_a_curve(points: NDArray[np.float64]) -> NDArray[np.int64]:
    """The points' Morton codes, which are close for points that are."""
    cells = ((points - points.min(axis=0)) / _FINEST).astype(np.int64).clip(max=(1 << _BITS) - 1)
    numbers = np.arange(1 << _BITS)
    spread = np.sum([(numbers >> bit & 1) << 3 * bit for bit in range(_BITS)], axis=0)
    return np.asarray(spread[cells[:, 0]] | spread[cells[:, 1]] << 1 | spread[cells[:, 2]] << 2)
