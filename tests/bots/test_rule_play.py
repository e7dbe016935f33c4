"""What each phrase of a rule list makes a bot sense and do."""

import statistics

import pytest
from sandbox import BLUE, EAST, HALL, NORTH, RED, WEST, Sandbox, cell, flag_box, tree_bot

import evoarena
from evoarena.compiled.vectors import distance, flat, length
from evoarena.sim.bots.mind import Action
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.engine.world import EventKind

ROOM = "\n".join(["S" + "." * 28 + "S"] + ["." * 30] * 29)
PILLAR = "\n".join(
    ["S" + "." * 18 + "S", "." * 20, "....##" + "." * 14, "....##" + "." * 14, *["." * 20] * 4]
)
WESTERN, EASTERN = cell(8, 15), cell(16, 15)
# From the middle, health lies to the west, and armour as far to the east.
CHOICE = "H.......S.......a"


def facing_a_dummy(text, place=ROOM, own=WESTERN, other=EASTERN, look=WEST, **options):
    box = Sandbox(place, own, (other, look), bots=[tree_bot(text), None], settle=False, **options)
    box.inventory(1).health = 1_000_000
    return box


def holds(box_for, condition, prepare=lambda box: None, ticks=8):
    box = box_for(f"if {condition}: tour the map\nhold fire")
    prepare(box)
    box.advance(ticks)
    return box.memory().behaviour.action == Action.WANDER


def measure(name, prepare=lambda box: None, **options):
    box = facing_a_dummy(f"if {name} is over 0: stand still\nhold fire", **options)
    prepare(box)
    box.advance(8)
    return box.memory().nodes[len(box.state.seats[0].rule_table.steps) - 1].value.suitability


def wear(box):
    box.inventory().health, box.inventory().armour = 40, 70


def lead_by_two(box):
    box.advance(0)
    box.world.tallies[0].score, box.world.tallies[1].score = 5, 3


@pytest.mark.parametrize(
    ("name", "prepare", "expected"),
    [
        ("its health", wear, 40),
        ("its armour", wear, 70),
        ("its health plus armour", wear, 110),
        ("the distance to the enemy", wear, 512),
        ("the distance to the nearest powerup", wear, 1e9),
        ("the wait for the largest armour", wear, 1e9),
        ("the enemy's likely health", wear, 125),
        ("its chance in a fight", wear, 100 * 110 / (110 + 125)),
        ("its lead", lead_by_two, 2),
        ("the time left", wear, 3600 - 0.3),
        ("its magazine", wear, 100),
        ("its firepower", wear, 100),
    ],
)
def test_a_measure_is_in_the_units_that_a_player_knows(name, prepare, expected):
    assert measure(name, prepare) == pytest.approx(expected, abs=0.01)


def test_firepower_is_a_share_of_the_best_weapon_on_the_map():
    armed = {"place": ROOM.replace("..", "X.", 1)}
    weak = measure("its firepower", **armed)
    assert 20 < weak < 90 and measure("the enemy's firepower", **armed) == weak
    assert measure("the enemy's firepower", lambda box: box.arm("railgun", who=1), **armed) == 100


def test_the_enemy_s_likely_health_falls_by_the_damage_done():
    box = facing_a_dummy("if the enemy's likely health is under 80: hold fire")
    box.advance(200)
    assert 45 < sum(box.damage_to(1)) < 70


def test_the_magazine_empties_and_is_reloaded_while_the_bot_holds_its_fire():
    box = facing_a_dummy("if its magazine is under 50%: hold fire", rules="modern")
    inventory = box.inventory()
    spent = box.track(200, lambda _: inventory.spent[inventory.weapon])
    size = box.world.rules.weapons[inventory.weapon].magazine
    assert size / 2 < max(spent) < size * 0.7 and 0 in spent[spent.index(max(spent)) :]


@pytest.mark.parametrize(
    ("condition", "options", "expected"),
    [
        ("it is in a fight", {}, True),
        ("it is in a fight", {"own": (cell(8, 15), WEST)}, False),
        ("it knows of no enemy", {"own": (cell(1, 15), WEST), "other": cell(28, 15)}, True),
        ("the enemy looks away", {}, False),
        ("the enemy looks away", {"look": NORTH}, True),
        ("the enemy holds the machinegun", {}, True),
        ("the enemy holds the railgun", {}, False),
        ("it was not just hit and no missile is coming", {}, True),
        ("it sees an enemy and it was just hit", {}, False),
    ],
)
def test_a_condition_holds_when_it_says(condition, options, expected):
    assert holds(lambda text: facing_a_dummy(text, **options), condition) == expected


