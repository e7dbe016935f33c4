"""`map list`, `map check` and `map names`."""

import json
import logging
import textwrap
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evoarena.cli import options
from evoarena.cli.output import FOUND_PROBLEMS, answer, printable, say, table
from evoarena.common.errors import InputError
from evoarena.common.wording import counted, place_text

if TYPE_CHECKING:
    from evoarena.playtesting.map_check import MapCheck
    from evoarena.sim.maps.level import LeftOut, Problem


def list_maps(as_json: options.Json = False) -> None:
    """List the bundled maps, and those of an installed OpenArena."""
    from evoarena.sim.maps import bundled_maps, installed_maps
    from evoarena.sim.maps.installed import HOW_TO_INSTALL

    bundled, installed = bundled_maps(), installed_maps()
    lines = ["Bundled:", *(f"  {name:10}{description}" for name, description in bundled.items()), ""]
    if installed:
        names = textwrap.fill("  ".join(installed), 80, initial_indent="  ", subsequent_indent="  ")
        lines += ["From OpenArena, as openarena:NAME:", names]
    else:
        lines += [textwrap.fill(f"OpenArena was not found. {HOW_TO_INSTALL}", 80)]
    answer(as_json, {"maps": [*bundled, *(f"openarena:{name}" for name in installed)]}, "\n".join(lines))


def check(
    map: options.MapArgument,
    rules: options.Rules = None,
    mode: options.Mode = "deathmatch",
    plan: Annotated[
        Path | None,
        typer.Option(help="Draw the floors, the graph and the problems in this .png or .svg file."),
    ] = None,
    points: Annotated[
        Path | None,
        typer.Option(help="Write the way to each problem in this .lin or .pts file, for a map editor."),
    ] = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Check again whenever the map is saved, until Ctrl-C.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Say what bots can reach on a map, and what is wrong with it. Exits with 1 on an error."""
    from evoarena.playtesting.map_check import check_map

    if watch:
        _watch(map, rules, mode, plan, points, as_json)
    found = check_map(map, rules=rules, mode=mode, plan=plan, points=points)
    answer(as_json, _check_data(found), _check_text(found))
    if any(problem.severity == "error" for problem in found.problems):
        raise typer.Exit(FOUND_PROBLEMS)


def _watch(
    map: str, rules: str | None, mode: str, plan: Path | None, points: Path | None, as_json: bool
) -> None:
    from evoarena.playtesting.map_check import check_map
    from evoarena.playtesting.watching import saves, watched_file

    file = watched_file(map)
    if points is None and file.suffix.lower() == ".map":
        points = file.with_name(f"{file.stem}-problems.lin")
    say(f"Watching {file}. Ctrl-C ends this." + (f" The point file is {points}." if points else ""))
    logging.getLogger("evoarena.sim.navigation.baking").disabled = True  # it would speak at every save
    for _ in saves(file, rules):
        try:
            found = check_map(map, rules=rules, mode=mode, plan=plan, points=points)
            data, text = _check_data(found), _check_text(found)
        except InputError as error:
            data, text = {"error": str(error)}, f"Error: {error}"
        print(
            json.dumps(data) if as_json else printable(f"\n[{time.strftime('%H:%M:%S')}] {text}"), flush=True
        )


def _check_data(found: "MapCheck") -> dict[str, Any]:
    return vars(found) | left_out_data(found.left_out, found.problems)


def _check_text(found: "MapCheck") -> str:
    dialect = f", in the {found.dialect} dialect," if found.dialect else ""
    lines = [
        f"{found.map}{dialect} under the {found.rules} rules: {counted(found.spawns, 'spawn point')}; "
        f"bots reach {found.reachable_items} of {found.items} items."
    ]
    for number, problem in enumerate(found.problems, start=1):
        place = place_text(problem.position)
        line = f", line {problem.line}" if problem.line else ""
        lines.append(f"{number}. {problem.severity} at {place}{line}: {problem.message} [{problem.kind}]")
    lines += [f"Accepted and not shown: {found.accepted}."] if found.accepted else []
    return "\n".join(lines if found.problems else [*lines, "No problems found."])


def left_out_data(left_out: list["LeftOut"], problems: list["Problem"]) -> dict[str, Any]:
    """The JSON of what is left out and of the problems, which do not repeat it."""
    return {
        "left_out": [{"class": one.classname, "count": one.count} for one in left_out],
        "problems": [
            {key: x for key, x in vars(one).items() if key not in ("left_out", "subject")} for one in problems
        ],
    }


def names(
    map: options.MapArgument,
    rules: options.Rules = None,
    mode: options.Mode = "deathmatch",
    as_json: options.Json = False,
) -> None:
    """List the names by which a tree can refer to a map's items and places."""
    from evoarena.contests.maps import map_names

    found = map_names(map, rules, mode)
    rows = ([name, *(f"{x:.0f}" for x in position)] for name, position in found.items())
    answer(as_json, {"names": found}, table(("name", "x", "y", "z"), rows))
