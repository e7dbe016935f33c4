"""What each of a file's blocks is for: a part of the world, an entity in it, or only for the editor."""

import enum
from collections.abc import Sequence

from evoarena.sim.maps.dialects.schema import WORLD, Dialect
from evoarena.sim.maps.level import Entity


class Role(enum.Enum):
    WORLD = enum.auto()  # its brushes belong to the world
    ENTITY = enum.auto()
    SCENERY = enum.auto()  # it is only seen, and the map compiler consumes it
    OMITTED = enum.auto()


_SCENERY = {
    *("func_detail_illusionary", "func_illusionary", "func_illusionary_visblocker", "func_areaportal"),
    *("misc_model", "misc_external_map", "_decal", "_skybox"),
}
_LIGHTS = {"light", "lightjunior"}
_OMIT = "_tb_layer_omit_from_export"
_DEFAULT_LAYER = ""  # worldspawn stands for it


def roles_of(blocks: Sequence[Entity], dialect: Dialect) -> list[Role]:
    omitted = _omitted_ids(blocks)
    classes = {block.classname for block in blocks}
    world = {name for name in classes if WORLD in (name, dialect.conversion(name).becomes.lower())}
    return [Role.OMITTED if _is_omitted(block, omitted) else _role(block, world) for block in blocks]


def _role(block: Entity, world: set[str]) -> Role:
    if block.classname in world:
        return Role.WORLD
    is_plain_light = block.classname in _LIGHTS and "targetname" not in block.keys  # a pad may aim at one
    return Role.SCENERY if is_plain_light or block.classname in _SCENERY else Role.ENTITY


def _is_omitted(block: Entity, omitted: set[str]) -> bool:
    return (_own_id(block) if _is_layer(block) else _parent_id(block)) in omitted


def _is_layer(block: Entity) -> bool:
    return block.classname == "worldspawn" or block.keys.get("_tb_type") == "_tb_layer"


def _own_id(block: Entity) -> str | None:
    return _DEFAULT_LAYER if block.classname == "worldspawn" else block.keys.get("_tb_id")


def _parent_id(block: Entity) -> str:
    return block.keys.get("_tb_group") or block.keys.get("_tb_layer", _DEFAULT_LAYER)


def _omitted_ids(blocks: Sequence[Entity]) -> set[str]:
    """TrenchBroom's layers that are marked to be left out of an export, and the groups anywhere in them."""
    children: dict[str, list[str]] = {}
    waiting = []
    for block in blocks:
        if (own := _own_id(block)) is None:
            continue
        if not _is_layer(block):
            children.setdefault(_parent_id(block), []).append(own)
        elif block.number(_OMIT):
            waiting.append(own)
    omitted = set()
    while waiting:
        omitted.add(own := waiting.pop())
        waiting += children.pop(own, [])
    return omitted
