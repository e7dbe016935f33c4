"""`connect` and `verify`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import evoarena
from evoarena.cli import completion, options
from evoarena.cli.matches import MatchMode, played_under
from evoarena.cli.output import INTERRUPTED, answer, say, table

if TYPE_CHECKING:
    from evoarena.contests.verifying import GameTotals, Verified

_RATE = 600  # seconds


def connect(
    bots: options.Bots,
    server: Annotated[str, Option(metavar="HOST:PORT", help="Only one whose owner agrees to bots.")],
    game: Annotated[
        str, Option(help="openarena; or gamebots for UT2004, which has not been tried with the real game.")
    ] = "openarena",
    seconds: Annotated[float | None, Option(help="Of game time.", show_default="until Ctrl-C")] = None,
    team: Annotated[str | None, Option(help="red or blue.", show_default="the server's choice")] = None,
    password: Annotated[str, Option(help="The server's, if it has one.", envvar="EVOARENA_PASSWORD")] = "",
    map: Annotated[str | None, Option(help="The file of the server's map, if it is not installed.")] = None,
    seed: Annotated[int, Option(help="For the bots' own chances.")] = 1,
    as_json: options.Json = False,
) -> None:
    """Join a real game's server with bots, whose names say that they are bots."""
    visit = options.call(evoarena.connect, locals())
    rows = [(one.name, one.frags, one.deaths, f"{one.game_seconds:.0f}") for one in visit.players]
    answer(as_json, visit, table(["player", "frags", "deaths", "seconds"], rows))
    if visit.interrupted:
        raise Exit(INTERRUPTED)


def verify(
    bots: Annotated[
        list[str],
        Argument(
            help=f"Each is one of the game's own, as in openarena:Beret@4; or {options.BOT_HELP}",
            autocompletion=completion.bots,
        ),
    ],
    map: Annotated[
        str | None,
        Option(
            help="openarena:name, a .bsp, or archive.pk3:name.",
            show_default="the first champion's, or openarena:oa_dm1",
        ),
    ] = None,
    mode: MatchMode = None,
    seconds: options.Seconds = 300,
    matches: Annotated[int | None, Option(help="Real matches.", show_default="one for each bot")] = None,
    seed: Annotated[int, Option(help="For the simulator. Real matches never repeat.")] = 1,
    workers: Annotated[int | None, Option(help="Servers at once.", show_default="all cores")] = None,
    as_json: options.Json = False,
) -> None:
    """Play bots on a local OpenArena server, and print the real results beside the simulator's."""
    found = options.call(
        evoarena.verify, locals(), progress=lambda done, total: say(f"real match {done}/{total}")
    )
    answer(as_json, found, "\n".join(_lines(found, has_flags=found.mode == "ctf")))


def _lines(found: "Verified", has_flags: bool) -> list[str]:
    counts, sides = (
        [*(["captures"] if has_flags else []), "frags", "deaths", "suicides"],
        (found, found.simulated),
    )
    rows = [
        [real.bot, *(" / ".join(_rate(side, seat, count) for side in sides) for count in counts)]
        for seat, real in enumerate(found.players)
    ]
    weapons = list(dict.fromkeys(name for player in found.accuracy for name in player))
    aims = [
        [
            name,
            *(
                f"{one[name].hit_rate:.0%} of {one[name].shots}" if name in one else "-"
                for one in found.accuracy
            ),
        ]
        for name in weapons
    ]
    is_replaced = [one.bot for one in found.players] != [one.bot for one in found.simulated.players]
    punctual = "" if found.on_time is None else f", with {found.on_time:.1%} of our commands on time"
    return [
        "In ten minutes, real / simulated:",
        table(["bot", *counts], rows),
        *(["In the simulator, a stand-in plays for each of the game's own bots."] if is_replaced else []),
        "",
        *([table(["real hits", *(one.bot for one in found.players)], aims), ""] if aims else []),
        *filter(None, (_lead(name, side) for name, side in zip(("Real", "Simulated"), sides, strict=True))),
        played_under(found),
        f"{found.game_seconds:,.0f} real game-seconds ran at {found.speed:.0f} times real time{punctual}.",
    ]


def _rate(side: "GameTotals", seat: int, count: str) -> str:
    return f"{getattr(side.players[seat], count) * _RATE / side.game_seconds:4.1f}"


def _lead(name: str, side: "GameTotals") -> str | None:
    if side.lead is None or not side.lead.has_interval:
        return None
    return (
        f"{name}: the first side leads by {side.lead.mean:+.1f} frags a match, "
        f"95% interval {side.lead.low:+.1f} to {side.lead.high:+.1f}, in {side.matches} matches."
    )
