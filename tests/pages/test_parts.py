"""The geometry, arithmetic and sentences behind the pages."""

import base64
import zlib

import numpy as np
import pytest
from sandbox import HALL, HUNTER, baked_map_of, spec_of, tree_bot
from scipy.spatial import ConvexHull

from evoarena.compiled.records import dtype_of
from evoarena.compiled.vectors import Vec
from evoarena.evolving.curves import quartiles
from evoarena.evolving.history import History, diversity
from evoarena.pages import sentences
from evoarena.pages.branches import flattened, is_action
from evoarena.pages.faces import faces_of
from evoarena.pages.floors import Floors, floor_limits
from evoarena.pages.habits import habits_in
from evoarena.pages.packing import packed
from evoarena.pages.replay import replay_data
from evoarena.pages.scenery import scenery_of
from evoarena.sim.bots.tree.definition import DEFINITIONS
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match.playing import play_match
from evoarena.sim.match.recording import record


@pytest.mark.parametrize("seed", range(10))
def test_the_faces_of_a_shape_enclose_its_volume(seed):
    random = np.random.default_rng(seed)
    hull = ConvexHull(random.uniform(-300, 300, (random.integers(4, 30), 3)) + random.uniform(-4000, 4000, 3))
    vector = dtype_of(Vec)
    sides = np.array(
        [(tuple(plane[:3]), -plane[3]) for plane in hull.equations], [("normal", vector), ("distance", float)]
    )
    shapes = np.array(
        [(0, len(sides), tuple(hull.min_bound), tuple(hull.max_bound))],
        [("first_side", int), ("end_side", int), ("low", vector), ("high", vector)],
    )
    faces = faces_of(shapes, sides, np.array([0]))
    rims = np.split(faces.corners - hull.points.mean(axis=0), np.cumsum(faces.counts)[:-1])
    volume = sum(rim[0] @ np.cross(rim[1:-1], rim[2:]).sum(axis=0) / 6 for rim in rims)
    assert volume == pytest.approx(hull.volume, rel=1e-3)


def test_a_hall_loses_its_roof_and_keeps_its_floor_and_the_foot_of_its_walls():
    scenery = scenery_of(baked_map_of(HALL))
    bottoms, cuts = scenery["shape_bottom"], scenery["shape_cut"]
    is_roof = bottoms >= 1024
    assert is_roof.any()
    assert (cuts[is_roof] < 1024).all()
    assert cuts[~is_roof] == pytest.approx(72, abs=1)


def unpacked(data):
    """A second reading of the format, beside the viewer's."""
    rest, tables = np.frombuffer(zlib.decompress(base64.b64decode(data["bytes"])), np.uint8), {}
    for table in data["tables"]:
        shape, size = table["shape"], int(np.prod(table["shape"]))
        folded, rest = 256 ** np.arange(4) @ rest[: 4 * size].reshape(4, size), rest[4 * size :]
        changes = np.where(folded % 2, -(folded + 1) // 2, folded // 2).reshape(
            int(np.prod(shape[1:])), shape[0]
        )
        tables[table["name"]] = changes.cumsum(axis=1).T.reshape(shape) / table["steps"]
    return tables


@pytest.mark.parametrize("shape", [(0, 3), (5, 0), (1,), (40, 4, 3)])
def test_a_packed_table_keeps_its_values_to_half_a_step(shape):
    table = np.random.default_rng(1).uniform(-1e5, 1e5, shape)
    tables = unpacked(packed({"first": (table, 8), "second": (np.arange(3), 1)}))
    assert tables["first"] == pytest.approx(table, abs=1 / 16)
    assert tables["second"].tolist() == [0, 1, 2]


def test_a_route_leads_from_the_player_to_the_flag_that_it_is_after():
    bot = tree_bot("goTo(teamFlagBase(ENEMY), 1)")
    baked_map = baked_map_of("ramparts", mode=Mode.CTF)
    tables = unpacked(replay_data(record(spec_of(baked_map, [bot, HUNTER], seconds=2))))
    hop, route = int(tables["route"][5, 0]), []
    while hop >= 0:
        node, hop = tables["hops"][hop].astype(int)
        route.append(tables["floor"][node])
    assert np.linalg.norm(route[0] - tables["position"][10, 0]) < 100
    assert np.linalg.norm(route[-1] - tables["bases"][1]) < 100
    assert np.linalg.norm(np.diff(route, axis=0), axis=1).max() < 400