@pytest.mark.parametrize(
    ("condition", "weapon"), [("a missile is coming", "rocket_launcher"), ("it was just hit", "railgun")]
)
def test_a_bot_notices_a_shot(condition, weapon):
    def shoot(box):
        box.advance(12)
        box.inventory().health = 200
        box.arm(weapon, who=1)
        box.shoot(box.body().position + cell(0, 0, 30) - cell(0, 0), who=1)

    assert holds(facing_a_dummy, condition, shoot, ticks=6)


def gaps(box, ticks):
    def gap(body):
        box.body(1).position = cell(16, 15)
        return distance(body.position, cell(16, 15))

    return box.track(ticks, gap)


@pytest.mark.parametrize("share", [50, 100])
def test_a_fighter_keeps_its_share_of_the_weapon_s_best_range(share):
    box = facing_a_dummy(f"fight the enemy\nfight at {share}% of the weapon's best range")
    best = box.state.seats[0].mind.weapon_table.best_range[box.weapon("machinegun")]
    assert statistics.median(gaps(box, 160)[60:]) == pytest.approx(best * share / 100, rel=0.25)


@pytest.mark.parametrize("move", ["retreat", "chase the enemy", "stand still", "go to PLACE_SPAWN_1"])
def test_the_gun_is_decided_apart_from_the_legs(move):
    shooting, quiet = facing_a_dummy(move), facing_a_dummy(f"{move}\nhold fire")
    shooting.advance(40), quiet.advance(40)
    assert len(shooting.events(EventKind.SHOT)) > 0 == len(quiet.events(EventKind.SHOT))


def test_retreating_widens_the_gap_and_chasing_closes_it():
    assert (
        gaps(facing_a_dummy("retreat"), 30)[-1] > 800 > 200 > gaps(facing_a_dummy("chase the enemy"), 40)[-1]
    )


def test_a_bot_shoots_only_within_its_range():
    box = facing_a_dummy("shoot at an enemy within 500 units")
    box.advance(30)
    assert not len(box.events(EventKind.SHOT))


def test_a_move_without_its_object_gives_way_to_the_next_and_settings_do_not_compete():
    box = facing_a_dummy(
        "go to the nearest powerup; hold fire; retreat; stand still; dodge 0% of the missiles"
    )
    box.advance(8)
    assert (box.memory().behaviour.action, box.memory().acting_rules) == (Action.RUN_AWAY, 0b10110)


def test_a_bot_takes_cover_behind_a_pillar_and_aims_where_the_enemy_would_appear():
    box = facing_a_dummy("take cover", PILLAR, cell(6, 2), cell(16, 4))
    seen = box.track(80, lambda _: box.percept().players[1].seen)
    here, look = box.body().position, box.body().look
    assert any(seen[:20]) and not any(seen[50:])
    assert here.x < 4 * 64 and length(box.body().velocity) < 20 and look.x > 0


def crossings(text):
    box = facing_a_dummy(f"{text}\nhold fire", own=cell(2, 15))
    box.advance(6)
    return box.track(40, lambda body: abs(body.velocity.y)), box


def test_weaving_adds_sideways_speed_to_a_chase():
    straight, weaving = (crossings(f"chase the enemy\nweave {share}% under fire")[0] for share in (0, 80))
    assert statistics.mean(weaving) > 100 > statistics.mean(straight)


@pytest.mark.parametrize(("seconds", "share"), [(0.3, 100), (2, 0)])
def test_a_fighter_changes_sides_and_jumps_as_often_as_it_is_told(seconds, share):
    box = facing_a_dummy(
        f"fight the enemy; change sides every {seconds} s; jump at {share}% of the changes; hold fire"
    )
    moves = box.track(120, lambda body: (box.memory().footwork.move_until, body.jumped))
    assert len({until for until, _ in moves}) == pytest.approx(6 / seconds, abs=3)
    assert any(jumped for _, jumped in moves) == bool(share)


