"""Our engine against the real one, given the same commands."""

import numpy as np
import pytest
from games.probes import RANGE_MAP, roam, shots, stretches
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
    found = shots(baked_map_of(RANGE_MAP), gap=50, pitch=0)
    assert len(found) == 11
    for weapon, (real, ours) in found.items():
        assert ours.by_victim == real.by_victim > 0 and abs(ours.by_shooter - real.by_shooter) <= 1, weapon
