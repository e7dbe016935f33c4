"""Starting and resuming playtests."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.common.ledger import save
from evoarena.common.release import release
from evoarena.common.text import read_text
from evoarena.contests.maps import Map, MapLike, load_place
from evoarena.playtesting.alignment import align
from evoarena.playtesting.analysed_map import AnalysedMap
from evoarena.playtesting.earlier_findings import Earlier
from evoarena.playtesting.expectations import Expectation, read_expectations
from evoarena.playtesting.files import write_files, write_junit
from evoarena.playtesting.findings import kinds_sought
from evoarena.playtesting.map_check import check_map
from evoarena.playtesting.outcome import PlaytestOutcome
from evoarena.playtesting.playtester import Journal, Playtester, PlaytestProgress
from evoarena.playtesting.procedure import FirstLook, changes_between, examine, first_look, outcome_of
from evoarena.playtesting.report.page import PlaytestPage
from evoarena.playtesting.results import Playtest, result_of
from evoarena.playtesting.setup import (
    Coverage,
    Options,
    PlaytestRequest,
    Setup,
    finished_in,
    keep_outcome,
    outcome_in,
)
from evoarena.search.store import RunStore, check_free
from evoarena.search.store.jobs import REPORT_FILE, resumable, unused_folder
from evoarena.search.workers import Scheduler, Workers, open_workers
from evoarena.sim.maps import Level
from evoarena.sim.maps.loading import lasting_name
from evoarena.sim.rules import Rules, load_rules

Watcher = Callable[[PlaytestProgress], None]

DEFAULT_MINUTES = 2.5

_COMPARING = 0.15  # of the budget, to measure how play has changed since the version before

log = logging.getLogger(__name__)


def playtest(
    map: MapLike,
    *,
    rules: str | Path | None = None,
    mode: str = "deathmatch",
    players: int | None = None,
    minutes: float = DEFAULT_MINUTES,
    game_hours: float | None = None,
    aim: float = 0.5,
    evolve: bool = True,
    expect: str | Path | None = None,
    junit: str | Path | None = None,
    before: MapLike | None = None,
    before_rules: str | Path | None = None,
    out: str | Path | None = None,
    seed: int = 1,
    workers: int | None = None,
    scheduler: Scheduler = None,
    progress: Watcher | None = None,
) -> Playtest:
    """Evolve players for a map, and say what they make of it.

    `game_hours` replaces `minutes` as the budget, and makes the result repeatable. `before` is an earlier
    version of the map, or the folder of its playtest.
    """
    options = Options.checked(mode, players, aim, seed, minutes, game_hours)
    expectations = None if expect is None else (str(expect), read_text(Path(expect)))
    if junit is not None and expect is None:
        raise InputError(f"{junit}: would hold no verdicts. Give expectations too, with --expect.")
    if junit is not None and Path(junit).suffix.lower() != ".xml":
        raise InputError(f"{junit}: is not the name of a JUnit file. Give one that ends in .xml.")
    if out is not None:
        check_free(Path(out))
    with open_workers(workers, scheduler) as pool:
        options = options.scaled_for(pool.count)
        linted = check_map(map, rules=rules, mode=mode)
        problems = [one for one in linted.problems if one.severity != "note"]
        coverage = Coverage(linted.left_out, linted.items, linted.reachable_items)
        if not linted.is_playable:
            refusal = Playtest(
                **vars(coverage), map=linted.map, dialect=linted.dialect, is_playable=False, problems=problems
            )
            return _with_junit(refusal, junit)
        playtest_map = options.playtest_map(*(place := load_place(map, rules)))
        older, earlier = _version_before(before, before_rules, place, options)
        given = {"rules": rules, "expect": expect, "before": before, "before-rules": before_rules}
        command = _command(map, options, evolve, given)
        old_map = older and options.playtest_map(*older)
        tested = earlier.tested if earlier else None
        request = PlaytestRequest(
            options,
            evolve,
            place[0].axes,
            problems,
            expectations,
            tested,
            command,
            coverage,
            linted.dialect,
            lasting_name(str(map), Path()),
        )
        _expected(setup := Setup(request, place, older), playtest_map)
        folder = unused_folder(f"playtest-{linted.map}") if out is None else Path(out)
        with RunStore.create(folder, setup.attachments()) as store, resumable(folder):
            return _with_junit(_carry_on(store, setup, playtest_map, old_map, pool, progress), junit)


def resume_playtest(
    run: str | Path,
    *,
    workers: int | None = None,
    scheduler: Scheduler = None,
    progress: Watcher | None = None,
) -> Playtest:
    """Take a playtest to its end. One that has ended only writes its files again."""
    with (
        open_workers(workers, scheduler) as pool,
        RunStore.open(Path(run), write=True) as store,
        resumable(store.folder),
    ):
        setup = Setup.kept_in(store)
        prepared = setup.request.options.playtest_map
        playtest_map, older = prepared(*setup.place), setup.before and prepared(*setup.before)
        return _carry_on(store, setup, playtest_map, older, pool, progress)


def _version_before(
    before: MapLike | None, rules: str | Path | None, place: tuple[Level, Rules], options: Options
) -> tuple[tuple[Level, Rules] | None, PlaytestOutcome | None]:
    """The earlier map and rules, if any are given, and the outcome of their playtest, if they had one."""
    if before is None:
        return None if rules is None else (place[0], load_rules(str(rules))), None
    if isinstance(before, Map) or not Path(before).is_dir():
        level, own_rules = load_place(before, rules)
        return (level, place[1] if rules is None else own_rules), None
    setup, outcome = finished_in(Path(before))
    old = setup.request.options
    if rules is not None or (old.mode, old.players, old.aim) != (options.mode, options.players, options.aim):
        raise InputError(
            f"{before}: was {old.mode} for {old.players} at an aim of {old.aim:g}, under its own rules. "
            "Ask for the same, or give the earlier map in place of its playtest."
        )
    return setup.place, outcome


def _command(map: MapLike, options: Options, evolves: bool, given: Mapping[str, object]) -> list[str]:
    """The words of the command that repeats a playtest."""
    hours = options.game_hours
    flags = {name: getattr(options, name) for name in ("mode", "players", "aim", "seed")}
    flags |= {"minutes": options.minutes if hours is None else None, "game-hours": hours, **given}
    words = [word for name, value in flags.items() if value is not None for word in (f"--{name}", str(value))]
    return ["playtest", str(map), *words, *([] if evolves else ["--no-evolve"])]


def _expected(setup: Setup, playtest_map: AnalysedMap) -> list[Expectation]:
    if setup.request.expectations is None:
        return []
    source, text = setup.request.expectations
    return read_expectations(text, source, playtest_map, kinds_sought(playtest_map, setup.request.evolves))


def _carry_on(
    store: RunStore,
    setup: Setup,
    playtest_map: AnalysedMap,
    older: AnalysedMap | None,
    pool: Workers,
    progress: Watcher | None,
) -> Playtest:
    """Play whatever the store does not hold yet, and write the files."""
    page = PlaytestPage(setup, playtest_map)
    if (outcome := outcome_in(store)) is None:
        if store.versions().get("release") != release():
            log.warning("Another release of evoarena began %s, so its matches are played anew.", store.folder)
        request, options = setup.request, setup.request.options
        journal = Journal(store, *options.budget, progress)
        playtester = Playtester(playtest_map, journal, pool, options.seed, options.aim, options.scale)
        playtester = playtester.with_portion(
            (1 - _COMPARING) / (1 + (request.earlier is None)) if older else 1
        )
        early = replace(
            outcome_of((look := first_look(playtester)).matches), game_hours=journal.game_seconds / 3600
        )
        result = result_of(store.folder, setup, early, playtest_map, [])
        report = save(store.folder / REPORT_FILE, page.html(result, early, has_ended=False))
        if progress:
            progress(
                replace(
                    journal.progress("looking for flaws"), highlights=tuple(result.highlights), report=report
                )
            )
        journal.restart_clock()
        outcome = (
            _compared(playtester, look, older, request)
            if older
            else examine(playtester, look, request.evolves)
        )
        keep_outcome(store, outcome := replace(outcome, game_hours=journal.game_seconds / 3600))
    result = result_of(store.folder, setup, outcome, playtest_map, _expected(setup, playtest_map))
    result = write_files(result, outcome, playtest_map)
    return replace(result, report=save(store.folder / REPORT_FILE, page.html(result, outcome)))


def _compared(
    playtester: Playtester, look: FirstLook, older: AnalysedMap, request: PlaytestRequest
) -> PlaytestOutcome:
    """The outcome, with what has changed. An older version that has had no playtest gets one first."""
    tested = request.earlier
    if tested is None:
        before = replace(playtester, map=older)
        tested = examine(before, first_look(before), request.evolves).tested
    outcome = examine(playtester, look, request.evolves, Earlier(tested, align(older, playtester.map)))
    playtester = replace(playtester, portion=_COMPARING)
    changes = changes_between(replace(playtester, map=older), playtester)
    return replace(outcome, earlier=tested, changes=changes)


def _with_junit(result: Playtest, junit: str | Path | None) -> Playtest:
    if junit is not None:
        write_junit(Path(junit), result)
    return result
