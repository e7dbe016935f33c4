import pytest
from levels import block, lane, slab, thing
from pytest import approx
from sandbox import HUNTER, REST, Sandbox, baked_map_of, spec_of

from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.world import Cause, EventKind
from evoarena.sim.match.playing import play_match

UP = -1
DOORWAY = slab(500, 516, 0, 128)


def at(x, z=0):
    return Vec(x, 64, z + REST)


def offset(box, mover=0):
    return box.world.scene.movers[mover].offset


def tripping(*things):
    """A player who stands in a trigger that fires 'a' once."""
    trigger = block("trigger_multiple", *slab(280, 320, 0, 64), target="a", wait=-1)
    return Sandbox(lane(trigger, *things), at(300), settle=False)


def test_a_door_opens_for_a_player_within_120_units_and_shuts_after_its_wait():
    box = Sandbox(lane(block("func_door", *DOORWAY, angle=UP)), at(360))
    assert offset(box).z == 0
    box.body().position = at(366)
    box.advance(10)
    assert offset(box).z == 122  # its height and 2, less the lip
    box.body().position = at(100)
    box.advance(38)
    assert offset(box).z == 122
    box.advance(12)
    assert offset(box).z == 0


def test_a_named_door_stops_a_player_until_its_button_is_pushed():
    button = block("func_button", (0, 48, 16), (8, 80, 48), angle=180, target="gate")
    box = Sandbox(lane(block("func_door", *DOORWAY, angle=UP, targetname="gate", wait=-1), button), at(400))
    box.press(forward=1)
    box.advance(20)
    assert box.position()[0] == approx(485, abs=0.2)
    box.press(forward=-1)
    box.advance(60)
    box.press(forward=1)
    box.advance(60)
    assert box.position()[0] > 900


def test_a_door_with_health_opens_only_when_shot():
    box = Sandbox(lane(block("func_door", *DOORWAY, angle=UP, health=1)), at(450))
    assert offset(box).z == 0
    box.shoot(Vec(500, 64, 50), wait=10)
    assert offset(box).z == 122


@pytest.mark.parametrize(("flags", "deaths"), [(0, 0), (4, 1)])
def test_a_door_turns_back_from_a_player_unless_it_crushes(flags, deaths):
    press = block("func_door", *slab(260, 340, 100, 228), angle=-2, targetname="a", dmg=20, spawnflags=flags)
    box = tripping(press)
    box.advance(25)
    assert (len(box.events(EventKind.DEATH)), box.damage_to(0)[0]) == (deaths, 20)


def test_a_train_carries_its_rider_and_an_item():
    corners = thing("path_corner", 0, 0, 0, targetname="a", target="b", wait=1)
    corners += thing("path_corner", 400, 0, 0, targetname="b", target="a")
    train = block("func_train", *slab(200, 400, 0, 16), target="a", speed=200)
    box = Sandbox(lane(corners, train, thing("item_armor_body", 380, z=40)), at(230, 16))
    box.advance(28)
    assert (offset(box).x, box.position()[0], box.inventory().armour) == (approx(200), approx(430), 0)
    box.press(forward=1)
    box.advance(9)
    assert box.inventory().armour == 100


def test_a_bobbing_platform_swings_its_height_each_way():
    box = Sandbox(lane(block("func_bobbing", *slab(400, 500, 100, 116), height=40, speed=2)), at(450, 170))
    box.advance(20)
    heights = box.track(40, lambda body: body.position.z)
    assert (min(heights), max(heights)) == (approx(76, abs=1), approx(156, abs=1))


def test_a_chain_gives_after_its_delay():
    relay = thing("target_relay", 0, targetname="a", target="b")
    delay = thing("target_delay", 0, targetname="b", target="c", wait=1)
    give = thing("target_give", 0, targetname="c", target="d")
    box = tripping(relay, delay, give, thing("item_armor_combat", 900, targetname="d"))
    assert box.track(22, lambda _: box.inventory().armour) == [0] * 20 + [50] * 2
    assert len(box.baked_map.arena.items) == 0


def test_a_chain_kills_pushes_and_teleports():
    killed = tripping(thing("target_kill", 0, targetname="a"))
    pushed = tripping(thing("target_push", 0, targetname="a", angle=UP, speed=600))
    sent = tripping(
        thing("target_teleporter", 0, targetname="a", target="b"), thing("info_notnull", 800, targetname="b")
    )
    for box in (killed, pushed, sent):
        box.advance(1)
    assert (len(killed.events(EventKind.DEATH)), pushed.body().velocity.z, sent.position()[0]) == (
        1,
        600,
        800,
    )


def test_a_chain_that_loops_is_cut_off_and_listed():
    box = tripping(thing("target_relay", 0, targetname="a", target="a"))
    assert [problem.kind for problem in box.baked_map.compiled_map.problems] == ["not-simulated"]


def test_a_crouching_player_is_slow_fits_under_a_beam_and_stays_down_there():
    box = Sandbox(lane(solids=[slab(300, 600, 44, 200)]), at(270))
    box.press(forward=1)
    box.advance(10)
    assert box.position()[0] < 285
    box.press(forward=1, up=-1)
    box.advance(20)
    box.press(forward=1)
    box.advance(5)
    assert (box.body().crouched, box.body().velocity.x, box.position()[0] > 350) == (True, approx(80), True)


def test_sixteen_players_on_one_spawn_point_do_not_telefrag_without_end():
    events = play_match(
        spec_of(baked_map_of(lane(spawns=[64])), [HUNTER] * 16, seconds=60, log_size=100_000)
    ).events
    deaths = events[events["kind"] == EventKind.DEATH]
    assert (deaths["detail"] == Cause.TELEFRAG).sum() <= 20 < (deaths["detail"] != Cause.TELEFRAG).sum()
