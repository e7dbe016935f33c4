"""Running a tree as a flat program. The dispatch over the primitives is written from their definitions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evoarena.compiled.kernels import kernel, signature
from evoarena.compiled.native import forget_programs
from evoarena.compiled.records import Array, Int32, Value, dtype_of
from evoarena.sim.bots.mind import ABSENT, Action, Behaviour, Mind, NodeState, doing
from evoarena.sim.bots.tree.definition import DEFINITIONS, PLUGGED, Definition
from evoarena.trees import LITERAL, Node

_CONSTANT = -1
_ARGUMENTS = ("first", "second", "third", "fourth")
MOST_ARGUMENTS = len(_ARGUMENTS)


class Step(Value):
    """One node. Its arguments are the values of earlier steps."""

    operation: Int32
    first: Int32  # for a constant: the thing
    second: Int32
    third: Int32
    fourth: Int32
    number: float


def assemble_tree(tree: Node, constants: Sequence[tuple[str, int]]) -> NDArray[Any]:
    """The steps of a tree, children first. Equal branches always have equal values, so they share a step."""
    return assemble_branches([tree], constants)[0]


def assemble_branches(
    branches: Sequence[Node], constants: Sequence[tuple[str, int]]
) -> tuple[NDArray[Any], dict[Node, int]]:
    """The steps of several expressions, and which of them holds the value of each node."""
    operations = {name: index for index, name in enumerate(DEFINITIONS)}
    things = dict(constants)
    steps: dict[tuple[float, ...], int] = {}
    step_of: dict[Node, int] = {}
    for node in (node for branch in branches for node in branch.walk()):
        if node.name in operations:
            arguments = [step_of[child] for child in node.children]
            step = operations[node.name], *arguments, *[0] * (MOST_ARGUMENTS - len(arguments)), 0.0
        else:
            thing = ABSENT if node.name == LITERAL else things.get(node.name, ABSENT)
            step = _CONSTANT, thing, 0, 0, 0, node.value
        step_of[node] = steps.setdefault(step, len(steps))
    return np.array(list(steps), dtype_of(Step)), step_of


def steps_of_nodes(tree: Node, constants: Sequence[tuple[str, int]]) -> list[int]:
    """Which step holds the value of each node, parents first."""
    step_of = assemble_branches([tree], constants)[1]

    def below(node: Node) -> list[int]:
        return [step_of[node], *(step for child in node.children for step in below(child))]

    return below(tree)


@kernel
def held_within(number: float, low: float, high: float) -> float:
    """The number held within a sense's bounds, which the simplifier trusts. NaN counts as low."""
    return min(number, high) if number > low else low


def _call(name: str, definition: Definition) -> str:
    """The expression that applies a primitive, with every value packed as a `Behaviour`."""
    parameters, result = signature(definition.body)
    fields, arguments = iter(_ARGUMENTS), []
    for hint in parameters:
        if hint in (Mind, NodeState):
            arguments.append("mind" if hint is Mind else "state")
        else:
            part = "" if hint is Behaviour else ".suitability" if hint is float else ".target"
            arguments.append(f"mind.memory.nodes[step.{next(fields)}].value{part}")
    call = f"{name}({', '.join(arguments)})"
    if definition.primitive.group == PLUGGED:
        things = [text for text in arguments if text.endswith(".target")]
        present = " and ".join(f"{text} != ABSENT" for text in things) or "True"
        low, high = definition.bounds
        call = f"held_within({call} if {present} else 0.0, {low}, {high})"
    if result is Behaviour:
        return call
    return f"doing(Action.STAY, ABSENT, {call})" if result is float else f"doing(Action.STAY, {call}, 0.0)"


def _write_dispatch() -> Callable[[Mind, Step, NodeState], Behaviour]:
    scope = dict(globals())
    lines = ["def _apply(mind: Mind, step: Step, state: NodeState) -> Behaviour:"]
    for index, definition in enumerate(DEFINITIONS.values()):
        scope[f"body_{index}"] = definition.body
        lines.append(f"    if step.operation == {index}: return {_call(f'body_{index}', definition)}")
    lines.append("    return doing(Action.STAY, step.first, step.number)")
    exec("\n".join(lines), scope)  # no part of this text comes from a user
    dispatch: Callable[[Mind, Step, NodeState], Behaviour] = kernel(scope["_apply"])
    return dispatch


_apply = _write_dispatch()


def renew_dispatch() -> None:
    """Write the dispatch again, after a plugin has added a primitive."""
    global _apply
    _apply = _write_dispatch()
    forget_programs()


@kernel
def decide_by_tree(mind: Mind, steps: Array[Step]) -> Behaviour:
    """The behaviour that the tree chooses. Every node is evaluated, those of losing branches too."""
    value = doing(Action.STAY, ABSENT, 0.0)
    for index in range(len(steps)):
        state = mind.memory.nodes[index]
        value = state.value = _apply(mind, steps[index], state)
    return value
