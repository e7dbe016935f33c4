"""Finding a point's cell in a grid, and what is listed there."""

from evoarena.compiled.kernels import kernel
from evoarena.compiled.vectors import Vec, highest, lowest, overlap
from evoarena.sim.engine.arena import Arena, Grid
from evoarena.sim.engine.rulebook import NOBODY


@kernel
def cell_at(grid: Grid, point: Vec) -> tuple[int, int, int]:
    """The cell that holds a point, or the nearest one if the point is outside the grid."""
    at = (lowest(highest(point, grid.origin), grid.far_corner) - grid.origin) * grid.cells_per_unit
    return int(at.x), int(at.y), int(at.z)


@kernel
def cell_number(grid: Grid, x: int, y: int, z: int) -> int:
    return (z * grid.rows + y) * grid.columns + x


@kernel
def cell_of(grid: Grid, point: Vec) -> int:
    """The number of the cell that holds a point; NOBODY outside the grid."""
    if not overlap(point, point, grid.origin, grid.far_corner):
        return NOBODY
    at = (point - grid.origin) * grid.cells_per_unit
    return cell_number(grid, int(at.x), int(at.y), int(at.z))


@kernel
def cell_middle(grid: Grid, point: Vec) -> Vec:
    """The middle of the cell that holds a point."""
    x, y, z = cell_at(grid, point)
    return grid.origin + Vec(x + 0.5, y + 0.5, z + 0.5) * grid.cell_size


@kernel
def entries_at(grid: Grid, point: Vec) -> tuple[int, int]:
    """The range of `grid.listed` with all that is near the point."""
    cell = cell_of(grid, point)
    return (0, 0) if cell == NOBODY else (grid.starts[cell], grid.starts[cell + 1])


@kernel
def far_from(arena: Arena, point: Vec) -> int:
    """The kinds of `Feature` that no body can touch with its centre near the point."""
    cell = cell_of(arena.for_boxes, point)
    return arena.far_from[cell] if cell != NOBODY else 0
