"""Exported code, run by each language's own tools, decides as the interpreter did."""

import math
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from bots.dodgers import CAREFUL
from exporting import ports

import evoarena
from evoarena.exporting import notes, situations
from evoarena.networks import MAX_HIDDEN, NetworkLink, network_of
from evoarena.sim.bots.dodging.models import HEADING, MODELS
from evoarena.sim.bots.mind import ABSENT, Action, Behaviour, Mind, doing
from evoarena.sim.bots.rule_list.interpreter import senses_of
from evoarena.sim.bots.rule_list.language import rule_language
from evoarena.sim.bots.tree.definition import DEFINITIONS, PLUGGED, Player
from evoarena.sim.match.playing import play_match

COUNT = 600
ROOT = Path(__file__).parents[2]
DODGER = ROOT / "tests/formats/version-1/dodge.bot"

# Each action can win, and each sense changes a suitability.
EVERYTHING = """
highestActivation(
  highestActivation(
    highestActivation(
      attackWith(nearestEnemy(), RAILGUN, sin(time()) + ammo(), 3 * see(nearestEnemy()) * hasWeapon(SHOTGUN)),
      attackPlayer(nearestMate(), 5 + role() + ammoForWeapon(SHOTGUN))),
    highestActivation(
      suitabilityWeighter(runAwayFromPlayer(nearestEnemy(), spike(pain() * 9)), 1.5 + hasPowerup()),
      holdPlace(PLACE_SPAWN_1, max(doIhaveAflag(), hasFlag(nearestEnemy())) + 0.9 * hasLoadedWeapon()))),
  highestActivation(
    highestActivation(
      sequentialArbiter(
        pickHealth(nearestHealth(), 1 - health()),
        sequentialArbiter(pickPowerup(nearestPowerup(), timeUntil(bestPowerup())), turnLeft(seeAnyEnemy()))),
      sequentialArbiter(
        goTo(flag(ENEMY), isFlagInState(flag(ENEMY), HELD) + isFlagInState(flag(MINE), DROPPED)),
        pickArmor(bestArmor(), min(distanceTo(teamFlagBase(MINE)), isFlagInState(flag(MINE), HOME))))),
    highestActivation(
      highestActivation(
        pickAmmo(nearestAmmo(), sin(time() * 0.3)), pickWeapon(nearestWeapon(), distanceTo(nearestArmor()))),
      highestActivation(wanderAround(sin(time() * -0.2)), stay(sin(time()) + timeUntil(bestHealth()))))))
"""
# The last bit decides: 0.1 + 0.2 is the longer number, and 0.1 is not over 0.1.
TIES = """
highestActivation(
  highestActivation(stay(0.3), turnLeft(0.30000000000000004 * seeAnyEnemy())),
  sequentialArbiter(wanderAround(min(0.1, health())), goTo(nearestWeapon(), (0.1 + 0.2) * health())))
"""
OVERFLOWING = "stay(-1e9 * (spike(0.7) + time()) + time() * 1e9 * 1e9 * 0.5 + spike(0.2))"


@pytest.fixture(params=ports.TOOLS)
def target(request):
    if missing := ports.missing_tools(request.param):
        pytest.skip(f"{missing[0]} is not installed")
    return request.param


@pytest.fixture(scope="module")
def recordings():
    named = {"everything": EVERYTHING, "ties": TIES, "overflowing": OVERFLOWING}
    bots = [*(evoarena.parse_bot(text, name) for name, text in named.items()), *ports.random_bots(3, seed=1)]
    return {bot.name: (bot, text) for bot, text in ports.shared_situations(bots, COUNT, seconds=35)}


def deep_network():
    """With more neurons than Lua allows locals."""
    rng, first = Random(1), len(MODELS[3]) + 1
    hidden = range(first, first + MAX_HIDDEN)
    links = [NetworkLink(rng.randrange(first - 1), one, rng.uniform(-1, 1)) for one in hidden]
    links += [NetworkLink(one - 1, one, rng.uniform(-1, 1)) for one in hidden[1:]]
    return network_of(
        MODELS[3], HEADING, links + [NetworkLink(one, first - 1, rng.gauss(0, 0.02)) for one in hidden]
    )


@pytest.fixture(scope="module")
def champions(tmp_path_factory):
    """A tree with a network, and a network alone, as `export` records them."""
    joint = replace(evoarena.load_bot(f"{ROOT}/benchmarks/kadlec.bot+{DODGER}"), name="joint")
    deep = replace(evoarena.load_bot("hunter"), name="deep", dodger=deep_network())
    found = []
    rater = replace(evoarena.load_bot("hunter"), name="rater", dodger=CAREFUL)
    for bot, count in ((joint, 300), (deep, 10), (rater, 20)):
        files = evoarena.export(bot, "python", tmp_path_factory.mktemp(bot.name), situations=count)
        found.append((bot, next(path for path in files if path.suffix == ".txt").read_text()))
        assert len(set(re.findall(r"^dodge (\S+)", found[-1][1], re.M))) >= 10
    return found


@pytest.mark.slow
def test_trees_and_networks_decide_as_the_interpreter_did(target, recordings, champions, tmp_path):
    stems = [ports.write(tmp_path, bot, text, [target]) for bot, text in (*recordings.values(), *champions)]
    found = list(map(ports.verdict, ports.checks(target, tmp_path, stems)))
    assert found == [(COUNT, 0)] * len(recordings) + [(330, 0), (10, 0), (20, 0)]


