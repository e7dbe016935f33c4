"""The study of how a map plays. Distances are in cells of 64 units, which take 0.2 s each."""

import re
from dataclasses import fields

import numpy as np
import pytest
from sandbox import FLAG_LEGEND, baked_map_of

from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.falls import Way, fall_of
from evoarena.playtesting.lineup import Lineup, PlaytestBot, play_tracked
from evoarena.playtesting.match_log import Log, logged
from evoarena.playtesting.outcome import Insight
from evoarena.playtesting.playtester import EVEN, ORDINARY, Journal, Playtester
from evoarena.playtesting.study import flag_routes, item_control, item_routes, openings, pace, topics_of
from evoarena.playtesting.study.matches import StudiedMatches
from evoarena.playtesting.study.reference import INTENDED, range_of, with_range
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import Cause, EventKind

RING = "S....A....S\n.#########.\n.#########.\n.....M....."
TWO_LANES = FLAG_LEGEND + "\n".join(
    [
        "U........R........u",
        *["..###############.."] * 2,
        "F.###############.f",
        *["..###############.."] * 5,
        ".........X.........",
    ]
)


def analysed(text, mode=Mode.DEATHMATCH, players=2):
    return AnalysedMap(baked_map_of(text, mode=mode), players)


def played(playtest_map, trial, count):
    playtester = Playtester(playtest_map, Journal(None, 1, True, None), None, 1, 0.5)
    return Log.joined(logged(playtest_map, (playtester.lineup(trial, at), at)) for at in range(count))


def duels(stories):
    """A log of duels. (time, seat, item) is a pickup, and (time, seat, None) a frag by that seat."""
    events = np.array(
        [
            (at, time, seat, -1 if item is None else item)
            for at, story in enumerate(stories)
            for time, seat, item in story
        ],
        float,
    )
    frags, pickups = events[events[:, 3] < 0].T, events[events[:, 3] >= 0].T
    ones, count = np.ones(frags.shape[1]), len(stories)
    given = {"match": frags[0], "time": frags[1], "actor": frags[2], "subject": 1 - frags[2], "is_frag": ones}
    given |= {
        "points": ones,
        "is_capture": 0 * ones,
        "teams": np.tile([0, 1], (count, 1)),
        "taken": np.ones((count, 2)),
    }
    given |= {"variant": np.zeros(count), "seconds": np.full(count, 90.0)}
    given |= dict(zip(["pickup_match", "pickup_time", "pickup_seat", "pickup_item"], pickups, strict=True))
    return Log(**{one.name: given.get(one.name, np.zeros(0)) for one in fields(Log)})


def test_opponents_meet_halfway_and_see_each_other_from_the_corners():
    topic = openings.of_map(analysed("S" + "#" * 19 + "S\n" + ("." + "#" * 19 + ".\n") * 4 + "." * 21))
    assert topic.figures == pytest.approx({"first_meeting": 2.9, "first_sight": 0.95}, abs=0.15)
    assert topic.insights[0].extent.centres[0][0] == pytest.approx(10.5 * 64, abs=40)


def test_exposure_is_the_share_of_the_floor_in_sight():
    playtest_map = analysed("S" + "." * 14 + "\n" + "#" * 14 + ".\n" + "S" + "." * 14)
    assert playtest_map.exposure_at((32, 32, 0)) == pytest.approx(15 / 31, abs=0.05)


def test_an_item_counts_as_held_for_half_a_minute_within_one_life():
    holder_wins = [(1, 0, 0), (5, 0, None)]
    holder_loses_and_then_has_nothing = [(1, 0, 0), (5, 1, None), (9, 1, None), (12, 1, None)]
    worn_off = [(1, 0, 0), (40, 1, None)]
    log = duels([holder_wins] * 60 + [holder_loses_and_then_has_nothing] * 20 + [worn_off] * 20)
    topic = item_control.study(StudiedMatches(analysed(RING), log, log))
    name, fights, matches, _ = topic.tables[0].rows[0].cells
    assert (name, fights[:3], matches[:3]) == ("the heavy armour", "75%", "60%")


def test_the_winners_loop_has_its_lap_and_the_losers_do_not_count():
    rounds = [(2, 0, 0), (8, 0, 1), (27, 0, 0), (30, 0, None)]
    log = duels([rounds] * 30 + [[*rounds, (40, 1, None), (50, 1, None)]] * 10)
    topic = item_routes.study(StudiedMatches(analysed(RING), log, log))
    assert topic.tables[0].rows[0].cells == ["the heavy armour → the mega health", "25.0 s", "75%"]
    assert topic.figures["item_gap"] == pytest.approx(12 * 0.2, abs=0.3)


