"""From a kernel to a cached object file: translate each kernel that it reaches, link them, optimise once."""

import contextlib
import functools
import importlib.metadata
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from subprocess import PIPE
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from evoarena.common import cache, plugins
from evoarena.common.cores import usable_cores
from evoarena.common.errors import InputError
from evoarena.compiled.kernels import (
    CHECK_BOUNDS,
    GUARDED,
    INLINED,
    KERNELS,
    Kernel,
    fingerprint,
    reachable,
    symbol,
)

PLUGIN_AT_FAULT = 3  # a translator's exit code

_MOST_TRANSLATORS = 4  # each takes a second to start, and 250 MB
_TRANSLATING = 0.7  # of the time that compiling takes; linking and optimising take the rest

log = logging.getLogger(__name__)


class _Section(NamedTuple):
    """Kernels that are translated alike: the engine's, or those under one guarded kernel."""

    entry: str
    is_checked: bool
    keys: dict[str, str]  # in the cache, by symbol


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    name, features = _processor()
    return target.create_target_machine(name, features, opt=3, reloc=relocation, jit=True)


def object_code(entry: Kernel) -> bytes:
    guarded = [one for one in reachable(entry) if symbol(one) in GUARDED]
    sections = [_section(entry, CHECK_BOUNDS), *(_section(one, True) for one in guarded)]
    keys = [f"{key}{name in INLINED}" for section in sections for name, key in section.keys.items()]
    key = cache.content_key(*_processor(), *keys)
    if code := cache.fetch("programs", key):
        return code
    _announce()
    with cache.taking_turns("compiling"):
        try:
            return cache.fetch("programs", key) or _compiled(key, sections)
        finally:
            _report(1.0)


def _section(entry: Kernel, is_checked: bool) -> _Section:
    kernels = reachable(entry, without=GUARDED)
    keys = {
        symbol(one): cache.content_key(_toolchain(), str(is_checked), fingerprint(one)) for one in kernels
    }
    return _Section(symbol(entry), is_checked, keys)


def _compiled(key: str, sections: list[_Section]) -> bytes:
    parts: dict[str, bytes] = {}
    for is_checked in (True, False):  # a user's mistake is found before the engine is translated
        keys = {
            name: key for one in sections if one.is_checked == is_checked for name, key in one.keys.items()
        }
        parts |= _parts(keys, is_checked)
    _report(_TRANSLATING)
    context = llvm.create_context()
    modules = [
        _linked(one.entry, [llvm.parse_assembly(parts[key].decode(), context) for key in one.keys.values()])
        for one in sections
    ]
    code = _optimised(_linked(sections[0].entry, modules))
    cache.keep("programs", {key: code})
    return code


def _parts(keys: dict[str, str], is_checked: bool) -> dict[str, bytes]:
    """The LLVM code of some kernels, by their keys in the cache."""
    stored = {key: part for key in keys.values() if (part := cache.fetch("kernels", key))}
    translated = _translate([name for name, key in keys.items() if key not in stored], is_checked)
    fresh = {keys[name]: part for name, part in translated.items()}
    cache.keep("kernels", fresh)
    return stored | fresh


@functools.cache
def _announce() -> None:
    log.info("Compiling the engine for this machine. This takes about half a minute, and happens only once.")


def _report(done: float) -> None:
    log.debug("compiling: %.0f%%", 100 * done, extra={"done": done})


@functools.cache
def _processor() -> tuple[str, str]:
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        return llvm.get_host_cpu_name(), ""


@functools.cache
def _toolchain() -> str:
    sources = [Path(__file__).with_name(f"{n}.py").read_bytes() for n in ("build", "translator", "lowering")]
    versions = [importlib.metadata.version(name) for name in ("numba", "llvmlite")]
    return cache.content_key(*sources, *versions, sys.version, llvm.get_process_triple())


def _translate(names: list[str], is_checked: bool) -> dict[str, bytes]:
    count = min(usable_cores(), _MOST_TRANSLATORS, 1 + len(names) // 20)
    translated: dict[str, bytes] = {}

    def translate_share(share: list[str]) -> None:
        for name, code in _run_translator(share, is_checked):
            translated[name] = code.encode()
            _report(_TRANSLATING * len(translated) / len(names))

    with ThreadPoolExecutor(count) as pool:
        list(pool.map(translate_share, filter(None, (names[start::count] for start in range(count)))))
    return translated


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


def _linked(entry: str, modules: list[Any]) -> Any:
    """One module that shows only `entry`, so that a kernel's checked and unchecked code do not clash."""
    module, *others = modules
    for other in others:
        module.link_in(other)
    for function in module.functions:
        if not function.is_declaration and function.name != entry:
            function.linkage = "internal"
        if function.name in INLINED:
            function.add_function_attribute("alwaysinline")
    return module


def _optimised(module: Any) -> bytes:
    machine = target_machine()
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    code: bytes = machine.emit_object(module)
    return code
