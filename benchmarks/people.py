"""Fit `human` to the totals of people's matches, and measure it on maps that were left out of the fit.

Matches are too noisy to judge one candidate each. So each round plays many random candidates around the
present one, and regresses every total of every map on their traits. CMA-ES then searches those regressions.
"""

import numpy as np
import people_totals as people
from people_totals import KILLS, PICKUPS, shares
from tables import heading, parser_for, row
from threadpoolctl import threadpool_limits

import evoarena
from evoarena.search.optimisers.vectors import VectorSettings
from evoarena.search.optimisers.vectors.factory import vector_optimiser
from evoarena.search.workers import Threads
from evoarena.sim.bots.bot import Bot
from evoarena.sim.bots.human.traits import FITTED_FILE, TRAITS, HumanBrain

LOWS, HIGHS, STARTS = np.array([(one.low, one.high, one.default) for one in TRAITS.values()]).T
START = (STARTS - LOWS) / (HIGHS - LOWS)  # as genes from 0 to 1
DEVIATIONS = (0.18, 0.15, 0.12, 0.12)  # of a gene around the present one, in each round
CANDIDATES = 90  # for each map in a round, with one match each
ANCHORS = 24  # matches of the present candidate itself, by which a regression's level is set
LARGE_MAP = 15_000  # nodes, from which a map is so slow that it gets a third of these matches
FADING = 0.6  # the weight of a round's matches in the next round
RIDGES = (0.05, 1.5)  # on a slope's square; and then on its distance from the mean slope of all maps
TARGETS = np.array([0.2, 0.05, 0.15])  # of weapons, hazards and life: each error counts as a share of this
PICKUPS_ERROR = 0.4  # the same for one less the pickups' correlation, and for the distance of their shares
PRIOR = 1.0  # the cost of a gene's squared distance from the start
DAMPING = 2.0  # and of its squared step in one round, as the regressions hold only nearby
FOLDS = 6
GENERATIONS = 90
TEST_MATCHES = 48

MAPS, THEIRS, MINUTES = people.read_people()
MEASURED = np.array([one.is_measured for one in MAPS])


def bot_of(genes):
    return Bot("human", HumanBrain(tuple((LOWS + np.asarray(genes) * (HIGHS - LOWS)).round(2).tolist())))


def played(bots, first_seed):
    """For each map, the totals of one match for each bot. `bots` has a list for each map."""
    jobs = [(one, bot) for one, own in zip(MAPS, bots, strict=True) for bot in own]
    with Threads(None) as threads:
        rows = threads.map(lambda at: jobs[at][0].play(jobs[at][1], first_seed + at), range(len(jobs)))
        return [np.array([next(rows) for _ in own]) for own in bots]


def mean_totals(bots, counts, first_seed):
    """The totals of each map's bot over its count of matches, indexed [map, column]."""
    lists = [[bot] * count for bot, count in zip(bots, counts, strict=True)]
    return np.array([rows.mean(axis=0) for rows in played(lists, first_seed)])


