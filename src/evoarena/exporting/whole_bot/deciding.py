"""A brain and a dodger's network, as Python functions that can be translated like any kernel."""

import enum
import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

from evoarena.compiled.kernels import Kernel, signature
from evoarena.compiled.records import Array, as_numpy
from evoarena.exporting.naming import Namer
from evoarena.exporting.planning import label_of
from evoarena.exporting.whole_bot.runtime.state import Bot
from evoarena.networks import Network
from evoarena.networks.running import squash
from evoarena.sim.bots.bot import language_of
from evoarena.sim.bots.dodging.models import Sense
from evoarena.sim.bots.dodging.steering import Steering, mount
from evoarena.sim.bots.mind import ABSENT, Action, Behaviour, Mind, NodeState, doing
from evoarena.sim.bots.rule_list.interpreter import USUAL_STYLE, bounded, object_of, value_of
from evoarena.sim.bots.rule_list.orders import MOVES, SETTINGS, WEAPON_VALUE
from evoarena.sim.bots.rule_list.simplifier import by_subject
from evoarena.sim.bots.style import FIRST_ITEM_VALUE, FIRST_WEAPON_VALUE, STYLE_SIZE, Style
from evoarena.sim.bots.tree.definition import DEFINITIONS, PLUGGED
from evoarena.sim.bots.tree.interpreter import held_within
from evoarena.sim.engine.rulebook import ItemKind
from evoarena.trees import LITERAL, Node
from evoarena.trees.rule_lists import Rule, is_rule_list, rule_in, to_text

_SCOPE = {
    **{
        one.__name__: one
        for one in (Action, Behaviour, Bot, ItemKind, Sense, Style, doing, held_within, squash)
    },
    "ABSENT": ABSENT,
    "Array": Array,
    "FIRST_ITEM_VALUE": FIRST_ITEM_VALUE,
    "FIRST_WEAPON_VALUE": FIRST_WEAPON_VALUE,
    "STYLE_SIZE": STYLE_SIZE,
}


def written(heading: str, lines: list[str], scope: Mapping[str, Any]) -> Kernel:
    """A function of these lines, which is never run. A user's text is in them only as a string's `repr`."""
    text, names = "\n    ".join([f"def {heading}:", *lines]), {**_SCOPE, **scope, "__name__": __name__}
    exec(text, names)
    function: Any = names[heading.partition("(")[0]]
    function.text = text
    return function  # type: ignore[no-any-return]


def brain_of(tree: Node, constants: Mapping[str, enum.IntEnum]) -> Kernel:
    """`constants` has the tree's weapons and the names of its items and places, if the game can have them."""
    writer = _BrainWriter(constants)
    lines = list(writer.rules(tree)) if is_rule_list(tree) else list(writer.expression(tree))
    return written("decide(bot: Bot) -> Behaviour", [repr("The brain."), *lines], writer.scope)


