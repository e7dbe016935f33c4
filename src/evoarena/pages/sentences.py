"""What a bot does, in plain sentences."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evoarena.networks import Network
from evoarena.pages.branches import NO_PARENT, Branch, flattened, is_action
from evoarena.sim.bots.bot import language_of
from evoarena.sim.bots.native import NativeBrain
from evoarena.sim.bots.native.wording import differences
from evoarena.sim.bots.rule_list.simplifier import subject_of
from evoarena.sim.bots.tree.definition import DEFINITIONS
from evoarena.trees import ADD, COMPLEMENT, LITERAL, MULTIPLY, Node
from evoarena.trees.rule_lists import to_lines

_RARE = 0.005  # of the time
_MOST_CONDITIONS = 4
_MOST_LISTED = 4


class _Condition(NamedTuple):
    text: str
    joint: str = ""  # "and" or "or", if it has several parts
    parts: int = 1


def of_tree(tree: Node, shares: Sequence[float], idle: float) -> list[str]:
    """What a tree does, in sentences. `shares` and `idle` are as in `Habits`."""
    branches, said = flattened(tree), dict[str, float]()
    for place, branch in enumerate(branches):
        if is_action(branch.node):
            text = f"it {_phrase(branch.node)}{_eagerness(branches, place)}"
            said[text] = said.get(text, 0) + shares[place]
    ranked = sorted(said.items(), key=lambda pair: -pair[1])
    sentences = [f"For {percent(share)} of its time {text}." for text, share in ranked if share >= _RARE]
    if idle >= _RARE:
        sentences.append(f"For {percent(idle)} it stands still, as the winning branch has nothing to act on.")
    if rare := sum(share < _RARE for share in said.values()):
        sentences.append(
            "One more branch hardly ever acts." if rare == 1 else f"{rare} more branches hardly ever act."
        )
    return sentences


def of_rules(rule_list: Node, shares: Sequence[float]) -> list[str]:
    """What a rule list does, in sentences. `shares` are as in `Habits`."""
    lines = to_lines(rule_list, language_of(rule_list))
    rules = list(zip(lines, map(subject_of, rule_list.children), shares, strict=True))
    moves = [
        f"{line[0].upper()}{line[1:]} ({percent(share)} of its time)."
        for line, subject, share in rules
        if not subject
    ]
    style = "; ".join(line for line, subject, _ in rules if subject)
    return [
        *moves,
        "Meanwhile it shoots at an enemy in sight." + (f" Its style is: {style}." if style else ""),
    ]


def percent(share: float) -> str:
    return "under 1%" if 0 < share < _RARE else f"{share:.0%}"


def _phrase(node: Node) -> str:
    """The words for an action or a thing; for a sense, its words for a high and for a low value."""
    if node.name not in DEFINITIONS:
        is_spot = node.name[-1].isdigit()
        return node.name if is_spot else f"the {node.name.lower().replace('_', ' ')}"
    things = ["" if child.name == LITERAL else _phrase(child) for child in node.children]
    return DEFINITIONS[node.name].says.format(*things)


def _eagerness(branches: list[Branch], place: int) -> str:
    """What raises the action's suitability, with the weights that are put on it further up."""
    suitability = branches[place].node.children[-1]
    while (place := branches[place].parent) != NO_PARENT:
        if branches[place].node.name == "suitabilityWeighter":
            suitability = Node(MULTIPLY, (suitability, branches[place].node.children[1]))
    condition = _condition(suitability, True)
    if condition is None:
        return ""
    if condition.parts > _MOST_CONDITIONS:
        return f", as a mix of {condition.parts} senses decides"
    return f", the more readily when {condition.text}"


def _condition(number: Node, is_high: bool) -> _Condition | None:
    """What makes a number high, or low. Senses are taken to be positive. None for a constant."""
    name, children = number.name, number.children
    if name == LITERAL:
        return None
    if name == COMPLEMENT:
        return _condition(children[0], not is_high)
    if name in ("spike", "sin"):
        inner = _condition(children[0], is_high)
        aside = "on and off" if name == "sin" else "now or lately" if is_high else "for a while now"
        return inner and inner._replace(text=f"{inner.text} ({aside})")
    if name not in (ADD, MULTIPLY, "min", "max"):
        return _Condition(_phrase(number).split("|")[not is_high])
    is_high ^= name == MULTIPLY and any(child.name == LITERAL and child.value < 0 for child in children)
    parts = list(dict.fromkeys(filter(None, (_condition(child, is_high) for child in children))))
    if len(parts) < 2:
        return parts[0] if parts else None
    joint = "and" if (name in (MULTIPLY, "min")) == is_high else "or"
    texts = [part.text if part.joint in ("", joint) else f"({part.text})" for part in parts]
    return _Condition(f" {joint} ".join(texts), joint, sum(part.parts for part in parts))


def of_team(brain: NativeBrain) -> Iterator[str]:
    found = differences(brain)
    yield "It is the native state machine, " + ("tuned. The largest changes:" if found else "unchanged.")
    for one in found[:_MOST_LISTED]:
        whose = f" of member {one.member}" if one.member else ""
        way = "up" if one.value > one.default else "down"
        meaning = one.meaning[0].lower() + one.meaning[1:-1]
        yield f"{one.name}{whose} is {way} from {one.default:g} to {one.value:g} ({meaning})."


def of_network(network: Network) -> str:
    weights = dict[str, float]()
    for source, _, weight in network.links:
        if source < len(network.inputs) and network.inputs[source] != "bias":
            weights[network.inputs[source]] = weights.get(network.inputs[source], 0) + abs(weight)
    heaviest = sorted(weights, key=lambda name: -weights[name])[:3]
    size = (
        f"It dodges by a network with {len(network.links)} links and {network.hidden or 'no'} hidden neuron"
    )
    return f"{size}{'s' * (network.hidden != 1)}." + (
        f" Its heaviest inputs are {', '.join(heaviest)}." if heaviest else ""
    )
