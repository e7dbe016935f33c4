"""Our engine against the real one, given the same commands."""

import numpy as np
import pytest
from games.probes import RANGE_MAP, Aim, roam, shots, stretches
from sandbox import baked_map_of

pytestmark = pytest.mark.openarena


@pytest.mark.slow
def test_a_second_of_any_movement_ends_where_the_games_does():
    baked_map = baked_map_of("openarena:wrackdm17")
    found = list(stretches(baked_map, roam(baked_map, 120)))
    for kind in ("running", "stairs", "jumping", "pads"):
        errors = [one.error for one in found if one.kind == kind]
        assert errors and np.percentile(errors, 80) < 0.01, kind


@pytest.mark.slow
def test_the_comparison_would_notice_other_physics(tmp_path):
    (path := tmp_path / "slow.toml").write_text('extends = "openarena"\n[movement]\nfriction = 7\n')
    baked_map = baked_map_of("openarena:oa_dm4", str(path))
    assert np.median([one.error for one in stretches(baked_map, roam(baked_map, 20))]) > 1


def test_a_direct_hit_does_the_same_damage_with_every_weapon():
    baked_map = baked_map_of(RANGE_MAP)
    found = list(shots(baked_map, [Aim(50, 0, 0)], baked_map.rules.weapons))
    assert len(found) == 11
    for weapon, real, ours in found:
        assert ours.by_victim == real.by_victim > 0 and ours.by_shooter == real.by_shooter, weapon


@pytest.mark.slow
def test_splash_does_the_same_damage_to_the_point():
    aims = [Aim(120, 35, 0), Aim(-90, 50, 160), Aim(70, 80, -40)]
    found = list(shots(baked_map_of(RANGE_MAP), aims, ["rocket_launcher", "grenade_launcher", "bfg"]))
    assert [ours[:2] for _, _, ours in found] == [real[:2] for _, real, _ in found]
    assert sum(real.by_victim > 0 for _, real, _ in found) >= 6


@pytest.mark.slow
def test_hardly_a_second_ends_half_a_unit_off_among_water_lifts_and_doors():
    baked_maps = [baked_map_of(f"openarena:{name}") for name in ("oa_dm3", "oa_dm5")]
    errors = [one.error for baked_map in baked_maps for one in stretches(baked_map, roam(baked_map, 300))]
    assert np.mean(np.array(errors) > 0.5) < 0.01
