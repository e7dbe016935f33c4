"""`tune-rules`: rule values that meet a designer's aims on a map."""

import contextlib
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import tomlkit

from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import check
from evoarena.common.text import write_file
from evoarena.common.toml import Table, merged
from evoarena.contests.maps import MapLike, load_place
from evoarena.playtesting.expectations import Check, expectations_of
from evoarena.playtesting.playtester import Journal, Playtester
from evoarena.playtesting.rule_search import search_rules
from evoarena.playtesting.running import Watcher
from evoarena.playtesting.setup import Options
from evoarena.search.optimisers import Chromosome
from evoarena.search.optimisers.vectors.genes import clipped
from evoarena.search.workers import Scheduler, open_workers
from evoarena.sim.rules import Rules, bundled_rules
from evoarena.sim.rules.schema import VERSION

_SECTIONS = "weapons", "items", "powerups", "health", "combat"  # none of which changes the graph
_MOST_VARIED = 32  # values; a search of a few minutes could not tune more


@dataclass(frozen=True)
class TunedRules:
    """The rule file that was written, and the checks of the aims before it and under it."""

    rules: Path
    values: dict[str, tuple[float, float]]  # the old and the new
    before: list[Check]
    checks: list[Check]


def tune_rules(
    map: MapLike,
    want: Mapping[str, str],
    vary: Mapping[str, tuple[float, float]],
    *,
    out: str | Path = "tuned.toml",
    rules: str | Path | None = None,
    mode: str = "deathmatch",
    players: int | None = None,
    minutes: float = 1,
    game_hours: float | None = None,
    aim: float = 0.5,
    seed: int = 1,
    workers: int | None = None,
    scheduler: Scheduler = None,
    progress: Watcher | None = None,
) -> TunedRules:
    """Search for rule values under which a map plays as you want.

    `want` is like {"kills.each": "under 35%"}, and `vary` like {"weapons.railgun.damage": (50, 100)}."""
    options, path = Options.checked(mode, players, aim, seed, minutes, game_hours), Path(out)
    if not (want and 1 <= len(vary) <= _MOST_VARIED):
        raise InputError(f"Say what you --want, and give 1 to {_MOST_VARIED} values to --vary.")
    if path.exists() or not path.parent.is_dir():
        raise InputError(f"{path}: exists already, or has no folder. Give another file with --out.")
    level, old = load_place(map, rules)
    variables = _Variables(old, {key.lower(): ends for key, ends in vary.items()})
    playtest_map = options.playtest_map(level, old)
    wanted = [
        one for key, text in want.items() for one in expectations_of(key, text, "--want", playtest_map, [])
    ]
    with open_workers(workers, scheduler) as pool:
        playtester = Playtester(playtest_map, Journal(None, *options.budget, progress), pool, seed, aim)
        genes, before, checks = search_rules(playtester, wanted, variables.start, variables.rules_at)
    parent = _parent(str(rules or level.rules), path.parent)
    values = {key: (variables.old[key], new) for key, new in variables.values_at(genes).items()}
    document = tomlkit.document().add("version", tomlkit.item(VERSION)).add("extends", tomlkit.item(parent))
    document.add(tomlkit.nl())
    for key, (was, new) in values.items():
        document.add(tomlkit.key(key.split(".")), tomlkit.item(new).comment(f"was {was}"))
    write_file(path, document.as_string())
    return TunedRules(path, values, before, checks)


def _parent(rules: str, folder: Path) -> str:
    """The name by which a rule file in that folder can extend these rules."""
    if rules.lower() in bundled_rules():
        return rules
    try:
        return Path(os.path.relpath(rules, folder)).as_posix()
    except ValueError:  # they are on different drives
        return Path(rules).absolute().as_posix()


class _Variables:
    """The values that may vary, as genes from 0 to 1."""

    def __init__(self, rules: Rules, ranges: dict[str, tuple[float, float]]) -> None:
        self._table, self._ranges = rules.model_dump(), ranges
        self.old = _numbers({section: self._table[section] for section in _SECTIONS})
        for key, (low, high) in ranges.items():
            if key not in self.old:
                raise InputError(
                    f"--vary: '{key}' is no number under {', '.join(_SECTIONS)}. {suggestion(key, self.old)}"
                )
            if not -1e9 < low < high < 1e9:
                raise InputError(
                    f"--vary {key}: {low:g}..{high:g} is no range. Put the smaller number first."
                )
            for end in (low, high):
                self._rules_with({key: self._rounded(key, end)}, f"--vary {key}")
        self.start = clipped((self.old[key] - low) / (high - low) for key, (low, high) in ranges.items())

    def values_at(self, genes: Chromosome) -> dict[str, float]:
        pairs = zip(self._ranges.items(), genes, strict=True)
        return {key: self._rounded(key, low + gene * (high - low)) for (key, (low, high)), gene in pairs}

    def rules_at(self, genes: Chromosome) -> Rules | None:
        """The rules with those values, or None if they do not go together."""
        with contextlib.suppress(InputError):
            return self._rules_with(self.values_at(genes), "")
        return None

    def _rounded(self, key: str, value: float) -> float:
        return round(value) if isinstance(self.old[key], int) else float(f"{value:.3g}")

    def _rules_with(self, values: dict[str, float], source: str) -> Rules:
        table = self._table
        for key, value in values.items():
            *path, last = key.split(".")
            change: Table = {last: value}
            for part in reversed(path):
                change = {part: change}
            table = merged(table, change)
        return check(Rules, table, source)


def _numbers(table: Table, prefix: str = "") -> dict[str, float]:
    found: dict[str, float] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            found |= _numbers(value, f"{prefix}{key}.")
        elif type(value) in (int, float):
            found[prefix + key] = value
    return found
