"""`native` at capture the flag, and what the styles of `init` change."""

from tables import difference, estimate, heading, means, parser_for, row, runs_of, score_text

import evoarena
from evoarena.evolving.experiment import load_experiment
from evoarena.evolving.template import DEFENDED_MAP, STYLES

REAL_MAP = "openarena:oa_ctf4ish"


def native(options):
    heading("Map", "Team size", "Score of `native` against `flag-runner`")
    for name, size in (("joust", 1), ("ramparts", 1), ("ramparts", 3), (REAL_MAP, 1), (REAL_MAP, 3)):
        found = evoarena.compare(
            "native", "flag-runner", map=name, mode="ctf", team_size=size, matches=200, seconds=300
        )
        row(name, size, score_text(found))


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
    parts = {part.__name__: part for part in (native, styles)}
    options = parser_for(__doc__, parts, "trees").parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
