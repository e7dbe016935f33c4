"""The experiments of Mora et al. beside random search, the `team` preset, and the worth of communication.

The runs are kept as sweeps under `--out`, so the command goes on where it was stopped.
"""

import functools

import numpy as np
from tables import difference, estimate, heading, parser_for, row, runs_of, score_text, scores

import evoarena
from evoarena.bots.bot import Bot
from evoarena.bots.native import NativeBrain
from evoarena.store import RunStore

PAPER = {
    "cr-Bot, 2": {"scheme": "cr-bot"},
    "cr-Team, 2": {"scheme": "cr-team"},
    "both": {"scheme": "both"},
    "cr-Team, 4": {"scheme": "cr-team", "team_size": 4},
}
MAPS = ["duel", "openarena:oa_dm1", "openarena:oa_dm3", "openarena:aggressor"]


def ratios(runs, side=""):
    return [one.frag_ratio.ratio for run in runs for one in run.finalists if one.side == side]


@functools.cache
def training_frags(folder, side=""):
    """The population's frags and its opponents', indexed [generation]."""
    with RunStore.open(folder) as store:
        sums = []
        for generation in store.generations():
            rows = [not side or genome["side"] == side for genome in generation.genomes]
            sums.append([generation.statistics[name][rows].sum() for name in ("frags", "opponent_frags")])
    return np.array(sums)


def training_ratios(runs, side="", generations=slice(None)):
    return [np.divide(*training_frags(run.folder, side)[generations].sum(axis=0)) for run in runs]


def native(options):
    heading("Map", "Score of `native` against `hunter`")
    for name in MAPS:
        found = evoarena.compare("native", "hunter", map=name, matches=1000)
        row(name, score_text(found))


def paper(options):
    heading("Experiment", "Matches each", "While learning", "Champion", "Random search", "Difference")
    for trials in options.trials:
        for title, changes in PAPER.items():
            if trials > 1 and "team_size" in changes and not options.slow:
                continue
            evolved, drawn = (
                runs_of(options, "mora-cr-team", **changes, trials=trials, method=method)
                for method in ("ga", "random")
            )
            for side in ("cr-team", "cr-bot") if title == "both" else ("",):
                ours, control = ratios(evolved, side), ratios(drawn, side)
                cells = estimate(training_ratios(evolved, side)), estimate(ours), estimate(control)
                row(f"{title}: {side}" if side else title, trials, *cells, difference(ours, control))


def schemes(options):
    """A generation of cr-Bot takes half the matches, so compare by generations and by matches."""
    heading("Matches each", "Frag ratio of", "cr-Bot", "cr-Team", "Difference")
    spans = {
        "generations 2 to 7": (slice(1, 7), slice(1, 7)),
        "the same matches: generations 3 to 14, and 2 to 7": (slice(2, 14), slice(1, 7)),
        "the last 5 generations": (slice(-5, None), slice(-5, None)),
    }
    for trials in options.trials:
        both = [
            runs_of(options, "mora-cr-team", scheme=scheme, trials=trials, method="ga")
            for scheme in ("cr-bot", "cr-team")
        ]
        found = {
            title: [training_ratios(runs, "", span) for runs, span in zip(both, pair, strict=True)]
            for title, pair in spans.items()
        }
        for title, (bot, team) in (found | {"the champion": list(map(ratios, both))}).items():
            row(trials, title, estimate(bot), estimate(team), difference(bot, team))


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
    parts = {part.__name__: part for part in (native, paper, schemes, team, communication)}
    parser = parser_for(__doc__, parts, "teams")
    parser.add_argument("--trials", type=int, nargs="+", default=[1, 3], help="matches for each chromosome")
    parser.add_argument("--slow", action="store_true", help="give teams of four the further matches too")
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
