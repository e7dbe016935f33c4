"""`human`: a person drawn for each seat. `benchmarks/people.py` compares its totals with people's."""

import statistics
import tomllib
from dataclasses import replace

import pytest
from sandbox import HALL, HUNTER, Sandbox, baked_map_of, cell, flag_box, spec_of

import evoarena
from evoarena.sim.bots.bot import Bot, bot_file_text
from evoarena.sim.bots.human.tastes import family_of
from evoarena.sim.bots.human.traits import FITTED_FILE, TRAITS, HumanBrain
from evoarena.sim.bots.native.plan import Task
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.world import EventKind
from evoarena.sim.match.playing import Match, match_of, play_match

HUMAN = evoarena.load_bot("human")
CATWALK = "\n".join(["_" * 14, "_S..........S_", "_............_", "_" * 14])
POOL = "h....S.~~~~~~.A"
GAPS = "S..._..._..._...A"


def human(**traits):
    """Players who are all alike, and careful unless the traits say otherwise."""
    plain = dict.fromkeys(["skill_spread", "taste_spread", "care_spread", "slip_rate", "misjudged_leaps"], 0)
    assert traits.keys() <= TRAITS.keys()
    values = {name: one.default for name, one in TRAITS.items()} | plain | traits
    return Bot("human", HumanBrain(tuple(map(float, values.values()))))


def drawn(seed, bot=HUMAN, **skill):
    match = Match(match_of(baked_map_of("duel"), [bot] * 2, seed, 1, skill=Skill(**skill)))
    match.advance(1)
    return [match.state.seats[who].mind for who in range(2)]


def total(name, place, bots, seeds=8):
    return sum(
        play_match(spec_of(baked_map_of(place), bots, seed)).tallies[name].sum(0) for seed in range(seeds)
    )


def test_every_trait_is_fitted_within_its_range():
    fitted = tomllib.loads(FITTED_FILE.read_text())
    assert list(fitted) == list(TRAITS)
    assert [name for name, one in TRAITS.items() if not one.low <= fitted[name] <= one.high] == []


def test_each_seat_of_each_match_is_another_person():
    minds = [mind for seed in range(20) for mind in drawn(seed)]
    assert len({mind.reflexes.unsteadiness for mind in minds}) == 40
    assert len({mind.quirks.liking[1] for mind in minds}) == 40
    assert len({mind.quirks.slip_rate for mind in minds}) == 40
    assert drawn(3)[1].reflexes == minds[7].reflexes


def test_the_match_s_aim_is_the_middle_of_the_spread():
    def middle(aim):
        bot = human(aim_error=1, skill_spread=0.5)
        return statistics.median(
            m.reflexes.unsteadiness for seed in range(100) for m in drawn(seed, bot, aim=aim)
        )

    assert [middle(0.25), middle(0.5), middle(0.75)] == pytest.approx([1.5, 1, 0.5], rel=0.08)


def test_a_bot_that_takes_over_a_person_s_seat_has_none_of_its_quirks():
    box = Sandbox(HALL, cell(0), bots=[HUMAN])
    mind = box.state.seats[0].mind
    assert mind.quirks.slip_rate > 0
    box.reseat(0, HUNTER)
    box.advance(4)
    assert (mind.quirks.slip_rate, mind.quirks.liking[1], mind.reflexes.unsteadiness) == (0, 0, 1)


@pytest.mark.parametrize(
    ("rules", "families"),
    [
        (
            "openarena",
            "melee, starting guns, shotguns, grenades, rockets, beams, rifles, bolts, rockets, flak, "
            "automatics",
        ),
        (
            "ut2004",
            "melee, starting guns, grenades, rifles, bolts, automatics, flak, rockets, rifles, rifles",
        ),
    ],
)
def test_a_weapon_s_figures_give_its_family(rules, families):
    weapons = baked_map_of("duel", rules).rulebook.weapons
    assert [family_of(weapons[index]) for index in range(len(weapons))] == families.split(", ")


