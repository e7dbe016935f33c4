"""The tree language of Kadlec's thesis, and our additions: primitives, interpreter and simplifier."""

from evoarena.sim.bots.tree import primitives
from evoarena.sim.bots.tree.definition import bot_language, spots_in
from evoarena.sim.bots.tree.simplifier import simplify

__all__ = ["bot_language", "primitives", "simplify", "spots_in"]
