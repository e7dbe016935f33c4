"""Uncompiled .map files, as TrenchBroom and the Radiants save them. docs/editor-files.md is the manual."""

from pathlib import Path

from evoarena.sim.maps.dialects.choosing import Clues, dialect_of
from evoarena.sim.maps.dialects.schema import Dialect
from evoarena.sim.maps.dialects.translating import translated
from evoarena.sim.maps.editor.assembly import assemble
from evoarena.sim.maps.editor.syntax import read_document
from evoarena.sim.maps.level import Level
from evoarena.sim.maps.shader_search import find_shaders


def parse_map(text: str, name: str, path: Path | None = None, dialect: Dialect | None = None) -> Level:
    """The level that `text` describes. Given its `path`, errors name that, and shader scripts are sought."""
    document = read_document(text, str(path or name))
    clues = Clues(document.game, document.blocks, set(document.faces.texture), bool(document.patches))
    dialect = dialect or dialect_of(clues)
    shaders, unread = find_shaders(path) if path and dialect.shader_scripts else ({}, [])
    return translated(assemble(document, dialect, shaders, name, unread), dialect)
