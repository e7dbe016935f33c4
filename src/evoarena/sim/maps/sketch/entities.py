"""The letters of a sketch as Quake III entities, with the brushes of those that have a shape."""

import dataclasses
from collections.abc import Sequence

from evoarena.common.errors import InputError
from evoarena.sim.maps.classnames import DESTINATION, HURT, LIFT, PAD, SPAWN_CLASSES, TARGET, TELEPORTER
from evoarena.sim.maps.geometry import as_text
from evoarena.sim.maps.level import DEADLY_DAMAGE, ITEM_HEIGHT, ORIGIN_HEIGHT, PAD_HEIGHT, Entity
from evoarena.sim.maps.limits import MAX_ENTITIES, MAX_MODELS, check_count
from evoarena.sim.maps.sketch.aiming import open_direction, pad_apex
from evoarena.sim.maps.sketch.shapes import Brush, boxes
from evoarena.sim.maps.sketch.symbols import MARK, PIT
from evoarena.sim.maps.sketch.syntax import Cell, LegendEntry, Sketch
from evoarena.sim.maps.sketch.terrain import LIFT_RECESS, Terrain, regions

_PIT_TRIGGER_HEIGHT = 256.0  # u, so that no fall passes through it within a tick


def place_entities(sketch: Sketch, terrain: Terrain) -> tuple[tuple[Entity, ...], list[list[Brush]]]:
    """The entities, and the brushes of models 1, 2 and so on."""
    maker = _EntityMaker(sketch, terrain)
    for symbol, cells in regions(sketch):
        if symbol == PIT:
            maker.add_pit(cells)
        elif symbol in sketch.legend:
            maker.add_letter(sketch.legend[symbol], cells)
    if not any(entity.classname in SPAWN_CLASSES for entity in maker.entities):
        raise InputError(f"{sketch.source}: has no spawn point. Put an S on the floor, one for each player.")
    return tuple(maker.entities), maker.models


