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
DEVIATIONS = (0.2, 0.17, 0.15, 0.13, 0.13)  # of a gene around the present one, in each round
CANDIDATES = 120  # for each map in a round, with one match each
FADING = 0.5  # the weight of a round's matches in the next round
ANCHORS = 16  # matches of the present candidate itself, by which a regression's level is set
LONGEST_STEP = 0.25  # of a gene in a round, beyond which the regressions are not trusted
RIDGE = 0.05  # on a slope's square, against a count's log-likelihood
TARGETS = np.array([0.2, 0.05, 0.15])  # of weapons, hazards and life: each error counts as a share of this
PICKUPS_ERROR = 0.2  # the same for one less the pickups' correlation, and for the distance of their shares
PRIOR = 0.4  # the cost of a gene's squared distance from the start
GENERATIONS = 120
TEST_MATCHES = 48

MAPS, THEIRS, MINUTES = people.read_people()
MEASURED = np.array([one.is_measured for one in MAPS])


def bot_of(genes):
    return Bot("human", HumanBrain(tuple((LOWS + np.asarray(genes) * (HIGHS - LOWS)).round(2).tolist())))


def played(bots, first_seed):
    """The totals of one match for each bot, indexed [map, bot, column]. `bots` has a list for each map."""
    jobs = [(one, bot) for one, own in zip(MAPS, bots, strict=True) for bot in own]
    with Threads(None) as threads:
        rows = list(threads.map(lambda at: jobs[at][0].play(jobs[at][1], first_seed + at), range(len(jobs))))
    return np.array(rows).reshape(len(MAPS), len(bots[0]), -1)


def poisson_slopes(genes, counts, weights):
    """How the log of each column of counts grows with each gene, by Newton's method."""
    design = np.column_stack([np.ones(len(genes)), genes - np.average(genes, axis=0, weights=weights)])
    ridge, slopes = np.diag([1e-9, *[RIDGE] * genes.shape[1]]), np.zeros((counts.shape[1], design.shape[1]))
    for column in np.flatnonzero(counts.any(axis=0)):
        found, seen = slopes[column], counts[:, column]
        found[0] = np.log(np.average(seen, weights=weights))
        for _ in range(12):
            means = np.exp(design @ found)
            gradient = design.T @ (weights * (seen - means)) - ridge @ found
            found += np.clip(np.linalg.solve(design.T * (weights * means) @ design + ridge, gradient), -1, 1)
    return slopes[:, 1:]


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


def best_near(centre, level, slopes, chosen):
    """The genes that fit the chosen maps best, if totals are `level` at the centre and grow by `slopes`."""
    loss, low, high = loss_on(chosen), (centre - LONGEST_STEP).clip(0), (centre + LONGEST_STEP).clip(max=1)

    def cost(within):
        genes = low + np.array(within) * (high - low)
        return loss(level * np.exp(slopes @ (genes - centre))) + PRIOR * ((genes - START) ** 2).sum()

    search = vector_optimiser(VectorSettings(method="cmaes", population=32), 1, tuple(centre))
    for _ in range(GENERATIONS):
        search.tell(-np.array([cost(one) for one in search.ask()]).reshape(-1, 1, 1))
    return low + np.array(search.favourites()[0]) * (high - low)


def fit(options):
    """Write `fitted.toml`. In the last round, also fit without each map in turn, and test on that map."""
    rng, best, everywhere = np.random.default_rng(1), START, np.ones(len(MAPS), bool)
    genes, totals, weights = (
        np.zeros((len(MAPS), 0, len(START))),
        np.zeros((len(MAPS), 0, THEIRS.shape[1])),
        [],
    )
    for done, deviation in enumerate(DEVIATIONS):
        centre, seed = best, 100_000 * (done + 1)
        drawn = rng.normal(centre, deviation, (len(MAPS), CANDIDATES, len(START))).clip(0, 1)
        genes = np.hstack([genes, drawn])
        totals = np.hstack([totals, played([list(map(bot_of, own)) for own in drawn], seed)])
        weights = np.append(np.multiply(weights, FADING), np.ones(CANDIDATES))
        slopes = np.array([poisson_slopes(*own, weights) for own in zip(genes, totals, strict=True)])
        level = played([[bot_of(centre)] * ANCHORS] * len(MAPS), seed + 50_000).mean(axis=1)
        print(f"Round {done + 1} starts at", *(f"{one:.3f}" for one in measures(level)), flush=True)
        best = best_near(centre, level, slopes, everywhere)
    lines = [f"{name} = {value}" for name, value in bot_of(best).brain.by_name.items()]
    FITTED_FILE.write_text("\n".join(["# Written by: python benchmarks/people.py fit", *lines, ""]))
    folds = [best_near(centre, level, slopes, np.arange(len(MAPS)) != out) for out in range(len(MAPS))]
    report({"Left out of the fit": [bot_of(one) for one in folds]})


def measures(totals):
    ours, theirs = (one[:, PICKUPS] * MINUTES[:, None] for one in (totals, THEIRS))
    pickups = people.residuals_on(MAPS, MEASURED).correlation(ours, theirs)
    return *people.errors(totals, THEIRS)[MEASURED].mean(axis=0), pickups


def report(rows):
    """Print the measures of each row of bots, which has one for each map, and the first row's by map."""
    found = {
        name: played([[bot] * TEST_MATCHES for bot in bots], 1).mean(axis=1) for name, bots in rows.items()
    }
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
