"""Shader scripts, which say among much else what a texture is made of: `name { surfaceparm water ... }`."""

import re

from evoarena.common.errors import InputError

Shaders = dict[str, frozenset[str]]  # the surfaceparms of each texture, and these two if they hold:
SEE_THROUGH = "see-through"  # what is behind it shows through all its stages
DECAL = "is-decal"  # it is drawn on top of another surface

_COMMENT = re.compile(r"//[^\n]*|/\*(?<!\S/\*).*?(?:\*/|\Z)", re.DOTALL)
_BRACE = re.compile(r"[{}]")
_SURFACEPARM = re.compile(r'surfaceparm[ \t]+"?(\w+)')
_STAGE = re.compile(r"\{([^{}]*+)\}")
_BLEND = re.compile(r"\bblendfunc[ \t]++(\w++)[ \t]*+(\w*+)")
_MIRROR = re.compile(r"[\n{][ \t]*+(?:sort[ \t]++)?portal\s")  # or a view of another place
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
                shaders.setdefault(texture_name(name), _parameters(text[opened : brace.start()]))
            closed = brace.end()
    if depth:
        raise _unmatched(text, opened, source, "this shader is never closed. Add a }.")
    return shaders


def _parameters(body: str) -> frozenset[str]:
    parameters, stages = set(_SURFACEPARM.findall(body)), _STAGE.findall(body)
    is_covered = any(_covers(stage, "trans" in parameters) for stage in stages)
    if stages and not (is_covered or "sky" in parameters or _MIRROR.search(body)):
        parameters.add(SEE_THROUGH)
    return frozenset(parameters | {DECAL} if "polygonoffset" in body else parameters)


def _covers(stage: str, is_translucent: bool) -> bool:
    """Whether a stage of a shader hides what is behind the surface."""
    if "alphafunc" in stage or re.search(r"depthfunc[ \t]++equal", stage):
        return False  # it has holes, or keeps those of an earlier stage
    if not (blend := _BLEND.search(stage)):
        return True
    own, behind = blend.groups()
    if own == "blend" or "src_alpha" in behind:
        return not is_translucent  # only the image knows, so go by what the shader says of itself
    return behind == "gl_zero" and "dst" not in own


def _unmatched(text: str, position: int, source: str, problem: str) -> InputError:
    line = text.count("\n", 0, position) + 1
    return InputError(f"{source}, line {line}: {problem}")
