import pytest
from sandbox import EAST, HALL, HUNTER, NORTH, WEST, Sandbox, cell, tree_bot

from evoarena.compiled.vectors import Vec, distance, dot
from evoarena.sim.bots.mind import Action
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.world import EventKind

FIGHTER = tree_bot("attackPlayer(enemy(), 1)")


def fight(columns, bot=FIGHTER, place=HALL, row=3, **options):
    box = Sandbox(place, cell(3, row), cell(3 + columns, row), bots=[bot, None], settle=False, **options)
    box.inventory(1).health = 100_000
    return box


@pytest.mark.parametrize(
    ("owned", "columns", "chosen"),
    [
        (["shotgun", "railgun"], 2, "shotgun"),
        (["shotgun", "railgun"], 20, "railgun"),
        (["lightning_gun", "railgun"], 3, "lightning_gun"),
        (["lightning_gun", "railgun"], 16, "railgun"),
        (["rocket_launcher"], 5, "rocket_launcher"),
        (["rocket_launcher"], 1, "machinegun"),
    ],
)
def test_a_fighter_picks_its_weapon_by_range(owned, columns, chosen):
    box = fight(columns)
    for weapon in (*owned, "machinegun"):
        box.arm(weapon)
    box.advance(5)
    assert box.memory().intent.weapon == box.weapon(chosen)


def test_a_fighter_changes_weapon_when_its_own_runs_dry():
    box = fight(6)
    box.arm("lightning_gun", ammo=3)
    box.advance(40)
    assert box.inventory().weapon == box.weapon("machinegun")


@pytest.mark.parametrize(("strafe", "moves"), [(True, True), (False, False)])
def test_a_fighter_strafes_unless_that_is_turned_off(strafe, moves):
    box = fight(3, strafe=strafe)
    sideways = box.track(60, lambda body: body.position.y)
    assert (max(sideways) - min(sideways) > 80) == moves


def test_a_strafing_fighter_keeps_out_of_pits():
    box = fight(8, place="\n".join(["_" * 16, "S" + "." * 15, "." * 16, "_" * 16]), row=1.5)
    box.inventory().ammo[box.weapon("machinegun")] = 5000
    box.advance(20 * 60)
    assert box.world.tallies[0].deaths == 0


def test_a_fighter_leads_a_running_target():
    box = Sandbox(
        "cell = 256\n" + "\n".join(["S....."] * 8),
        Vec(100, 900, 1),
        (Vec(600, 100, 1), NORTH),
        bots=[FIGHTER, None],
        skill=Skill(aim=1),
        strafe=False,
    )
    box.arm("plasma_gun")
    box.inventory().ammo[box.weapon("machinegun")], box.inventory(1).health = 0, 10_000
    box.press(forward=1, who=1)
    box.advance(50)
    hits = box.events(EventKind.DAMAGE)
    assert (hits["amount"] == 20).sum() > 10


def test_running_away_gains_distance():
    box = Sandbox(
        HALL, (cell(20, 3), WEST), cell(17, 3), bots=[tree_bot("runAwayFromPlayer(enemy(), 1)"), None]
    )
    box.advance(40)
    assert distance(box.body(0).position, box.body(1).position) > 700


def test_turning_left_takes_a_second_for_a_whole_turn():
    box = Sandbox(HALL, cell(3, 3), bots=[tree_bot("turnLeft(1)")], settle=False)
    looks = box.track(20, lambda body: body.look)
    assert dot(looks[5], NORTH) > 0.95
    assert dot(looks[9], WEST) > 0.95
    assert dot(looks[19], EAST) > 0.95


def test_a_tour_calls_at_every_item_even_when_often_interrupted():
    bot = tree_bot("highestActivation(wanderAround(0.5), stay(sin(time() * 6)))")
    box = Sandbox("S.r..#..x\n.#.#.#.#.\nb..p...l.", cell(0, 2), bots=[bot])
    box.advance(20 * 30)
    assert len(set(box.events(EventKind.PICKUP)["detail"])) == 5


def action(box):
    return Action(box.memory().behaviour.action)


def test_hunter_engages_an_enemy_in_sight_and_pursues_one_that_it_lost():
    box = Sandbox("S.......\n######..\n" + "######..\n" * 20, cell(0, 21), cell(7, 21), bots=[HUNTER, None])
    assert (action(box), box.memory().intent.fire) == (Action.ATTACK, True)
    box.body(1).position, box.body(1).displaced = cell(7, 0), True
    box.advance(4)
    assert (action(box), box.memory().intent.fire) == (Action.ATTACK, False)


def test_hunter_turns_when_shot_from_behind_and_fights_back():
    box = Sandbox(HALL, cell(30, 3), cell(2, 3), bots=[HUNTER, None], settle=False)
    box.world.players[0].protected_until = 0
    box.arm("railgun", who=1)
    box.inventory().health = 200
    box.shoot(box.body().position + Vec(0, 0, 30), who=1, wait=2)
    assert action(box) == Action.TURN_LEFT
    box.advance(20)
    assert action(box) == Action.ATTACK


def test_hunter_grabs_a_new_weapon_before_nearer_armour():
    box = Sandbox(".......R\nS.......\n........\n....A...", cell(1, 2), bots=[HUNTER])
    box.advance(80)
    taken = [list(box.baked_map.rules.items)[kind] for kind in box.events(EventKind.PICKUP)["detail"]]
    assert taken[:2] == ["weapon_rocketlauncher", "item_armor_body"]


@pytest.mark.parametrize(("health", "first"), [(70, "item_health"), (100, "item_armor_body")])
def test_hunter_heals_when_below_75_and_else_roams(health, first):
    box = Sandbox("h.#S#.A\n.......", (cell(3, 1), NORTH), bots=[HUNTER], settle=False)
    box.inventory().health = health
    box.advance(1)
    item_goal = box.baked_map.navigation.graph.landmarks[box.memory().item_goal - 16]
    assert list(box.baked_map.rules.items)[item_goal.type] == first


def test_among_more_items_than_it_can_take_in_a_bot_still_sees_those_at_its_feet():
    sketch = "m" * 12 + "\n" + ("m" * 12 + "\n") * 4 + "S...*.*.*..."
    box = Sandbox(sketch, cell(0), bots=[tree_bot("pickArmor(nearestArmor(), 1)")])
    box.advance(100)
    assert box.inventory().armour == 15
