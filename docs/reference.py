"""Rewrites the tables in the docs that derive from the code. A test checks that they are up to date."""

import functools
import inspect
import itertools
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import evoarena
from evoarena import extend
from evoarena.common.settings import Settings, choices_of, dotted_keys
from evoarena.compiled.records import Record
from evoarena.evolving.experiment import load_experiment, presets
from evoarena.evolving.kinds import KINDS
from evoarena.evolving.kinds.dodger.corridor import CORRIDOR_STATISTICS
from evoarena.sim.bots.dodging.models import MEANINGS, MODELS
from evoarena.sim.bots.game_bot import DECISIONS
from evoarena.sim.bots.human.traits import TRAITS, HumanBrain
from evoarena.sim.bots.native import PARAMETERS
from evoarena.sim.bots.rule_list.language import rule_language
from evoarena.sim.bots.rule_list.orders import SETTINGS
from evoarena.sim.bots.tree import bot_language
from evoarena.sim.bots.tree.definition import ITEM
from evoarena.sim.match.batch.action import Choice
from evoarena.sim.match.batch.layout import names_in, parts_of
from evoarena.sim.match.batch.observation import Observation
from evoarena.sim.match.batch.true_state import TrueState
from evoarena.sim.match.statistics import STATISTICS
from evoarena.trees import ADD, COMPLEMENT, MULTIPLY, Primitive, Type
from evoarena.trees.rule_lists import CONDITION, MEASURE, MOVE, SETTING

_GAPS = {"Number": "N", "Location": "PLACE", "Item": "ITEM", "WeaponType": "WEAPON", "Flag": "FLAG"}
_GAPS |= {"TeamType": "WHOSE", "FlagState": "STATE"}
_OPERATORS = {ADD: "a + b", MULTIPLY: "a * b", COMPLEMENT: "1 - x"}


def _fields_of(record: type) -> Iterator[list[str]]:
    """The indexes, name, kind and meaning of each field."""
    first = 0
    for name, kind, length, meaning in parts_of(record):
        is_record = issubclass(kind, Record)
        size = (length or 1) * (len(list(names_in(kind))) if is_record else 1)
        indexes = f"{first}-{first + size - 1}" if size > 1 else str(first)
        yield [indexes, f"`{name}[{length}]`" if length else f"`{name}`", kind.__name__ * is_record, meaning]
        first += size


def _inner_records(record: type) -> list[type]:
    """Each once, in the order of their first use."""
    kinds = (part.kind for part in parts_of(record) if issubclass(part.kind, Record))
    return list(dict.fromkeys(inner for kind in kinds for inner in (kind, *_inner_records(kind))))


