"""Experiment files and presets: reading them, and changing single keys."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import check, dotted_keys
from evoarena.common.text import read_text
from evoarena.common.toml import Table, merged, parse_toml, place
from evoarena.contests.maps import Map
from evoarena.evolving.kinds import KINDS, kind_in
from evoarena.evolving.kinds.base import PRESETS, Experiment, Origin
from evoarena.search.loop import RunPlan
from evoarena.search.own_game import Language
from evoarena.sim.maps.loading import is_map_file
from evoarena.sim.rules.loading import bundled_rules

VERSION = 1  # of the format of an experiment file

_MOST_MATCHES_A_GENERATION = 1_000_000  # whose statistics must fit into memory together
_LARGEST_ELITE = 100_000  # that the key allows, so that an error names the population instead


@dataclass(frozen=True)
class LoadedExperiment(Origin):
    """An experiment with the caller's changes, checked."""

    settings: Experiment
    plan: RunPlan


@dataclass(frozen=True)
class ExperimentFile:
    """A preset or a file, laid over the preset that it extends."""

    source: str  # as the user named it
    path: Path
    text: str
    kind: type[Experiment]
    table: Table
    sweep: Any  # its [sweep] table, unchecked, or None

    def full_key(self, key: str, where: str | None = None) -> str:
        """The dotted form of a key, which a user may give without its table's name."""
        where = where or self.source
        if key.lower() == "brain":
            others = ", ".join(f"{kind.preset} for {brain}" for brain, kind in KINDS.items())
            raise InputError(f"{where}: the brain cannot be changed. Start from its preset: {others}.")
        if full := key_in(self.kind, key):
            return full
        _refuse_if_foreign(key, where)
        if key.lower() == "seeds":
            raise InputError(
                f"{where}: has no key 'seeds'. Set 'seed' for one run, or 'sweep.seeds' for many."
            )
        known = [full if "." in key else full.rpartition(".")[2] for full in dotted_keys(self.kind)]
        raise InputError(f"{where}: an experiment has no key '{key}'. {suggestion(key, known)}")

    def load(self, changes: Mapping[str, Any], label: str = "as changed by the options") -> LoadedExperiment:
        """The experiment with `changes` such as {"search.population": 50}, whose errors cite `label`."""
        settings = check(self.kind, self.table, self.source, self.text)
        keyed = {self.full_key(key): _plain(value) for key, value in changes.items()}
        changed_source = f"{self.source} {label}"
        if keyed:
            settings = check(self.kind, _over(self.table, _nested(keyed)), changed_source)
        _check_limits(settings, changed_source if keyed else self.source)
        where = {
            key: f"{changed_source if key in keyed else self.place(key)}: {key}"
            for key in dotted_keys(self.kind)
        }
        own = {} if self.path.parent == PRESETS else parse_toml(self.text, self.source)
        in_file = (key for key in where if _has_key(own, key))
        plan, changed = settings.plan(where), frozenset(keyed)
        return LoadedExperiment(
            self.source, self.path.parent, changed, changed.union(in_file), settings, plan
        )

    def place(self, key: str) -> str:
        return place(self.source, self.text, tuple(key.split(".")))


def _has_key(table: Table, dotted: str) -> bool:
    section, _, name = dotted.rpartition(".")
    return name in (table.get(section, {}) if section else table)


def presets() -> list[str]:
    return sorted({path.stem for path in PRESETS.glob("*.toml")} | {kind.preset for kind in KINDS.values()})


def load_experiment(name: str, changes: Mapping[str, Any]) -> LoadedExperiment:
    return read_experiment(name).load(changes)


