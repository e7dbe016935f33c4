"""`map check`: what is wrong with a map, less what its designer has answered in the file beside it."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import astuple, dataclass, replace
from pathlib import Path

import numpy as np

from evoarena.common.errors import InputError
from evoarena.common.text import write_file
from evoarena.compiled.records import as_numpy
from evoarena.compiled.vectors import Vec
from evoarena.contests.maps import MapLike, load_place, mode_named
from evoarena.playtesting.point_files import POINT_FILES, tour
from evoarena.sim.engine.builder import free_spot
from evoarena.sim.engine.building import CompiledMap, compile_map
from evoarena.sim.engine.misplacements import misplacements
from evoarena.sim.maps.companion import Accepted, Companion
from evoarena.sim.maps.level import LeftOut, Level, Problem
from evoarena.sim.maps.loading import companion_of
from evoarena.sim.navigation.baking import Navigation, NoFloorError, bake
from evoarena.sim.navigation.diagnosis import Diagnosis, deadly_spawns
from evoarena.sim.navigation.graph import NOWHERE

_SEVERITIES = ("error", "warning", "note")
_SAME_PLACE = 64.0  # u; an accepted problem may have moved so far
_PICTURES = (".png", ".svg")


@dataclass(frozen=True)
class MapCheck:
    """What `check_map` found."""

    map: str
    rules: str
    dialect: str | None  # in which an editor file or a compiled map was read
    spawns: int
    left_out: list[LeftOut]  # but for what the file beside the map accepts
    items: int  # with those that are left out
    reachable_items: int
    problems: list[Problem]  # the worst first, at the coordinates of the map's own file
    accepted: int  # problems that are left out of the list
    is_playable: bool  # whether bots reach the flags, and get going from most of the spawn points


def check_map(
    map: MapLike,
    *,
    rules: str | Path | None = None,
    mode: str = "deathmatch",
    plan: str | Path | None = None,
    points: str | Path | None = None,
) -> MapCheck:
    """What bots can reach on a map, and what is wrong with it or left out of the simulation.

    `plan` is a .png or .svg file in which to draw that, and `points` a .pts or .lin file for an editor.
    """
    if plan is not None and Path(plan).suffix.lower() not in _PICTURES:
        raise InputError(f"{plan}: a plan is a picture. End its name with {' or '.join(_PICTURES)}.")
    if points is not None and Path(points).suffix.lower() not in POINT_FILES:
        raise InputError(
            f"{points}: is not the name of a point file. End it with {' or '.join(POINT_FILES)}."
        )
    level, chosen_rules = load_place(map, rules)
    compiled_map, companion = compile_map(level, chosen_rules, mode_named(mode)), companion_of(str(map))
    navigation, found = _examine(compiled_map, companion)
    kept = [one for one in found if not any(_answers(entry, one, level) for entry in companion.accept)]
    problems = sorted(
        folded([*kept, *_stale(companion, found, level)]), key=lambda one: _SEVERITIES.index(one.severity)
    )
    if plan is not None:
        _draw(Path(plan), compiled_map, navigation, problems)
    if points is not None:
        write_file(Path(points), tour(level, navigation, problems))
    items, reachable_items = item_counts(compiled_map, navigation, left_out_by(found))
    return MapCheck(
        map=level.name,
        rules=chosen_rules.name,
        dialect=level.dialect,
        spawns=len(compiled_map.arena.spawns),
        left_out=left_out_by(kept),
        items=items,
        reachable_items=reachable_items,
        problems=[_in_file(level, one) for one in problems],
        accepted=len(found) - len(kept),
        is_playable=navigation is not None and _is_playable(compiled_map, navigation),
    )


def folded(problems: Iterable[Problem]) -> Iterator[Problem]:
    """The problems, with notes that differ only in their places or subjects folded into the first."""
    groups: dict[object, list[Problem]] = {}
    for index, one in enumerate(problems):
        wording = one.kind, one.message.replace(one.subject, "")
        groups.setdefault(wording if one.severity == "note" or one.subject else index, []).append(one)
    for first, *rest in groups.values():
        subjects = list(dict.fromkeys(one.subject for one in (first, *rest)))
        message = (
            first.message.replace(first.subject, ", ".join(subjects)) if first.subject else first.message
        )
        repeats = f" ({len(rest) + 1} places)" if len(subjects) <= len(rest) else ""
        yield replace(first, message=message + repeats, others=tuple(one.position for one in rest))


def left_out_by(problems: Iterable[Problem]) -> list[LeftOut]:
    """What the problems leave out of the simulation: an entry for each class, the most numerous first."""
    counts = Counter[tuple[str, bool]]()
    for one in (one for problem in problems for one in problem.left_out):
        counts[one.classname, one.are_items] += one.count
    return [LeftOut(name, count, are_items) for (name, are_items), count in counts.most_common()]


def item_counts(
    compiled_map: CompiledMap, navigation: Navigation | None, left_out: list[LeftOut]
) -> tuple[int, int]:
    """How many items the map has, with those that are left out, and how many of them bots reach."""
    reached = int((as_numpy(navigation.graph.landmarks)["node"] != NOWHERE).sum()) if navigation else 0
    return len(compiled_map.arena.items) + sum(one.count for one in left_out if one.are_items), reached


def _is_playable(compiled_map: CompiledMap, navigation: Navigation) -> bool:
    graph, starts = navigation.graph, navigation.spawn_nodes
    is_sound = (starts != NOWHERE) & ~as_numpy(graph.nodes)["is_trap"][starts].astype(bool)
    has_flags = all(graph.places[team].node != NOWHERE for team in range(len(compiled_map.arena.bases)))
    return has_flags and bool(is_sound.mean() > 0.5)


def _examine(compiled_map: CompiledMap, companion: Companion) -> tuple[Navigation | None, list[Problem]]:
    scene, problems = compiled_map.empty_scene(), [*compiled_map.problems, *misplacements(compiled_map)]
    ends = [
        Vec(*compiled_map.level.in_map(end)) for link in companion.links for end in (link.start, link.end)
    ]
    try:
        navigation = bake(compiled_map, [free_spot(scene, end) or end for end in ends])
    except NoFloorError:
        return None, [*problems, *deadly_spawns(compiled_map, [NOWHERE] * len(compiled_map.arena.spawns))]
    for index in np.flatnonzero(navigation.seed_nodes == NOWHERE).tolist():
        message = (
            f"The {('start', 'end')[index % 2]} of link {index // 2 + 1} is not over a safe floor. Move it."
        )
        problems.append(Problem("bad-link", "warning", message, astuple(ends[index])))
    seeds = navigation.seed_nodes.reshape(-1, 2).tolist()
    pairs = [(start, end) for start, end in seeds if NOWHERE not in (start, end)]
    return navigation, [*problems, *Diagnosis(compiled_map, navigation, pairs).problems()]


def _answers(entry: Accepted, problem: Problem, level: Level) -> bool:
    is_there = (
        entry.position is None or math.dist(level.in_map(entry.position), problem.position) <= _SAME_PLACE
    )
    return entry.kind == problem.kind and is_there


def _stale(companion: Companion, found: list[Problem], level: Level) -> Iterator[Problem]:
    for entry in companion.accept:
        if not any(_answers(entry, problem, level) for problem in found):
            message = f"A problem of the kind {entry.kind} is accepted, but none was found there."
            yield Problem("no-match", "note", message, level.in_map(entry.position or (0, 0, 0)))


def _in_file(level: Level, problem: Problem) -> Problem:
    nearest, others = (
        problem.nearest and level.in_file(problem.nearest),
        tuple(map(level.in_file, problem.others)),
    )
    return replace(problem, position=level.in_file(problem.position), nearest=nearest, others=others)


def _draw(
    path: Path, compiled_map: CompiledMap, navigation: Navigation | None, problems: list[Problem]
) -> None:
    from evoarena.pages.plots.plan import of_map  # slow to import

    plot = of_map(compiled_map, navigation.graph if navigation else None, problems)
    write_file(path, plot.svg if path.suffix.lower() == ".svg" else plot.png)
