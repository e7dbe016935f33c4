"""All that a playtest is made from: found by name when it starts, and in its store ever after."""

import json
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter

from evoarena.api.arguments import check_range, check_whole
from evoarena.api.kinds import MAX_SEED, PLAYTEST
from evoarena.api.places import mode_named
from evoarena.common.errors import InputError
from evoarena.common.toml import check_version
from evoarena.common.wording import command_line
from evoarena.engine.rulebook import MAX_PLAYERS, Mode
from evoarena.maps import Level, level_from_bytes, level_to_bytes
from evoarena.maps.level import LeftOut, Point, Problem
from evoarena.match.stage import Stage
from evoarena.playtesting.ground import Ground
from evoarena.playtesting.outcome import Outcome, Tested
from evoarena.playtesting.seating import Player
from evoarena.playtesting.varying import vary
from evoarena.rules import Rules, rules_from_json
from evoarena.store import Phase, RunStore

VERSION = 1

_OUTCOME = "outcome"
_MOST_MINUTES, _MOST_HOURS = 600, 200_000
_THREADS_A_ROUND, _HOURS_A_SCALE, _LARGEST_SCALE = 4, 2000, 32
_HOURS_A_MINUTE = 190  # about what two cores play
_USUAL_PLAYERS = {Mode.DEATHMATCH: 2, Mode.TEAM: 4, Mode.CTF: 4}


@dataclass(frozen=True)
class Options:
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
        for name, value, most in (
            ("minutes", minutes, _MOST_MINUTES),
            ("game-hours", game_hours, _MOST_HOURS),
        ):
            if value is not None and not 0 < value <= most:
                raise InputError(f"The budget is {value:g} {name}. Give more than 0, and at most {most:,}.")
        if chosen is not Mode.DEATHMATCH and players % 2:
            raise InputError(f"Two teams need an even number of players, not {players}. Add or remove one.")
        return cls(chosen, players, aim, seed, minutes, game_hours)

    def scaled_for(self, threads: int) -> Self:
        """Larger rounds keep many threads busy. A repeatable playtest can only go by its budget."""
        scale = threads // _THREADS_A_ROUND if self.game_hours is None else self.game_hours // _HOURS_A_SCALE
        return replace(self, scale=min(max(int(scale), 1), _LARGEST_SCALE))

    @property
    def budget(self) -> tuple[float, bool]:
        """In seconds, and whether they are of the game."""
        return (60 * self.minutes, False) if self.game_hours is None else (3600 * self.game_hours, True)

    def ground(self, level: Level, rules: Rules) -> Ground:
        stage = Stage(level, rules, self.mode)
        stage.prepare_for([])
        vary(stage, self.seed, self.game_hours or _HOURS_A_MINUTE * self.minutes)
        return Ground(stage, self.players)


@dataclass(frozen=True)
class Coverage:
    """How much of the map is in the matches, as `map check` has it."""

    left_out: list[LeftOut]
    items: int
    reachable_items: int


@dataclass(frozen=True)
class Brief:
    """The part that is kept as JSON."""

    options: Options
    evolves: bool
    axes: tuple[Point, Point, Point]  # of the map's file
    problems: list[Problem]
    expectations: tuple[str, str] | None  # the name and the text of their file
    earlier: list[Tested] | None  # of the version before, if that has had its own playtest
    command: list[str]
    earlier_cast: list[Player] = field(default_factory=list)  # of that playtest's ordinary matches
    coverage: Coverage | None = None  # None in a playtest of release 0.1, which did not keep it
    version: int = VERSION


@dataclass(frozen=True)
class Setup:
    brief: Brief
    place: tuple[Level, Rules]
    before: tuple[Level, Rules] | None

    def attachments(self) -> dict[str, bytes]:
        kept = {PLAYTEST: TypeAdapter(Brief).dump_json(self.brief)}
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
        brief, (level, rules) = TypeAdapter(Brief).validate_python(table), place("")
        return cls(
            brief,
            (replace(level, axes=brief.axes), rules),
            place("earlier ") if "earlier map" in names else None,
        )


def outcome_in(store: RunStore) -> Outcome | None:
    """None until the playtest has ended."""
    phase = store.phase(_OUTCOME)
    return TypeAdapter(Outcome).validate_python(phase.result) if phase else None


def keep_outcome(store: RunStore, outcome: Outcome) -> None:
    store.end_with(Phase(_OUTCOME, TypeAdapter(Outcome).dump_python(outcome, mode="json"), {}, ""))


def finished_in(folder: Path) -> tuple[Setup, Outcome]:
    with RunStore.open(folder) as store:
        setup, outcome = Setup.kept_in(store), outcome_in(store)
    if outcome is None:
        raise InputError(
            f"{folder}: the playtest has not ended. Finish it with: {command_line('resume', folder)}"
        )
    return setup, outcome
