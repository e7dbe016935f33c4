"""A writer of small BSP files and a probe for levels, both independent of the code under test."""

import struct
import zipfile

import numpy as np

SOLID, WATER, FOG, PLAYER_CLIP, TRIGGER, NODROP = 0x1, 0x20, 0x40, 0x10000, 0x40000000, 0x80000000
SLICK, NODRAW = 0x2, 0x80
DETAIL = 0x8000000
SEE_THROUGH = TRANSLUCENT = 0x20000000

ENTITIES = """{ "classname" "worldspawn" }
{ "ClassName" "Info_Player_Deathmatch" "origin" "0 0 24" }
"""


def box_planes(low, high):
    for axis in range(3):
        for sign, corner in ((-1, low), (1, high)):
            yield [sign * (other == axis) for other in range(3)], sign * corner[axis]


def arch(bulge, rows=(0, 50, 100)):
    """Control points that run 200 units along x and rise in the middle, with a row at each y."""
    return [[(0, y, 0), (100, y, 2 * bulge), (200, y, 0)] for y in rows]


class Bsp:
    """Shapes go to the newest model. It starts with a floor in the world."""

    def __init__(self, entities=ENTITIES):
        self.entities = entities
        self.lumps = {number: [] for number in range(17)}
        self.model_starts = [(0, 0)]
        self.box((-256, -256, -16), (256, 256, 0))

    def new_model(self):
        self.model_starts.append((len(self.lumps[13]), len(self.lumps[8])))
        return self

    def box(self, low, high, contents=SOLID, surface=0, textures=("test",) * 6):
        shaders = {name: self._shader(contents, surface, name) for name in dict.fromkeys(textures)}
        self._add(8, "<3i", len(self.lumps[9]), 6, shaders[textures[0]])
        for (normal, distance), shader in zip(box_planes(low, high), map(shaders.get, textures), strict=True):
            self._add(9, "<2i", self._add(2, "<4f", *normal, distance), shader)
        return self

    def patch(self, rows, contents=SOLID):
        first, width, height = len(self.lumps[10]), len(rows[0]), len(rows)
        for row in rows:
            for point in row:
                self._add(10, "<3f32x", *point)
        self._add(13, "<5i76x2i", self._shader(contents, 0), -1, 2, first, width * height, width, height)
        return self

    def slices(self, borders, rows, areas=None):
        """Cut the map into clusters at rising values of x. `rows` lists those that each sees."""
        for number, x in enumerate(borders):
            front = number + 1 if number + 1 < len(borders) else -2 - number
            self._add(3, "<3i24x", self._add(2, "<4f", 1, 0, 0, x), front, -1 - number)
        for cluster, area in enumerate(areas or [0] * (len(borders) + 1)):
            self._add(4, "<2i40x", cluster, area)
        if rows:
            self._add(16, f"<2i{len(rows)}Q", len(rows), 8, *(sum(1 << one for one in row) for row in rows))
        return self

    def to_bytes(self):
        ends = [*self.model_starts[1:], (len(self.lumps[13]), len(self.lumps[8]))]
        models = [
            struct.pack("<24x4i", surface, end_surface - surface, brush, end_brush - brush)
            for (surface, brush), (end_surface, end_brush) in zip(self.model_starts, ends, strict=True)
        ]
        header, body = b"IBSP" + struct.pack("<i", 46), b""
        for records in (self.lumps | {0: [self.entities.encode(), b"\0"], 7: models}).values():
            lump = b"".join(records)
            header += struct.pack("<2i", 144 + len(body), len(lump))
            body += lump + bytes(-len(lump) % 4)
        return header + body

    def _shader(self, contents, surface, name="test"):
        return self._add(1, "<64s2I", f"textures/{name}".encode(), surface, contents)

    def _add(self, lump, layout, *values):
        self.lumps[lump].append(struct.pack(layout, *values))
        return len(self.lumps[lump]) - 1


def varied_bsp():
    """A map with every kind of record that the reader uses."""
    bsp = Bsp(ENTITIES + '{ "classname" "trigger_hurt" "model" "*1" }').patch(arch(40))
    return bsp.new_model().box((0, 0, 0), (8, 8, 8), TRIGGER).slices([0, 64], [[0], [1], [2]]).to_bytes()


def overwritten(data, lump, offset, layout, value):
    changed = bytearray(data)
    struct.pack_into(layout, changed, struct.unpack_from("<i", data, 8 + 8 * lump)[0] + offset, value)
    return bytes(changed)


def write_pk3(path, members, method=zipfile.ZIP_DEFLATED):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
    return path


def inside(level, points, contents=SOLID, model=0, reach=(0, 0, 0)):
    """For each point, whether a box that reaches so far from it overlaps a brush."""
    points = np.asarray(points, dtype=float)
    found = np.zeros(points.shape[:-1], dtype=bool)
    for brush in level.brushes:
        if brush["model"] == model and brush["contents"] & contents:
            sides = level.sides[brush["first_side"] :][: brush["side_count"]]
            distances = sides["distance"] + np.abs(sides["normal"]) @ reach
            found |= (points @ sides["normal"].T < distances).all(axis=-1)
    return found


def floor_at(level, x, y, start=250):
    """The height of the first solid below `start`, to the nearest unit."""
    heights = np.arange(start, -1000, -1)
    return heights[inside(level, [(x, y, z - 0.5) for z in heights]).argmax()]


def named(level, classname):
    return [entity for entity in level.entities if entity.classname == classname]


def bounds(level, entity):
    brushes = level.brushes[level.brushes["model"] == entity.model]
    distances = level.sides["distance"][brushes["first_side"][:, None] + np.arange(6)].max(axis=0)
    return -distances[::2], distances[1::2]
