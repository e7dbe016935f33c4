"""Timing OpenArena's dedicated server as it plays its own bots as fast as it can."""

import itertools
import os

from evoarena.games.openarena.joining import Party
from evoarena.games.openarena.server import Server
from evoarena.sim.bots.game_bot import GameBot
from evoarena.sim.engine.rulebook import TICK_MS

_BOTS = ("Arachna", "Beret")


def time_match(map_name: str, players: int, seconds: int) -> float:
    """The CPU seconds that the server takes to start, play and quit."""
    before = os.times()
    with Server(map_name, {}, {}) as server:
        for name in itertools.islice(itertools.cycle(_BOTS), players):
            Party(server).add_game_bot(GameBot(name), name, "free")
        server.run(seconds * 1000 // TICK_MS)
    return sum(os.times()[2:4]) - sum(before[2:4])
