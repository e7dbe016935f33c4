"""Who hears whom on a map that was not compiled."""

import pickle

import numpy as np
import pytest
from maps.editor_support import box, entity, patch, world
from sandbox import EAST, REST, baked_map_of, cell

from evoarena.compiled.native import native
from evoarena.compiled.records import as_numpy
from evoarena.compiled.vectors import Vec
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import parse_sketch
from evoarena.sim.match import derived_hearing, sound_lattice
from evoarena.sim.match.audibility import Acoustics, sound_reaches, sound_table
from evoarena.sim.match.derived_hearing import derive
from evoarena.sim.match.playing import Entrant, Match, MatchSpec
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.navigation.baking import bake
from evoarena.sim.navigation.variants import Variant
from evoarena.sim.rules import load_rules

# Two long passages that meet only at their eastern ends.
HAIRPIN = "\n".join(["S" + "." * 29, "#" * 29 + ".", "S" + "." * 29])
DETAIL = "0 0 0 0.5 0.5 134217728 0 0"


def hears(baked_map, listener, source, variant=0):
    """Whether a player hears another spawn."""
    entrants = tuple(Entrant(None, seat, Skill(), (at, EAST)) for seat, at in enumerate((listener, source)))
    match = Match(MatchSpec(baked_map, entrants, 1, 60, variant=variant))
    match.advance(1)
    return match.state.seats[0].mind.percept.players[1].heard


@pytest.mark.parametrize(
    ("listener", "source", "heard"),
    [(cell(15, 0), cell(2, 0), True), (cell(2, 0), cell(2, 2), False), (cell(28, 0), cell(28, 2), True)],
    ids=["along a passage", "through a wall", "round a corner"],
)
def test_sound_follows_the_open_space(listener, source, heard):
    assert hears(baked_map_of(HAIRPIN), listener, source) == heard


def test_rules_that_hear_by_distance_hear_through_the_wall():
    assert hears(baked_map_of(HAIRPIN, "modern"), cell(2, 0), cell(2, 2))


def test_a_worker_and_every_variant_of_the_graph_have_the_table():
    baked_map = bake_map(parse_sketch(HAIRPIN, "test"), load_rules("openarena"), Mode.DEATHMATCH)
    baked_map.add_variants([bake(baked_map.compiled_map, variant=Variant(1))])
    sent = pickle.loads(pickle.dumps(baked_map))
    for variant in (0, 1):
        assert not hears(sent, cell(2, 0), cell(2, 2), variant)
        assert hears(sent, cell(28, 0), cell(28, 2), variant)


def test_a_second_bake_takes_the_table_from_the_cache(monkeypatch):
    first = baked_map_of(HAIRPIN)
    monkeypatch.delattr(derived_hearing, "derive")
    assert not hears(bake_map(first.level, first.rules, first.mode), cell(2, 0), cell(2, 2))


def two_rooms(*partition, others=""):
    """A sealed box with something across x = 0."""
    shell = [box((-528, -144, z), (528, 144, z + 16)) for z in (-16, 128)]
    shell += [box((x, -144, 0), (x + 16, 144, 128)) for x in (-528, 512)]
    shell += [box((-528, y, 0), (528, y + 16, 128)) for y in (-144, 128)]
    spawns = (entity("info_player_deathmatch", origin=f"{x} 0 24") for x in (-300, 300))
    return baked_map_of(world(*shell, *partition) + others + "".join(spawns))


ACROSS = (-4, -128, 0), (4, 128, 128)
CURTAIN = [[(0, y, z) for y in (-128, 0, 128)] for z in (0, 64, 128)]


