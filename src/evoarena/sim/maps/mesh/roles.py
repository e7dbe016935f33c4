"""Sorting a scene's nodes into markers, colliders, drawn meshes and what is left out."""

import fnmatch
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from evoarena.sim.maps.classnames import DESTINATION, PAD, TARGET, TELEPORTER
from evoarena.sim.maps.companion import MeshSettings
from evoarena.sim.maps.mesh import names
from evoarena.sim.maps.mesh.convex import hull_of
from evoarena.sim.maps.mesh.remarks import GIVE_THE_SCENE, Remarks, quoted
from evoarena.sim.maps.mesh.scene import Mesh, SceneNode

_COLLIDER_HINTS = ("col", "colonly", "convcol", "convcolonly", "rigid")
_STAND_IN_HINTS = ("navmesh", "occonly")  # Godot replaces such a node, and keeps its children


class Piece(NamedTuple):
    node: SceneNode
    mesh: Mesh


@dataclass
class Pieces:
    colliders: list[Piece] = field(default_factory=list)
    drawn: list[Piece] = field(default_factory=list)
    triggers: list[Piece] = field(default_factory=list)
    has_lost_trigger: bool = False

    @property
    def best(self) -> list[Piece]:
        return self.triggers or self.colliders or self.drawn


@dataclass(frozen=True)
class Roles:
    nodes: list[SceneNode]  # all that are not left out
    classes: dict[SceneNode, str]  # of the markers
    pieces: defaultdict[SceneNode | None, Pieces]  # by the marker that they belong to, or None for the world


def sort_nodes(nodes: list[SceneNode], settings: MeshSettings, remarks: Remarks) -> Roles:
    nodes = _wanted(nodes, settings, remarks)
    classes = _classes(nodes, settings, remarks)
    owners: dict[SceneNode | None, SceneNode | None] = {None: None}
    pieces = defaultdict[SceneNode | None, Pieces](Pieces)
    for node in nodes:
        owners[node] = node if node in classes else owners[node.parent]
        if node.has_shape:
            _add_pieces(node, pieces[owners[node]])
        if node.lost_shape == "trigger":
            pieces[owners[node]].has_lost_trigger = True
    idle = [piece.node for piece in pieces[None].triggers]
    remarks.leave_out(idle, "left-out", "Triggers with no known name do nothing: {}.")
    lost = [node for node in nodes if node.lost_shape == "collider"]
    message = "Godot leaves the shape of a height map or a world boundary out of glTF, so it is missing: {}. "
    remarks.leave_out(lost, "left-out", message + GIVE_THE_SCENE, "warning")
    lost = [node for node in nodes if node.lost_shape == "trigger" and owners[node] is None]
    remarks.leave_out(lost, "left-out", "Triggers with no known name do nothing: {}.")
    in_world = [node for node in nodes if owners[node] is None]
    _list_unknown(in_world, nodes, remarks)
    return Roles(nodes, classes, pieces)


def _matching(nodes: list[SceneNode], pattern: str, setting: str, remarks: Remarks) -> list[SceneNode]:
    spellings = {name: (name.lower(), names.stem_of(name)) for name in {node.name for node in nodes}}
    hits = set(fnmatch.filter({one for both in spellings.values() for one in both}, pattern.lower()))
    if not hits:
        message = f"No node is called {pattern[:60]!r}. Correct it in mesh.{setting}."
        remarks.add("no-match", "warning", message)
    return [node for node in nodes if hits.intersection(spellings[node.name])]


