"""The kinds of finding. Each is a module with a `KIND`, and is named nowhere else but in the list below."""

import math
from importlib import import_module

from evoarena.playtesting.exploits import ExploitKind
from evoarena.playtesting.hypotheses import FindingKind
from evoarena.playtesting.outcome import Tested
from evoarena.playtesting.playtest_map import PlaytestMap

# In the order in which they are sought and listed.
_MODULES = (
    "side_advantage",
    "uneven_sides",
    "camping_spot",
    "item_loop",
    "dominant_weapon",
    "flag_run",
    "spawn_killing",
    "spawn_advantage",
    "deadly_fall",
    "choke_point",
    "long_sight_line",
    "slow_contact",
    "unused_item",
    "unused_area",
)

KINDS: list[FindingKind] = [import_module(f"{__name__}.{module}").KIND for module in _MODULES]


def kinds_sought(playtest_map: PlaytestMap, evolves: bool) -> list[FindingKind]:
    return [
        kind
        for kind in KINDS
        if (kind.is_sought_with_flags if playtest_map.has_flags else kind.is_sought_without_flags)
        and (evolves or not isinstance(kind, ExploitKind))
    ]


def kind_of(finding: Tested) -> FindingKind:
    """The kind that it names. One that only another release knows gets the defaults, and is never sought."""
    return next((kind for kind in KINDS if kind.name == finding.kind), FindingKind())


def exploit_behind(finding: Tested) -> ExploitKind | None:
    """The exploit that a finding is, or in whose matches it was found. None if ordinary play showed it."""
    for kind in (kind for kind in KINDS if isinstance(kind, ExploitKind)):
        if kind.name == finding.kind or (kind.preamble and finding.sentence.startswith(kind.preamble)):
            return kind
    return None


def is_same_flaw(one: Tested, other: Tested) -> bool:
    return one.kind == other.kind and math.dist(one.position, other.position) < kind_of(one).extent
