"""The thesis's dodging runs, the `dodge` preset, and dodgers in whole matches."""

from pathlib import Path

import numpy as np
from tables import difference, estimate, heading, means, parser_for, row, runs_of, scores

import evoarena

THESIS = [f"kadlec-dodge-{number}" for number in range(1, 6)]
ROCKETEER = str(Path(__file__).with_name("rocketeer.bot").absolute())
TREE = str(Path(__file__).with_name("kadlec.bot").absolute())


def corridor(options):
    groups = {f"`{preset}`": runs_of(options, preset) for preset in [*THESIS, "dodge"]}
    groups["Random search, as `dodge`"] = runs_of(options, "dodge", method="random")
    heading("", "Reaches the goal", "Damage", "Best run", "Hidden neurons")
    for name in ("straight", "sidestep"):
        found = [run.baselines[name] for run in groups["`dodge`"]]
        row(
            name, estimate([one["win"] for one in found]), estimate([one["damage_taken"] for one in found], 1)
        )
    for title, runs in groups.items():
        best = min(runs, key=lambda run: run.statistics["damage_taken"] - 100 * run.strength.score)
        hidden = np.median([run.champion.dodger.hidden for run in runs])
        cells = estimate(scores(runs)), estimate(means(runs, "damage_taken"), 1)
        row(title, *cells, f"{best.strength.score:.2f}, {best.statistics['damage_taken']:.0f}", f"{hidden:g}")


def personality(options):
    cautious = runs_of(options, "dodge", fitness="4 * progress + pace + 4 * health_left * progress")
    rushing = runs_of(options, "dodge", fitness="4 * progress + 4 * pace + health_left * progress / 4")
    heading("", "Cautious", "Rushing", "Difference")
    for name, digits in (("pace", 2), ("damage_taken", 1), ("win", 2)):
        one, other = means(cautious, name), means(rushing, name)
        row(f"`{name}`", estimate(one, digits), estimate(other, digits), difference(one, other, digits))


def against(opponent, bots, **options):
    """Each on seeds of its own."""
    return [
        evoarena.compare(bot, opponent, seed=1000 + number, matches=400, **options).score
        for number, bot in enumerate(bots)
    ]


def anywhere(options):
    lent_to(options, TREE, "openarena:oa_dm1")


def even(options):
    lent_to(options, ROCKETEER, "openarena:oa_shine")


def lent_to(options, tree, map):
    given = {"map": map, "opponent": ROCKETEER, "start_from": [tree], "tree_turns": 0}
    dodgers = {
        "None": ["none"] * options.runs,
        "`sidestep`": ["sidestep"] * options.runs,
        "From the corridor": [run.folder for run in runs_of(options, "dodge")],
        "Evolved for this tree": [
            run.folder
            for run in runs_of(options, "deathmatch-joint", **given, generations=15, pruning_matches=0)
        ],
    }
    found = {
        title: against(ROCKETEER, [f"{tree}+{one}" for one in names], map=map)
        for title, names in dodgers.items()
    }
    heading("Dodger", "Score", "Gain")
    for title, shares in found.items():
        row(title, estimate(shares), "" if title == "None" else difference(shares, found["None"]))


def joust(options):
    """Would the thesis's bots have beaten `native` if they could dodge?"""
    joint = runs_of(options, "ctf-joint", yardsticks=[])
    bots = {
        "`ctf-joint`": [run.folder for run in joint],
        "The same trees without their dodgers": [f"{run.folder}+none" for run in joint],
        "`flag-runner`": ["flag-runner"] * options.runs,
        "`flag-runner` with those dodgers": [f"flag-runner+{run.folder}" for run in joint],
    }
    heading("", "Score against `native`")
    for title, names in bots.items():
        row(title, estimate(against("native", names, map="joust", mode="ctf", seconds=120)))


def main() -> None:
    parts = {part.__name__: part for part in (corridor, personality, anywhere, even, joust)}
    options = parser_for(__doc__, parts, "dodging").parse_args()
    for name in options.parts:
        parts[name](options)


if __name__ == "__main__":
    main()
