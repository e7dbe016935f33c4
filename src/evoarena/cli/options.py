"""Options that several commands take."""

import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

from typer import Argument, Option

from evoarena.cli import completion

_Result = TypeVar("_Result")

BOT_HELP = "veteran, native, human, hunter, flag-runner, a file or a run; BOT+OTHER takes OTHER's dodger."
MAP_HELP = "A bundled name, a file, archive.pk3:name or openarena:name."

Json = Annotated[bool, Option("--json", help="Print one JSON object; progress goes to standard error.")]
Bot = Annotated[str, Argument(help=BOT_HELP, autocompletion=completion.bots)]
Bots = Annotated[list[str], Argument(help=f"Each is {BOT_HELP}", autocompletion=completion.bots)]
MapArgument = Annotated[str, Argument(help=MAP_HELP, autocompletion=completion.maps)]
Map = Annotated[str, Option(help=MAP_HELP, autocompletion=completion.maps)]
Rules = Annotated[
    str | None,
    Option(
        help="openarena, ut2004, modern or a rule file.",
        show_default="the map's own",
        autocompletion=completion.rules,
    ),
]
HomeMap = Annotated[
    str | None,
    Option(help=MAP_HELP, autocompletion=completion.maps, show_default="the first champion's, or duel"),
]
HomeRules = Annotated[
    str | None,
    Option(
        help="openarena, ut2004, modern or a rule file.",
        autocompletion=completion.rules,
        show_default="the first champion's, or the map's own",
    ),
]
Mode = Annotated[str, Option(help="deathmatch, team or ctf.", autocompletion=completion.modes)]
Seed = Annotated[int, Option(help="The same seed gives the same matches.")]
Seconds = Annotated[float, Option(help="The length of a match, in game time.")]
Matches = Annotated[int, Option(help="How many matches to play.")]
Strafe = Annotated[bool, Option(help="Whether trees and hunter strafe in a fight.")]
Workers = Annotated[int | None, Option(help="Threads to play on.", show_default="all cores")]
Scheduler = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Play on the Dask cluster of this scheduler, in place of threads."),
]


def call(function: Callable[..., _Result], options: Mapping[str, Any], **changed: Any) -> _Result:
    """Call a public function with a command's options, given as its `locals()`. They have the same names."""
    parameters = inspect.signature(function).parameters
    return function(**{name: options[name] for name in parameters if name in options} | changed)
