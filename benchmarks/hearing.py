"""How well a derived table of hearing agrees with the one that a map's compiler made.

    python benchmarks/hearing.py            # the community pack's maps, derived from their .map files
    python benchmarks/hearing.py blocks     # other maps, on which the size of a block is chosen

A pair is a listener and a source, on two random nodes of the graph that are within earshot. Doors are shut.
With an empty cache, the seconds in the first row include compiling.
"""

import argparse
import tempfile
import time
import zipfile
from dataclasses import replace
from unittest import mock

import numpy as np
from tables import heading, row

from evoarena.compiled.native import native
from evoarena.compiled.records import as_numpy
from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.rulebook import NOBODY, Mode
from evoarena.sim.engine.shapes import floats
from evoarena.sim.engine.sight import Blocker, Line, line_between_eyes
from evoarena.sim.maps import installed_maps, load_level
from evoarena.sim.maps.installed import locate_maps
from evoarena.sim.maps.level import Contents
from evoarena.sim.match import sound_lattice
from evoarena.sim.match.audibility import Acoustics, forget_places, sound_reaches, sound_table
from evoarena.sim.match.derived_hearing import derive
from evoarena.sim.navigation.baking import bake
from evoarena.sim.rules import load_rules

PACK = "oacmp"  # how the names of the community pack's maps begin
PAIRS = 10_000  # on each map
BLOCKS = (6, 8, 12, 16, 20)
EVERY = 5  # of the other maps, one in so many is used
RULES = load_rules("openarena")


def pairs_within_earshot(places):
    rng, found = np.random.default_rng(1), np.zeros((0, 2, 3))
    while len(found) < PAIRS:
        pairs = places[rng.integers(len(places), size=(PAIRS, 2))]
        gaps = np.linalg.norm(pairs[:, 0] - pairs[:, 1], axis=1)
        found = np.concatenate([found, pairs[gaps < RULES.combat.hearing]])
    return found[:PAIRS]


def heard(compiled_map, pairs, derived=None):
    """Whether the first of each pair hears the second. With a derived table, so does one who can see it."""
    scene, acoustics = compiled_map.empty_scene(bodies=2), Acoustics(table=sound_table(compiled_map, derived))
    blocker, found = Blocker(shape=NOBODY), []
    for listener, source in pairs.tolist():
        scene.bodies[0].position, scene.bodies[1].position = Vec(*listener), Vec(*source)
        forget_places(acoustics)
        is_heard = native(sound_reaches)(acoustics, scene, 1, 0)
        is_seen = derived and native(line_between_eyes)(scene, blocker, 0, 1) != Line.BLOCKED
        found.append(is_heard or is_seen)
    return np.array(found, bool)


class Trial:
    """A map without a table, and what its compiled form says of some pairs of its places."""

    def __init__(self, uncompiled, compiled):
        self.map = compile_map(uncompiled, RULES, Mode.DEATHMATCH)
        self.places = floats(as_numpy(bake(self.map).graph.nodes)["position"])
        self.pairs = pairs_within_earshot(self.places)
        self.truth = heard(compile_map(compiled, RULES, Mode.DEATHMATCH), self.pairs)

    def shares(self):
        """The baseline's agreement, the table's, its two kinds of error, and the seconds that it took."""
        start = time.process_time()
        derived = derive(self.map, self.places)
        seconds, ours, truth = time.process_time() - start, heard(self.map, self.pairs, derived), self.truth
        return [*(np.mean(one) for one in (truth, ours == truth, ours & ~truth, ~ours & truth)), seconds]


def show(name, shares):
    row(name, *(f"{share:.1%}" for share in shares[:-1]), f"{shares[-1]:.2f}")


COLUMNS = "Everybody hears everybody", "Derived table", "Wrongly heard", "Wrongly silent", "Seconds to derive"


def pack():
    heading("Map", *COLUMNS)
    rows = []
    for name in sorted(
        (name for name in installed_maps() if name.startswith(PACK)), key=lambda x: (len(x), x)
    ):
        with zipfile.ZipFile(locate_maps()[0][name]) as archive, tempfile.TemporaryDirectory() as folder:
            source = load_level(archive.extract(f"sources/maps/{name}.map", folder))
        rows.append(Trial(source, load_level(f"openarena:{name}")).shares())
        show(name, rows[-1])
    show("Mean", np.mean(rows, axis=0))


def as_if_uncompiled(level):
    """A compiled level without its table. A brush that lies in an open leaf must have been detail."""
    brushes, splits = level.brushes.copy(), level.visibility.splits
    for index, brush in enumerate(brushes):
        node, inside = 0, point_within(level.sides[brush["first_side"] :][: brush["side_count"]])
        while node >= 0:
            node = splits["children"][node, int(splits["normal"][node] @ inside < splits["distance"][node])]
        if level.visibility.leaves["cluster"][-1 - node] >= 0:
            brushes["contents"][index] |= Contents.DETAIL
    return replace(level, brushes=brushes, visibility=None)


def point_within(sides):
    """Of some random points in a brush's bounds, the one that lies deepest in it."""
    points = np.random.default_rng(1).uniform(-sides["distance"][:6:2], sides["distance"][1:6:2], (200, 3))
    return points[(points @ sides["normal"].T - sides["distance"]).max(axis=1).argmin()]


def blocks():
    names = [name for name in installed_maps() if not name.startswith(PACK)][::EVERY]
    levels = [load_level(f"openarena:{name}") for name in names]
    trials = [Trial(as_if_uncompiled(level), level) for level in levels]
    print(f"Means over {', '.join(names)}:")
    heading("Points along a block", *COLUMNS)
    for block in BLOCKS:
        with mock.patch.object(sound_lattice, "BLOCK", block):
            show(block, np.mean([trial.shares() for trial in trials], axis=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", default="pack", choices=["pack", "blocks"])
    {"pack": pack, "blocks": blocks}[parser.parse_args().part]()
