"""What each brush of a document is filled with, given the textures on its faces."""

from dataclasses import dataclass

import numpy as np

from evoarena.sim.maps.editor.dialects import Dialect
from evoarena.sim.maps.editor.document import EditorDocument
from evoarena.sim.maps.editor.materials import (
    HIDDEN_FACE,
    Material,
    is_marked_detail,
    material_of,
    quake_2_flags,
)
from evoarena.sim.maps.geometry import Integers, Mask
from evoarena.sim.maps.level import Contents
from evoarena.sim.maps.shaders import Shaders, texture_name

_LIQUIDS = Contents.WATER | Contents.SLIME | Contents.LAVA


@dataclass(frozen=True)
class BrushContents:
    contents: Integers  # of each brush
    is_origin: Mask  # of each brush
    is_detail: Mask  # of each brush
    surfaces: Integers  # of each face
    looks: Integers  # of each face
    palette: list[tuple[str, Material]]  # each texture in use
    face_entries: Integers  # of the palette


def brush_contents(document: EditorDocument, dialect: Dialect, shaders: Shaders) -> BrushContents:
    faces = document.faces
    flags = map(quake_2_flags, faces.settings) if dialect.face_flags else [(0, 0)] * len(faces.brush)
    looks: dict[tuple[str, tuple[int, int]], int] = {}
    entries = [looks.setdefault(look, len(looks)) for look in zip(faces.texture, flags, strict=True)]
    named = [(texture_name(texture), bits) for texture, bits in looks]
    palette = [(name, material_of(name, shaders, bits)) for name, bits in named]
    table = np.array([material[:5] for _, material in palette], dtype=np.int64).reshape(-1, 5)
    face_entries = np.array(entries, dtype=np.int64)
    face_contents, surfaces, marks_origin, face_looks, marks_detail = table[face_entries].T
    is_hidden = np.array([name == HIDDEN_FACE for name, _ in palette], dtype=bool)[face_entries]
    filled, deciding = _deciding_faces(faces.brush, is_hidden)

    contents, liquids, is_origin, is_detail = np.zeros((4, len(document.brush_lines)), dtype=np.int64)
    contents[filled], is_origin[filled] = face_contents[deciding], marks_origin[deciding]
    is_detail[filled] = [marks_detail[face] or is_marked_detail(faces.settings[face]) for face in deciding]
    np.bitwise_or.at(liquids, faces.brush, face_contents & _LIQUIDS)  # a pool may show only its top face
    contents = np.where(contents, contents, liquids)
    return BrushContents(
        contents, is_origin == 1, is_detail == 1, surfaces, face_looks, palette, face_entries
    )


def _deciding_faces(brush: Integers, is_hidden: Mask) -> tuple[Integers, Integers]:
    """The brushes that have faces, and the one that map compilers go by: the first that is not hidden."""
    order = np.lexsort((is_hidden, brush))
    brushes, firsts = np.unique(brush[order], return_index=True)
    return brushes, order[firsts]
