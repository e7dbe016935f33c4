"""Choosing what is solid: a file's colliders, its drawn meshes, or both."""

import numpy as np

from evoarena.common.errors import InputError
from evoarena.sim.maps.geometry import Floats, face_normals
from evoarena.sim.maps.mesh.markers import Marker
from evoarena.sim.maps.mesh.placing import Placed, Placer, all_corners
from evoarena.sim.maps.mesh.probing import PIN, Probe
from evoarena.sim.maps.mesh.remarks import Remarks
from evoarena.sim.maps.mesh.roles import Pieces

_FLOOR_BELOW = 128.0  # u under a spawn point within which its floor lies
_FLOOR_ABOVE = 40.0  # u over it, for a marker that is sunk in a slope
_LEAST_FLOOR = 512.0**2  # square units that a level without spawn points needs on its colliders


def choose_solids(
    world: Pieces, collision: str, spawns: list[Marker], placer: Placer, remarks: Remarks
) -> list[Placed]:
    """The meshes that `collision` makes solid. Colliders under most spawn points count as the whole map."""
    if collision == "drawn" or (collision != "colliders" and not world.colliders):
        remarks.about([one.node for one in world.colliders], "colliders", "Colliders are not used: {}.")
        return _not_empty(placer.place(world.drawn), placer.source)
    colliders = placer.place(world.colliders)
    covered = {piece.node for piece in world.colliders}
    others = [piece for piece in world.drawn if piece.node not in covered]
    reason = ""
    if collision == "auto":
        if spawns:
            is_whole = 2 * count_on_floor(Probe(all_corners(colliders)), spawns) > len(spawns)
            doubt = ", as most spawn points have no collider under them"
        else:
            is_whole, doubt = _is_arena(all_corners(colliders)), ", as the colliders have too little floor"
        collision = "colliders" if is_whole else "both"
        reason = "" if is_whole else doubt
    nodes, count = [piece.node for piece in others], f"The file's colliders ({len(colliders):,})"
    if collision == "colliders":
        advice = ' To make them solid too, set collision = "both" under [mesh].'
        bodies = {node.parent for node in covered if node.parent and node.parent.parent}
        nodes = [node for node in nodes if node.parent not in bodies]  # each has a collider beside it
        remarks.about(nodes, "colliders", count + " are preferred to its other meshes: {}." + advice)
        return _not_empty(colliders, placer.source)
    remarks.about(nodes, "colliders", f"{count} are solid, and so are its other meshes{reason}: {{}}.")
    return _not_empty(colliders + placer.place(others), placer.source)


def _is_arena(corners: Floats) -> bool:
    return bool(face_normals(corners)[:, 2].clip(0).sum() / 2 >= _LEAST_FLOOR)


def count_on_floor(probe: Probe, markers: list[Marker]) -> int:
    return sum(_is_on_floor(probe, marker.position) for marker in markers)


def _is_on_floor(probe: Probe, point: Floats) -> bool:
    """Whether a point has a floor with room above it, which the edge of a triangle in a wall has not."""
    floor = probe.floor(point, point[2] - _FLOOR_BELOW, point[2] + _FLOOR_ABOVE)
    return floor is not None and probe.is_free(np.append(point[:2], floor + 1), PIN)


def _not_empty(solids: list[Placed], source: str) -> list[Placed]:
    if not solids:
        raise InputError(
            f"{source}: has nothing solid to stand on. Give the level meshes or collision shapes; those that "
            "a script makes are not read. Also check 'ignore' and 'collision' under [mesh] in its companion."
        )
    return solids