def _wanted(nodes: list[SceneNode], settings: MeshSettings, remarks: Remarks) -> list[SceneNode]:
    """The nodes that are not left out. One that is takes its children with it."""
    ignored = {node for pattern in settings.ignore for node in _matching(nodes, pattern, "ignore", remarks)}
    hinted = {node for node in nodes if names.hint_of(node.name) not in ("", *_COLLIDER_HINTS)}
    replaced = {node for node in hinted if names.hint_of(node.name) in _STAND_IN_HINTS}
    dropped: set[SceneNode | None] = {*ignored, *hinted - replaced}
    for node in nodes:
        if node.parent in dropped:
            dropped.add(node)
    remarks.about([n for n in nodes if n in ignored], "left-out", "Left out by mesh.ignore: {}.")
    remarks.about([n for n in nodes if n in hinted], "left-out", "Left out by the suffix of its name: {}.")
    kept = [node for node in nodes if node not in dropped and node not in replaced]
    for node in kept:
        node.parent = next((one for one in node.lineage() if one is not node and one not in replaced), None)
    skinned = [node for node in kept if node.is_equipment and node.drawn]
    remarks.about(skinned, "left-out", "Left out as a character, a camera or a light: {}.")
    return kept


def _classes(nodes: list[SceneNode], settings: MeshSettings, remarks: Remarks) -> dict[SceneNode, str]:
    """The class of each marker. An empty node with markers for children only groups them."""
    stated: dict[SceneNode, str] = {}
    for pattern, classname in reversed(settings.classes.items()):
        stated |= dict.fromkeys(_matching(nodes, pattern, "classes", remarks), classname)
    stated |= {node: node.keys["classname"] for node in nodes if "classname" in node.keys}
    stems = {names.stem_of(node.name) for node in nodes}
    classes: dict[SceneNode, str] = {}
    filled, groups = set[SceneNode | None](), set[SceneNode | None]()
    for node in reversed(nodes):
        is_empty = not (node.has_shape or node.lost_shape) and node not in filled
        if not is_empty:
            filled.add(node.parent)
        found = names.stated_class(stated[node]) if node in stated else _named(node, is_empty, stems)
        if found not in ("", names.SOLID) and (node.has_shape or node not in groups):
            classes[node] = found
        if node in groups or classes.get(node, TARGET) != TARGET:
            groups.add(node.parent)
    return dict(reversed(classes.items()))


def _named(node: SceneNode, is_empty: bool, stems: set[str]) -> str:
    if node.is_equipment:
        return ""
    owner = names.target_owner(node.name)
    if owner is not None and names.stem_of(node.name) != DESTINATION:
        # With a mesh, "target" could be something to shoot at and "north_exit" a corridor.
        whose = " ".join(owner) if owner or not node.parent else node.parent.name
        is_sent_to = names.class_named(whose, True, stems) in (PAD, TELEPORTER)
        return TARGET if is_sent_to or is_empty else ""
    found = names.class_named(node.name, is_empty, stems)
    return found or (names.class_of_members(node.parent.name) if is_empty and node.parent else "")


def _add_pieces(node: SceneNode, pieces: Pieces) -> None:
    hint = names.hint_of(node.name) or names.hint_of(node.mesh_name)
    hint = hint if hint in _COLLIDER_HINTS else ""
    if node.collider:
        pieces.colliders.append(Piece(node, node.collider))
    elif node.drawn and hint:
        pieces.colliders.append(
            Piece(node, hull_of(node.drawn) if hint.startswith(("conv", "rigid")) else node.drawn)
        )
    if node.trigger:
        pieces.triggers.append(Piece(node, node.trigger))
    if node.drawn and not node.is_equipment and not hint.endswith("only"):
        pieces.drawn.append(Piece(node, node.drawn))


def _list_unknown(in_world: list[SceneNode], nodes: list[SceneNode], remarks: Remarks) -> None:
    """Report empty nodes without children, which are most likely markers with unknown names."""
    parents, sent_to = {n.parent for n in nodes}, {n.keys.get("target", "").lower() for n in nodes}
    unknown = [
        node
        for node in in_world
        if not (node.has_shape or node.lost_shape or node.is_equipment)
        and not (node in parents or node.name.lower() in sent_to)
    ]
    guesses = ((node, names.likely_meant(node.name)) for node in unknown[:20])
    advice = next((f" Is {quoted(node)} meant to be '{guess}'?" for node, guess in guesses if guess), "")
    remarks.leave_out(unknown, "unknown-name", "Empty nodes with no known name do nothing: {}." + advice)
