import tomllib

import numpy as np
import pytest
from maps.editor_support import box, entity, world

import evoarena
from evoarena.contests.maps import map_names


def room(low, high):
    """The six slabs around a space."""
    for axis in range(3):
        for near, far in ((low[axis] - 16, low[axis]), (high[axis], high[axis] + 16)):
            a, b = [x - 16 for x in low], [x + 16 for x in high]
            a[axis], b[axis] = near, far
            yield box(a, b)


HALL = world(*room((0, 0, 0), (1024, 768, 256)), *room((2000, 0, 0), (2256, 256, 256)))
FLOOR = "v 0 2 0\nv 30 2 0\nv 30 2 20\nv 0 2 20\nf 1 4 3 2\n"


def guesses(path):
    return tomllib.loads(path.with_name(f"{path.name}.toml").read_text(encoding="utf-8-sig"))["entities"]


@pytest.fixture
def hall(tmp_path):
    (tmp_path / "hall.map").write_text(HALL)
    return tmp_path / "hall.map"


def test_markers_go_inside_the_largest_room_and_not_on_its_roof(hall):
    found = evoarena.check_map(hall)
    assert found.spawns >= 4
    assert found.reachable_items == found.items >= 8
    (warning,) = found.problems
    assert (warning.kind, warning.severity) == ("guessed", "warning")
    assert "hall.map.toml" in warning.message
    positions = np.array([one["position"] for one in guesses(hall)])
    assert (positions > (16, 16, -1)).all()
    assert (positions < (1008, 752, 1)).all()
    assert len(np.unique(positions, axis=0)) == len(positions)
    assert evoarena.check_map(hall) == found


def test_a_mesh_s_guesses_are_in_its_own_coordinates_and_can_be_played(tmp_path):
    (path := tmp_path / "yard.obj").write_text(FLOOR)
    assert (
        sum(one.frags for one in evoarena.play(["native"] * 2, map=path, matches=1, seconds=60).players) > 0
    )
    positions = np.array([one["position"] for one in guesses(path)])
    assert positions[:, 1] == pytest.approx(2, abs=0.02)
    assert ((positions[:, ::2] > 0) & (positions[:, ::2] < (30, 20))).all()


def test_edits_of_the_guesses_count_and_are_kept(hall):
    evoarena.check_map(hall)
    side = hall.with_name("hall.map.toml")
    side.write_text(edited := side.read_text().replace("weapon_railgun", "weapon_bfg"))
    assert "WEAPON_BFG_1" in map_names(hall, None, "deathmatch")
    assert side.read_text() == edited


def test_guesses_give_way_to_the_map_s_own_spawn_points(hall):
    evoarena.check_map(hall)
    hall.write_text(HALL + entity("info_player_deathmatch", origin="64 64 24"))
    found = evoarena.check_map(hall)
    assert (found.spawns, found.items) == (1, 0)


def test_a_map_s_own_items_choose_the_area_and_get_no_company(hall):
    hall.write_text(HALL + entity("item_quad", origin="2100 100 24"))
    found = evoarena.check_map(hall)
    assert (found.reachable_items, found.items) == (1, 1)


def test_what_the_side_file_had_stays_as_it_was(hall):
    before = "\ufeff# caf\u00e9\r\ndialect = 'quake1'\r\n".encode()
    hall.with_name("hall.map.toml").write_bytes(before)
    assert evoarena.check_map(hall).dialect == "quake1"
    assert hall.with_name("hall.map.toml").read_bytes().startswith(before)
    assert guesses(hall)


def test_a_map_without_a_floor_is_refused(tmp_path):
    (tmp_path / "post.map").write_text(world(box((0, 0, 0), (16, 16, 512))))
    with pytest.raises(evoarena.InputError, match="no spawn point, and no floor"):
        evoarena.check_map(tmp_path / "post.map")


def test_unedited_guesses_follow_the_map_and_come_back_after_they_are_deleted(hall):
    evoarena.check_map(hall)
    hall.write_text(world(*room((4000, 0, 0), (5024, 768, 256))))
    assert [one.kind for one in evoarena.check_map(hall).problems] == ["guessed"]
    assert min(one["position"][0] for one in guesses(hall)) > 4000
    side = hall.with_name("hall.map.toml")
    side.write_text(side.read_text().partition("[[")[0])
    evoarena.check_map(hall)
    assert len(guesses(hall)) > 10


def test_markers_keep_off_the_tops_of_the_walls_of_an_open_maze(hall):
    walls = [box((x, 0, 0), (x + 16, 384, 96)) for x in (0, 368)]
    walls += [box((0, y, 0), (384, y + 16, 96)) for y in (0, 368)]
    walls += [box((x, 384, 0), (x + 16, 2000, 96)) for x in (0, 368)]
    hall.write_text(world(box((0, 0, -16), (384, 384, 0)), *walls))
    evoarena.check_map(hall)
    assert max(one["position"][2] for one in guesses(hall)) < 1
