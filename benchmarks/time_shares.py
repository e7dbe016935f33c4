"""Where the CPU time of matches and of evolutions goes, by sampling. For Linux, with `perf` and `nm`.

A kernel that the compiler copied into its caller counts as that caller.
"""

import gc
import os
import signal
import subprocess
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

from tables import heading, row

import evoarena
from evoarena.compiled.build import object_code
from evoarena.compiled.kernels import symbol
from evoarena.compiled.native import native
from evoarena.sim.match.loop import advance

MAP, OUTSIDE = "openarena:oa_dm1", "Python and libraries"
PARTS = {  # a kernel belongs to the first that starts its name
    "engine.collision": "Collision, for movement, sight and shots",
    "engine.clipping": "Collision, for movement, sight and shots",
    "engine.vicinity": "Collision, for movement, sight and shots",
    "engine.movement": "Movement",
    "engine.sliding": "Movement",
    "engine.": "Weapons, items, triggers and movers",
    "navigation.": "Finding and following routes",
    "bots.": "Memory and decisions",
    "": "The loop, and the small kernels copied into it",
}


def samples_of(job, folder):
    """How often the processor was found at each address."""
    data = Path(folder, "perf.data")
    command = ["perf", "record", "-qe", "cpu-clock", "--control=fd:0,1", "-o", data, "-p", str(os.getpid())]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as recorder:
        recorder.stdin.write(b"ping\n")
        recorder.stdout.readline()  # it has attached
        job()
        recorder.send_signal(signal.SIGINT)
        recorder.wait()
    listing = subprocess.check_output(["perf", "script", "-i", data, "-F", "ip"], text=True)
    return Counter(int(word, 16) for word in listing.split())


def kernel_addresses(folder):
    (path := Path(folder, "match.o")).write_bytes(object_code(advance))
    listing = subprocess.check_output(["nm", "--portability", "--radix=d", path], text=True)
    rows = [line.split() for line in listing.splitlines()]
    spans = {name: [int(word) for word in span] for name, kind, *span in rows if kind in "tT"}
    base = native(advance).address - spans[symbol(advance)][0]
    return {name: range(base + start, base + start + size) for name, (start, size) in spans.items()}


def part_at(address, kernels):
    name = next((name for name, span in kernels.items() if address in span), None)
    if name is None:
        return OUTSIDE
    return next(part for start, part in PARTS.items() if name.removeprefix("evoarena.sim.").startswith(start))


def main():
    gc.set_threshold(100_000)  # as the command line does
    with tempfile.TemporaryDirectory() as folder:
        duels = partial(evoarena.compare, "native", "native", map=MAP, matches=1000, workers=1)
        evolution = partial(evoarena.evolve, "deathmatch", out=Path(folder, "run"), workers=1, report=False)
        jobs = {"Duels of `native`": duels, "`evolve deathmatch`": evolution}
        for name in (MAP, "duel"):
            evoarena.compare("native", "native", map=name, seconds=1)  # compile, bake and import beforehand
        kernels, shares = kernel_addresses(folder), []
        for job in jobs.values():
            parts = Counter()
            for address, count in samples_of(job, folder).items():
                parts[part_at(address, kernels)] += count
            shares.append(parts)
    heading("Share of the CPU time", *jobs)
    for part in dict.fromkeys((*PARTS.values(), OUTSIDE)):
        row(part, *(f"{parts[part] / parts.total():.0%}" for parts in shares))


if __name__ == "__main__":
    main()
