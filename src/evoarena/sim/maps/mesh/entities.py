"""Markers as Quake III entities, with the shapes of those that fill a space."""

import math
from collections.abc import Callable

import numpy as np

from evoarena.sim.maps.classnames import DESTINATION, HURT, LADDER, PAD, TARGET, TELEPORTER
from evoarena.sim.maps.geometry import Floats, as_text, bounds
from evoarena.sim.maps.level import DEADLY_DAMAGE, ITEM_HEIGHT, ORIGIN_HEIGHT, PAD_HEIGHT, Contents, Entity
from evoarena.sim.maps.mesh.arcs import aim_pad
from evoarena.sim.maps.mesh.convex import box
from evoarena.sim.maps.mesh.markers import Marker
from evoarena.sim.maps.mesh.names import CLIP, KILL, LIQUIDS
from evoarena.sim.maps.mesh.placing import all_corners
from evoarena.sim.maps.mesh.probing import ITEM, PLAYER, Probe
from evoarena.sim.maps.mesh.remarks import GIVE_THE_SCENE, Remarks, quoted
from evoarena.sim.maps.mesh.shapes import FLAT, Shapes
from evoarena.sim.maps.mesh.transforms import snapped

_BARE_SIZES = {PAD: np.array([32, 32, PAD_HEIGHT]), TELEPORTER: np.array([32, 32, 96.0])}  # without a mesh
_LADDER_REACH = np.array([16.0, 16.0, 2.0])  # u by which its volume is larger than its mesh
_SHEET_DEPTH = 96.0  # u of a liquid or a hazard under a level sheet
_LOST_AREA = "Godot leaves the shape of an Area3D out of glTF"
_FIXED_KEYS = ("classname", "origin", "model")  # keys that follow from the node


