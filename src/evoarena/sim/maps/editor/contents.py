"""What each brush of a document is filled with, given the textures on its faces."""

from dataclasses import dataclass

import numpy as np

from evoarena.sim.maps.classnames import is_surely_solid
from evoarena.sim.maps.editor.document import EditorDocument
from evoarena.sim.maps.editor.materials import (
    Material,
    Materials,
    Say,
    is_marked_detail,
    quake_2_flags,
)
from evoarena.sim.maps.geometry import Integers, Mask
from evoarena.sim.maps.level import Contents
from evoarena.sim.maps.shaders import texture_name

_LIQUIDS = Contents.WATER | Contents.SLIME | Contents.LAVA


@dataclass(frozen=True)
class BrushContents:
    contents: Integers  # of each brush
    is_origin: Mask  # of each brush
    is_detail: Mask  # of each brush
    is_ladder: Mask  # of each brush
    surfaces: Integers  # of each face
    looks: Integers  # of each face
    palette: list[tuple[str, Material]]  # each texture in use
    face_entries: Integers  # of the palette


def brush_contents(document: EditorDocument, materials: Materials) -> BrushContents:
    faces = document.faces
    flags = (
        map(quake_2_flags, faces.settings) if materials.dialect.face_flags else [(0, 0)] * len(faces.brush)
    )
    looks: dict[tuple[str, tuple[int, int]], int] = {}
    entries = [looks.setdefault(look, len(looks)) for look in zip(faces.texture, flags, strict=True)]
    palette = [(texture_name(texture), materials.of(texture, bits)) for texture, bits in looks]
    table = np.array([material[:7] for _, material in palette], dtype=np.int64).reshape(-1, 7)
    face_entries = np.array(entries, dtype=np.int64)
    face_contents, surfaces, marks_origin, face_looks, marks_detail, marks_ladder, says = table[
        face_entries
    ].T
    filled, deciding = _deciding_faces(faces.brush, says)

    contents, liquids, is_origin, is_detail = np.zeros((4, len(document.brush_lines)), dtype=np.int64)
    contents[filled], is_origin[filled] = face_contents[deciding], marks_origin[deciding]
    is_detail[filled] = [marks_detail[face] or is_marked_detail(faces.settings[face]) for face in deciding]
    np.bitwise_or.at(liquids, faces.brush, face_contents & _LIQUIDS)  # a pool may show only its top face
    contents = np.where(contents, contents, liquids)
    is_trigger = np.array([name.rpartition("/")[2] == "trigger" for name, _ in palette], bool)[face_entries]
    may_be_volume = np.array([not is_surely_solid(block.classname) for block in document.blocks])
    contents[filled[is_trigger[deciding] & may_be_volume[document.brush_blocks[filled]]]] = 0
    is_ladder = np.bincount(faces.brush, marks_ladder, len(contents)) > 0
    return BrushContents(
        contents, is_origin == 1, is_detail == 1, is_ladder, surfaces, face_looks, palette, face_entries
    )


def _deciding_faces(brush: Integers, says: Integers) -> tuple[Integers, Integers]:
    """The brushes that have faces, and the face that each goes by."""
    is_tool = says == Say.TOOL
    is_meant = is_tool & (np.bincount(brush, is_tool)[brush] > 1)  # as on a flame: five faces of nodraw
    order = np.lexsort((np.where(is_meant, Say.MOST, says), brush))
    brushes, firsts = np.unique(brush[order], return_index=True)
    return brushes, order[firsts]
