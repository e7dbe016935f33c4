"""Reading and writing one run. Each method that writes is one transaction."""

import json
import logging
import platform
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any, Self

from evoarena.common import plugins
from evoarena.common.errors import InputError
from evoarena.common.release import release, release_with_plugins
from evoarena.search.store.database import FILE_NAME, SCHEMA, connect, damaged, explained
from evoarena.search.store.eras import Era, Scorer
from evoarena.search.store.folder import DRAFT_NAME, check_free, take_lock
from evoarena.search.store.records import Generation, Phase, Summary, array_bytes, arrays_from, json_bytes

_SUMMARY = ", ".join(Summary._fields)
_POPULATION = ("genomes", "canonical", "sizes", "fitness", "yardsticks", "species")

log = logging.getLogger(__name__)


class RunStore:
    """An open run. Get one from `create` or `open`, and close it, best by a `with` block."""

    def __init__(self, folder: Path, connection: sqlite3.Connection, cleanup: ExitStack) -> None:
        self.folder = folder
        self._connection = connection
        self._cleanup = cleanup

    @classmethod
    def create(cls, folder: Path, attachments: Mapping[str, bytes]) -> Self:
        """Start a run in a new or empty folder."""
        check_free(folder)
        with explained(folder), ExitStack() as cleanup:
            folder.mkdir(parents=True, exist_ok=True)
            cleanup.callback(take_lock(folder).release)
            check_free(folder)  # another process may have been quicker
            _write_new_database(folder, attachments)
            connection = cleanup.enter_context(closing(connect(folder, write=True)))
            return cls(folder, connection, cleanup.pop_all())

    @classmethod
    def open(cls, folder: Path, *, write: bool = False) -> Self:
        """Open a run. Any number of processes may read it while one writes it."""
        with explained(folder), ExitStack() as cleanup:
            connection = cleanup.enter_context(closing(connect(folder, write=write)))
            if write:
                cleanup.callback(take_lock(folder).release)
                if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                    raise damaged(folder, "its pages do not fit together")
            return cls(folder, connection, cleanup.pop_all())

    def close(self) -> None:
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        with closing(self), suppress(InputError):
            if isinstance(error, InputError) and self.versions().get("plugins"):
                earlier = self.eras()[-1].scorer
                if changes := " and ".join(Scorer.present().plugin_changes_since(earlier)):
                    remedy = f" {plugins.HOW_TO_LOAD}" if earlier.plugins.keys() - plugins.LOADED else ""
                    error.args = (f"{error}\nSince the run was last worked on, {changes}.{remedy}",)

    def attachment_names(self) -> list[str]:
        return [name for (name,) in self._select("name FROM attachments ORDER BY name")]

    def attachment(self, name: str) -> bytes:
        for (data,) in self._select("data FROM attachments WHERE name = ?", name):
            return self._unpack(data)
        raise damaged(self.folder, f"it lacks the attachment '{name}'")

    def versions(self) -> dict[str, str]:
        """The versions of the software that created the run."""
        return dict(self._note("versions") or {})

    def eras(self) -> list[Era]:
        """The parts of the history within which scores can be compared, the oldest first. Never empty."""
        stored = self._note("eras")
        return list(map(Era.from_data, stored)) if stored else [Era(1, Scorer.named_in(self.versions()))]

    def replace_eras(self, eras: Sequence[Era]) -> None:
        """Record that the present scorer takes over, and drop the phases that another concluded."""
        versions = self.versions()
        later = [*filter(None, versions.get("resumed_with", "").split("; ")), release_with_plugins()]
        if self.is_from_another_release:
            versions["resumed_with"] = "; ".join(dict.fromkeys(later))
        with self._transaction() as connection:
            _write_note(connection, "eras", list(map(asdict, eras)))
            _write_note(connection, "versions", versions)
            connection.execute("DELETE FROM phases")

    def tested_by(self) -> Scorer:
        """The scorer that measured the finalists: the last era's, unless a sweep tested them again."""
        test = self.phase("test")
        return Scorer(**test.result["scorer"]) if test and "scorer" in test.result else self.eras()[-1].scorer

    def what_changed(self) -> str:
        """How evoarena and the plugins differ from those that scored the run last, or "" if they do not.

        It is a clause, such as "the plugin marksman was edited".
        """
        earlier = self.eras()[-1].scorer
        return Scorer.present(earlier.judge).changes_since(earlier)

    @property
    def is_from_another_release(self) -> bool:
        versions = self.versions()
        return (versions.get("release"), versions.get("plugins", "")) != (release(), plugins.loaded_text())

    def champion_text(self) -> str | None:
        """The champion as the text of a bot file, if that was kept when the run last ended."""
        phase = self.phase("champion")
        return str(phase.result) if phase else None

    def keep_champion_text(self, text: str) -> None:
        """Keep the champion as text. That lasts as long as the phases do: until the run is taken further."""
        if self.champion_text() is None:
            self.add_phase(Phase("champion", text, {}, ""))

    def total(self) -> int | None:
        """The number of generations that the run is heading for; None until the search begins."""
        total: int | None = self._note("total")
        return total

    def optimiser_state(self) -> Any:
        """The state from which the next generation follows; None until the search begins."""
        return self._note("optimiser")

    def generations_done(self) -> int:
        return int(self._select("coalesce(max(number), 0) FROM generations")[0][0])

    def summaries(self) -> Iterator[Summary]:
        for number in range(1, self.generations_done() + 1):
            yield Summary(*self._generation_row(number, _SUMMARY))

    def generations(self) -> Iterator[Generation]:
        """All generations, read one at a time so that neither memory nor a writer's wait grows."""
        return map(self.generation, range(1, self.generations_done() + 1))

    def generation(self, number: int) -> Generation:
        *summary, population, statistics = self._generation_row(number, f"{_SUMMARY}, population, statistics")
        parts = json.loads(self._unpack(population))
        parts.setdefault("canonical", parts["genomes"])
        return Generation(Summary(*summary), statistics=arrays_from(self._unpack(statistics)), **parts)

    def phase(self, name: str) -> Phase | None:
        """The phase of this name, or None until it has ended."""
        rows = self._select("result, statistics, digest FROM phases WHERE name = ?", name)
        if not rows:
            return None
        result, statistics, digest = rows[0]
        return Phase(name, json.loads(self._unpack(result)), arrays_from(self._unpack(statistics)), digest)

    def open_search(self, total: int, optimiser_state: Any) -> None:
        """Head for `total` generations, and drop what earlier phases concluded from fewer."""
        with self._transaction() as connection:
            _write_note(connection, "total", total)
            _write_note(connection, "optimiser", optimiser_state)
            connection.execute("DELETE FROM phases")

    def add_generation(self, generation: Generation, optimiser_state: Any) -> None:
        parts = {name: getattr(generation, name) for name in _POPULATION}
        if generation.canonical == generation.genomes:
            del parts["canonical"]  # as with networks, which are large
        population = json_bytes(parts)
        row = (*generation.summary, _pack(population), _pack(array_bytes(generation.statistics)))
        with self._transaction() as connection:
            connection.execute("INSERT INTO generations VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            _write_note(connection, "optimiser", optimiser_state)

    def add_phase(self, *phases: Phase) -> None:
        """Save a phase, or several that belong together. Each replaces any of its name."""
        with self._transaction() as connection:
            for phase in phases:
                _write_phase(connection, phase)

    def end_with(self, phase: Phase) -> None:
        """Save a last phase in place of all earlier ones, which served only to resume."""
        with self._transaction() as connection:
            connection.execute("DELETE FROM phases")
            _write_phase(connection, phase)
        with explained(self.folder):
            self._connection.execute("VACUUM")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with explained(self.folder), self._connection:
            yield self._connection

    def _select(self, query: str, *values: object) -> list[Any]:
        with explained(self.folder):
            return self._connection.execute(f"SELECT {query}", values).fetchall()

    def _generation_row(self, number: int, columns: str) -> Any:
        for row in self._select(f"{columns} FROM generations WHERE number = ?", number):
            return row
        if not 1 <= number <= self.generations_done():
            raise IndexError(f"The run has generations 1 to {self.generations_done()}, not {number}.")
        raise damaged(self.folder, f"it lacks generation {number}")

    def _note(self, name: str) -> Any:
        rows = self._select("data FROM notes WHERE name = ?", name)
        return json.loads(self._unpack(rows[0][0])) if rows else None

    def _unpack(self, blob: object) -> bytes:
        if not isinstance(blob, bytes):
            raise damaged(self.folder, "a value is of the wrong kind")
        with explained(self.folder):
            return zlib.decompress(blob)


def _pack(data: bytes) -> bytes:
    return zlib.compress(data, zlib.Z_BEST_SPEED)


def _write_phase(connection: sqlite3.Connection, phase: Phase) -> None:
    data = _pack(json_bytes(phase.result)), _pack(array_bytes(phase.statistics))
    connection.execute("REPLACE INTO phases VALUES (?, ?, ?, ?)", (phase.name, phase.digest, *data))


def _write_note(connection: sqlite3.Connection, name: str, data: Any) -> None:
    connection.execute("REPLACE INTO notes VALUES (?, ?)", (name, _pack(json_bytes(data))))


def _write_new_database(folder: Path, attachments: Mapping[str, bytes]) -> None:
    draft = folder / DRAFT_NAME
    draft.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(draft.resolve())) as connection, connection:
            # A draft is thrown away after a crash, so it needs no journal file.
            connection.executescript(f"PRAGMA journal_mode = MEMORY; BEGIN; {SCHEMA}")
            rows = ((name, _pack(data)) for name, data in attachments.items())
            connection.executemany("INSERT INTO attachments VALUES (?, ?)", rows)
            _write_note(connection, "versions", _own_versions())
        draft.rename(folder / FILE_NAME)
    finally:
        draft.unlink(missing_ok=True)


def _own_versions() -> dict[str, str]:
    return {
        "evoarena": metadata.version("evoarena"),
        "release": release(),
        "python": platform.python_version(),
        "platform": f"{platform.system()} {platform.machine()}",
        **{name: metadata.version(name) for name in ("numpy", "numba", "cmaes")},
        **({"plugins": plugins.loaded_text()} if plugins.LOADED else {}),
    }
