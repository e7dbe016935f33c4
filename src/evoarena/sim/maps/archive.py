"""Maps inside .pk3 files, which are zip archives."""

import contextlib
import struct
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from evoarena.common.errors import InputError, suggestion
from evoarena.sim.maps.bsp import parse_bsp
from evoarena.sim.maps.level import Level
from evoarena.sim.maps.limits import MAX_ARCHIVE_BYTES, MAX_MAP_BYTES
from evoarena.sim.maps.shaders import Shaders

# zipfile reports damage with all of these, depending on where it meets it.
_ZIP_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)
_ENCRYPTED = 0x1  # a bit of a member's flags


def bare_name(name: str) -> str:
    """A map's name without its folder and ending, such as `oa_dm1` for `maps/OA_DM1.bsp`."""
    return PurePosixPath(name.strip().replace("\\", "/")).name.lower().removesuffix(".bsp")


def archive_maps(path: Path) -> list[str]:
    with opened(path) as archive:
        return sorted(_members(archive))


def load_from_archive(path: Path, name: str = "", shaders: Shaders | None = None) -> Level:
    """The map called `name`, or else the archive's only map."""
    with opened(path) as archive:
        members = _members(archive)
        chosen = _choose(path, bare_name(name), sorted(members))
        source = f"{path}:{chosen}"
        data = unpack(archive, members[chosen], source, MAX_MAP_BYTES)
    return parse_bsp(data, chosen, source, shaders)


@contextlib.contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    """An open archive. Damage that is met while it is open becomes an `InputError`."""
    try:
        size = path.stat().st_size
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    with file:
        if size > MAX_ARCHIVE_BYTES:
            raise InputError(f"{path}: larger than the limit of {MAX_ARCHIVE_BYTES:,} bytes. Unzip the map.")
        try:
            with zipfile.ZipFile(file) as archive:
                yield archive
        except InputError:
            raise
        except _ZIP_ERRORS as error:
            reason = str(error)[:200] or "it ends too soon"
            raise InputError(
                f"{path}: is truncated, damaged or not a zip archive ({reason}). Copy or download it again."
            ) from error


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The maps by name. One in `maps/`, where the game looks, beats a namesake elsewhere."""
    maps = [member for member in archive.infolist() if member.filename.lower().endswith(".bsp")]
    maps.sort(key=lambda member: member.filename.lower() == f"maps/{bare_name(member.filename)}.bsp")
    by_name = {bare_name(member.filename): member for member in maps}
    # The macOS Finder adds a hidden "._name" beside every file that it zips.
    return {name: member for name, member in by_name.items() if not name.startswith("._")}


def _choose(path: Path, wanted: str, names: list[str]) -> str:
    if not names:
        raise InputError(f"{path}: holds no map. Give an archive with a maps/NAME.bsp in it.")
    if wanted in names:
        return wanted
    if wanted:
        raise InputError(f"{path}: holds no map '{wanted}'. {suggestion(wanted, names)}")
    if len(names) > 1:
        raise InputError(
            f"{path}: holds {len(names)} maps, so name one, as in {path}:{names[0]}. {suggestion('', names)}"
        )
    return names[0]


def unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, source: str, limit: int) -> bytes:
    if member.file_size > limit:
        raise InputError(f"{source}: unpacks to over the limit of {limit:,} bytes. Make it smaller.")
    if member.flag_bits & _ENCRYPTED:
        raise InputError(f"{source}: is encrypted. Zip it again without a password.")
    # The game reads no other method, and zipfile puts no bound on what the others unpack to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{source}: is compressed by an unusual method. Zip it again with Deflate.")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
