"""Kills, pickups, flags and scores, from what the server prints."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from numpy.typing import NDArray

from evoarena.compiled.records import zeros
from evoarena.games.openarena.numbers import CAUSE_OF_MEANS, WEAPON_OF_MEANS, WEAPONS
from evoarena.sim.engine.world import Tally, is_hazard
from evoarena.sim.rules import Rules

_ENTRY = re.compile(r"(Kill|Item|CTF|PlayerScore): (\d+) ([-\w]+)(?: (\d+))?")
_FLAG_DEEDS = {"0": "flag_takes", "1": "captures", "2": "flag_returns"}


def tallies_in(lines: Iterable[str], seats: Mapping[int, int], rules: Rules) -> NDArray[Any]:
    """A `Tally` for each of the `seats`, which go by slot. What our rules lack has no column of its own."""
    tallies, classes = zeros(Tally, len(seats)), list(rules.items)
    weapons = {means: list(rules.weapons).index(WEAPONS[weapon]) for means, weapon in WEAPON_OF_MEANS.items()}
    causes = weapons | CAUSE_OF_MEANS
    for entry in filter(None, map(_ENTRY.match, lines)):
        kind, seat, what, detail = entry[1], seats.get(int(entry[2])), entry[3], entry[4]
        if kind == "Kill" and (victim := seats.get(int(what))) is not None:
            tallies["deaths"][victim] += 1
            tallies["deaths_by_map"][victim] += is_hazard(causes.get(int(detail), 0))
            if seat is None or seat == victim:
                tallies["suicides"][victim] += 1
            else:
                tallies["frags"][seat] += 1
                if int(detail) in causes:
                    tallies["kills"][seat, causes[int(detail)]] += 1
        elif seat is None:
            continue
        elif kind == "Item" and what in classes:
            tallies["pickups"][seat, classes.index(what)] += 1
        elif kind == "CTF" and detail in _FLAG_DEEDS:
            tallies[_FLAG_DEEDS[detail]][seat] += 1
        elif kind == "PlayerScore":
            tallies["score"][seat] = int(what)
    return tallies
