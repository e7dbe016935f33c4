import zipfile
from collections import Counter

import numpy as np
import pytest
from maps.editor_support import box, entity, world, written
from maps.map_support import PLAYER_CLIP, SOLID, WATER, inside
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from evoarena import check_map
from evoarena.compiled.records import as_numpy
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import find_openarena, load_level
from evoarena.sim.maps.editor import parse_map
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import load_rules


def travel_between_items(level):
    graph = bake_map(level, load_rules("openarena"), Mode.DEATHMATCH).navigation.graph
    links, nodes = as_numpy(graph.links), as_numpy(graph.landmarks)["node"]
    costs = coo_array((links["cost"], (links["source"], links["target"])), shape=[len(graph.nodes)] * 2)
    return dijkstra(costs, indices=nodes)[:, nodes]


@pytest.mark.slow
def test_a_sketch_written_as_an_editor_file_has_the_same_items_and_ways():
    sketch = load_level("duel")
    level = parse_map(written(sketch, "valve"), "duel")
    assert (level.entities, level.remarks) == (sketch.entities, ())
    assert travel_between_items(level) == pytest.approx(travel_between_items(sketch), rel=0.05)


def test_bots_get_around_an_unsealed_quake_map(tmp_path):
    """The armour is on a ledge above a push, and the health on an island behind teleporters."""
    floors = [((0, 0, -16), (512, 256, 0)), ((384, 0, 0), (512, 256, 160)), ((2000, 0, -16), (2256, 256, 0))]
    parts = [
        world(*(box(*floor, "ground1_6") for floor in floors), wad="a.wad"),
        entity("info_player_deathmatch", origin="64 64 24"),
        entity("item_armor2", origin="448 128 160"),
        entity("item_health", origin="2100 100 0", spawnflags=2),
        entity("trigger_push", box((224, 96, 0), (288, 160, 8), "trigger"), angles="-73 0 0", speed=65),
    ]
    for name, x, end in (("out", 0, "2064 64 0"), ("back", 2192, "128 64 0")):
        parts.append(entity("trigger_teleport", box((x, 192, 0), (x + 64, 256, 64), "trigger"), target=name))
        parts.append(entity("info_teleport_destination", targetname=name, origin=end))
    (tmp_path / "a.map").write_text("".join(parts))
    found = check_map(str(tmp_path / "a.map"))
    assert (found.items, found.reachable_items) == (2, 2)


@pytest.mark.slow
@pytest.mark.openarena
@pytest.mark.parametrize("name", ["oacmpctf1", "oacmpdm4", "oacmpdm5"])
def test_a_real_map_agrees_with_its_compiled_form(tmp_path, name):
    packs = sorted(find_openarena().glob("*oacmp*.pk3"))
    if not packs:
        pytest.skip("OpenArena's community map pack is not installed")
    with zipfile.ZipFile(packs[-1]) as pack:
        level = load_level(pack.extract(f"sources/maps/{name}.map", tmp_path))
    compiled = load_level(f"openarena:{name}")

    def things(one):
        return Counter(
            (e.classname, *np.round(e.origin), e.model) for e in one.entities if e.classname != "light"
        )

    assert things(level) == things(compiled)
    assert (len(level.brushes), level.remarks) == (len(compiled.brushes), ())
    rng = np.random.default_rng(0)
    box_sides = compiled.sides["distance"][
        rng.choice(compiled.brushes["first_side"], 2000)[:, None] + np.arange(6)
    ]
    points = rng.uniform(-box_sides[:, ::2] - 32, box_sides[:, 1::2] + 32)
    for contents, reach in (
        (SOLID, (0, 0, 0)),
        (SOLID | PLAYER_CLIP, (15, 15, 28)),
        (WATER | 0x18, (0, 0, 0)),
    ):
        ours, theirs = (inside(one, points, contents, reach=reach) for one in (level, compiled))
        assert (ours != theirs).sum() <= 1
