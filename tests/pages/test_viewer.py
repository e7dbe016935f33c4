"""The replay in a real browser. What it should show comes from playing the match again, with no recorder."""

import json
import re
from dataclasses import astuple, replace
from pathlib import Path

import numpy as np
import pytest
from bots.dodgers import turning
from pages.viewing import go_to, part, picture, pixel_of, shown
from sandbox import HUNTER, baked_map_of, native_bot, spec_of, tree_bot

import evoarena
from evoarena.pages.replay_file import write_replay
from evoarena.sim.bots.mind import Action
from evoarena.sim.bots.native.plan import Reason, State
from evoarena.sim.bots.native.wording import reason_text, state_text
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import EventKind
from evoarena.sim.match.playing import Match, play_match
from evoarena.sim.match.preparing import bake_map

# Each branch has an action of its own.
TREE = """sequentialArbiter(attackPlayer(nearestEnemy(), seeAnyEnemy()),
    highestActivation(turnLeft(sin(time())), wanderAround(0.9)))"""
BRANCHES = {Action.ATTACK: "attackPlayer", Action.TURN_LEFT: "turnLeft", Action.WANDER: "wanderAround"}
SECONDS = 40


@pytest.fixture(scope="module")
def spec():
    bots = [tree_bot(TREE), native_bot(), HUNTER, HUNTER]
    return spec_of(baked_map_of("duel"), bots, seconds=SECONDS, log_size=50_000, keeps_state_logs=True)


@pytest.fixture(scope="module")
def replay(spec, tmp_path_factory):
    path = tmp_path_factory.mktemp("replay") / "match.html"
    write_replay(path, spec)
    return path


@pytest.fixture
def page(visit, replay):
    return visit(replay)


def ticks_of(spec):
    match = Match(spec)
    while match.advance(1):
        yield match.world.time / 1000, match


def decisions_of(spec, who):
    """The time of each, and the seat just after it."""
    for time, match in ticks_of(spec):
        seat = match.state.seats[who]
        if round(time * 20) % 2 and seat.is_awake and match.world.players[who].alive:
            yield round(time - 0.05, 2), seat


