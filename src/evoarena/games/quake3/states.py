"""The state of the own player and of an entity, each read as a change from an earlier one."""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import methodcaller
from typing import Any

from evoarena.games.quake3.bits import BitReader, MalformedError

# By the protocol's own names. A plain number is a width in bits, s marks a signed one, and f a float.
Fields = dict[str, Any]

_PLAYER = """
    commandTime:32 origin0:f origin1:f bobCycle:8 velocity0:f velocity1:f viewangles1:f viewangles0:f
    weaponTime:s16 origin2:f velocity2:f legsTimer:8 pm_time:s16 eventSequence:16 torsoAnim:8 movementDir:4
    events0:8 legsAnim:8 events1:8 pm_flags:16 groundEntityNum:10 weaponstate:4 eFlags:16 externalEvent:10
    gravity:16 speed:16 delta_angles1:16 externalEventParm:8 viewheight:s8 damageEvent:8 damageYaw:8
    damagePitch:8 damageCount:8 generic1:8 pm_type:8 delta_angles0:16 delta_angles2:16 torsoTimer:12
    eventParms0:8 eventParms1:8 clientNum:8 weapon:5 viewangles2:f grapplePoint0:f grapplePoint1:f
    grapplePoint2:f jumppad_ent:10 loopSound:16
"""
_ENTITY = """
    pos.trTime:32 pos.trBase0:f pos.trBase1:f pos.trDelta0:f pos.trDelta1:f pos.trBase2:f apos.trBase1:f
    pos.trDelta2:f apos.trBase0:f event:10 angles2.1:f eType:8 torsoAnim:8 eventParm:8 legsAnim:8
    groundEntityNum:10 pos.trType:8 eFlags:19 otherEntityNum:10 weapon:8 clientNum:8 angles1:f
    pos.trDuration:32 apos.trType:8 origin0:f origin1:f origin2:f solid:24 powerups:16 modelindex:8
    otherEntityNum2:10 loopSound:8 generic1:8 origin2.2:f origin2.0:f origin2.1:f modelindex2:8 angles0:f
    time:32 apos.trTime:32 apos.trDuration:32 apos.trBase2:f apos.trDelta0:f apos.trDelta1:f apos.trDelta2:f
    time2:32 angles2:f angles2.0:f angles2.2:f constantLight:32 frame:16
"""
_ARRAY_LENGTH = 16
_ARRAY_WIDTHS = 16, 16, 16, 32


def _reading(kind: str) -> Callable[[BitReader], Any]:
    if kind == "f":
        return BitReader.real
    return methodcaller("signed" if kind[0] == "s" or kind == "32" else "unsigned", int(kind.lstrip("s")))


def _layout(text: str) -> list[tuple[str, Callable[[BitReader], Any]]]:
    return [(name, _reading(kind)) for name, kind in (pair.split(":") for pair in text.split())]


_PLAYER_LAYOUT = _layout(_PLAYER)
_ENTITY_LAYOUT = _layout(_ENTITY)
_ZEROS = (0,) * _ARRAY_LENGTH
NO_ENTITY: Fields = {name: 0 for name, _ in _ENTITY_LAYOUT}


@dataclass(frozen=True)
class PlayerState:
    fields: Fields = field(default_factory=lambda: {name: 0 for name, _ in _PLAYER_LAYOUT})
    stats: tuple[int, ...] = _ZEROS
    counters: tuple[int, ...] = _ZEROS  # which outlast a death
    ammo: tuple[int, ...] = _ZEROS
    powerups: tuple[int, ...] = _ZEROS


def _count(reader: BitReader, most: int) -> int:
    if (count := reader.unsigned(8)) > most:
        raise MalformedError("more fields than there are")
    return count


def read_player(reader: BitReader, old: PlayerState) -> PlayerState:
    fields = old.fields.copy()
    for index in reader.set_flags(_count(reader, len(_PLAYER_LAYOUT))):
        name, read = _PLAYER_LAYOUT[index]
        fields[name] = read(reader)
    arrays = [old.stats, old.counters, old.ammo, old.powerups]
    for index, width in enumerate(_ARRAY_WIDTHS if reader.flag() else ()):
        if reader.flag():
            mask = reader.unsigned(_ARRAY_LENGTH)
            arrays[index] = tuple(
                reader.signed(width) if mask >> at & 1 else value for at, value in enumerate(arrays[index])
            )
    return PlayerState(fields, *arrays)


def read_entity(reader: BitReader, old: Fields) -> Fields | None:
    """Read an entity's state as a change from an earlier one; None if the entity is gone."""
    if reader.flag():
        return None
    if not reader.flag():
        return old
    fields = old.copy()
    for index in reader.set_flags(_count(reader, len(_ENTITY_LAYOUT))):
        name, read = _ENTITY_LAYOUT[index]
        fields[name] = read(reader) if reader.flag() else 0
    return fields