@pytest.mark.parametrize(("liking", "weapon"), [(2, "rocket_launcher"), (-1, "lightning_gun")])
def test_a_liking_decides_which_weapon_is_drawn(liking, weapon):
    box = Sandbox(HALL, cell(10, 3), cell(16, 3), bots=[human(likes_rockets=liking), None], settle=False)
    box.arm("lightning_gun")
    box.arm("rocket_launcher")
    box.advance(10)
    assert box.memory().intent.weapon == box.weapon(weapon)


def test_leading_better_makes_more_rockets_count():
    def kills(lead_error):
        bot = human(lead_error=lead_error, likes_rockets=3, dodge_chance=0)
        return total("kills", "S..R......R..S\n" + "\n".join(["." * 14] * 7), [bot] * 2, seeds=16)[4]

    assert kills(0.1) > 1.1 * kills(1.2)


def test_a_person_slips_off_an_edge_only_in_a_fight():
    careless = human(slip_rate=1)
    assert total("deaths_by_map", CATWALK, [careless]) == 0
    assert (
        total("deaths_by_map", CATWALK, [careless] * 2)
        > 3 * total("deaths_by_map", CATWALK, [human()] * 2) + 8
    )


def test_a_person_misjudges_jumps():
    careful, careless = (human(misjudged_leaps=chance, wander_rate=0) for chance in (0, 0.6))
    assert total("deaths_by_map", GAPS, [careless]) > 1.5 * total("deaths_by_map", GAPS, [careful]) + 4


def test_a_person_gathers_for_a_while_before_it_goes_for_the_flag():
    box = flag_box(cell(0, 0), cell(39, 0), bots=[human(gathering_time=1), None])
    box.advance(10)
    assert box.plan().duty.task == Task.OTHER
    box.advance(20)
    assert box.plan().duty.task != Task.OTHER


def test_a_forgetful_person_prefers_what_it_sees_to_what_is_hidden():
    place = "A.....\n#####.\nh...S."

    def first_pickup(forgetfulness):
        bot = human(forgetfulness=forgetfulness, wander_rate=0)
        box = Sandbox(place, (cell(4), cell(0) - cell(1)), bots=[bot], settle=False)
        box.inventory().health = 90
        box.advance(100)
        return list(box.baked_map.rules.items)[box.events(EventKind.PICKUP)["detail"][0]]

    assert (first_pickup(0), first_pickup(1)) == ("item_armor_body", "item_health")


def test_a_reluctant_person_passes_over_what_lies_across_water():
    def first_pickup(reluctance):
        box = Sandbox(
            POOL, cell(5), bots=[human(reluctance=reluctance, forgetfulness=0, wander_rate=0)], settle=False
        )
        box.inventory().health = 90
        box.advance(200)
        return list(box.baked_map.rules.items)[box.events(EventKind.PICKUP)["detail"][0]]

    assert (first_pickup(0), first_pickup(1)) == ("item_armor_body", "item_health")


@pytest.mark.parametrize("rules", ["openarena", "ut2004", "modern"])
def test_it_fights_under_any_rules(rules):
    played = evoarena.play(["human"] * 4, map="foundry", rules=rules, matches=4)
    assert min(one.frags for one in played.players) > 0
    assert max(one.stuck_seconds for one in played.players) < 0.03 * played.game_seconds


def test_its_file_reads_back_with_a_skill():
    bot = replace(HUMAN, skill=Skill(aim=0.8))
    assert evoarena.parse_bot(bot_file_text(bot), "human") == bot


def test_play_counts_deaths_by_the_map_pushed_or_not():
    played = evoarena.play(["human"] * 4, map="pitfall", matches=10)
    pushed = sum(played.kills_by_weapon.get(cause, 0) for cause in ("void", "hurt_volume", "fall"))
    assert 0 < pushed < sum(one.deaths_by_map for one in played.players)
    assert all(one.deaths_by_map < one.deaths for one in played.players)
    assert {one.deaths_by_map for one in evoarena.play(["human"] * 2, map="duel").players} == {0}