@pytest.mark.parametrize(
    ("partition", "others", "heard"),
    [
        (box(*ACROSS), "", False),
        (box(*ACROSS, style=DETAIL), "", True),
        (box(*ACROSS, texture="{glass"), "", True),
        (patch(CURTAIN) + patch(CURTAIN[::-1]), "", True),
        ("", entity("func_detail", box(*ACROSS)), True),
        ("", entity("func_static", box(*ACROSS)), True),
    ],
    ids=["wall", "detail", "glass", "patch", "func_detail", "model"],
)
def test_only_the_opaque_structure_stops_sound(partition, others, heard):
    assert hears(two_rooms(partition, others=others), Vec(-300, 0, REST), Vec(300, 0, REST)) == heard


def test_a_player_who_can_be_seen_through_a_peephole_is_heard_even_from_behind():
    parts = (-128, 60, 0, 128), (68, 128, 0, 128), (60, 68, 0, 47), (60, 68, 53, 128)
    baked_map = two_rooms(*(box((-16, y, z), (16, far, top)) for y, far, z, top in parts))
    assert hears(baked_map, Vec(300, 64, REST), Vec(-300, 64, REST))
    assert not hears(baked_map, Vec(300, 0, REST), Vec(-300, 0, REST))


def heard_pairs(compiled_map, derived, pairs):
    scene, acoustics = compiled_map.empty_scene(bodies=2), Acoustics(table=sound_table(compiled_map, derived))
    found = []
    for one, other in pairs.tolist():
        scene.bodies[0].position, scene.bodies[1].position = Vec(*one), Vec(*other)
        found.append(native(sound_reaches)(acoustics, scene, 1, 0))
    return np.array(found)


def random_halves(seed, flip):
    """A map of random walls whose halves are alike, the middles of its open cells, and its own middle."""
    half = np.random.default_rng(seed).random((17 + seed, 15)) < 0.35
    walls = np.hstack([half, np.flip(half, flip)])
    text = "\n".join("".join("#" if wall else "S" for wall in row) for row in walls[::-1])
    rows, columns = np.nonzero(~walls)
    places = np.stack([64 * columns + 32, 64 * rows + 32, np.full(len(rows), REST)], axis=1)
    level = parse_sketch(text.replace("S", ".").replace(".", "S", 1), "test")
    middle = np.array([32 * walls.shape[1], 32 * walls.shape[0], REST])
    return compile_map(level, load_rules("openarena"), Mode.DEATHMATCH), places, middle


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("flip", "signs"), [(1, (-1, 1, 1)), ((0, 1), (-1, -1, 1))], ids=["mirror", "turn"])
def test_the_halves_of_a_symmetric_map_hear_alike(seed, flip, signs):
    compiled_map, places, middle = random_halves(seed, flip)
    derived = derive(compiled_map, places)
    pairs = places[np.random.default_rng(1).integers(len(places), size=(2000, 2))]
    heard = heard_pairs(compiled_map, derived, pairs)
    assert 0.05 < heard.mean() < 0.95
    assert (heard == heard_pairs(compiled_map, derived, middle + (pairs - middle) * signs)).all()


def test_a_large_map_gets_a_wider_lattice(monkeypatch):
    compiled_map, places, _ = random_halves(0, 1)
    assert len(derive(compiled_map, places).lattice.clusters) > 15_000
    monkeypatch.setattr(sound_lattice, "MOST_POINTS", 15_000)
    lattice = derive(compiled_map, places).lattice
    assert len(lattice.clusters) <= 15_000
    assert lattice.cluster_count == as_numpy(lattice.clusters).max() + 1 > 10


@pytest.mark.slow
def test_a_map_with_more_sealed_cells_than_the_table_holds_is_heard_through_where_it_runs_out():
    level = parse_sketch("\n".join(["S#" + ".#" * 69, *["#" * 140, ".#" * 70] * 69]), "test")
    compiled_map = compile_map(level, load_rules("openarena"), Mode.DEATHMATCH)
    places = np.array([(128 * x + 32, 128 * y + 32, REST) for x in range(70) for y in range(70)])
    derived = derive(compiled_map, places)
    assert len(derived.rows) == 4096
    assert 0 < heard_pairs(compiled_map, derived, np.stack([places[1:], places[:-1]], axis=1)).mean() < 0.2