class _EntityMaker:
    def __init__(self, sketch: Sketch, terrain: Terrain) -> None:
        self.sketch = sketch
        self.terrain = terrain
        self.entities = [Entity({"classname": "worldspawn", "message": sketch.settings.description})]
        self.models: list[list[Brush]] = []

    def add_pit(self, cells: list[Cell]) -> None:
        self._add(cells[0], HURT, {"dmg": DEADLY_DAMAGE}, self._boxes(cells, _PIT_TRIGGER_HEIGHT))

    def add_letter(self, entry: LegendEntry, cells: list[Cell]) -> None:
        """Add a letter's entities: one for all the cells if its class has a shape, else one each."""
        if entry.classname == PAD:
            self._add_pad(entry, cells)
        elif entry.classname == TELEPORTER:
            self._add_teleporter(entry, cells)
        elif entry.classname == LIFT:
            self._add_lift(entry, cells)
        elif entry.classname.startswith(("func_", "trigger_")):
            self._add(cells[0], entry.classname, entry.keys, self._boxes(cells, entry.tall))
        elif entry.classname != MARK:
            check_count(len(cells), MAX_ENTITIES, "entities", self.sketch.source)
            for cell in cells:
                is_spawn = entry.classname in SPAWN_CLASSES
                keys = self._standing(cell) if is_spawn else {"origin": self._above(cell, ITEM_HEIGHT)}
                self._add(cell, entry.classname, keys | entry.keys)

    def _add_pad(self, entry: LegendEntry, cells: list[Cell]) -> None:
        brushes = [self._inset(brush) for brush in self._boxes(cells, PAD_HEIGHT)]
        x, y = (
            (min(brush.low[axis] for brush in brushes) + max(brush.high[axis] for brush in brushes)) / 2
            for axis in (0, 1)
        )
        landing = self._destination(entry, cells[0])
        end = (*self.sketch.centre(landing), self.terrain.top(landing))
        apex = pad_apex(self.sketch, self.terrain, (x, y, brushes[0].low[2]), end)
        if apex is None:
            raise self.sketch.error(
                cells[0],
                f"no arc from this jump pad reaches '{entry.to}'. Keep walls out of the way, leave a cell or "
                "two between the pad and a ledge, or raise 'ceiling'.",
            )
        name = f"apex{len(self.models) + 1}"
        self._add(cells[0], PAD, entry.keys | {"target": name}, brushes)
        # The game measures a pad's arc from the middle of its trigger.
        origin = as_text((apex[0], apex[1], apex[2] + PAD_HEIGHT / 2))
        self._add(landing, TARGET, {"targetname": name, "origin": origin})

    def _add_teleporter(self, entry: LegendEntry, cells: list[Cell]) -> None:
        arrival = self._destination(entry, cells[0])
        there = self.sketch.legend[entry.to]
        if there.classname == TELEPORTER:
            raise self.sketch.error(cells[0], "this teleporter leads into another. Lead it to a cell nearby.")
        name = f"arrival{len(self.models) + 1}"
        brushes = [self._inset(brush) for brush in self._boxes(cells, entry.tall)]
        self._add(cells[0], TELEPORTER, entry.keys | {"target": name}, brushes)
        own_keys = there.keys if there.classname == MARK else {}
        self._add(arrival, DESTINATION, self._standing(arrival) | own_keys | {"targetname": name})

    def _add_lift(self, entry: LegendEntry, cells: list[Cell]) -> None:
        """Add a lift as a column, so that nobody gets under it. The game expects it stored raised."""
        lift = next(lift for lift in self.terrain.lifts if lift.cells == cells)
        brushes = boxes(cells, self.sketch.settings.cell, lift.bottom - LIFT_RECESS, lift.top)
        self._add(cells[0], LIFT, {"height": as_text((lift.top - lift.bottom,))} | entry.keys, brushes)

    def _add(self, cell: Cell, classname: str, keys: dict[str, str], brushes: Sequence[Brush] = ()) -> None:
        if brushes:
            self.models.append(list(brushes))
            keys = keys | {"model": f"*{len(self.models)}"}
        line, column = self.sketch.place(cell)
        label = f"'{self.sketch.grid[cell]}' in column {column}"
        self.entities.append(Entity({"classname": classname} | keys, line, label))
        check_count(len(self.entities), MAX_ENTITIES, "entities", self.sketch.source)
        check_count(len(self.models) + 1, MAX_MODELS, "models", self.sketch.source)

    def _destination(self, entry: LegendEntry, start: Cell) -> Cell:
        sketch, to = self.sketch, entry.to
        if to == sketch.grid[start] or to not in sketch.legend:
            raise sketch.error(start, "this leads nowhere. Name another letter in its legend, as in to=z.")
        cells = [cell for cell, symbol in sketch.grid.items() if symbol == to]
        if not cells:
            raise sketch.error(start, f"this leads to '{to}', which is not in the grid. Draw it.")
        if len(cells) > 1:
            problem = f"a pad or teleporter leads to '{to}', and this is a second one. Keep one."
            raise sketch.error(cells[1], problem)
        if sketch.legend[to].classname.startswith("func_"):
            raise sketch.error(start, f"this leads into the solid '{to}'. Lead it to a cell nearby.")
        return cells[0]

    def _boxes(self, cells: list[Cell], tall: float) -> list[Brush]:
        bottom = min(self.terrain.ground[cell] for cell in cells)
        return boxes(cells, self.sketch.settings.cell, bottom, bottom + tall)

    def _inset(self, brush: Brush) -> Brush:
        """A brush made smaller than its cells, so that a player passes through the next one untouched."""
        margin = self.sketch.settings.cell / 4
        (west, south, bottom), (east, north, top) = brush.low, brush.high
        low, high = (west + margin, south + margin, bottom), (east - margin, north - margin, top)
        return dataclasses.replace(brush, low=low, high=high)

    def _standing(self, cell: Cell) -> dict[str, str]:
        yaw = open_direction(self.sketch, self.terrain, cell)
        return {"origin": self._above(cell, ORIGIN_HEIGHT), "angle": str(yaw)}

    def _above(self, cell: Cell, height: float) -> str:
        return as_text((*self.sketch.centre(cell), self.terrain.ground[cell] + height))
