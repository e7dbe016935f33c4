"""The changes that take the supplies from a trick that lives on them."""

from collections.abc import Iterator, Sequence

import numpy as np

from evoarena.playtesting.editing.changes import Change
from evoarena.playtesting.editing.editor import Editor, firsts
from evoarena.sim.maps.level import Point


def starving(editor: Editor, items: Sequence[int], place: Point) -> Iterator[Change]:
    """Slow these items down, move them away from a place, or remove them. The quickest come first."""
    ranked = sorted(items, key=lambda item: (editor.map.respawn_seconds(item), item not in editor.map.majors))
    things = [editor.items[item] for item in ranked]
    quick = [
        editor.items[item]
        for item in ranked
        if editor.map.respawn_seconds(item) < editor.map.item_rules[item].respawn
    ]
    for some in firsts(quick):
        yield editor.set(some, "let {} return after the usual time", wait="")
    for some in firsts(things):
        yield editor.set(some, "let {} return after 60 s", wait="60")
        yield editor.move(some, editor.times_from(np.array(place))[0].clip(0, 5) + editor.exposure)
        yield editor.remove(some)
