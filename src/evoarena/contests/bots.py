"""Finding the bot that a name stands for."""

import logging
import os
from dataclasses import replace
from pathlib import Path

from evoarena.common.errors import InputError, nearest, suggestion
from evoarena.common.text import read_text
from evoarena.contests.champions import champion_of, with_its_run
from evoarena.search.store.jobs import CHAMPION_FILE
from evoarena.sim.bots import bot as bot_files
from evoarena.sim.bots import game_bot
from evoarena.sim.bots.bot import BUILT_IN, Bot
from evoarena.sim.bots.dodging import SIDESTEP, Dodger
from evoarena.sim.bots.rule_list.wording import doubts
from evoarena.sim.maps.loading import is_map_file
from evoarena.sim.rules import Rules, load_rules
from evoarena.trees import Node
from evoarena.trees.rule_lists import is_rule_list

_NO_DODGER = "none"

_log = logging.getLogger(__name__)


def load_bot(name: str | Path, *, rules: str | Path | None = None) -> Bot:
    """A built-in bot, a bot file, or a run folder's champion. The tree may name the weapons of `rules`.

    `openarena:NAME@SKILL` is one of that game's own bots, which play only in the real game.

    `A+B` is the bot A with the dodger of the bot B, which may also be `sidestep` or `none`.
    """
    return bot_named(name, None if rules is None else load_rules(str(rules)))


def bot_named(name: str | Path, rules: Rules | None, base: Path = Path()) -> Bot:
    if isinstance(name, str) and name.lower() in BUILT_IN:
        return Bot(name, BUILT_IN[name.lower()])
    if isinstance(name, str) and name.lower().startswith(game_bot.PREFIX):
        return Bot(name, game_bot.named(name))
    path = base / name
    if path.is_dir():
        return champion_of(path, str(name))
    if not path.exists() and (parts := _parts_of(str(name), base)):
        if isinstance((own := bot_named(parts[0], rules, base)).brain, game_bot.GameBot):
            raise InputError(f"{name}: a bot of the game itself cannot take a dodger. Remove the +.")
        return replace(own, name=str(name), dodger=_dodger_of(parts[1], rules, base))
    if not path.exists():
        known = [*BUILT_IN, *_bots_beside(name, base)]
        raise InputError(f"There is no bot '{name}'. {suggestion(str(name), known)}")
    if is_map_file(path):
        raise InputError(f"{name}: is a map, not a bot. Put --map before it.")
    text, weapons = read_text(path), tuple(rules.weapons) if rules else ()
    return with_its_run(
        _with_notes(bot_files.parse_bot(text, str(name), str(path), weapons), text), path, text
    )


def parse_bot(text: str, name: str = "bot") -> Bot:
    """The bot in a text, which is a tree or what a bot file holds."""
    return _with_notes(bot_files.parse_bot(text, name, name), text)


def _with_notes(bot: Bot, text: str) -> Bot:
    if isinstance(bot.brain, Node) and is_rule_list(bot.brain):
        for doubt in doubts(bot.brain, bot_files.language_of(bot.brain), text):
            _log.warning("%s: %s", bot.name, doubt)
    return bot


def _parts_of(name: str, base: Path) -> tuple[str, str] | None:
    """A and B of a name `A+B`, split at the last plus after a bot, as a file's name may hold one too."""
    for at in reversed([at for at, letter in enumerate(name) if letter == "+" and 0 < at < len(name) - 1]):
        if name[:at].lower() in BUILT_IN or os.path.exists(base / name[:at]):  # noqa: PTH110 (never raises)
            return name[:at], name[at + 1 :]
    return None


def _dodger_of(name: str, rules: Rules | None, base: Path) -> Dodger | None:
    if name.lower() in (SIDESTEP, _NO_DODGER):
        return SIDESTEP if name.lower() == SIDESTEP else None
    remedy = f"After the +, give {SIDESTEP}, {_NO_DODGER}, or a bot file or run that has a dodger."
    if name.lower() not in BUILT_IN and not (base / name).exists():
        match = nearest(name, [SIDESTEP, _NO_DODGER, *_bots_beside(name, base)])
        raise InputError(f"There is no dodger '{name}'. " + (f"Did you mean '{match}'?" if match else remedy))
    if (dodger := bot_named(name, rules, base).dodger) is None:
        raise InputError(f"There is no dodger in '{name}'. {remedy}")
    return dodger


def _bots_beside(name: str | Path, base: Path) -> list[str]:
    found = filter(_may_be_bot, (base / name).parent.glob("*"))
    return [str(Path(name).with_name(other.name)) for other in found]


def _may_be_bot(path: Path) -> bool:
    return path.suffix.lower() == ".bot" or os.path.isfile(path / CHAMPION_FILE)  # noqa: PTH113 (never raises)
