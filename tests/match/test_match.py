import hashlib
import itertools
import os
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sandbox import HUNTER, LANE, baked_map_of, native_bot, spec_of, tree_bot

from evoarena.common.statistics import score_of
from evoarena.compiled.records import as_numpy
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import EventKind
from evoarena.sim.match.playing import Entrant, Match, MatchSpec, play_match
from evoarena.sim.match.statistics import statistics_of

TREE = tree_bot(
    "sequentialArbiter(attackPlayer(enemy(), spike(seeAnyEnemy())), wanderAround(sin(time()) + 2))"
)
YARD = "S.>>3E6~~.\n.RJ..1.j!T\nS.t.G2.B.S"


def yard_digest():
    return play_match(spec_of(baked_map_of(YARD), [HUNTER, TREE, HUNTER], seed=7, seconds=40)).digest.hex()


def test_the_engine_plays_as_it_did():
    """Any change to the physics, the bots or the graph shows here. If it is meant, put in the new digest."""
    assert yard_digest()[:16] == "5e865c944f767114"


def test_native_and_the_flags_play_as_they_did():
    entrants = tuple(Entrant(native_bot(0.5), seat // 3, Skill()) for seat in range(6))
    digests = [
        play_match(MatchSpec(baked_map_of(place, mode=mode), entrants, 7, 60)).digest.hex()[:16]
        for place, mode in ((YARD, Mode.TEAM), (LANE, Mode.CTF))
    ]
    assert digests == ["62f6f560575c7104", "c579d3fb7cef7dec"]


@pytest.mark.slow
def test_plain_python_bakes_and_plays_bit_for_bit_as_machine_code_does(tmp_path):
    program = """
import os, sys
from sandbox import *
from evoarena.sim.match.playing import play_match
bots = [native_bot(), tree_bot("holdPlace(flag(ENEMY), timeUntil(bestArmor()))")]
print(play_match(spec_of(baked_map_of(FLAG_LEGEND + "UF.a.fu", mode=Mode.CTF), bots, 3, 10)).digest)
for empty in sys.argv[1:]:
    os.environ["EVOARENA_CACHE"] = empty
bots = [HUNTER, tree_bot("attackPlayer(enemy(), sin(time()))")]
print(play_match(spec_of(baked_map_of("SR1"), bots, 3, 20)).digest)
"""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    interpreted = environment | {"NUMBA_DISABLE_JIT": "1"}
    compiled = subprocess.check_output([sys.executable, "-c", program], env=environment)
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path], env=interpreted) == compiled
    assert [path.name for path in tmp_path.iterdir()] == ["graphs"]


def test_stopping_at_any_tick_and_logging_change_nothing_but_the_seed_does():
    spec, rng = spec_of(baked_map_of("duel"), [HUNTER, TREE, HUNTER]), random.Random(1)
    match = Match(replace(spec, log_size=50))
    while match.advance(rng.randint(0, 7)):
        pass
    assert match.result().digest == play_match(spec).digest != play_match(replace(spec, seed=2)).digest


def test_playing_leaves_the_arena_the_graph_and_the_rules_untouched():
    baked_map = baked_map_of(YARD)
    arena, graph, rules = baked_map.arena, baked_map.navigation.graph, baked_map.rulebook
    arrays = [
        arena.sides,
        arena.shapes,
        arena.movers,
        arena.triggers,
        arena.items,
        arena.spawns,
        arena.for_boxes.listed,
    ]
    arrays += [graph.nodes, graph.links, graph.landmarks, graph.nearest, rules.weapons, rules.item_types]

    def contents():
        return hashlib.sha256(b"".join(as_numpy(array).tobytes() for array in arrays)).digest()

    before = contents()
    assert play_match(spec_of(baked_map, [HUNTER] * 8)).tallies["frags"].sum() > 0
    assert contents() == before


def test_statistics_agree_with_the_events():
    spec = spec_of(baked_map_of("duel"), [HUNTER] * 4, log_size=100_000)
    result = play_match(spec)
    deaths, hits = (
        result.events[result.events["kind"] == kind] for kind in (EventKind.DEATH, EventKind.DAMAGE)
    )
    for who in range(4):
        counted = statistics_of(who, spec, result)
        assert counted["deaths"] == (deaths["subject"] == who).sum() > 0
        assert counted["frags"] == ((deaths["actor"] == who) & (deaths["subject"] != who)).sum()
        assert counted["damage_taken"] == hits["amount"][hits["subject"] == who].sum()
        assert counted["lead"] == counted["score"] - np.delete(result.tallies["score"], who).max()


def test_a_score_limit_ends_a_match():
    result = play_match(spec_of(baked_map_of("duel"), [HUNTER] * 2, seconds=600, score_limit=3))
    assert result.tallies["score"].max() == 3
    assert result.seconds < 600


def test_sixteen_players_on_one_spawn_point_all_get_to_play():
    result = play_match(
        spec_of(baked_map_of("S.......\n" + "........\n" * 5), [HUNTER] * 16, log_size=100_000)
    )
    assert (result.tallies["deaths"] > 0).all()
    assert result.tallies["kills"][:, -1].sum() < 10  # telefrags


def test_a_player_who_stands_on_the_only_spawn_point_cannot_keep_another_out():
    for seats in itertools.permutations([tree_bot("stay(1)"), HUNTER]):
        assert play_match(spec_of(baked_map_of("S......"), seats)).tallies["frags"][seats.index(HUNTER)] > 2


@pytest.mark.slow
def test_neither_seat_has_an_edge():
    baked_map = baked_map_of("duel")
    frags = sum(
        play_match(spec_of(baked_map, [HUNTER] * 2, seed, 30)).tallies["frags"] for seed in range(1000)
    )
    assert abs(frags[0] - frags[1]) < 4 * np.sqrt(frags.sum())


@pytest.mark.parametrize(
    ("count", "win", "draw"), [(10, 0.5, 0), (20, 0.95, 0), (40, 0.1, 0.8), (400, 0.6, 0.15)]
)
def test_the_interval_covers_the_true_score_19_times_in_20(count, win, draw):
    samples = np.random.default_rng(1).choice([1, 0.5, 0], (2000, count), p=[win, draw, 1 - win - draw])
    scores = [score_of(sample.tolist()) for sample in samples]
    assert np.mean([score.low <= win + draw / 2 <= score.high for score in scores]) > 0.935
    assert np.mean([score.high - score.low for score in scores]) < 2 / np.sqrt(count)
