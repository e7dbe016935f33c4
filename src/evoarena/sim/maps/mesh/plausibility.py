"""Whether a mesh is of an arena's size and the right way up, and which settings would make it so."""

import math
from dataclasses import dataclass

import numpy as np

from evoarena.common.errors import InputError
from evoarena.common.units import METRE
from evoarena.sim.maps.companion import MeshSettings
from evoarena.sim.maps.geometry import Floats, bounds
from evoarena.sim.maps.limits import MAX_COORDINATE
from evoarena.sim.maps.mesh.markers import Marker
from evoarena.sim.maps.mesh.placing import Placed, all_corners
from evoarena.sim.maps.mesh.probing import Probe
from evoarena.sim.maps.mesh.remarks import Remarks, quoted
from evoarena.sim.maps.mesh.solids import count_on_floor

_UNITS = {
    METRE: "metres",
    METRE / 100: "centimetres",
    METRE / 1000: "millimetres",
    1.0: "map units or inches",
    METRE * 100: "metres, shrunk a hundredfold on export",
}
_SMALLEST = 192.0  # u across; less is hardly a room
_USUAL = 1500.0  # u across, at which a suggested scale aims
_LARGEST = 16_384.0  # u across; more is most likely a file in other units


@dataclass(frozen=True)
class Plausibility:
    """Checks a mesh's scale and up axis. A doubt stops the map only if that setting was left unset."""

    settings: MeshSettings
    to_map: Floats
    source: str
    companion: str  # its file's name
    remarks: Remarks

    def check_scale(self, solids: list[Placed], markers: list[Marker]) -> None:
        """Doubt a map of an odd size. A sky can be huge, so the markers must agree that it is too large."""
        whole = _span(all_corners(solids))
        marked = (_span(np.array([marker.position for marker in markers])) if markers else 0) or whole
        span = whole if whole < _SMALLEST or marked > _LARGEST / 4 else min(whole, _LARGEST)
        if span > 0 and not _SMALLEST <= span <= _LARGEST and math.isfinite(span):
            message = self._wrong_scale(span)
            if self.settings.scale is None or span > 2 * MAX_COORDINATE:
                raise InputError(f"{self.source}: {message}")
            self.remarks.add("wrong-scale", "warning", f"The map {message}")
        self._check_extent([*solids, *(shape for marker in markers for shape in marker.shapes)], markers)

    def check_up(self, corners: Floats, probe: Probe, spawns: list[Marker]) -> None:
        """Doubt a map that is far higher than it is wide, which most likely lies on its side."""
        low, high = bounds(corners)
        flattest = int((high - low).argmin())
        is_scene = self.source.lower().endswith((".tscn", ".scn"))  # in which y is always up
        if self.settings.up or is_scene or (high - low)[2] <= 2 * (high - low)[flattest]:
            return
        up = "xyz"[int(np.abs(self.to_map[flattest, :3]).argmax())]
        message = f'seems to lie on its side. Set up = "{up}" under [mesh] in {self.companion}, or else "y".'
        if 2 * count_on_floor(probe, spawns) <= len(spawns):
            raise InputError(f"{self.source}: {message}")
        self.remarks.add("wrong-axis", "warning", f"The map {message}", (low + high) / 2)

    def _wrong_scale(self, span: float) -> str:
        scale = self.settings.scale or METRE
        ideal = _USUAL / span * scale
        fitting = min(_UNITS, key=lambda unit: abs(math.log(unit / ideal)))
        if not _SMALLEST <= span / scale * fitting <= _LARGEST:
            fitting = float(f"{ideal:.1g}")
        unit = f" (for a file in {_UNITS[fitting]})" if fitting in _UNITS else ""
        keep = "" if self.settings.scale else f" If its size is meant, set scale = {METRE:g}."
        return (
            f"is {span / METRE:,.6g} m across, where a player is 1.75 m tall. With scale = {fitting:g}{unit} "
            f"it would be {span / scale * fitting / METRE:,.0f} m. "
            f"Set that under [mesh] in {self.companion}.{keep}"
        )

    def _check_extent(self, shapes: list[Placed], markers: list[Marker]) -> None:
        reaches = [(np.abs(shape.corners).max(), shape.node) for shape in shapes]
        reaches += [(np.abs(marker.position).max(), marker.node) for marker in markers]
        reach, node = max(reaches, key=lambda pair: pair[0])
        if reach > MAX_COORDINATE:
            raise InputError(
                f"{self.source}: {quoted(node)} reaches {reach / METRE:,.6g} m from the origin, and the "
                f"limit is {MAX_COORDINATE / METRE:,.0f} m. Move it nearer, or leave it out with 'ignore' "
                f"under [mesh] in {self.companion}."
            )


def _span(points: Floats) -> float:
    low, high = bounds(points)
    return float((high - low).max())