def _table(heading: list[str], rows: Iterable[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def _functions() -> Iterator[list[str]]:
    for name, primitive in bot_language([]).primitives.items():
        form = _OPERATORS.get(name, f"{name}({', '.join(kind.name for kind in primitive.parameters)})")
        yield [
            f"`{name if primitive.is_constant else form}`",
            primitive.result.name,
            primitive.group,
            primitive.meaning,
        ]


def _phrases(*kinds: Type) -> Iterator[tuple[str, str, Primitive]]:
    """The phrases of those kinds, or without any those of objects, each with its meaning."""
    for one in rule_language([]).primitives.values():
        is_object = one.result not in (MOVE, SETTING, CONDITION, MEASURE)
        if one.phrase and (one.result in kinds if kinds else is_object):
            gaps = [_GAPS[kind.name] for kind in one.parameters]
            forms = ", ".join(f"`{form.format(*gaps)}`" for form in one.phrase.split("|"))
            yield forms, re.sub(r"^1 (if|while) (.)", lambda found: found[2].upper(), one.meaning), one


def _settings() -> Iterator[list[str]]:
    for form, meaning, one in _phrases(SETTING):
        numbers = (
            [f"{SETTINGS[one.name].usual:g}", f"{one.values[0]:g} to {one.values[-1]:g}"]
            if one.values
            else ["", ""]
        )
        yield [form, *numbers, meaning]


def _parameters() -> Iterator[list[str]]:
    for name, one in PARAMETERS.items():
        yield [f"`{name}`", f"{one.default:g}", f"{one.low:g} to {one.high:g}", one.unit, one.meaning]


def _traits() -> Iterator[list[str]]:
    for name, value in HumanBrain().by_name.items():
        yield [f"`{name}`", f"{value:g}", TRAITS[name].unit, TRAITS[name].meaning]


def _decisions() -> Iterator[list[str]]:
    """Weights that differ only in their weapon or item share a row."""
    for meaning, group in itertools.groupby(DECISIONS.items(), key=lambda pair: pair[1].meaning):
        names, ones = zip(*group, strict=True)
        untuned = ", ".join(f"{one.untuned:g}" for one in ones)
        yield [
            ", ".join(f"`{name}`" for name in names),
            untuned,
            f"{ones[0].low:g} to {ones[0].high:g}",
            meaning,
        ]


def _senses() -> Iterator[list[str]]:
    for sense, meaning in MEANINGS.items():
        name = sense.name.lower()
        yield [f"`{name}`", ", ".join(str(model) for model in MODELS if name in MODELS[model]), meaning]


def _statistics(meanings: dict[str, str]) -> str:
    return _table(["Statistic", "Meaning"], ([f"`{name}`", meaning] for name, meaning in meanings.items()))


def _keys(tables: list[Settings], prefix: str = "") -> Iterator[list[str]]:
    for key, field in type(tables[0]).model_fields.items():
        values = [getattr(table, key) for table in tables]
        if isinstance(values[0], Settings):
            yield from _keys(values, f"{key}.")
        elif key != "version":
            choices = ", ".join(f"`{choice}`" for choice in choices_of(field.annotation))
            meaning = f"{field.description} One of {choices}." if choices else str(field.description)
            yield [f"`{prefix}{key}`", meaning, *("" if v is None else f"`{json.dumps(v)}`" for v in values)]


def _keys_of(brain: str) -> str:
    """With a column for each of the brain's presets, its own first. Joint ones have the trees' keys too."""
    inherited = dotted_keys(KINDS["tree"]) if brain == "joint" else []
    names = sorted(presets(), key=lambda name: name != KINDS[brain].preset)
    loaded = {name: load_experiment(name, {}).settings for name in names}
    shown: dict[str, Settings] = {name: one for name, one in loaded.items() if one.brain == brain}
    rows = (row for row in _keys(list(shown.values())) if row[0].strip("`") not in inherited)
    return _table(["Key", "Meaning", *(f"`{name.replace('kadlec-dodge', '')}`" for name in shown)], rows)


def _own_keys() -> Iterator[list[str]]:
    games = [load_experiment(brain, {}).settings.game for brain in KINDS if brain.startswith("own-")]
    yield from {row[0]: row for game in games for row in _keys([game], "game.")}.values()


def _library() -> Iterator[list[str]]:
    for module in (evoarena, extend):
        for name in module.__all__:
            if inspect.isfunction(thing := getattr(module, name)):
                found = inspect.signature(thing)
                bare = [one.replace(annotation=one.empty) for one in found.parameters.values()]
                form = found.replace(parameters=bare, return_annotation=found.empty)
                summary = inspect.getdoc(thing).split("\n\n")[0].replace("\n", " ")
                yield [f"`{'extend.' * (module is extend)}{name}{form}`", summary]


def _parts_of_fields(whole: type) -> Iterator[list[str]]:
    for record in _inner_records(whole):
        for number, (_, name, kind, meaning) in enumerate(_fields_of(record)):
            yield [record.__name__ * (number == 0), name, kind, meaning]


@functools.cache
def _tables() -> dict[str, str]:
    return {
        "functions": _table(["Function", "Gives", "Group", "Meaning"], _functions()),
        "moves": _table(["Move", "Meaning"], ([*row[:2]] for row in _phrases(MOVE))),
        "settings": _table(["Setting", "Usual", "Range", "Meaning"], _settings()),
        "conditions": _table(["Condition", "Meaning"], ([*row[:2]] for row in _phrases(CONDITION))),
        "measures": _table(
            ["Measure", "Unit", "Meaning"], ([a, one.unit, b] for a, b, one in _phrases(MEASURE))
        ),
        "objects": _table(
            ["Object", "Is a", "Meaning"],
            (
                [a, _GAPS.get(one.result.name, "ITEM" if one.result.fits(ITEM) else "PLACE"), b]
                for a, b, one in _phrases()
            ),
        ),
        **{f"{brain}_keys": _keys_of(brain) for brain in KINDS if not brain.startswith("own-")},
        "own_keys": _table(["Key", "Meaning", "Default"], _own_keys()),
        "library": _table(["Function", "Does"], _library()),
        "parameters": _table(["Parameter", "Default", "Range", "Unit", "Meaning"], _parameters()),
        "traits": _table(["Trait", "Value", "Unit", "Meaning"], _traits()),
        "decisions": _table(["Decision", "Untuned", "Range", "Meaning"], _decisions()),
        "statistics": _statistics(STATISTICS),
        "corridor_statistics": _statistics(CORRIDOR_STATISTICS),
        "action": _table(["Index", "Part", "Meaning"], ([*row[:2], row[3]] for row in _fields_of(Choice))),
        "observation": _table(["Index", "Name", "Kind", "Meaning"], _fields_of(Observation)),
        "observation_parts": _table(["Of", "Name", "Kind", "Meaning"], _parts_of_fields(Observation)),
        "state": _table(["Index", "Name", "Kind", "Meaning"], _fields_of(TrueState)),
        "state_parts": _table(["Of", "Name", "Kind", "Meaning"], _parts_of_fields(TrueState)),
        "senses": _table(["Input", "Models", "Meaning"], _senses()),
    }


def refreshed(page: str) -> str:
    marked = r"(<!-- written by reference.py: (\w+) -->\n)(?:\|.*\n)*"
    return re.sub(marked, lambda found: found[1] + _tables()[found[2]], page)


if __name__ == "__main__":
    for path in Path(__file__).parent.glob("*.md"):
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
