"""Uncompiled .map files, as TrenchBroom and the Radiants save them. docs/editor-files.md is the manual."""

from pathlib import Path

from evoarena.common.text import read_text
from evoarena.sim.maps.editor.assembly import assemble
from evoarena.sim.maps.editor.dialects import Dialect, dialect_of
from evoarena.sim.maps.editor.limits import MAX_FILE_BYTES
from evoarena.sim.maps.editor.scripts import find_shaders
from evoarena.sim.maps.editor.syntax import read_document
from evoarena.sim.maps.level import Level


def load_editor_file(path: Path) -> Level:
    document = read_document(read_text(path, MAX_FILE_BYTES), str(path))
    dialect = dialect_of(document)
    shaders, unread = find_shaders(path) if dialect is Dialect.QUAKE_3 else ({}, [])
    return assemble(document, dialect, shaders, path.stem.lower(), unread)


def parse_map(text: str, name: str) -> Level:
    """The level that `text` describes, without any shader scripts."""
    document = read_document(text, name)
    return assemble(document, dialect_of(document), {}, name, [])
