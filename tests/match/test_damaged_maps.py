"""Whatever passes the map checks must also be safe to bake and to play."""

import random
from dataclasses import replace

import numpy as np
import pytest
from sandbox import HUNTER, native_bot, spec_of

from evoarena import InputError
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import parse_sketch
from evoarena.sim.maps.level import Entity
from evoarena.sim.match.playing import play_match
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import load_rules

SKETCH = "D = func_door\nS.>>3E6~~.\n.RJ..1.j!T\nS.tDG2.B.S"
KEYS = ("origin", "angle", "angles", "speed", "height", "lip", "wait", "random", "count", "dmg", "gravity")
KEYS += ("model", "target", "targetname", "team", "spawnflags")
VALUES = ("0", "-1", "1e-9", "1e9", "-1e9", "x", "*1", "*2", "*900", "90 0 0", "160 96 8.001", "1e5 -1e5 1e5")


def damaged(level, rng):
    entities, sides, brushes = list(level.entities), level.sides.copy(), level.brushes.copy()
    for _ in range(rng.randint(1, 6)):
        index = rng.randrange(len(entities))
        entities[index] = Entity({**entities[index].keys, rng.choice(KEYS): rng.choice(VALUES)})
    for _ in range(rng.randint(0, 3)):
        sides["distance"][rng.randrange(len(sides))] += rng.choice([-1, 1]) * rng.choice([0.1, 30, 300])
        brushes["contents"][rng.randrange(len(brushes))] = rng.choice([1, 8, 32, 0x10000])
    return replace(level, entities=tuple(entities), sides=sides, brushes=brushes, source="damaged")


@pytest.mark.slow
def test_a_damaged_map_is_refused_or_plays_within_every_bound(tmp_path, monkeypatch):
    level, rules, rng, played = parse_sketch(SKETCH, "yard"), load_rules("openarena"), random.Random(1), 0
    play_match(spec_of(bake_map(level, rules, Mode.DEATHMATCH), [HUNTER]))
    monkeypatch.setenv("EVOARENA_CACHE", str(tmp_path))
    for _ in range(50):
        try:
            baked_map = bake_map(damaged(level, rng), rules, Mode.DEATHMATCH)
        except InputError:
            continue
        events = play_match(
            spec_of(baked_map, [HUNTER, native_bot()] * 2, seconds=30, log_size=10_000)
        ).events
        assert all(np.isfinite(events["position"][axis]).all() for axis in "xyz")
        played += 1
    assert played > 25
