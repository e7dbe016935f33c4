"""How strong and how small the champions of the `deathmatch` preset are, beside random search.

Trees that simplify to the same form share their matches. Should that leave random search with fewer matches
than GP really played, it is given further generations.
"""

import argparse
import math
import statistics
import tempfile
from pathlib import Path

from scipy import stats

import evoarena
from evoarena.evolving.changes import parse_change
from evoarena.evolving.kinds.tree import TreeExperiment
from evoarena.evolving.results import Run
from evoarena.search.store import RunStore


def training_matches(run: Run) -> int:
    with RunStore.open(run.folder) as store:
        return sum(len(set(g.canonical)) * g.statistics["win"].shape[1] for g in store.generations())


def random_search(changes: dict[str, object], budget: int, folder: Path) -> Run:
    run = evoarena.evolve(out=folder, changes=changes | {"method": "random"}, report=False)
    while (played := training_matches(run)) < budget:
        run = evoarena.resume(
            folder, generations=math.ceil(1.02 * run.generations * budget / played), report=False
        )
    return run


def with_interval(values: list[float]) -> str:
    margin = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return f"{statistics.mean(values):.3f} ± {margin:.3f}"


def measure(map_name: str, seeds: range, changes: dict[str, object], control: bool) -> str:
    evolved, drawn, budgets = [], [], []
    for seed in seeds:
        with tempfile.TemporaryDirectory() as folder:
            settings = changes | {"map": map_name, "seed": seed}
            evolved.append(evoarena.evolve(out=Path(folder, "gp"), changes=settings, report=False))
            budgets.append(training_matches(evolved[-1]))
            if control:
                drawn.append(random_search(settings, budgets[-1], Path(folder, "random")).strength.score)
    scores, sizes = [run.strength.score for run in evolved], [run.champion.nodes for run in evolved]
    cells = [
        map_name,
        f"{sum(run.strength.low > 0.5 for run in evolved)} of {len(seeds)}",
        with_interval(scores),
        with_interval(drawn) if control else "",
        with_interval([a - b for a, b in zip(scores, drawn, strict=True)]) if control else "",
        f"{statistics.median(sizes):g} ({min(sizes)}-{max(sizes)})",
        f"{statistics.mean(budgets):,.0f}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maps", nargs="*", default=["duel", "openarena:oa_dm1", "openarena:oa_dm3"])
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--control", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    changes = dict(parse_change(change, TreeExperiment) for change in options.set)
    seeds = range(options.first_seed, options.first_seed + options.runs)
    print("| Map | Runs that beat `hunter` | Score | Random search | Difference | Nodes | Training matches |")
    print("|---" * 7 + "|")
    for map_name in options.maps:
        print(measure(map_name, seeds, changes, options.control), flush=True)


if __name__ == "__main__":
    main()
