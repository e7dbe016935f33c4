import math
from dataclasses import replace

import pytest
from bots.dodgers import CAREFUL, rating, turning
from pytest import approx
from sandbox import EAST, HALL, WEST, Sandbox, baked_map_of, cell, spec_of, tree_bot

from evoarena.compiled.vectors import Vec
from evoarena.contests.bots import parse_bot
from evoarena.contests.conditions import conditions_for
from evoarena.sim.bots.bot import BUILT_IN, Bot
from evoarena.sim.bots.dodging.models import Sense
from evoarena.sim.match.fights import results_with
from evoarena.sim.match.playing import play_match

RUNNER = tree_bot("goTo(nearestWeapon(), 1)")
ARMED_HALL = "\n".join(["S" + "." * 38 + "S", *["." * 40] * 2, "." * 38 + "R.", *["." * 40] * 3])


def under_fire(dodger, aside=0, place=ARMED_HALL, ticks=8):
    """A rocket flies west at a bot that runs east, or passes `aside` to the north of it."""
    bots = [replace(RUNNER, dodger=dodger), None]
    box = Sandbox(place, (cell(4, 3), EAST), (cell(30, 6), WEST), bots=bots, settle=False)
    box.arm("rocket_launcher", who=1)
    box.advance(12)
    box.body(1).position = gun = replace(box.body().position, x=2000) + Vec(0, aside, 0)
    box.shoot(gun + Vec(-1000, 0, 40), who=1, wait=ticks)
    return box


def sensed(box):
    return {sense.name.lower(): box.state.seats[0].steering.values[sense] for sense in Sense}


@pytest.mark.parametrize("degrees", [-90, -30, 45, 150])
def test_the_output_is_the_angle_to_the_right_of_the_path(degrees):
    memory = under_fire(turning(degrees)).memory()
    assert memory.is_dodging and memory.lane.ahead.x == approx(1)
    assert -math.degrees(math.atan2(memory.dodge.y, memory.dodge.x)) == approx(degrees, abs=1e-5)


def test_the_senses_say_where_the_missile_and_the_walls_are():
    box = under_fire(turning(0), aside=50)
    senses, threat = sensed(box), box.percept(0).threat
    assert 0.5 < threat.seconds_left < 2 and senses["impact_time"] == min(threat.seconds_left, 1)
    assert senses["missile_offset"] == approx(math.atan(50 / 100) * 2 / math.pi, abs=0.02)  # south is right
    assert senses["missile_angle"] == approx(0.5, abs=0.01)
    assert senses["left_ray"] == approx(
        math.atan((448 - box.body().position.y) * math.sqrt(2) / 200) * 2 / math.pi, abs=0.01
    )
    assert senses["escape_right"] > 0.5 and senses["escape_ahead"] == approx(0, abs=0.02)
    assert sensed(under_fire(turning(0), aside=-50))["missile_offset"] < -0.25


def test_the_sidestep_saves_a_runner_who_then_goes_on_its_way():
    assert under_fire(None, ticks=40).damage_to(0) == [100]
    box = under_fire("sidestep", ticks=160)
    assert box.damage_to(0) == [] and not box.memory().is_dodging
    assert box.result().tallies[0]["pickups"].sum() == 1


def test_a_dodger_does_not_run_into_lava():
    rows = ARMED_HALL.splitlines()
    lava = "\n".join([*rows[:-2], "!" * 40, "!" * 40])
    box = under_fire(turning(90), place=lava, aside=30, ticks=0)
    trail = box.track(40, lambda body: body.position)
    assert min(one.y for one in trail) < trail[0].y - 40 and min(one.z for one in trail) > 0


def test_without_missiles_a_dodger_changes_nothing():
    bots = [Bot("hunter", "hunter"), tree_bot("attackPlayer(nearestEnemy(), 1)")]
    dodging = [replace(bot, dodger=turning(170)) for bot in bots]
    plain, other = (play_match(spec_of(baked_map_of(HALL), pair, seconds=30)) for pair in (bots, dodging))
    assert plain.digest == other.digest and plain.tallies["frags"].sum() > 0


@pytest.mark.parametrize("brain", BUILT_IN)
def test_it_steers_every_brain(brain):
    def digest(dodger):
        bots = [Bot(brain, BUILT_IN[brain], dodger=dodger), Bot("native", BUILT_IN["native"])]
        return play_match(spec_of(baked_map_of(ARMED_HALL), bots, seconds=180)).digest

    assert len({digest(None), digest("sidestep"), digest(turning(120))}) == 3


@pytest.mark.parametrize(
    ("weights", "aside", "way"),
    [
        ({"on_path": 1}, 0, (1, 0)),
        ({"retreat": 1}, 0, (-1, 0)),
        ({"clearance": 1}, 30, (0, -1)),
        ({"clearance": 1}, -30, (0, 1)),
    ],
)
def test_a_rating_network_takes_the_direction_that_it_rates_highest(weights, aside, way):
    dodge = under_fire(rating(**weights), aside, ticks=6).memory().dodge
    assert dodge.x * way[0] + dodge.y * way[1] > 0.7


def test_the_harm_that_it_foresees_is_what_comes():
    for dodger, harm in ((rating(harm=1, on_path=0.1), 1), (CAREFUL, 0)):
        box = under_fire(dodger)
        assert round(sensed(box)["harm"]) == harm
        box.advance(40)
        assert (box.world.tallies[0].damage_taken > 50) == harm


def test_fights_leave_the_match_as_it_was_and_credit_a_dodger_with_what_it_saves():
    shooter = parse_bot("value the rocket launcher at 1000%; dodge 0% of the missiles; fetch the best item")
    conditions, saved = conditions_for([shooter] * 2, "foundry", None, None), 0
    for seed in range(10):
        spec = conditions.match(1, seed, 90)
        careful, plain = results_with(spec, seed % 2, [CAREFUL, None])
        assert plain.digest == play_match(spec).digest and (plain.tallies == play_match(spec).tallies).all()
        saved += (plain.tallies["damage_taken"] - careful.tallies["damage_taken"])[seed % 2]
    assert saved > 200
