import pytest
from sandbox import BLUE, FLAG_LEGEND, HUNTER, LANE, RED, baked_map_of, cell, flag_box

import evoarena
from evoarena import InputError
from evoarena.compiled.vectors import Vec, distance
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.damage import kill
from evoarena.sim.engine.rulebook import FlagState, Mode
from evoarena.sim.engine.world import Cause, EventKind
from evoarena.sim.match.playing import Entrant, Match, MatchSpec
from evoarena.sim.match.statistics import statistics_of

AWAY, MIDDLE = cell(20, 0), cell(20, 4)


def visit(box, who, place):
    box.body(who).position = place
    box.advance(1)


def states(box):
    return [FlagState(box.world.flags[team].state).name for team in (0, 1)]


def dropped_by_red(rules="openarena"):
    box = flag_box(BLUE, AWAY, rules=rules)
    box.advance(1)
    visit(box, 0, MIDDLE)
    kill(box.world, 0, 1, Cause.TELEFRAG)
    return box


@pytest.mark.parametrize(("rules", "points"), [("openarena", 5), ("ut2004", 15)])
def test_bringing_the_enemy_s_flag_to_the_own_captures_it(rules, points):
    box = flag_box(RED, AWAY, rules=rules)
    box.advance(1)
    assert states(box) == ["HOME", "HOME"]
    visit(box, 0, BLUE)
    assert (states(box), box.world.flags[1].carrier) == (["HOME", "HELD"], 0)
    visit(box, 0, RED)
    tally = box.world.tallies[0]
    assert (states(box), tally.captures, tally.flag_takes, tally.score) == (["HOME", "HOME"], 1, 1, points)


def test_nothing_is_captured_while_the_own_flag_is_away():
    box = flag_box(BLUE, RED)
    box.advance(1)
    visit(box, 1, AWAY)
    visit(box, 0, RED)
    assert (states(box), box.world.tallies[0].captures) == (["HELD", "HELD"], 0)


def test_a_dead_carrier_drops_the_flag_and_its_team_s_touch_returns_it():
    box = dropped_by_red()
    assert states(box) == ["HOME", "DROPPED"]
    assert distance(box.world.flags[1].position, MIDDLE) < 16
    visit(box, 1, MIDDLE)
    tally = box.world.tallies[1]
    assert (states(box), tally.flag_returns, tally.score) == (["HOME", "HOME"], 1, 1 + 2 + 1)


def test_a_dropped_flag_can_be_taken_again():
    box = dropped_by_red()
    box.advance(40)
    visit(box, 0, MIDDLE)
    assert (states(box), box.world.tallies[0].flag_takes) == (["HOME", "HELD"], 2)


@pytest.mark.parametrize(("rules", "seconds"), [("openarena", 30), ("ut2004", 25)])
def test_a_dropped_flag_goes_home_in_time_and_nobody_is_credited(rules, seconds):
    box = dropped_by_red(rules)
    box.advance(20 * seconds - 1)
    assert states(box) == ["HOME", "DROPPED"]
    box.advance(1)
    assert (states(box), box.result().tallies["flag_returns"].sum()) == (["HOME", "HOME"], 0)


@pytest.mark.parametrize("hazard", ["_", "!"])
def test_a_flag_that_falls_into_a_pit_or_lava_goes_home_at_once(hazard):
    box = flag_box(BLUE, RED + Vec(0, 128, 0), place=LANE.replace("." * 40, "." * 20 + hazard + "." * 19, 1))
    box.advance(1)
    visit(box, 0, cell(20, 3, z=20))
    kill(box.world, 0, 1, Cause.TELEFRAG)
    assert states(box) == ["HOME", "HOME"]


@pytest.mark.parametrize(("offset", "taken"), [(72, True), (74, False)])
def test_a_ut2004_flag_is_touched_from_its_radius_and_the_player_s(offset, taken):
    box = flag_box(BLUE + Vec(offset, 0, 0), AWAY, rules="ut2004")
    box.advance(1)
    assert (states(box)[1] == "HELD") == taken


