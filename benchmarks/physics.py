"""Our engine against the real OpenArena, given the same commands: movement and damage."""

import functools
import sys
from pathlib import Path

import numpy as np
from tables import heading, parser_for, row

from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import load_level
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import load_rules

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from games import probes

MOVEMENT_MAPS = ["aggressor", "oa_dm3", "wrackdm17"]


@functools.cache
def baked_map(name):
    return bake_map(load_level(f"openarena:{name}"), load_rules("openarena"), Mode.DEATHMATCH)


def movement(options):
    found = [
        one
        for name in MOVEMENT_MAPS
        for one in probes.stretches(baked_map(name), probes.roam(baked_map(name), 300))
    ]
    heading("A second of", "Stretches", "Median error, u", "95th percentile", "Largest")
    for kind in ("running", "stairs", "jumping", "pads", "all"):
        errors = [one.error for one in found if kind in (one.kind, "all")]
        row(kind, len(errors), *(f"{error:.3f}" for error in np.percentile(errors, [50, 95, 100])))


def damage(options):
    place = baked_map(probes.RANGE_MAP.partition(":")[2])
    direct, floor = probes.shots(place, gap=50, pitch=0), probes.shots(place, gap=120, pitch=35)
    heading("Real / ours", "Direct hit", "To the shooter", "At the floor", "To the shooter")
    for weapon in direct:
        pairs = [(real[at], ours[at]) for real, ours in (direct[weapon], floor[weapon]) for at in (0, 1)]
        row(weapon, *(f"{real} / {ours}" if real or ours else "" for real, ours in pairs))


def main() -> None:
    parts = {part.__name__: part for part in (movement, damage)}
    options = parser_for(__doc__, parts, "physics").parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
