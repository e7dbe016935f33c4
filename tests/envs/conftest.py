import functools

import pytest

from evoarena.api.places import load_place
from evoarena.match.stage import Stage

_load_place, _stages = functools.cache(load_place), {}


def _stage(level, rules, mode):
    if (key := (id(level), id(rules), mode)) not in _stages:
        _stages[key] = Stage(level, rules, mode)
    return _stages[key]


@pytest.fixture(autouse=True)
def shared_stages(monkeypatch):
    """Making one takes longer than most of these tests."""
    monkeypatch.setattr("evoarena.envs.game.load_place", _load_place)
    monkeypatch.setattr("evoarena.envs.game.Stage", _stage)
