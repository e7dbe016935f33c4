"""From a document to the level that a map compiler would make of it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evoarena.sim.maps import limits
from evoarena.sim.maps.dialects.schema import Dialect
from evoarena.sim.maps.dialects.translating import in_deathmatch
from evoarena.sim.maps.editor import remarks
from evoarena.sim.maps.editor.contents import brush_contents
from evoarena.sim.maps.editor.document import EditorDocument
from evoarena.sim.maps.editor.groups import Role, roles_of
from evoarena.sim.maps.editor.hulls import build_hulls
from evoarena.sim.maps.editor.ladders import with_ladders
from evoarena.sim.maps.editor.materials import Materials
from evoarena.sim.maps.geometry import ORIGIN_DIGITS, Floats, Integers, Records, as_text, dot
from evoarena.sim.maps.level import Contents, Entity, Level, Problem, new_brushes
from evoarena.sim.maps.limits import too_far
from evoarena.sim.maps.patches import triangulate
from evoarena.sim.maps.shaders import Shaders
from evoarena.sim.maps.transparency import patch_contents, see_through_brushes


def assemble(
    document: EditorDocument, dialect: Dialect, shaders: Shaders, name: str, unread: list[str]
) -> Level:
    """A document's level, in its game's own terms. `unread` says why shader scripts were passed over."""
    assembler = _Assembler(document, dialect, shaders)
    entities = assembler.entities()
    sides, brushes = assembler.brushes()
    found = (*remarks.unread_scripts(unread), *assembler.remarks())
    level = Level(
        name, sides, brushes, assembler.triangles(), entities, remarks=found, source=document.source
    )
    hulls, rungs = assembler.hulls, assembler.filling.is_ladder & assembler.hulls.sound
    return with_ladders(level, hulls.low[rungs], hulls.high[rungs], document.brush_lines[rungs])


class _Assembler:
    """Makes a level's parts. An entity's shapes are measured from its pivot, which becomes its origin."""

    def __init__(self, document: EditorDocument, dialect: Dialect, shaders: Shaders) -> None:
        self.document, self.materials = document, Materials(dialect, shaders)
        blocks, owner = document.blocks, document.brush_blocks
        roles = np.array(roles_of(blocks, dialect))
        self.exported = (roles != Role.OMITTED) & in_deathmatch(blocks, dialect)
        self.is_entity = self.exported & (roles == Role.ENTITY) & [bool(block.classname) for block in blocks]
        counts = self.is_entity | (self.exported & (roles == Role.WORLD))
        limits.check_count(int(self.is_entity.sum()), limits.MAX_ENTITIES, "entities", document.source)

        self.filling = brush_contents(document, self.materials)
        self.wanted = counts[owner]
        self.hulls = build_hulls(document, self.wanted, self.filling.surfaces)
        has_use = self.is_entity[owner] | (self.filling.contents != 0)  # a trigger needs its brushes anyway
        self.kept = self.hulls.sound & has_use & ~self.filling.is_origin
        self.patches = [patch for patch in document.patches if counts[patch.block]]
        self.curves = self._curves()

        self.low, self.high = self._bounds()
        has_model = self.is_entity & (self.low[:, 0] <= self.high[:, 0])
        self.models: Integers = np.cumsum(has_model) * has_model
        limits.check_count(int(has_model.sum()) + 1, limits.MAX_MODELS, "models", document.source)
        self.pivots = self._pivots()

    def _curves(self) -> Records:
        """The triangles of the patches. Each has its patch's block in place of a model."""
        sound = [patch for patch in self.patches if patch.is_sound]
        materials = [self.materials.of(patch.texture) for patch in sound]
        rows = (
            (patch.control, patch_contents(material.contents, material.look), material.surface, patch.block)
            for patch, material in zip(sound, materials, strict=True)
        )
        return triangulate(rows, self.document.source)

    def _bounds(self) -> tuple[Floats, Floats]:
        """The lowest and the highest corner of each block's shapes."""
        low, high = (np.full((len(self.document.blocks), 3), start) for start in (np.inf, -np.inf))
        owners = np.concatenate([self.document.brush_blocks[self.kept], self.curves["model"]])
        corners = self.curves["corners"]
        np.minimum.at(low, owners, np.concatenate([self.hulls.low[self.kept], corners.min(axis=1)]))
        np.maximum.at(high, owners, np.concatenate([self.hulls.high[self.kept], corners.max(axis=1)]))
        return low, high

    def _pivots(self) -> Floats:
        """Each block's pivot: the middle of its origin brush, or else its origin key."""
        pivots = np.zeros_like(self.low)
        for index in np.flatnonzero(self.models):
            pivots[index] = self.document.blocks[index].origin
        for brush in np.flatnonzero(self.hulls.sound & self.filling.is_origin):
            if self.models[index := self.document.brush_blocks[brush]]:
                pivots[index] = (self.hulls.low[brush] + self.hulls.high[brush]) / 2
        reach = np.maximum(pivots - self.low, self.high - pivots).max(axis=1)
        for index in np.flatnonzero(reach > limits.MAX_COORDINATE):
            raise too_far("entity", self.document.source, self.document.blocks[index].line or 1)
        return pivots

    def entities(self) -> tuple[Entity, ...]:
        worlds = (block for block in self.document.blocks if block.classname == "worldspawn")
        world = _without_editor_keys(next(worlds, Entity({"classname": "worldspawn"})), "origin")
        things = [self._entity(index) for index in np.flatnonzero(self.is_entity).tolist()]
        entities = [world, *things]
        for entity in entities:
            if max(map(abs, entity.origin)) > limits.MAX_COORDINATE:
                raise too_far("entity", self.document.source, entity.line or 1)
        return tuple(entities)

    def _entity(self, index: int) -> Entity:
        block = _without_editor_keys(self.document.blocks[index])
        if not self.models[index]:
            return block
        origin = {"origin": as_text(self.pivots[index], ORIGIN_DIGITS)} if self.pivots[index].any() else {}
        keys = {**_without_editor_keys(block, "origin").keys, **origin, "model": f"*{self.models[index]}"}
        return replace(block, keys=keys)

    def brushes(self) -> tuple[Records, Records]:
        blocks, chosen = self.document.brush_blocks, self.kept[self.hulls.side_brush]
        sides, side_brush = self.hulls.sides[chosen], self.hulls.side_brush[chosen]
        sides["distance"] -= dot(sides["normal"], self.pivots[blocks[side_brush]])
        sides["distance"] += 0.0  # so that -0 has the digest of 0
        counts = np.bincount(side_brush, minlength=len(blocks))[self.kept]
        return sides, new_brushes(counts, self._contents()[self.kept], self.models[blocks[self.kept]])

    def _contents(self) -> Integers:
        """What each brush is filled with, and whether it is seen or heard through."""
        faces, contents = self.document.faces, self.filling.contents.copy()
        used = (self.kept & (contents & Contents.SOLID != 0))[faces.brush] & faces.normal.any(axis=1)
        planes = faces.normal[used], dot(faces.normal[used], faces.point[used])
        looks, low, high = self.filling.looks[used], self.hulls.low, self.hulls.high
        contents[see_through_brushes(faces.brush[used], *planes, looks, low, high)] |= Contents.SEE_THROUGH
        in_detail = np.array([block.classname.startswith("func_detail") for block in self.document.blocks])
        is_detail = self.filling.is_detail | in_detail[self.document.brush_blocks]
        contents[is_detail & (contents == Contents.SOLID)] |= Contents.DETAIL
        return contents

    def triangles(self) -> Records:
        triangles, blocks = self.curves.copy(), self.curves["model"]
        triangles["corners"] -= self.pivots[blocks, None]
        triangles["model"] = self.models[blocks]
        return triangles

    def remarks(self) -> Iterator[Problem]:
        sound = [patch for patch in self.patches if patch.is_sound]
        yield from remarks.guesses(self.document, self.filling, self.hulls, sound, self.materials)
        yield from remarks.degenerate_brushes(self.document, self.wanted & ~self.hulls.sound)
        yield from remarks.degenerate_patches([patch for patch in self.patches if not patch.is_sound])
        for index in np.flatnonzero(self.exported):
            yield from remarks.about_entity(self.document.blocks[index])


def _without_editor_keys(block: Entity, *unwanted: str) -> Entity:
    """A block without the editor's own keys, or the model number that a decompiled map has."""
    if block.keys.get("model", "").strip().startswith("*"):
        unwanted += ("model",)
    keys = {key: value for key, value in block.keys.items() if key not in unwanted and key[:4] != "_tb_"}
    return replace(block, keys=keys)
