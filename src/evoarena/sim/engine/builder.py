"""A level while it becomes an arena: what all parts of that work look things up in, and report to."""

import math
from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import CLOSE, InputError, nearest
from evoarena.compiled.records import as_numpy, fill
from evoarena.compiled.vectors import Vec, raised, with_z
from evoarena.sim.engine import entities as quake
from evoarena.sim.engine.arena import Arena, Model, Scene
from evoarena.sim.engine.collision import in_wall
from evoarena.sim.engine.rulebook import Mode, make_rulebook
from evoarena.sim.engine.shapes import floats
from evoarena.sim.maps.level import ORIGIN_HEIGHT, Entity, LeftOut, Level, Problem, ProblemKind, Severity
from evoarena.sim.rules import Rules

_NUDGES = [Vec(x, y, z) for z in (0, -8, 8, 24) for x in (0, -12, 12) for y in (0, -12, 12)]
_LEAST_GRAVITY = 10  # u/s²; below it, a map's own is taken as not set


class ArenaBuilder:
    def __init__(self, level: Level, rules: Rules, mode: Mode) -> None:
        self.level, self.rules, self.mode = level, rules, mode
        self.entities = quake.entities_in_mode(level, rules, mode)
        gravity = next((e.number("gravity") for e in self.entities if e.classname == "worldspawn"), 0.0)
        self.rulebook = make_rulebook(rules, mode, gravity if gravity >= _LEAST_GRAVITY else None)
        self.arena = Arena()
        self.scene = Scene(arena=self.arena, physics=self.rulebook.physics)
        self.extents: dict[int, Vec] = {}  # of each model that has shapes
        self.problems = list(level.remarks)
        self._named: dict[str, list[Entity]] = {}
        for entity in self.entities:
            self._named.setdefault(entity.keys.get("targetname", "").lower(), []).append(entity)

    def of_class(self, *names: str) -> list[Entity]:
        return [entity for entity in self.entities if entity.classname in names]

    def with_shapes(self, *names: str) -> list[Entity]:
        return [entity for entity in self.of_class(*names) if entity.model in self.extents]

    def targets_of(self, entity: Entity) -> list[Entity]:
        name = entity.keys.get("target", "").lower()
        return self._named.get(name, []) if name else []

    def loose_target(self, entity: Entity) -> str:
        """A sentence on a target that names nothing in any mode, with the name that was likely meant."""
        name = entity.keys.get("target", "").lower()
        names = {one.keys.get("targetname", "").lower() for one in self.level.entities}
        if not name or name in names:
            return ""
        unused = names - {one.keys.get("target", "").lower() for one in self.level.entities}
        meant = nearest(name, unused) or nearest(name, names, CLOSE)
        remedy = f"Did you mean {meant[:60]!r}?" if meant else "Give something that targetname."
        return f"Its target {name[:60]!r} names nothing. {remedy}"

    def model(self, entity: Entity) -> Model:
        return model_of(as_numpy(self.arena.shapes), entity.model or 0)

    def middle(self, entity: Entity) -> Vec:
        if entity.model not in self.extents:
            return quake.origin_of(entity)
        return (self.model(entity).low + self.model(entity).high) * 0.5

    def keep(self, field: str, limit: int, records: Sequence[Any]) -> None:
        if len(records) > limit:
            message = f"has {len(records)} {field}, and the limit is {limit}. Remove some."
            raise InputError(f"{self.level.name}: {message}")
        fill(self.arena, **{field: list(records)})

    def report(
        self,
        kind: ProblemKind,
        severity: Severity,
        at: Entity,
        message: str,
        *left_out: LeftOut,
        subject: str = "",
    ) -> None:
        problem = replace(
            problem_at(kind, severity, at, self.middle(at), message), left_out=left_out, subject=subject
        )
        self.problems += [] if problem in self.problems else [problem]

    def room_to_stand(self, entity: Entity, drop: float, what: str) -> Vec | None:
        free = free_spot(self.scene, raised(quake.origin_of(entity), drop - ORIGIN_HEIGHT))
        if free is None:
            self.report("in-wall", "error", entity, f"{what} is inside a wall and is not used. Move it.")
        return free

    def throw(self, entity: Entity, target: Entity) -> Vec | None:
        """The velocity of an arc from the entity that has its top at the target."""
        gravity, to_apex = self.rulebook.physics.gravity, quake.origin_of(target) - self.middle(entity)
        if to_apex.z <= 0:
            message = "A jump pad's target is not above it. Raise the target."
            self.report("no-target", "error", entity, message)
            return None
        seconds = math.sqrt(2 * to_apex.z / gravity)
        return with_z(to_apex * (1 / seconds), gravity * seconds)


def free_spot(scene: Scene, soles: Vec) -> Vec | None:
    """That place, or one beside it if the player is larger than the map was made for; or None."""
    return next((soles + nudge for nudge in _NUDGES if not in_wall(scene, soles + nudge)), None)


def problem_at(kind: ProblemKind, severity: Severity, entity: Entity, position: Vec, message: str) -> Problem:
    named = f"{entity.label[:60]}: {message}" if entity.label else message
    return Problem(kind, severity, named, astuple(position), entity.line)


def model_of(shapes: NDArray[Any], index: int) -> Model:
    first, end = np.searchsorted(shapes["model"], [index, index + 1]).tolist()
    low, high = floats(shapes["low"][first:end]).min(axis=0), floats(shapes["high"][first:end]).max(axis=0)
    return Model(index, first, end, Vec(*low.tolist()), Vec(*high.tolist()))
