"""The strength of `native`, the `team` preset beside random search, and the worth of communication.

The runs are kept as sweeps under `--out`, so the command goes on where it was stopped.
"""

from tables import difference, estimate, heading, parser_for, row, runs_of, score_text, scores

import evoarena
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.native import NativeBrain

MAPS = ["duel", "openarena:oa_dm1", "openarena:oa_dm3", "openarena:aggressor"]
TEAM_MAPS = {"foundry": 2, "citadel": 4, "openarena:oa_dm4": 2, "openarena:oa_dm5": 3, "openarena:kaos2": 4}


def ratios(runs):
    return [run.frag_ratio.ratio for run in runs]


def native(options):
    heading("Map", "Score of `native` against `hunter`")
    for name in MAPS:
        found = evoarena.compare("native", "hunter", map=name, matches=1000)
        row(name, score_text(found))


def team(options):
    heading("`team`", "Frag ratio", "Lowest", "Score", "Lowest", "Frag ratio less the preset's")
    variants = {
        "As it is": {},
        "Random search": {"method": "random"},
    }
    for title, changes in variants.items():
        runs = runs_of(options, "team", **changes)
        found, shares = ratios(runs), scores(runs)
        gain = difference(found, ratios(runs_of(options, "team"))) if changes else ""
        row(title, estimate(found), f"{min(found):.3f}", estimate(shares), f"{min(shares):.3f}", gain)


def communication(options):
    """Without any evolution. Each team meets its own silent twin."""
    talker = evoarena.parse_bot(f"{evoarena.load_bot('veteran').brain_text}\ntalk to its mates")
    pairs = (talker, "veteran"), (Bot("talker", NativeBrain(report_delay=0.5)), "native")
    heading("Map", "Team size", "`veteran`", "`native`")
    for name, size in TEAM_MAPS.items():
        found = (
            evoarena.compare(*pair, map=name, mode="team", team_size=size, matches=1000) for pair in pairs
        )
        row(name, size, *map(score_text, found))


def evolved_talk(options):
    """Each champion against a team of the same list, without its rules that talk."""
    changes = {
        "map": "foundry",
        "mode": "team",
        "team_size": 2,
        "functions": ["rules", "radio"],
        "generations": 15,
    }
    shares = []
    for run in runs_of(options, "deathmatch", **changes):
        lines = run.champion.brain_text.splitlines()
        silent = evoarena.parse_bot("\n".join(line for line in lines if "talk to its mates" not in line))
        shares.append(evoarena.compare(run.folder, silent).score)
    heading("Score against its silent twin", "Lowest")
    row(estimate(shares), f"{min(shares):.3f}")


def main() -> None:
    parts = {part.__name__: part for part in (native, team, communication, evolved_talk)}
    options = parser_for(__doc__, parts, "teams").parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
