from dataclasses import replace

import numpy as np
import pytest
from bots.dodgers import turning
from sandbox import HALL, HUNTER, baked_map_of, native_bot, spec_of

import evoarena
from evoarena.sim.engine.probes import cast_rays
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match import recording
from evoarena.sim.match.playing import play_match


@pytest.mark.parametrize("stride", [1, 6])
@pytest.mark.parametrize(
    ("place", "rules", "mode"),
    [
        ("duel", "openarena", Mode.DEATHMATCH),
        ("joust", "ut2004", Mode.CTF),
        ("foundry", "openarena", Mode.TEAM),
    ],
)
def test_recording_does_not_change_a_match(place, rules, mode, stride):
    bots = [native_bot(), replace(evoarena.load_bot("flag-runner"), dodger=turning(40))]
    for seed, seconds in enumerate((0.05, 7.33, 45)):
        spec = spec_of(baked_map_of(place, rules, mode), bots, seed, seconds)
        assert recording.record(spec, stride).result.digest == play_match(spec).digest


def test_a_match_with_more_events_than_usual_keeps_them_all(monkeypatch):
    spec = spec_of(baked_map_of("duel"), [HUNTER] * 4, seconds=20)
    monkeypatch.setattr(recording, "USUAL_EVENTS", 0.1)
    events = recording.record(spec).result.events
    assert events.tolist() == play_match(replace(spec, log_size=10_000)).events.tolist()


def test_a_ray_ends_at_the_floor_or_at_its_own_end():
    scene, ends = baked_map_of(HALL).compiled_map.empty_scene(), np.array([[300, 100, -50], [300, 100, 60]])
    assert cast_rays(scene, np.array([100, 100, 50]), ends).fraction == pytest.approx([0.5, 1], abs=0.005)