def spread(moments, count=4):
    assert moments
    return moments[:: -(-len(moments) // count)]


def test_players_are_where_they_were_in_the_match_and_the_board_has_their_figures(page, spec):
    for time, match in ticks_of(spec):
        if round(time * 20) % 97 == 0 or time == SECONDS:
            for who, player in enumerate(go_to(page, time)["players"]):
                body, tally = match.world.scene.bodies[who], match.world.tallies[who]
                assert player["position"] == pytest.approx(astuple(body.position), abs=0.07)
                assert player["look"] == pytest.approx(astuple(body.look), abs=0.001)
                assert player["alive"] == match.world.players[who].alive
                cells = part(page, "board").locator("tr").nth(who + 1).locator("td").all_inner_texts()
                health = match.world.players[who].inventory.health
                assert list(map(int, cells[1:5])) == [tally.score, tally.frags, tally.deaths, health]


def test_the_canvas_has_each_player_s_colour_where_it_stands(visit, replay, spec):
    page, checked = visit(replay, "#camera=top"), 0
    page.keyboard.press("m")
    colours = np.array([[240, 113, 44], [86, 180, 233], [240, 228, 66], [204, 121, 167]], float)
    for time, match in ticks_of(spec):
        if time in (3, 11, 19, 27):
            matrix, image = go_to(page, time)["matrix"], picture(page)
            places = [np.array(astuple(match.world.scene.bodies[who].position)) for who in range(4)]
            for who, place in enumerate(places):
                is_alone = sorted(np.linalg.norm((place - other)[:2]) for other in places)[1] > 100
                if match.world.players[who].alive and is_alone:
                    drawn = image[pixel_of(place, matrix, image)]
                    assert (colours @ drawn / np.linalg.norm(colours, axis=1)).argmax() == who
                    checked += 1
    assert checked >= 8


def test_the_lit_rules_are_those_that_acted_but_for_settings_that_always_do(visit, tmp_path):
    lines = [
        "if it sees an enemy: fight the enemy",
        "otherwise: tour the map",
        "if it sees no enemy: hold fire",
        "weave 70% under fire",
    ]
    spec = spec_of(baked_map_of("duel"), [tree_bot("\n".join(lines)), HUNTER], seconds=SECONDS)
    write_replay(tmp_path / "rules.html", spec)
    page, found = (
        visit(tmp_path / "rules.html"),
        [(time, seat.mind.percept.players[1].seen) for time, seat in decisions_of(spec, 0)],
    )
    for is_seen, expected in ((True, lines[:1]), (False, lines[1:3])):
        for time in spread([time for time, seen in found if seen == is_seen]):
            go_to(page, time + 0.05)
            assert page.locator(".rule.acting").all_inner_texts() == expected


def test_the_lit_branch_is_the_one_that_acted_and_the_root_has_its_suitability(page, spec):
    found = [
        (time, seat.mind.memory.behaviour.action, seat.mind.memory.behaviour.suitability)
        for time, seat in decisions_of(spec, 0)
    ]
    for action, name in BRANCHES.items():
        for time, _, suitability in spread([one for one in found if one[1] == action]):
            go_to(page, time)
            assert page.locator(".node.acting span").all_inner_texts() == [name]
            above = ["sequentialArbiter"] + ["highestActivation"] * (action != Action.ATTACK)
            assert page.locator(".node.lit span").all_inner_texts() == [*above, name]
            value = float(page.locator(".node output").first.inner_text())
            assert value == pytest.approx(suitability, abs=0.006)


def test_it_lists_whom_the_player_sees(page, spec):
    found = [
        (time, [other + 1 for other in (1, 2, 3) if seat.mind.percept.players[other].seen])
        for time, seat in decisions_of(spec, 0)
    ]
    for time, seen in spread([one for one in found if one[1]]) + spread([one for one in found if not one[1]]):
        go_to(page, time)
        listed = re.findall(r"(\d) (?:native|hunter)", page.locator("dd.sees").inner_text())
        assert list(map(int, listed)) == seen


def test_a_native_bot_shows_its_state_and_the_reason(visit, replay, spec):
    page = visit(replay, "#player=2")
    states = {time: seat.plan.state for time, seat in decisions_of(spec, 1)}
    *_, (_, match) = ticks_of(spec)
    changes = {
        int(one["time"]) / 1000: one for one in match.state_log(1) if one["reason"] != Reason.UNCHANGED
    }
    for time in spread([time for time in changes if time in states], 8):
        go_to(page, time)
        assert page.locator(".state.acting").all_inner_texts() == [state_text(State(states[time]))]
        assert (
            page.locator(".reasons div")
            .first.inner_text()
            .endswith(reason_text(Reason(changes[time]["reason"])))
        )


def test_a_dodger_shows_its_inputs_and_heading_while_it_steers(visit):
    rocket_hall = baked_map_of("S.R" + "." * 20 + "R.S\n" + ("." * 26 + "\n") * 4)
    spec = spec_of(rocket_hall, [replace(HUNTER, dodger=turning(60)), native_bot(missile_liking=1)])
    write_replay(Path("rockets.html"), spec)
    page = visit(Path("rockets.html"))
    found = [(time, seat.mind.memory.is_dodging) for time, seat in decisions_of(spec, 0)]
    go_to(page, next(time for time, is_dodging in found if is_dodging))
    assert page.locator(".heading").inner_text() == "The dodger heads 60° to the right of its path"
    assert page.locator(".input").first.inner_text().split() == ["bias", "1.00"]
    go_to(page, next(time for time, is_dodging in found if not is_dodging))
    assert page.locator(".heading").inner_text() == "The dodger rests"


def test_it_plays_pauses_and_stops_at_the_end(page):
    part(page, "play").click()
    page.wait_for_selector('[data-part="clock"]:not(:has-text("0:00.0 /"))')
    page.keyboard.press("Space")
    paused = shown(page)
    assert (paused["isPlaying"], shown(page)["time"]) == (False, paused["time"])
    go_to(page, SECONDS - 0.2)
    part(page, "play").click()
    page.wait_for_selector('[data-part="clock"]:has-text("0:40.0 /")')
    assert part(page, "play").inner_text() == "Play"


def test_it_starts_by_itself_and_runs_at_the_chosen_speed(visit, replay):
    page = visit(replay, reduced_motion="no-preference")
    assert shown(page)["isPlaying"]
    part(page, "speed").select_option("0.25")
    frames = page.evaluate("""async () => {
        const frames = [];
        while (frames.length < 6) {
            const now = await new Promise(requestAnimationFrame);
            frames.push([now / 1000, document.querySelector('.viewer').shown.time]);
        }
        return frames;
    }""")
    real, played = np.diff(frames, axis=0).T
    assert played == pytest.approx(0.25 * np.minimum(real, 0.5))


def test_each_key_does_its_job(page):
    steps = [
        *(
            ("End", "time", SECONDS),
            ("ArrowLeft", "time", 35),
            ("Home", "time", 0),
            ("ArrowRight", "time", 5),
        ),
        *((".", "time", 5.1), (",", "time", 5), ("+", "speed", 2), ("-", "speed", 1)),
        *(("[", "player", 3), ("]", "player", 0), ("r", "showsRoofs", True), ("M", "showsMind", False)),
        *(
            ("2", "camera", "top"),
            ("3", "camera", "follow"),
            ("4", "camera", "first"),
            ("1", "camera", "orbit"),
        ),
    ]
    for key, name, value in steps:
        page.keyboard.press(key)
        assert shown(page)[name] == pytest.approx(value), key


@pytest.mark.slow
def test_each_camera_and_switch_changes_the_picture(page):
    assert go_to(page, 1)["players"][0]["alive"]
    clicks = [
        page.get_by_role("button", name=name).click for name in ("Top", "Follow", "First person", "Orbit")
    ]
    cut = part(page, "cut")
    switches = [part(page, "senses").click, part(page, "roofs").click, lambda: cut.press("Home")]
    for number, change in enumerate(clicks + switches):
        before = picture(page)
        change()
        assert (picture(page) != before).any(axis=2).sum() > 100, number


def test_first_person_looks_where_the_player_looks(visit, replay):
    page = visit(replay, "#t=5&player=2&camera=first")
    state, image = shown(page), picture(page)
    player = state["players"][1]
    row, column = pixel_of(player["position"] + 1e5 * np.array(player["look"]), state["matrix"], image)
    assert (row, column) == pytest.approx((image.shape[0] / 2, image.shape[1] / 2), abs=2)


def test_dragging_turns_and_moves_the_view_and_the_wheel_zooms(page):
    def view():
        """Which way is right, and the eye's place across and along the line of sight."""
        matrix = np.reshape(shown(page)["matrix"], (4, 4))
        return matrix[:3, 0].tolist(), matrix[3, 0], matrix[3, 3]

    def drag():
        page.mouse.move(200, 200)
        page.mouse.down()
        page.mouse.move(300, 200)
        page.mouse.up()
        return view()

    start, turned = view(), drag()
    page.keyboard.down("Shift")
    moved = drag()
    page.keyboard.up("Shift")
    assert start[0] != turned[0] == moved[0]
    assert moved[1] > turned[1]
    page.mouse.wheel(0, -300)
    shown(page)
    assert view()[2] < moved[2]


def test_the_timeline_leads_to_each_kill_and_its_killer(page, spec):
    events = play_match(spec).events
    kills, marks = events[events["kind"] == EventKind.DEATH], part(page, "marks").locator("button")
    assert marks.count() == len(kills) > 3
    marks.last.click()
    state = shown(page)
    assert (state["time"], state["player"]) == (
        pytest.approx(kills[-1]["time"] / 1000 - 2),
        kills[-1]["actor"],
    )
    times = np.unique(kills["time"]) / 1000 - 2
    for key, time in (("b", times[-2]), ("n", times[-1])):
        page.keyboard.press(key)
        assert shown(page)["time"] == pytest.approx(time)


def test_captures_are_marked_and_counted(visit):
    bots = ["flag-runner", tree_bot("stay(1)")]
    played = evoarena.play(bots, map="joust", mode="ctf", replay="flags.html")
    page, captures = visit(Path("flags.html"), "#t=90"), played.players[0].captures
    assert page.locator(".marks .capture").count() == captures > 0
    assert part(page, "totals").locator("b").all_inner_texts() == [str(captures), "0"]
    listed = part(page, "events").locator("button")
    assert ["captured" in text for text in listed.all_inner_texts()] == [True] * captures
    listed.first.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    minutes, seconds = map(float, listed.nth(1).inner_text().split()[0].split(":"))
    state = shown(page)
    assert (state["time"], state["isPlaying"]) == (pytest.approx(60 * minutes + seconds - 2, abs=0.1), False)


def test_a_link_opens_at_the_moment_and_player_that_it_was_made_at(visit, replay, page):
    go_to(page, 12.35)
    page.get_by_role("button", name="2 native", exact=True).click()
    page.keyboard.press("3")
    part(page, "link").click()
    state = shown(visit(replay, "#" + page.evaluate("location.hash")[1:]))
    assert [state[key] for key in ("time", "player", "camera", "isPlaying")] == [12.35, 1, "follow", False]


def test_a_link_keeps_the_zoom_and_the_turn(visit, replay, page):
    page.mouse.move(200, 200)
    page.mouse.down()
    page.mouse.move(300, 230)
    page.mouse.up()
    page.mouse.wheel(0, -400)
    matrix = shown(page)["matrix"]
    part(page, "link").click()
    again = shown(visit(replay, "#" + page.evaluate("location.hash")[1:]))["matrix"]
    assert again == pytest.approx(matrix, rel=0.01, abs=0.01)
    assert again != pytest.approx(shown(visit(replay))["matrix"], rel=0.1, abs=0.01)


def test_a_senseless_link_is_passed_over(visit, replay):
    state = shown(visit(replay, "#t=1e99&player=9&camera=<b>&zoom=x&at=1,2&span=-1&cut=no"))
    assert (state["time"], state["player"], state["camera"]) == (SECONDS, 0, "orbit")


def test_on_a_phone_nothing_sticks_out_and_help_opens(visit, replay):
    page = visit(replay, size=(360, 700), is_mobile=True, has_touch=True)
    page.get_by_text("Help").tap()
    assert page.get_by_text("Drag to turn").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.keyboard.press("Escape")
    assert not page.get_by_text("Drag to turn").is_visible()
    part(page, "events").locator("button").last.tap()
    assert shown(page)["time"] > 10


def test_names_stay_text(visit):
    name = "</script><b>=1+1<!--"
    level = replace(baked_map_of("duel").compiled_map.level, name=name)
    baked_map = bake_map(level, baked_map_of("duel").compiled_map.rules, Mode.DEATHMATCH)
    write_replay(Path("odd.html"), spec_of(baked_map, [replace(HUNTER, name=name)] * 2, seconds=30))
    page = visit(Path("odd.html"), "#t=30")
    assert page.title() == f"{name} on {name}"
    assert page.locator(".caption").inner_text().startswith(name)
    assert page.locator(".mind h3").inner_text().startswith(f"1 {name}")
    assert page.locator("b").count() == 0
    assert json.loads(part(page, "data").text_content())["map"] == name


@pytest.mark.openarena
def test_a_real_map_is_drawn_and_its_roofs_hide_the_rooms(visit):
    evoarena.play(["native"] * 4, map="openarena:oa_dm1", seconds=10, replay="real.html")
    page = visit(Path("real.html"), "#t=5&camera=top")
    opened = picture(page)
    page.keyboard.press("r")
    assert (opened != opened[0, 0]).any(axis=2).mean() > 0.15
    assert (picture(page) != opened).any(axis=2).mean() > 0.15
