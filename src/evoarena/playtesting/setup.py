"""All that a playtest is made from: found by name when it starts, and in its store ever after."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from evoarena.common.errors import InputError
from evoarena.common.toml import check_version
from evoarena.common.wording import command_line
from evoarena.contests.arguments import check_range, check_whole
from evoarena.contests.maps import mode_named
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.graph_variants import add_graph_variants
from evoarena.playtesting.outcome import PlaytestOutcome, Tested
from evoarena.search.loop.seeds import MAX_SEED
from evoarena.search.store import Phase, RunStore
from evoarena.search.store.jobs import PLAYTEST
from evoarena.sim.engine.rulebook import MAX_PLAYERS, Mode
from evoarena.sim.maps import Level, level_from_bytes, level_to_bytes
from evoarena.sim.maps.level import LeftOut, Point, Problem
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import Rules, rules_from_json

VERSION = 1

_OUTCOME = "outcome"
_MOST_MINUTES = 600  # of the clock; a larger budget is taken for a slip
_MOST_HOURS = 200_000  # of the game, likewise
_THREADS_A_ROUND = 4  # that a round of the usual size keeps busy
_HOURS_A_SCALE = 2000  # game-hours of budget for each usual round that a round holds
_LARGEST_SCALE = 32  # of a round, in usual rounds
_HOURS_A_MINUTE = 190  # about what two cores play
_USUAL_PLAYERS = {Mode.DEATHMATCH: 2, Mode.TEAM: 4, Mode.CTF: 4}


@dataclass(frozen=True)
class Options:
    """How a playtest's matches are played, and for how long."""

    mode: Mode
    players: int
    aim: float
    seed: int
    minutes: float
    game_hours: float | None
    scale: int = 1  # of a round of matches

    @classmethod
    def checked(
        cls, mode: str, players: int | None, aim: float, seed: int, minutes: float, game_hours: float | None
    ) -> Self:
        chosen = mode_named(mode)
        players = _USUAL_PLAYERS[chosen] if players is None else players
        check_whole("the number of players", players, 2, MAX_PLAYERS)
        check_range("the aim", aim, 0, 1)
        check_whole("the seed", seed, 0, MAX_SEED)
        budgets = (("minutes", minutes, _MOST_MINUTES), ("game-hours", game_hours, _MOST_HOURS))
        for name, value, most in budgets:
            if value is not None and not 0 < value <= most:
                raise InputError(f"The budget is {value:g} {name}. Give more than 0, and at most {most:,}.")
        if chosen is not Mode.DEATHMATCH and players % 2:
            raise InputError(f"Two teams need an even number of players, not {players}. Add or remove one.")
        return cls(chosen, players, aim, seed, minutes, game_hours)

    def scaled_for(self, threads: int) -> Self:
        """The same, with rounds large enough for the threads. A repeatable playtest goes by its budget."""
        scale = threads // _THREADS_A_ROUND if self.game_hours is None else self.game_hours // _HOURS_A_SCALE
        return replace(self, scale=min(max(int(scale), 1), _LARGEST_SCALE))

    @property
    def budget(self) -> tuple[float, bool]:
        """The budget in seconds, and whether they are of the game."""
        return (60 * self.minutes, False) if self.game_hours is None else (3600 * self.game_hours, True)

    def playtest_map(self, level: Level, rules: Rules) -> AnalysedMap:
        baked_map = bake_map(level, rules, self.mode)
        baked_map.prepare_for([])
        add_graph_variants(baked_map, self.seed, self.game_hours or _HOURS_A_MINUTE * self.minutes)
        return AnalysedMap(baked_map, self.players)


@dataclass(frozen=True)
class Coverage:
    """How much of the map is in the matches, as `map check` has it."""

    left_out: list[LeftOut]
    items: int
    reachable_items: int


@dataclass(frozen=True)
class PlaytestRequest:
    """What was asked for, which the store keeps as JSON."""

    options: Options
    evolves: bool
    axes: tuple[Point, Point, Point]  # of the map's file
    problems: list[Problem]
    expectations: tuple[str, str] | None  # the name and the text of their file
    earlier: list[Tested] | None  # of the version before, if that has had its own playtest
    command: list[str]
    coverage: Coverage | None = None  # None in a playtest of release 0.1, which did not keep it
    dialect: str | None = None  # in which the map was read
    source: str | None = None  # a name by which the map is found from any folder
    version: int = VERSION


@dataclass(frozen=True)
class Setup:
    """The request, with the map and rules of this version and of any before."""

    request: PlaytestRequest
    place: tuple[Level, Rules]
    before: tuple[Level, Rules] | None

    def attachments(self) -> dict[str, bytes]:
        kept = {PLAYTEST: TypeAdapter(PlaytestRequest).dump_json(self.request)}
        for prefix, place in (("", self.place), ("earlier ", self.before)):
            if place:
                kept[f"{prefix}map"] = level_to_bytes(place[0])
                kept[f"{prefix}rules"] = place[1].model_dump_json().encode()
        return kept

    @classmethod
    def kept_in(cls, store: RunStore) -> Self:
        def place(prefix: str) -> tuple[Level, Rules]:
            level = level_from_bytes(store.attachment(f"{prefix}map"), source)
            return level, rules_from_json(store.attachment(f"{prefix}rules"), source)

        source, names = str(store.folder), store.attachment_names()
        if PLAYTEST not in names:
            raise InputError(f"{source}: is not a playtest. Give the folder that playtest made.")
        table = json.loads(store.attachment(PLAYTEST))
        check_version(table, VERSION, source)
        request, (level, rules) = TypeAdapter(PlaytestRequest).validate_python(table), place("")
        before = place("earlier ") if "earlier map" in names else None
        return cls(request, (replace(level, axes=request.axes), rules), before)


def outcome_in(store: RunStore) -> PlaytestOutcome | None:
    """The stored outcome, or None until the playtest has ended."""
    phase = store.phase(_OUTCOME)
    return TypeAdapter(PlaytestOutcome).validate_python(phase.result) if phase else None


def keep_outcome(store: RunStore, outcome: PlaytestOutcome) -> None:
    store.end_with(Phase(_OUTCOME, TypeAdapter(PlaytestOutcome).dump_python(outcome, mode="json"), {}, ""))


def finished_in(folder: Path) -> tuple[Setup, PlaytestOutcome]:
    with RunStore.open(folder) as store:
        setup, outcome = Setup.kept_in(store), outcome_in(store)
    if outcome is None:
        raise InputError(
            f"{folder}: the playtest has not ended. Finish it with: {command_line('resume', folder)}"
        )
    return setup, outcome
