"""Reading and writing rule lists."""

from random import Random

import pytest

import evoarena
from evoarena import InputError
from evoarena.sim.bots.bot import Bot, bot_file_text, parse_bot, simplified
from evoarena.sim.bots.rule_list.language import rule_language
from evoarena.trees import Grower
from evoarena.trees.rule_lists import is_rule_list, list_of
from evoarena.trees.rule_lists.growth import random_rule

TEXT = """# It makes the first move that applies, and shoots at any enemy in sight.
if its health plus armour is under 60 and it sees an enemy: take cover
if the distance to the enemy's flag is over 300 units and it lacks the rocket launcher: hold the enemy
otherwise: fetch the best item
# Its style:
if its lead is under -2: value the railgun at 250%
change sides every 0.5 s"""


def random_lists(count, seed, spots=("PLACE_SPAWN_1", "ARMOR_BODY_1")):
    language, rng = rule_language(["railgun", "rocket_launcher", "shotgun"], spots), Random(seed)
    grower = Grower(
        language, [name for name, one in language.primitives.items() if one.phrase and one.group != "plugin"]
    )
    return [list_of(random_rule(grower, rng) for _ in range(rng.randint(1, 12))) for _ in range(count)]


def test_a_list_prints_as_it_was_written():
    bot = evoarena.parse_bot(TEXT)
    assert (bot.text, bot.weapons) == (TEXT, ["railgun", "rocket_launcher"])
    assert bot.nodes == 1 + 6 + 11 + 1 + 7 + 2


def test_any_list_comes_back_from_its_text_and_from_its_file():
    for tree in random_lists(60, seed=1):
        bot = Bot("bot", tree)
        assert evoarena.parse_bot(bot.text).brain == evoarena.parse_bot(bot_file_text(bot)).brain == tree


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        lambda text: text.replace("rocket launcher", "rocket_launcher").replace("otherwise", "else"),
        lambda text: text.replace("rocket launcher", "rocketlauncher").replace("0.5 s", "0.5 seconds"),
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace("'", "\N{RIGHT SINGLE QUOTATION MARK}").replace("armour", "armor"),
        lambda text: text.replace(" units", "").replace("otherwise: ", "").replace("cover", "cover."),
        lambda text: text.replace("cover\n", "cover; ").replace(":", " : "),
    ],
)
def test_a_list_reads_the_same_however_it_is_typed(change):
    assert evoarena.parse_bot(change(TEXT)).brain == evoarena.parse_bot(TEXT).brain


@pytest.mark.parametrize(
    ("text", "has_rules"),
    [
        ("retreat", True),
        ("weave 80% under fire", True),
        ("# a (remark)\nhold fire", True),
        ("stay (1)", False),
    ],
)
def test_the_first_words_tell_a_list_from_an_expression(text, has_rules):
    assert is_rule_list(evoarena.parse_bot(text).brain) == has_rules


@pytest.mark.parametrize(
    ("rule", "column", "remedy"),
    [
        ("fetc the best item", 1, "Did you mean 'fetch the best item'"),
        ("if its helth is under 5: retreat", 8, "Did you mean 'its health'"),
        ("if its health < 5: retreat", 15, "'is under ...'"),
        ("if its health is under: retreat", 23, "a number"),
        ("if it sees an enemy retreat", 21, "':'"),
        ("if it sees an enemy or it was just hit: retreat", 21, "'and'"),
        ("if it sees an enemy:", 21, "ends too soon"),
        ("value the railgn at 50%", 11, "Did you mean 'the railgun'"),
        ("dodge 150% of the missiles", 7, "from 0 to 100"),
        ("change sides every 0,5 s", 21, "change sides every ... s"),
        ("if health is under 50: retreat", 4, "Did you mean 'its health'"),
        ("value railgun at 200%", 7, "Did you mean 'the railgun'"),
        ("if it does not see an enemy: retreat", 7, "'it sees no enemy'"),
        ("retreat and hold fire", 9, "A rule has one order"),
        ("run away", 1, "'retreat'"),
        ("retreat at once", 9, "the end of the rule"),
        ("if its lead is over 1e99: retreat", 21, "must lie within"),
    ],
)
def test_a_mistake_gets_its_line_its_column_and_a_suggestion(rule, column, remedy):
    with pytest.raises(InputError) as caught:
        parse_bot(f'version = 1\ntree = """\ntake cover\n{rule}\n"""', "mine", "mine.bot")
    assert str(caught.value).startswith(f"mine.bot, line 4, column {column}: ")
    assert remedy in str(caught.value)


@pytest.mark.parametrize(
    ("text", "limit"),
    [("take cover\n" * 100_000, "60 rules"), ("if " + "it sees an enemy and " * 100_000, "200 words")],
    ids=["rules", "words"],
)
def test_a_huge_list_is_refused(text, limit):
    with pytest.raises(InputError, match=limit):
        evoarena.parse_bot(text)


def test_a_bare_list_with_a_table_under_it_is_told_where_it_belongs():
    with pytest.raises(InputError, match="Wrap the tree in tree ="):
        evoarena.parse_bot("fetch the best item\n[skill]\naim = 0.9")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (
            "tour the map\nif it was just hit: retreat",
            "'if it was just hit: retreat' never applies, because 'tour",
        ),
        ("hold fire", "it has no move"),
        ("if it was just hit: retreat; hold fire", "'hold fire' is a rule of its own"),
        (TEXT, None),
    ],
)
def test_a_likely_slip_gets_a_note(text, note, caplog):
    evoarena.parse_bot(text)
    assert note in caplog.text if note else not caplog.text


def test_no_damage_to_a_list_gives_anything_but_a_list_or_an_input_error():
    rng, words, refused = Random(2), TEXT.replace("\n", " \n ").split(" "), 0
    for _ in range(200):
        damaged = list(words)
        damaged[rng.randrange(len(words))] = rng.choice([*words, "", "-", "%", ";", "{0}", "."])
        try:
            assert evoarena.parse_bot(" ".join(damaged)).nodes > 1
        except InputError:
            refused += 1
    assert 50 < refused < 200


def test_simplifying_drops_only_the_rules_that_can_never_act():
    bot = evoarena.parse_bot(
        "hold fire; chase the enemy; if it sees an enemy: fight the enemy; go to the nearest health\n"
        "if it was just hit: shoot at an enemy within 500 units; tour the map; stand still"
    )
    kept = evoarena.parse_bot("chase the enemy; go to the nearest health; tour the map; hold fire")
    assert simplified(bot.brain) == kept.brain


@pytest.mark.slow
def test_a_simplified_list_plays_the_same_matches():
    for tree in random_lists(25, seed=3, spots=()):
        whole, plain = (
            evoarena.play([Bot("bot", one), "native"], seconds=30, workers=1)
            for one in (tree, simplified(tree))
        )
        assert whole.digest == plain.digest
