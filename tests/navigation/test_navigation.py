import gc
import random
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sandbox import HUNTER, Sandbox, baked_map_of, cell, spec_of, tree_bot
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from evoarena import InputError, check_map
from evoarena.compiled.native import native
from evoarena.compiled.records import as_numpy, zeros
from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.rulebook import ItemKind, Mode
from evoarena.sim.engine.shapes import set_floats
from evoarena.sim.engine.world import EventKind
from evoarena.sim.maps import parse_sketch
from evoarena.sim.match.playing import play_match
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.navigation import baking
from evoarena.sim.navigation.assembling import assemble
from evoarena.sim.navigation.beacons import least_cost
from evoarena.sim.navigation.graph import NOWHERE, Landmark, Link, LinkKind, NavNode, locate
from evoarena.sim.navigation.jobs import Job, run
from evoarena.sim.navigation.routes import new_routes, next_link
from evoarena.sim.navigation.variants import Variant
from evoarena.sim.rules import load_rules

FETCHER = tree_bot("pickArmor(nearestArmor(), 1)")

# In each, the armour can be reached only by the one kind of link.
COURSES = {
    LinkKind.WALK: "S.>>3#A3\n####3333",
    LinkKind.JUMP: "S...!!..A.",
    LinkKind.PAD: "S..J..6j6A6",
    LinkKind.TELEPORT: "U = trigger_teleport to=u\nS.u.T#.t..A.U",
    LinkKind.LIFT: "S..E66A6",
    LinkKind.SWIM: "water_depth = 256\nS.~~~~~~~~..A",
    LinkKind.DROP: "S = info_player_deathmatch floor=6\nS66..A.\n6#####.\n6#####.\n66<<<<.",
}


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["openarena", "ut2004"])
@pytest.mark.parametrize("kind", COURSES, ids=lambda kind: kind.name)
def test_a_bot_crosses_each_kind_of_link_with_real_commands(kind, rules):
    baked_map = baked_map_of(COURSES[kind], rules)
    box = Sandbox(
        COURSES[kind], baked_map.arena.spawns[0].position, bots=[FETCHER], rules=rules, settle=False
    )
    used = set()
    while box.inventory().armour == 0 and box.world.time < 45_000:
        box.advance(1)
        if (link := box.memory().follower.link) != NOWHERE:
            used.add(baked_map.navigation.graph.links[link].kind)
    assert (box.inventory().armour, box.damage_to(0)) == (100, [])
    assert kind in used


@pytest.mark.parametrize(
    "sketch",
    ["S...#.A.", "S...!!!!!!.A.", "S...33A3", "S = info_player_deathmatch floor=6\nS666666666.A"],
    ids=["walled off", "too far to jump", "too high", "no way back"],
)
def test_an_item_without_a_way_there_and_back_is_not_reachable(sketch):
    assert baked_map_of(sketch).navigation.graph.landmarks[0].node == NOWHERE


def test_a_bot_that_is_knocked_about_still_gets_there():
    rng = random.Random(1)
    for seed in range(10):
        box = Sandbox(
            "duel",
            baked_map_of("duel").compiled_map.arena.spawns[seed % 6].position,
            bots=[FETCHER],
            seed=seed,
        )
        for _ in range(4):
            box.body().velocity += Vec(rng.uniform(-700, 700), rng.uniform(-700, 700), rng.uniform(100, 500))
            box.advance(8)
        box.inventory().armour = 0
        box.advance(20 * 20)
        assert box.inventory().armour > 0


def test_a_bot_gets_past_a_player_who_stands_in_its_way():
    box = Sandbox("S........A\n..........", cell(0, 1), cell(4, 1.2), bots=[FETCHER, None], teams=[0, 0])
    box.advance(20 * 8)
    assert box.inventory().armour > 0


def test_a_bot_thrown_into_lava_climbs_out():
    box = Sandbox("S..!!..A", cell(3.2, z=-50), bots=[FETCHER], settle=False)
    box.inventory().health = 1000
    box.advance(20 * 6)
    assert box.inventory().armour > 0


