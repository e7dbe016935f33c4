"""Reading a run's champion, with the conditions that it brings, whatever kind of experiment bred it."""

import json
import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

from evoarena.common.errors import InputError
from evoarena.common.ledger import Ledger
from evoarena.common.text import read_text
from evoarena.common.wording import command_line
from evoarena.search.loop import read_outcome
from evoarena.search.optimisers import NetworkShape
from evoarena.search.store import FILE_NAME, RunStore
from evoarena.search.store.jobs import CHAMPION_FILE, FRONT_FOLDER, check_is_run, kind_of
from evoarena.sim.bots.bot import Bot, parse_bot
from evoarena.sim.bots.dodging import MODELS, outputs_of
from evoarena.sim.bots.game_bot import GameBot, tuned
from evoarena.sim.bots.home import Home
from evoarena.sim.bots.native import DEFAULT_GENES, NativeBrain, parameters_from
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.building import compile_map
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import level_from_bytes
from evoarena.sim.rules import rules_from_json

log = logging.getLogger(__name__)


def champion_of(folder: Path, name: str) -> Bot:
    """The champion of a run's folder: the one in its store, unless its file has been edited."""
    with RunStore.open(folder) as store:
        check_is_run(store)
        if "map" not in store.attachment_names():
            raise InputError(f"{folder}: its bot is for a game of your own. Take it from its champion.json.")
        champion = _stored_champion(store, name)
    if champion is None:
        raise InputError(
            f"{folder}: the run has no champion yet. Finish it with: {command_line('resume', name)}"
        )
    if not (file := folder / CHAMPION_FILE).is_file() or Ledger(folder).is_intact(file):
        return champion
    assert champion.home
    edited = at_home(
        parse_bot(read_text(file), name, str(file), tuple(champion.home.rules.weapons)), champion.home
    )
    if edited != champion:
        log.warning("Note: %s stands for %s, which is not the champion as it was tested.", name, file)
    return edited


def with_its_run(bot: Bot, file: Path, text: str) -> Bot:
    """The bot, with what its file cannot hold, if it is a finalist that lies in its run's folder."""
    folder = file.parent.parent if file.parent.name == FRONT_FOLDER else file.parent
    if not (folder / FILE_NAME).is_file() or kind_of(folder):
        return bot
    with RunStore.open(folder) as store:
        test = store.phase("test")
        is_own = test and (file.name == CHAMPION_FILE or f"({test.digest[:12]})" in text)
        champion = _stored_champion(store, bot.name) if is_own and "map" in store.attachment_names() else None
    return at_home(bot, champion.home) if champion and champion.home else bot


def at_home(bot: Bot, home: Home) -> Bot:
    """The bot with a run's skill, conditions and positions, wherever it has none of its own."""
    if bot.spots and not bot.positions and home.level:
        bot = bot.with_positions(compile_map(home.level, home.rules, home.mode).positions)
    skill = None if isinstance(bot.brain, GameBot) else bot.skill or home.skill
    if bot.home:
        home = replace(bot.home, level=home.level if bot.home.map == home.map else None)
    return replace(bot, skill=skill, home=home)


def _stored_champion(store: RunStore, name: str) -> Bot | None:
    if (outcome := read_outcome(store, lambda data: data)) is None:
        return None
    text, source = store.champion_text(), str(store.folder)
    bot = parse_bot(text, name, source) if text else _of_release_0_1(store, outcome.champion, name)
    home = bot.home
    assert home
    level = level_from_bytes(store.attachment("map"), source) if home.map else None
    return at_home(replace(bot, map=level.name if level and bot.spots else None), replace(home, level=level))


def _of_release_0_1(store: RunStore, genome: Any, name: str) -> Bot:
    """The champion of a run of release 0.1, which kept only a genome and the keys of its experiment."""
    keys = json.loads(store.attachment("experiment"))
    rules, brain, match = rules_from_json(store.attachment("rules"), name), keys["brain"], keys["match"]
    if brain == "native":
        genes, count, team = (
            genome["genome"] if isinstance(genome, dict) else genome,
            len(DEFAULT_GENES),
            keys["team"],
        )
        members = tuple(parameters_from(genes[at : at + count]) for at in range(0, len(genes), count))
        bot = Bot(name, NativeBrain(members, team["report_delay"] if team["communication"] else None))
    elif brain in ("openarena", "openarena-team"):
        bot = Bot(name, tuned(genome, keys["character"]["name"], keys["character"]["level"]))
    else:
        tree, links = genome if brain == "joint" else (None, genome) if brain == "dodger" else (genome, None)
        bot = parse_bot(tree, name, name, tuple(rules.weapons)) if tree else Bot(name, "hunter")
        if links is not None:
            model = keys["dodger"]["model"]
            bot = replace(bot, dodger=NetworkShape(MODELS[model], outputs_of(model)).network_from(links))
    map, mode = None if brain == "dodger" else keys["map"], Mode(match.get("mode", Mode.DEATHMATCH))
    return replace(bot, home=Home(map, rules, mode, match.get("team_size", 1), Skill(**keys["skill"])))
