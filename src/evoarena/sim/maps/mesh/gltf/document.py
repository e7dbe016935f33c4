"""From a .gltf or .glb file to its checked document."""

import json
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from evoarena.common.errors import InputError
from evoarena.common.text import read_bytes, read_text
from evoarena.sim.maps import limits
from evoarena.sim.maps.mesh.gltf.schema import GltfDocument

T = TypeVar("T")

_HEADER = struct.Struct("<4sII")  # magic, version, length
_CHUNK = struct.Struct("<I4s")  # length, kind
_COMPRESSIONS = {
    "KHR_draco_mesh_compression": "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
}
# Starts of the names of the extensions that are read, and parts of those that change only the looks.
_READ = ("KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "OMI_physics_", "OMI_collider", "GODOT_single_")
_ONLY_SEEN = ("_materials_", "_texture_", "_lights_", "_animation_", "_node_visibility")


def broken(path: Path, problem: str) -> InputError:
    return InputError(f"{path}: {problem}. The file is damaged: export or copy it again.")


def pick(entries: Sequence[T], index: int, thing: str, path: Path) -> T:
    """The entry at an index that the file gave, which may be out of range."""
    if index >= len(entries):
        raise broken(path, f"refers to {thing} {index}, which it does not have")
    return entries[index]


def read_document(path: Path) -> tuple[GltfDocument, memoryview | None]:
    """A file's checked document, and its binary chunk if it has one."""
    text: str | bytes
    if path.suffix.lower() == ".glb":
        text, binary = _chunks(memoryview(read_bytes(path, limits.MAX_MESH_BYTES)), path)
    else:
        text, binary = read_text(path, limits.MAX_MESH_TEXT_BYTES), None
    table = _parse_json(text, path)
    _check_version(table, path)
    _check_counts(table, path)
    try:
        document = GltfDocument.model_validate(table)
    except ValidationError as failure:
        error = failure.errors()[0]
        raise broken(path, f"{'.'.join(map(str, error['loc']))} is wrong ({error['msg']})") from None
    _check_extensions(document, path)
    return document, binary


def _chunks(data: memoryview, path: Path) -> tuple[bytes, memoryview | None]:
    if bytes(data[:23]) == b"version https://git-lfs":
        raise InputError(f"{path}: is only a Git LFS pointer. Fetch the file with 'git lfs pull'.")
    if len(data) < _HEADER.size or bytes(data[:4]) != b"glTF":
        raise InputError(f"{path}: is not a GLB file. Export it again as glTF Binary (.glb).")
    _, version, length = _HEADER.unpack_from(data)
    if version != 2:
        raise _wrong_version(path, str(version))
    if length > len(data) + _CHUNK.size:  # Godot counts the header of a binary chunk that it does not write
        raise broken(path, f"ends after {len(data):,} of its {length:,} bytes")
    kind, text, rest = _next_chunk(data[_HEADER.size : length], path)
    if kind != b"JSON":
        raise broken(path, "does not start with its JSON")
    limits.check_count(len(text), limits.MAX_MESH_TEXT_BYTES, "bytes of JSON", str(path))
    kind, binary, _ = _next_chunk(rest, path)
    return bytes(text).rstrip(b"\0"), binary if kind == b"BIN\0" else None


def _next_chunk(data: memoryview, path: Path) -> tuple[bytes, memoryview, memoryview]:
    """The first chunk's kind, its content, and all that follows it."""
    length, kind = _CHUNK.unpack_from(data) if len(data) >= _CHUNK.size else (0, b"")
    body = data[_CHUNK.size :]
    if length > len(body):
        raise broken(path, "has a chunk that is longer than the file")
    return kind, body[:length], body[length:]


def _parse_json(text: str | bytes, path: Path) -> dict[str, Any]:
    try:
        table = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise broken(path, f"its JSON cannot be read ({error})") from None
    if not isinstance(table, dict) or not isinstance(table.get("asset"), dict):
        raise InputError(f"{path}: is JSON, but not glTF. Export it again as glTF 2.0.")
    return table


def _check_version(table: dict[str, Any], path: Path) -> None:
    version = str(table["asset"].get("version", "2.0"))
    if version.partition(".")[0] != "2":
        raise _wrong_version(path, version[:20])


def _wrong_version(path: Path, version: str) -> InputError:
    return InputError(f"{path}: is glTF version {version}, and only 2 can be read. Export it as glTF 2.0.")


def _check_counts(table: dict[str, Any], path: Path) -> None:
    for key in ("nodes", "meshes", "accessors", "bufferViews", "buffers"):
        if isinstance(table.get(key), list):
            limit = limits.MAX_MESH_NODES if key == "nodes" else limits.MAX_MESH_ARRAYS
            limits.check_count(len(table[key]), limit, key, str(path))


def _check_extensions(document: GltfDocument, path: Path) -> None:
    for name in document.extensions_required:
        if name in _COMPRESSIONS:
            raise InputError(
                f"{path}: is compressed with {_COMPRESSIONS[name]} ({name}), which cannot be read. "
                "Export it again with compression turned off."
            )
        if not name.startswith(_READ) and not any(word in name for word in _ONLY_SEEN):
            raise InputError(
                f"{path}: requires the extension {name[:60]!r}, which cannot be read. Export it without that."
            )
