"""The command line: parse arguments, call one public function, and print.

Commands import what they need only when they run, so that `--help` is quick.
"""

import gc
import io
import logging
import os
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

import evoarena
from evoarena.cli import bots, exports, games, maps, matches, opponents, playtests, runs
from evoarena.cli.display import Notices
from evoarena.cli.output import guarded
from evoarena.common import plugins
from evoarena.common.extras import hush_dask

app = typer.Typer(
    help="Evolve readable bots for arena shooters, and let them playtest your maps.",
    no_args_is_help=True,
    context_settings={"help_option_names": ["--help", "-h"]},
    pretty_exceptions_enable=False,
)
_PANELS: dict[str, Sequence[Callable[..., None]]] = {
    "Evolving bots": (
        runs.evolve,
        runs.init,
        runs.resume,
        runs.repeat,
        runs.report,
        bots.show,
        opponents.opponents,
        exports.export,
    ),
    "Playing them": (matches.play, matches.compare, matches.rank, games.verify, games.connect),
    "Testing maps": (playtests.playtest, playtests.repair, playtests.tune_rules),
    "Measuring evoarena": (runs.reproduce, matches.bench),
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(guarded(command))

map_app = typer.Typer(help="List and check maps.", no_args_is_help=True)
map_app.command("list")(guarded(maps.list_maps))
map_app.command("check")(guarded(maps.check))
map_app.command("names")(guarded(maps.names))
app.add_typer(map_app, name="map", rich_help_panel="Testing maps")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"evoarena {evoarena.__version__}")
        raise typer.Exit


@app.callback()
@guarded
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
    plugin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FILE.py", help="A module that adds senses, statistics or optimisers. Repeatable."
        ),
    ] = None,
) -> None:
    plugins.load_from_environment()
    plugins.load(plugin or [])


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and idle threads spin
    gc.set_threshold(100_000)  # a population is many small lists, and no cycles
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console's encoding may lack a name's letters
    logger = logging.getLogger("evoarena")
    logger.setLevel(logging.INFO)
    logger.addHandler(Notices())
    logging.getLogger("evoarena.compiled").setLevel(logging.DEBUG)  # for its progress
    hush_dask()
    app(prog_name="evoarena")
