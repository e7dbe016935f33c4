"""`native`, set up to play as OpenArena's own bots do. The simulator cannot run their code."""

from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.game_bot import DECISIONS, GameBot
from evoarena.sim.bots.native import NativeBrain
from evoarena.sim.bots.native.parameters import DEFAULTS, PARAMETERS, Taste
from evoarena.sim.bots.skill import Skill

_GREED = 5.0  # the power of a rocket launcher: those bots want weapons far more than health or armour


def stand_in(bot: Bot) -> Bot:
    """The bot that plays for this one in the simulator: `native` for one of the game's, else itself.

    Every character is taken to be Beret at skill 4, apart from its tuned decisions.
    """
    if not isinstance(bot.brain, GameBot):
        return bot
    untuned = {name: one.untuned for name, one in DECISIONS.items()}
    decisions = untuned | bot.brain.values
    weapons = [name.removeprefix("use_") for name in DECISIONS if name.startswith("use_")]
    unit = _GREED / (untuned["use_rocket_launcher"] * untuned["fetch_rocket_launcher"])
    tastes = tuple(
        Taste(name, use := decisions[f"use_{name}"], unit * use * decisions[f"fetch_{name}"])
        for name in weapons
    )
    footwork = {"jump_chance": decisions["jumping"], "dodge_chance": 0.0}
    parameters = dict(zip(PARAMETERS, DEFAULTS, strict=True)) | footwork
    return Bot(bot.name, NativeBrain((tuple(parameters.values()),), tastes=tastes), Skill())
