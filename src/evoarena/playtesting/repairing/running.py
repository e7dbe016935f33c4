"""Starting and resuming a repair."""

import base64
import itertools
import json
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from evoarena.common.errors import InputError
from evoarena.common.ledger import save
from evoarena.common.text import write_file
from evoarena.common.toml import check_version
from evoarena.pages.replay_file import Subject, write_replay
from evoarena.playtesting.editing.documents import Document, EditList
from evoarena.playtesting.editing.editor import Editor
from evoarena.playtesting.files import opening_of_replay
from evoarena.playtesting.outcome import Insight, ReplayMoment
from evoarena.playtesting.playtester import ORDINARY, Journal, Playtester
from evoarena.playtesting.repairing.candidates import Candidate
from evoarena.playtesting.repairing.opening import document_of, pinned_by
from evoarena.playtesting.repairing.results import Repairs, repair_of, topic_of
from evoarena.playtesting.repairing.search import RepairSearch
from evoarena.playtesting.report.page import PlaytestPage
from evoarena.playtesting.running import Watcher
from evoarena.playtesting.setup import Options, finished_in
from evoarena.search.store import Phase, RunStore
from evoarena.search.store.jobs import REPAIR, REPORT_FILE, resumable
from evoarena.search.workers import Scheduler, Workers, open_workers
from evoarena.sim.maps import edits
from evoarena.sim.maps.companion import copy_companion
from evoarena.sim.maps.loading import full_name, own_file

VERSION = 1

_OUTCOME = "outcome"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Request:
    map: str
    out: Path
    pins: list[str]
    options: Options
    version: int = VERSION


def repair(
    playtest: str | Path,
    *,
    out: str | Path | None = None,
    pin: Sequence[str] = (),
    map: str | Path | None = None,
    minutes: float = 3,
    game_hours: float | None = None,
    workers: int | None = None,
    scheduler: Scheduler = None,
    progress: Watcher | None = None,
) -> Repairs:
    """Search for small edits that rid a map of a playtest's findings, and write the map with them.

    `pin` names places, or kinds of place, that must stay as they are. `map` is where the map is now.
    """
    playtest, (setup, outcome) = Path(playtest), finished_in(Path(playtest))
    old, level = setup.request.options, setup.place[0]
    options = Options.checked(old.mode, old.players, old.aim, old.seed, minutes, game_hours)
    if not outcome.findings:
        return Repairs(level.name)
    name = str(map or setup.request.source or setup.request.command[1])
    document = document_of(name, setup, playtest)
    path, pins = _path_for(out, document), [pin] if isinstance(pin, str) else list(pin)
    list(pinned_by(pins, Editor(old.playtest_map(document.level, setup.place[1]), document, ())))
    with open_workers(workers, scheduler) as pool:
        request = _Request(full_name(name, None), path.absolute(), pins, options.scaled_for(pool.count))
        folder = next(
            one for number in itertools.count(1) if not (one := playtest / f"repair-{number}").exists()
        )
        with (
            RunStore.create(folder, {REPAIR: TypeAdapter(_Request).dump_json(request)}) as store,
            resumable(folder),
        ):
            result = _carry_on(store, pool, progress)
    return replace(result, file=result.file and path)


def resume_repair(
    run: str | Path,
    *,
    workers: int | None = None,
    scheduler: Scheduler = None,
    progress: Watcher | None = None,
) -> Repairs:
    """Take a repair to its end. One that has ended only writes its map again, if that is missing."""
    with (
        open_workers(workers, scheduler) as pool,
        RunStore.open(Path(run), write=True) as store,
        resumable(store.folder),
    ):
        if REPAIR not in store.attachment_names():
            raise InputError(
                f"{run}: is not a repair. Give the folder that repair made inside the playtest's."
            )
        return _carry_on(store, pool, progress)


