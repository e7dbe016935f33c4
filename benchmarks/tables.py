"""What the benchmarks share: runs that are kept on disk, and Markdown tables of means with 95% intervals."""

import argparse
import gc
import re
from pathlib import Path

import numpy as np
from scipy import stats

import evoarena
from evoarena.common.cache import content_key
from evoarena.common.statistics import mean_of
from evoarena.search.store import FILE_NAME


def parser_for(description, parts, name):
    gc.set_threshold(100_000)  # as the command line does
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--out", type=Path, default=Path(f"runs/benchmark-{name}"))
    parser.add_argument("--runs", type=int, default=10)
    return parser


def runs_of(options, preset, count=None, /, **changes):
    """With the seeds from 1 on. They are a sweep under `--out`, which goes on where it was stopped."""
    count = count or options.runs
    name = re.sub(r"[^\w.-]+", "_", "-".join([preset, *(f"{key}-{value}" for key, value in changes.items())]))
    folder = options.out / f"{name[:80]}-{content_key(name, str(count))[:8]}"
    if (folder / FILE_NAME).exists():
        done = evoarena.resume_sweep(folder, report=False)
    else:
        done = evoarena.sweep(preset, out=folder, changes=changes | {"sweep.seeds": count}, report=False)
    return done.combinations[0].runs


def scores(runs):
    return [run.strength.score for run in runs]


def means(runs, statistic):
    return [run.statistics[statistic] for run in runs]


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def estimate(values, digits=3):
    found = mean_of(values)
    return f"{found.mean:.{digits}f} ± {found.high - found.mean:.{digits}f}"


def difference(ones, others, digits=3):
    """With Welch's interval."""
    interval = stats.ttest_ind(ones, others, equal_var=False).confidence_interval()
    return f"{np.mean(ones) - np.mean(others):+.{digits}f} ± {(interval.high - interval.low) / 2:.{digits}f}"


def score_text(found):
    return f"{found.score:.3f} ({found.low:.3f} to {found.high:.3f})"
