"""Starting and resuming playtests."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from evoarena.api.folders import REPORT_FILE, resumable, unused_folder
from evoarena.api.linting import check_map
from evoarena.api.places import Map, MapLike, load_place
from evoarena.api.playtests.files import write_files, write_junit
from evoarena.api.playtests.results import Playtest, result_of
from evoarena.api.playtests.setup import (
    Brief,
    Coverage,
    Options,
    Setup,
    finished_in,
    keep_outcome,
    outcome_in,
)
from evoarena.common.errors import InputError
from evoarena.common.ledger import save
from evoarena.common.release import release
from evoarena.common.text import read_text
from evoarena.maps import Level
from evoarena.playtesting.alignment import align
from evoarena.playtesting.expectations import Expectation, read_expectations
from evoarena.playtesting.following import Earlier
from evoarena.playtesting.ground import Ground
from evoarena.playtesting.lab import Journal, Lab, Progress
from evoarena.playtesting.outcome import Outcome
from evoarena.playtesting.session import cast_of, changes_between, examine, kinds_sought
from evoarena.rules import Rules, load_rules
from evoarena.store import RunStore, check_free
from evoarena.workers import Scheduler, Workers, hire

Watcher = Callable[[Progress], None]

DEFAULT_MINUTES = 2.5

_COMPARING = 0.15  # of the budget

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
    with hire(workers, scheduler) as hired:
        options = options.scaled_for(hired.count)
        linted = check_map(map, rules=rules, mode=mode)
        problems = [one for one in linted.problems if one.severity != "note"]
        coverage = Coverage(linted.left_out, linted.items, linted.reachable_items)
        if not linted.is_playable:
            refusal = Playtest(**vars(coverage), map=linted.map, is_playable=False, problems=problems)
            return _with_junit(refusal, junit)
        ground = options.ground(*(place := load_place(map, rules)))
        older, earlier = _version_before(before, before_rules, place, options)
        given = {"rules": rules, "expect": expect, "before": before, "before-rules": before_rules}
        command = _command(map, options, evolve, given)
        old_ground = older and options.ground(*older)
        tested = earlier.tested if earlier else None
        cast = cast_of(old_ground, earlier.elites) if earlier and old_ground else []
        brief = Brief(options, evolve, place[0].axes, problems, expectations, tested, command, cast, coverage)
        _expected(setup := Setup(brief, place, older), ground)
        folder = unused_folder(f"playtest-{linted.map}") if out is None else Path(out)
        with RunStore.create(folder, setup.attachments()) as store, resumable(folder):
            return _with_junit(_carry_on(store, setup, ground, old_ground, hired, progress), junit)


def resume_playtest(
    run: str | Path,
    *,
    workers: int | None = None,
    scheduler: Scheduler = None,
    progress: Watcher | None = None,
) -> Playtest:
    """Take a playtest to its end. One that has ended only writes its files again."""
    with (
        hire(workers, scheduler) as hired,
        RunStore.open(Path(run), write=True) as store,
        resumable(store.folder),
    ):
        setup = Setup.kept_in(store)
        ground = setup.brief.options.ground
        return _carry_on(
            store, setup, ground(*setup.place), setup.before and ground(*setup.before), hired, progress
        )


def _version_before(
    before: MapLike | None, rules: str | Path | None, place: tuple[Level, Rules], options: Options
) -> tuple[tuple[Level, Rules] | None, Outcome | None]:
    if before is None:
        return None if rules is None else (place[0], load_rules(str(rules))), None
    if isinstance(before, Map) or not Path(before).is_dir():
        level, own_rules = load_place(before, rules)
        return (level, place[1] if rules is None else own_rules), None
    setup, outcome = finished_in(Path(before))
    old = setup.brief.options
    if rules is not None or (old.mode, old.players, old.aim) != (options.mode, options.players, options.aim):
        raise InputError(
            f"{before}: was {old.mode} for {old.players} at an aim of {old.aim:g}, under its own rules. "
            "Ask for the same, or give the earlier map in place of its playtest."
        )
    return setup.place, outcome


def _command(map: MapLike, options: Options, evolves: bool, given: Mapping[str, object]) -> list[str]:
    budget = (
        {"minutes": options.minutes} if options.game_hours is None else {"game-hours": options.game_hours}
    )
    flags = {
        "mode": options.mode,
        "players": options.players,
        "aim": options.aim,
        "seed": options.seed,
        **budget,
        **given,
    }
    words = [word for name, value in flags.items() if value is not None for word in (f"--{name}", str(value))]
    return ["playtest", str(map), *words, *([] if evolves else ["--no-evolve"])]


def _expected(setup: Setup, ground: Ground) -> list[Expectation]:
    if setup.brief.expectations is None:
        return []
    source, text = setup.brief.expectations
    return read_expectations(text, source, ground, kinds_sought(ground, setup.brief.evolves))


def _carry_on(
    store: RunStore,
    setup: Setup,
    ground: Ground,
    older: Ground | None,
    hired: Workers,
    progress: Watcher | None,
) -> Playtest:
    from evoarena.api.playtests.page import page_of  # Matplotlib is slow to import

    if (outcome := outcome_in(store)) is None:
        if store.versions().get("release") != release():
            log.warning("Another release of evoarena began %s, so its matches are played anew.", store.folder)
        options = setup.brief.options
        lab = Lab(
            ground, Journal(store, *options.budget, progress), hired, options.seed, options.aim, options.scale
        )
        outcome = _compared(lab, older, setup.brief) if older else examine(lab, setup.brief.evolves)
        keep_outcome(store, outcome := replace(outcome, game_hours=lab.journal.game_seconds / 3600))
    result = result_of(store.folder, setup, outcome, ground, _expected(setup, ground))
    result = write_files(result, outcome, ground)
    return replace(result, report=save(store.folder / REPORT_FILE, page_of(result, setup, outcome, ground)))


def _compared(lab: Lab, older: Ground, brief: Brief) -> Outcome:
    lab = replace(lab, portion=(1 - _COMPARING) / (1 + (brief.earlier is None)))
    tested, cast = brief.earlier, brief.earlier_cast
    if tested is None:
        before = examine(replace(lab, ground=older), brief.evolves)
        tested, cast = before.tested, cast_of(older, before.elites)
    outcome = examine(lab, brief.evolves, Earlier(tested, cast, align(older, lab.ground)))
    lab = replace(lab, portion=_COMPARING)
    return replace(outcome, earlier=tested, changes=changes_between(replace(lab, ground=older), lab))


def _with_junit(result: Playtest, junit: str | Path | None) -> Playtest:
    if junit is not None:
        write_junit(Path(junit), result)
    return result