def _path_for(out: str | Path | None, document: Document) -> Path:
    path = Path(f"{document.level.name}-repaired{document.suffix}" if out is None else out)
    if isinstance(document, EditList):
        path = path.with_suffix(document.suffix)  # a compiled map or a mesh is never written
    elif path.suffix.lower() != document.suffix.lower():
        raise InputError(f"{path}: the repaired map is a {document.suffix} file. End its name so.")
    if path.exists():
        raise InputError(f"{path}: exists already. Remove it, or give another file with --out.")
    return path


def _carry_on(store: RunStore, pool: Workers, progress: Watcher | None) -> Repairs:
    table = json.loads(store.attachment(REPAIR))
    check_version(table, VERSION, str(store.folder))
    request = TypeAdapter(_Request).validate_python(table)
    if (phase := store.phase(_OUTCOME)) is None:
        result, content = _searched(store, request, pool, progress)
        kept = {
            "result": TypeAdapter(Repairs).dump_python(result, mode="json"),
            "map": base64.b64encode(content).decode(),
        }
        store.end_with(phase := Phase(_OUTCOME, kept, {}, ""))
    result, content = (
        TypeAdapter(Repairs).validate_python(phase.result["result"]),
        base64.b64decode(phase.result["map"]),
    )
    if result.file and not request.out.exists():
        write_file(request.out, content)
        if request.out.suffix != edits.SUFFIX and (source := own_file(request.map)):
            copy_companion(source, request.out)
    elif result.file and request.out.read_bytes() != content:
        log.warning(
            "%s is edited or of something else, so it stays. Move it, and resume %s.",
            request.out,
            store.folder,
        )
    return replace(result, folder=store.folder, report=store.folder / REPORT_FILE)


def _searched(
    store: RunStore, request: _Request, pool: Workers, progress: Watcher | None
) -> tuple[Repairs, bytes]:
    """The result and the repaired map's file. It writes the page and the replays."""
    playtest, options, numbers = store.folder.resolve().parent, request.options, itertools.count(1)
    setup, outcome = finished_in(playtest)
    document = document_of(request.map, setup, playtest)
    playtest_map = setup.request.options.playtest_map(document.level, setup.place[1])
    journal = Journal(store, *options.budget, progress)
    playtester = Playtester(playtest_map, journal, pool, options.seed, options.aim, options.scale)
    pinned = set(pinned_by(request.pins, Editor(playtest_map, document, ())))
    search = RepairSearch(
        playtester,
        document,
        outcome.tested,
        pinned,
        lambda one: _film(one, store.folder / f"change-{next(numbers)}.html"),
    )
    attempts = search.attempts(seeks_exploits_first=not setup.request.evolves)
    made, missed = (
        [repair_of(one, playtest_map) for one in attempts if one.is_repaired == wanted]
        for wanted in (True, False)
    )
    result = Repairs(document.level.name, request.out if made else None, made, missed)
    best = {one.alternatives[0].change: one.alternatives[0].extent for one in attempts if one.is_repaired}
    page = PlaytestPage(setup, playtest_map).of_repair(
        outcome,
        replace(result, file=result.file and Path(request.out.name)).headline,
        [Insight(text, 0, extent) for text, extent in best.items()],
        [topic_of(one, playtest_map) for one in attempts],
    )
    save(store.folder / REPORT_FILE, page)
    return result, search.document.content(request.out)


def _film(candidate: Candidate, path: Path) -> str:
    """Write a match on an edited map, which opens on the change."""
    playtester, change = candidate.playtester, candidate.change
    lineup = playtester.lineup(next(iter(candidate.trials), ORDINARY), 0)
    shown = replace(candidate.finding, scene=ReplayMoment(lineup, 0.0, 0), extent=change.extent)
    subject = Subject(change.words, "with the change", shown.position, asdict(change.extent), REPORT_FILE)
    write_replay(path, lineup.spec(playtester.map), opening_of_replay(shown), change.words, subject)
    return path.name
