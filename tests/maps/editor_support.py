"""A writer of .map text, independent of the reader."""

import numpy as np
from maps.map_support import box_planes

TAILS = {
    "quake 1": "0 0 0 1 1",
    "quake 3": "0 0 0 0.5 0.5 0 0 0",
    "valve": "[ 1 0 0 -16 ] [ 0 -1 0 16 ] 180 2 2",
    "valve with flags": "[ 1 0 0 0 ] [ 0 -1 0 0 ] 0 1 1 0 0 0",
}
STYLES = [*TAILS, "brushDef", "brushDef3"]
_MATRIX = "( ( 0.03125 0 0 ) ( 0 0.03125 -0 ) )"


def numbers(values):
    return "( " + " ".join(repr(float(value)).removesuffix(".0") for value in values) + " )"


def face(normal, distance, texture, style):
    normal = np.array(normal, dtype=float)
    if style == "brushDef3":
        return f'{numbers([*normal, -distance])} {_MATRIX} "textures/{texture}" 0 0 0'
    start = normal * distance / (normal @ normal)
    along = 64 * np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    # (third - first) x (second - first) points outward.
    points = " ".join(map(numbers, (start, start + np.cross(normal, along), start + along)))
    if style == "brushDef":
        return f"{points} {_MATRIX} {texture} 0 0 0"
    return f"{points} {texture} {TAILS.get(style, style)}"


def brush(planes, texture="base/wall", style="quake 1"):
    """`texture` may be a list with one for each face, and `style` the text that follows it."""
    planes = list(planes)
    textures = [texture] * len(planes) if isinstance(texture, str) else texture
    faces = "".join(f"{face(*plane, one, style)}\n" for plane, one in zip(planes, textures, strict=True))
    return f"{{\n{style}\n{{\n{faces}}}\n}}\n" if style.startswith("brushDef") else f"{{\n{faces}}}\n"


def box(low=(0, 0, 0), high=(64, 64, 64), texture="base/wall", style="quake 1"):
    return brush(box_planes(low, high), texture, style)


def patch(rows, texture="base/wall", kind="patchDef2"):
    """`rows` are as a compiled map stores them; the editor writes columns."""
    columns = [" ".join(numbers([*point, 0, 0.5]) for point in column) for column in zip(*rows, strict=True)]
    size = f"( {len(columns)} {len(rows)} {'4 4 ' * (kind == 'patchDef3')}0 0 0 )"
    body = "".join(f"( {column} )\n" for column in columns)
    return f"{{\n{kind}\n{{\n{texture}\n{size}\n(\n{body})\n}}\n}}\n"


def entity(classname, *shapes, **keys):
    pairs = "".join(f'"{key}" "{value}"\n' for key, value in {"classname": classname, **keys}.items())
    return f"{{\n{pairs}{''.join(shapes)}}}\n"


def world(*shapes, **keys):
    return entity("worldspawn", *shapes, **keys)


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def written(level, style):
    """A level without patches as an editor would hold it."""
    names = {0x1: "base/wall", 0x8: "*lava1", 0x20: "*water0"}
    models = {}
    for one in level.brushes:
        sides = level.sides[one["first_side"] :][: one["side_count"]]
        planes = zip(sides["normal"], sides["distance"], strict=True)
        models.setdefault(one["model"], []).append(brush(planes, names[one["contents"]], style))
    parts = []
    for index, thing in enumerate(level.entities):
        keys = {key: value for key, value in thing.keys.items() if key not in ("classname", "model")}
        parts.append(entity(thing.classname, *models.get(thing.model if index else 0, []), **keys))
    return "".join(parts)


def varied_map(game):
    """A small map with every kind of thing that the reader knows."""
    wedge = [((0, 0, -1), 0), ((-1, 0, 0), 0), ((0, -1, 0), 0), ((1, 2, 3), 96)]
    curve = [[(0, y, 0), (100, y, 80), (200, y, 0)] for y in (0, 50, 100)]
    return f"// Game: {game}\n" + "".join(
        [
            world(brush(wedge, style="valve"), patch(curve), brush(wedge, "a/fog", "brushDef3"), gravity=600),
            entity("func_group", _tb_type="_tb_layer", _tb_id=1, _tb_layer_omit_from_export=0),
            entity("func_group", brush(wedge, "*lava", "0 0 0 1 1 8 0 0"), _tb_id=2, _tb_layer=1),
            entity("func_train", brush(wedge, style="brushDef"), brush(wedge, "origin"), origin="1 2 3"),
            entity("trigger_push", brush(wedge, "trigger"), angles="-45 90 0", speed=50),
            entity("item_health", origin="8 8 8", spawnflags=2, _tb_group=2),
            entity("misc_model", origin="8 8 8", spawnflags=2, model="a.md3"),
        ]
    )
