"""Fuzz one of our own parsers with atheris. Anything that it raises but `InputError` is a find.

    pip install atheris
    python fuzz/run.py map -max_total_time=60

The targets are in targets.py: map, shaders, bsp, archive, entities, sketch, stored, tree and bot.
Further arguments go to libFuzzer. A warning, and an input that takes over 10 s, are finds too.

A find is saved in the system's temporary folder, under the name that the last line shows. Give that file in
place of the options to see it fail again. Then fix the whole kind of mistake, and add a test.
"""

import contextlib
import random
import re
import sys
import warnings
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))  # its writers make the first inputs

with atheris.instrument_imports(include=["evoarena"]):
    from targets import FOLDER, TARGETS

    from evoarena.common.errors import InputError

_NUMBER = re.compile(rb"-?\d+(?:\.\d+)?")
_ODD_NUMBERS = b"0 -0 -1 2 3 1e-7 1e-320 .5 131072 -131073 999999999 4294967296 1e308 1e999 nan".split()
_ODD_NUMBERS += [b"9" * 5000, "\N{ARABIC-INDIC DIGIT THREE}".encode(), "\N{SUPERSCRIPT TWO}".encode()]


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Also change whole numbers and lines, since a parser built on patterns gives the fuzzer few clues."""
    chance = random.Random(seed)
    kind, numbers, lines = chance.randrange(4), list(_NUMBER.finditer(data)), data.splitlines(keepends=True)
    if kind == 0 and numbers:
        number = chance.choice(numbers)
        data = data[: number.start()] + chance.choice(_ODD_NUMBERS) + data[number.end() :]
    elif kind == 1 and lines:
        lines[chance.randrange(len(lines))] = b"".join(chance.choices(lines, k=chance.randrange(3)))
        data = b"".join(lines)
    else:
        data = atheris.Mutate(data, max_size)
    return data[:max_size]


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(__doc__)
    name, *options = sys.argv[1:]
    target = TARGETS[name]
    folder = FOLDER / name
    corpus = folder / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(target.seeds()):
        (corpus / f"seed-{index}").write_bytes(seed)

    def try_one(data: bytes) -> None:
        with contextlib.suppress(InputError):
            target.read(data)

    warnings.simplefilter("error")
    inputs = [] if any(not option.startswith("-") for option in options) else [str(corpus)]
    defaults = ["-timeout=10", "-max_len=16384", "-keep_seed=1", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], *defaults, *options, *inputs], try_one, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
