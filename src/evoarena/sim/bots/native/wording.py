"""A tuned `native` as text: the keys of its file, how it differs from the defaults, and its states."""

from typing import NamedTuple

import tomlkit
from tomlkit.items import Table

from evoarena.sim.bots.native.parameters import PARAMETERS, NativeBrain, Parameters
from evoarena.sim.bots.native.plan import Reason, State

_SHOWN = 10  # differences, unless all are asked for
_COMMENT_COLUMN = 30  # in a bot file


class Difference(NamedTuple):
    member: int | None  # from 1; None if the whole team is alike
    name: str
    value: float
    default: float
    unit: str
    meaning: str
    share_of_range: float


def differences(brain: NativeBrain) -> list[Difference]:
    """The parameters that differ from the defaults, the largest share of its range first."""
    found = []
    for number, values in enumerate(brain.members, start=1):
        member = number if len(brain.members) > 1 else None
        for (name, one), value in zip(PARAMETERS.items(), values, strict=True):
            if value != one.default:
                share = (value - one.default) / (one.high - one.low)
                found.append(Difference(member, name, value, one.default, one.unit, one.meaning, share))
    return sorted(found, key=lambda difference: -abs(difference.share_of_range))


def describe(brain: NativeBrain, in_full: bool = False) -> str:
    found, count = differences(brain), len(brain.members)
    most = len(found) if in_full else _SHOWN
    kind = "The native state machine" + (f", as a team of {count} different members" if count > 1 else "")
    lines = [f"{kind}. It differs most from the defaults in:" if found else f"{kind}, with its defaults."]
    for one in found[:most]:
        whose = f"member {one.member}, " if one.member else ""
        way = "up" if one.value > one.default else "down"
        lines.append(f"  {whose}{one.name}: {_amount(one.value, one.unit)}, {way} from {one.default:g}")
        lines.append(f"      {one.meaning}")
    if len(found) > most:
        lines.append(f"  and {len(found) - most} more, which show --all lists.")
    if brain.report_delay is not None:
        lines.append(f"Mates report enemies and claim items, with a delay of {brain.report_delay:g} s.")
    return "\n".join(lines)


def _amount(value: float, unit: str) -> str:
    follows = unit in ("units", "s", "points", "a second", "times")
    return f"{value:g} {unit}" if follows else f"{unit} {value:g}"


def file_keys(brain: NativeBrain) -> dict[str, object]:
    """Its keys in a bot file. Every value is written, so that a file plays the same if a default changes."""
    tables = {str(number): _table(member) for number, member in enumerate(brain.members, start=1)}
    radio = {} if brain.report_delay is None else {"communication": True, "report_delay": brain.report_delay}
    return radio | ({"members": tables} if len(tables) > 1 else {"parameters": tables["1"]})


def _table(member: Parameters) -> Table:
    table = tomlkit.table()
    for (name, one), value in zip(PARAMETERS.items(), member, strict=True):
        item = tomlkit.value(repr(value).removesuffix(".0"))
        item.trivia.comment_ws = " " * (_COMMENT_COLUMN - len(f"{name} = {item.as_string()}"))
        item.trivia.comment = f"# {one.unit}: {one.low:g} to {one.high:g}, default {one.default:g}"
        table.add(name, item)
    return table


def state_text(state: State) -> str:
    """A state's name as Mora et al. write it, such as TacticalMove."""
    return state.name.title().replace("_", "")


def reason_text(reason: Reason) -> str:
    return reason.name.lower().replace("_", " ")
