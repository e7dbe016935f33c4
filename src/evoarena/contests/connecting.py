"""Playing bots on somebody's server."""

import contextlib
import functools
import logging
import re
import select
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

from evoarena.common.errors import InputError, suggestion
from evoarena.compiled.native import native
from evoarena.contests.arguments import BotLike, bot_for, check_bots, check_range, check_whole
from evoarena.contests.maps import MapLike
from evoarena.games.gamebots import pilot as gamebots
from evoarena.games.gamebots.connection import GameBotsConnection
from evoarena.games.openarena import pilot as openarena
from evoarena.games.quake3.connection import Connection
from evoarena.search.loop.seeds import MAX_SEED
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.game_bot import GameBot
from evoarena.sim.bots.skill import Skill
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.rulebook import NOBODY, Mode
from evoarena.sim.maps import Level, installed_maps, load_level
from evoarena.sim.match.baked_map import BakedMap
from evoarena.sim.match.loop import advance
from evoarena.sim.match.playing import MAX_SECONDS, Entrant
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import Rules, load_rules

GAMES = {"openarena": ("openarena", 27960), "gamebots": ("ut2004", 3000)}  # the rules, and the usual port

_MARK = "[BOT] "  # begins every name, so that people know what they play against
_LONGEST_NAME = 31  # letters, as the game allows
_LONGEST_WAIT = 0.05  # real seconds, so that a silent server is noticed
_LONGEST_IDLE = 300.0  # real seconds for which a bot may be kept out of play

log = logging.getLogger(__name__)

_Pilot = openarena.OpenArenaPilot | gamebots.GameBotsPilot


@dataclass(frozen=True)
class Visitor:
    bot: str
    name: str  # on the server
    frags: int
    deaths: int
    game_seconds: float
    stuck_seconds: float


@dataclass(frozen=True)
class Visit:
    """The frags and deaths of all the bots together."""

    frags: int
    deaths: int
    game_seconds: float
    players: list[Visitor]
    interrupted: bool  # by Ctrl-C


def connect(
    bots: Sequence[BotLike],
    *,
    server: str,
    game: str = "openarena",
    seconds: float | None = None,
    team: str | None = None,
    password: str = "",
    map: MapLike | None = None,
    seed: int = 1,
) -> Visit:
    """Play bots on a server whose owner agrees, for some seconds of game time or else until Ctrl-C.

    `map` is the file of an OpenArena server's map, if that is not installed here.
    """
    if (game := game.lower()) not in GAMES:
        raise InputError(f"There is no game '{game}'. {suggestion(game, GAMES)}")
    check_bots(bots)
    check_whole("the seed", seed, 0, MAX_SEED)
    check_range("the time in seconds", 1 if seconds is None else seconds, 1, 100 * MAX_SECONDS)
    if re.search(r'[^ -~]|[\\";%{}]', password) or len(password) > 100:
        raise InputError(
            'A password cannot hold \\ " ; % { } or letters beyond ASCII, nor over 100. Have it changed.'
        )
    rules, address, side = load_rules(GAMES[game][0]), _address(server, GAMES[game][1]), _side(team)
    players = [_ours(bot_for(bot, rules)) for bot in bots]
    names = [_name(bot, number if len(bots) > 1 else 0) for number, bot in enumerate(players, start=1)]
    baked_map_for = _baked_maps(server, None if map is None else load_level(str(map)), rules, players)
    native(advance)  # compile before a server waits
    pilots, interrupted = list[_Pilot](), False
    with contextlib.ExitStack() as stack:
        for number, (bot, name) in enumerate(zip(players, names, strict=True)):
            entrant, own_seed = Entrant(bot, side, bot.skill or Skill()), (seed + number) % MAX_SEED
            if game == "gamebots":
                pilots.append(
                    gamebots.GameBotsPilot(
                        GameBotsConnection(address), entrant, rules, name, password, own_seed
                    )
                )
            else:
                connection = Connection(
                    address, {"name": name, **({"password": password} if password else {})}
                )
                pilots.append(openarena.OpenArenaPilot(connection, entrant, baked_map_for, own_seed))
            stack.callback(pilots[-1].connection.close)
        try:
            _play(pilots, seconds)
        except KeyboardInterrupt:
            interrupted = True
    visitors = [
        Visitor(bot.name, name, one.frags, one.deaths, one.played_ms / 1000, one.stuck_ms / 1000)
        for bot, name, one in zip(players, names, (pilot.record for pilot in pilots), strict=True)
    ]
    totals = sum(one.frags for one in visitors), sum(one.deaths for one in visitors)
    return Visit(*totals, max(one.game_seconds for one in visitors), visitors, interrupted)


