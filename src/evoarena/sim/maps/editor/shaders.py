"""Shader scripts, which say among much else what a texture is made of: `name { surfaceparm water ... }`."""

import re

from evoarena.common.errors import InputError

Shaders = dict[str, frozenset[str]]  # the surfaceparms of each texture

_COMMENT = re.compile(r"//[^\n]*|/\*(?<!\S/\*).*?(?:\*/|\Z)", re.DOTALL)
_BRACE = re.compile(r"[{}]")
_SURFACEPARM = re.compile(r'surfaceparm[ \t]+"?(\w+)')
_IMAGE = re.compile(r"\.(?:tga|jpe?g|png|wal)$")


def texture_name(written: str) -> str:
    """The one spelling of a name that maps and scripts write in several ways."""
    return _IMAGE.sub("", written.strip('"').lower().replace("\\", "/").removeprefix("textures/"))


def parse_shaders(text: str, source: str) -> Shaders:
    """The shaders in a script. Of two with one name the first counts, as for the map compiler."""
    text = _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text.lower())
    shaders: Shaders = {}
    depth = opened = closed = 0
    for brace in _BRACE.finditer(text):
        depth += 1 if brace[0] == "{" else -1
        if depth < 0:
            raise _unmatched(text, brace.start(), source, "this } closes nothing. Remove it.")
        if depth == 1 and brace[0] == "{":
            opened = brace.start()
        elif depth == 0:
            for name in text[closed:opened].split()[-1:]:
                parameters = frozenset(_SURFACEPARM.findall(text, opened, brace.start()))
                shaders.setdefault(texture_name(name), parameters)
            closed = brace.end()
    if depth:
        raise _unmatched(text, opened, source, "this shader is never closed. Add a }.")
    return shaders


def _unmatched(text: str, position: int, source: str, problem: str) -> InputError:
    line = text.count("\n", 0, position) + 1
    return InputError(f"{source}, line {line}: {problem}")
