"""Capture the flag: `native`, the `ctf` preset alone and in a team; and styles, and maps never trained on."""

import numpy as np
from tables import difference, estimate, heading, means, parser_for, row, runs_of, score_text, scores

import evoarena
from evoarena.evolving.experiment import load_experiment
from evoarena.evolving.template import DEFENDED_MAP, STYLES

REAL_MAP = "openarena:oa_ctf4ish"
TRAINING_MAPS = ["foundry", "openarena:oa_dm1"]
UNSEEN_MAPS = ["openarena:oa_dm3", "openarena:oa_dm4", "openarena:aggressor", "openarena:kaos2"]


def beating(strengths):
    return f"{sum(one.low > 0.5 for one in strengths)} of {len(strengths)}"


def native(options):
    heading("Map", "Team size", "Score of `native` against `flag-runner`")
    for name, size in (("joust", 1), ("ramparts", 1), ("ramparts", 3), (REAL_MAP, 1), (REAL_MAP, 3)):
        found = evoarena.compare(
            "native", "flag-runner", map=name, mode="ctf", team_size=size, matches=200, seconds=300
        )
        row(name, size, score_text(found))


def joust(options):
    runs = runs_of(options, "ctf")
    heading("Against", "Score", "Lowest", "Runs that win")
    for name in ("flag-runner", "native"):
        strengths = [run.finalists[0].yardsticks[name] for run in runs]
        found = [one.score for one in strengths]
        row(f"`{name}`", estimate(found), f"{min(found):.3f}", beating(strengths))
    print(f"\nNodes: {sorted(run.champion.nodes for run in runs)}")


def team(options):
    runs = runs_of(options, "ctf", map=REAL_MAP, team_size=3, yardsticks=[])
    heading("Score", "Lowest", "Runs that win", "Captures", "Lowest", "Captures against")
    ours, theirs = (3 * np.array(means(runs, name)) for name in ("captures", "captures_against"))
    cells = estimate(scores(runs)), f"{min(scores(runs)):.3f}", beating([run.strength for run in runs])
    row(*cells, estimate(ours.tolist(), 2), f"{min(ours):.2f}", estimate(theirs.tolist(), 2))


def unseen(options):
    short = {"generations": 15, "trials": 3, "matches": 12, "test_matches": 800}
    runs = runs_of(options, "deathmatch", more_maps=TRAINING_MAPS, test_maps=UNSEEN_MAPS, **short)
    heading("Map", "Score", "Lowest", "Runs that win")
    for index, name in enumerate(UNSEEN_MAPS):
        strengths = [run.finalists[0].parts[index].strength for run in runs]
        found = [one.score for one in strengths]
        row(name, estimate(found), f"{min(found):.3f}", beating(strengths))
    row("All", estimate(scores(runs)), f"{min(scores(runs)):.3f}", beating([run.strength for run in runs]))


def styles(options):
    short = {"population": 50, "generations": 15, "candidates": 8, "matches": 8, "test_matches": 200}
    short |= {"pruning_matches": 0, "yardsticks": []}
    shows = {
        "cautious": ("deathmatch", "foundry", "deaths", "damage_taken"),
        "aggressive": ("deathmatch", "foundry", "frags", "deaths", "item_pickups"),
        "defender": ("ctf", DEFENDED_MAP, "guarding_seconds", "captures_against"),
    }
    heading("Style", "In a match", "Without", "With", "Difference")
    for style, (preset, name, *statistics) in shows.items():
        fitness = f"{load_experiment(preset, {}).settings.fitness} {STYLES[style]}"
        plain, styled = (
            runs_of(options, preset, map=name, **short, **more) for more in ({}, {"fitness": fitness})
        )
        for statistic in (*statistics, "win"):
            before, after = means(plain, statistic), means(styled, statistic)
            row(
                f"`{style}`",
                f"`{statistic}`",
                estimate(before, 2),
                estimate(after, 2),
                difference(after, before, 2),
            )


def main() -> None:
    parts = {part.__name__: part for part in (native, joust, team, unseen, styles)}
    options = parser_for(__doc__, parts, "trees").parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
