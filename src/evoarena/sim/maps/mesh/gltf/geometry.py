"""A glTF file's arrays and meshes. Each array is checked and read only when it is first needed."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.sim.maps.geometry import Floats
from evoarena.sim.maps.limits import MAX_MESH_BYTES, check_count
from evoarena.sim.maps.mesh.gltf.buffers import Buffers
from evoarena.sim.maps.mesh.gltf.document import broken, pick
from evoarena.sim.maps.mesh.gltf.schema import FAN, STRIP, TRIANGLES, Accessor, GltfDocument, GltfPrimitive
from evoarena.sim.maps.mesh.scene import Mesh

_WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}  # as NumPy's types


class Geometry:
    def __init__(self, path: Path, document: GltfDocument, buffers: Buffers) -> None:
        self.path, self._document, self._buffers = path, document, buffers
        self._meshes: dict[int, Mesh | None] = {}
        self._arrays: dict[int, NDArray[Any]] = {}
        self._decoded_bytes = 0

    def mesh(self, index: int) -> Mesh | None:
        """The mesh at an index, or None if it has only points or lines."""
        if index not in self._meshes:
            entry = pick(self._document.meshes, index, "mesh", self.path)
            primitives = [one for one in entry.primitives if self._triangle_count(one) > 0]
            count = sum(map(self._triangle_count, primitives))
            mesh = Mesh(count, lambda: np.concatenate([self._corners(one) for one in primitives]))
            self._meshes[index] = mesh if count else None
        return self._meshes[index]

    def count(self, index: int) -> int:
        return self._accessor(index).count

    def numbers(self, index: int, kind: str, rows: NDArray[Any] | slice = slice(None)) -> Floats:
        """Some rows of an array, with normalised integers as the fractions that they stand for."""
        stored = self._array(index, kind)[rows]
        if self._accessor(index).normalized and stored.dtype.kind != "f":
            fractions: Floats = np.maximum(stored / np.iinfo(stored.dtype).max, -1.0)
            return fractions
        return stored.astype(np.float64)

    def _accessor(self, index: int) -> Accessor:
        return pick(self._document.accessors, index, "accessor", self.path)

    def _triangle_count(self, primitive: GltfPrimitive) -> int:
        if primitive.mode not in (TRIANGLES, STRIP, FAN) or "POSITION" not in primitive.attributes:
            return 0
        counted = primitive.attributes["POSITION"] if primitive.indices is None else primitive.indices
        count = self.count(counted)
        return count // 3 if primitive.mode == TRIANGLES else count - 2

    def _corners(self, primitive: GltfPrimitive) -> Floats:
        positions = primitive.attributes["POSITION"]
        if primitive.indices is None:
            order = np.arange(self.count(positions))
        else:
            order = self._array(primitive.indices, "SCALAR").ravel().astype(np.int64)
        if order.min() < 0 or order.max() >= self.count(positions):
            raise broken(self.path, f"accessor {primitive.indices} names a vertex that does not exist")
        if primitive.mode == TRIANGLES:
            faces = order[: len(order) // 3 * 3].reshape(-1, 3)
        else:
            first = order[:-2] if primitive.mode == STRIP else np.full(len(order) - 2, order[0])
            faces = np.stack([first, order[1:-1], order[2:]], axis=1)
        if primitive.mode == STRIP:  # every second triangle of a strip runs the other way round
            faces[1::2] = faces[1::2, ::-1]
        return self.numbers(positions, "VEC3", faces)

    def _array(self, index: int, kind: str) -> NDArray[Any]:
        accessor = self._accessor(index)
        if accessor.type != kind:
            raise broken(self.path, f"accessor {index} holds {accessor.type[:20]!r} where {kind} is needed")
        if index not in self._arrays:
            self._arrays[index] = self._view(index, accessor)
        return self._arrays[index]

    def _view(self, index: int, accessor: Accessor) -> NDArray[Any]:
        """An accessor's rows, just as they lie in their buffer."""
        if accessor.buffer_view is None or accessor.sparse:
            raise InputError(
                f"{self.path}: accessor {index} is sparse or compressed, and cannot be read. "
                "Export it again with compression and sparse accessors turned off."
            )
        view = pick(self._document.buffer_views, accessor.buffer_view, "buffer view", self.path)
        width, component = _WIDTHS[accessor.type], np.dtype(_COMPONENTS[accessor.component_type])
        row = width * component.itemsize
        stride = view.byte_stride or row
        data = self._buffers[view.buffer][view.byte_offset :][: view.byte_length][accessor.byte_offset :]
        length = (accessor.count - 1) * stride + row
        if stride < row or not 0 < length <= len(data):
            raise broken(self.path, f"accessor {index} does not fit in buffer {view.buffer}")
        self._decoded_bytes += accessor.count * row  # many arrays can lie on the same bytes
        check_count(self._decoded_bytes, MAX_MESH_BYTES, "bytes of vertices and indices", str(self.path))
        return np.ndarray((accessor.count, width), component, data, strides=(stride, component.itemsize))
