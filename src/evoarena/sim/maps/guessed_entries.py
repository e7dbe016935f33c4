"""The part of a companion file that holds guessed markers, with a seal that shows whether it was edited."""

import re
import zlib

_HEADING = """\
# evoarena guessed these, as the map has no spawn point. Move, change or delete them as you like.
# A position is on the floor, in the coordinates of the map's file.
# Those that are marked as guessed are ignored once the map has a spawn point of its own.
"""
_SEAL = "# Until you edit them, the guesses above follow the map. Seal: "
_BLOCK = re.compile(
    rf"^# evoarena guessed these(?:(?!# evoarena guessed these).)*?^{_SEAL}(\w+)\r?\n", re.M | re.S
)


def sealed(entries: str) -> str:
    text = f"{_HEADING}{entries}\n{_SEAL}"
    return f"{text}{_checksum(text)}\n"


def without_unedited_guesses(text: str, keeps_lines: bool = False) -> str:
    """The file's text without the guesses that are still as they were written."""

    def left(block: re.Match[str]) -> str:
        is_unedited = _checksum(text[block.start() : block.start(1)]) == block[1]
        return "\n" * block[0].count("\n") * keeps_lines if is_unedited else block[0]

    return _BLOCK.sub(left, text)


def _checksum(text: str) -> str:
    return f"{zlib.crc32(''.join(text.split()).encode(errors='replace')):08x}"
