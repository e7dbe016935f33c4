"""Finding an installed OpenArena, and the maps in it."""

import contextlib
import os
import sys
from fnmatch import fnmatchcase
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.sim.maps.archive import archive_maps

OVERRIDE = "EVOARENA_OPENARENA"

HOW_TO_INSTALL = (
    "Install it (on Debian or Ubuntu: sudo apt install openarena-server; elsewhere: unpack the download "
    f"from openarena.ws), or set the environment variable {OVERRIDE} to its folder."
)

_FLATPAK = "flatpak/app/ws.openarena.OpenArena/current/active/files"

# Folders that may hold the game's own folder, whatever its version and letter case.
_PARENTS = {
    "linux": (
        "/usr/share/games",
        "/usr/lib",
        "/usr/share",
        "/usr/lib64",
        "/usr/local/share/games",
        "/usr/local/share",
        "/usr/local/games",
        "/opt",
        *(f"{root}/{_FLATPAK}{sub}" for root in ("/var/lib", "~/.local/share") for sub in ("", "/share")),
        *(f"/snap/openarena/current{sub}" for sub in ("", "/usr/share/games", "/usr/lib")),
    ),
    "darwin": ("/Applications", "~/Applications", "/opt/homebrew/share", "/opt/local/share"),
    "win32": ("$ProgramFiles", "${ProgramFiles(x86)}", "$LOCALAPPDATA/Programs", "C:/", "C:/Games"),
}
_UNPACKED_BY_HAND = ("~", "~/Games", "~/Downloads", "~/Desktop")

# Where the game keeps a player's settings and downloaded maps.
_HOMES = {
    "linux": (
        "~/.openarena",
        "~/.var/app/ws.openarena.OpenArena/.openarena",
        "~/snap/openarena/current/.openarena",
    ),
    "darwin": ("~/Library/Application Support/OpenArena",),
    "win32": ("$APPDATA/OpenArena",),
}

# Ways from the game's folder to its data. The last two lead into a macOS application.
_WAYS_IN = ("baseoa", "*/baseoa", "Contents/*/baseoa", "*.app/Contents/*/baseoa")


def find_openarena() -> Path | None:
    """The game's main `baseoa` folder. If EVOARENA_OPENARENA is set, nowhere else is searched."""
    if override := _override():
        with_maps = (folder for folder in (override / "baseoa", override) if _map_files(folder))
        return _data_folder(override) or next(with_maps, None)
    for parent in (*_PARENTS[_system()], *_UNPACKED_BY_HAND):
        for folder in children(_expand(parent), "openarena*"):
            if found := _data_folder(folder):
                return found
    return None


def installed_maps() -> list[str]:
    """The names that may follow `openarena:`."""
    return sorted(locate_maps()[0]) if find_openarena() else []


def locate_maps() -> tuple[dict[str, Path], list[Path]]:
    """The file that the game would take each map from, and the archives that cannot be read."""
    main = find_openarena()
    if main is None and (override := _override()):
        raise InputError(f"{OVERRIDE} is {override}, which has no baseoa folder with maps. {HOW_TO_INSTALL}")
    if main is None:
        raise InputError(f"OpenArena was not found. {HOW_TO_INSTALL}")
    located: dict[str, Path] = {}
    unreadable = []
    for folder in (main, *(_expand(home) / "baseoa" for home in _HOMES[_system()])):
        for path in _map_files(folder):
            try:
                names = archive_maps(path) if path.suffix.lower() == ".pk3" else [path.stem.lower()]
                located |= dict.fromkeys(names, path)
            except InputError:
                unreadable.append(path)
    return located, unreadable


def _system() -> str:
    return sys.platform if sys.platform in _PARENTS else "linux"


def _override() -> Path | None:
    value = os.environ.get(OVERRIDE, "").strip().strip('"')  # cmd.exe keeps the quotes of set NAME="..."
    return _expand(value) if value else None


def _expand(pattern: str) -> Path:
    """A path with its variables and ~ filled in. `Path.expanduser` would fail for an account with no home."""
    return Path(os.path.expanduser(os.path.expandvars(pattern)))  # noqa: PTH111


def _data_folder(game: Path) -> Path | None:
    """The `baseoa` under `game` that has the first archive; Debian has others with only an add-on."""
    for way in _WAYS_IN:
        with contextlib.suppress(OSError):
            for folder in sorted(game.glob(way)):
                if (folder / "pak0.pk3").is_file():
                    return folder
    return None


def _map_files(folder: Path) -> list[Path]:
    """Loose maps and archives, each overriding those before it."""
    return children(folder / "maps", "*.bsp") + children(folder, "*.pk3")


def children(folder: Path, pattern: str) -> list[Path]:
    """What in a folder matches a pattern in any letter case, sorted. macOS's hidden "._" files do not."""
    try:
        visible = [path for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError:
        return []
    matching = [path for path in visible if fnmatchcase(path.name.lower(), pattern)]
    return sorted(matching, key=lambda path: (path.name.lower(), path.name))
