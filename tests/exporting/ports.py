"""Running exported code with each language's real tools. `benchmarks/exports.py` does so at full size."""

import functools
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

from bots.dodgers import CAREFUL

from evoarena.contests.bots import load_bot, parse_bot
from evoarena.contests.conditions import conditions_for
from evoarena.contests.maps import load_place
from evoarena.exporting import situations
from evoarena.exporting.exports import matches_to_record
from evoarena.exporting.folder import write_files
from evoarena.exporting.naming import in_case, stem_of
from evoarena.exporting.sources import Sources
from evoarena.exporting.whole_bot.files import BotFiles
from evoarena.exporting.whole_bot.recording import recorded_commands
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.skill import Skill
from evoarena.sim.bots.tree import bot_language
from evoarena.sim.bots.tree.definition import BEHAVIOUR, DEFINITIONS, PLUGGED
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps.mesh.godot import find_godot
from evoarena.sim.match.playing import facing, match_of
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import load_rules
from evoarena.trees import Grower, Node

TOOLS = {
    "c": ["gcc"],
    "csharp": ["mcs", "mono"],
    "gdscript": ["godot3-server"],
    "lua": ["lua5.4"],
    "python": [],
}

# It gets about, fights and carries flags, so that the trees that ride with it meet all sorts of situations.
DRIVER = parse_bot(
    "sequentialArbiter(attackPlayer(nearestEnemy(), seeAnyEnemy()),"
    "sequentialArbiter(pickWeapon(nearestWeapon(), 1 - distanceTo(nearestWeapon()) + -0.5),"
    "sequentialArbiter(goTo(teamFlagBase(MINE), doIhaveAflag()),"
    "sequentialArbiter(goTo(flag(ENEMY), 1), wanderAround(1)))))"
).brain

# A rule list with every sense, move and setting.
EVERY_PHRASE = """
if it carries the flag and its own flag is at home: go to its own base
if a missile is coming and it has no powerup and its magazine is over 10%: retreat
if it was just hit and its health is under 90 and its armour is under 100: take cover
if the enemy looks away and the enemy does not hold the railgun and it can shoot: chase the enemy
if it is in a fight and its chance in a fight is over 30 and the enemy's firepower is over 5: fight the enemy
if it is a defender and its margin in numbers is over -3: defend its base
if the enemy's flag is being carried: escort its carrier
if its own flag is not on the ground: intercept the thief
if the time left is under 3 s: stand still
if the time left is under 6 s: hold the nearest mate
if its lead is under 0 and the enemy's likely health is over 100: tour the map
if the distance to the nearest weapon is under 400 units and it lacks the shotgun: go to the nearest weapon
if the wait for the largest armour is under 2 and its health plus armour is under 50: go to the nearest armour
if the wait for the largest health is over 99 s and its firepower is under 5%: go to the nearest health
if the wait for the best powerup is under 0 s: go to the nearest powerup
if the distance to the nearest ammunition is under 50 units: go to PLACE_SPAWN_1
if its armour is over 190: go to the mate who calls for help
talk to its mates
if it knows of no enemy: fetch the best item
if it sees no enemy: hold fire
shoot at an enemy within 2000 units; keep shooting for 0.5 s after losing sight
watch for a hidden enemy within 600 units; value missile weapons at 50%; value the weapon in hand at 150%
if its health is under 100: value the shotgun at 33%
if it sees an enemy: value the shotgun at 300%
fight at 70% of the weapon's best range; change sides every 1 s; jump at 10% of the changes
dodge 50% of the missiles; weave 30% under fire; value health at 10%; value armour at 20%
value weapons at 30%
value ammunition at 40%; value powerups at 50%; grab items within 200 units; favour items within 500 units
ignore items worth under 5 health; wait up to 1 s for an item; value denying items at 25%
shun items within 200 units of the enemy; leave items to a needier mate within 600 units
"""

_STRICT_C = "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"
_STRICT_CSHARP = "-warnaserror", "-langversion:4"
_ALL_CHECKS = """class All { static int Main(string[] a) {
    var main = System.Type.GetType(a[0]).GetMethod("Main");
    return (int)main.Invoke(null, new object[] { new string[0] }); } }"""


def missing_tools(target):
    return [tool for tool in TOOLS[target] if not shutil.which(tool)]


def run(folder, *command, seconds=120):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=seconds)


def build(folder, *command):
    done = run(folder, *command)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout + done.stderr


def checks(target, folder, stems):
    """The finished check of each bot in the folder. A compiler's warning counts as an error."""
    if target == "csharp":
        (folder / "All.cs").write_text(_ALL_CHECKS)
        sources = [f"{in_case(stem, 'pascal')}{part}.cs" for stem in stems for part in ("Brain", "Check")]
        build(folder, "mcs", *_STRICT_CSHARP, "-main:All", "-out:all.exe", "All.cs", *sources)
    for stem in stems:
        if target == "c":
            build(folder, "gcc", *_STRICT_C, f"{stem}_brain.c", f"{stem}_check.c", "-lm", "-o", "check")
        command = {
            "c": [str(folder / "check")],
            "csharp": ["mono", "all.exe", f"{in_case(stem, 'pascal')}Bot.Check"],
            "gdscript": ["godot3-server", "-s", f"{stem}_check.gd"],
            "lua": ["lua5.4", f"{stem}_check.lua"],
            "python": [sys.executable, "-BS", f"{stem}_check.py"],  # without any installed package
        }
        yield run(folder, *command[target])


