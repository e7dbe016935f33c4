"""The bytes of a glTF file's buffers, from the file itself or from its own folder and nowhere else."""

import base64
import os
import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from evoarena.common.errors import InputError
from evoarena.common.text import read_bytes
from evoarena.sim.maps.limits import MAX_MESH_BYTES, check_count
from evoarena.sim.maps.mesh.gltf.document import broken, pick
from evoarena.sim.maps.mesh.gltf.schema import GltfDocument

_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:|/", re.IGNORECASE)  # a scheme, a drive, a host or the root


class Buffers:
    """A file's buffers by index. Each is read when first needed, so one with only textures never is."""

    def __init__(self, path: Path, document: GltfDocument, binary: memoryview | None) -> None:
        self._path, self._entries = path, document.buffers
        self._binary = binary
        self._read: dict[int, memoryview] = {}
        self._total = len(binary or b"")

    def __getitem__(self, index: int) -> memoryview:
        uri = pick(self._entries, index, "buffer", self._path).uri
        if uri is None:
            if index > 0 or self._binary is None:
                raise broken(self._path, f"buffer {index} has no data")
            return self._binary
        if index not in self._read:
            data = self._embedded(uri, index) if uri[:5].lower() == "data:" else self._beside(uri)
            self._read[index] = memoryview(data)
        return self._read[index]

    def _embedded(self, uri: str, index: int) -> bytes:
        try:
            return base64.b64decode(uri.partition(",")[2], validate=True)
        except ValueError:
            raise broken(self._path, f"buffer {index} is not valid base64") from None

    def _beside(self, uri: str) -> bytes:
        file = _file_in_folder(self._path, uri)
        self._total += file.stat().st_size
        check_count(self._total, MAX_MESH_BYTES, "bytes in its buffers", str(self._path))
        return read_bytes(file, MAX_MESH_BYTES)


def _file_in_folder(path: Path, uri: str) -> Path:
    name = unquote(uri).replace("\\", "/")
    outside = InputError(
        f"{path}: its buffer {uri[:200]!r} is outside the map's folder, and is not fetched. "
        "Put the buffer beside the map and name it by a relative path, or export one .glb file."
    )
    # The name is judged before the file system sees it, as merely resolving a network path makes a request.
    if _ELSEWHERE.match(name) or ".." in PurePosixPath(name).parts:
        raise outside
    try:
        folder = Path(os.path.realpath(path.parent))
        file = Path(os.path.realpath(folder / name))
        exists = file.is_file()
    except (OSError, ValueError):
        exists = False
    if not exists:
        raise InputError(
            f"{path}: its buffer {name[:200]!r} is missing. Copy that file beside the map, "
            "or export one .glb file."
        )
    if not file.is_relative_to(folder):
        raise outside
    return file
