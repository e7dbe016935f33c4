"""Taking a bot to another engine."""

import logging
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from evoarena.common.errors import InputError, suggestion
from evoarena.contests.arguments import BotLike, check_whole
from evoarena.contests.bots import load_bot
from evoarena.contests.conditions import Conditions, conditions_for
from evoarena.contests.maps import DEFAULT_MAP, MapLike, load_place, mode_named
from evoarena.evolving.inputs import inputs_in
from evoarena.exporting import data
from evoarena.exporting.folder import write_files
from evoarena.exporting.naming import is_plain, stem_of
from evoarena.exporting.situations import recorded
from evoarena.exporting.sources import Sources
from evoarena.exporting.whole_bot.files import BotFiles
from evoarena.exporting.whole_bot.recording import recorded_commands
from evoarena.exporting.writing import TARGETS
from evoarena.networks import Network
from evoarena.search.loop import Purpose, read_outcome, seeds_for
from evoarena.search.own_game import OwnBot, OwnNetwork, OwnTree
from evoarena.search.store import FILE_NAME, RunStore
from evoarena.sim.bots.bot import BUILT_IN, Bot, language_of
from evoarena.sim.bots.game_bot import GameBot
from evoarena.sim.bots.human.traits import HumanBrain
from evoarena.sim.bots.native import NativeBrain
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import bundled_maps
from evoarena.sim.match.playing import MatchSpec
from evoarena.sim.rules import Rules
from evoarena.trees import Node, TreeLanguage, to_svg

GODOT = "godot"  # GDScript, with a node that plays it
_PICTURES = ("dot", "svg")
FORMATS = (*TARGETS, GODOT, "json", *_PICTURES)
MAX_SITUATIONS = 100_000

_FLAG_MAP = "ramparts"
_MATCH_SECONDS = 90
_SITUATIONS_A_MATCH = 20  # at the least; with fewer, a recording gives up and comes out shorter

_log = logging.getLogger(__name__)


def export(
    bot: BotLike,
    to: str,
    out: str | Path = "exported",
    *,
    name: str | None = None,
    situations: int = 0,
    map: MapLike | None = None,
    rules: str | Path | None = None,
    mode: str | None = None,
    overwrite: bool = False,
) -> list[Path]:
    """Write a bot as c, csharp, gdscript, godot, lua, python, json, dot or svg, and give the files' paths.

    Code is a whole bot, and its brain alone. It can come with so many recorded `situations` and programs that
    check it against them. They are from matches on the map, by default a champion's own. Files that were
    edited, or that are of another bot, are replaced only with `overwrite`.
    """
    if (to := to.lower().replace("#", "sharp")) not in FORMATS:
        raise InputError(f"There is no format '{to}'. {suggestion(to, FORMATS)}")
    check_whole("the number of situations", situations, 0, MAX_SITUATIONS)
    is_code = to in (*TARGETS, GODOT)
    if situations and not is_code:
        raise InputError(f"Only code can be checked against situations, and {to} is none. Ask for none.")
    if not situations and map is not None:
        raise InputError("A map only says where situations are recorded. Ask for some, or give no map.")
    if name is not None and not is_plain(name.replace("-", "_")):
        raise InputError(f"The name is {name!r}. Give a letter, and then letters, digits and underscores.")
    given, loaded = _loaded(bot, rules)
    files: Mapping[str, str | bytes]
    if isinstance(loaded, OwnBot):
        files = {f"{stem_of(name or given)}.{to}": _picture_of_own(loaded, given, to)}
    else:
        _check_fit(loaded, to)
        named = replace(loaded, name=name or loaded.name)
        if is_code:
            files = _code(named, to, situations, map, rules, mode)
        else:
            files = {f"{stem_of(name or given)}{ending}": text for ending, text in _descriptions(named, to)}
    return write_files(Path(out), files, _source_of(given), overwrite)


def _code(
    bot: Bot, to: str, situations: int, map: MapLike | None, rules: str | Path | None, mode: str | None
) -> dict[str, str | bytes]:
    language, own_rules = "gdscript" if to == GODOT else to, _rules_for(bot, rules)
    own_mode = mode_named(mode) if mode else bot.home.mode if bot.home else _mode_for(bot)
    brain, files = Sources(bot, language, own_rules), dict[str, str | bytes]()
    conditions = _conditions_for(bot, map, rules, mode) if situations else None
    if conditions:
        own_rules, own_mode = conditions.rules, conditions.mode
    whole = _whole_bot(bot, own_rules, own_mode, is_needed=to == GODOT)
    if to != GODOT:
        files |= brain.files(
            recorded(bot, matches_to_record(conditions, situations), situations) if conditions else None
        )
    if whole:
        files |= whole.code(language) | whole.page(language, is_checked=bool(conditions))
        files |= whole.node() if to == GODOT else {}
    if whole and conditions:
        files |= whole.check(language)
        files[whole.recording] = recorded_commands(
            whole, matches_to_record(conditions, situations), situations
        )
    return files


def _whole_bot(bot: Bot, rules: Rules, mode: Mode, is_needed: bool) -> BotFiles | None:
    if not isinstance(bot.brain, Node):
        return None
    try:
        return BotFiles(replace(bot, skill=bot.skill or (bot.home.skill if bot.home else None)), rules, mode)
    except InputError as error:
        if is_needed:
            raise
        _log.warning("%s Only the brain is written.", error)
        return None


