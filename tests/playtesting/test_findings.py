"""Each detector, on a planted flaw. The budget is in game time, so these repeat exactly."""

import math
from pathlib import Path

import numpy as np
import pytest
from sandbox import baked_map_of

import evoarena
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.archive import random_genes
from evoarena.playtesting.styles import Repertoire
from evoarena.sim.engine.rulebook import Mode

PLANTED = Path(__file__).parents[2] / "benchmarks/planted"
CAUSES = {
    "side-advantage": "Blue is sooner at",
    "spawn-advantage": "the heavy armour",
    "spawn-killing": "in sight of 100% of the floor, and the map has 2 spawn points",
    "choke-point": "it holds the",
    "unused-area": "It holds no major item, and is a short cut for 0% of the trips",
    "flag-run": "teleporter",
}


def findings(name, hours=12, evolve=False, **options):
    return evoarena.playtest(PLANTED / f"{name}.sketch", game_hours=hours, evolve=evolve, **options).findings


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "kind", "place", "within", "options"),
    [
        ("side", "side-advantage", (3120, 624), 100, {"mode": "ctf"}),
        ("closet", "spawn-advantage", (120, 1240), 50, {}),
        ("pen", "spawn-killing", (360, 520), 200, {"evolve": True, "hours": 40}),
        ("door", "choke-point", (1320, 680), 300, {"hours": 30}),
        ("wing", "unused-area", (1080, 280), 300, {}),
        ("run", "flag-run", (1120, 416), 1000, {"mode": "ctf", "evolve": True, "hours": 25}),
    ],
)
def test_a_planted_flaw_is_found_at_its_place_with_its_cause(name, kind, place, within, options):
    alike = (one for one in findings(name, **options) if one.kind == kind)
    found = min(alike, key=lambda one: math.dist(one.position[:2], place))
    assert math.dist(found.position[:2], place) < within
    assert CAUSES[kind] in found.cause


@pytest.mark.slow
def test_a_camping_spot_is_found_with_what_feeds_it():
    (spot,) = (one for one in findings("niche", 160, evolve=True) if one.kind == "camping-spot")
    assert (spot.place, spot.position[:2]) == ("the mega health", (1080, 120))
    assert "the mega health (back after 1 s)" in spot.cause
    assert "go to HEALTH_MEGA_1" in spot.bot.read_text()


@pytest.mark.slow
def test_a_long_sight_line_is_found_on_the_walkway_along_the_chasm():
    """It is the only way from end to end, so players come at each other along it."""
    Path("snipers.toml").write_text('extends = "openarena"\nweapons.railgun.spawn_ammo = 50')
    (one,) = (one for one in findings("hall", 30, rules="snipers.toml") if one.kind == "long-sight-line")
    column, row = np.array(one.position[:2]) // 176
    assert row == 7
    assert 9 <= column <= 29


@pytest.mark.slow
def test_a_weapon_that_is_too_strong_is_found_after_counters_fail():
    rules = PLANTED / "strong-lightning.toml"
    first = findings("court", 50, evolve=True, rules=rules)[0]
    assert (first.kind, first.severity) == ("dominant-weapon", "error")
    assert "lightning gun" in first.message
    assert "counters" in first.message


@pytest.mark.slow
def test_native_alone_sees_nothing_wrong_with_the_campers_niche():
    assert [one for one in findings("niche") if math.dist(one.position[:2], (1080, 120)) < 400] == []


@pytest.mark.slow
def test_a_finding_says_at_which_other_aim_it_vanishes():
    """With a railgun that kills at once, respawning in an open room is deadly unless players aim badly."""
    Path("room.sketch").write_text("cell = 200\nS.......S\n.........\n.........\nS.......S")
    Path("rail.toml").write_text('extends = "openarena"\nweapons.railgun = { spawn_ammo = 50, damage = 200 }')
    given = {"rules": "rail.toml", "game_hours": 4, "evolve": False}
    first = evoarena.playtest("room.sketch", aim=0.3, **given).findings[0]
    assert (first.kind, first.vanishes_at) == ("spawn-killing", [0.0])
    assert first.evidence.endswith("It vanishes at an aim of 0.")
    assert evoarena.playtest("room.sketch", aim=0, **given).measures["spawn_kills"].value < first.limit


def test_a_fall_does_not_vanish_at_any_aim():
    first = evoarena.playtest("pitfall", game_hours=4, evolve=False).findings[0]
    assert (first.kind, first.vanishes_at) == ("deadly-fall", [])


@pytest.mark.slow
def test_a_mirrored_flag_map_has_no_findings():
    assert findings("side-repaired", 25, mode="ctf") == []


def far_findings(lane):
    """A winding corridor of 10 lengths, whose first and last cells are given."""
    rows = [row for turn in ("#" * 29 + ".", "." + "#" * 29) * 5 for row in ("." * 30, turn)][:-1]
    rows[0], rows[-1] = lane[0].ljust(30, "."), lane[1].ljust(30, ".")
    Path("far.sketch").write_text("cell = 96\n" + "\n".join(rows))
    return evoarena.playtest("far.sketch", game_hours=12, evolve=False).findings


@pytest.mark.slow
def test_an_item_that_is_too_far_to_fetch_is_found():
    (unused,) = (one for one in far_findings(["S.A.B.S", "Q"]) if one.kind == "unused-item")
    assert unused.position[:2] == (48, 48)


@pytest.mark.slow
def test_spawn_points_that_are_too_far_apart_are_found():
    found = next(one for one in far_findings(["S", "S"]) if one.kind == "slow-contact")
    assert (found.low > 30, found.place) == (True, "the whole map")


def test_the_layout_has_travel_times_and_the_spawn_points_in_sight():
    layout = AnalysedMap(
        baked_map_of("S.........A\n.##########\nS##########\n.##########\n..S########"), 2
    ).layout
    assert layout.spawns_in_sight == [(0, 1)]
    (times,) = layout.trips.values()
    assert times == pytest.approx(np.array([10, 12, 16]) * 64 / 320, rel=0.1)


@pytest.mark.slow
@pytest.mark.parametrize(
    "place", [("duel",), ("S...S",), ("duel", "modern"), ("ramparts", "openarena", Mode.CTF)]
)
def test_any_genes_make_a_bot_that_fits_the_map(place):
    playtest_map = AnalysedMap(baked_map_of.__wrapped__(*place), 2)
    repertoire = Repertoire.of(playtest_map)
    genes = np.vstack([random_genes(np.random.default_rng(1), 150), repertoire.planned()])
    genes[:2] = [[0], [1]]
    styles = [repertoire.style(one) for one in genes]
    playtest_map.baked_map.prepare_for(one.player.bot(playtest_map) for one in styles)
    assert len({one.player for one in styles}) > 20
