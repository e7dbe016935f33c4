"""Our engine against the real OpenArena, given the same commands: movement, direct hits and splash."""

import dataclasses
import functools
import random
import sys
from pathlib import Path

import numpy as np
from tables import estimate, heading, parser_for, row

from evoarena.compiled.vectors import Vec
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import load_level
from evoarena.sim.match.preparing import bake_map
from evoarena.sim.rules import load_rules

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import sandbox
from games import probes

MOVEMENT_MAPS = ["aggressor", "oa_dm3", "wrackdm17", "oa_dm2", "oa_dm6", "kaos2"]
FRESH_MAPS = ["oa_shine", "oa_dm4", "oa_rpg3dm2"]  # no error on these was used to change the engine
ROAMING_SECONDS = 300  # on each map
FAR_OFF = 0.5  # u
SPLASH_SHOTS = 100  # of each weapon
MIRRORED_SHOTS = 2000  # from each side


@functools.cache
def baked_map(name):
    return bake_map(load_level(name), load_rules("openarena"), Mode.DEATHMATCH)


def error_row(name, stretches):
    errors = np.array([one.error for one in stretches])
    share = f"{(errors > FAR_OFF).sum()} ({(errors > FAR_OFF).mean():.2%})"
    row(name, len(errors), share, *(f"{error:.3f}" for error in np.percentile(errors, [50, 99, 100])))


def movement():
    heading("Seconds of", "Compared", f"Over {FAR_OFF} units off", "Median", "99th percentile", "Largest")
    found = []
    for name in MOVEMENT_MAPS + FRESH_MAPS:
        place = baked_map(f"openarena:{name}")
        own = list(probes.stretches(place, probes.roam(place, ROAMING_SECONDS)))
        error_row(name, own)
        found += own
    for kind in ("running", "stairs", "jumping", "pads", "all"):
        error_row(kind.capitalize(), [one for one in found if kind in (one.kind, "all")])


def random_aim(rng):
    """At the floor, toward a victim who stands on either side."""
    side = rng.choice([-1, 1])
    return probes.Aim(side * rng.uniform(40, 130), rng.uniform(20, 85), 90 - 90 * side + rng.uniform(-60, 60))


def damage():
    place, rng = baked_map(probes.RANGE_MAP), random.Random(2)
    weapons = place.rules.weapons
    heading("A direct hit, real / ours", "To the victim", "To the shooter")
    for name, real, ours in probes.shots(place, [probes.Aim(50, 0, 0)], weapons):
        row(name, f"{real.by_victim} / {ours.by_victim}", f"{real.by_shooter} / {ours.by_shooter}")
    heading("Shots at the floor", "Fired", "Hurt somebody", "Exact for both players", "Largest difference")
    aims = [random_aim(rng) for _ in range(SPLASH_SHOTS)]
    for name in (name for name, weapon in weapons.items() if weapon.splash_radius):
        losses = np.array([(real[:2], ours[:2]) for _, real, ours in probes.shots(place, aims, [name])])
        differences = abs(losses[:, 0] - losses[:, 1]).max(axis=1)
        row(name, len(aims), losses.any(axis=(1, 2)).sum(), (differences == 0).sum(), differences.max())


def rocket_damage(shooter, victim, target):
    box = sandbox.Sandbox(sandbox.HALL, shooter, victim)
    box.arm("rocket_launcher")
    box.shoot(target, wait=15)
    return sum(box.damage_to(1))


def sides():
    """Whether rounding favours a side: rockets at a player's feet, against their mirror images."""
    rng, losses, width = random.Random(1), [], 2560  # u, of the hall, whose corner is the origin
    for _ in range(MIRRORED_SHOTS):
        shooter, victim = (
            Vec(rng.uniform(x, x + 200), rng.uniform(150, 300), sandbox.REST) for x in (950, 1350)
        )
        places = shooter, victim, victim + Vec(rng.gauss(0, 60), rng.gauss(0, 60), 0)
        mirrored = (dataclasses.replace(place, x=width - place.x) for place in places)
        losses.append((rocket_damage(*places), rocket_damage(*mirrored)))
    away, toward = np.transpose(losses)
    heading("Damage of a rocket fired away from the origin", "Toward it", "Difference")
    row(f"{away.mean():.2f}", f"{toward.mean():.2f}", estimate(away - toward, 2))


def main() -> None:
    parts = {part.__name__: part for part in (movement, damage, sides)}
    for name in parser_for(__doc__, parts, "physics").parse_args().parts:
        parts[name]()


if __name__ == "__main__":
    main()
