"""From a scene and its companion file to a level."""

from collections import Counter
from pathlib import Path

import numpy as np

from evoarena.common.units import METRE
from evoarena.sim.maps.classnames import TARGET
from evoarena.sim.maps.companion import Addition, MeshSettings, companion_path
from evoarena.sim.maps.geometry import Floats, Records, bounds
from evoarena.sim.maps.level import Level
from evoarena.sim.maps.mesh.decimation import TOLERANCE, decimated
from evoarena.sim.maps.mesh.entities import EntityMaker
from evoarena.sim.maps.mesh.markers import Marker, MarkerReader, added_nodes
from evoarena.sim.maps.mesh.placing import Placed, Placer, all_corners
from evoarena.sim.maps.mesh.plausibility import Plausibility
from evoarena.sim.maps.mesh.probing import Probe
from evoarena.sim.maps.mesh.remarks import Remarks, quoted
from evoarena.sim.maps.mesh.roles import sort_nodes
from evoarena.sim.maps.mesh.scene import MeshScene, SceneNode
from evoarena.sim.maps.mesh.shapes import Shapes
from evoarena.sim.maps.mesh.solids import choose_solids
from evoarena.sim.maps.mesh.targets import Targets
from evoarena.sim.maps.mesh.transforms import axis, file_to_map

_FLOORS = 4  # of the widest meshes, which stand in for spawn points


class LevelBuilder:
    """Takes a scene through each step: roles, markers, solids, checks, shapes and entities."""

    def __init__(
        self, path: Path, scene: MeshScene, settings: MeshSettings, additions: list[Addition]
    ) -> None:
        self.path, self.settings = path, settings
        up = self.settings.up or "y"
        forward = self.settings.forward or ("-y" if up == "z" else "-z" if scene.faces_backward else "z")
        self.to_map = file_to_map(up, self.settings.scale or METRE)
        self.remarks, self.placer = Remarks(self.to_map), Placer(self.to_map, str(path))
        self.roles = sort_nodes(scene.nodes + added_nodes(additions), self.settings, self.remarks)
        self.marker_reader = MarkerReader(self.roles, self.placer, axis(forward), axis(up))
        self.markers = self.marker_reader.markers()
        self.targets, self.reached = Targets(self.roles), set[SceneNode]()

    def build(self) -> Level:
        source, markers = str(self.path), list(self.markers.values())
        spawns = [marker for marker in markers if marker.is_spawn]
        world, collision = self.roles.pieces[None], self.settings.collision
        plausibility = Plausibility(
            self.settings, self.to_map, source, companion_path(self.path).name, self.remarks
        )
        solids = choose_solids(world, collision, spawns, self.placer, self.remarks)
        plausibility.check_scale(solids, markers)
        corners = all_corners(solids)
        probe = Probe(corners)
        plausibility.check_up(corners, probe, spawns)

        shapes = Shapes(np.array([spawn.position for spawn in spawns] or _likely_floors(solids)), source)
        for solid in solids:
            shapes.add_solid(solid)
        middle = np.mean([marker.position for marker in markers] or [np.zeros(3)], axis=0)
        maker = EntityMaker(shapes, probe, middle, self._target_of, self.remarks)
        for marker in markers:
            maker.add(marker)
        triangles = self._triangles(shapes)
        self._add_summary(shapes)
        x, y, z = (tuple(column) for column in self.to_map[:3, :3].T.tolist())
        name, entities, remarks = self.path.stem.lower(), tuple(maker.entities), tuple(self.remarks.problems)
        rules = self.settings.rules
        return Level(name, *shapes.brushes(), triangles, entities, rules, remarks, (x, y, z), source=source)

    def _target_of(self, marker: Marker) -> Marker | None:
        node = self.targets.of(marker.node)
        if node is None:
            wanted = marker.node.keys.get("target") or f"{marker.node.name}_target"
            message = f"leads nowhere. Put a node called {wanted[:80]!r} where it should."
            self.remarks.add("no-target", "note", f"{quoted(marker.node)} {message}", marker.position)
            return None
        self.reached.add(node)
        return self.markers.get(node) or self.marker_reader.marker(node, TARGET)

    def _triangles(self, shapes: Shapes) -> Records:
        triangles, degenerate = shapes.triangles()
        if count := len(degenerate) + self.placer.not_finite:
            message = f"Triangles without an area are skipped ({count:,} in the map)."
            position = degenerate[0, 0] if len(degenerate) else (0, 0, 0)
            self.remarks.add("degenerate", "note", message, position)
        fewer = decimated(triangles)
        if len(fewer) < len(triangles):
            message = f"Of {len(triangles):,} triangles, {len(fewer):,} are kept for collision"
            self.remarks.add("decimated", "note", f"{message}, within {TOLERANCE:g} unit of the surface.")
        return fewer

    def _add_summary(self, shapes: Shapes) -> None:
        """List the markers and guesses, since a name can make a marker of what was meant to be solid."""
        classes = self.roles.classes
        counts = Counter(name[:60] for name in classes.values()).most_common()
        listed = ", ".join(f"{count} {name}" for name, count in counts)
        self.remarks.add("markers", "note", f"Markers: {listed or 'none'}.")
        idle = [node for node, name in classes.items() if name == TARGET and node not in self.reached]
        idle = [node for node in idle if "targetname" not in node.keys]
        self.remarks.about(idle, "unknown-name", "No pad or teleporter leads to {}.")
        self.remarks.about(
            shapes.rooms, "guessed", "Taken to be hollow, with a spawn point or a floor inside: {}."
        )


def _likely_floors(solids: list[Placed]) -> list[Floats]:
    """The middle of the top of the widest meshes. A convex mesh around one is a sky or a room."""
    boxes = sorted((bounds(one.corners) for one in solids), key=lambda box: -np.prod((box[1] - box[0])[:2]))
    return [np.append((low + high)[:2] / 2, high[2]) for low, high in boxes[:_FLOORS]]
