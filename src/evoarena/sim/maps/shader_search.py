"""Finding the shader scripts that a map is compiled with: its own, those beside it, then the game's."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.common.text import read_text
from evoarena.sim.maps.archive import opened, unpack
from evoarena.sim.maps.installed import children, find_openarena
from evoarena.sim.maps.limits import MAX_BYTES_OF_ALL_SCRIPTS, MAX_SCRIPT_BYTES
from evoarena.sim.maps.shaders import Shaders, parse_shaders


def find_shaders(map_file: Path, is_archive: bool = False) -> tuple[Shaders, list[str]]:
    """The shaders, and what was wrong with each file that had to be passed over."""
    library, game = _ShaderLibrary(), find_openarena()
    if is_archive and not (game and map_file.parent.resolve() == game.resolve()):
        library.add_archive(map_file)  # but among the game's own archives, a later one overrides it
    for folder in _game_folders(map_file, game):
        for scripts in children(folder, "scripts"):
            for path in children(scripts, "*.shader"):
                library.add_file(path)
        for path in reversed(children(folder, "*.pk3")):
            library.add_archive(path)
    return library.shaders, library.errors


def _game_folders(map_file: Path, game: Path | None) -> list[Path]:
    path = map_file.absolute()
    above_maps = [folder.parent for folder in path.parents if folder.name.lower() == "maps"]
    folders = [path.parent, *above_maps[:1], game]
    return list(dict.fromkeys(folder.resolve() for folder in folders if folder))


class _ShaderLibrary:
    """The shaders found so far. A script hides later ones of its name, and a shader later shaders."""

    def __init__(self) -> None:
        self.shaders: Shaders = {}
        self.errors: list[str] = []
        self._names: set[str] = set()
        self._bytes = 0

    def add_file(self, path: Path) -> None:
        with self._passing_over_errors():
            if self._claim(path.name, path.stat().st_size if path.is_file() else 0, str(path)):
                self._add(read_text(path, MAX_SCRIPT_BYTES), str(path))

    def add_archive(self, path: Path) -> None:
        with self._passing_over_errors(), opened(path) as archive:
            for member in sorted(archive.infolist(), key=lambda member: member.filename.lower()):
                folder, _, name = member.filename.lower().replace("\\", "/").partition("/")
                if folder != "scripts" or not name.endswith(".shader") or name.startswith("."):
                    continue
                source = f"{path}:{member.filename}"
                if self._claim(name, member.file_size, source):
                    with self._passing_over_errors():
                        data = unpack(archive, member, source, MAX_SCRIPT_BYTES)
                        self._add(data.decode("utf-8-sig", errors="replace"), source)

    def _claim(self, name: str, size: int, source: str) -> bool:
        """Whether to read a script, which then hides its namesakes."""
        if name.lower() in self._names:
            return False
        self._names.add(name.lower())
        self._bytes += min(size, MAX_SCRIPT_BYTES)
        if self._bytes > MAX_BYTES_OF_ALL_SCRIPTS:
            raise InputError(
                f"{source}: is past the limit of {MAX_BYTES_OF_ALL_SCRIPTS:,} bytes for all scripts. "
                "Remove those that the map does not use."
            )
        return True

    def _add(self, text: str, source: str) -> None:
        for name, parameters in parse_shaders(text, source).items():
            self.shaders.setdefault(name, parameters)

    @contextlib.contextmanager
    def _passing_over_errors(self) -> Iterator[None]:
        """Note an error and go on, so that a broken download beside a map does not stop it loading."""
        try:
            yield
        except InputError as error:
            self.errors.append(str(error))
