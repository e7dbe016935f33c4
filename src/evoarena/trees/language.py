"""Typed expressions, and the languages that they are written in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Type:
    name: str
    parents: tuple["Type", ...] = ()

    def fits(self, wanted: "Type") -> bool:
        """Whether a value of this type may stand where `wanted` is asked for."""
        return wanted.name in self._lineage

    @cached_property
    def _lineage(self) -> frozenset[str]:
        return frozenset({self.name}).union(*(parent._lineage for parent in self.parents))


NUMBER = Type("Number")

# Numbers are held within this, so that no expression can overflow.
LARGEST_NUMBER = 1e9

# No tree, whether typed or bred, is larger or deeper than this. A lone leaf has depth 1.
MAX_NODES = 255
MAX_DEPTH = 64

# Primitives with these names are written as operators: a + b, a * b and 1 - x.
ADD = "+"
MULTIPLY = "*"
COMPLEMENT = "1 -"

# The name of a node that holds a number.
LITERAL = "number"


@dataclass(frozen=True)
class Primitive:
    name: str
    parameters: tuple[Type, ...]
    result: Type
    meaning: str
    is_constant: bool = False  # written without brackets, like ROCKET_LAUNCHER
    group: str = ""  # a name under which related primitives can be chosen together
    is_one_of_many: bool = False  # all such leaves together are drawn as often as one primitive

    # For rule lists.
    phrase: str = ""  # with {0} for the first argument; for a condition, "when it holds|when it does not"
    values: tuple[
        float, ...
    ] = ()  # rising: those to try for a setting's number, or to compare a measure with
    unit: str = ""  # of a measure


@dataclass(frozen=True, slots=True)
class Node:
    """An expression: a primitive's name with its arguments, or a `LITERAL` with its value."""

    name: str
    children: tuple["Node", ...] = ()
    value: float = 0.0
    size: int = field(init=False, compare=False, repr=False)
    depth: int = field(init=False, compare=False, repr=False)
    _hash: int = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        size = depth = 0
        for child in self.children:
            size += child.size
            if child.depth > depth:
                depth = child.depth
        object.__setattr__(self, "size", size + 1)
        object.__setattr__(self, "depth", depth + 1)
        object.__setattr__(self, "_hash", hash((self.name, self.children, self.value)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Node) or self._hash != other._hash:
            return False
        return (self.name, self.value, self.children) == (other.name, other.value, other.children)

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the node without its hash, which differs from process to process."""
        return Node, (self.name, self.children, self.value)

    def walk(self) -> Iterator["Node"]:
        """Every node, children before their parent."""
        for child in self.children:
            yield from child.walk()
        yield self


def literal(value: float) -> Node:
    return Node(LITERAL, value=value)


@dataclass(frozen=True)
class TreeLanguage:
    root: Type
    primitives: Mapping[str, Primitive]
    aliases: Mapping[str, str] = field(default_factory=dict)  # other names that the parser accepts

    def type_of(self, node: Node) -> Type:
        return NUMBER if node.name == LITERAL else self.primitives[node.name].result
