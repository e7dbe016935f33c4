"""Expected values are worked out by hand from the games' own figures."""

import math

import pytest
from pytest import approx
from sandbox import EAST, HALL, REST, Sandbox, cell

from evoarena.compiled.vectors import Vec, flat, length
from evoarena.sim.engine.body import SUBMERGED, SWIMMING, Timer


def speed(body):
    return length(flat(body.velocity))


@pytest.mark.parametrize(("rules", "apex"), [("openarena", 270**2 / 1600), ("ut2004", 340**2 / 1900)])
def test_a_jump_is_an_exact_parabola(rules, apex):
    box = Sandbox(HALL, cell(3, 3), rules=rules)
    box.press(up=1)
    heights = box.track(20, lambda body: body.position.z - REST)
    assert apex - 0.3 < max(heights) <= apex
    assert heights[-1] == approx(0, abs=0.13)


def test_the_jump_key_must_be_released_between_jumps():
    box = Sandbox(HALL, cell(3, 3))
    box.press(up=1)
    assert sum(box.track(60, lambda body: body.jumped)) == 1


def test_a_jump_key_that_is_still_held_does_not_slow_a_runner():
    box = Sandbox(HALL, cell(3, 3))
    box.press(forward=1, up=1)
    assert box.track(40, speed)[-1] == approx(320)


@pytest.mark.parametrize(("fall_speed", "slip_ms"), [(190, 50), (210, 250)])
def test_a_hard_landing_makes_a_slip_last_250_ms(fall_speed, slip_ms):
    box = Sandbox(HALL, cell(3, 3, z=5), settle=False)
    body = box.body()
    body.velocity, body.timer, body.timer_ms = Vec(0, 0, -fall_speed), Timer.SLIP, 100
    box.advance(1)
    assert (body.on_ground, body.timer, body.timer_ms) == (True, Timer.SLIP, slip_ms)


def test_top_speed_takes_three_ticks():
    # Each tick takes 30% off, then adds 160: 160, 112 + 160, and the limit.
    box = Sandbox(HALL, cell(3, 3))
    box.press(forward=1)
    assert box.track(4, speed) == approx([160, 272, 320, 320])


def test_ut2004_gains_2048_a_second_up_to_440():
    box = Sandbox(HALL, cell(3, 3), rules="ut2004")
    box.press(forward=1)
    assert box.track(6, speed) == approx([102.4, 204.8, 307.2, 409.6, 440, 440], abs=0.1)


def test_friction_brakes_as_if_at_the_stop_speed_once_below_it():
    box = Sandbox(HALL, cell(3, 3))
    box.press(forward=1)
    box.advance(5)
    box.press()
    assert box.track(7, speed) == approx([224, 156.8, 109.76, 76.832, 46.832, 16.832, 0])


def test_running_diagonally_gains_nothing():
    box = Sandbox(HALL, cell(3, 6))
    box.press(forward=1, right=1)
    assert box.track(6, speed)[-1] == approx(320)
    assert box.body().velocity.y == approx(-320 / math.sqrt(2))


def test_air_control_is_a_tenth_of_the_ground_s():
    box = Sandbox(HALL, cell(3, 3, z=900), settle=False)
    box.press(forward=1)
    assert box.track(3, speed) == approx([16, 32, 48])


def test_strafing_in_the_air_adds_speed():
    box = Sandbox(HALL, cell(3, 6, z=900), settle=False)
    box.body().velocity = Vec(320, 0, 0)
    box.press(right=1)
    assert box.track(10, speed)[-1] == approx(math.hypot(320, 160))


def test_a_wall_stops_the_box_just_short_and_lets_it_slide():
    box = Sandbox(HALL, cell(3, 0))
    box.press(forward=1, look=Vec(1, -1, 0))
    box.advance(20)
    assert box.body().position.y == approx(15.125, abs=0.2)
    assert box.body().position.x > cell(3).x + 200


def test_players_block_each_other():
    box = Sandbox(HALL, cell(3, 3), cell(5, 3))
    box.press(forward=1)
    box.advance(30)
    assert box.body(1).position.x - box.body(0).position.x == approx(30.125, abs=0.2)


@pytest.mark.parametrize(
    ("height", "jumps", "mounts"),
    [(18, False, True), (19, False, False), (62, True, True), (65, True, False)],
)
def test_a_player_steps_up_18_and_jumps_up_about_63(height, jumps, mounts):
    box = Sandbox(f"step = {height}\nS..111", cell(0))
    for tick in range(60):
        box.press(forward=1, up=jumps and tick % 20 == 10)
        box.advance(1)
    box.press()
    box.advance(20)
    assert box.body().position.z == approx(height * mounts + REST, abs=0.13)


def test_a_ramp_is_climbed_at_full_speed_along_it():
    box = Sandbox("S.>>>>444", cell(0))
    box.press(forward=1)
    on_ramp = [v for x, v in box.track(25, lambda b: (b.position.x, b.velocity)) if 200 < x < 340]
    assert on_ramp
    for velocity in on_ramp:
        assert length(velocity) == approx(320, abs=1)
        assert velocity.z / velocity.x == approx(128 / 256, abs=0.01)


