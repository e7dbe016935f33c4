"""The tree language of Kadlec's thesis: its primitives, their interpreter and the simplifier."""

from evoarena.bots.tree import primitives as primitives  # importing it defines them
from evoarena.bots.tree.definition import bot_language
from evoarena.bots.tree.simplifier import simplify

__all__ = ["bot_language", "simplify"]
