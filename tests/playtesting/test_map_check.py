from dataclasses import replace

import pytest
from levels import block, lane, slab, thing
from maps.editor_support import box, line_of, world
from matplotlib import image

from evoarena import InputError, check_map

PAD = block("trigger_push", *slab(400, 464, 0, 8), target="top")
APEX = thing("target_position", 650, z=300, targetname="top")
PIT = [(0, 700), (700, 1024, -216, -200)]
ON_A_LEDGE = lane(
    thing("item_quad", 960, z=280), thing("item_health", 900, z=280), solids=[slab(800, 1024, 0, 256)]
)

# The kind and severity, the entity at fault, its x, and the rest of the map.
PLANTED = [
    ("in-wall", "error", thing("info_player_deathmatch", 600), 600, {"solids": [slab(500, 1024, 0, 300)]}),
    ("in-wall", "warning", thing("item_quad", 600), 600, {"solids": [slab(500, 1024, 0, 300)]}),
    ("deadly-spawn", "error", thing("info_player_deathmatch", 900), 900, {"floors": [(0, 700)]}),
    ("cut-off-spawn", "warning", thing("info_player_deathmatch", 900, z=-170), 900, {"floors": PIT}),
    ("unreachable-item", "warning", thing("item_quad", 900, z=500, spawnflags=1), 900, {}),
    ("unreachable-flag", "warning", thing("team_CTF_redflag", 900, z=500, spawnflags=1), 900, {}),
    ("no-target", "error", block("trigger_teleport", *slab(400, 464, 0, 64), target="gone"), 432, {}),
    ("no-target", "error", PAD, 432, {}),
    ("pad-misses", "warning", PAD + APEX, 432, {"floors": [(0, 500)]}),
    ("pad-misses", "warning", PAD + APEX, 432, {"solids": [slab(490, 1024, 0, 900)]}),
    ("never-appears", "note", thing("item_quad", 600, targetname="nobody"), 600, {}),
    ("not-simulated", "note", thing("shooter_rocket", 600), 600, {}),
    ("one-spawn", "warning", thing("info_player_deathmatch", 600), 600, {"spawns": []}),
]


@pytest.fixture
def checked(tmp_path):
    def check(text, answers=None, **options):
        (tmp_path / "a.map").write_text(text)
        if answers is not None:
            (tmp_path / "a.map.toml").write_bytes(answers.encode())
        found = check_map(tmp_path / "a.map", **options)
        return replace(
            found, problems=[one for one in found.problems if one.kind != "leak"]
        )  # a lane is open

    return check


def kinds(found):
    return [problem.kind for problem in found.problems]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "severity", "culprit", "x", "rest"), PLANTED, ids=[one[0] for one in PLANTED]
)
def test_a_planted_problem_is_found_with_its_place_and_line(checked, kind, severity, culprit, x, rest):
    text = lane(culprit, **rest)
    (problem,) = checked(text).problems
    assert (problem.kind, problem.severity, problem.line) == (kind, severity, line_of(text, culprit))
    assert problem.position[:2] == (x, 64)


def test_a_problem_in_a_sketch_names_its_letter_with_line_and_column(tmp_path):
    (tmp_path / "a.sketch").write_text("\n  #######\n  #S.S#Q#\n  #...#.#\n  #######\n")
    (problem,) = check_map(tmp_path / "a.sketch").problems
    assert (problem.kind, problem.line) == ("unreachable-item", 3)
    assert problem.message.startswith("'Q' in column 8: ")


def test_a_sound_map_has_no_problems(checked):
    assert checked(lane(PAD, APEX, thing("item_quad", 900))).problems == []


def test_a_pit_without_a_way_out_is_one_problem(checked):
    (problem,) = checked(lane(floors=PIT)).problems
    assert (problem.kind, problem.severity, round(problem.position[2])) == ("no-way-out", "warning", -200)


def test_a_pit_that_is_larger_than_the_floor_is_still_the_trap(checked):
    (problem,) = checked(lane(floors=[(0, 400), (400, 1024, -216, -200)])).problems
    assert round(problem.position[2]) == -200


