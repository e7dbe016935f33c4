"""Which game a map was made for. The syntax hardly tells, yet one name can mean different things."""

import enum
import re

from evoarena.sim.maps.editor.document import EditorDocument


class Dialect(enum.Enum):
    QUAKE_1 = enum.auto()
    QUAKE_2 = enum.auto()
    QUAKE_3 = enum.auto()  # and any other game, whose entities are then left as they are


_BY_GAME = {"quake": Dialect.QUAKE_1, "quake 2": Dialect.QUAKE_2, "quake 3": Dialect.QUAKE_3}

# Starts of class names that only one of the three games has.
_ONLY_QUAKE_1 = (
    *("item_armor1", "item_armor2", "item_armorinv", "item_artifact_", "item_shells", "item_spikes"),
    *("item_rockets", "item_cells", "weapon_supernailgun", "info_teleport_destination"),
)
_ONLY_QUAKE_2 = ("weapon_hyperblaster", "item_armor_jacket", "item_adrenaline", "func_areaportal")
_ONLY_QUAKE_3 = ("weapon_plasmagun", "ammo_lightning", "team_ctf_", "target_position")
_QUAKE_2_TEXTURE = re.compile(r"e\du\d/", re.IGNORECASE)


def dialect_of(document: EditorDocument) -> Dialect:
    if document.game in _BY_GAME:
        return _BY_GAME[document.game]
    classes, textures = {block.classname for block in document.blocks}, set(document.faces.texture)
    if document.patches or any(name.startswith(_ONLY_QUAKE_3) for name in classes):
        return Dialect.QUAKE_3
    if any(name.startswith(_ONLY_QUAKE_2) for name in classes) or any(map(_QUAKE_2_TEXTURE.match, textures)):
        return Dialect.QUAKE_2
    if any(name.startswith(_ONLY_QUAKE_1) for name in classes):
        return Dialect.QUAKE_1
    has_wad = any("wad" in block.keys for block in document.blocks)  # Quake 1's kind of texture file
    has_folders = any("/" in texture for texture in textures)
    return Dialect.QUAKE_1 if has_wad and not has_folders and not document.game else Dialect.QUAKE_3
