"""The report of several runs."""

import math
import statistics
from collections.abc import Sequence

from evoarena.common.statistics import Estimate
from evoarena.common.wording import command_line, counted
from evoarena.evolving import curves
from evoarena.evolving.contrasts import LEVEL, Contrast
from evoarena.evolving.finalists import interval_text
from evoarena.evolving.groups import Groups
from evoarena.evolving.repeating import arguments_for
from evoarena.evolving.results import RunSnapshot
from evoarena.evolving.summary import mean_score
from evoarena.pages.document import Document, Section, Table

_MOST_PAIRS = 50  # on the page


def document(snapshots: Sequence[RunSnapshot], groups: Groups, contrasts: list[Contrast]) -> Document:
    scores = {name: [one.run.strength.score for one in group if one.run] for name, group in groups.items()}
    histories = {name: [one.history for one in group] for name, group in groups.items()}
    heading = ["Group", "Runs finished", "Against", "Median score", "Mean (95% interval)"]
    rows = [_group_row(name, group, scores[name]) for name, group in groups.items()]
    sections = [
        Section(
            "Champions",
            "Scores are from seeds that took no part in training or in choosing.",
            table=Table(heading, rows),
            plots=[curves.of_champions(scores)] if any(scores.values()) else [],
        ),
        *([_differences(contrasts)] if contrasts else []),
        Section(
            "How they evolved",
            "A line is the median of a group's runs that got so far. Its band holds their middle half.",
            points=[f"{one.folder}: {sentence}" for one in snapshots for sentence in one.breaks],
            plots=list(curves.of_groups(histories)),
        ),
        _runs(groups),
    ]
    subtitle = f"{counted(len(groups), 'group')}; within one, runs differ only in their seeds"
    return Document(f"{len(snapshots)} runs", subtitle, _answer(groups, scores, contrasts), sections)


def _mean_score(group: list[RunSnapshot]) -> Estimate:
    return mean_score([one.run for one in group if one.run])


def _group_row(name: str, group: list[RunSnapshot], scores: list[float]) -> list[str]:
    found = [f"{statistics.median(scores):.3f}", interval_text(_mean_score(group))] if scores else ["-", "-"]
    return [name, f"{len(scores)} of {len(group)}", group[0].settings.tested_against, *found]


def _answer(groups: Groups, scores: dict[str, list[float]], contrasts: list[Contrast]) -> str:
    ranked = sorted(
        (name for name in scores if scores[name]), key=lambda name: -statistics.fmean(scores[name])
    )
    if not ranked:
        return "No run has ended yet, so there are no champions to compare."
    best = _mean_score(groups[ranked[0]])
    if len(groups) == 1:
        return f"The champions' mean score is {interval_text(best)}."
    tests = {repr(one.settings.test_conditions(one.inputs.assets)) for name in ranked for one in groups[name]}
    if len(tests) > 1:
        return "These groups were tested in different ways, so their scores do not rank them."
    first, *others = (groups[name][0].tested_by for name in ranked)
    if change := next(filter(None, (other.changes_since(first) for other in others)), ""):
        return f"These groups' scores do not rank them, since from one group's test to another's {change}."
    lead = f"The highest mean score, {interval_text(best)}, is that of group {ranked[0]}."
    if len(ranked) == 1:
        return f"{lead} No run of another has ended."
    own = [one for one in contrasts if one.first == ranked[0] and not math.isnan(one.p)]
    if len(own) < len(ranked) - 1:
        return f"{lead} So few runs say little about other seeds."
    if near := [one.second for one in own if one.p_corrected >= LEVEL]:
        return f"{lead} These runs do not tell it from group {near[-1]}."
    return f"{lead} It is ahead of every other, also after a correction for the number of tests."


def _differences(contrasts: list[Contrast]) -> Section:
    text = (
        "Each pair of groups that were tested in the same way, by Welch's test. The effect is Hedges' g: the "
        "difference in standard deviations between runs. The corrected p allows for the number of pairs, by "
        f"Holm's method. Take a difference as real if that is under {LEVEL}."
    )
    text += f" These are the clearest of {len(contrasts):,} pairs." * (len(contrasts) > _MOST_PAIRS)
    heading = ["Higher", "Lower", "Difference (95% interval)", "Effect", "p", "Corrected p"]
    rows = [
        [
            one.first,
            one.second,
            f"{one.difference:.3f} ({one.low:.3f} to {one.high:.3f})",
            f"{one.effect_size:.2f}",
            f"{one.p:.2g}",
            f"{one.p_corrected:.2g}",
        ]
        for one in contrasts[:_MOST_PAIRS]
        if not math.isnan(one.p)
    ]
    return Section("How they differ", text, table=Table(heading, rows))


def _runs(groups: Groups) -> Section:
    rows, folded = [], {}
    for name, group in groups.items():
        for one in group:
            score = interval_text(one.run.strength) if one.run else "not ended"
            rows.append([name.partition(":")[0], one.folder, one.settings.seed, len(one.history), score])
            command = command_line(*arguments_for(one.settings, one.total))
            text = one.settings.file_text(one.best) if one.best else "None yet.\n"
            folded[f"The champion of {one.folder}"] = f"{text}\n{command}"
    table = Table(["Group", "Run", "Seed", "Generations", "Score (95% interval)"], rows)
    return Section(
        "The runs", f"For more on one: {command_line('report', 'RUN')}", table=table, folded=folded
    )
