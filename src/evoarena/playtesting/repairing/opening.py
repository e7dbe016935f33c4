"""Finding the file that a playtest was made from, and what in it is pinned."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from evoarena.common.errors import InputError, suggestion
from evoarena.playtesting.editing.documents import Document, EditList, Lines
from evoarena.playtesting.editing.editor import Editor
from evoarena.playtesting.editing.editor_files import EditorFile
from evoarena.playtesting.editing.sketches import SketchDocument
from evoarena.playtesting.setup import Setup
from evoarena.sim.maps import edits, load_level
from evoarena.sim.maps.dialects.choosing import load_dialect
from evoarena.sim.maps.level import Point
from evoarena.sim.maps.loading import SKETCH_SUFFIXES, companion_of, file_of, full_name


def document_of(name: str, setup: Setup, playtest: Path) -> Document:
    """The named map as a document. It must still be the map that was playtested."""
    try:
        level, path = load_level(name), file_of(name)
    except InputError as error:
        raise InputError(
            f"{error}\nThat is the map of {playtest}. If it has moved, name it with --map."
        ) from None
    if any(one.kind == "guessed" for one in setup.request.problems):
        raise InputError(
            f"{name}: its spawn points are guessed. Give it some of its own, and playtest it again."
        )
    if level.digest != setup.place[0].digest:
        raise InputError(
            f"{name}: has changed since {playtest} was made, so nothing is written. Playtest it again."
        )
    if (suffix := path.suffix.lower()) in SKETCH_SUFFIXES:
        return SketchDocument(level, path, Lines.of(path))
    if suffix == ".map":
        dialect = load_dialect(companion_of(name).dialect or level.dialect or "", path.parent, name)
        return EditorFile(level, path, Lines.of(path), dialect)
    if suffix == edits.SUFFIX:
        base, earlier = edits.read_edits(path)
        return EditList(
            level, full_name(base, path.parent), tuple(edits.in_map(one, level) for one in earlier)
        )
    return EditList(level, full_name(name, None))


def pinned_by(pins: Sequence[str], editor: Editor) -> Iterator[tuple[str, Point]]:
    """The class and position of each thing that a pin names, by its place's name or kind."""
    things, level = [*editor.items, *editor.spawns, *editor.ways()], editor.map.baked_map.level
    for pin in pins:
        word = " ".join(pin.casefold().split()).removeprefix("the ")
        named = [
            one
            for one in things
            if word in (one.place.name.casefold().removeprefix("the "), one.place.kind, f"{one.place.kind}s")
        ]
        if not named:
            choices = {name for one in things for name in (one.place.name, one.place.kind)}
            raise InputError(f"--pin {pin}: the map has no such place. {suggestion(pin, choices)}")
        yield from ((one.entity.classname, edits.middle_of(level, one.entity)) for one in named)
