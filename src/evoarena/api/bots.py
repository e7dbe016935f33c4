"""Finding the bot that a name stands for."""

import logging
import os
from dataclasses import replace
from pathlib import Path

from evoarena.api.folders import CHAMPION_FILE, FRONT_FOLDER, kind_of
from evoarena.api.inputs import Inputs, inputs_in
from evoarena.bots import bot as bot_files
from evoarena.bots import game_bot
from evoarena.bots.bot import BUILT_IN, Bot
from evoarena.bots.dodging import SIDESTEP, Dodger
from evoarena.common.errors import InputError, nearest, suggestion
from evoarena.common.ledger import Ledger
from evoarena.common.text import read_text
from evoarena.common.wording import command_line
from evoarena.experiments import read_outcome
from evoarena.maps.loading import is_map_file
from evoarena.rules import Rules, load_rules
from evoarena.store import FILE_NAME, RunStore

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
        return _champion_of(path, str(name))
    if not path.exists() and (parts := _parts_of(str(name), base)):
        if isinstance((own := bot_named(parts[0], rules, base)).brain, game_bot.GameBot):
            raise InputError(f"{name}: a bot of the game itself cannot take a dodger. Remove the +.")
        return replace(own, name=str(name), dodger=_dodger_of(parts[1], rules, base))
    if not path.exists():
        known = [*BUILT_IN, *_bots_beside(name, base)]
        raise InputError(f"There is no bot '{name}'. {suggestion(str(name), known)}")
    if is_map_file(path):
        raise InputError(f"{name}: is a map, not a bot. Put --map before it.")
    return _from_file(path, str(name), rules)


def parse_bot(text: str, name: str = "bot") -> Bot:
    """From a tree, or from what a bot file holds."""
    return bot_files.parse_bot(text, name, name)


def _parts_of(name: str, base: Path) -> tuple[str, str] | None:
    """Split at the last plus that follows a bot's name, as a file's own name may have one too."""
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


def _from_file(path: Path, name: str, rules: Rules | None) -> Bot:
    """A finalist's file that lies in its run's folder gets from the run what the file itself cannot hold."""
    text, run = read_text(path), path.parent.parent if path.parent.name == FRONT_FOLDER else path.parent
    bot = bot_files.parse_bot(text, name, str(path), tuple(rules.weapons) if rules else ())
    if (run / FILE_NAME).is_file() and not kind_of(run):
        with RunStore.open(run) as store:
            test, inputs = store.phase("test"), inputs_in(store)
            is_own = path.name == CHAMPION_FILE or (test and f"({test.digest[:12]})" in text)
            if is_own and isinstance(inputs, Inputs):
                return inputs.at_home(bot)
    return bot


def _champion_of(folder: Path, name: str) -> Bot:
    """The one in the run's store, unless its file has been edited."""
    with RunStore.open(folder) as store:
        if not isinstance(inputs := inputs_in(store), Inputs):
            raise InputError(f"{folder}: its bot is for a game of your own. Take it from its champion.json.")
        outcome = read_outcome(store, lambda data: inputs.bot_from(data, name))
    if outcome is None:
        remedy = f"Finish it with: {command_line('resume', name)}"
        raise InputError(f"{folder}: the run has no champion yet. {remedy}")
    if not (file := folder / CHAMPION_FILE).is_file() or Ledger(folder).is_intact(file):
        return outcome.champion
    edited = inputs.at_home(
        bot_files.parse_bot(read_text(file), name, str(file), tuple(inputs.cast.rules.weapons))
    )
    if edited != outcome.champion:
        _log.warning("Note: %s stands for %s, which is not the champion as it was tested.", name, file)
    return edited
