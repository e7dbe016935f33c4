"""`export`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import evoarena
from evoarena.cli import completion, options
from evoarena.cli.output import answer

_FORMATS = "c, csharp, gdscript, lua or python; godot, which is a node for Godot 4; json, dot or svg."


def export(
    bot: options.Bot,
    to: Annotated[str, Option(metavar="FORMAT", help=_FORMATS, autocompletion=completion.formats)],
    out: Annotated[Path, Option(metavar="FOLDER", help="Where the files go.")] = Path("exported"),
    name: Annotated[
        str | None, Option(help="What to name its files and types after.", show_default="the bot's own name")
    ] = None,
    situations: Annotated[
        int, Option(help="Record this many situations, and add programs that check the code against them.")
    ] = 0,
    map: Annotated[
        str | None,
        Option(
            help=f"To record on. {options.MAP_HELP}",
            autocompletion=completion.maps,
            show_default="one that suits the bot",
        ),
    ] = None,
    rules: options.Rules = None,
    mode: Annotated[
        str | None,
        Option(
            help="Whose figures it gets, and to record in: deathmatch, team or ctf.",
            autocompletion=completion.modes,
            show_default="one that suits the bot",
        ),
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace even files that were edited.")] = False,
    as_json: options.Json = False,
) -> None:
    """Write a bot as code for another engine, with a page on what the game must do for it."""
    files = [str(path) for path in options.call(evoarena.export, locals())]
    answer(as_json, {"files": files}, "\n".join(files))
