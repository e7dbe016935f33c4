"""Who hears whom: footsteps, and the table of a compiled map."""

import contextlib
import pickle
import random
import struct
from dataclasses import replace

import pytest
from maps.map_support import Bsp
from sandbox import EAST, HALL, HUNTER, REST, Sandbox, cell

from evoarena.common.errors import InputError
from evoarena.compiled.native import native
from evoarena.compiled.vectors import ZERO, Vec
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import level_from_bytes, level_to_bytes
from evoarena.sim.maps.bsp import parse_bsp
from evoarena.sim.match.audibility import Acoustics, sound_reaches, sound_table
from evoarena.sim.match.client_match import ClientMatch
from evoarena.sim.match.playing import Entrant, Match, MatchSpec
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import load_rules

SPAWN = '{ "classname" "worldspawn" } { "classname" "info_player_deathmatch" "origin" "-200 0 24" }'
DOOR = '{ "classname" "func_door" "model" "*1" "angle" "-1" }'
ONE_WAY = [[0, 1], [1], [2]]  # the west hears the middle, and no other part hears another


def thirds(rows, areas=None):
    """A floor whose clusters meet at x = -100 and x = 100."""
    return Bsp(SPAWN).slices([-100, 100], rows, areas).to_bytes()


def with_a_door():
    bsp = Bsp(SPAWN + DOOR).slices([0], [[0, 1], [0, 1]], areas=[0, 1])
    return bsp.new_model().box((-4, -256, 0), (4, 256, 128)).to_bytes()


def baked(data, rules="openarena"):
    return bake_map(parse_bsp(data, "test", "test.bsp"), load_rules(rules), Mode.DEATHMATCH)


def noisy_match(baked_map, *places):
    """Players at those values of x, who have just spawned, which makes a noise."""
    starts = [(Vec(x, 80 * seat - 80, REST), EAST) for seat, x in enumerate(places)]
    entrants = tuple(Entrant(None, seat, Skill(), start) for seat, start in enumerate(starts))
    return Match(MatchSpec(baked_map, entrants, 1, 60))


def who_hears(match):
    """Whether the first player hears the second, and the second the first."""
    match.advance(1)
    return tuple(match.state.seats[who].mind.percept.players[1 - who].heard for who in (0, 1))


@pytest.mark.parametrize(
    ("places", "heard"),
    [
        ((-200, -150), (True, True)),
        ((-200, 0), (True, False)),
        ((-200, 200), (False, False)),
        ((-200, 115.5), (True, False)),  # a box reaches 15 units, and the game adds 1
        ((-200, 116.5), (False, False)),
        ((99, 200), (False, True)),  # the eye is a point, though the box reaches across
    ],
)
def test_the_row_of_the_listeners_eye_must_mark_a_cluster_that_the_others_box_touches(places, heard):
    assert who_hears(noisy_match(baked(thirds(ONE_WAY)), *places)) == heard


def test_a_map_that_was_compiled_without_the_table_hides_nobody():
    assert who_hears(noisy_match(baked(thirds([])), -200, 200)) == (True, True)


def test_rules_that_hear_by_distance_ignore_the_table(tmp_path):
    (path := tmp_path / "open.toml").write_text('extends = "openarena"\ncombat.hearing_kind = "distance"\n')
    assert who_hears(noisy_match(baked(thirds(ONE_WAY), str(path)), -200, 200)) == (True, True)


def test_areas_that_no_door_joins_are_silent_to_each_other():
    assert who_hears(noisy_match(baked(thirds([], areas=[0, 0, 1])), -200, 200)) == (False, False)


@pytest.mark.parametrize(("third", "heard"), [(-200, False), (-60, True)])
def test_a_door_parts_two_areas_until_somebody_starts_to_open_it(third, heard):
    match = noisy_match(baked(with_a_door()), -230, 230, third)
    match.advance(2)
    match.world.players[0].noise_at = match.world.players[1].noise_at = match.world.time
    assert who_hears(match) == (heard, heard)


