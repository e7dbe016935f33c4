"""The report of several runs. Those that differ only in their seed, and have one scorer, form a group."""

import json
import math
import statistics
from collections.abc import Sequence
from typing import Any

from evoarena.common.statistics import Estimate
from evoarena.common.wording import command_line, counted
from evoarena.evolving import curves
from evoarena.evolving.finalists import interval_text
from evoarena.evolving.grid import value_text
from evoarena.evolving.repeating import arguments_for, keyed
from evoarena.evolving.results import RunSnapshot
from evoarena.evolving.summary import mean_score
from evoarena.pages.document import Document, Section, Table

_MOST_NAMED = 3  # keys in the name of a group

_Groups = dict[str, list[RunSnapshot]]


def document(snapshots: Sequence[RunSnapshot]) -> Document:
    groups = _grouped(snapshots)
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
        Section(
            "How they evolved",
            "A line is the median of a group's runs that got so far. Its band holds their middle half.",
            points=[f"{one.folder}: {sentence}" for one in snapshots for sentence in one.breaks],
            plots=list(curves.of_groups(histories)),
        ),
        _runs(groups),
    ]
    subtitle = f"{counted(len(groups), 'group')}; within one, runs differ only in their seeds"
    return Document(f"{len(snapshots)} runs", subtitle, _answer(groups, scores), sections)


def _grouped(snapshots: Sequence[RunSnapshot]) -> _Groups:
    """The runs in groups, named by the keys in which those differ or, if these are many, by a run."""
    alike: _Groups = {}
    for one in snapshots:
        contents = one.settings.contents(one.inputs.assets)
        key = json.dumps([_settings_of(one), contents, one.tested_by.key.decode()])
        alike.setdefault(key, []).append(one)
    tables = [_settings_of(group[0]) for group in alike.values()]
    keys = [key for key in tables[0] if any(table.get(key) != tables[0][key] for table in tables)]
    named = {}
    for number, (table, group) in enumerate(zip(tables, alike.values(), strict=True), start=1):
        name = ", ".join(f"{key.rpartition('.')[2]} = {value_text(table.get(key))}" for key in keys)
        name = name if 0 < len(keys) <= _MOST_NAMED else group[0].folder.resolve().name
        named[f"{number}: {name}" if len(alike) > 1 else "all runs"] = group
    return named


def _settings_of(snapshot: RunSnapshot) -> dict[str, Any]:
    """The run's keys but for its seed, with the total of generations that resuming may have changed."""
    return keyed(snapshot.settings) | {"seed": 0, "stop.generations": snapshot.limit}


def _mean_score(group: list[RunSnapshot]) -> Estimate:
    return mean_score([one.run for one in group if one.run])


def _group_row(name: str, group: list[RunSnapshot], scores: list[float]) -> list[str]:
    found = [f"{statistics.median(scores):.3f}", interval_text(_mean_score(group))] if scores else ["-", "-"]
    return [name, f"{len(scores)} of {len(group)}", group[0].settings.tested_against, *found]


def _answer(groups: _Groups, scores: dict[str, list[float]]) -> str:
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
    highs = [_mean_score(groups[name]).high for name in ranked[1:]]
    if not best.has_interval or any(map(math.isnan, highs)):
        return f"{lead} One run of a group says little about another seed."
    is_clear = all(high < best.low for high in highs)
    return f"{lead} Its 95% interval {'lies above all others' if is_clear else 'overlaps with another'}."


def _runs(groups: _Groups) -> Section:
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
