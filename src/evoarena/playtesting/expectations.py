"""What a designer expects of a map, and whether a playtest bears it out."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from evoarena.common.errors import InputError, comma_hint, nearest
from evoarena.common.statistics import Estimate
from evoarena.common.toml import parse_toml, place
from evoarena.playtesting import measures
from evoarena.playtesting.estimates import verdict_on
from evoarena.playtesting.findings import KINDS
from evoarena.playtesting.hypotheses import FindingKind
from evoarena.playtesting.measures import SPAWNS_IN_SIGHT, amount_text, interval_text, measures_on
from evoarena.playtesting.outcome import PlaytestOutcome, Tested, Verdict
from evoarena.playtesting.playtest_map import PlaytestMap
from evoarena.sim.maps.level import LeftOut, Problem, ProblemKind

VERSION = 1

_ANY = "findings"  # the key for all kinds of finding
_PROBLEMS = "problems"  # the key for those of `map check`
_NONE = "none"
_PROBLEMS_SHOWN = 5  # in one message
_NUMBER = r"(\d{1,9}(?:\.\d{1,9})?|\.\d{1,9})\s*(%|s|seconds)?"
_BOUNDS = {"under": -2, "below": -2, "<": -2, "at most": -1, "<=": -1}  # 2 leaves out the number itself
_BOUNDS |= {"over": 2, "above": 2, ">": 2, "at least": 1, ">=": 1}
_FORMS = 'Write it like "45-55%", "under 35%" or "at least 10".'


@dataclass(frozen=True)
class Expectation:
    """The range in which a measure should lie, or a kind of finding that should be absent."""

    name: str  # a measure or a kind of finding
    text: str
    least: float = -math.inf
    most: float = math.inf
    is_share: bool = False


@dataclass(frozen=True)
class Check:
    """The verdict on an expectation. It is `undecided` if the matches were too few, or did not test it."""

    expectation: str
    verdict: Verdict
    message: str


def read_expectations(
    text: str, source: str, playtest_map: PlaytestMap, kinds: Sequence[FindingKind]
) -> list[Expectation]:
    table = parse_toml(text, source, VERSION)
    table.pop("version", None)
    if not (entries := list(_entries(table, ()))):
        raise InputError(f'{source}: expects nothing. Add a line such as {_ANY} = "{_NONE}".')
    return [
        one
        for path, value in entries
        for one in expectations_of(".".join(path), value, place(source, text, path), playtest_map, kinds)
    ]


def _entries(table: Mapping[str, Any], path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        yield from _entries(value, (*path, key)) if isinstance(value, dict) else [((*path, key), value)]


def expectations_of(
    key: str, value: object, where: str, playtest_map: PlaytestMap, kinds: Sequence[FindingKind]
) -> list[Expectation]:
    """The expectations of one line. A key such as `kills.each` stands for several."""
    shares = {name: measures.is_share(name) for name in measures_on(playtest_map)}
    absences = [*(kind.name for kind in kinds), _ANY, _PROBLEMS, SPAWNS_IN_SIGHT] if kinds else []
    key, text = key.strip().lower(), " ".join(str(value).lower().split())
    group, _, member = key.partition(".")
    if member == "each" and (names := [name for name in shares if name.startswith(f"{group}.")]):
        return [_range(name, text, True, where) for name in names]
    name = next((one for one in [*shares, *absences] if one.replace("-", "_") == key.replace("-", "_")), None)
    if name is None:
        lines = [f"{where}: there is no '{key[:60]}' here.{_hint(key, [*shares, *absences])}"]
        lines += [f"These take a range: {', '.join(shares)}."]
        lines += [f'These take "{_NONE}": {", ".join(absences)}.'] if absences else []
        raise InputError("\n".join(lines))
    if name in absences and text in (_NONE, "no", "0", "false"):
        return [Expectation(name, _NONE, 0, 0)]
    if name in absences and name != SPAWNS_IN_SIGHT:
        raise InputError(f'{where}: {name} is not a figure. Write {name} = "{_NONE}", or remove the line.')
    return [_range(name, text, shares.get(name, False), where)]


def _hint(key: str, known: list[str]) -> str:
    if key.replace("_", "-") in get_args(ProblemKind) and _PROBLEMS in known:
        return f' It is one of the problems of "map check". Write {_PROBLEMS} = "{_NONE}".'
    if key.replace("_", "-") in (kind.name for kind in KINDS):
        return " It is not sought in this mode, or not without evolution."
    return f" Did you mean '{match}'?" if (match := nearest(key, known)) else ""


def _range(name: str, text: str, is_share: bool, where: str) -> Expectation:
    def amount(number: str, unit: str | None) -> float:
        if unit == "%" and not is_share:
            raise InputError(f"{where}: {name} is not a share. Remove the %.")
        if (value := float(number) / (100 if unit == "%" else 1)) > 1 and is_share:
            raise InputError(f"{where}: {name} is a share. Give 0% to 100%, with the sign.")
        return value

    if found := re.fullmatch(rf"({'|'.join(_BOUNDS)}) ?{_NUMBER}", text):
        side, limit = _BOUNDS[found[1]], amount(found[2], found[3])
        limit = math.nextafter(limit, side * math.inf) if abs(side) == 2 and limit else limit
        return Expectation(name, text, *((limit, math.inf) if side > 0 else (-math.inf, limit)), is_share)
    if not (found := re.fullmatch(rf"{_NUMBER} ?(?:-|\u2013|to) ?{_NUMBER}", text)):
        raise InputError(f"{where}: {name} cannot be '{text[:60]}'. {_FORMS}{comma_hint(text)}")
    least, most = amount(found[1], found[2] or found[4]), amount(found[3], found[4])
    if least > most:
        raise InputError(f"{where}: the range of {name} runs backward. Put the smaller number first.")
    return Expectation(name, text, least, most, is_share)


def checked(
    expectation: Expectation,
    outcome: PlaytestOutcome,
    problems: Sequence[Problem],
    left_out: Sequence[LeftOut],
    evolves: bool,
) -> Check:
    """The verdict of a playtest on an expectation. What was not sought, or not played, never passes."""
    check = _checked(expectation, outcome, problems)
    if left_out and check.verdict != "failed":
        remedy = "Replace those, or accept them in the file beside the map."
        message = f"The matches left out {_left_out_text(left_out)}. {remedy}"
        return Check(check.expectation, "failed" if expectation.name == _PROBLEMS else "undecided", message)
    if expectation.name == _ANY and check.verdict == "passed" and not evolves:
        remedy = "Leave out --no-evolve, or name the kinds of finding that you expect none of."
        return Check(check.expectation, "undecided", f"Exploits were not sought. {remedy}")
    return check


def _checked(expectation: Expectation, outcome: PlaytestOutcome, problems: Sequence[Problem]) -> Check:
    if expectation.name in outcome.measures:
        return check_of(expectation, outcome.measures[expectation.name])
    title = f"{expectation.name}: {expectation.text}"
    if expectation.name == _PROBLEMS and problems:
        return Check(title, "failed", " ".join(one.message for one in problems[:_PROBLEMS_SHOWN]))
    for one in outcome.tested:
        if expectation.name in (_ANY, one.kind) and one.verdict != "passed":
            return Check(title, one.verdict, f"{one.sentence} {evidence(one)}")
    return Check(title, "passed", "None was found.")


def _left_out_text(left_out: Sequence[LeftOut]) -> str:
    listed = ", ".join(f"{one.classname} ({one.count})" for one in left_out[:_PROBLEMS_SHOWN])
    return listed + (" and more" if len(left_out) > _PROBLEMS_SHOWN else "")


def check_of(expectation: Expectation, size: Estimate) -> Check:
    measured = f"It is {amount_text(size.value, expectation.is_share)}"
    measured += measures.UNITS.get(expectation.name, "")
    measured += f" ({interval_text(size, expectation.is_share)})." if size.low < size.high else "."
    verdict = verdict_on(size, expectation.least, expectation.most)
    return Check(f"{expectation.name}: {expectation.text}", verdict, measured)


def evidence(one: Tested) -> str:
    """The interval, the limit and the aims at which a finding vanishes, in words."""
    size, limit = interval_text(one.size, one.is_share), amount_text(one.limit, one.is_share)
    if one.size.low == one.size.high:
        return f"It follows from travel times alone, and the limit is {limit}."
    aims = " or ".join(f"{aim:g}" for aim in one.vanishes_at)
    vanishing = f" It vanishes at an aim of {aims}." if aims else ""
    return f"The interval is {size}, and the limit {limit}.{vanishing}"