def _loaded(bot: BotLike, rules: str | Path | None) -> tuple[str, Bot | OwnBot]:
    """The bot that an argument stands for, with its name."""
    if isinstance(bot, Bot | OwnBot):
        return bot.name if isinstance(bot, Bot) else "bot", bot
    if str(bot).lower() not in BUILT_IN and os.path.isfile(Path(bot, FILE_NAME)):  # noqa: PTH113 (never raises)
        with RunStore.open(Path(bot)) as store:
            inputs = inputs_in(store)
            if "map" not in store.attachment_names() and (outcome := read_outcome(store, lambda data: data)):
                return str(bot), inputs.bot_from(outcome.champion, str(bot))
    return str(bot), load_bot(bot, rules=rules)


def _source_of(name: str) -> str:
    """A bot's whole path, which tells two files of one name apart; or else its name."""
    own = name if os.path.exists(name) else name.rpartition("+")[0]  # noqa: PTH110 (never raises)
    return os.path.realpath(own) if os.path.exists(own) else name  # noqa: PTH110


def _rules_for(bot: Bot, rules: str | Path | None) -> Rules:
    if rules is not None or not bot.home:
        return load_place(DEFAULT_MAP, rules)[1]
    skill = bot.skill or Skill()
    _log.info(
        "%s is written for its run's %s rules, with an aim of %g.", bot.name, bot.home.rules.name, skill.aim
    )
    return bot.home.rules


def _picture_of_own(bot: OwnBot, name: str, to: str) -> str:
    """The diagram of a bot for a user's own game. Only that game knows what its functions do."""
    if isinstance(bot, OwnTree) and to in _PICTURES:
        return _picture_of_tree(bot.tree, bot.language, to)
    if isinstance(bot, OwnNetwork) and to in _PICTURES:
        return _picture_of_network(bot.network, to)
    drawing = ", or export it to dot or svg" if isinstance(bot, OwnTree | OwnNetwork) else ""
    raise InputError(
        f"{name}: is for a game of your own, and cannot be written as {to}. "
        f"Take it from its run's champion.json{drawing}."
    )


def _check_fit(bot: Bot, to: str) -> None:
    """Refuse a bot that cannot be written in this format. A hand-written brain's network still can be."""
    has_network = isinstance(bot.dodger, Network)
    if isinstance(bot.brain, GameBot):
        raise InputError(
            f"{bot.name}: is one of OpenArena's own bots, which only that game can play. Export another."
        )
    is_native = isinstance(bot.brain, NativeBrain)
    if isinstance(bot.brain, Node) or (to == "json" and (is_native or has_network)):
        return
    name = "native" if is_native else "human" if isinstance(bot.brain, HumanBrain) else "hunter"
    problem = f"{bot.name}: its brain '{name}' is hand-written"
    if not has_network or to == GODOT:
        remedy = "Export its parameters to json." if is_native else "Export a tree, such as veteran."
        raise InputError(f"{problem}, and cannot be written as {to}. {remedy}")
    _log.warning("%s, so only its dodging network is written.", problem)


def _descriptions(bot: Bot, to: str) -> Iterator[tuple[str, str]]:
    """The end of each file's name, and its text."""
    if to == "json":
        yield ".json", data.as_json(bot)
        return
    if isinstance(bot.brain, Node):
        yield f".{to}", _picture_of_tree(bot.brain, language_of(bot.brain), to)
    if isinstance(bot.dodger, Network):
        yield f"_dodger.{to}", _picture_of_network(bot.dodger, to)


def _picture_of_tree(tree: Node, language: TreeLanguage, to: str) -> str:
    return data.tree_as_dot(tree, language) if to == "dot" else to_svg(tree, language)


def _picture_of_network(network: Network, to: str) -> str:
    if to == "dot":
        return data.network_as_dot(network)
    from evoarena.pages.plots import brains, canvas  # Matplotlib is slow to import

    with canvas.styled():
        return brains.of_network(network).svg.decode()


def _conditions_for(bot: Bot, map: MapLike | None, rules: str | Path | None, mode: str | None) -> Conditions:
    """Where to record: a champion at its home, and any other bot where it has most to decide."""
    if not (bot.home and bot.home.map):
        mode = mode or _mode_for(bot)
        map = _map_for(bot, mode_named(mode)) if map is None else map
    conditions = conditions_for([bot, "native"], map, rules, mode)
    for weapon in bot.weapons:
        if weapon not in conditions.rules.weapons:
            raise InputError(
                f"{bot.name}: names {weapon.upper()}, which the rules in play on {conditions.level.name} "
                "lack, so its situations cannot be recorded. Give rules that have it."
            )
    return conditions


def _mode_for(bot: Bot) -> Mode:
    if not isinstance(bot.brain, Node):
        return Mode.DEATHMATCH
    primitives = language_of(bot.brain).primitives
    groups = {primitives[node.name].group for node in bot.brain.walk() if node.name in primitives}
    return Mode.CTF if "flags" in groups else Mode.TEAM if groups & {"team", "radio"} else Mode.DEATHMATCH


def _map_for(bot: Bot, mode: Mode) -> str:
    if bot.spots and bot.map and bot.map.lower() not in bundled_maps():
        raise InputError(
            f"{bot.name}: names {bot.spots[0]} of the map {bot.map}. Give that map to record on."
        )
    return (bot.spots and bot.map) or (_FLAG_MAP if mode is Mode.CTF else DEFAULT_MAP)


def matches_to_record(conditions: Conditions, situations: int) -> Iterator[MatchSpec]:
    """The matches to record: against `native`, and in a team mode with a copy of the bot as a mate."""
    size = 1 if conditions.mode is Mode.DEATHMATCH else 2
    teams = replace(conditions, bots=[bot for bot in conditions.bots for _ in range(size)])
    for seed in seeds_for(1, Purpose.PLAYING, 0, 20 + situations // _SITUATIONS_A_MATCH):
        yield teams.match(size, seed, _MATCH_SECONDS)
