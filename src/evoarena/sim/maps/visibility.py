"""A compiled map's table of which parts can be seen from which, by which its game decides who is heard.

A tree of planes divides the map into leaves. Each leaf lies in a cluster, for which the table has a row,
and in an area. Areas are the parts that doors shut off from each other.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from evoarena.sim.maps import limits
from evoarena.sim.maps.checks import damaged, require
from evoarena.sim.maps.geometry import Records
from evoarena.sim.maps.limits import check_count

# A point p goes to the first child if normal . p >= distance. A child c below 0 is leaf -1 - c.
SPLIT = np.dtype([("normal", "<f8", 3), ("distance", "<f8"), ("children", "<i4", 2)])

LEAF = np.dtype([("cluster", "<i4"), ("area", "<i4")])  # each is below 0 in a wall

_SIZES = np.dtype(("<i4", 2))  # ahead of stored rows: how many there are, and the bytes of each


@dataclass(frozen=True, eq=False)
class Visibility:
    splits: Records  # the first is the root
    leaves: Records
    rows: NDArray[np.uint8]  # cluster b is bit b % 8 of byte b // 8; without any rows, all is visible

    def parts(self) -> list[bytes]:
        """The table as bytes, which `from_parts` reads."""
        sizes = np.array(self.rows.shape, _SIZES.base)
        return [self.splits.tobytes(), self.leaves.tobytes(), sizes.tobytes() + self.rows.tobytes()]

    @classmethod
    def from_parts(cls, parts: list[bytes], source: str) -> Self:
        splits, leaves, rows = parts
        return cls(np.frombuffer(splits, SPLIT), np.frombuffer(leaves, LEAF), read_rows(rows, source))


def read_rows(data: bytes, source: str) -> NDArray[np.uint8]:
    """The rows in a .bsp file's visibility lump."""
    if not data:
        return np.zeros((0, 0), np.uint8)
    if len(data) >= _SIZES.itemsize:
        count, width = np.frombuffer(data, _SIZES, 1)[0].tolist()
        if min(count, width) >= 0 and count * width <= len(data) - _SIZES.itemsize:
            return np.frombuffer(data, np.uint8, count * width, _SIZES.itemsize).reshape(count, width)
    raise damaged(source, "its visibility table does not have the size that it states")


def check_visibility(visibility: Visibility, source: str) -> None:
    """Refuse a table that compiled code could not walk safely."""
    splits, leaves, rows = visibility.splits, visibility.leaves, visibility.rows
    check_count(len(splits), limits.MAX_TREE_NODES, "nodes in its BSP tree", source)
    check_count(len(leaves), limits.MAX_TREE_NODES, "leaves in its BSP tree", source)
    check_count(rows.size, limits.MAX_VISIBILITY_BYTES, "bytes of visibility", source)
    if len(splits) == 0:
        raise damaged(source, "its BSP tree has no root")
    is_finite = np.isfinite(splits["normal"]).all(axis=1) & np.isfinite(splits["distance"])
    require(is_finite, source, "node", "has a plane that is not made of numbers")
    exists = (splits["children"] >= -len(leaves)) & (splits["children"] < len(splits))
    require(exists, source, "node", "names a child that does not exist")
    _check_is_tree(splits["children"], source)
    require(leaves["area"] < limits.MAX_AREAS, source, "leaf", f"names an area above {limits.MAX_AREAS - 1}")
    if len(rows):
        is_listed = leaves["cluster"] < min(len(rows), 8 * rows.shape[1])
        require(is_listed, source, "leaf", "names a cluster that the visibility table lacks")


def _check_is_tree(children: NDArray[np.int32], source: str) -> None:
    """Refuse nodes that lead in a circle or too deep. A way into a circle gives some node two parents."""
    parents = np.bincount(np.append(children[children >= 0], 0))
    require(parents <= 1, source, "node", "is reached twice in the BSP tree")
    layer, depth = np.zeros(1, np.int32), 0
    while len(layer):
        check_count(depth := depth + 1, limits.MAX_TREE_DEPTH, "levels in its BSP tree", source)
        below = children[layer]
        layer = below[below >= 0]
