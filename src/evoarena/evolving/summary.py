"""What the runs of a sweep add up to, and its tables."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evoarena.common.ledger import save
from evoarena.common.statistics import Estimate, mean_of
from evoarena.evolving.files import MEASURES, csv_text, measures_of
from evoarena.evolving.finalists import Finalist
from evoarena.evolving.grid import value_text
from evoarena.evolving.results import Run

SUMMARY_TABLE = "summary.csv"
RUNS_TABLE = "runs.csv"


@dataclass(frozen=True)
class Combination:
    """The champions of one combination of settings, averaged over the seeds."""

    settings: dict[str, Any]  # the swept ones, by key
    side: str  # their population under the scheme `both`, else empty
    runs: list[Run]  # in the order of the seeds
    par: float
    score: Estimate
    frag_ratio: Estimate | None
    training_matches: float


def summed_up(settings: dict[str, Any], runs: list[Run]) -> Iterator[Combination]:
    """The averages over the runs of one combination: one for each population, and none without runs."""
    for side in sorted({finalist.side for run in runs for finalist in run.finalists}):
        champions = [_champion(run, side) for run in runs]
        ratios = [one.frag_ratio.ratio for one in champions if one.frag_ratio]
        yield Combination(
            settings=settings,
            side=side,
            runs=runs,
            par=runs[0].par,
            score=mean_score(runs, side),
            frag_ratio=mean_of(ratios).within(0, math.inf) if len(ratios) == len(runs) else None,
            training_matches=sum(run.training_matches for run in runs) / len(runs),
        )


def mean_score(runs: Sequence[Run], side: str | None = None) -> Estimate:
    """The mean strength of the runs' champions, or of the best of one population in each."""
    mean = mean_of([(run if side is None else _champion(run, side)).strength.score for run in runs])
    return mean.within(0, 1) if runs[0].experiment.scores_wins else mean


def write_tables(folder: Path, seeds: Sequence[int], combinations: Sequence[Combination]) -> None:
    if not combinations:
        return
    keys, summary, runs = [*combinations[0].settings, "side", "par"], [], []
    for one in combinations:
        values = [v if type(v) in (int, float) else value_text(v) for v in one.settings.values()]
        values += [one.side, one.par]
        ratio = one.frag_ratio or [None] * 3
        summary.append([*values, len(one.runs), one.training_matches, *one.score, *ratio])
        for seed, run in zip(seeds, one.runs, strict=False):
            counts = seed, run.generations, run.training_matches
            runs.append([run.folder.name, *values, *counts, *measures_of(_champion(run, one.side))])
    save(folder / SUMMARY_TABLE, csv_text([*keys, "runs", "training_matches", *MEASURES], summary))
    heading = ["run", *keys, "seed", "generations", "training_matches", *MEASURES]
    save(folder / RUNS_TABLE, csv_text(heading, runs))


def _champion(run: Run, side: str) -> Finalist:
    return next(finalist for finalist in run.finalists if finalist.side == side)