def test_a_player_who_has_moved_is_looked_up_afresh():
    match = noisy_match(baked(thirds(ONE_WAY)), -200, 200)
    match.advance(2)
    match.world.scene.bodies[0].position, match.world.scene.bodies[1].position = Vec(0, 0, 1), Vec(0, 99, 1)
    match.world.players[0].noise_at = match.world.players[1].noise_at = match.world.time
    assert who_hears(match) == (True, True)


def test_the_table_reaches_a_worker():
    sent = pickle.loads(pickle.dumps(baked(thirds(ONE_WAY))))
    assert who_hears(noisy_match(sent, -200, 0)) == (True, False)


def test_the_table_is_part_of_a_levels_digest_and_is_stored_with_it():
    levels = [parse_bsp(thirds(rows), "test", "test.bsp") for rows in (ONE_WAY, [[0], [1], [2]], [])]
    assert len({level.digest for level in levels}) == 3
    assert all(level_from_bytes(level_to_bytes(level), "run").digest == level.digest for level in levels)


def heard_at_each_decision(box, count):
    return [box.advance(2) and box.percept(0).players[1].heard for _ in range(count)]


def test_a_runner_is_heard_without_a_break_and_falls_silent_within_a_step():
    box = Sandbox(HALL, cell(20, 5), cell(10, 1))
    box.press(who=1, forward=1)
    box.advance(2)
    assert all(heard_at_each_decision(box, 20))
    box.press(who=1)
    assert not heard_at_each_decision(box, 4)[-1]


def test_running_against_a_wall_is_heard_and_sliding_without_a_key_is_not():
    box = Sandbox(HALL, cell(30, 5), cell(39, 1))
    box.press(who=1, forward=1)
    box.advance(2)
    assert all(heard_at_each_decision(box, 10))
    box = Sandbox(HALL, cell(30, 5), cell(20, 1))
    box.body(1).velocity = Vec(600, 0, 0)
    assert not any(heard_at_each_decision(box, 3))


def test_a_client_hears_the_steps_that_the_server_sends_whatever_the_table_says():
    client = ClientMatch(baked(thirds(ONE_WAY)), [Entrant(HUNTER, 0, Skill()), Entrant(None, 1, Skill())], 1)
    heard = []
    for time in range(1000, 1700, 100):
        client.begin(time)
        client.show_player(0, Vec(200, 0, REST), ZERO, EAST)
        client.show_player(1, Vec(-200, 0, REST), Vec(320, 0, 0), EAST)
        if time == 1100:
            client.sound_step(1)
        client.command()
        heard.append(client.mind.percept.players[1].heard)
    assert heard == [False, True, True, True, True, False, False]


@pytest.mark.slow
def test_a_mutated_table_is_refused_or_can_be_walked_within_its_arrays():
    rng, data, sound, walked = random.Random(1), with_a_door(), baked(with_a_door()).compiled_map, 0
    for _ in range(400):
        changed = bytearray(data)
        start, length = struct.unpack_from("<2i", data, 8 + 8 * rng.choice([3, 4, 16]))
        value = rng.choice([-(2**31), -3, -2, -1, 0, 1, 2, 255, 256, 2**31 - 1])
        struct.pack_into("<i", changed, start + rng.choice([0, 4, 8, 48, 52]) % length, value)
        with contextlib.suppress(InputError):
            compiled_map = replace(sound, level=parse_bsp(bytes(changed), "test", "test.bsp"))
            scene = compiled_map.empty_scene(bodies=2)
            scene.bodies[0].position, scene.bodies[1].position = (
                Vec(rng.uniform(-40, 40), 0, 0) for _ in "ab"
            )
            native(sound_reaches)(Acoustics(table=sound_table(compiled_map)), scene, 0, 1)
            walked += 1
    assert walked > 100
