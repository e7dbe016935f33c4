"""`opponents`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import evoarena
from evoarena.cli import completion, options
from evoarena.cli.output import answer, table
from evoarena.common.errors import InputError

_HEADINGS = "file", "wanted", "wins", "aim", "reaction", "turn rate", "field of view", "forgetfulness"


def opponents(
    run: Annotated[
        str,
        Argument(metavar="BOT", help=f"{options.BOT_HELP} Or a playtest.", autocompletion=completion.bots),
    ],
    map: options.HomeMap = None,
    rules: options.HomeRules = None,
    against: Annotated[
        str, Option(help=f"The reference: {options.BOT_HELP}", autocompletion=completion.bots)
    ] = "native",
    wins: Annotated[str, Option(help="The share that each is to win against it.")] = "25%,50%,75%",
    out: Annotated[
        Path | None,
        Option(help="The folder for the bots.", show_default="opponents, in the run if you give one"),
    ] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Make an easy, a medium and a hard opponent of a bot."""
    try:
        shares = [float(one.strip("% ")) / (100 if "%" in one else 1) for one in wins.split(",")]
    except ValueError:
        shares = []
    if not shares or max(shares) > 1:
        raise InputError(f"--wins {wins}: is no list of shares. Write it like --wins 25%,50%,75%.")
    made = options.call(evoarena.opponents, locals(), wins=shares)
    rows = (
        [x.file, f"{x.wanted:.0%}", f"{x.score:.0%} ({x.low:.0%} to {x.high:.0%})", *x.skill.values()]
        for x in made
    )
    answer(as_json, {"opponents": made}, table(_HEADINGS, rows))
