"""`playtest`, `repair` and `tune-rules`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import evoarena
from evoarena.cli import options
from evoarena.cli.maps import left_out_data
from evoarena.cli.output import FOUND_PROBLEMS, UNDECIDED, answer, table
from evoarena.common.errors import InputError
from evoarena.common.wording import command_line, place_text

if TYPE_CHECKING:
    from evoarena.playtesting.expectations import Check
    from evoarena.playtesting.repairing.results import Repairs
    from evoarena.playtesting.results import Playtest

_Players = Annotated[int | None, Option(help="In each match.", show_default="2; in teams, 4")]
_Minutes = Annotated[float, Option(help="For how long to play, by the clock.")]
_Hours = Annotated[float | None, Option(help="Play this much instead, for a result that repeats exactly.")]
_Aim = Annotated[float, Option(help="The middle player's accuracy, from 0 to 1.")]
_MOST_PROBLEMS = 12  # in the terminal; the report has all


def playtest(
    map: options.MapArgument,
    rules: options.Rules = None,
    mode: options.Mode = "deathmatch",
    players: _Players = None,
    minutes: _Minutes = 2.5,
    game_hours: _Hours = None,
    aim: _Aim = 0.5,
    evolve: Annotated[bool, Option(help="Without it, only human plays, and no exploits are sought.")] = True,
    expect: Annotated[
        Path | None,
        Option(help="A TOML file of expectations. Exits with 1 if one fails, and 3 if undecided."),
    ] = None,
    junit: Annotated[
        Path | None, Option(metavar="FILE.xml", help="Write their verdicts as JUnit XML.")
    ] = None,
    before: Annotated[
        str | None, Option(help="Compare with an earlier map, or with its playtest's folder.")
    ] = None,
    before_rules: Annotated[str | None, Option(help="Compare with earlier rules.")] = None,
    out: Annotated[Path | None, Option(help="A new or empty folder.", show_default="under runs/")] = None,
    seed: options.Seed = 1,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Say how a map plays, and evolve players to find what is wrong with it."""
    from evoarena.cli.progress import watching_playtest

    with watching_playtest() as progress:
        result = options.call(evoarena.playtest, locals(), progress=progress)
    end_playtest(result, as_json)


def end_playtest(result: "Playtest", as_json: bool) -> None:
    data = vars(result) | left_out_data(result.left_out, result.problems)
    data["run"] = data.pop("folder")
    answer(as_json, data, "\n\n".join(filter(None, _paragraphs(result))))
    _exit_on(result.checks, result.is_playable)


def _paragraphs(result: "Playtest") -> Iterator[str]:
    from evoarena.playtesting.results import at_place
    from evoarena.playtesting.wording import (
        LEFT_OUT,
        change_text,
        fate_text,
        headline,
        left_out_lines,
        where_text,
    )

    problems = [f"  At {place_text(one.position)}: {one.message}" for one in result.problems]
    left_out = "\n  ".join([LEFT_OUT, *left_out_lines(result.left_out)]) if result.left_out else ""
    if not result.is_playable:
        yield from (left_out, "\n".join([f"Bots cannot play {result.map}. Mend these first:", *problems]))
        return
    yield from (headline(result), left_out)
    yield "\n".join(["Most worth knowing:", *(f"- {one}" for one in result.highlights)]) * bool(
        result.highlights
    )
    for number, one in enumerate(result.findings, start=1):
        lines = (
            f"{number}. {one.message} [{one.kind}]",
            f"{where_text(one)} {one.evidence}",
            one.cause,
            f"Watch {one.replay}",
        )
        yield "\n   ".join(lines)
    if result.undecided:
        doubts = (f"{one.kind}, {at_place(one.place)}" for one in result.undecided)
        yield "\n  ".join(
            ["Too close to tell, the likeliest first. A longer playtest may settle these:", *doubts]
        )
    if problems:
        more = [f"  and {left} more, in the report."] if (left := len(problems) - _MOST_PROBLEMS) > 0 else []
        yield "\n".join(["Bots played on despite these problems:", *problems[:_MOST_PROBLEMS], *more])
    if result.changes:
        moved = [change_text(one) for one in result.changes if one.is_clear]
        fates = [fate_text(one) for one in result.earlier]
        yield "\n  ".join(
            ["Since the version before:", *fates, *(moved or ["No measure moved beyond noise."])]
        )
    yield _checks_text("Expectations:", result.checks)
    yield (
        f"Report: {result.report}"
        + f"\nTo search for a repair: {command_line('repair', str(result.folder))}" * bool(result.findings)
    )


