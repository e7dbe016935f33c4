"""The tree language of Kadlec's thesis, and our additions: primitives, interpreter and simplifier."""

# Importing these defines the primitives, in the order of the reference page.
from evoarena.sim.bots.tree import primitives as primitives  # isort: skip
from evoarena.sim.bots.tree import flag_primitives as flag_primitives
from evoarena.sim.bots.tree import further_primitives as further_primitives
from evoarena.sim.bots.tree.definition import bot_language, spots_in
from evoarena.sim.bots.tree.simplifier import simplify

__all__ = ["bot_language", "simplify", "spots_in"]
