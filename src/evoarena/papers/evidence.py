"""The runs that a reproduction has made so far, and what they give for each claim."""

import logging
import statistics
from collections import Counter, defaultdict
from itertools import islice

from evoarena.evolving.results import Run
from evoarena.evolving.sweeping import Sweep
from evoarena.papers.claims import PaperClaim
from evoarena.papers.measures import search_seconds
from evoarena.search.store import RunStore

_TIMED = 10

log = logging.getLogger(__name__)


class Evidence:
    def __init__(self) -> None:
        self.seeds = Counter[str]()  # that each study has run
        self._runs = defaultdict[tuple[str, bool], dict[int, Run]](dict)  # by study, is_control and seed
        self._values: dict[tuple[PaperClaim, bool, int], float] = {}  # some take a reading of the whole run

    def add(self, study: str, swept: Sweep) -> None:
        self.seeds[study] += len(swept.seeds)
        for one in swept.combinations:
            runs = zip(swept.seeds, one.runs, strict=True)
            is_control = one.settings["search.method"] == "random"
            self._runs[study, is_control] |= {seed: run for seed, run in runs if _has_one_era(run)}

    def values(self, claim: PaperClaim) -> tuple[list[float], list[float]]:
        """The claim's value for each seed: with the paper's method, and with random search."""
        return self._values_of(claim, is_control=False), self._values_of(claim, is_control=True)

    def seconds(self, study: str) -> float:
        """The mean time of the study's first runs."""
        return statistics.fmean(map(search_seconds, islice(self._runs[study, False].values(), _TIMED)))

    def _values_of(self, claim: PaperClaim, is_control: bool) -> list[float]:
        columns = [self._runs[study, is_control] for study in claim.studies]
        seeds = [seed for seed in columns[0] if all(seed in runs for runs in columns)]
        for seed in seeds:
            if (claim, is_control, seed) not in self._values:
                self._values[claim, is_control, seed] = claim.of(*(runs[seed] for runs in columns))
        return [self._values[claim, is_control, seed] for seed in seeds]


def _has_one_era(run: Run) -> bool:
    """Whether one engine played all of a run. Claims need that, as they compare early with late."""
    with RunStore.open(run.folder) as store:
        if len(store.eras()) > 1:
            log.warning("Play changed during %s, so its seed is left out of the claims.", run.folder)
        return len(store.eras()) == 1
