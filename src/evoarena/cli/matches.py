"""`play`, `compare`, `rank` and `bench`."""

import textwrap
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import evoarena
from evoarena.cli import completion, options
from evoarena.cli.output import answer, say, table
from evoarena.common.wording import conditions_text, score_text

if TYPE_CHECKING:
    from evoarena.contests.conditions import PlayedUnder
    from evoarena.contests.playing import Played

MatchMode = Annotated[
    str | None,
    Option(
        help="deathmatch, team or ctf.",
        autocompletion=completion.modes,
        show_default="the first champion's, or deathmatch",
    ),
]
_TeamSize = Annotated[
    int | None,
    Option(help="Copies of each bot, in the modes team and ctf.", show_default="the first champion's, or 1"),
]


def played_under(result: "PlayedUnder") -> str:
    return f"The matches were {conditions_text(result.map, result.rules, result.mode)}."


def play(
    bots: options.Bots,
    map: options.HomeMap = None,
    rules: options.HomeRules = None,
    mode: MatchMode = None,
    teams: Annotated[int | None, Option(help="2 to 4, in team mode.", show_default="2")] = None,
    seconds: options.Seconds = 90,
    matches: options.Matches = 1,
    seed: options.Seed = 1,
    strafe: options.Strafe = True,
    why: Annotated[
        bool, Option("--why", help="List the native bots' changes of state in the first match, with reasons.")
    ] = False,
    replay: Annotated[
        str | None, Option(metavar="FILE.html", help="Write the first match as a page to watch in 3D.")
    ] = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Play bots against each other. In team modes, they are cut in order into equal teams."""
    played = options.call(evoarena.play, locals())
    answer(as_json, played, _match_text(played, played.mode == "ctf", why))


def _match_text(played: "Played", has_flags: bool, why: bool) -> str:
    heading = ["bot", "team", *(["captures"] if has_flags else []), "score", "frags", "deaths", "suicides"]
    rows = [
        (
            f"{seat} {p.bot}" if why else p.bot,
            p.team + 1,
            *([p.captures] if has_flags else []),
            p.score,
            p.frags,
            p.deaths,
            p.suicides,
            p.deaths_by_map,
            p.damage_dealt,
            f"{p.stuck_seconds:.1f}",
        )
        for seat, p in enumerate(played.players, start=1)
    ]
    changes = [
        f"{change.seconds:6.1f} s  player {change.player + 1:<2}  {change.state:12}  {change.reason}"
        for change in played.state_changes
    ]
    lines = [
        *([*(changes or ["Only native bots have states."]), ""] if why else []),
        table([*heading, "by map", "damage", "stuck s"], rows),
        "",
        _counts("Kills", played.kills_by_weapon),
        _counts("Pickups", played.pickups),
        played_under(played),
        f"{played.game_seconds:,.0f} game-seconds took {played.cpu_seconds:.2f} CPU-seconds.",
        *([f"Replay: {played.replay}"] if played.replay else []),
    ]
    return "\n".join(lines)


def _counts(title: str, counts: dict[str, int]) -> str:
    ranked = sorted(counts.items(), key=lambda pair: -pair[1])
    listed = ", ".join(f"{name}={count}" for name, count in ranked) or "none"
    return textwrap.fill(f"{title}: {listed}", 80, subsequent_indent="  ").replace("=", " ")


def compare(
    first: Annotated[str, Argument(metavar="A", help=options.BOT_HELP, autocompletion=completion.bots)],
    second: Annotated[str, Argument(metavar="B", help=options.BOT_HELP, autocompletion=completion.bots)],
    map: options.HomeMap = None,
    rules: options.HomeRules = None,
    mode: MatchMode = None,
    team_size: _TeamSize = None,
    seconds: options.Seconds = 90,
    matches: options.Matches = 400,
    seed: options.Seed = 1,
    strafe: options.Strafe = True,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Measure A's share of wins against B, with the sides swapped in pairs."""
    result = options.call(evoarena.compare, locals())
    stronger = first if result.low > 0.5 else second if result.high < 0.5 else None
    lines = [
        f"{first} against {second}: {score_text(result.score, result.low, result.high)}.",
        f"{result.wins} wins, {result.draws} draws and {result.losses} losses in {result.matches} matches.",
        f"{stronger} is stronger." if stronger else "These matches do not tell them apart.",
        played_under(result),
    ]
    answer(as_json, result, "\n".join(lines))


def rank(
    bots: options.Bots,
    map: options.HomeMap = None,
    rules: options.HomeRules = None,
    mode: MatchMode = None,
    team_size: _TeamSize = None,
    seconds: options.Seconds = 90,
    matches: Annotated[int, Option(help="How many matches each pair plays.")] = 100,
    seed: options.Seed = 1,
    strafe: options.Strafe = True,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Rate bots by a tournament in which each plays every other."""
    result = options.call(evoarena.rank, locals())
    rows = [
        [
            f"{place} {one.bot}",
            f"{one.rating:.1f}",
            f"{one.sigma:.1f}",
            f"{one.score:.3f}",
            *(f"{other.score:.2f}" if other else "-" for other in one.against),
        ]
        for place, one in enumerate(result.ranking, start=1)
    ]
    heading = ["bot", "rating", "sigma", "score", *(f"v {place + 1}" for place in range(len(rows)))]
    meaning = f"A score is a share of wins, a draw being half. Each pair played {result.matches} matches."
    answer(as_json, result, f"{table(heading, rows)}\n\n{meaning}\n{played_under(result)}")


def bench(
    rounds: Annotated[int, Option(help="How often to time everything; the median counts.")] = 7,
    bot: Annotated[str, Option(help="The bot that plays in the simulator.")] = "native",
    as_json: options.Json = False,
) -> None:
    """Time matches in the simulator, and in the real OpenArena server and ViZDoom if they are installed."""
    from evoarena.contests import bench as timing

    result = timing.bench(rounds, lambda done: say(f"round {done}/{rounds}"), bot)
    peers = (
        ("OpenArena's server, 2 bots", result.server_speed, result.speed, result.ratio),
        (
            f"OpenArena's server, {timing.CROWD} bots",
            result.crowd_server_speed,
            result.crowd_speed,
            result.crowd_ratio,
        ),
        ("ViZDoom, which also draws pixels", result.vizdoom_speed, result.speed, result.vizdoom_ratio),
    )
    rows = [
        (name, f"{theirs:,.0f}", f"{ours:,.0f}", f"{ratio:.0f}")
        for name, theirs, ours, ratio in peers
        if ratio
    ]
    lines = [
        f"In a CPU-second, evoarena plays {result.speed:,.0f} game-seconds with 2 {bot} bots on "
        f"{result.map}, and {result.crowd_speed:,.0f} with {timing.CROWD}.",
        *(["", table(("Beside", "it plays", "evoarena", "ratio"), rows)] if rows else []),
        "",
        f"Two threads play {result.two_threads:.2f} times as fast as one.",
        *result.note.splitlines(),
    ]
    answer(as_json, result, "\n".join(lines))
