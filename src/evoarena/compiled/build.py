"""From a kernel to a cached object file: translate each kernel that it reaches, link them, optimise once."""

import functools
import importlib.metadata
import json
import logging
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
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
        return cache.fetch("programs", key) or _compiled(key, sections)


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
    log.info("Compiling the engine for this machine. This takes about a minute, and happens only once.")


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
    shares = [share for start in range(count) if (share := names[start::count])]
    with ThreadPoolExecutor(count) as pool:
        answers = pool.map(functools.partial(_run_translator, is_checked=is_checked), shares)
        return {name: code.encode() for answer in answers for name, code in answer.items()}


def _run_translator(names: list[str], is_checked: bool) -> dict[str, str]:
    # Optimising each kernel by itself would be wasted: the linked whole is optimised.
    environment = os.environ | {"NUMBA_OPT": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
    environment["NUMBA_BOUNDSCHECK"] = str(int(is_checked))
    command = [sys.executable, "-P", "-m", "evoarena.compiled.translator"]
    order = {"plugins": plugins.importable(), "kernels": {name: fingerprint(KERNELS[name]) for name in names}}
    done = subprocess.run(command, input=json.dumps(order).encode(), capture_output=True, env=environment)
    if done.returncode == PLUGIN_AT_FAULT:
        raise InputError(done.stderr.decode(errors="replace").strip())
    if done.returncode != 0:
        raise RuntimeError(f"Compiling failed:\n{done.stderr.decode(errors='replace')}")
    translated: dict[str, str] = json.loads(done.stdout)
    return translated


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