def read_experiment(name: str) -> ExperimentFile:
    """A preset or a file by its name. Without `extends`, a file extends its brain's preset."""
    is_preset = name.lower() in presets()
    path = PRESETS / f"{name.lower()}.toml" if is_preset else Path(name)
    if not (is_preset or path.is_file()):
        raise InputError(f"There is no preset or experiment file '{name}'. {suggestion(name, presets())}")
    if not is_preset and is_map_file(path):
        raise InputError(f"{name}: is a map, not an experiment. Write: evolve deathmatch --map {name}")
    in_code = {kind.preset: kind.preset_text for kind in KINDS.values()}
    text = in_code.get(name.lower()) or read_text(path)
    own = parse_toml(text, name, VERSION)
    if str(own.get("extends")).lower() in bundled_rules():
        raise InputError(
            f"{name}: is a rule file, not an experiment. Write: evolve deathmatch --rules {name}"
        )
    at_brain, sweep = place(name, text, ("brain",)), own.pop("sweep", None)
    kind = kind_in(own, at_brain)
    extends = own.pop("extends", None if is_preset else kind.preset)
    if extends is None:
        return ExperimentFile(name, path, text, kind, own, sweep)
    base = _preset(extends, place(name, text, ("extends",)))
    if "brain" in own:
        own["brain"] = str(own["brain"]).lower()
    kind = kind if "brain" in own else base.kind
    if not issubclass(kind, base.kind):
        raise InputError(
            f"{at_brain}: '{extends}' is a preset for brain = \"{base.table['brain']}\". "
            f"Extend '{kind.preset}', or remove the brain."
        )
    file = ExperimentFile(name, path, text, kind, _over(base.table, own), sweep)
    _refuse_foreign_keys(file, own)
    return file


def _preset(name: object, where: str) -> ExperimentFile:
    if str(name).lower() not in presets():
        raise InputError(f"{where}: extends must name a preset. {suggestion(str(name), presets())}")
    return read_experiment(str(name))


def key_in(kind: type[Experiment], key: str) -> str | None:
    """The full key that `key` names, if any. A name that several tables have means that of the search."""
    fitting = [full for full in dotted_keys(kind) if key.lower() in (full, full.rpartition(".")[2])]
    of_search = (one for one in fitting if one.startswith("search."))
    return fitting[0] if len(fitting) == 1 else next(of_search, None)


def _refuse_foreign_keys(file: ExperimentFile, own: Table) -> None:
    for section, table in own.items():
        for key in (f"{section}.{name}" for name in (table if isinstance(table, dict) else ())):
            if not key_in(file.kind, key):
                _refuse_if_foreign(key, file.place(key))


def _refuse_if_foreign(key: str, where: str) -> None:
    """Refuse a key that the experiment lacks, if another kind of experiment has it."""
    for brain, kind in KINDS.items():
        if full := key_in(kind, key):
            raise InputError(
                f"{where}: '{full}' is a key of experiments with brain = \"{brain}\". "
                f"Remove it, or start from a preset such as '{kind.preset}'."
            )


def _check_limits(settings: Experiment, source: str) -> None:
    for key, names in settings.asset_names().items():
        for name in names:
            if not name.isprintable():
                raise InputError(
                    f"{source}: {key} is {name!r}. Put a path with backslashes in single quotes."
                )
    if settings.population * settings.trials > _MOST_MATCHES_A_GENERATION:
        raise InputError(
            f"{source}: population times trials is over {_MOST_MATCHES_A_GENERATION:,} matches a generation. "
            "Lower one of them or, in a round robin, set a sample."
        )


def _over(base: Table, changes: Table) -> Table:
    """`base` with `changes` laid over it. An inherited elite keeps its share of a changed population."""
    search, old = changes.get("search"), base.get("search", {})
    if isinstance(search, dict) and "elite" not in search:
        # `check` will say what is wrong with a population that is no number.
        with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):
            elite = int(old["elite"]) * int(search["population"]) // int(old["population"])
            elite = min(max(elite, min(int(old["elite"]), 1)), _LARGEST_ELITE)
            changes = merged(changes, {"search": {"elite": elite}})
    return merged(base, changes)


def _plain(value: Any) -> Any:
    """A value from Python as a file would hold it."""
    if isinstance(value, list | tuple | Language):
        return list(map(_plain, value))
    return str(value) if isinstance(value, Path | Map) else value


def _nested(keyed: Mapping[str, Any]) -> Table:
    table: Table = {}
    for key, value in keyed.items():
        section, _, name = key.rpartition(".")
        (table.setdefault(section, {}) if section else table)[name] = value
    return table
