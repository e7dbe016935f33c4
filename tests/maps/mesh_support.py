"""Small glTF files, written without the library that reads them. Lengths are metres, and y is up."""

import base64
import json
import math
import struct

import numpy as np

from evoarena.sim.maps import load_level

_COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
_BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


def quad(a, b, c, d):
    return np.array([(a, b, c), (a, c, d)], float)


def sheet(half=10.0, y=0.0):
    """A square that faces up."""
    return quad((-half, y, -half), (-half, y, half), (half, y, half), (half, y, -half))


def cuboid(low=(-0.5, -0.5, -0.5), high=(0.5, 0.5, 0.5)):
    points = [(x, y, z) for x in (low[0], high[0]) for y in (low[1], high[1]) for z in (low[2], high[2])]
    return np.concatenate([quad(*(points[at] for at in face)) for face in _BOX_FACES])


def turn(axis, degrees):
    half = math.radians(degrees) / 2
    return [*(math.sin(half) * (name == axis) for name in "xyz"), math.cos(half)]


class Gltf:
    def __init__(self, generator="test"):
        self.data = b""
        self.document = {"asset": {"version": "2.0", "generator": generator}, "scenes": [{"nodes": []}]}

    def append(self, key, entry):
        self.document.setdefault(key, []).append(entry)
        return len(self.document[key]) - 1

    def accessor(self, array, **more):
        view = self.append(
            "bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes}
        )
        self.data += array.tobytes() + bytes(-array.nbytes % 4)
        kind = "SCALAR" if array.ndim == 1 else f"VEC{array.shape[1]}"
        layout = {"componentType": _COMPONENTS[array.dtype.name], "count": len(array), "type": kind}
        return self.append("accessors", {"bufferView": view} | layout | more)

    def mesh(self, corners):
        points, order = np.unique(np.reshape(corners, (-1, 3)), axis=0, return_inverse=True)
        positions, indices = self.accessor(points.astype("f4")), self.accessor(order.ravel().astype("u4"))
        return self.primitive(positions, indices=indices)

    def primitive(self, positions, **more):
        return self.append("meshes", {"primitives": [{"attributes": {"POSITION": positions}} | more]})

    def node(self, name, at=(0, 0, 0), mesh=None, parent=None, **more):
        """`mesh` is an index or triangles."""
        if mesh is not None:
            more["mesh"] = mesh if isinstance(mesh, int) else self.mesh(mesh)
        index = self.append("nodes", {"name": name, "translation": list(map(float, at))} | more)
        if parent is None:
            self.document["scenes"][0]["nodes"].append(index)
        else:
            self.document["nodes"][parent].setdefault("children", []).append(index)
        return index

    def physics(self, shape, use="collider"):
        """The extensions of a node that has this shape."""
        listed = self.document.setdefault("extensions", {}).setdefault("OMI_physics_shape", {"shapes": []})
        listed["shapes"].append(shape)
        return {"OMI_physics_body": {use: {"shape": len(listed["shapes"]) - 1}}}

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps(self.document | {"buffers": [{"byteLength": len(self.data), "uri": uri}]})

    def binary(self):
        text = json.dumps(self.document | {"buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def load(self, folder, companion=""):
        return load(folder, "yard.glb", self.binary(), companion)


def yard(generator="test"):
    """A floor of two triangles, 20 m square, with one spawn point."""
    gltf = Gltf(generator)
    gltf.node("floor", mesh=sheet())
    gltf.node("spawn", (-8, 0, 8))
    return gltf


def load(folder, name, content, companion=""):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    (folder / f"{name}.toml").write_text(companion)
    return load_level(str(folder / name))


def labelled(level, label):
    (entity,) = (entity for entity in level.entities if entity.label == label)
    return entity


def remarks(level, kind):
    return " ".join(remark.message for remark in level.remarks if remark.kind == kind)


def brush_boxes(level, **fields):
    """The lowest and the highest corner of each brush whose fields are as given."""
    brushes = [brush for brush in level.brushes if all(brush[key] == value for key, value in fields.items())]
    sides = [level.sides["distance"][brush["first_side"] :][:6] for brush in brushes]
    return [(tuple((-one[::2]).tolist()), tuple(one[1::2].tolist())) for one in sides]
