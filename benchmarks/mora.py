"""The team experiment of Mora et al. on OpenArena's own bots, in the real game, beside random search."""

from tables import heading, parser_for, row, runs_of

from evoarena.common.statistics import mean_of
from evoarena.papers.measures import champion_ratio, learning_ratio
from evoarena.papers.verdicts import figure

MEASURES = {
    "Frag ratio while learning": learning_ratio,
    "In the last five generations": lambda run: learning_ratio(run, span=(22 / 27, 1)),
    "Of the champion": champion_ratio,
}


def main():
    options = parser_for(__doc__, {}, "mora").parse_args()
    heading("Scheme", "Search", *MEASURES)
    for method in ("ga", "random"):
        for scheme in ("cr-team", "cr-bot"):
            runs = runs_of(options, "mora-openarena", scheme=scheme, method=method)
            row(scheme, method, *(figure(mean_of(list(map(one, runs)))) for one in MEASURES.values()))


if __name__ == "__main__":
    main()
