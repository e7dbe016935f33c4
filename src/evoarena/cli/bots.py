"""`show`."""

from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

from evoarena.cli import options
from evoarena.cli.output import answer


def show(
    bot: Annotated[str, Argument(help=options.BOT_HELP)],
    simplify: Annotated[bool, Option("--simplify", help="Remove all that cannot change a decision.")] = False,
    rules: Annotated[str | None, Option(help="A rule file whose own weapons the tree names.")] = None,
    as_json: options.Json = False,
) -> None:
    """Print a bot's tree."""
    from evoarena.api.bots import load_bot
    from evoarena.bots import tree
    from evoarena.rules import load_rules
    from evoarena.trees import Node

    loaded = load_bot(bot, load_rules(rules) if rules else None)
    if simplify and isinstance(loaded.brain, Node):
        loaded = replace(loaded, brain=tree.simplify(loaded.brain))
    skill = dict(loaded.skill) if loaded.skill else None
    notes = [f"{loaded.nodes} nodes"] if loaded.nodes else []
    notes += [f"{key} {value:g}" for key, value in (skill or {}).items()]
    text = f"{loaded.text}\n# {', '.join(notes)}" if notes else loaded.text
    answer(as_json, {"text": loaded.text, "nodes": loaded.nodes, "skill": skill}, text)
