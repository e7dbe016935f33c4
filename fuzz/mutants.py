"""Break one rule at a time in a copy of the source, and see whether a test of that part notices."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]

# The file, what it says, and what it is made to say.
OPTIMISERS = {
    "ranks ignore ties": (
        "search/optimisers/selection.py",
        "+ 1 + bisect_right(ordered, merit)) / 2",
        "+ 1)",
    ),
    "the GA forgets its best": (
        "search/optimisers/vectors/genetic.py",
        "self._best is None or standings.fitness[leader] > self._best.fitness",
        "True",
    ),
    "parsimony rewards size": (
        "search/optimisers/tree_search.py",
        "results - self.parsimony",
        "results + self.parsimony",
    ),
    "a link that is off always stays off": (
        "search/optimisers/neat/genes.py",
        "_STAYS_OFF = 0.75",
        "_STAYS_OFF = 1",
    ),
    "halving repeats its seeds": (
        "search/loop/choosing.py",
        "play, number, matches * 2",
        "play, 0, matches * 2",
    ),
}
ENGINE = {
    "armour stops drowning": (
        "sim/engine/damage.py",
        "0 if hit.cause == Cause.DROWNING else _absorb",
        "_absorb",
    ),
    "knockback has no limit": ("sim/engine/damage.py", "min(hit.amount, _HARDEST_PUSH)", "hit.amount"),
    "a direct hit splashes too": ("sim/engine/damage.py", "victim != struck and ", ""),
    "a flag's thief stays protected": ("sim/engine/flags.py", "player.protected_until = 0", "pass"),
    "a held key jumps again": ("sim/engine/movement.py", " and not body.jump_held:", ":"),
}


def first_failure(file, old, new, tests):
    with tempfile.TemporaryDirectory() as folder:
        source = shutil.copytree(ROOT / "src", Path(folder, "src"))
        text = (path := source / "evoarena" / file).read_text()
        assert text.count(old) == 1, f"{file} no longer says {old!r}"
        path.write_text(text.replace(old, new))
        command = [sys.executable, "-m", "pytest", "--all", "-xq", "--tb=no", *tests]
        environment = os.environ | {"PYTHONPATH": str(source)}
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    return next((line.split()[1] for line in done.stdout.splitlines() if line.startswith("FAILED")), None)


def main():
    missed = 0
    for mutants, tests in (
        (OPTIMISERS, ["tests/optimisers", "tests/loop"]),
        (ENGINE, ["tests/engine"]),
    ):
        for name, mutant in mutants.items():
            if sys.argv[1:] in ([], [name]):
                failure = first_failure(*mutant, tests)
                missed += not failure
                print(f"{name}: {failure or 'NO TEST FAILS'}", flush=True)
    sys.exit(missed > 0)


if __name__ == "__main__":
    main()
