"""A playtest says first what it did not play, and never passes what it did not seek."""

from pathlib import Path

import pytest
from cli.command_line import as_json, call

import evoarena

PLANTED = Path(__file__).parents[2] / "benchmarks/planted"
QUICK = ["--no-evolve", "--game-hours", "4"]
ROOM = "S.....B.....S\n..###...###..\n..###.A.###..\nS...........S\n"
FOREIGN = "V = weapon_vortex\nK = holdable_medkit\n" + ROOM + "..V...K...V..\n"


def box(low, high, first_texture="base/wall"):
    (x, y, z), (u, v, w) = low, high
    faces = [(low, (x, v, z), (x, y, w)), (low, (x, y, w), (u, y, z)), (low, (u, y, z), (x, v, z))]
    faces += [(high, (x, v, w), (u, v, z)), (high, (u, v, z), (u, y, w)), (high, (u, y, w), (x, v, w))]
    textures = [first_texture, *["base/wall"] * 5]
    lines = (
        " ".join("( {} {} {} )".format(*point) for point in face) + f" {texture} 0 0 0 1 1"
        for face, texture in zip(faces, textures, strict=True)
    )
    return "\n".join(["{", *lines, "}"])


def left_out_of(world="", entity=""):
    floor, spawn = (
        box((0, 0, -16), (512, 512, 0)),
        '"classname" "info_player_deathmatch"\n"origin" "64 64 24"',
    )
    blocks = [f'"classname" "worldspawn"\n{floor}\n{world}', spawn, *filter(None, [entity])]
    Path("a.map").write_text("".join(f"{{\n{block}\n}}\n" for block in blocks))
    return [(one.classname, one.count) for one in evoarena.check_map("a.map").left_out]


@pytest.mark.slow
def test_items_that_are_left_out_come_first_and_are_counted():
    Path("a.sketch").write_text(FOREIGN)
    text = call("playtest", "a.sketch", *QUICK, "--out", "run").stdout
    page, data = Path("run/report.html").read_text("utf-8"), as_json("resume", "run")
    assert text.startswith("Only part of a was tested.")
    assert text.index("2 of 5 items") < text.index("weapon_vortex (2)")
    assert page.index("weapon_vortex (2)") < page.index("<h2>Most worth knowing")
    assert "No findings" not in text + page
    assert next(iter(data)) == "left_out"
    for one in (data, as_json("map", "check", "a.sketch")):
        assert one["left_out"] == [
            {"class": "weapon_vortex", "count": 2},
            {"class": "holdable_medkit", "count": 1},
        ]
        assert (one["reachable_items"], one["items"]) == (2, 5)


WALL = (256, 0, 0), (272, 512, 128)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"entity": f'"classname" "func_geo"\n{box(*WALL)}'}, []),
        ({"world": box(*WALL, "special/skip")}, []),
        ({"entity": '"classname" "misc_teleporter"\n"origin" "128 128 24"'}, [("misc_teleporter", 1)]),
        ({"entity": '"classname" "misc_model"\n"spawnflags" "2"'}, [("misc_model", 1)]),
        ({"entity": f'"classname" "func_illusionary"\n{box(*WALL)}'}, []),
        ({"entity": '"classname" "target_speaker"'}, []),
    ],
)
def test_what_bears_on_play_is_listed_and_scenery_is_not(parts, expected):
    assert left_out_of(**parts) == expected


@pytest.mark.slow
def test_no_expectation_passes_on_part_of_a_map_until_the_designer_accepts_that():
    Path("a.sketch").write_text(FOREIGN)
    Path("e.toml").write_text('first_contact = "under 60 s"\nproblems = "none"')
    checks = as_json("playtest", "a.sketch", *QUICK, "--expect", "e.toml", code=1)["checks"]
    assert [one["verdict"] for one in checks] == ["undecided", "failed"]
    Path("a.sketch.toml").write_text('[[accept]]\nkind = "not-simulated"')
    accepted = as_json("playtest", "a.sketch", *QUICK, "--expect", "e.toml")
    assert (accepted["left_out"], accepted["items"]) == ([], 5)


@pytest.mark.slow
def test_no_findings_cannot_be_expected_while_exploits_are_not_sought():
    Path("e.toml").write_text('findings = "none"')
    result = evoarena.playtest(
        PLANTED / "side-repaired.sketch", mode="ctf", game_hours=40, evolve=False, expect="e.toml"
    )
    assert (result.findings, result.undecided) == ([], [])
    assert (result.checks[0].verdict, result.checks[0].message[:24]) == (
        "undecided",
        "Exploits were not sought",
    )


def test_the_shares_of_the_frags_add_up():
    result = evoarena.playtest("pitfall", game_hours=4, evolve=False)
    shares = [one.value for name, one in result.measures.items() if name.startswith("kills.")]
    assert sum(shares) < 0.95
    assert sum(shares) + result.measures["other_kills"].value == pytest.approx(1)
    assert "anything else" in result.report.read_text("utf-8")