def test_a_blocked_bot_counts_as_stuck_after_two_seconds():
    box = Sandbox(
        "cell = 40\nceiling = 96\nS......A",
        Vec(20, 20, 1),
        Vec(60, 20, 1),
        bots=[FETCHER, None],
        teams=[0, 0],
        settle=False,
    )
    box.advance(20 * 10)
    assert box.world.tallies[0].stuck_ms == 8000
    assert len(box.events(EventKind.PICKUP)) == 0


def cheapest_costs(graph):
    links = as_numpy(graph.links)
    links = links[np.argsort(-links["cost"], kind="stable")]
    cheapest = {
        (source, target): cost for source, target, cost in links[["source", "target", "cost"]].tolist()
    }
    matrix = coo_array((list(cheapest.values()), tuple(zip(*cheapest, strict=True))), (len(graph.nodes),) * 2)
    return dijkstra(matrix.tocsr())


@pytest.mark.slow
@pytest.mark.parametrize("cache_bytes", [1, 10**6])
def test_routes_are_the_cheapest_whatever_the_cache_holds(cache_bytes):
    graph, rng = baked_map_of("S.>>3.\n..#.3.\n......").navigation.graph, random.Random(1)
    costs, routes = cheapest_costs(graph), new_routes(graph, cache_bytes)
    for _ in range(60):
        start, goal = (rng.randrange(len(graph.nodes)) for _ in range(2))
        node, cost = start, 0
        while (link := next_link(routes, node, goal)) != NOWHERE:
            node, cost = graph.links[link].target, cost + graph.links[link].cost
        assert (cost if node == goal else np.inf) == costs[start, goal]


def test_a_guided_search_takes_the_same_links_as_a_search_of_the_whole_graph():
    graph, rng = baked_map_of("S.>>3E6~~.\n.RJ..1.j!T\nS.t.G2.B.S").navigation.graph, random.Random(1)
    find, costs, count = native(next_link), cheapest_costs(graph), len(graph.nodes)
    for goal in rng.sample(range(count), 10):
        whole = new_routes(graph)
        links = [find(whole, node, goal) for node in range(count)]
        for node in rng.sample(range(count), 30):
            assert find(new_routes(graph), node, goal) == links[node]
            assert least_cost(graph, node, goal) <= costs[node, goal]


def test_a_guided_search_leaves_most_of_an_open_floor_alone():
    graph = baked_map_of("S" + "." * 19 + ("\n" + "." * 20) * 19).navigation.graph
    routes = new_routes(graph)
    native(next_link)(routes, locate(graph, cell(2, 10)), locate(graph, cell(17, 10)))
    assert 0 < routes.settled[0] < len(graph.nodes) / 4


@pytest.mark.slow
def test_variants_lie_on_other_grids_and_take_other_ways_that_are_hardly_longer():
    compiled_map, costs, ways = baked_map_of("S.......\n" + "........\n" * 5).compiled_map, [], set()
    for number in range(5):
        graph = baking.bake(compiled_map, variant=Variant(number, seed=1)).graph
        routes, node, way = new_routes(graph), locate(graph, cell(1, 4)), []
        while (link := next_link(routes, node, locate(graph, cell(6, 2)))) != NOWHERE:
            node = graph.links[link].target
            way.append(graph.links[link])
        costs.append(sum(link.cost for link in way))
        ways.add(tuple(graph.nodes[link.target].position.x % 32 for link in way))
    assert len(ways) == 5
    assert costs == pytest.approx([1000 * (192 + 128 * 2**0.5) / 320] * 5, rel=0.15)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["duel", "citadel", "foundry"])
def test_counting_finds_about_as_many_nodes_as_exploring(name):
    baked_map = baked_map_of(name)
    count = run(baking._new_survey(baked_map.compiled_map, (), Variant(), 100_000), Job.COUNT, 0)
    assert 0.8 < count / len(baked_map.navigation.graph.nodes) <= 1.02


def test_too_much_floor_is_refused_before_any_link_is_tried(monkeypatch):
    monkeypatch.setattr(baking, "size_search", None)
    with pytest.raises(InputError, match="more floor than the limit of 400,000"):
        fresh_baked_map("cell = 256\nS" + "." * 79 + ("\n" + "." * 80) * 79)


