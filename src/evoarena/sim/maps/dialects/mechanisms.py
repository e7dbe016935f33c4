"""Doors and chains of targets as Quake and its heirs work them, in Quake III's terms."""

from collections.abc import Mapping, Sequence

import numpy as np

from evoarena.sim.maps.geometry import Floats
from evoarena.sim.maps.level import Entity

_TOUCHING = 2.0  # u between two doors; the game measures each 1 u larger
_SHARED = ("targetname", "health")  # what one leaf has of these, all have
_TARGET_KEYS = ("target", "target2", "target3", "target4")
_FIRING = ("trigger_multiple", "func_button", "func_door", "target_relay")


def linked_doors(entities: list[Entity], bounds: Mapping[int, Floats], unlinked_flag: int) -> list[Entity]:
    """The entities, with doors that touch made the leaves of one."""
    doors = [
        index
        for index, one in enumerate(entities)
        if one.classname == "func_door" and one.model in bounds and not one.flags & unlinked_flag
    ]
    if not unlinked_flag or len(doors) < 2:
        return entities
    from scipy.sparse.csgraph import connected_components  # slow to import

    boxes = np.array([bounds[entities[index].model or 0] + entities[index].origin for index in doors])
    reaches = (boxes[:, None, 0] <= boxes[None, :, 1] + _TOUCHING).all(axis=2)
    groups, result = connected_components(reaches & reaches.T)[1], list(entities)
    for group in np.flatnonzero(np.bincount(groups) > 1):
        leaves = np.array(doors)[groups == group].tolist()
        shared = {key: entities[i].keys[key] for i in leaves for key in _SHARED if entities[i].keys.get(key)}
        for index in leaves:
            own = {key: value for key in _SHARED if (value := entities[index].keys.get(key))}
            result[index] = entities[index].with_keys(**shared | own, team=f"evoarena_door_{group}")
    return result


def with_relays(entities: Sequence[Entity]) -> tuple[Entity, ...]:
    """The entities, where one that fires late or has several targets does so through relays."""
    result = []
    for index, entity in enumerate(entities):
        targets = [name for key in _TARGET_KEYS if (name := entity.keys.get(key))]
        is_late, hub = entity.number("delay") > 0, f"evoarena_relay_{index}"
        is_plain = not is_late and targets in ([], [entity.keys.get("target")])
        if entity.classname not in _FIRING or is_plain or not targets:
            result.append(entity)
            continue
        keys = {"classname": "target_delay", "delay": entity.keys["delay"]} if is_late else {}
        keys = {
            "classname": "target_relay",
            "targetname": hub,
            "origin": entity.keys.get("origin", "0 0 0"),
        } | keys
        result += [
            entity.with_keys(target=hub),
            *(Entity(keys | {"target": one}, entity.line) for one in targets),
        ]
    return tuple(result)
