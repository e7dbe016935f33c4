"""The layout of a Quake III .bsp file: its header, and the lumps that play needs."""

import struct
from dataclasses import dataclass

import numpy as np

from evoarena.common.errors import InputError
from evoarena.sim.maps.checks import damaged
from evoarena.sim.maps.geometry import Records

_HEADER = struct.Struct("<4si34i")  # magic, version, and the offset and length of 17 lumps
_MAGIC = b"IBSP"
_VERSION = 46  # Quake III's

_SHADER = np.dtype([("name", "S64"), ("surface", "<i4"), ("contents", "<i4")])
_PLANE = np.dtype([("normal", "<f4", 3), ("distance", "<f4")])
_NODE = np.dtype([("plane", "<i4"), ("children", "<i4", 2), ("bounds", "V24")])
_LEAF = np.dtype([("cluster", "<i4"), ("area", "<i4"), ("drawing", "V40")])
_MODEL = np.dtype([("bounds", "V24"), ("surfaces", "<i4", 2), ("brushes", "<i4", 2)])  # each: first, count
_BRUSH = np.dtype([("sides", "<i4", 2), ("shader", "<i4")])
_SIDE = np.dtype([("plane", "<i4"), ("shader", "<i4")])
_VERTEX = np.dtype([("position", "<f4", 3), ("drawing", "V32")])
_SURFACE = np.dtype(
    [
        ("shader", "<i4"),
        ("fog", "<i4"),
        ("type", "<i4"),
        ("vertices", "<i4", 2),
        ("drawing", "V76"),
        ("width", "<i4"),
        ("height", "<i4"),
    ]
)

# How other games' files start.
_FOREIGN = {
    b"\x1d\0\0\0": "a Quake 1 map",
    b"BSP2": "a Quake 1 map (BSP2)",
    b"2PSB": "a Quake 1 map (BSP2)",
    b"\x1e\0\0\0": "a Half-Life map",
    b"IBSP\x26\0\0\0": "a Quake 2 map",
    b"QBSP": "a Quake 2 map (QBSP)",
    b"IBSP\x2f\0\0\0": "a Quake Live or Wolfenstein map (IBSP version 47)",
    b"VBSP": "a Source map",
    b"RBSP": "a Jedi Knight or Soldier of Fortune II map (RBSP)",
    b"FBSP": "a Warsow map (FBSP)",
    b"\xc1\x83\x2a\x9e": "an Unreal package",
    b"PK\x03\x04": "a zip archive (name it .pk3 to open the map inside)",
}


@dataclass(frozen=True)
class Lumps:
    """Records as the file has them. No index in them has been checked."""

    entities: bytes
    shaders: Records
    planes: Records
    nodes: Records
    leaves: Records
    models: Records
    brushes: Records
    sides: Records
    vertices: Records
    surfaces: Records
    visibility: bytes


def read_lumps(data: bytes, source: str) -> Lumps:
    _check_format(data, source)
    directory = _HEADER.unpack_from(data)[2:]
    places = list(zip(directory[::2], directory[1::2], strict=True))
    for number, (offset, length) in enumerate(places):
        if length != 0 and not 0 <= offset < offset + length <= len(data):
            claim = f"lump {number} is said to lie at bytes {offset:,} to {offset + length:,}"
            raise damaged(source, f"is truncated or corrupt: {claim}, and the file has {len(data):,}")

    def records(number: int, dtype: np.dtype[np.void]) -> Records:
        offset, length = places[number]
        if length % dtype.itemsize:
            raise damaged(source, f"lump {number} is not a whole number of {dtype.itemsize}-byte records")
        return np.frombuffer(memoryview(data)[offset : offset + length], dtype)

    return Lumps(
        entities=records(0, np.dtype("V1")).tobytes().partition(b"\0")[0],
        shaders=records(1, _SHADER),
        planes=records(2, _PLANE),
        nodes=records(3, _NODE),
        leaves=records(4, _LEAF),
        models=records(7, _MODEL),
        brushes=records(8, _BRUSH),
        sides=records(9, _SIDE),
        vertices=records(10, _VERTEX),
        surfaces=records(13, _SURFACE),
        visibility=records(16, np.dtype("V1")).tobytes(),
    )


def _check_format(data: bytes, source: str) -> None:
    remedy = f"Give a map compiled for Quake III or OpenArena (IBSP version {_VERSION})."
    remedy += " For Quake 1 or 2, give the .map file that it was compiled from, or decompile it to one."
    for start, what in _FOREIGN.items():
        if data.startswith(start):
            raise InputError(f"{source}: is {what}. {remedy}")
    if not _MAGIC.startswith(data[:4]):
        raise InputError(f"{source}: is not a BSP file, as it starts with {data[:4]!r}. {remedy}")
    if len(data) < _HEADER.size:
        raise damaged(source, f"is truncated: it has {len(data)} bytes, and the header takes {_HEADER.size}")
    if (version := _HEADER.unpack_from(data)[1]) != _VERSION:
        raise InputError(f"{source}: has IBSP version {version}. {remedy}")