def verdict(done):
    """How many situations were checked, and how many of them differ."""
    found = re.search(r"^(\d+) situations, (\d+) differ$", done.stdout, re.M)
    assert found and "SCRIPT ERROR" not in done.stderr, done.stdout + done.stderr
    assert done.returncode == (found[2] != "0" or found[1] == "0")
    return int(found[1]), int(found[2])


@functools.cache
def baked_maps():
    """One with flags, and one in which they are absent."""
    return [
        bake_map(*load_place(name, None), mode)
        for name, mode in (("ramparts", Mode.CTF), ("duel", Mode.TEAM))
    ]


def random_bots(count, seed):
    """Of all our functions, with the weapons and the places that both stages have."""
    first, second = baked_maps()
    language = bot_language(
        first.compiled_map.rules.weapons, sorted(first.spots.keys() & second.spots.keys())
    )
    plugged = {name for name, one in DEFINITIONS.items() if one.primitive.group == PLUGGED}
    grower, rng, bots = Grower(language, sorted(language.primitives.keys() - plugged)), Random(seed), []
    while len(bots) < count:
        tree = grower.grow(rng, BEHAVIOUR, rng.randint(4, 9), 60)
        for _ in range(rng.randint(0, 4)):  # most grown trees are one action, which would decide nothing
            arbiter = rng.choice(["highestActivation", "sequentialArbiter"])
            tree = Node(arbiter, (grower.grow(rng, BEHAVIOUR, rng.randint(3, 7), 35), tree))
        bots.append(Bot(f"tree{len(bots)}", tree))
    return bots


def matches(seconds):
    bots = facing(load_bot("flag-runner"), load_bot("native"), 0, team_size=2)
    for seed in range(1_000_000):
        yield match_of(baked_maps()[seed % 2], bots, seed, seconds, team_size=2)


def _carloads(bots):
    """As many as fit beside the driver, in turn."""
    load, spec = [], next(matches(1))
    for bot in bots:
        if not situations.has_room(spec, situations.carrying(DRIVER, [one.brain for one in (*load, bot)])):
            yield load
            load = []
        load.append(bot)
    yield load


def shared_situations(bots, count, seconds=90):
    """Each bot with its recording. All are in the same situations: those of the driver's matches."""
    for load in _carloads(bots):
        carrier = Bot("driver", situations.carrying(DRIVER, [bot.brain for bot in load]))
        lines, left = {bot: [] for bot in load}, count
        for spec in matches(seconds):
            tape = situations.watch(spec, carrier)
            for bot in load:
                lines[bot] += [situations.NEW_MATCH, *situations.decision_lines(bot.brain, tape)[:left]]
            if (left := left - len(tape.times)) <= 0:
                break
        yield from ((bot, situations.text_of(lines[bot])) for bot in load)


def write(folder, bot, recording, targets=TOOLS):
    for target in targets:
        write_files(
            folder, Sources(bot, target, load_rules("openarena")).files(recording), bot.name, overwrite=False
        )
    return stem_of(bot.name)


def whole_bots():
    """By name: bots that between them use every part of a whole bot, each with its map and mode."""
    dodger = load_bot(Path(__file__).parents[1] / "formats/version-1/dodge.bot").dodger
    radio = "talk to its mates; if its health is over 90: go to the mate who calls for help"
    talker = parse_bot(f"{radio}; value the rocket launcher at 1000%; fetch the best item")
    wordy = replace(
        parse_bot(EVERY_PHRASE.replace("PLACE_", "PLACE_RED_")), skill=Skill(aim=0.3, forgetfulness=0.5)
    )
    return {
        "veteran": (load_bot("veteran"), "foundry", "deathmatch"),
        "wordy": (replace(wordy, dodger=dodger), "ramparts", "ctf"),
        "talker": (replace(talker, dodger=CAREFUL), "citadel", "team"),
        "runner": (load_bot("flag-runner+sidestep"), "joust", "ctf"),
    }


def write_whole(folder, bot, map, mode, count, targets=TOOLS):
    """What `export` writes of a whole bot, but with one recording for all languages."""
    conditions = conditions_for([bot, "native"], map, None, mode)
    files = BotFiles(bot, conditions.rules, conditions.mode)
    (folder / files.recording).write_bytes(
        recorded_commands(files, matches_to_record(conditions, count), count)
    )
    for target in targets:
        for name, text in (files.code(target) | files.check(target)).items():
            (folder / name).write_text(text, "utf-8")


def whole_check(target, folder, stem, seconds=120):
    """The finished check of a whole bot. A compiler's warning counts as an error."""
    if target == "c":
        build(folder, "gcc", *_STRICT_C, "-O2", f"{stem}_bot_check.c", "-lm", "-o", "check")
    if target == "csharp":
        sources = (f"{in_case(stem, 'pascal')}{part}.cs" for part in ("Bot", "BotCheck"))
        build(folder, "mcs", *_STRICT_CSHARP, "-out:check.exe", *sources)
    command = {
        "c": [str(folder / "check")],
        "csharp": ["mono", "check.exe"],
        "gdscript": [find_godot(), "--headless", "-s", f"{stem}_bot_check.gd"],
        "lua": ["lua5.4", f"{stem}_bot_check.lua"],
        "python": [sys.executable, "-BS", f"{stem}_bot_check.py"],
    }
    return run(folder, *command[target], seconds=seconds)
