"""Entities that are each sound, and are wrong for where they stand to each other."""

from collections.abc import Iterator

import numpy as np

from evoarena.compiled.records import as_numpy
from evoarena.sim.engine.arena import TriggerKind
from evoarena.sim.engine.builder import problem_at
from evoarena.sim.engine.building import CompiledMap
from evoarena.sim.engine.collision import player_sweep
from evoarena.sim.engine.shapes import floats
from evoarena.sim.engine.triggers import is_in_trigger
from evoarena.sim.maps.level import Entity, Problem

_SAME_SPOT = 8.0  # u between two items, within which one hides the other


def misplacements(compiled_map: CompiledMap) -> Iterator[Problem]:
    yield from _teleporter_loops(compiled_map)
    arena, width = compiled_map.arena, 2 * compiled_map.rules.movement.radius
    spawns, items = as_numpy(arena.spawns), as_numpy(arena.items)
    are_rivals = spawns["uses"][:, None] & spawns["uses"] != 0
    for later, earlier in _stacked(floats(spawns["position"]), width, are_rivals):
        entities = compiled_map.sources["spawns"]
        message = f"This spawn point stands on another{_line(entities[earlier])}. Move or delete one."
        yield problem_at("stacked", "warning", entities[later], arena.spawns[later].position, message)
    is_shown = ~items["is_hidden"].astype(bool)
    are_rivals = (items["group"][:, None] != items["group"]) & is_shown[:, None] & is_shown
    for later, earlier in _stacked(floats(items["position"]), _SAME_SPOT, are_rivals):
        own, other = (compiled_map.sources["items"][index] for index in (later, earlier))
        message = f"This {own.classname} stands on a {other.classname}{_line(other)}. Move or delete one."
        yield problem_at("stacked", "warning", own, arena.items[later].position, message)


def _stacked(positions: np.ndarray, gap: float, are_rivals: np.ndarray) -> list[tuple[int, int]]:
    """Each thing that is too close to an earlier one, with the first such."""
    is_close = np.tril(are_rivals & (np.abs(positions[:, None] - positions).max(axis=2) < gap), -1)
    return [(int(later), int(is_close[later].argmax())) for later in np.flatnonzero(is_close.any(axis=1))]


def _teleporter_loops(compiled_map: CompiledMap) -> Iterator[Problem]:
    scene, triggers, entities = (
        compiled_map.empty_scene(),
        compiled_map.arena.triggers,
        compiled_map.sources["triggers"],
    )
    teleporters = [index for index in range(len(triggers)) if triggers[index].kind == TriggerKind.TELEPORTER]
    leads_to = {}
    for index in teleporters:
        box = player_sweep(scene, triggers[index].effect.vector, triggers[index].effect.vector)
        leads_to[index] = next((one for one in teleporters if is_in_trigger(scene, triggers[one], box)), None)
    for first in teleporters:
        chain = [first]
        while (following := leads_to[chain[-1]]) is not None and following not in chain:
            chain.append(following)
        if following == first == min(chain):
            others = (
                "itself" if len(chain) == 1 else f"another{_line(entities[chain[1]])}, which leads back to it"
            )
            message = f"This teleporter lands in {others}, so players never get out. Move a destination."
            model = triggers[first].model
            yield problem_at(
                "teleporter-loop", "error", entities[first], (model.low + model.high) * 0.5, message
            )


def _line(entity: Entity) -> str:
    return f" (line {entity.line})" if entity.line else ""
