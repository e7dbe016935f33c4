"""What each brush of a document is filled with, given the textures on its faces."""

from dataclasses import dataclass

import numpy as np

from evoarena.maps.editor.dialects import Dialect
from evoarena.maps.editor.document import Document, Integers
from evoarena.maps.editor.materials import Material, material_of, quake_2_flags
from evoarena.maps.editor.shaders import Shaders, texture_name
from evoarena.maps.level import Contents


@dataclass(frozen=True)
class Filling:
    contents: Integers  # of each brush
    tools: Integers  # of each brush
    surfaces: Integers  # of each face
    palette: list[tuple[str, Material]]  # each texture in use
    face_entries: Integers  # of the palette


def fill_brushes(document: Document, dialect: Dialect, shaders: Shaders) -> Filling:
    faces = document.faces
    flags = map(quake_2_flags, faces.settings) if dialect is Dialect.QUAKE_2 else [(0, 0)] * len(faces.brush)
    looks: dict[tuple[str, tuple[int, int]], int] = {}
    entries = [looks.setdefault(look, len(looks)) for look in zip(faces.texture, flags, strict=True)]
    named = [(texture_name(texture), bits) for texture, bits in looks]
    palette = [(name, material_of(name, shaders, bits)) for name, bits in named]
    table = np.array([material[:3] for _, material in palette], dtype=np.int64).reshape(-1, 3)
    face_entries = np.array(entries, dtype=np.int64)
    face_contents, surfaces, face_tools = table[face_entries].T
    contents, tools = np.zeros((2, len(document.brush_lines)), dtype=np.int64)
    np.bitwise_or.at(contents, faces.brush, face_contents)
    np.bitwise_or.at(tools, faces.brush, face_tools)
    return Filling(contents, tools, surfaces, palette, face_entries)
