"""A user's own game: its language, its bots, and the function or program that judges them."""

from evoarena.judges.own.bots import OwnBot, OwnNetwork, OwnParameters, OwnTree
from evoarena.judges.own.functions import Function, JudgeFunction
from evoarena.judges.own.judge import OwnJudge
from evoarena.judges.own.language import Language
from evoarena.judges.own.programs import Program

__all__ = [
    "Function",
    "JudgeFunction",
    "Language",
    "OwnBot",
    "OwnJudge",
    "OwnNetwork",
    "OwnParameters",
    "OwnTree",
    "Program",
]
