"""What is done only to save time changes no result."""

import os
import subprocess
import sys
import tracemalloc
from dataclasses import replace

import pytest
import trimesh
from sandbox import HUNTER, LANE, baked_map_of, native_bot, spec_of, tree_bot

import evoarena
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.match.playing import match_of, play_match
from evoarena.sim.match.series import play_matches

# Between them, these maps have lifts, buttons, doors, water, pads, teleporters and patches.
PROGRAM = """
import sys, evoarena
from evoarena.compiled.kernels import SHORTCUTS
print(SHORTCUTS)
for place in ["openarena:oa_dm1", "openarena:oa_dm2", "openarena:oa_dm4", "openarena:wrackdm17", sys.argv[1]]:
    print(evoarena.play(["native", "human", "hunter"] * 2, map=place, matches=4).digest)
"""


def write_boulders(path):
    """A floor with three boulders of 5,120 small triangles each."""
    scene = trimesh.Scene(trimesh.creation.box((16, 1, 16)).apply_translation((0, -0.5, 0)))
    for x in (-4, 0, 4):
        scene.add_geometry(trimesh.creation.icosphere(4, 1.5).apply_translation((x, -x / 8 - 0.5, x)))
    for number, (x, z) in enumerate([(-6, 6), (6, -6), (6, 0), (-6, 0)]):
        scene.graph.update(f"spawn.{number}", matrix=trimesh.transformations.translation_matrix((x, 0, z)))
    scene.export(path)
    return path


@pytest.mark.slow
@pytest.mark.openarena
def test_real_maps_and_a_detailed_mesh_play_alike_without_any_shortcut(tmp_path):
    command = [sys.executable, "-c", PROGRAM, write_boulders(tmp_path / "boulders.glb")]
    (on, *quick), (off, *plain) = (
        subprocess.check_output(command, env=os.environ | {"EVOARENA_SHORTCUTS": value}, text=True).split()
        for value in "10"
    )
    assert (on, off, len(set(plain))) == ("True", "False", 5)
    assert quick == plain


def test_a_series_gives_what_its_matches_give_one_by_one():
    duel, lane = baked_map_of("duel"), baked_map_of(LANE, mode=Mode.CTF)
    bots = [HUNTER, native_bot(), evoarena.load_bot("human"), tree_bot("attackPlayer(enemy(), 1)")]
    specs = [spec_of(duel, [one, other], 1, 20) for one in bots for other in bots]
    specs += [replace(specs[1], **change) for change in ({"seed": 2}, {"seconds": 7.33}, {"log_size": 9})]
    specs += [match_of(duel, bots[:2], 1, 20, skill=Skill(aim=0.1)), replace(specs[0], score_limit=1)]
    specs.insert(3, match_of(lane, bots, 1, 20, team_size=2))
    for together, alone in zip(play_matches(specs), map(play_match, specs), strict=True):
        assert (together.digest, together.seconds) == (alone.digest, alone.seconds)
        assert together.tallies.tobytes() == alone.tallies.tobytes()
        assert len(together.events) == len(alone.events)


@pytest.mark.slow
def test_play_keeps_only_the_seed_of_each_match():
    def peak(matches):
        tracemalloc.start()
        evoarena.play(["hunter"] * 2, matches=matches, seconds=1, workers=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(70_000) - peak(30_000) < 24 * 40_000
