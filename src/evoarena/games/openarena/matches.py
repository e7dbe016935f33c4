"""A match on a real server, from the same spec and with the same result as one in the simulator."""

import contextlib
import hashlib
import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.common.errors import InputError
from evoarena.compiled.native import native
from evoarena.compiled.records import zeros
from evoarena.games.openarena import numbers
from evoarena.games.openarena.characters import archive_of
from evoarena.games.openarena.joining import Party, Spectator
from evoarena.games.openarena.log import tallies_in
from evoarena.games.openarena.pilot import OpenArenaPilot
from evoarena.games.openarena.server import Server, require_server
from evoarena.games.quake3.connection import Connection
from evoarena.sim.bots.game_bot import GameBot
from evoarena.sim.engine.entities import TEAMS
from evoarena.sim.engine.rulebook import TICK_MS, Mode
from evoarena.sim.engine.world import Event
from evoarena.sim.maps import Level, find_openarena
from evoarena.sim.match.loop import advance
from evoarena.sim.match.playing import MatchResult, MatchSpec
from evoarena.sim.rules import Rules, load_rules

RULES = "openarena"

_PATIENCE = 120.0  # real seconds for a client: the server itself is watched more closely


@dataclass(frozen=True)
class RealResult(MatchResult):
    """A real match's result. Its `cpu_seconds` are those on the clock, for the match's frames alone."""

    hits: NDArray[np.int64]  # [seat, weapon]
    commands: int  # that our bots sent
    on_time: int  # of those


def check_hostable(level: Level, rules: Rules, file: Path | None) -> None:
    """Refuse what the real game cannot play. `file` is the one that the map came from."""
    name = level.name
    require_server()
    if file is None or not re.fullmatch(r"[\w.+-]{1,50}", name, re.ASCII):
        raise InputError(
            f"{name}: the real game can load only a compiled map with a plain name. "
            "Give one such as openarena:oa_dm1, a .bsp or a .pk3."
        )
    unused: Any = {"name": True, "combat": {"hearing_kind", "footstep_hearing"}}  # the server needs neither
    if rules.model_dump(exclude=unused) != load_rules(RULES).model_dump(exclude=unused):
        raise InputError(f"The real game has its own rules, not {rules.name}. Leave the rules out.")


def play_real_match(spec: MatchSpec, file: Path, watch: bool = True) -> RealResult:
    """Play on a new server. Seats join in order. Shots, hits and damage of the game's bots need `watch`."""
    compiled_map = spec.baked_map.compiled_map
    brains = [entrant.bot and entrant.bot.brain for entrant in spec.entrants]
    game_bots = {seat: _renamed(one, seat) for seat, one in enumerate(brains) if isinstance(one, GameBot)}
    if len(game_bots) < len(brains):
        native(advance)  # compile before anybody waits
    files = {f"zz_{bot.character}.pk3": archive_of(bot) for bot in game_bots.values() if bot.decisions}
    if compiled_map.mode is not Mode.DEATHMATCH and any(
        entrant.team >= len(TEAMS) for entrant in spec.entrants
    ):
        raise ValueError("the real game has two teams")
    settings = {"g_gametype": numbers.GAME_TYPES[compiled_map.mode]}
    with contextlib.ExitStack() as stack:
        party = Party(
            stack.enter_context(Server(compiled_map.level.name, settings, {**files, **_map_files(file)}))
        )
        slots, clients = _gather(party, spec, game_bots, watch, stack)
        _restart(party, clients)
        frames, started = math.ceil(spec.seconds * 1000 / TICK_MS), time.perf_counter()
        for _ in range(frames if clients else 0):
            party.step()
        if not clients:
            party.server.run(frames)
        lines, seconds = party.server.output(), time.perf_counter() - started
    tallies = tallies_in(lines, {slot: seat for seat, slot in enumerate(slots)}, compiled_map.rules)
    hits = _add_shots(tallies, spec, slots, clients)
    records = [client.record for client in clients.values() if isinstance(client, OpenArenaPilot)]
    counts = sum(one.commands for one in records), sum(one.on_time for one in records)
    digest = hashlib.sha256(tallies.tobytes()).digest()
    return RealResult(tallies, frames * TICK_MS / 1000, digest, zeros(Event, 0), seconds, hits, *counts)


