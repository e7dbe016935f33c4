"""The triangles of a document's patches."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from evoarena.sim.maps import limits
from evoarena.sim.maps.checks import MIN_TRIANGLE_AREA, triangle_areas
from evoarena.sim.maps.editor.document import Patch
from evoarena.sim.maps.editor.materials import material_of
from evoarena.sim.maps.editor.shaders import Shaders, texture_name
from evoarena.sim.maps.level import TRIANGLE, Contents
from evoarena.sim.maps.patches import patch_triangles

_BLOCKING = Contents.SOLID | Contents.PLAYER_CLIP  # a patch has no inside, so it cannot hold a liquid


def is_sound(patch: Patch) -> bool:
    return all(size >= 3 and size % 2 == 1 for size in patch.control.shape[:2])


def triangulate(patches: Iterable[Patch], shaders: Shaders, source: str) -> NDArray[np.void]:
    """The triangles that block. Each has its patch's block in place of a model."""
    parts, total = [np.zeros(0, TRIANGLE)], 0
    for patch in patches:
        material = material_of(texture_name(patch.texture), shaders)
        if not material.contents & _BLOCKING:
            continue
        corners = patch_triangles(patch.control, source)
        total += len(corners)
        limits.check_count(total, limits.MAX_TRIANGLES, "triangles", source)
        part = np.zeros(len(corners), TRIANGLE)
        part["corners"], part["model"] = corners, patch.block
        part["contents"], part["surface"] = material.contents & _BLOCKING, material.surface
        parts.append(part)
    triangles = np.concatenate(parts)
    return triangles[triangle_areas(triangles["corners"]) >= MIN_TRIANGLE_AREA]
