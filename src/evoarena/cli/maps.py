"""`map list`, `map check` and `map names`."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from evoarena.cli import options
from evoarena.cli.output import FOUND_PROBLEMS, answer, table
from evoarena.common.wording import place_text

if TYPE_CHECKING:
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
    as_json: options.Json = False,
) -> None:
    """Say what bots can reach on a map, and what is wrong with it. Exits with 1 on an error."""
    from evoarena.playtesting.map_check import check_map

    found = check_map(map, rules=rules, mode=mode, plan=plan)
    lines = [
        f"{found.map} under the {found.rules} rules: {found.spawns} spawn points; "
        f"bots reach {found.reachable_items} of {found.items} items."
    ]
    for number, problem in enumerate(found.problems, start=1):
        place = place_text(problem.position)
        line = f", line {problem.line}" if problem.line else ""
        lines.append(f"{number}. {problem.severity} at {place}{line}: {problem.message} [{problem.kind}]")
    lines += [f"Accepted and not shown: {found.accepted}."] if found.accepted else []
    data = vars(found) | left_out_data(found.left_out, found.problems)
    answer(as_json, data, "\n".join(lines if found.problems else [*lines, "No problems found."]))
    if any(problem.severity == "error" for problem in found.problems):
        raise typer.Exit(FOUND_PROBLEMS)


def left_out_data(left_out: list["LeftOut"], problems: list["Problem"]) -> dict[str, Any]:
    """The JSON of what is left out and of the problems, which do not repeat it."""
    return {
        "left_out": [{"class": one.classname, "count": one.count} for one in left_out],
        "problems": [{key: x for key, x in vars(one).items() if key != "left_out"} for one in problems],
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
