"""The experiments of both papers, as presets, and how far the quick form cuts them down."""

from dataclasses import dataclass, field
from typing import Any

from evoarena.evolving.experiment import load_experiment

_QUICK_DIVISOR = 10  # the quick form has a tenth of the generations
_QUICK = {"candidates": 2, "champion.matches": 4, "test_matches": 24}
_ON_THE_GRID = "8 hours on 25 computers, for 100 generations"


@dataclass(frozen=True)
class Study:
    preset: str
    their_time: str  # of one run
    cost: int  # about our seconds for one run; a constant, so that every machine adds the same seeds
    changes: dict[str, Any] = field(default_factory=dict)

    def sweep(self, seeds: range, quick: bool) -> dict[str, Any]:
        """The changes that make it a sweep. That of the first seeds has random search as a second row."""
        settings = load_experiment(self.preset, {}).settings
        cuts = _QUICK | {"generations": max(settings.stop.generations // _QUICK_DIVISOR, 4)} if quick else {}
        methods = [settings.search.method, "random"] if seeds.start == 1 else [settings.search.method]
        return self.changes | cuts | {"sweep.method": methods, "sweep.seeds": list(seeds)}


STUDIES = {
    "deathmatch": Study("kadlec-deathmatch", "not given", 10),
    "ctf": Study("kadlec-ctf", "64 hours on 25 computers", 85),
    **{
        f"dodge-{number}": Study(f"kadlec-dodge-{number}", _ON_THE_GRID, cost)
        for number, cost in enumerate((28, 12, 12, 14, 20), start=1)
    },
    "cr-bot": Study("mora-cr-bot", "about 20 hours", 5),
    "cr-team": Study("mora-cr-team", "about 20 hours", 6),
    "both": Study("mora-cr-team", "about 20 hours", 9, {"scheme": "both"}),
    "cr-team-of-4": Study("mora-cr-team", "about 20 hours", 14, {"team_size": 4}),
}