def repair(
    playtest: Annotated[Path, Argument(help="The folder of a playtest.")],
    out: Annotated[
        Path | None, Option(help="The repaired map, which is a new file.", show_default="NAME-repaired, here")
    ] = None,
    pin: Annotated[
        list[str] | None,
        Option(metavar="PLACE", help="A place, or a kind such as spawn, that must stay. Repeatable."),
    ] = None,
    map: Annotated[str | None, Option(help="Where the playtest's map is, if it has moved.")] = None,
    minutes: _Minutes = 3,
    game_hours: _Hours = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Find and test small edits that rid a map of a playtest's findings. Exits with 1 if any is left."""
    from evoarena.cli.progress import watching_playtest

    with watching_playtest() as progress:
        result = options.call(evoarena.repair, locals(), pin=pin or (), progress=progress)
    end_repair(result, as_json)


def end_repair(result: "Repairs", as_json: bool) -> None:
    from evoarena.playtesting.results import at_place

    parts = [result.headline]
    for one in result.repairs:
        parts.append(f"Repaired: {one.kind}, {at_place(one.place)}.\n  {one.change}\n  {one.sizes}")
    for one in result.unrepaired:
        nearest = f"\n  The nearest try: {one.change}" * bool(one.change)
        parts.append(f"Not repaired: {one.kind}, {at_place(one.place)}. {one.reason}{nearest}\n  {one.sizes}")
    data = dict(vars(result))
    data["run"] = data.pop("folder")
    answer(as_json, data, "\n\n".join(parts + [f"Report: {result.report}"] * bool(result.report)))
    if result.unrepaired:
        raise typer.Exit(FOUND_PROBLEMS)


def tune_rules(
    map: options.MapArgument,
    want: Annotated[
        list[str], Option(metavar="MEASURE=RANGE", help='As in "kills.each=under 35%". Repeatable.')
    ],
    vary: Annotated[
        list[str], Option(metavar="KEY=LOW..HIGH", help="As in weapons.railgun.damage=50..100. Repeatable.")
    ],
    out: Annotated[Path, Option(help="The rule file to write.")] = Path("tuned.toml"),
    rules: options.Rules = None,
    mode: options.Mode = "deathmatch",
    players: _Players = None,
    minutes: _Minutes = 1,
    game_hours: _Hours = None,
    aim: _Aim = 0.5,
    seed: options.Seed = 1,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Search for rule values under which a map plays as you want. Exits with 1 if none were found."""
    from evoarena.cli.progress import watching_playtest

    aims = {key: text.strip("\"' ") for key, _, text in (one.partition("=") for one in want)}
    ranges = dict(_range(one) for one in vary)
    with watching_playtest() as progress:
        tuned = options.call(evoarena.tune_rules, locals(), want=aims, vary=ranges, progress=progress)
    values = table(("value", "was", "is"), ([key, *pair] for key, pair in tuned.values.items()))
    parts = values, _checks_text("Before:", tuned.before), _checks_text("After:", tuned.checks)
    is_missed = any(one.verdict == "failed" for one in tuned.checks)
    advice = ["No values were found that meet your aims. Widen the ranges, or vary others."] * is_missed
    answer(as_json, tuned, "\n\n".join([*parts, *advice, f"Rules: {tuned.rules}"]))
    _exit_on(tuned.checks)


def _range(assignment: str) -> tuple[str, tuple[float, float]]:
    key, _, ends = assignment.partition("=")
    try:
        low, high = map(float, ends.split(".."))
    except ValueError:
        remedy = "Write it like --vary weapons.railgun.damage=50..100."
        raise InputError(f"--vary {assignment}: has no range. {remedy}") from None
    return key.strip(), (low, high)


def _checks_text(title: str, checks: Sequence["Check"]) -> str:
    from evoarena.playtesting.wording import VERDICTS

    lines = [f"{one.expectation}: {VERDICTS[one.verdict]}. {one.message}" for one in checks]
    return "\n  ".join([title, *lines]) if lines else ""


def _exit_on(checks: Sequence["Check"], is_playable: bool = True) -> None:
    verdicts = {one.verdict for one in checks}
    if "failed" in verdicts or not is_playable:
        raise typer.Exit(FOUND_PROBLEMS)
    if "undecided" in verdicts:
        raise typer.Exit(UNDECIDED)
