"""A run on disk: a folder with one SQLite file that holds all that resuming needs."""

from evoarena.search.store.database import FILE_NAME
from evoarena.search.store.eras import Era, Scorer
from evoarena.search.store.folder import check_free
from evoarena.search.store.records import Arrays, Generation, Phase, Summary
from evoarena.search.store.run import RunStore

__all__ = ["FILE_NAME", "Arrays", "Era", "Generation", "Phase", "RunStore", "Scorer", "Summary", "check_free"]