class _BrainWriter:
    def __init__(self, constants: Mapping[str, enum.IntEnum]) -> None:
        self._constants, self._namer, self._states = constants, Namer("bot", "style"), itertools.count()
        self._variables: dict[Node, str] = {}
        self.scope: dict[str, Any] = {type(one).__name__: type(one) for one in constants.values()}

    def expression(self, tree: Node) -> Iterator[str]:
        """Each node is worked out once, children first, as in the simulator."""
        *others, root = dict.fromkeys(tree.walk())
        for node in others:
            if node.name in DEFINITIONS and not DEFINITIONS[node.name].primitive.is_constant:
                value, self._variables[node] = self._value(node), f"v_{self._namer.fresh(label_of(node))}"
                yield f"{self._variables[node]} = {value}"
        yield f"return {self._value(root)}"

    def rules(self, rule_list: Node) -> Iterator[str]:
        def words(rule: Rule) -> str:
            return repr(to_text(Node(rule_list.name, (rule.node,)), language_of(rule_list)))

        subjects = {key: list(map(rule_in, nodes)) for key, nodes in by_subject(rule_list).items()}
        yield from ("style = bot.memory.style", repr("The usual style."))
        yield from (f"style[Style.{one.name}] = {USUAL_STYLE[one]}" for one in Style)
        yield "for slot in range(FIRST_ITEM_VALUE, STYLE_SIZE): style[slot] = 1.0"
        for rules in (rules for subject, rules in subjects.items() if subject):
            if slot := self._slot(rules[0].order):
                value = f"style[{slot}]"
                for rule in reversed(rules):
                    value = f"{value_of(rule.order)} if {self._test(rule)} else ({value})"
                yield from (*map(words, rules), f"style[{slot}] = {value}")
        for rule in subjects.get((), []):
            target = self._value(about) if (about := object_of(rule.order)) else "ABSENT"
            move = f"doing(Action.{MOVES[rule.order.name].action.name}, {target}, 1.0)"
            yield from (words(rule), f"if {self._test(rule)}: return {move}")
        yield from (repr("No move applies."), "return doing(Action.STAY, ABSENT, 1.0)")

    def _slot(self, setting: Node) -> str | None:
        if setting.name == WEAPON_VALUE:
            weapon = self._value(setting.children[0])
            return None if weapon == "ABSENT" else f"FIRST_WEAPON_VALUE + {weapon}"
        slot = SETTINGS[setting.name].slot
        if slot >= FIRST_ITEM_VALUE:
            return f"FIRST_ITEM_VALUE + ItemKind.{ItemKind(slot - FIRST_ITEM_VALUE).name}"
        return f"Style.{Style(slot).name}"

    def _test(self, rule: Rule) -> str:
        tests = [
            f"{self._value(sense)} < {high}" if math.isfinite(high) else f"{self._value(sense)} > {low}"
            for sense, low, high in map(bounded, rule.conditions)
        ]
        if about := object_of(rule.order):
            tests.append(f"{self._value(about)} != ABSENT")
        return " and ".join(tests) or "True"

    def _value(self, node: Node) -> str:
        if node in self._variables:
            return self._variables[node]
        if node.name == LITERAL:
            return repr(float(node.value))
        if definition := DEFINITIONS.get(node.name):
            return repr(definition.body()) if definition.primitive.is_constant else self._call(node)
        if (member := self._constants.get(node.name)) is None:
            return "ABSENT"
        text = f"{type(member).__name__}.{member.name}"
        return f"bot.named[{text}]" if type(member).__name__ == "SpotName" else text

    def _call(self, node: Node) -> str:
        definition, given = DEFINITIONS[node.name], list(map(self._value, node.children))
        name = f"call_{list(DEFINITIONS).index(node.name)}"
        self.scope[name], rest = definition.body, iter(given)
        hints = signature(definition.body)[0]
        arguments = [
            "bot"
            if hint is Mind
            else f"bot.memory.nodes[{next(self._states)}]"
            if hint is NodeState
            else next(rest)
            for hint in hints
        ]
        call = f"{name}({', '.join(arguments)})"
        if definition.primitive.group != PLUGGED:
            return call
        things = [one for one, hint in zip(arguments, hints, strict=True) if hint not in (Mind, float)]
        present = " and ".join(f"{one} != ABSENT" for one in things) or "True"
        return f"held_within({call} if {present} else 0.0, {definition.bounds[0]}, {definition.bounds[1]})"


def network_of(network: Network) -> Kernel:
    """What stands in for `propagate`."""

    def place(index: int) -> str:
        return f"values[{f'Sense.{Sense(index).name}' if index < len(Sense) else index}]"

    mount(steering := Steering(), network)
    synapses, lines = (
        as_numpy(steering.synapses).tolist(),
        [repr("The dodger's neurons, each after those that feed it.")],
    )
    for target, own in itertools.groupby(synapses, key=lambda one: one[1]):
        total = " + ".join(f"{weight} * {place(source)}" for source, _, weight in own)
        lines.append(f"{place(target)} = squash({total})")
    return written("run_network(synapses: int, values: Array[float]) -> None", lines, {})