def _renamed(bot: GameBot, seat: int) -> GameBot:
    """The bot under a name of its own, since of two with one name the game would load only one."""
    return replace(bot, character=f"Tuned{seat}") if bot.decisions else bot


def _map_files(file: Path) -> dict[str, Path]:
    """The files that the server needs for the map; none if the game has it anyway."""
    if file.parent == find_openarena():
        return {}
    if file.suffix.lower() != ".bsp":
        return {"zzz_map.pk3": file}
    parts = (file, file.with_suffix(".aas"))
    return {f"maps/{part.name.lower()}": part for part in parts if part.exists()}


def _gather(
    party: Party, spec: MatchSpec, game_bots: Mapping[int, GameBot], watch: bool, stack: contextlib.ExitStack
) -> tuple[list[int], dict[int, OpenArenaPilot | Spectator]]:
    """Let all join, and give each seat's slot and the client that tells how it fares."""

    def connected(name: str) -> Connection:
        connection = Connection(party.server.address, {"name": name}, _PATIENCE)
        return stack.enter_context(contextlib.closing(connection))

    def admit(seat: int, client: OpenArenaPilot | Spectator) -> int:
        clients[seat] = client
        party.clients.append(client)
        party.step_until(lambda: client.is_playing, "a client join")
        assert client.connection.session and client.connection.session.game
        return client.connection.session.game.slot

    slots, clients = [], dict[int, OpenArenaPilot | Spectator]()
    for seat, entrant in enumerate(spec.entrants):
        assert entrant.bot
        if seat in game_bots:
            team = "free" if spec.baked_map.mode is Mode.DEATHMATCH else TEAMS[entrant.team]
            slots.append(party.add_game_bot(game_bots[seat], entrant.bot.name, team))
        else:
            pilot = OpenArenaPilot(
                connected(f"seat {seat}"),
                entrant,
                lambda *_: spec.baked_map,
                spec.seed,
                spec.strafe,
                spec.seconds,
            )
            slots.append(admit(seat, pilot))
    for seat in game_bots if watch else ():
        admit(seat, Spectator(connected(f"watcher {seat}"), slots[seat]))
    return slots, clients


def _restart(party: Party, clients: Mapping[int, OpenArenaPilot | Spectator]) -> None:
    """Restart the map, so that all begin at once with the items in place."""
    party.step("map_restart 0")
    party.step()  # in which moves still name the match before
    party.server.output()
    for client in clients.values():
        client.begin_counting()


def _add_shots(
    tallies: NDArray[Any],
    spec: MatchSpec,
    slots: list[int],
    clients: Mapping[int, OpenArenaPilot | Spectator],
) -> NDArray[np.int64]:
    """Add the counted shots and damage to the tallies, and give the hits."""
    hits, weapons = np.zeros_like(tallies["shots"]), list(spec.baked_map.rules.weapons)
    for seat, client in clients.items():
        counter = client.counter
        for number, name in numbers.WEAPONS.items():
            tallies["shots"][seat, weapons.index(name)] = counter.shots[number]
            hits[seat, weapons.index(name)] = counter.hits[number]
        tallies["damage_taken"][seat] = counter.damage_from.total()
        tallies["stuck_ms"][seat] = client.record.stuck_ms if isinstance(client, OpenArenaPilot) else 0
        for other, entrant in enumerate(spec.entrants):
            if entrant.team != spec.entrants[seat].team:
                tallies["damage_dealt"][other] += counter.damage_from[slots[other]]
    return hits