@pytest.mark.parametrize(("liked", "other"), [("railgun", "shotgun"), ("shotgun", "railgun")])
def test_a_bot_draws_the_weapon_that_it_values(liked, other):
    box = facing_a_dummy(f"value the {liked} at 1000%")
    box.arm(liked), box.arm(other)
    gaps(box, 30)
    assert box.inventory().weapon == box.weapon(liked)


def heading_of(style, health=50, place=CHOICE):
    box = Sandbox(place, cell(8), bots=[tree_bot(f"fetch the best item\n{style}")], settle=False)
    box.inventory().health = health
    box.advance(16)
    return "east" if box.body().position.x > cell(8).x else "west"


@pytest.mark.parametrize(
    ("style", "health", "expected"),
    [
        ("", 50, "west"),
        ("value armour at 200%", 50, "east"),
        ("value health at 25%", 50, "east"),
        ("value armour at 50%", 95, "east"),
    ],
)
def test_the_best_item_follows_the_need_and_the_values(style, health, expected):
    assert heading_of(style, health) == expected


def test_denial_makes_an_item_worth_taking_that_the_bot_hardly_needs():
    place = CHOICE.replace("a", "*")
    assert [heading_of(f"value denying items at {share}%", 98, place) for share in (0, 50)] == [
        "east",
        "west",
    ]


@pytest.mark.parametrize(("seconds", "is_waiting"), [(10, True), (0, False)])
def test_a_bot_sets_off_for_an_item_that_is_about_to_return(seconds, is_waiting):
    box = Sandbox(
        CHOICE,
        cell(8),
        bots=[tree_bot(f"fetch the best item; wait up to {seconds} s for an item")],
        settle=False,
    )
    box.advance(0)
    box.world.item_returns[1] = box.memory().beliefs[1].back_at = 8000
    box.advance(2)
    assert (box.memory().fetching.item == 1) == is_waiting


@pytest.mark.parametrize(("reach", "armour"), [(800, 50), (0, 0)])
def test_a_bot_breaks_off_another_move_for_an_item_nearby(reach, armour):
    box = Sandbox(
        CHOICE, cell(8), bots=[tree_bot(f"stand still; grab items within {reach} units")], settle=False
    )
    box.advance(60)
    assert box.inventory().armour == armour


@pytest.mark.parametrize(("reach", "is_left"), [(400, True), (0, False)])
def test_an_item_is_left_to_a_needier_mate(reach, is_left):
    bot = tree_bot(f"fetch the best item; leave items to a needier mate within {reach} units")
    box = Sandbox(
        "H.......S......S",
        (cell(8), WEST),
        cell(2),
        bots=[bot, None],
        teams=[0, 0],
        mode=Mode.TEAM,
        settle=False,
    )
    box.inventory(0).health, box.inventory(1).health = 70, 10
    box.advance(16)
    assert (box.memory().fetching.item != 0) == is_left


def test_the_third_player_of_a_team_is_its_defender_and_mates_count_in_the_margin():
    bots = [tree_bot("if it is a defender and its margin in numbers is over 1: tour the map")] * 3
    box = Sandbox(HALL, cell(14), cell(10), cell(4), bots=bots, teams=[0] * 3, mode=Mode.TEAM, settle=False)
    box.advance(8)
    assert [box.memory(who).behaviour.action for who in range(3)] == [Action.STAY, Action.STAY, Action.WANDER]


def test_a_defender_stays_at_its_base_and_looks_toward_the_enemy_s():
    box = flag_box((cell(15, 2), WEST), cell(39, 0), bots=[tree_bot("defend its base"), None])
    box.advance(100)
    assert distance(box.body().position, RED) < 200 and box.body().look.x > 0.9


@pytest.mark.parametrize(
    ("move", "teams", "stand"), [("escort its carrier", (0, 0), BLUE), ("intercept the thief", (0, 1), RED)]
)
def test_a_bot_goes_to_a_carrier_only_while_there_is_one(move, teams, stand):
    start = cell(20, 2), EAST if stand is BLUE else WEST
    for place, is_carried in ((stand, True), (stand + NORTH * 128, False)):
        box = flag_box(start, place, teams=teams, bots=[tree_bot(f"{move}; hold fire"), None])
        box.advance(100)
        assert (length(flat(box.body().position - place)) < 300) == is_carried


@pytest.mark.slow
def test_veteran_beats_native_on_a_map_that_it_never_saw():
    assert evoarena.compare("veteran", "native", map="foundry", matches=200).low > 0.6
