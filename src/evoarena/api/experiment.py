"""Experiment files and presets: reading them, changing single keys, and writing one to edit."""

import contextlib
import json
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from evoarena.bots.skill import Skill
from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import (
    Settings,
    Table,
    check,
    check_version,
    choices_of,
    dotted_keys,
    merged,
    parse_toml,
    place,
)
from evoarena.common.text import read_text
from evoarena.evolution import SearchSettings
from evoarena.experiments import ChampionSettings, Formula, StopSettings
from evoarena.judges import MatchSettings
from evoarena.maps import bundled_maps, load_level
from evoarena.match.statistics import STATISTICS

VERSION = 1
DEFAULT_PRESET = "deathmatch"
MAX_SEED = 2**63 - 1

_PRESETS = Path(__file__).with_name("presets")
_TEXT_KEYS = ("map", "rules", "fitness", "match.opponent")
_MOST_MATCHES_A_GENERATION = 1_000_000


class Experiment(Settings):
    version: Literal[1] = Field(default=1, description="Of this file's format.")
    map: str = Field(description="A bundled name, a file, archive.pk3:name or openarena:name.")
    rules: str | None = Field(
        default=None, description="openarena, ut2004 or a rule file. Without it, the map's own."
    )
    seed: int = Field(default=1, ge=0, le=MAX_SEED, description="The same seed gives the same run.")
    fitness: str = Field(description="A formula over one match's statistics; higher is better.")
    match: MatchSettings = MatchSettings()
    skill: Skill = Skill()
    search: SearchSettings = SearchSettings()
    stop: StopSettings = StopSettings()
    champion: ChampionSettings = ChampionSettings()


@dataclass(frozen=True)
class LoadedExperiment:
    name: str
    settings: Experiment
    fitness: Formula
    folder: Path
    changed: frozenset[str]

    def base_of(self, key: str) -> Path:
        """Where a relative path starts: beside the file that gave it, or here if the caller did."""
        return Path() if key in self.changed else self.folder


def presets() -> list[str]:
    return sorted(path.stem for path in _PRESETS.glob("*.toml"))


def load_experiment(name: str, changes: Mapping[str, Any]) -> LoadedExperiment:
    """A preset or a file, with `changes` such as {"search.population": 50} laid over it."""
    path = _PRESETS / f"{name.lower()}.toml" if name.lower() in presets() else Path(name)
    if not path.is_file():
        raise InputError(f"There is no preset or experiment file '{name}'. {suggestion(name, presets())}")
    text, source = read_text(path), name
    table = parse_toml(text, source)
    check_version(table, VERSION, source)
    table = _over(_preset(table.pop("extends", DEFAULT_PRESET), place(source, text, ("extends",))), table)
    settings = check(Experiment, table, source, text)
    keyed = {_full_key(key): value for key, value in changes.items()}
    if keyed:
        settings = check(Experiment, _over(table, _nested(keyed)), f"{name} as changed by the options")
    paths = {"map": settings.map, "rules": settings.rules, "opponent": settings.match.opponent}
    for key, value in paths.items():
        if value and not value.isprintable():
            raise InputError(f"{name}: {key} is {value!r}. Put a path with backslashes in single quotes.")
    if settings.search.population * settings.match.trials > _MOST_MATCHES_A_GENERATION:
        raise InputError(
            f"{name}: population times trials is over {_MOST_MATCHES_A_GENERATION:,} matches a generation. "
            "Lower one of them."
        )
    where = "fitness" if "fitness" in keyed else f"{place(source, text, ('fitness',))}: fitness"
    fitness = Formula(settings.fitness, tuple(STATISTICS), where)
    return LoadedExperiment(path.stem, settings, fitness, path.parent, frozenset(keyed))


def parse_change(assignment: str) -> tuple[str, Any]:
    """KEY=VALUE, where the value is as in TOML but text needs no quotes."""
    key, equals, value = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise InputError(f"--set {assignment}: has no value. Write it like --set search.population=50.")
    try:
        parsed = tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        return key, value
    return key, value if _full_key(key) in _TEXT_KEYS and not isinstance(parsed, str) else parsed


def _preset(name: object, where: str) -> Table:
    if str(name).lower() not in presets():
        raise InputError(f"{where}: extends must name a preset. {suggestion(str(name), presets())}")
    return parse_toml(read_text(_PRESETS / f"{str(name).lower()}.toml"), str(name))


def _over(base: Table, changes: Table) -> Table:
    """An inherited elite keeps its share when the population changes."""
    search, old = changes.get("search"), base["search"]
    if isinstance(search, dict) and "elite" not in search:
        with contextlib.suppress(
            KeyError, TypeError, ValueError, OverflowError
        ):  # `check` will say what is wrong
            elite = int(old["elite"]) * int(search["population"]) // int(old["population"])
            changes = merged(
                changes, {"search": {"elite": min(max(elite, min(int(old["elite"]), 1)), 100_000)}}
            )
    return merged(base, changes)


def _full_key(key: str) -> str:
    """A key may go without its table's name."""
    known = dotted_keys(Experiment)
    fitting = [full for full in known if key.lower() in (full, full.rpartition(".")[2])]
    if len(fitting) != 1:
        short = [full if "." in key else full.rpartition(".")[2] for full in known]
        raise InputError(f"An experiment has no key '{key}'. {suggestion(key, short)}")
    return fitting[0]


def _nested(keyed: Mapping[str, Any]) -> Table:
    table: Table = {}
    for key, value in keyed.items():
        section, _, name = key.rpartition(".")
        (table.setdefault(section, {}) if section else table)[name] = value
    return table


def write_experiment(path: Path, preset: str, map: str | None) -> None:
    """A new file that sets and explains every key."""
    if map is not None:
        load_level(map)
        # A path in the file starts from the file's own folder.
        is_path = map.lower() not in bundled_maps() and not map.lower().startswith("openarena:")
        map = str(Path(map).absolute()) if is_path and path.parent != Path() else map
    settings = load_experiment(preset, {} if map is None else {"map": map}).settings
    heading = ["# An evoarena experiment. Run it with: evoarena evolve THIS_FILE", ""]
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write("\n".join([*heading, *_lines(settings)]))
    except OSError as error:
        raise InputError(f"{path}: cannot be created ({error.strerror}). Give another name.") from error


def _lines(settings: Settings) -> Iterator[str]:
    examples = {"rules": "openarena", "minutes": 10, "target_fitness": 5, "stagnation": 20}
    for key, value in settings:
        if isinstance(value, Settings):
            yield from (f"[{key}]", "", *_lines(value))
            continue
        field = type(settings).model_fields[key]
        yield f"# {field.description}"
        if key == "fitness":
            yield from (f"#   {name:15} {meaning}" for name, meaning in STATISTICS.items())
        if len(choices := choices_of(field.annotation)) > 1:
            yield f"# One of: {', '.join(choices)}."
        shown = json.dumps(examples[key] if value is None else value, ensure_ascii=False)
        yield from (f"# {key} = {shown}" if value is None else f"{key} = {shown}", "")
