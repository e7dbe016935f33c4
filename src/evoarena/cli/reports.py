"""What `evolve` and `resume` print at the end."""

import textwrap
from dataclasses import asdict
from typing import Any

from evoarena.api.estimates import Ratio
from evoarena.api.results import CHAMPION_FILE, FRONT_TABLE, Finalist, Run
from evoarena.cli.output import answer, score_text, table


def report_run(run: Run, as_json: bool) -> None:
    notes = [f"{run.champion.nodes} nodes"] if run.champion.nodes else []
    notes += [f"from {run.finalists[0].side}"] if run.finalists[0].side else []
    notes += [] if run.stopped_by == "generations" else [f"the '{run.stopped_by}' rule ended the search"]
    aside = f" ({'; '.join(notes)})" if notes else ""
    lines = [
        f"The champion after {run.generations} generations{aside}:",
        "",
        textwrap.indent(run.champion.text, "    "),
        "",
        *_verdict(run),
        "",
        *_finalists(run),
        f"Run: {run.folder}",
        f"Bot: {run.folder / CHAMPION_FILE}",
    ]
    answer(as_json, _run_data(run), "\n".join(lines))


def _run_data(run: Run) -> dict[str, Any]:
    return {
        "run": str(run.folder),
        "generations": run.generations,
        "stopped_by": run.stopped_by,
        "champion": str(run.folder / CHAMPION_FILE),
        "text": run.champion.text,
        "nodes": run.champion.nodes,
        "opponent": run.opponent,
        **_measures(run.finalists[0]),
        "par": run.par,
        "training_matches": run.training_matches,
        "test_matches": run.test_matches,
        "statistics": run.statistics,
        "finalists": [
            {"file": str(one.file), "fitness": one.fitness, "objectives": one.objectives, **_measures(one)}
            for one in run.finalists
        ],
        "digest": run.digest,
    }


def _measures(finalist: Finalist) -> dict[str, Any]:
    return {**asdict(finalist.strength), "frag_ratio": finalist.frag_ratio and asdict(finalist.frag_ratio)}


def _verdict(run: Run) -> list[str]:
    strength, means, ratio = run.strength, run.statistics, run.frag_ratio
    is_better, is_worse = strength.low > run.par, strength.high < run.par
    matches = f"{run.test_matches:,} fresh matches"
    if run.par == 0.5:
        verb = "beats" if is_better else "loses to" if is_worse else "is not clearly better or worse than"
        meaning = f"That is its share of wins in {matches}, a draw being half."
    else:
        clear = f"comes first {'more' if is_better else 'less'} often than"
        verb = clear if is_better or is_worse else "does not clearly come first more or less often than"
        meaning = f"That is its share of first places in {matches}, a tie being half. Par is {run.par:.3f}."
    lines = [
        f"It {verb} {run.opponent}: {score_text(**asdict(strength))}.",
        meaning,
        f"It averages {means['frags']:.1f} frags and {means['deaths']:.1f} deaths in {means['seconds']:g} s.",
    ]
    if ratio:
        lines.append(
            f"A player makes {ratio.ratio:.3f} times the frags of an opponent, "
            f"95% interval {ratio.low:.3f} to {ratio.high:.3f}."
        )
    return lines


def _finalists(run: Run) -> list[str]:
    """A front reads best along its first objective."""
    objectives = list(run.finalists[0].objectives)
    if not (objectives or run.finalists[0].side):
        return []
    rows = [
        [
            one.file.relative_to(run.folder),
            *(f"{value:.4g}" for value in [*one.objectives.values(), one.fitness]),
            _interval(one.strength.score, one.strength.low, one.strength.high),
            _ratio_text(one.frag_ratio),
        ]
        for one in sorted(run.finalists, key=lambda one: list(one.objectives.values()), reverse=True)
    ]
    title = f"The Pareto front, as in {FRONT_TABLE}:" if objectives else "The best of each population:"
    return [title, table(["bot", *objectives, "fitness", "score", "frag ratio"], rows), ""]


def _ratio_text(ratio: Ratio | None) -> str:
    return _interval(ratio.ratio, ratio.low, ratio.high) if ratio else "-"


def _interval(value: float, low: float | None, high: float | None) -> str:
    return f"{value:.3f}" if low is None else f"{value:.3f} ({low:.3f} to {high:.3f})"
