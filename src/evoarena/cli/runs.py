"""`evolve`, `resume`, `reproduce`, `report` and `init`."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import evoarena
from evoarena.cli import completion, options
from evoarena.cli.output import FOUND_PROBLEMS, answer, say
from evoarena.cli.playtests import end_playtest, end_repair
from evoarena.common.errors import InputError
from evoarena.common.wording import command_line, words_of

_PRESETS = (
    "deathmatch, ctf, team, dodge, deathmatch-joint, ctf-joint; in the real game, polish and "
    "openarena-bot; or the papers' kadlec-deathmatch, kadlec-ctf, kadlec-dodge-1 to -5, mora-cr-team, "
    "mora-cr-bot and mora-openarena; in a game of your own, own-tree, own-network and own-parameters"
)
_Changes = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change any key that `init` lists. Repeatable."),
]
_Start = Callable[..., "evoarena.Run | evoarena.Sweep"]
_Report = Annotated[bool, Option(help="End by writing report.html into the folder.")]
_MapChange = Annotated[
    str | None, Option(help=options.MAP_HELP, autocompletion=completion.maps, show_default="the experiment's")
]


def evolve(
    experiment: Annotated[
        str, Argument(help=f"A TOML file, or a preset: {_PRESETS}.", autocompletion=completion.presets)
    ],
    map: _MapChange = None,
    rules: options.Rules = None,
    out: Annotated[Path | None, Option(help="A new or empty folder.", show_default="under runs/")] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same run.")] = None,
    generations: Annotated[int | None, Option(help="When to stop.")] = None,
    population: Annotated[int | None, Option(help="Genomes in each generation.")] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    changes: _Changes = None,
    report: _Report = True,
    as_json: options.Json = False,
) -> None:
    """Evolve a bot or a team; or, with a sweep, one for each combination of settings."""
    from evoarena.cli.endings import print_ending
    from evoarena.cli.progress import watching
    from evoarena.evolving.changes import parse_change
    from evoarena.evolving.experiment import read_experiment
    from evoarena.evolving.grid import asks_for_sweep

    flags = {"map": map, "rules": rules, "seed": seed, "generations": generations, "population": population}
    file = read_experiment(experiment)
    changed = dict(parse_change(change, file.kind) for change in changes or [])
    changed |= {key: value for key, value in flags.items() if value is not None}
    start: _Start = evoarena.sweep if asks_for_sweep(file, changed) else evoarena.evolve
    with watching() as progress:
        finished = options.call(start, locals(), changes=changed, progress=progress)
    print_ending(finished, as_json)


def resume(
    run: Annotated[Path, Argument(help="The folder of the run, sweep, playtest or repair.")],
    generations: Annotated[
        int | None, Option(metavar="TOTAL", help="A new total, counting those done.")
    ] = None,
    judge: Annotated[
        str | None, Option(metavar="COMMAND", help="For your own game: the program that judges from now on.")
    ] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    report: _Report = True,
    as_json: options.Json = False,
) -> None:
    """Go on with a run, sweep, playtest or repair that was stopped, or take a finished run further."""
    from evoarena.cli.endings import print_ending
    from evoarena.cli.progress import watching, watching_playtest
    from evoarena.papers.reproducing import quickness_of
    from evoarena.search.store.jobs import PLAYTEST, REPAIR, SWEEP, kind_of

    quick, is_playtest = quickness_of(run), kind_of(run) in (PLAYTEST, REPAIR)
    if (is_playtest or quick is not None) and (generations, judge) != (None, None):
        kind = (
            f"is a {kind_of(run)}, which has no generations"
            if is_playtest
            else "has the papers' own settings"
        )
        raise InputError(f"{run}: {kind}. Leave out --generations and --judge.")
    if quick is not None:
        return reproduce(run, quick, workers, scheduler, as_json)
    if kind_of(run) == REPAIR:
        with watching_playtest() as watcher:
            repairs = evoarena.resume_repair(run, workers=workers, scheduler=scheduler, progress=watcher)
        return end_repair(repairs, as_json)
    if is_playtest:
        with watching_playtest() as watcher:
            result = evoarena.resume_playtest(run, workers=workers, scheduler=scheduler, progress=watcher)
        return end_playtest(result, as_json)
    go_on: _Start = evoarena.resume_sweep if kind_of(run) == SWEEP else evoarena.resume
    command = None if judge is None else words_of(judge)
    with watching() as progress:
        finished = options.call(go_on, locals(), judge=command, progress=progress)
    return print_ending(finished, as_json)


def repeat(
    run: Annotated[Path, Argument(help="The folder of a run that has ended.")],
    out: Annotated[Path | None, Option(help="A new or empty folder.", show_default="under runs/")] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    report: _Report = True,
    as_json: options.Json = False,
) -> None:
    """Make a run again from its folder alone. Exits with 1 if its digest differs."""
    from evoarena.cli.endings import print_ending
    from evoarena.cli.progress import watching
    from evoarena.evolving.results import RunSnapshot

    with watching() as progress:
        again = options.call(evoarena.repeat, locals(), progress=progress)
    print_ending(again, as_json)
    original = RunSnapshot(run).run
    if original and original.digest == again.digest:
        return say(f"It has the digest of {run}, so every genome and every match was the same.")
    say(f"Its digest differs from that of {run}. The manual's page on runs lists what can cause that.")
    raise Exit(FOUND_PROBLEMS)


def reproduce(
    out: Annotated[
        Path | None, Option(help="A new folder, or one to go on in.", show_default="runs/reproduction")
    ] = None,
    quick: Annotated[bool, Option("--quick", help="Three seeds, and a tenth of the generations.")] = False,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Run every experiment of both papers, and test their claims. It takes hours."""
    from evoarena.cli.progress import watching
    from evoarena.papers.verdicts import figure

    with watching() as progress:
        done = options.call(evoarena.reproduce, locals(), progress=progress)
    data = vars(done) | {"run": done.folder}
    del data["folder"]
    lines = [
        f"{one.claim}: {one.verdict}.\n    {one.measure}: {figure(one.ours)}; it holds if {one.holds_if}."
        for one in done.claims
    ]
    answer(as_json, data, "\n".join([*lines, "", done.summary, f"Report: {done.report}"]))


def report(
    runs: Annotated[list[Path], Argument(help="Folders of runs or sweeps, finished or not.")],
    out: Annotated[
        Path | None,
        Option(metavar="FILE.html", help="The page.", show_default="report.html, in a lone folder"),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write a page on a run, or on several side by side, with its plots and history as files."""
    made = evoarena.report(runs, out=out)
    answer(as_json, made, f"Report: {made.report}\nPlots and history: {made.files[0].parent}")


def init(
    file: Annotated[Path, Argument(help="The file to write.")] = Path("experiment.toml"),
    preset: Annotated[
        str | None,
        Option(
            help=f"What to start from: {_PRESETS}.",
            autocompletion=completion.presets,
            show_default="deathmatch; for a defender, ctf",
        ),
    ] = None,
    map: _MapChange = None,
    rules: options.Rules = None,
    style: Annotated[
        str | None,
        Option(
            help="Write a fitness for a cautious, aggressive or defender bot.",
            autocompletion=completion.styles,
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write a commented experiment file to edit."""
    from evoarena.evolving.template import write_experiment

    write_experiment(file, preset, map, style, rules)
    answer(as_json, {"file": str(file)}, f"Wrote {file}. Edit it, then run: {command_line('evolve', file)}")
