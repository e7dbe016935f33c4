"""A run on disk: a folder with one SQLite file that holds all that resuming needs."""

from evoarena.store.database import FILE_NAME, FORMAT_VERSION
from evoarena.store.eras import Era, Scorer
from evoarena.store.folder import check_free
from evoarena.store.records import Arrays, Generation, Phase, Summary
from evoarena.store.run import RunStore

__all__ = [
    "FILE_NAME",
    "FORMAT_VERSION",
    "Arrays",
    "Era",
    "Generation",
    "Phase",
    "RunStore",
    "Scorer",
    "Summary",
    "check_free",
]
