"""Seeing a map from above in the axes and units of its own file."""

from dataclasses import dataclass

import numpy as np

from evoarena.common.units import METRE
from evoarena.sim.maps.level import Level


@dataclass(frozen=True)
class FileAxis:
    name: str  # x, y or z
    per_unit: float  # its coordinate for one map unit eastward, northward or upward; it may be negative


def file_axes(level: Level) -> tuple[FileAxis, FileAxis, FileAxis]:
    """The file's axes that run to the right of a plan, up the plan, and toward the viewer."""
    to_file = np.linalg.inv(level.axes)
    east, north, up = (
        FileAxis("xyz"[np.abs(row).argmax()], float(row[np.abs(row).argmax()])) for row in to_file
    )
    return east, north, up


def unit_name(level: Level) -> str:
    return "metres" if level.unit == METRE else "map units" if level.unit == 1 else "the file's units"