def _play(pilots: list[_Pilot], seconds: float | None) -> None:
    played_at = dict.fromkeys(pilots, time.monotonic())
    while not any(pilot.has_ended for pilot in pilots):
        if seconds is not None and min(pilot.record.played_ms for pilot in pilots) >= 1000 * seconds:
            return
        with contextlib.suppress(ValueError):  # a closed socket, which its pilot will report
            select.select([pilot.connection.socket for pilot in pilots], [], [], _LONGEST_WAIT)
        for pilot in pilots:
            pilot.act()
            played_at[pilot] = time.monotonic() if pilot.is_playing else played_at[pilot]
            if time.monotonic() - played_at[pilot] > _LONGEST_IDLE:
                raise InputError(
                    f"{pilot.connection.server}: has kept the bot out of play for {_LONGEST_IDLE:g} s. "
                    "Its teams may be full or locked: try another --team, or ask its owner."
                )


def _baked_maps(
    server: str, given: Level | None, rules: Rules, bots: list[Bot]
) -> Callable[[str, Mode], BakedMap | None]:
    """A function that gives all bots the present map. It bakes in a thread, so they still answer."""

    def make(name: str, mode: Mode, made: Future[BakedMap]) -> None:
        try:
            baked_map = bake_map(
                given if given and given.name == name else load_level(f"openarena:{name}"), rules, mode
            )
            baked_map.prepare_for(bots)
            made.set_result(baked_map)
        except Exception as error:
            made.set_exception(error)

    @functools.lru_cache(maxsize=1)
    def begun(name: str, mode: Mode) -> Future[BakedMap]:
        if name not in (given and given.name, *installed_maps()):
            raise InputError(
                f"{server}: plays the map '{name[:64]}', which is not installed here. Install OpenArena, "
                "put the map's .pk3 into its baseoa folder, or give the file with --map."
            )
        log.info("The server plays %s, in the mode %s.", name, mode)
        threading.Thread(target=make, args=(name, mode, made := Future[BakedMap]()), daemon=True).start()
        return made

    return lambda name, mode: made.result() if (made := begun(name.lower(), mode)).done() else None


def _address(server: str, usual_port: int) -> tuple[str, int]:
    found = re.fullmatch(r"(?:\[([\w:.%]+)\]|([\w.-]+))(?::([0-9]{1,5}))?", server.strip())
    if not found or not 0 < int(found[3] or usual_port) < 1 << 16:
        raise InputError(
            f"'{server[:80]}' is no server's address. Write HOST:PORT, as in localhost:{usual_port}."
        )
    return found[1] or found[2], int(found[3] or usual_port)


def _side(team: str | None) -> int:
    if team is not None and team.lower() not in TEAMS:
        raise InputError(f"There is no team '{team}'. {suggestion(team, TEAMS)}")
    return NOBODY if team is None else TEAMS.index(team.lower())


def _ours(bot: Bot) -> Bot:
    if isinstance(bot.brain, GameBot):
        raise InputError(f"{bot.name}: is a bot of the game itself. The server's owner adds it with addbot.")
    return bot


def _name(bot: Bot, number: int) -> str:
    ending = f" {number}" if number else ""
    plain = re.sub(r"[^\w+-]+", "_", Path(bot.name).name.removesuffix(".bot"), flags=re.ASCII)
    return (_MARK + plain)[: _LONGEST_NAME - len(ending)] + ending
