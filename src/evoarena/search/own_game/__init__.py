"""A user's own game: its language, its bots, and the function or program that judges them."""

from evoarena.search.own_game.bots import OwnBot, OwnNetwork, OwnParameters, OwnTree
from evoarena.search.own_game.judge import Function, JudgeFunction, OwnJudge
from evoarena.search.own_game.language import Language
from evoarena.search.own_game.programs import JudgeProgram

__all__ = [
    "Function",
    "JudgeFunction",
    "JudgeProgram",
    "Language",
    "OwnBot",
    "OwnJudge",
    "OwnNetwork",
    "OwnParameters",
    "OwnTree",
]
