import functools

import pytest

from evoarena.contests.maps import load_place
from evoarena.sim.match.preparing import bake_map

_load_place, _baked_maps = functools.cache(load_place), {}


def _baked_map(level, rules, mode):
    if (key := (id(level), id(rules), mode)) not in _baked_maps:
        _baked_maps[key] = bake_map(level, rules, mode)
    return _baked_maps[key]


@pytest.fixture(autouse=True)
def shared_baked_maps(monkeypatch):
    """Making one takes longer than most of these tests."""
    monkeypatch.setattr("evoarena.contests.conditions.load_place", _load_place)
    monkeypatch.setattr("evoarena.contests.conditions.bake_map", _baked_map)
