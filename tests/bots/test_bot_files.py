import pytest

from evoarena import InputError, load_bot
from evoarena.sim.bots.bot import Bot, bot_file_text, parse_bot
from evoarena.sim.bots.skill import Skill

THESIS = """# Table 8.2
highestActivation(
    pickHealth(nearestHealth(), 1 - seeAnyEnemy()),  # calm = collect
    attackPlayer(nearestEnemy(), 0.65 * seeAnyEnemy()))
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bare_tree_with_comments_is_a_bot_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "a.bot").write_text(THESIS.upper(), encoding=encoding, newline="\r\n")
    bot = load_bot(tmp_path / "a.bot")
    assert bot.nodes == 10
    assert bot.text.splitlines()[1] == "    pickHealth(nearestHealth(), 1 - seeAnyEnemy()),"


@pytest.mark.parametrize("brain", ["hunter", parse_bot("stay(hasWeapon(LASER))", "", "", ("laser",)).brain])
@pytest.mark.parametrize("skill", [None, Skill(aim=0.9, reaction=0.05)])
def test_a_bot_comes_back_whole_from_its_file_without_its_rules(brain, skill):
    bot = Bot("a", brain, skill)
    assert parse_bot(bot_file_text(bot), "a", "a.bot") == bot


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (THESIS.replace("pickHealth", "pickHelth"), r"line 3, column 5.*'pickHealth'"),
        ('version = 1\ntree = """\nstay(\n  helth())"""', r"line 4, column 3.*'health'"),
        ('tree = "stay(helth())"', r"line 1, column 14.*'health'"),
        ("pickHealth(nearestAmmo(), 1)", r"column 12.*Health.*Ammo"),
        ("stay(hasWeapon(RAILGUM))", "'RAILGUN'"),
        ('brain = "hunter"\n[skill]\naim = 2', "line 3: skill.aim is 2"),
        ("# mine\nstay(1)\n[skill]\naim = 1", "Wrap the tree"),
        ("version = 1", "needs either tree"),
        ("version = 2\nmind = 1", "Upgrade evoarena"),
        ("", "line 1"),
    ],
)
def test_a_mistake_is_named_with_its_place(text, message):
    with pytest.raises(InputError, match=f"(?s)a.bot.*{message}"):
        parse_bot(text, "a", "a.bot")


def test_a_mistyped_name_gets_the_nearest_bot(tmp_path):
    (tmp_path / "camper.bot").write_text("stay(1)")
    with pytest.raises(InputError, match=r"Did you mean '.*camper\.bot'"):
        load_bot(tmp_path / "campr.bot")
    with pytest.raises(InputError, match="Did you mean 'hunter'"):
        load_bot("huntr")


FULL_FILE = '''version = 1
map = "C:\\\\maps\\\\é.map"
weapons = ["railgun"]
tree = """
goTo(ARMOR_BODY_1, hasWeapon(RAILGUN))
"""

[positions]  # so that each name keeps its meaning when the map is edited
ARMOR_BODY_1 = [64, -32.5, 0]

[skill]
aim = 1.0
reaction = 0.2
turn_rate = 540.0
field_of_view = 120.0

[dodger]
model = 1

[dodger.neurons.heading]
bias = 0.25

[home]  # where it plays unless you say otherwise
mode = "team"
team_size = 2
skill.aim = 0.7
rules = "openarena"
'''


def test_the_layout_of_a_file_stays_since_runs_know_their_champions_by_it():
    assert bot_file_text(parse_bot(FULL_FILE, "a", "a.bot")) == FULL_FILE
    native = bot_file_text(
        parse_bot('brain = "native"\ncommunication = true\nreport_delay = 0', "a", "a.bot")
    )
    assert native.startswith(
        'version = 1\nbrain = "native"\ncommunication = true\nreport_delay = 0.0\n\n[parameters]\n'
        "help_weapon_power = 0.5       # power: 0 to 1, default 0.5\n"
        "help_distance = 1200          # units: 0 to 3000, default 1200\n"
    )
