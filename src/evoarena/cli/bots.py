"""`show`."""

from dataclasses import replace
from typing import Annotated

from typer import Option

from evoarena.cli import options
from evoarena.cli.output import answer


def show(
    bot: options.Bot,
    simplify: Annotated[bool, Option("--simplify", help="Remove all that cannot change a decision.")] = False,
    in_full: Annotated[bool, Option("--all", help="List every parameter that differs, not ten.")] = False,
    as_file: Annotated[bool, Option("--toml", help="Print the bot as a file to edit.")] = False,
    rules: Annotated[str | None, Option(help="A rule file whose own weapons the tree names.")] = None,
    as_json: options.Json = False,
) -> None:
    """Print a bot's tree, or how its parameters differ from the defaults, and its dodger."""
    from evoarena.contests.bots import load_bot
    from evoarena.sim.bots.bot import bot_file_text, simplified
    from evoarena.sim.bots.native import NativeBrain, wording
    from evoarena.trees import Node

    loaded = load_bot(bot, rules=rules)
    if simplify and isinstance(loaded.brain, Node):
        loaded = replace(loaded, brain=simplified(loaded.brain))
    text, differences = loaded.text, []
    if isinstance(loaded.brain, NativeBrain):
        text = wording.describe(loaded.brain, in_full) + loaded.dodger_text
        differences = [one._asdict() for one in wording.differences(loaded.brain)]
    skill = dict(loaded.skill) if loaded.skill else None
    notes = [f"{loaded.nodes} nodes"] if loaded.nodes else []
    notes += [f"{key} {value:g}" for key, value in (skill or {}).items()]
    home = loaded.home and {"map": loaded.home.map, "rules": loaded.home.rules.name, "mode": loaded.home.mode}
    notes += [f"{key} {value}" for key, value in (home or {}).items() if value]
    if as_file:
        text, notes = bot_file_text(loaded).rstrip(), []
    data = {"text": text, "nodes": loaded.nodes, "skill": skill, "home": home, "differences": differences}
    answer(as_json, data, f"{text}\n# {', '.join(notes)}" if notes else text)
