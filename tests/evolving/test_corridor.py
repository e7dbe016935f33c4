import math

import numpy as np
import pytest
from bots.dodgers import network, turning
from pytest import approx
from sandbox import baked_map_of

from evoarena import InputError
from evoarena.evolving.experiment import load_experiment
from evoarena.evolving.kinds.dodger.corridor import Corridor, CorridorSettings
from evoarena.sim.bots.skill import Skill

WAY = 116 * 51.2


def corridor(place="corridor", **settings):
    return Corridor(baked_map_of(place, "ut2004"), CorridorSettings(**settings), Skill())


def means(dodger, trials=20, **settings):
    track = corridor(**settings)
    return {name: row.mean() for name, row in track.statistics(track.counts(dodger, range(trials))).items()}


def test_unmolested_a_straight_runner_covers_95_percent_at_full_speed():
    track = corridor(weapon="bio_rifle", period=60)
    runs = track.statistics(track.counts(None, range(10)))
    unhurt = {name: row[runs["damage_taken"] == 0].mean() for name, row in runs.items()}
    assert unhurt["seconds"] == approx(0.95 * WAY / 440, abs=0.35)
    assert (unhurt["win"], unhurt["progress"], unhurt["health_left"]) == (1, 1, 1)
    assert (unhurt["wall_hits"], unhurt["turning"], unhurt["hugging"]) == (0, 0, 0)
    assert 0.97 < unhurt["pace"] < 1


def test_rockets_kill_whoever_runs_straight_and_the_sidestep_mostly_gets_through():
    straight = means(None)
    assert (straight["win"], straight["deaths"], straight["damage_taken"], straight["health_left"]) == (
        0,
        1,
        100,
        0,
    )
    assert means("sidestep", trials=100)["win"] > 0.6


def test_a_bot_that_stands_takes_the_second_rocket_one_period_after_the_first():
    flight = WAY / 1350
    for period in (2, 5):
        track = corridor(period=period)
        seconds = track.counts(turning(179.9), range(40))["ms"] / 1000
        assert flight + period - 0.2 < seconds.min() < seconds.max() < flight + 2 * period + 0.3
        assert np.ptp(seconds) > period / 2


def test_running_along_a_wall_counts_a_hit_each_half_second_until_time_is_up():
    found = means(turning(60), seconds=3)
    assert (found["seconds"], found["win"]) == (3, 0)
    assert 5 <= found["wall_hits"] <= 6 and found["hugging"] > 0.8 and 85 < found["offset"] < 103


def test_evasion_is_positive_for_a_network_that_steers_off_the_trajectory():
    assert (
        means(network(missile_offset=1))["evasion"] > 0.3 > 0 > means(network(missile_offset=-1))["evasion"]
    )


def test_a_trial_depends_on_its_seed_alone():
    track, dodger = corridor(), network(missile_offset=0.3, impact_time=-0.1)
    together = track.counts(dodger, [1, 2, 3])
    track.counts("sidestep", [9])
    assert track.counts(dodger, [3]).tobytes() == together[2:].tobytes() != together[:1].tobytes()
    assert len(track.trail(dodger, 3)) == math.ceil(together["ms"][2] / 100)


def test_the_thesis_s_formulas():
    values = {"progress": [0.5, 0], "wall_hits": [5, 0], "health_left": [0.2, 1], "pace": [0.4, 0]}
    arrays = {name: np.array(row, float) for name, row in values.items()}
    plain, smooth = (load_experiment(f"kadlec-dodge-{n}", {}).plan.fitness(arrays) for n in (1, 4))
    assert plain == approx([(1.5 + 0.5 + 0.2) / 5, 2 / 5])
    assert smooth == approx([(0.5 + 0.4 + 1 - 2 * math.atan(2) / math.pi + 0.2) / 4, 1 / 4])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"place": "training"}, "training: .* must see each other"),
        ({"weapon": "minigun"}, "no weapon 'minigun'"),
    ],
)
def test_what_is_no_corridor_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        corridor(**arguments)
