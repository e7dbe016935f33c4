"""What the reader tells the designer that it guessed or skipped."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from evoarena.sim.maps.editor.contents import BrushContents
from evoarena.sim.maps.editor.document import EditorDocument, Patch
from evoarena.sim.maps.editor.hulls import Hulls
from evoarena.sim.maps.editor.materials import Materials
from evoarena.sim.maps.geometry import Floats, Mask
from evoarena.sim.maps.level import Contents, Entity, LeftOut, Problem
from evoarena.sim.maps.shaders import texture_name

_NOWHERE = (0.0, 0.0, 0.0)
_LINES_SHOWN = 10  # line numbers in one remark
_CLIPPED_MODEL = 2  # a spawnflag of misc_model
_THREE_NUMBERS = re.compile(r"(?:\s*+[-+]?+[\d.]++(?:e[-+]?+\d++)?+(?!\S)){3}\s*+", re.ASCII | re.IGNORECASE)


def unread_scripts(errors: Sequence[str]) -> Iterator[Problem]:
    for error in errors:
        yield Problem("unread-script", "warning", f"Shaders were passed over. {error}", _NOWHERE)


def guesses(
    document: EditorDocument,
    filling: BrushContents,
    hulls: Hulls,
    patches: Sequence[Patch],
    materials: Materials,
) -> Iterator[Problem]:
    """A note for each guessed texture, at its first use. A guess for one face of a solid brush is moot."""
    found: dict[str, tuple[str, Floats, int]] = {}
    brush = document.faces.brush
    faces = np.flatnonzero((hulls.sound & (filling.contents & Contents.SOLID == 0))[brush])
    entries, firsts = np.unique(filling.face_entries[faces], return_index=True)
    for entry, first in zip(entries, brush[faces[firsts]], strict=True):
        name, material = filling.palette[entry]
        middle = (hulls.low[first] + hulls.high[first]) / 2
        found.setdefault(name, (material.guess, middle, int(document.brush_lines[first])))
    for patch in patches:
        name = texture_name(patch.texture)
        found.setdefault(name, (materials.of(name).guess, patch.control[0, 0], patch.line))
    for name, (guess, position, line) in found.items():
        if guess:
            message = (
                f"Taken by its name to be {guess}, as no shader script has it: the texture {name[:80]!r}. "
                "If that is wrong, rename it, give it a shader, or list it in a dialect."
            )
            subject = repr(name[:80])
            yield Problem("guessed-texture", "note", message, tuple(position.tolist()), line, subject=subject)


def degenerate_brushes(document: EditorDocument, skipped: Mask) -> Iterator[Problem]:
    if skipped.any():
        points = document.faces.point[document.faces.brush == skipped.argmax()]
        lines = document.brush_lines[skipped].tolist()
        yield _degenerate("Brushes that are open, flat or inside out", lines, points)


def degenerate_patches(skipped: Sequence[Patch]) -> Iterator[Problem]:
    if skipped:
        lines, points = [patch.line for patch in skipped], skipped[0].control.reshape(-1, 3)
        yield _degenerate("Patches whose width or height is not 3, 5, 7 and so on", lines, points)


def _degenerate(things: str, lines: list[int], points: Floats) -> Problem:
    listed = ", ".join(map(str, lines[:_LINES_SHOWN])) + (", ..." if len(lines) > _LINES_SHOWN else "")
    where = f"line{'s' * (len(lines) > 1)} {listed}"
    message = f"{things} were skipped ({len(lines)} in the map, on {where}). Delete them, or draw them again."
    position = tuple(points[0].tolist()) if len(points) else _NOWHERE
    return Problem("degenerate", "warning", message, position, lines[0])


def about_entity(block: Entity) -> Iterator[Problem]:
    if not block.classname:
        message = "An entity has no classname, and is left out. Give it one, or delete it."
        yield Problem("bad-entity", "warning", message, block.origin, block.line)
    elif not _THREE_NUMBERS.fullmatch(origin := block.keys.get("origin", "0 0 0")):
        message = f'The origin {origin[:60]!r} is not three numbers. Write it as in "16 -32 24.5".'
        yield Problem("bad-entity", "warning", message, block.origin, block.line)
    left_out = (LeftOut(block.classname, 1),)
    if block.classname == "misc_model" and int(block.number("spawnflags")) & _CLIPPED_MODEL:
        model = repr(block.keys.get("model", "")[:80])
        message = (
            f"A solid model is not simulated, so players pass through it: {model}. Put clip brushes "
            "around it, or use the compiled map."
        )
        yield Problem("not-simulated", "warning", message, block.origin, block.line, left_out, subject=model)
    if block.classname == "misc_external_map":
        message = "The brushes of a misc_external_map are not simulated. Paste them into this map."
        yield Problem("not-simulated", "warning", message, block.origin, block.line, left_out)
