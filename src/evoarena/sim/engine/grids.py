"""Finding a point's cell in a grid, and what is listed there."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import Vec, highest, lowest, overlap
from evoarena.sim.engine.arena import Grid


@kernel
def cell_at(grid: Grid, point: Vec) -> tuple[int, int, int]:
    """The cell that holds a point, or the nearest one if the point is outside the grid."""
    at = (lowest(highest(point, grid.origin), grid.far_corner) - grid.origin) * grid.cells_per_unit
    return int(at.x), int(at.y), int(at.z)


@kernel
def cell_number(grid: Grid, x: int, y: int, z: int) -> int:
    return (z * grid.rows + y) * grid.columns + x


@kernel
def entries_at(grid: Grid, point: Vec) -> tuple[int, int]:
    """The range of `grid.listed` with all that is near the point."""
    if not overlap(point, point, grid.origin, grid.far_corner):
        return 0, 0
    at = (point - grid.origin) * grid.cells_per_unit
    cell = cell_number(grid, int(at.x), int(at.y), int(at.z))
    return grid.starts[cell], grid.starts[cell + 1]
