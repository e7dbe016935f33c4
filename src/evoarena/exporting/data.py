"""A bot as JSON, and as graphs for Graphviz."""

import itertools
import json
from collections.abc import Iterable, Iterator
from typing import Any

from evoarena.networks import Network, tables_of
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.dodging import model_of
from evoarena.sim.bots.human.traits import HumanBrain
from evoarena.sim.bots.native import PARAMETERS, NativeBrain
from evoarena.sim.bots.skill import Skill
from evoarena.trees import LITERAL, Node, TreeLanguage, label_of

JSON_VERSION = 1


def as_json(bot: Bot) -> str:
    data: dict[str, Any] = {"version": JSON_VERSION, "skill": dict(bot.skill or Skill())}
    if isinstance(bot.brain, Node):
        data |= {"brain": "tree", "map": bot.map, "text": bot.brain_text, "tree": _nested(bot.brain)}
    elif isinstance(bot.brain, NativeBrain):
        members = [dict(zip(PARAMETERS, member, strict=True)) for member in bot.brain.members]
        meanings = {name: one._asdict() for name, one in PARAMETERS.items()}
        data |= {"brain": "native", "report_delay": bot.brain.report_delay}
        data |= {"members": members, "parameters": meanings}
    else:
        data["brain"] = "human" if isinstance(bot.brain, HumanBrain) else bot.brain
    if isinstance(bot.dodger, Network):
        neurons = [{"name": name, "weights": weights} for name, weights in tables_of(bot.dodger).items()]
        data["dodger"] = {"model": model_of(bot.dodger), "neurons": neurons}
    elif bot.dodger:
        data["dodger"] = {"sidestep": True}
    return json.dumps(data, indent=2) + "\n"


def _nested(node: Node) -> Any:
    return node.value if node.name == LITERAL else [node.name, *map(_nested, node.children)]


def tree_as_dot(tree: Node, language: TreeLanguage) -> str:
    """A tree as a graph for Graphviz. Behaviours are shaded."""
    numbers = itertools.count()

    def lines(node: Node, own: int) -> Iterator[str]:
        label = label_of(node, language)
        fill = "#cfe6f5" if language.type_of(node).fits(language.root) else "#f0f2f5"
        yield f'n{own} [label={_quoted(label)}, fillcolor="{fill}"]'
        for child in node.children:
            yield f"n{own} -> n{(below := next(numbers))}"
            yield from lines(child, below)

    return _graph("tree", ["ordering=out", *lines(tree, next(numbers))])


def network_as_dot(network: Network) -> str:
    """A network as a graph for Graphviz. Negative links are dashed."""
    neurons = [f"n{number} [label={_quoted(name)}]" for number, name in enumerate(network.names)]
    links = [
        f'n{source} -> n{target} [label="{weight:.3g}", style={"dashed" if weight < 0 else "solid"}]'
        for source, target, weight in network.links
    ]
    return _graph("network", ["rankdir=LR", *neurons, *links])


def _graph(name: str, statements: Iterable[str]) -> str:
    look = 'node [shape=box, style="rounded,filled", fillcolor="#f0f2f5", fontname=monospace]'
    return f"digraph {name} {{\n" + "".join(f"    {line};\n" for line in (look, *statements)) + "}\n"


def _quoted(text: str) -> str:
    shown = "".join(letter if letter.isprintable() else "?" for letter in text)
    return '"' + shown.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
