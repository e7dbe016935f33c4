"""OpenArena's own bots, and those of their decisions that can be tuned. Aim and reactions never are."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import Field, create_model

from evoarena.common.errors import InputError
from evoarena.common.settings import Settings

PREFIX = "openarena:"
NAME_PATTERN = r"^[A-Za-z0-9_-]{1,32}$"  # it goes into the server's commands
ONLY_IN_THE_GAME = (
    "is a bot of OpenArena itself, and cannot play in the simulator. "
    'Use the command verify, or game = "openarena" in an experiment.'
)


class Decision(NamedTuple):
    """A tunable number of the game's bot. If `low` is above 0 it is a weight, tuned by its logarithm."""

    file: str  # c, w or i: the last letter of the game's file that holds it
    symbol: str
    untuned: float  # as Beret has it at skill 4
    meaning: str
    low: float = 0.0
    high: float = 1.0

    def value(self, gene: float) -> float:
        return round(self.low * math.pow(self.high / self.low, gene), 0) if self.low else round(gene, 3)

    def gene(self, value: float) -> float:
        return math.log(value / self.low, self.high / self.low) if self.low else value


# Each weapon's symbol in the game, and the untuned weights of using it and of fetching it.
_WEAPONS = {
    "machinegun": ("MGW", 60, 50),
    "shotgun": ("SGW", 160, 200),
    "grenade_launcher": ("GLW", 110, 400),
    "rocket_launcher": ("RLW", 260, 400),
    "lightning_gun": ("LGW", 180, 50),
    "railgun": ("RGW", 195, 260),
    "plasma_gun": ("PGW", 150, 250),
    "bfg": ("BFW", 260, 400),
    "nailgun": ("NGW", 260, 150),
    "chaingun": ("CGW", 200, 200),
}
_POWERUPS = {
    "quad": ("QW", 500),
    "battle_suit": ("ENVW", 50),
    "haste": ("HAW", 50),
    "invisibility": ("INW", 400),
    "regeneration": ("REGW", 50),
}
_USE = "It holds the loaded weapon of the most weight"
_FETCH = "It fetches the most weight for the time of travel"
DECISIONS = {
    "footwork": Decision(
        "c", "ATTACK_SKILL", 1, "Below 0.2 it stands still in a fight; above 0.4 it strafes"
    ),
    "crouching": Decision("c", "CROUCHER", 0.1, "How often it crouches in a fight"),
    "jumping": Decision("c", "JUMPER", 1, "How often it jumps in a fight"),
    "rocket_jumping": Decision("c", "WEAPONJUMPING", 1, "From 0.5 it takes rocket jumps"),
    "camping": Decision("c", "CAMPER", 0.5, "How often and how long it camps"),
    "steady_fire": Decision("c", "FIRETHROTTLE", 1, "It pauses its fire most at 0.5, and never at 0 or 1"),
    "walking": Decision("c", "WALKER", 0, "Above 0.5 it walks, which is silent"),
    **{
        f"use_{name}": Decision("w", symbol, weight, _USE, 30, 1000)
        for name, (symbol, weight, _) in _WEAPONS.items()
    },
    **{
        f"fetch_{name}": Decision("i", symbol, weight, _FETCH, 10, 5000)
        for name, (symbol, *_, weight) in (_WEAPONS | _POWERUPS).items()
    },
    "fetch_health": Decision("i", "FPH", 2, "Divided by up to 150, the less it needs it", 1, 100_000),
    "fetch_armour": Decision("i", "FPA", 2, "Likewise", 1, 100_000),
}
UNTUNED_GENES = tuple(one.gene(one.untuned) for one in DECISIONS.values())

_FIELDS: dict[str, Any] = {
    name: (float, Field(default=one.untuned, ge=one.low, le=one.high)) for name, one in DECISIONS.items()
}


class DecisionTable(create_model("_Decisions", __base__=Settings, **_FIELDS)):  # type: ignore[misc]
    pass


@dataclass(frozen=True)
class GameBot:
    character: str = "Beret"  # whose aim and reactions are the game's defaults, as a tuned bot's are
    level: int = 4  # the game's skill: the lowest without a handicap
    decisions: tuple[float, ...] | None = None  # if it is tuned; the character is then only its name

    @property
    def values(self) -> dict[str, float]:
        return dict(zip(DECISIONS, self.decisions or (), strict=False))

    @property
    def changes(self) -> list[str]:
        """A line for each decision that differs from the untuned bot's, the largest change first."""

        rows = [(name, value, DECISIONS[name]) for name, value in self.values.items()]
        sizes = {name: abs(one.gene(value) - one.gene(one.untuned)) for name, value, one in rows}
        rows.sort(key=lambda row: -sizes[row[0]])
        return [f"{name} = {value:g}, from {one.untuned:g}" for name, value, one in rows if sizes[name]]

    @property
    def description(self) -> str:
        tuned = "" if self.decisions is None else ", with tuned decisions"
        heading = f"OpenArena's own bot {self.character} at skill {self.level}{tuned}."
        return "\n".join([heading, *self.changes])


def tuned(genes: Sequence[float], name: str, level: int) -> GameBot:
    values = (one.value(gene) for one, gene in zip(DECISIONS.values(), genes, strict=True))
    return GameBot(name, level, tuple(values))


def named(name: str) -> GameBot:
    if not (found := re.fullmatch(rf"({NAME_PATTERN[1:-1]})(?:@([1-5]))?", name[len(PREFIX) :])):
        raise InputError(
            f"'{name[:80]}' is no name for a bot of the game. "
            "Write openarena:NAME@SKILL with a skill from 1 to 5, as in openarena:Beret@4."
        )
    return GameBot(found[1], int(found[2] or GameBot.level))
