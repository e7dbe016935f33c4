"""The experiments of both papers, as presets, and how far the quick form cuts them down."""

from dataclasses import dataclass, field
from typing import Any

from evoarena.evolving.experiment import load_experiment

SEEDS = 10  # runs of each study, for an interval that can tell
QUICK_SEEDS = 3

_QUICK_DIVISOR = 10  # the quick form has a tenth of the generations
_QUICK = {"candidates": 2, "champion.matches": 4, "test_matches": 24}
_ON_THE_GRID = "8 hours on 25 computers, for 100 generations"


@dataclass(frozen=True)
class Study:
    preset: str
    their_time: str  # of one run
    changes: dict[str, Any] = field(default_factory=dict)

    def sweep(self, quick: bool) -> dict[str, Any]:
        """The changes that make it a sweep over the seeds, with random search as the second combination."""
        settings = load_experiment(self.preset, {}).settings
        cuts = _QUICK | {"generations": max(settings.stop.generations // _QUICK_DIVISOR, 4)} if quick else {}
        axes = {
            "sweep.method": [settings.search.method, "random"],
            "sweep.seeds": QUICK_SEEDS if quick else SEEDS,
        }
        return self.changes | cuts | axes


STUDIES = {
    "deathmatch": Study("kadlec-deathmatch", "not given"),
    "ctf": Study("kadlec-ctf", "64 hours on 25 computers"),
    **{f"dodge-{number}": Study(f"kadlec-dodge-{number}", _ON_THE_GRID) for number in range(1, 6)},
    "cr-bot": Study("mora-cr-bot", "about 20 hours"),
    "cr-team": Study("mora-cr-team", "about 20 hours"),
    "both": Study("mora-cr-team", "about 20 hours", {"scheme": "both"}),
    "cr-team-of-4": Study("mora-cr-team", "about 20 hours", {"team_size": 4}),
}