def test_a_map_with_no_usable_spawn_point_is_still_checked_and_drawn(checked, tmp_path):
    found = checked(lane(floors=[], spawns=[500]), plan=tmp_path / "a.png")
    assert (kinds(found), (tmp_path / "a.png").exists()) == (["deadly-spawn"], True)


def test_a_link_answers_for_a_whole_ledge(checked):
    assert kinds(checked(ON_A_LEDGE)) == ["unreachable-item"] * 2
    found = checked(ON_A_LEDGE, "\ufeff[[Links]]\r\nstart = [700, 64, 0]\r\n\r\nEND = [830, 64, 256]\r\n")
    assert (found.problems, found.reachable_items) == ([], 0)


def test_a_link_out_of_a_pit_answers_for_it_and_one_into_it_does_not(checked):
    ends = "[900, 64, -200]", "[600, 64, 0]"
    assert kinds(checked(lane(floors=PIT), "[[links]]\nstart = {}\nend = {}".format(*ends))) == []
    assert kinds(checked(lane(floors=PIT), "[[links]]\nend = {}\nstart = {}".format(*ends))) == ["no-way-out"]


def test_a_link_into_the_void_is_a_problem(checked):
    assert kinds(checked(lane(), "[[links]]\nstart = [700, 64, 0]\nend = [5000, 0, 0]")) == ["bad-link"]


def test_accepting_hides_only_the_problem_at_that_place(checked):
    found = checked(ON_A_LEDGE, '[[accept]]\nkind = "unreachable-item"\nposition = [990, 64, 270]')
    assert ([problem.position[0] for problem in found.problems], found.accepted) == ([900], 1)
    found = checked(ON_A_LEDGE, '[[accept]]\nkind = "Unreachable-Item"\n[[accept]]\nkind = "in-wall"')
    assert (kinds(found), found.accepted) == (["no-match"], 2)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ('[[accept]]\nkind = "unreachable_item"', "line 2.*Did you mean 'unreachable-item'"),
        ("[[links]]\nstart = [1, 2, 3]", "links.0.end' is missing"),
        ("[mesh]\nscale = 2", "only for a mesh"),
        ("version = 2", "Upgrade"),
    ],
)
def test_a_mistake_in_the_answers_is_named(checked, answers, message):
    with pytest.raises(InputError, match=f"a.map.toml.*{message}"):
        checked(lane(), answers)


def room(side, height):
    shell = box((0, 0, -1), (side, side, 0)), box((0, 0, height), (side, side, height + 1))
    spawns = (thing("info_player_deathmatch", side * share, side / 2, height / 2) for share in (0.1, 0.9))
    return world(*shell) + "".join(spawns)


@pytest.mark.parametrize(("side", "height", "factor"), [(48, 5, 32), (400, 40, 4)])
def test_a_map_that_is_too_small_says_what_would_fit(checked, side, height, factor):
    (message,) = [one.message for one in checked(room(side, height)).problems if one.kind == "wrong-scale"]
    assert message.endswith(f"scaled by {factor}.")


def test_a_map_that_is_too_large_is_refused_with_what_would_fit(checked):
    with pytest.raises(InputError, match="scaled by 1/32"):
        checked(room(64_000, 6000))


@pytest.mark.slow
def test_the_plan_marks_errors_and_warnings(checked, tmp_path):
    def orange_and_red(text):
        checked(text, plan=tmp_path / "a.png")
        pixels = (image.imread(tmp_path / "a.png")[..., :3] * 255).round()
        return [(pixels == colour).all(axis=2).sum() for colour in ((230, 159, 0), (213, 94, 0))]

    warnings, errors = orange_and_red(lane(solids=[slab(-16, 1040, 1024, 1040)]))  # of the legend
    marked = orange_and_red(ON_A_LEDGE + thing("info_player_deathmatch", 900))
    assert (marked[0] > 1.5 * warnings, marked[1] > 1.5 * errors) == (True, True)


@pytest.mark.parametrize(
    ("name", "message"), [("a.jpg", "End its name with"), ("taken/a.svg", "cannot be written")]
)
def test_a_plan_that_cannot_be_made_is_refused(checked, tmp_path, name, message):
    (tmp_path / "taken").touch()
    with pytest.raises(InputError, match=message):
        checked(lane(), plan=tmp_path / name)
