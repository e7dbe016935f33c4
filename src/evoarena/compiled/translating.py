"""Having processes of `translator` turn kernels into LLVM code, side by side."""

import contextlib
import json
import os
import queue
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from subprocess import PIPE

from evoarena.common import plugins
from evoarena.common.cores import usable_cores
from evoarena.common.errors import InputError
from evoarena.compiled.kernels import KERNELS, fingerprint

PLUGIN_AT_FAULT = 3  # a translator's exit code

_MOST_TRANSLATORS = 4  # each takes a second to start, and 250 MB


def translations(names: list[str], is_checked: bool) -> Iterator[tuple[str, str]]:
    """Each kernel's symbol and LLVM code, roughly in order. The work goes on while the caller is busy."""
    count = min(usable_cores(), _MOST_TRANSLATORS, 1 + len(names) // 20)
    done = queue.SimpleQueue[tuple[str, str] | Exception]()

    def translate(share: list[str]) -> None:
        try:
            for translation, _ in zip(_run_translator(share, is_checked), share, strict=True):
                done.put(translation)
        except Exception as error:
            done.put(error)

    with ThreadPoolExecutor(count) as pool:
        for share in filter(None, (names[start::count] for start in range(count))):
            pool.submit(translate, share)
        for _ in names:
            if isinstance(translation := done.get(), Exception):
                raise translation
            yield translation


def _run_translator(names: list[str], is_checked: bool) -> Iterator[tuple[str, str]]:
    """Each kernel's symbol and LLVM code, as soon as a new process has translated it."""
    # Optimising each kernel by itself would be wasted: the linked whole is optimised.
    environment = os.environ | {"NUMBA_OPT": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
    environment["NUMBA_BOUNDSCHECK"] = str(int(is_checked))
    command = [sys.executable, "-P", "-m", "evoarena.compiled.translator"]
    order = {"plugins": plugins.importable(), "kernels": {name: fingerprint(KERNELS[name]) for name in names}}
    with tempfile.TemporaryFile() as errors:
        with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=errors, env=environment) as process:
            assert process.stdin and process.stdout
            with contextlib.suppress(OSError), process.stdin:  # if it has died, its errors say why
                process.stdin.write(json.dumps(order).encode())
            yield from (json.loads(line) for line in process.stdout if line.endswith(b"\n"))
        errors.seek(0)
        message = errors.read().decode(errors="replace")
    if process.returncode == PLUGIN_AT_FAULT:
        raise InputError(message.strip())
    if process.returncode != 0:
        raise RuntimeError(f"Compiling failed:\n{message}")
