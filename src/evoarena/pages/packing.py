"""Tables of numbers as compact text, for `viewer/unpack.js` to read."""

import base64
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

_LARGEST = 2**31 - 1


def packed(tables: Mapping[str, tuple[NDArray[Any], int]]) -> dict[str, Any]:
    """The tables as compressed text. Each comes with the number of steps to a unit in which it is kept.

    A column becomes the differences from one row to the next, and those are stored byte by byte, the lowest
    bytes first. What changes little then makes long runs, which deflate well.
    """
    compressor, parts, listed = zlib.compressobj(), [], {}
    for name, (table, steps) in tables.items():
        whole = np.rint(np.multiply(table, steps, dtype=float)).clip(-_LARGEST, _LARGEST).astype("<i4")
        changes = np.diff(whole, axis=0, prepend=np.int32(0)).reshape(
            len(whole), int(np.prod(table.shape[1:]))
        )
        folded = np.ascontiguousarray(((changes << 1) ^ (changes >> 31)).T, "<i4")  # the sign goes last
        parts.append(compressor.compress(folded.reshape(-1, 1).view(np.uint8).T.tobytes()))
        listed[name] = {"shape": table.shape, "steps": steps}
    return {
        "tables": [{"name": name, **about} for name, about in listed.items()],
        "bytes": base64.b64encode(b"".join([*parts, compressor.flush()])).decode(),
    }