def affordable(count):
    return [count // (3 if len(one.baked_map.navigation.graph.nodes) > LARGE_MAP else 1) for one in MAPS]


def poisson_slopes(genes, counts, weights, expected, ridge):
    """How the log of each column of counts grows with each gene, by Newton's method.

    `ridge` pulls the slopes toward the `expected` ones.
    """
    design = np.column_stack([np.ones(len(genes)), genes - np.average(genes, axis=0, weights=weights)])
    pull, usual = np.diag([1e-9, *[ridge] * genes.shape[1]]), np.pad(expected, ((0, 0), (1, 0)))
    slopes = usual.copy()
    for column in np.flatnonzero(counts.any(axis=0)):
        found, seen = slopes[column], counts[:, column]
        found[0] = np.log(np.average(seen, weights=weights))
        for _ in range(8):
            means = np.exp(design @ found)
            gradient = design.T @ (weights * (seen - means)) - pull @ (found - usual[column])
            found += np.clip(np.linalg.solve(design.T * (weights * means) @ design + pull, gradient), -1, 1)
    return slopes[:, 1:]


def slopes_in(rounds):
    """The slopes, indexed [map, column, gene], from the genes and totals of each map in each round."""
    samples = []
    for own in zip(*rounds, strict=True):
        weights = [np.full(len(genes), FADING ** (len(own) - at - 1)) for at, (genes, _) in enumerate(own)]
        samples.append((*map(np.vstack, zip(*own, strict=True)), np.concatenate(weights)))
    slopes = np.array(
        [poisson_slopes(*one, np.zeros((THEIRS.shape[1], len(START))), RIDGES[0]) for one in samples]
    )
    evidence = np.array([weights @ totals for _, totals, weights in samples])[..., None] + 1e-9
    pooled = (slopes * evidence).sum(axis=0) / evidence.sum(axis=0)
    return np.array([poisson_slopes(*one, pooled, RIDGES[1]) for one in samples])


def ranks(values):
    return values.argsort().argsort()


def loss_on(chosen):
    """The function from the totals of all maps to how badly they fit the chosen ones."""
    residuals, theirs = people.residuals_on(MAPS, chosen), THEIRS[chosen]
    wanted = ranks(residuals(THEIRS[:, PICKUPS] * MINUTES[:, None]))
    weights = shares(np.sqrt(MINUTES[chosen]).clip(max=np.sqrt(np.median(MINUTES))))  # few minutes are noisy

    def loss(totals):
        ours, found = totals[chosen], ranks(residuals(totals[:, PICKUPS] * MINUTES[:, None]))
        mix = weights @ abs(shares(ours[:, PICKUPS]) - shares(theirs[:, PICKUPS])).sum(axis=1) / 2
        pickups = 1 - np.corrcoef(found, wanted)[0, 1] + mix
        return (weights @ people.errors(ours, theirs) / TARGETS).sum() + pickups / PICKUPS_ERROR

    return loss


def improved(last, chosen, centre, level, slopes):
    """Genes near the last that fit the chosen maps better. Totals are `level` at the centre."""
    loss = loss_on(chosen)

    def cost(genes):
        straying = PRIOR * (genes - START) ** 2 + DAMPING * (genes - last) ** 2
        return loss(level * np.exp(slopes @ (genes - centre))) + straying.sum()

    settings = VectorSettings(method="cmaes", population=24, start="defaults", spread=0.08)
    search = vector_optimiser(settings, 1, tuple(last))
    for _ in range(GENERATIONS):
        search.tell(-np.array([cost(np.array(one)) for one in search.ask()]).reshape(-1, 1, 1))
    return np.array(search.favourites()[0])


def fit(options):
    """Write `fitted.toml`. Each fold is also fitted without its maps' totals, and then tested on them."""
    fold_of, rng, rounds = np.arange(len(MAPS)) % FOLDS, np.random.default_rng(1), []
    choices = [fold_of != fold for fold in range(FOLDS + 1)]  # the last has all maps
    fits = [START] * len(choices)
    for done, deviation in enumerate(DEVIATIONS):
        centre, seed = fits[-1], 100_000 * (done + 1)
        genes = [
            rng.normal(centre, deviation, (count, len(START))).clip(0, 1) for count in affordable(CANDIDATES)
        ]
        rounds.append(list(zip(genes, played([list(map(bot_of, own)) for own in genes], seed), strict=True)))
        level = mean_totals([bot_of(centre)] * len(MAPS), affordable(ANCHORS), seed + 50_000)
        print(f"Round {done + 1} starts at", *(f"{one:.3f}" for one in measures(level)), flush=True)
        slopes = slopes_in(rounds)
        fits = [improved(*one, centre, level, slopes) for one in zip(fits, choices, strict=True)]
    lines = [f"{name} = {value}" for name, value in bot_of(fits[-1]).brain.by_name.items()]
    FITTED_FILE.write_text("\n".join(["# Written by: python benchmarks/people.py fit", *lines, ""]))
    report({"Left out of the fit": [bot_of(fits[fold]) for fold in fold_of]})


def measures(totals):
    ours, theirs = (one[:, PICKUPS] * MINUTES[:, None] for one in (totals, THEIRS))
    pickups = people.residuals_on(MAPS, MEASURED).correlation(ours, theirs)
    return *people.errors(totals, THEIRS)[MEASURED].mean(axis=0), pickups


def report(rows):
    """Print the measures of each row of bots, which has one for each map, and the first row's by map."""
    found = {name: mean_totals(bots, affordable(TEST_MATCHES), 1) for name, bots in rows.items()}
    heading("Player", "Weapons", "Hazards", "Life", "Pickups")
    for name, totals in found.items():
        row(name, *(f"{one:.3f}" for one in measures(totals)))
    ours = next(iter(found.values()))
    heading("Map", "Weapons", "Deaths by the map: people", "Ours", "Life, s: people", "Ours")
    columns = [people.errors(ours, THEIRS)[:, 0], *map(people.hazard_shares, (THEIRS, ours))]
    for one, *cells in zip(MAPS, *columns, *map(people.lives, (THEIRS, ours)), strict=True):
        row(one.name, f"{cells[0]:.2f}", *(f"{x:.0%}" for x in cells[1:3]), *(f"{x:.0f}" for x in cells[3:]))
    heading("Share of kills", *people.WEAPONS)
    for name, totals in {"People": THEIRS, **found}.items():
        row(name, *(f"{one:.0%}" for one in shares(totals[MEASURED, KILLS]).mean(axis=0)))


def measure(options):
    """The bundled `human`, whose fit has seen these maps, beside `native`."""
    report({f"`{name}`": [evoarena.load_bot(name)] * len(MAPS) for name in ("human", "native")})


def main():
    parts = {"fit": fit, "measure": measure}
    options = parser_for(__doc__, parts, "people").parse_args()
    for one in MAPS:
        one.baked_map.prepare_for([])
    with threadpool_limits(1, "blas"):  # its matrices are small
        for name in options.parts:
            parts[name](options)


if __name__ == "__main__":
    main()
