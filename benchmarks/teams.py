"""The strength of `native`, the `team` preset beside random search, and the worth of communication.

The runs are kept as sweeps under `--out`, so the command goes on where it was stopped.
"""

from tables import difference, estimate, heading, parser_for, row, runs_of, score_text, scores

import evoarena
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.native import NativeBrain

MAPS = ["duel", "openarena:oa_dm1", "openarena:oa_dm3", "openarena:aggressor"]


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
        "With communication": {"communication": True},
    }
    for title, changes in variants.items():
        runs = runs_of(options, "team", **changes)
        found, shares = ratios(runs), scores(runs)
        gain = difference(found, ratios(runs_of(options, "team"))) if changes else ""
        row(title, estimate(found), f"{min(found):.3f}", estimate(shares), f"{min(shares):.3f}", gain)


def communication(options):
    """Without any evolution."""
    heading("Map", "Team size", "Delay", "Score against silent `native`")
    for name, size, delay in (("foundry", 2, 0.5), ("foundry", 2, 3), ("citadel", 4, 0.5)):
        talker = Bot("talker", NativeBrain(report_delay=delay))
        found = evoarena.compare(talker, "native", map=name, mode="team", team_size=size, matches=3000)
        row(name, size, f"{delay:g} s", score_text(found))


def main() -> None:
    parts = {part.__name__: part for part in (native, team, communication)}
    options = parser_for(__doc__, parts, "teams").parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
