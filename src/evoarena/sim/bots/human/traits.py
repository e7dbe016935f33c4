"""The spread from which `human` draws its players. `benchmarks/people.py` fits it and writes `fitted.toml`.

A default here is only where that fit starts. No trait belongs to any one map.
"""

import functools
import tomllib
import typing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from evoarena.compiled.records import Record
from evoarena.sim.bots.native.parameters import PARAMETERS, NativeBrain
from evoarena.sim.bots.native.tuning import CHANCE, POINTS, RATE, Parameter, S

FITTED_FILE = Path(__file__).with_name("fitted.toml")

TIMES = "times"
SHARE = "share"
DOUBLINGS = "doublings"  # 1 is twice as much, and -1 half


class Traits(Record):
    # The middle player's skill, over that of the match.
    aim_error: Annotated[float, Parameter(1.2, 0.5, 2.5, TIMES, "Its aim error, over that of other bots.")]
    lead_error: Annotated[
        float, Parameter(0.5, 0.2, 1.2, TIMES, "How much it misjudges where a missile will meet its target.")
    ]

    # Its liking for each family of weapons, where a gun that players spawn with has 0.
    likes_melee: Annotated[float, Parameter(0, -2, 2, DOUBLINGS, "Its liking for weapons that need contact.")]
    likes_automatics: Annotated[
        float, Parameter(0.5, -2, 2, DOUBLINGS, "Its liking for rapid fire of long range.")
    ]
    likes_shotguns: Annotated[
        float, Parameter(-0.5, -2, 2, DOUBLINGS, "Its liking for pellets that hit at once.")
    ]
    likes_beams: Annotated[float, Parameter(0, -2, 2, DOUBLINGS, "Its liking for rapid fire of short range.")]
    likes_rifles: Annotated[
        float, Parameter(0, -2, 2, DOUBLINGS, "Its liking for slow, single shots that hit at once.")
    ]
    likes_rockets: Annotated[
        float, Parameter(1, -1, 3, DOUBLINGS, "Its liking for missiles with a wide splash.")
    ]
    likes_grenades: Annotated[
        float, Parameter(0.5, -1, 3, DOUBLINGS, "Its liking for missiles that are lobbed.")
    ]
    likes_bolts: Annotated[
        float, Parameter(0, -2, 2, DOUBLINGS, "Its liking for missiles with little or no splash.")
    ]
    likes_flak: Annotated[float, Parameter(0, -2, 2, DOUBLINGS, "Its liking for many missiles in one shot.")]

    # What items are worth to it, beside weapons.
    wants_health: Annotated[float, Parameter(0, -2, 2, DOUBLINGS, "Its want of health.")]
    wants_armour: Annotated[float, Parameter(0, -2, 2, DOUBLINGS, "Its want of armour.")]
    wants_ammo: Annotated[float, Parameter(0, -2, 2, DOUBLINGS, "Its want of ammunition.")]
    wants_powerups: Annotated[float, Parameter(0, -2, 2, DOUBLINGS, "Its want of powerups.")]
    hoarding: Annotated[
        float,
        Parameter(
            8, 0, 30, POINTS, "The least worth of an item, needed or not, but for a weapon that it has."
        ),
    ]
    forgetfulness: Annotated[
        float, Parameter(0.6, 0, 1, SHARE, "How much less it wants an item that it has not seen lately.")
    ]
    reluctance: Annotated[
        float, Parameter(0.6, 0, 1, SHARE, "How much less it wants an item that takes a swim or a switch.")
    ]
    action_seeking: Annotated[
        float,
        Parameter(0.5, 0, 1, CHANCE, "That it wanders to where it last met somebody, not just anywhere."),
    ]
    gathering_time: Annotated[
        float,
        Parameter(10, 0, 40, S, "For how long it gathers items after a spawn, before it minds the flags."),
    ]

    # Its care.
    slip_rate: Annotated[
        float, Parameter(0.3, 0, 1, RATE, "How often in a fight it runs on without looking where.")
    ]
    misjudged_leaps: Annotated[
        float,
        Parameter(0.1, 0.02, 0.3, CHANCE, "That it steers wrongly in a jump, a drop or a pad's flight."),
    ]

    # How much players differ, as standard deviations.
    skill_spread: Annotated[
        float, Parameter(0.35, 0.1, 0.6, DOUBLINGS, "How much players differ in aim and reaction.")
    ]
    taste_spread: Annotated[
        float, Parameter(0.6, 0.1, 1.2, DOUBLINGS, "How much they differ in each liking and want.")
    ]
    care_spread: Annotated[
        float, Parameter(0.6, 0.1, 1.2, DOUBLINGS, "How much they differ in slips and leaps.")
    ]


# The parameters of `native` that are fitted too, with their starts and ranges. The rest keep their defaults.
_MANNERS = {
    "attack_health": (40, 0, 100),
    "confidence": (0.1, -0.2, 0.6),
    "good_weapon": (0.5, 0, 1),
    "hunt_distance": (1000, 0, 2000),
    "wander_rate": (0.25, 0, 0.8),
    "grab_distance": (250, 0, 700),
    "fight_item_worth": (25, 0, 100),
    "preferred_range": (1, 0.4, 2),
    "dodge_chance": (0.5, 0, 1),
    "jump_chance": (0.2, 0, 1),
}

TRAITS: dict[str, Parameter] = {
    **{name: typing.get_args(hint)[1] for name, hint in Traits.__annotations__.items()},
    **{name: Parameter(*numbers, *PARAMETERS[name][3:]) for name, numbers in _MANNERS.items()},
}


def _fitted() -> tuple[float, ...]:
    values = tomllib.loads(FITTED_FILE.read_text("utf-8"))
    return tuple(
        float(values.get(name, one.default)) for name, one in TRAITS.items()
    )  # a new one is unfitted


@dataclass(frozen=True)
class HumanBrain:
    values: tuple[float, ...] = _fitted()  # in the order of TRAITS

    @functools.cached_property
    def by_name(self) -> dict[str, float]:
        return dict(zip(TRAITS, self.values, strict=True))

    @functools.cached_property
    def state_machine(self) -> NativeBrain:
        return NativeBrain(
            (tuple(float(self.by_name.get(name, one.default)) for name, one in PARAMETERS.items()),)
        )

    @property
    def description(self) -> str:
        lines = [f"  {name}: {value:g} ({TRAITS[name].unit})" for name, value in self.by_name.items()]
        return "\n".join(["A model of casual players. Each seat draws its own from this spread:", *lines])


@functools.lru_cache(maxsize=16)
def traits_of(brain: HumanBrain) -> Traits:
    return Traits(**{name: brain.by_name[name] for name in Traits.__annotations__})
