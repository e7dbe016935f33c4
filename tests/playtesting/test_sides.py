"""A symmetric map is fair, wherever it lies. `benchmarks/sides.py` shows that on many more."""

from pathlib import Path

import pytest
from sandbox import FLAG_LEGEND, HUNTER, baked_map_of, spec_of

import evoarena
from evoarena.compiled.records import as_numpy
from evoarena.playtesting.graph_variants import add_graph_variants
from evoarena.sim.match.recording import record
from evoarena.sim.match.replay_geometry import routes_between

# With one graph and no delay at the start, red wins 65% here.
OPEN_HALL = """
###########################
#.U.....................u.#
#.........................#
#.......L.........L.......#
#.........................#
#.........................#
#.F..........A..........f.#
#.........................#
###########################
"""


@pytest.mark.slow
def test_a_small_open_map_that_is_mirrored_is_fair():
    Path("hall.sketch").write_text(FLAG_LEGEND + OPEN_HALL)
    result = evoarena.playtest("hall.sketch", mode="ctf", players=2, game_hours=40, evolve=False)
    wins = result.measures["red_wins"]
    assert 0.45 < wins.value < 0.55
    assert wins.low < 0.5 < wins.high


@pytest.mark.parametrize(
    ("row", "kinds"), [("#.F.RRAa..............f.#", ["uneven-sides"]), ("#.F.RA.............AR.f.#", [])]
)
def test_a_base_with_all_the_major_items_is_uneven_by_travel_times_alone(row, kinds):
    Path("hall.sketch").write_text(
        FLAG_LEGEND + "\n".join(["#.U...................u.#", "#" + "." * 23 + "#", row])
    )
    result = evoarena.playtest("hall.sketch", mode="ctf", game_hours=1, evolve=False)
    uneven = [one for one in result.findings if one.kind == "uneven-sides"]
    assert [one.kind for one in uneven] == kinds
    for one in uneven:
        assert (one.place, one.low, one.high) == ("the red flag", 1, 1)
        assert one.cause.startswith("Red is sooner at red's heavy armour by 2.")
        assert one.cause.endswith("Blue is sooner at none of them.")


@pytest.mark.slow
def test_another_seed_lays_other_grids():
    def grids(seed):
        add_graph_variants(baked_map := baked_map_of.__wrapped__("S...S"), seed, game_hours=8)
        return {one.graph.nodes[one.spawn_nodes[0]].position for one in baked_map.variants}

    assert len(grids(1)) == 8
    assert len(grids(1) & grids(2)) == 1  # the plain one


@pytest.mark.slow
def test_every_variant_passes_a_door_that_only_just_fits():
    rooms = ["S......#......A", ".......#.......", "...............", ".......#.......", "S......#......."]
    add_graph_variants(
        baked_map := baked_map_of.__wrapped__("\n".join(["cell = 32", *rooms])), 1, game_hours=16
    )
    assert [one.graph.landmarks[0].node >= 0 for one in baked_map.variants] == [True] * 16


def test_a_replay_draws_routes_on_the_graph_that_its_match_was_played_on():
    add_graph_variants(baked_map := baked_map_of.__wrapped__("duel"), 1, game_hours=8)
    recording = record(spec_of(baked_map, [HUNTER] * 2, seconds=10, variant=5))
    places, goals = (recording.minds[name][recording.minds["awake"] > 0] for name in ("place", "goal"))
    _, hops = routes_between(recording.spec, places, goals)
    links = as_numpy(baked_map.variants[5].graph.links)[["source", "target"]].tolist()
    assert {(node, hops[onward, 0]) for node, onward in hops if onward >= 0} < set(links)