def test_taking_a_flag_ends_spawn_protection():
    box = flag_box(BLUE, AWAY)
    box.advance(1)
    assert box.world.players[0].protected_until < box.world.time < box.world.players[1].protected_until


def test_only_captures_decide_and_the_statistics_share_those_against():
    box = flag_box(BLUE, cell(4, 4), AWAY, MIDDLE, teams=(0, 0, 1, 1))
    box.advance(1)
    visit(box, 0, RED)
    for _ in range(9):
        box.world.tallies[2].score += 1
    box.advance(58)
    red, blue = (statistics_of(who, box._spec, box.result()) for who in (1, 2))
    assert (red["win"], red["lead"], red["captures"], red["guarding_seconds"]) == (1, 1, 0, 3)
    assert (blue["win"], blue["captures_against"], blue["guarding_seconds"]) == (0, 0.5, 0)


def test_a_team_begins_on_its_player_spots_and_returns_on_its_spawn_spots():
    place = "Y = team_ctf_redplayer\n" + LANE.replace("." * 40, "." * 10 + "Y" + "." * 9 + "S" + "." * 19, 1)
    entrants = tuple(Entrant(None, team, Skill()) for team in (0, 1))
    match = Match(MatchSpec(baked_map_of(place, mode=Mode.CTF), entrants, 1, 60, log_size=100))
    match.advance(1)
    for who in (0, 1):
        kill(match.world, who, who, Cause.TELEFRAG)
    match.advance(40)
    events = match.result().events
    columns = sorted(
        zip(
            *(events[events["kind"] == EventKind.SPAWN][k].tolist() for k in ("time", "actor", "position")),
            strict=True,
        )
    )
    assert [position[0] // 64 for *_, position in columns] == [10, 20, 0, 39]


def test_the_settings_for_team_deathmatch_do_not_hold_with_flags():
    team, flags = (baked_map_of(LANE, mode=mode).compiled_map for mode in (Mode.TEAM, Mode.CTF))
    gun = list(team.rules.weapons).index("machinegun")
    assert [compiled_map.rulebook.weapons[gun].damage for compiled_map in (team, flags)] == [5, 7]
    assert baked_map_of(LANE, "ut2004", Mode.CTF).compiled_map.rulebook.weapons_stay


@pytest.mark.parametrize(
    ("grid", "message"),
    [
        ("U..F...u", "has no blue flag"),
        ("U..F...f", "blue team has nowhere to spawn"),
        ("U..F...u...#f", r"at \(800 32 15\).*no route to the blue flag"),
    ],
)
def test_a_map_on_which_nobody_can_capture_is_refused(tmp_path, grid, message):
    (path := tmp_path / "a.sketch").write_text(FLAG_LEGEND + grid)
    with pytest.raises(InputError, match=message):
        evoarena.play([HUNTER] * 2, map=path, mode="ctf")


def test_map_check_reports_an_unreachable_flag_in_any_mode(tmp_path):
    (path := tmp_path / "a.sketch").write_text(FLAG_LEGEND + "U..F...u...#f")
    problem = evoarena.check_map(path).problems[0]
    assert (problem.kind, problem.severity) == ("unreachable-flag", "warning")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "rules", "size"),
    [
        *(("joust", rules, 1) for rules in ("openarena", "ut2004")),
        *(("ramparts", rules, 8) for rules in ("openarena", "ut2004")),
        pytest.param("openarena:oa_ctf4ish", "openarena", 3, marks=pytest.mark.openarena),
    ],
)
def test_bots_capture_flags_on_each_kind_of_map(name, rules, size):
    bots = ["native"] * size + ["flag-runner"] * size
    players = evoarena.play(bots, map=name, rules=rules, mode="ctf", matches=4, seconds=240).players
    assert sum(player.captures for player in players[:size]) > 0