def test_a_balcony_is_a_floor_of_its_own_and_a_ramp_is_not():
    ground = np.array([(x, y, 0) for x in range(0, 1000, 32) for y in range(0, 1000, 32)], float)
    ramp, balcony = ground + np.outer(ground[:, 0], [0, 0, 0.5]), ground[:200] + np.array([0, 0, 200])
    assert floor_limits(ramp) == []
    (limit,) = floor_limits(np.concatenate([ground, balcony]))
    assert 60 < limit < 200


def test_what_floats_or_jumps_over_a_floor_belongs_to_it_though_a_limit_lies_just_above():
    def slab(first_x, last_x, z):
        return [(x, y, z) for x in range(first_x, last_x, 32) for y in range(0, 640, 32)]

    # A ledge 32 units higher than the hall covers a cellar, which draws the limit down to 2 above the hall.
    hall, cellar, ledge = slab(0, 640, -128), slab(1280, 1920, -320), slab(1280, 1920, -96)
    places = np.array(hall + cellar + ledge, float)
    assert floor_limits(places) == [-126]
    item, jumper, on_ledge, out_of_reach = (99, 99, -113), (99, 99, -83), (1500, 99, -81), (99, 99, 400)
    assert Floors(places).under(np.array([item, jumper, on_ledge, out_of_reach])).tolist() == [0, 0, 1, 1]


def test_habits_count_the_kills_and_deaths_of_the_matches_and_no_time_for_a_dead_branch():
    bot = tree_bot("highestActivation(attackPlayer(nearestEnemy(), seeAnyEnemy()), wanderAround(0.5))")
    specs = [spec_of(baked_map_of("duel"), [bot, HUNTER], seed) for seed in range(3)]
    habits, tallies = habits_in(specs), np.array([play_match(spec).tallies[0] for spec in specs])
    assert (len(habits.kills), len(habits.deaths)) == (tallies["frags"].sum(), tallies["deaths"].sum())
    assert sum(habits.shares) + habits.idle == pytest.approx(1)
    assert [place for place, share in enumerate(habits.shares) if share] == [1, 4]
    lazy = tree_bot("highestActivation(wanderAround(0.2), stay(0.5))")
    assert habits_in([spec_of(baked_map_of("duel"), [lazy], seconds=5)]).shares == [0, 0, 0, 1, 0]


def test_diversity_runs_from_twins_to_strangers():
    assert diversity([{"a": 1, "b": 2}] * 3) == diversity([{"a": 1}]) == 0
    assert diversity([{"a": 1}, {"b": 5}]) == 1
    assert diversity([{"a": 1, "b": 1}, {"a": 1, "c": 1}]) == 0.5


def test_a_median_is_over_the_runs_that_got_so_far():
    runs = [History({"best": np.array(values, float)}) for values in ([1], [2, 10], [9, 20])]
    assert quartiles(runs, "best").tolist() == [[1.5, 12.5], [2, 15], [5.5, 17.5]]


def said(text):
    tree = tree_bot(text).brain
    return sentences.of_tree(tree, [0.5 * is_action(one.node) for one in flattened(tree)], 0)


@pytest.mark.parametrize(
    ("suitability", "ending"),
    [
        ("0.3", "it tours the map."),
        ("health()", "when it is healthy."),
        ("1 - health()", "when it is hurt."),
        ("-2 * health()", "when it is hurt."),
        ("min(health(), seeAnyEnemy())", "when it is healthy and it sees an enemy."),
        ("1 - health() * seeAnyEnemy()", "when it is hurt or it sees no enemy."),
    ],
)
def test_a_sentence_says_what_raises_a_branch(suitability, ending):
    (sentence,) = said(f"wanderAround({suitability})")
    assert sentence.startswith("For 50% of its time it ")
    assert sentence.endswith(ending)


def test_every_sense_action_and_thing_has_its_words():
    for name, one in DEFINITIONS.items():
        takes = {kind.name for kind in one.primitive.parameters}
        if "Behaviour" not in takes and name not in ("min", "max", "spike", "sin") and name[0].isalpha():
            assert one.says.format(*"abcd"), name
            assert one.says.count("|") == (
                one.primitive.result.name == "Number" and not one.primitive.values
            ), name