@pytest.mark.parametrize(
    ("rules", "height", "damage"),
    [
        ("openarena", 245, 0),
        ("openarena", 255, 5),
        ("openarena", 380, 10),
        ("ut2004", 750, 0),
        ("ut2004", 900, 8),
    ],
)
def test_a_fall_hurts_by_its_height(rules, height, damage):
    # Under ut2004, 900 units end at 1307.7 u/s, which costs 100 * 107.7 / 1200.
    box = Sandbox(HALL, cell(3, 3, z=height), rules=rules, settle=False)
    box.advance(40)
    assert sum(box.damage_to(0)) == damage


POOL = "water_depth = 256\nS.~~~~~~~~.."


def test_a_swimmer_moves_at_half_speed_and_sinks_when_idle():
    box = Sandbox(POOL, cell(3, z=-120))
    assert -60 <= box.body().velocity.z < -40
    box.press(forward=1, look=EAST)
    assert box.track(25, speed)[-1] == approx(160, abs=1)


def test_a_swimmer_who_crouches_has_its_eyes_under_water_sooner():
    # The surface is 45 units over the soles: under the eyes at 50, and over those of a croucher at 36.
    box = Sandbox("water_depth = 45\nS.~~~~~~~~..", cell(5, z=-53))
    assert box.body().water_level == SWIMMING
    box.press(up=-1)
    box.advance(1)
    assert (box.body().crouched, box.body().water_level) == (True, SUBMERGED)


@pytest.mark.parametrize(("rules", "rises"), [("openarena", [270, 190]), ("ut2004", [302.5, 255])])
def test_a_water_jump_goes_along_the_view_and_in_openarena_feels_gravity_twice(rules, rises):
    box = Sandbox(POOL, Vec(613, 32, -40 if rules == "openarena" else -52), rules=rules, settle=False)
    box.press(look=Vec(1, 0, math.sqrt(3)))
    velocities = box.track(2, lambda body: body.velocity)
    assert [one.z for one in velocities] == approx(rises)
    assert velocities[0].x == approx(200 * math.cos(math.radians(60)))


def test_a_swimmer_climbs_out_at_a_bank():
    box = Sandbox(POOL, cell(8, z=-120))
    box.press(forward=1, up=1)
    box.advance(80)
    assert box.body().water_level == 0
    assert box.body().position.x > 640


def test_a_pad_throws_a_player_through_its_target_at_the_top_of_the_arc():
    box = Sandbox("S.J.....4j44", cell(0))
    level = box.baked_map.level
    target = next(entity.origin for entity in level.entities if "targetname" in entity.keys)
    model = box.baked_map.arena.triggers[0].model
    middle = (model.low + model.high) * 0.5
    seconds = math.sqrt(2 * (target[2] - middle.z) / 800)
    box.press(forward=1)
    while not box.body().launched:
        box.advance(1)
    box.press()
    launch = box.body().velocity
    assert (launch.x, launch.y, launch.z) == approx(((target[0] - middle.x) / seconds, 0, 800 * seconds))
    while box.body().launched:
        start = box.body().position
        box.advance(1)
    peak = max(box.track(60, lambda body: body.position), key=lambda position: position.z)
    assert peak.z - start.z == approx(target[2] - middle.z, abs=0.3)
    assert peak.x - start.x == approx(target[0] - middle.x, abs=launch.x * 0.03)
    assert box.body().position.z == approx(128 + REST, abs=0.13)


def test_a_teleporter_sends_a_player_out_at_400_and_kills_whoever_stands_there():
    box = Sandbox("z = mark angle=180\nT = trigger_teleport to=z\nS.T#...z", cell(0), cell(7))
    box.press(forward=1)
    while not box.body().teleported:
        box.advance(1)
    assert box.position()[:2] == approx((480, 32))
    assert box.body().velocity.x == approx(-400)
    assert box.world.tallies[0].frags == box.world.tallies[1].deaths == 1


LIFT = "E = func_plat floor=0\nS.E66"


def test_a_lift_carries_its_rider_at_200_and_returns_a_second_after_being_left():
    box = Sandbox(LIFT, cell(2), settle=False)
    heights = box.track(30, lambda body: body.position.z)
    assert heights[10] - heights[5] == approx(50)
    assert heights[-1] == approx(192 + REST, abs=0.2)
    box.press(forward=1)
    box.advance(15)
    assert box.world.scene.movers[0].offset.z == approx(192)
    box.advance(40)
    assert box.world.scene.movers[0].offset.z == 0


def test_a_func_static_is_solid():
    box = Sandbox("D = func_static tall=100\nS..D..", cell(0))
    box.press(forward=1)
    box.advance(40)
    assert box.body().position.x == approx(192 - 15.125, abs=0.2)
