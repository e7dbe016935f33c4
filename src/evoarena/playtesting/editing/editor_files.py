"""Editing a .map file, so that it differs only in the edited lines. New brushes get a group of their own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from evoarena.common.errors import InputError
from evoarena.playtesting.editing.documents import Document, Lines
from evoarena.sim.maps.dialects.schema import Dialect
from evoarena.sim.maps.editor import parse_map
from evoarena.sim.maps.editor.syntax import read_document
from evoarena.sim.maps.edits import BOXES, Edit, entity_at
from evoarena.sim.maps.geometry import as_text
from evoarena.sim.maps.level import Entity

GROUP = "evoarena repair"

_BRACE = re.compile(r'"[^"\n]*"|//.*|([{}])(?=[\s"(){}]|$)')  # a texture's name may begin with one too
_CLIPS = {"quake1": "clip", "quake2": "e1u1/clip", "func_godot": "special/clip"}  # by dialect
_QUAKE_2_CLIP = 0x10000  # a face's contents
_TOOLS = "common/", "sky", "clip", "skip", "hint", "trigger", "*"  # no cover is made of these


@dataclass(frozen=True)
class EditorFile(Document):
    path: Path
    file: Lines
    dialect: Dialect

    @property
    def suffix(self) -> str:
        return self.path.suffix

    def can_edit(self, entity: Entity) -> bool:
        """Not one that the file beside the map adds, or that shares its lines with another."""
        return entity.line is not None and self.file.lines[entity.line - 1].partition("//")[0].strip() == "{"

    def content(self, path: Path) -> bytes:
        return self.file.content

    def edited(self, edits: Sequence[Edit]) -> Self:
        lines, added = {at: [line] for at, line in enumerate(self.file.lines)}, list[str]()
        for edit in (one for one in edits if one.action not in BOXES):
            entity = entity_at(self.level, edit.classname, edit.at)
            if entity is None or entity.line is None:
                raise InputError(f"{self.path}: has no {edit.classname} there to edit.")
            rows = self._rows_from(entity.line - 1)
            block = self._edited_block([self.file.lines[row] for row in rows], edit)
            if edit.action == "copy":
                added += block
            else:
                lines |= {row: [] for row in rows} | {rows[0]: block * (edit.action != "remove")}
        added += self.file.ended(*self._group([one for one in edits if one.action in BOXES]))
        kept = [line for row in lines.values() for line in row]
        if added and not kept[-1].endswith(("\n", "\r")):
            kept[-1:] = self.file.ended(kept[-1])
        file = replace(self.file, lines=(*kept, *added))
        level = parse_map(file.text, self.level.name, self.path, self.dialect)
        beside = (one for one in self.level.entities[1:] if one.line is None and one.model is None)
        return replace(self, level=replace(level, entities=(*level.entities, *beside)), file=file)

    def _rows_from(self, first: int) -> range:
        """The lines of the block that begins there."""
        depth = 0
        for row in range(first, len(self.file.lines)):
            braces = _BRACE.findall(self.file.lines[row])
            if (depth := depth + braces.count("{") - braces.count("}")) <= 0:
                break
        return range(first, row + 1)

    def _edited_block(self, block: list[str], edit: Edit) -> list[str]:
        keys = dict(edit.keys)
        if edit.to:
            found = re.search(r'(?im)^\s*"origin"\s*"([^"]*)"', "".join(block))
            old = Entity({"origin": found[1] if found else ""}).origin
            keys["origin"] = as_text(np.add(old, np.subtract(edit.to, edit.at) / self.level.unit).round(3))
        block[-1:] = block[-1:] if block[-1].endswith(("\n", "\r")) else self.file.ended(block[-1])
        for key, value in keys.items():
            row = next(
                (at for at, line in enumerate(block) if line.strip().lower().startswith(f'"{key}"')), None
            )
            if row is None:
                block[-1:-1] = self.file.ended(f'"{key}" "{value}"') * bool(value)
            else:
                block[row : row + 1] = [
                    re.sub(r'("\s*")[^"]*', rf"\g<1>{value}", block[row], count=1)
                ] * bool(value)
        return block

    def _group(self, boxes: Sequence[Edit]) -> Iterator[str]:
        if not boxes:
            return
        text = self.file.text
        number = max(map(int, re.findall(r'"_tb_id"\s*"(\d+)"', text)), default=0) + 1
        yield from (
            f"// {GROUP}",
            "{",
            '"classname" "func_group"',
            '"_tb_type" "_tb_group"',
            f'"_tb_name" "{GROUP}"',
            f'"_tb_id" "{number}"',
        )
        faces = read_document(text, str(self.path)).faces
        plain = (
            name
            for name in faces.texture
            if not any(part in name.lower() for part in _TOOLS) and not self.dialect.texture(name.lower())
        )
        cover = next(iter(Counter(plain).most_common(1)), ("common/caulk", 0))[0]
        clip = next((_CLIPS[name] for name in self.dialect.lineage if name in _CLIPS), "common/clip")
        for box in boxes:
            yield from self._brush(
                box, clip if box.action == "clip" else cover, faces.settings[0], "brushdef" in text.lower()
            )
        yield "}"

    def _brush(self, box: Edit, texture: str, sample: str, is_primitive: bool) -> Iterator[str]:
        """A brush in the file's own format, of which `sample` is the end of some face's line."""
        low, high = np.sort([box.at, box.to or box.at], axis=0) / self.level.unit
        is_valve, words = "[" in sample, len(sample.split())
        contents = _QUAKE_2_CLIP if box.action == "clip" and self.dialect.face_flags else 0
        flags = f" {contents} 0 0" if contents or is_primitive or words > (15 if is_valve else 5) else ""
        yield from ("{", "brushDef", "{") if is_primitive else "{"
        for axis in range(3):
            one, other = np.eye(3)[[(axis + 1) % 3, (axis + 2) % 3]] * 64
            for corner, ways in ((low, (one, other)), (high, (other, one))):
                points = " ".join(f"( {as_text(corner + way)} )" for way in (0, *ways))
                axes = " ".join(f"[ {as_text(way / 64)} 0 ]" for way in (one, other))
                look = (
                    f"( ( 0.0078125 0 0 ) ( 0 0.0078125 0 ) ) {texture}"
                    if is_primitive
                    else f"{texture} {axes} 0 1 1"
                    if is_valve
                    else f"{texture} 0 0 0 1 1"
                )
                yield f"{points} {look}{flags}"
        yield from "}}" if is_primitive else "}"
