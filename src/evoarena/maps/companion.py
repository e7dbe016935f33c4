"""The file beside a map, in which its designer says what the map's own format cannot."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from evoarena.common.settings import Settings, check, check_version, parse_toml
from evoarena.common.text import read_text
from evoarena.maps.limits import MAX_COORDINATE

_VERSION = 1
_MOST = 512

_Coordinate = Annotated[float, Field(ge=-1000 * MAX_COORDINATE, le=1000 * MAX_COORDINATE)]
Position = tuple[_Coordinate, _Coordinate, _Coordinate]  # in the coordinates of the map's own file


class Shortcut(Settings):
    start: Position
    end: Position


class Accepted(Settings):
    kind: str
    position: Position | None = None


class Companion(Settings):
    version: Literal[1] = 1
    links: list[Shortcut] = Field([], max_length=_MOST)
    accept: list[Accepted] = Field([], max_length=_MOST)


def companion_path(map_file: Path) -> Path:
    return map_file.with_name(f"{map_file.name}.toml")


def read_companion(map_file: Path) -> Companion:
    """An empty one if there is no such file. Its name's letter case is free."""
    wanted = companion_path(map_file)
    path = next((one for one in wanted.parent.glob("*.*.*") if one.name.lower() == wanted.name.lower()), None)
    if path is None:
        return Companion()
    text = read_text(path)
    table = parse_toml(text, str(path))
    check_version(table, _VERSION, str(path))
    return check(Companion, table, str(path), text)
