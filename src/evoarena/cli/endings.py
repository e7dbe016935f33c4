"""What `evolve` and `resume` print at the end."""

import itertools
import statistics
import textwrap
from typing import Any

from evoarena.cli.output import answer, table
from evoarena.common.statistics import Estimate
from evoarena.common.wording import counted
from evoarena.evolving.files import FRONT_TABLE, YARDSTICK_TABLE
from evoarena.evolving.finalists import Finalist, interval_text
from evoarena.evolving.grid import value_text
from evoarena.evolving.results import Run
from evoarena.evolving.summary import RUNS_TABLE, SUMMARY_TABLE
from evoarena.evolving.sweeping import Sweep


def print_ending(finished: Run | Sweep, as_json: bool) -> None:
    if isinstance(finished, Sweep):
        answer(as_json, _sweep_data(finished), _sweep_text(finished))
    else:
        answer(as_json, _run_data(finished), _run_text(finished))


def _run_text(run: Run) -> str:
    notes = [f"{run.champion.nodes} nodes"] if run.champion.nodes else []
    notes += [f"from {run.finalists[0].side}"] if run.finalists[0].side else []
    notes += [] if run.stopped_by == "generations" else [f"the '{run.stopped_by}' rule ended the search"]
    aside = f" ({'; '.join(notes)})" if notes else ""
    lines = [
        f"The champion after {counted(run.generations, 'generation')}{aside}:",
        "",
        textwrap.indent(run.experiment.champion_text(run), "    "),
        "",
        *run.experiment.verdict(run),
        *(
            one if isinstance(one, str) else table(one.heading, one.rows)
            for one in run.experiment.remarks(run)
        ),
        "",
        *_parts(run),
        *_yardsticks(run),
        *_finalists(run),
        f"Run: {run.folder}",
        f"Bot: {run.champion_file}",
        *([f"Report: {run.report}"] if run.report else []),
    ]
    return "\n".join(lines)


def _run_data(run: Run) -> dict[str, Any]:
    return {
        "run": run.folder,
        "generations": run.generations,
        "stopped_by": run.stopped_by,
        "champion": run.champion_file,
        "archive": run.archive,
        "text": run.champion.text,
        "nodes": run.champion.nodes,
        "opponent": run.opponent,
        **_measures(run.finalists[0]),
        "par": run.par,
        "training_matches": run.training_matches,
        "test_matches": run.test_matches,
        "statistics": run.statistics,
        "baselines": run.baselines,
        "tests": [
            {"map": one.map, "opponent": one.opponent, "matches": one.matches, **one.strength.data}
            for one in run.finalists[0].parts
        ],
        "yardsticks": {
            name: score.data | {"by_generation": run.yardstick_history[name]}
            for name, score in run.finalists[0].yardsticks.items()
        },
        "finalists": [
            {"file": one.file, "fitness": one.fitness, "objectives": one.objectives, **_measures(one)}
            for one in run.finalists
        ],
        "digest": run.digest,
        "report": run.report,
    }


def _measures(finalist: Finalist) -> dict[str, Any]:
    return {**finalist.strength.data, "frag_ratio": finalist.frag_ratio}


def _parts(run: Run) -> list[str]:
    parts = run.finalists[0].parts
    rows = [[one.map, one.opponent, one.matches, interval_text(one.strength)] for one in parts]
    return [table(["map", "opponent", "matches", "score"], rows), ""] if len(rows) > 1 else []


def _yardsticks(run: Run) -> list[str]:
    """A table of the scores against each yardstick, with the generations in up to four spans."""
    spans = list(itertools.pairwise(sorted({run.generations * quarter // 4 for quarter in range(5)})))
    rows = []
    for name, score in run.finalists[0].yardsticks.items():
        means = (statistics.fmean(run.yardstick_history[name][start:end]) for start, end in spans)
        rows.append([name, *(f"{mean:.2f}" for mean in means), interval_text(score)])
    names = (f"{start + 1}-{end}" if end > start + 1 else str(end) for start, end in spans)
    title = f"Scores of the generations' best, as in {YARDSTICK_TABLE}:"
    return [title, table(["against", *names, "champion"], rows), ""] if rows else []


def _finalists(run: Run) -> list[str]:
    """A table of the Pareto front, along its first objective, or of the best of each population."""
    objectives = list(run.finalists[0].objectives)
    if not (objectives or run.finalists[0].side):
        return []
    rows = [
        [
            one.file.relative_to(run.folder),
            *(f"{value:.4g}" for value in [*one.objectives.values(), one.fitness]),
            interval_text(one.strength),
            _ratio_text(one.frag_ratio),
        ]
        for one in sorted(run.finalists, key=lambda one: list(one.objectives.values()), reverse=True)
    ]
    title = f"The Pareto front, as in {FRONT_TABLE}:" if objectives else "The best of each population:"
    return [title, table(["bot", *objectives, "fitness", "score", "frag ratio"], rows), ""]


def _sweep_text(sweep: Sweep) -> str:
    keys, has_ratios = list(sweep.combinations[0].settings), any(c.frag_ratio for c in sweep.combinations)
    rows = [
        [
            one.runs[0].folder.name.partition("-")[0] + (one.side and f" {one.side}"),
            *map(value_text, one.settings.values()),
            f"{one.training_matches:,.0f}",
            f"{one.par:.3g}",
            interval_text(one.score),
            *([_ratio_text(one.frag_ratio)] if has_ratios else []),
        ]
        for one in sweep.combinations
    ]
    heading = ["", *keys, "training matches", "par", "score", *(["frag ratio"] if has_ratios else [])]
    count = len(sweep.seeds)
    over = f"means of {count} runs with 95% intervals" if count > 1 else "one run each, so no intervals"
    lines = [
        f"The champions on fresh matches ({over}):",
        "",
        table(heading, rows),
        "",
        "Par is the score of a bot that is as good as its opponent.",
        f"Sweep: {sweep.folder}",
        f"Tables: {sweep.folder / SUMMARY_TABLE} and {RUNS_TABLE}",
        *([f"Report: {sweep.report}"] if sweep.report else []),
    ]
    return "\n".join(lines)


def _sweep_data(sweep: Sweep) -> dict[str, Any]:
    """A sweep for JSON. `champion` and `generations` are of the run whose score is farthest above par."""
    best = max(
        (run for one in sweep.combinations for run in one.runs), key=lambda run: run.strength.score - run.par
    )
    combinations = [vars(one) | {"runs": [run.folder for run in one.runs]} for one in sweep.combinations]
    return {
        "run": sweep.folder,
        "generations": best.generations,
        "champion": best.champion_file,
        "seeds": sweep.seeds,
        "combinations": combinations,
        "digest": sweep.digest,
        "report": sweep.report,
    }


def _ratio_text(ratio: Estimate | None) -> str:
    return interval_text(ratio) if ratio else "-"
