"""Ways to vary a tree that know what its parts mean. Each gives None if it finds nothing to work on."""

from random import Random

from evoarena.sim.bots.tree.bounds import HIGHEST, SEQUENTIAL, is_primary
from evoarena.sim.bots.tree.definition import BEHAVIOUR
from evoarena.trees import LARGEST_NUMBER, LITERAL, Grower, Limits, Node, Operators, TreeLanguage, literal
from evoarena.trees.chance import in_random_order, pick
from evoarena.trees.variation import Slot, random_slots, replaced

_ARBITERS = (HIGHEST, SEQUENTIAL)
_FAMILIES = (
    ("pickHealth", "pickAmmo", "pickWeapon", "pickArmor", "pickPowerup", "goTo"),
    ("attackPlayer", "attackWith", "runAwayFromPlayer"),
    ("goTo", "holdPlace"),
    ("stay", "turnLeft", "wanderAround"),
    _ARBITERS,
)
_NUDGE = 0.2  # at most, for a number up to 1; a larger one moves by this share
_OBJECT_DEPTH = 2  # levels of a new argument
_BRANCH_DEPTH = 3  # levels of a new behaviour


def _kin(name: str) -> list[str]:
    """The behaviours that share a family with this one, itself included."""
    return list(dict.fromkeys(other for family in _FAMILIES if name in family for other in family))


def swap(grower: Grower, rng: Random, tree: Node, limits: Limits) -> Node | None:
    """Swap a behaviour for a similar one. It keeps its suitability, and any argument that still fits."""
    language = grower.language
    for slot in random_slots(language, rng, tree, limits):
        old = slot.node
        for name in in_random_order(rng, _kin(old.name)):
            if name != old.name and name in grower.usable:
                new = _with_arguments(grower, rng, name, old.children)
                if new and slot.takes(new, language):
                    return replaced(tree, slot.path, new)
    return None


def _with_arguments(grower: Grower, rng: Random, name: str, old: tuple[Node, ...]) -> Node | None:
    arguments = []
    for index, wanted in enumerate(grower.usable[name].parameters[:-1]):
        if index < len(old) - 1 and grower.language.type_of(old[index]).fits(wanted):
            arguments.append(old[index])
        elif grower.smallest(wanted, _OBJECT_DEPTH):
            arguments.append(grower.grow(rng, wanted, _OBJECT_DEPTH))
        else:
            return None
    return Node(name, (*arguments, old[-1]))


def nudge(grower: Grower, rng: Random, tree: Node, limits: Limits) -> Node | None:
    """Move a constant by 0.01 or more."""
    for slot in random_slots(grower.language, rng, tree, limits):
        if slot.node.name == LITERAL:
            step = max(_NUDGE * rng.random() * max(abs(slot.node.value), 1), 0.01) * pick(rng, (-1, 1))
            value = min(max(round(slot.node.value + step, 2), -LARGEST_NUMBER), LARGEST_NUMBER)
            return replaced(tree, slot.path, literal(value + 0.0))
    return None


def branch(grower: Grower, rng: Random, tree: Node, limits: Limits) -> Node | None:
    """Add a behaviour beside another under a new arbiter; or drop an arbiter with one of its branches."""
    language, arbiters = grower.language, [name for name in _ARBITERS if name in grower.usable]
    drops = rng.random() < 0.5 and any(node.name in _ARBITERS for node in tree.walk())
    for slot in random_slots(language, rng, tree, limits):
        if drops and slot.node.name in _ARBITERS:
            return replaced(tree, slot.path, pick(rng, slot.node.children))
        if not drops and arbiters and slot.wanted == BEHAVIOUR and grower.smallest(BEHAVIOUR, _BRANCH_DEPTH):
            rivals = in_random_order(rng, (slot.node, grower.grow(rng, BEHAVIOUR, _BRANCH_DEPTH)))
            if slot.takes(forked := Node(pick(rng, arbiters), tuple(rivals)), language):
                return replaced(tree, slot.path, forked)
    return None


def cross(
    language: TreeLanguage, rng: Random, mother: Node, father: Node, limits: Limits
) -> tuple[Node, Node] | None:
    """Swap the suitabilities of two like behaviours."""

    def suitabilities(tree: Node) -> list[tuple[str, Slot]]:
        slots = list(random_slots(language, rng, tree, limits))
        primaries = (slot for slot in slots if is_primary(slot.node))
        owners = {(*slot.path, len(slot.node.children) - 1): slot.node.name for slot in primaries}
        return [(owners[tuple(slot.path)], slot) for slot in slots if tuple(slot.path) in owners]

    fathers = suitabilities(father)
    for name, hers in suitabilities(mother):
        for other, his in fathers:
            is_change = other in _kin(name) and hers.node != his.node
            if is_change and hers.takes(his.node, language) and his.takes(hers.node, language):
                return replaced(mother, hers.path, his.node), replaced(father, his.path, hers.node)
    return None


OPERATORS = Operators({"swap": swap, "nudge": nudge, "branch": branch}, {"cross": cross})
