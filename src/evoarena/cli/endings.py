"""What `evolve` and `resume` print at the end."""

import itertools
import statistics
import textwrap
from typing import Any

from evoarena.cli.output import answer, table
from evoarena.common.statistics import Estimate
from evoarena.common.wording import counted
from evoarena.evolving.files import YARDSTICK_TABLE
from evoarena.evolving.grid import value_text
from evoarena.evolving.results import FRONT_TABLE, Finalist, Run
from evoarena.evolving.summary import RUNS_TABLE, SUMMARY_TABLE
from evoarena.evolving.sweeping import Sweep
from evoarena.evolving.verdicts import how_to_add, interval_text, verdict
from evoarena.sim.bots.bot import Bot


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
        textwrap.indent(_champion_text(run), "    "),
        "",
        *verdict(run),
        *(_runners(run) if run.baselines else []),
        "",
        *_parts(run),
        *_yardsticks(run),
        *_finalists(run),
        f"Run: {run.folder}",
        f"Bot: {run.champion_file}",
        *([f"Report: {run.report}"] if run.report else []),
        *how_to_add(run),
    ]
    return "\n".join(lines)


def _run_data(run: Run) -> dict[str, Any]:
    return {
        "run": str(run.folder),
        "generations": run.generations,
        "stopped_by": run.stopped_by,
        "champion": str(run.champion_file),
        "archive": run.archive and str(run.archive),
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
            {"file": str(one.file), "fitness": one.fitness, "objectives": one.objectives, **_measures(one)}
            for one in run.finalists
        ],
        "digest": run.digest,
        "report": run.report and str(run.report),
    }


def _measures(finalist: Finalist) -> dict[str, Any]:
    return {**finalist.strength.data, "frag_ratio": finalist.frag_ratio}


def _champion_text(run: Run) -> str:
    """The corridor tries no brain."""
    if run.baselines and isinstance(run.champion, Bot):
        return run.champion.dodger_text.replace("\n# ", "\n").strip()
    return run.champion.text


def _runners(run: Run) -> list[str]:
    columns = {"reached": "win", "damage": "damage_taken", "seconds": "seconds", "wall hits": "wall_hits"}
    runners = {"champion": run.statistics} | run.baselines
    rows = [[name, *(f"{means[key]:.2f}" for key in columns.values())] for name, means in runners.items()]
    return [
        table(["", *columns], rows),
        "",
        f"To give its legs to a bot of yours, name that BOT+{run.folder}",
    ]


def _parts(run: Run) -> list[str]:
    parts = run.finalists[0].parts
    rows = [[one.map, one.opponent, one.matches, interval_text(one.strength)] for one in parts]
    return [table(["map", "opponent", "matches", "score"], rows), ""] if len(rows) > 1 else []


def _yardsticks(run: Run) -> list[str]:
    """The generations in up to four spans."""
    edges = sorted({run.generations * quarter // 4 for quarter in range(5)})
    spans = list(itertools.pairwise(edges))
    rows = [
        [
            name,
            *(f"{statistics.fmean(run.yardstick_history[name][start:end]):.2f}" for start, end in spans),
            interval_text(score),
        ]
        for name, score in run.finalists[0].yardsticks.items()
    ]
    heading = [
        "against",
        *(f"{start + 1}-{end}" if end > start + 1 else str(end) for start, end in spans),
        "champion",
    ]
    return (
        [f"Scores of the generations' best, as in {YARDSTICK_TABLE}:", table(heading, rows), ""]
        if rows
        else []
    )


def _finalists(run: Run) -> list[str]:
    """A front reads best along its first objective."""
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
    """`champion` and `generations` are those of the run whose score is farthest above par."""
    best = max(
        (run for one in sweep.combinations for run in one.runs), key=lambda run: run.strength.score - run.par
    )
    combinations = [
        {
            "settings": one.settings,
            "side": one.side,
            "par": one.par,
            "score": one.score,
            "frag_ratio": one.frag_ratio,
            "training_matches": one.training_matches,
            "runs": [str(run.folder) for run in one.runs],
        }
        for one in sweep.combinations
    ]
    return {
        "run": str(sweep.folder),
        "generations": best.generations,
        "champion": str(best.champion_file),
        "seeds": sweep.seeds,
        "combinations": combinations,
        "digest": sweep.digest,
        "report": sweep.report and str(sweep.report),
    }


def _ratio_text(ratio: Estimate | None) -> str:
    return interval_text(ratio) if ratio else "-"