def test_items_are_listed_by_travel_time_not_by_straight_distance():
    baked_map = baked_map_of("S#*\n.#.\n.#.\n*..")
    graph = baked_map.navigation.graph
    first = graph.nearest[locate(graph, cell(0, 3)) * len(ItemKind) + ItemKind.ARMOUR].items[0]
    assert graph.landmarks[first].position.x == 32


def test_a_graph_can_be_made_without_geometry():
    nodes, links = zeros(NavNode, 3), zeros(Link, 3)
    set_floats(nodes["position"], np.array([[0, 0, 0], [5000, 0, 0], [5000, 9000, 300.0]]))
    links["source"], links["target"], links["cost"] = [1, 0, 0], [2, 1, 2], [10, 10, 50]
    graph = assemble(nodes, links, zeros(Landmark, 0), spacing=50)
    routes = new_routes(graph)
    assert locate(graph, Vec(4000, 8000, 0)) == 2
    assert graph.links[next_link(routes, 0, 2)].target == 1
    assert next_link(routes, 2, 0) == NOWHERE


def fresh_baked_map(sketch):
    return bake_map(parse_sketch(sketch, "test"), load_rules("openarena"), Mode.DEATHMATCH)


def test_a_cached_graph_plays_as_a_fresh_one_and_a_damaged_one_is_baked_again(tmp_path, monkeypatch):
    sketch = "S..R.1\n.#..#.\nA....S"
    expected = play_match(spec_of(baked_map_of(sketch), [HUNTER] * 2)).digest
    monkeypatch.setenv("EVOARENA_CACHE", str(tmp_path))
    bakes, real = [], baking._bake
    monkeypatch.setattr(baking, "_bake", lambda *given: bakes.append(1) or real(*given))
    digests = [play_match(spec_of(fresh_baked_map(sketch), [HUNTER] * 2)).digest for _ in range(2)]
    assert len(bakes) == 1
    for entry in (tmp_path / "graphs").iterdir():  # the graph, and its table for hearing
        entry.write_bytes(entry.read_bytes()[:-9])
    digests.append(play_match(spec_of(fresh_baked_map(sketch), [HUNTER] * 2)).digest)
    assert (len(bakes), set(digests)) == (2, {expected})


def test_a_map_with_nowhere_to_stand_is_refused():
    with pytest.raises(InputError, match="no spawn point has a floor"):
        bake_map(parse_sketch("cell = 32\nS", "tiny"), load_rules("ut2004"), Mode.DEATHMATCH)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["citadel", "duel", "foundry", "training"])
@pytest.mark.parametrize("rules", ["openarena", "ut2004"])
def test_the_bundled_maps_have_no_problem_under_either_rules(name, rules):
    found = check_map(name, rules=rules)
    assert found.reachable_items == found.items - sum(one.count for one in found.left_out) > 0
    assert [problem for problem in found.problems if problem.severity != "note"] == []


@pytest.mark.slow
@pytest.mark.openarena
@pytest.mark.parametrize("name", ["oa_dm1", "oa_dm3", "aggressor"])
def test_hunter_gets_around_real_maps(name):
    found, baked_map = check_map(f"openarena:{name}"), baked_map_of(f"openarena:{name}")
    tallies = np.concatenate(
        [play_match(spec_of(baked_map, [HUNTER] * 2, seed, 300)).tallies for seed in range(10)]
    )
    assert found.reachable_items >= 0.9 * found.items
    assert tallies["stuck_ms"].mean() < 0.02 * 300_000
    assert tallies["frags"].mean() > 2


def test_threads_can_read_cached_graphs_at_once():
    """They take turns in each garbage collection, at different depths of the stack, which upsets `ast`."""
    duel, thresholds = baked_map_of("duel"), gc.get_threshold()
    stored = baking.pack(duel.navigation)

    def read(depth):
        return read(depth - 1) if depth else len(baking.unpack(stored, duel.compiled_map).graph.nodes)

    gc.callbacks.append(lambda *_: time.sleep(1e-5))
    gc.set_threshold(20, 10**6, 10**6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(read, range(12))) == {len(duel.navigation.graph.nodes)}
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.pop()
