"""Typed expressions for any `TreeLanguage`: reading, writing, growing and varying them."""

from evoarena.trees.drawing import label_of, to_svg
from evoarena.trees.growth import Grower
from evoarena.trees.language import (
    ADD,
    COMPLEMENT,
    LARGEST_NUMBER,
    LITERAL,
    MAX_DEPTH,
    MAX_NODES,
    MULTIPLY,
    NUMBER,
    Node,
    Primitive,
    TreeLanguage,
    Type,
    literal,
)
from evoarena.trees.parser import parse
from evoarena.trees.printer import to_line, to_text
from evoarena.trees.variation import Limits, Operators, crossover, cuts, graft, mutate

__all__ = [
    "ADD",
    "COMPLEMENT",
    "LARGEST_NUMBER",
    "LITERAL",
    "MAX_DEPTH",
    "MAX_NODES",
    "MULTIPLY",
    "NUMBER",
    "Grower",
    "Limits",
    "Node",
    "Operators",
    "Primitive",
    "TreeLanguage",
    "Type",
    "crossover",
    "cuts",
    "graft",
    "label_of",
    "literal",
    "mutate",
    "parse",
    "to_line",
    "to_svg",
    "to_text",
]