def test_each_lane_between_the_flags_is_a_route_and_carriers_take_the_short_one():
    playtest_map = analysed(TWO_LANES, Mode.CTF)
    routes = flag_routes.routes_of(playtest_map, 0)
    assert [one.name for one in routes] == ["past the rocket launcher", "past the railgun"]
    assert [one.seconds for one in routes] == pytest.approx([22 * 0.2, 28 * 0.2], abs=0.2)
    log = played(playtest_map, EVEN, 16)
    rows = flag_routes.study(StudiedMatches(playtest_map, log, log)).tables[0].rows
    assert [(row.cells[0], int(row.cells[3][:-1]) > 60) for row in rows] == [
        ("red", True),
        ("blue", True),
        ("red", False),
        ("blue", False),
    ]


def test_the_log_has_each_team_s_points_and_captures():
    playtest_map = analysed(TWO_LANES, Mode.CTF)
    log = played(playtest_map, EVEN, 4)
    points = pace.points_until(log, np.inf)
    assert (1 + np.sign(points[:, 0] - points[:, 1])) / 2 == pytest.approx(log.red_share)
    assert (
        0
        < len(
            np.unique(np.column_stack([log.carry_match, log.carry_start])[log.carry_is_capture > 0], axis=0)
        )
        <= points.sum()
    )


def test_the_two_matches_of_a_pair_differ_even_between_equal_bots():
    log = played(analysed("duel"), ORDINARY, 2)
    assert log.time[log.match == 0].tolist() != log.time[log.match == 1].tolist()


def test_a_busier_map_suits_fewer_players():
    intended, playtest_map = (
        range_of("frags_each", Mode.DEATHMATCH, INTENDED).median,
        analysed("duel", players=4),
    )
    assert 4 in pace.suited_players(playtest_map, intended)
    assert (
        max(pace.suited_players(playtest_map, 2 * intended))
        < 4
        < min(pace.suited_players(playtest_map, intended / 2))
    )


def test_only_an_unusual_figure_gets_its_range_and_more_weight():
    usual, insight = (
        range_of("first_meeting", Mode.DEATHMATCH, 2),
        Insight("They meet.", 1, figure="first_meeting"),
    )
    plain, late = (
        with_range(insight, {"first_meeting": one}, analysed("duel")) for one in (usual.median, 60)
    )
    assert plain == insight
    assert late.weight > 1
    assert (
        late.text
        == f"They meet. That is high: most of OpenArena's maps have {usual.low:.1f} to {usual.high:.1f} s."
    )


@pytest.mark.parametrize(
    ("text", "mode", "players"),
    [
        ("S", Mode.DEATHMATCH, 2),
        ("S...S", Mode.TEAM, 4),
        ("duel", Mode.DEATHMATCH, 5),
        (FLAG_LEGEND + "F...S...f", Mode.CTF, 2),
    ],
)
def test_any_map_is_studied_even_from_two_matches(text, mode, players):
    playtest_map = analysed(text, mode, players)
    topics = topics_of(
        StudiedMatches(playtest_map, played(playtest_map, ORDINARY, 2), played(playtest_map, EVEN, 2))
    )
    texts = [one.text for topic in topics for one in topic.insights]
    texts += [cell for topic in topics for table in topic.tables for row in table.rows for cell in row.cells]
    assert len(texts) > 10
    assert not re.search(r"\b(nan|inf)\b", " ".join(texts))


def test_a_fall_is_traced_to_its_edge_and_to_the_shot_that_caused_it():
    playtest_map = analysed("________\nS.R..R.S\n________")
    idler, shooter = PlaytestBot.of("idler", tree="stay(1)"), PlaytestBot.of("hunter", brain="hunter")
    falls = []
    for seed in range(12):
        lineup = Lineup(idler, shooter, seed, 60, 1.0)
        events = play_tracked(playtest_map, lineup).result.events
        deaths = events[
            (events["kind"] == EventKind.DEATH) & (events["subject"] == 0) & (events["detail"] >= Cause.FALL)
        ]
        falls += [fall_of(playtest_map, lineup, 0, time / 1000) for time in deaths["time"].tolist()]
    assert {fall.way for fall in falls} == {Way.KNOCKED}
    assert [abs(fall.edge[1] - 96) for fall in falls] == pytest.approx([25] * len(falls), abs=25)
