"""`evolve`, `resume` and `init`."""

import textwrap
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from evoarena.cli import options
from evoarena.cli.output import answer, command_line, score_text

if TYPE_CHECKING:
    from evoarena.api.evolving import Run

_Changes = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change any key of the experiment. Repeatable."),
]
_MapChange = Annotated[str | None, Option(help=options.MAP_HELP, show_default="the experiment's")]


def evolve(
    experiment: Annotated[str, Argument(help="A preset (deathmatch, kadlec-deathmatch) or a TOML file.")],
    map: _MapChange = None,
    rules: options.Rules = None,
    out: Annotated[Path | None, Option(help="A new or empty folder.", show_default="under runs/")] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same run.")] = None,
    generations: Annotated[int | None, Option(help="When to stop.")] = None,
    population: Annotated[int | None, Option(help="Trees in each generation.")] = None,
    workers: options.Workers = None,
    changes: _Changes = None,
    as_json: options.Json = False,
) -> None:
    """Evolve a bot."""
    from evoarena.api import evolving
    from evoarena.api.experiment import parse_change
    from evoarena.cli.progress import watching

    flags = {"map": map, "rules": rules, "seed": seed, "generations": generations, "population": population}
    changed = dict(parse_change(change) for change in changes or [])
    changed |= {key: value for key, value in flags.items() if value is not None}
    with watching() as progress:
        run = evolving.evolve(experiment, out=out, changes=changed, workers=workers, progress=progress)
    _report(run, as_json)


def resume(
    run: Annotated[Path, Argument(help="The run's folder.")],
    generations: Annotated[
        int | None, Option(metavar="TOTAL", help="A new total, counting those done.")
    ] = None,
    workers: options.Workers = None,
    as_json: options.Json = False,
) -> None:
    """Go on with a run that was stopped, or take a finished one further."""
    from evoarena.api import evolving
    from evoarena.cli.progress import watching

    with watching() as progress:
        finished = evolving.resume(run, generations=generations, workers=workers, progress=progress)
    _report(finished, as_json)


def init(
    file: Annotated[Path, Argument(help="The file to write.")] = Path("experiment.toml"),
    preset: Annotated[str, Option(help="The preset to start from.")] = "deathmatch",
    map: _MapChange = None,
    as_json: options.Json = False,
) -> None:
    """Write a commented experiment file to edit."""
    from evoarena.api.experiment import write_experiment

    write_experiment(file, preset, map)
    answer(as_json, {"file": str(file)}, f"Wrote {file}. Edit it, then run: {command_line('evolve', file)}")


def _report(run: "Run", as_json: bool) -> None:
    from evoarena.api.evolving import CHAMPION_FILE

    strength, means = run.strength, run.statistics
    data = {
        "run": str(run.folder),
        "generations": run.generations,
        "stopped_by": run.stopped_by,
        "champion": str(run.folder / CHAMPION_FILE),
        "text": run.champion.text,
        "nodes": run.champion.nodes,
        "opponent": run.opponent,
        **asdict(strength),
        "test_matches": run.test_matches,
        "statistics": means,
        "digest": run.digest,
    }
    early = "" if run.stopped_by == "generations" else f"; the '{run.stopped_by}' rule ended the search"
    verdict = (
        "beats"
        if strength.low > 0.5
        else "loses to"
        if strength.high < 0.5
        else "is not clearly better or worse than"
    )
    lines = [
        f"The champion after {run.generations} generations ({run.champion.nodes} nodes{early}):",
        "",
        textwrap.indent(run.champion.text, "    "),
        "",
        f"It {verdict} {run.opponent}: {score_text(**asdict(strength))}.",
        f"That is its share of wins in {run.test_matches:,} fresh matches, a draw being half.",
        f"It averages {means['frags']:.1f} frags and {means['deaths']:.1f} deaths in {means['seconds']:g} s.",
        "",
        f"Run: {run.folder}",
        f"Bot: {data['champion']}",
    ]
    answer(as_json, data, "\n".join(lines))