@pytest.fixture(scope="module")
def rule_recording():
    bot = evoarena.parse_bot(ports.EVERY_PHRASE, "wordy")
    return bot, situations.recorded(bot, ports.matches(35), 2500)


def test_the_sample_of_rules_has_every_phrase_and_every_move(rule_recording):
    bot, text = rule_recording
    phrases = {name for name, one in rule_language([]).primitives.items() if one.group != PLUGGED}
    assert phrases <= {node.name for one in (bot.brain, *senses_of(bot.brain)) for node in one.walk()}
    assert set(re.findall(r"^decide (\w+)", text, re.M)) == {action.name for action in notes.MOVES}


@pytest.mark.slow
def test_a_rule_list_decides_as_the_interpreter_did_and_its_style_is_checked(
    target, rule_recording, tmp_path
):
    bot, text = rule_recording
    edited = evoarena.parse_bot(ports.EVERY_PHRASE.replace("shotgun at 33%", "shotgun at 34%"), "edited")
    stems = [ports.write(tmp_path, one, text, [target]) for one in (bot, edited)]
    same, other = map(ports.verdict, ports.checks(target, tmp_path, stems))
    assert same == (2500, 0) and 0 < other[1] < 2500


def test_the_sample_has_every_function_and_action_with_absent_objects_and_fading_spikes(recordings):
    bot, text = recordings["everything"]
    ours = {
        name for name, one in DEFINITIONS.items() if one.primitive.group != PLUGGED and not one.only_in_rules
    }
    assert ours <= {node.name for node in bot.brain.walk()}
    assert set(re.findall(r"^decide (\w+)", text, re.M)) == {action.name for action in notes.ACTIONS}
    assert all(part in text for part in ("flag(MINE)=-", "flag(MINE)=flag0", "nearestEnemy()=-", "see(-)=0"))
    assert re.search(r"^decide RUN_AWAY .* pain\(\)=0 ", text, re.M)
    assert text.count("match\n") > 1


def test_riding_along_does_not_change_the_match():
    spec = next(ports.matches(20))
    passenger = evoarena.parse_bot(EVERYTHING).brain

    def digest(tree):
        first = replace(spec.entrants[0], bot=evoarena.Bot("", tree))
        return play_match(replace(spec, entrants=(first, *spec.entrants[1:]))).digest

    assert digest(situations.carrying(ports.DRIVER, [passenger])) == digest(ports.DRIVER) != digest(passenger)


def edit(folder, stem, old, new):
    """In the brain, and not in its comments."""
    (path,) = (one for one in folder.iterdir() if re.fullmatch(rf"(?i){stem}_?brain\.[^h]+", one.name))
    head, found, tail = path.read_text().rpartition(old)
    assert found
    path.write_text(head + new + tail)


@pytest.mark.slow
def test_a_wrong_port_or_recording_is_caught(target, recordings, champions, tmp_path):
    bot, text = recordings["everything"]
    for name, recording in (("fading", text), ("asking", text), ("later", text.replace(" 1\n", " 2\n", 1))):
        ports.write(tmp_path, replace(bot, name=name), recording, [target])
    ports.write(tmp_path, *champions[1], [target])
    edit(tmp_path, "fading", "+ 5000.0", "+ 4000.0")
    edit(tmp_path, "asking", '"DROPPED"', '"HELD"')
    edit(tmp_path, "deep", "- 180.0", "- 179.99")
    fading, asking, later, deep = ports.checks(target, tmp_path, ["fading", "asking", "later", "deep"])
    assert 0 < ports.verdict(fading)[1] < COUNT
    assert re.search(r"^line \d+: the port gives ", fading.stdout, re.M)
    assert (asking.returncode, later.returncode) == (1, 2)
    assert re.search(r"line 3: isFlagInState\(flag0,HELD\) was not recorded", asking.stdout)
    assert "must begin with: evoarena situations 1" in later.stdout
    assert ports.verdict(deep) == (10, 10)


def test_a_users_own_functions_are_exported_and_their_words_cannot_break_out(target, define, tmp_path):
    @define("end", (0, 1))
    def keyword(mind: Mind, function: Player, int: float) -> float:
        return 0.0

    @define("softened", (0, 3))
    def softened(x: float) -> float:
        size = abs(-x)
        if not (size < 4 and x != 1):
            return 3.0
        return math.sqrt(size if size > 1 or x < 0 else 0.25)

    @define("freeze")
    def freeze(suitability: float) -> Behaviour:
        return doing(Action.STAY, ABSENT, suitability)

    attack = 'x */ ]] """ \n#error\r error("x") \u2028 exit(9); \0 coding: rot13 ??/\n \\'
    for name in ("end", "softened"):
        DEFINITIONS[name] = replace(
            DEFINITIONS[name], primitive=replace(DEFINITIONS[name].primitive, meaning=attack)
        )
    bot = evoarena.parse_bot("freeze(softened(end(nearestEnemy(), 0.25)))")
    cases = {"-2.25": 1.5, "0.5": 0.5, "1": 3, "9": 3}
    lines = [f"decide STAY - {y} - 0 nearestEnemy()=- end(-,250000)={x}" for x, y in cases.items()]
    stem = ports.write(tmp_path, replace(bot, name=attack[:-1]), situations.text_of(lines), [target])
    assert ports.verdict(*ports.checks(target, tmp_path, [stem])) == (4, 0)