class EntityMaker:
    """Makes entities of markers. `target_of` gives the marker that a pad or a teleporter leads to."""

    def __init__(
        self,
        shapes: Shapes,
        probe: Probe,
        middle: Floats,
        target_of: Callable[[Marker], Marker | None],
        remarks: Remarks,
    ) -> None:
        self.entities = [Entity({"classname": "worldspawn"})]
        self._shapes, self._probe, self._middle = shapes, probe, middle
        self._target_of, self._remarks = target_of, remarks

    def add(self, marker: Marker) -> None:
        name = marker.classname
        if name in _BARE_SIZES:
            self._add_pad_or_teleporter(marker)
        elif name in (*LIQUIDS, CLIP, KILL) or name.startswith(("trigger_", "func_")):
            self._add_filled(marker)
        elif marker.is_spawn or name == DESTINATION:
            self._add(marker, name, self._standing(marker))
        elif name.startswith(("target_", "path_", "info_")):
            if name != TARGET or "targetname" in marker.node.keys:
                self._add(marker, name, {"origin": _text(marker.position)})
        else:
            self._add(marker, name, {"origin": _text(marker.soles(self._probe, ITEM), ITEM_HEIGHT)})

    def _add(self, marker: Marker, classname: str, usual: dict[str, str], **fixed: str) -> None:
        """Add an entity. The designer's keys override the `usual` ones, but not the `fixed` ones."""
        own = {key: value for key, value in marker.node.keys.items() if key not in _FIXED_KEYS}
        self.entities.append(Entity({"classname": classname} | usual | own | fixed, label=marker.node.name))

    def _standing(self, marker: Marker) -> dict[str, str]:
        """The origin and angle of a player at a marker. Without a direction it faces the map's middle."""
        east, north, _ = self._middle - marker.position
        yaw = math.degrees(math.atan2(north, east)) if marker.yaw is None else marker.yaw
        origin = _text(marker.soles(self._probe, PLAYER), ORIGIN_HEIGHT)
        return {"origin": origin, "angle": f"{round(yaw, 2) % 360:g}"}

    def _add_filled(self, marker: Marker) -> None:
        name = marker.classname
        if marker.has_lost_shape:
            message = f"{_LOST_AREA}, so {{}} is left out. {GIVE_THE_SCENE}"
            self._remarks.leave_out([marker.node], "no-volume", message, "warning")
        elif not marker.shapes:
            message = "{} needs a mesh, a collider or a size to fill, and is left out. Give it one."
            self._remarks.leave_out([marker.node], "no-volume", message, "warning")
        elif name in LIQUIDS:
            self._add_liquid(marker)
        elif name == CLIP:
            for shape in marker.shapes:
                self._shapes.add_solid(shape, Contents.PLAYER_CLIP)
        elif name == LADDER:  # its rungs and rails make one volume
            low, high = bounds(all_corners(marker.shapes))
            volume = box(high - low + _LADDER_REACH).corners + (low + high) / 2
            self._add(marker, name, {}, model=self._trigger([volume], 0.0))
        elif name.startswith("func_"):
            model = self._shapes.new_model()
            for shape in marker.shapes:
                self._shapes.add_solid(shape, model=model)
            self._add(marker, name, {}, model=f"*{model}")
        else:
            volumes = [shape.corners for shape in marker.shapes]
            model_key = self._trigger(volumes, _SHEET_DEPTH if name in (HURT, KILL) else 0.0)
            usual = {"dmg": DEADLY_DAMAGE} if name == KILL else {}
            self._add(marker, HURT if name == KILL else name, usual, model=model_key)

    def _add_liquid(self, marker: Marker) -> None:
        depth = Entity(marker.node.keys).number("depth")
        contents, span = Contents[marker.classname.upper()], (-(depth if depth > 0 else _SHEET_DEPTH), 0.0)
        sheets = sum(self._shapes.add_volume(shape.corners, contents, 0, span) for shape in marker.shapes)
        if sheets and depth <= 0:
            message = "is flat, and is taken to be 3 m deep. A box gives its true depth."
            self._remarks.add("guessed", "note", f"{quoted(marker.node)} {message}", marker.position)

    def _trigger(self, volumes: list[Floats], depth: float) -> str:
        model = self._shapes.new_model()
        for corners in volumes:
            self._shapes.add_volume(corners, Contents.SOLID, model, (-depth, PAD_HEIGHT))
        return f"*{model}"

    def _add_pad_or_teleporter(self, marker: Marker) -> None:
        """Add a trigger and its target. One without a target stays, so that a check reports it."""
        size = _BARE_SIZES[marker.classname]
        bare = box(size).corners + marker.position + np.array([0, 0, size[2] / 2])
        model = self._trigger([shape.corners for shape in marker.shapes] or [bare], 0.0)
        if marker.has_lost_shape:
            message = f"{_LOST_AREA}, so {{}} is taken to be 1 m square. {GIVE_THE_SCENE}"
            self._remarks.about([marker.node], "no-volume", message, "warning")
        target = self._target_of(marker)
        if target is None:
            self._add(marker, marker.classname, {}, model=model)
            return
        name = f"target of {model}"
        self._add(marker, marker.classname, {}, model=model, target=name)
        if marker.classname == PAD:
            apex = self._apex(marker, all_corners(marker.shapes) if marker.shapes else bare, target)
            keys = {"classname": TARGET, "origin": _text(apex)}
        else:
            turned = {key: value for key, value in target.node.keys.items() if key in ("angle", "angles")}
            keys = {"classname": DESTINATION} | self._standing(target) | turned
        self.entities.append(Entity(keys | {"targetname": name}, label=target.node.name))

    def _apex(self, pad: Marker, corners: Floats, target: Marker) -> Floats:
        low, high = bounds(corners)
        high[2] += PAD_HEIGHT if high[2] - low[2] < FLAT else 0
        apex, is_clear = aim_pad(self._probe, low, high, target.soles(self._probe, PLAYER))
        if not is_clear:
            message = (
                f"No arc from {quoted(pad.node)} reaches {quoted(target.node)} without meeting something. "
                "Clear the way, or leave more room between the pad and a ledge."
            )
            self._remarks.add("no-arc", "warning", message, pad.position)
        return apex


def _text(point: Floats, raised: float = 0.0) -> str:
    return as_text(snapped(point + np.array([0, 0, raised])))
