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
from typing import Any

import llvmlite.binding as llvm

from evoarena.common import cache, plugins
from evoarena.common.cores import usable_cores
from evoarena.common.errors import InputError
from evoarena.compiled.kernels import CHECK_BOUNDS, INLINED, KERNELS, Kernel, fingerprint, reachable, symbol

PLUGIN_AT_FAULT = 3  # a translator's exit code

_MOST_TRANSLATORS = 4  # each takes a second to start, and 250 MB

log = logging.getLogger(__name__)


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    name, features = _processor()
    return target.create_target_machine(name, features, opt=3, reloc=relocation, jit=True)


def object_code(entry: Kernel) -> bytes:
    keys = {symbol(k): cache.content_key(_toolchain(), fingerprint(k)) for k in reachable(entry)}
    key = cache.content_key(*_processor(), *keys.values(), *sorted(INLINED.intersection(keys)))
    if code := cache.fetch("programs", key):
        return code
    _announce()
    with cache.taking_turns("compiling"):
        return cache.fetch("programs", key) or _compiled(entry, key, keys)


def _compiled(entry: Kernel, key: str, keys: dict[str, str]) -> bytes:
    parts = {name: cache.fetch("kernels", part_key) for name, part_key in keys.items()}
    translated = _translate([name for name, part in parts.items() if part is None])
    cache.keep("kernels", {keys[name]: part for name, part in translated.items()})
    code = _link(symbol(entry), [part or translated[name] for name, part in parts.items()])
    cache.keep("programs", {key: code})
    return code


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
    return cache.content_key(*sources, *versions, sys.version, llvm.get_process_triple(), str(CHECK_BOUNDS))


def _translate(names: list[str]) -> dict[str, bytes]:
    count = min(usable_cores(), _MOST_TRANSLATORS, 1 + len(names) // 20)
    shares = [share for start in range(count) if (share := names[start::count])]
    with ThreadPoolExecutor(count) as pool:
        return {
            name: code.encode() for part in pool.map(_run_translator, shares) for name, code in part.items()
        }


def _run_translator(names: list[str]) -> dict[str, str]:
    # Optimising each kernel by itself would be wasted: the linked whole is optimised.
    environment = os.environ | {"NUMBA_OPT": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-P", "-m", "evoarena.compiled.translator"]
    order = {"plugins": plugins.importable(), "kernels": {name: fingerprint(KERNELS[name]) for name in names}}
    done = subprocess.run(command, input=json.dumps(order).encode(), capture_output=True, env=environment)
    if done.returncode == PLUGIN_AT_FAULT:
        raise InputError(done.stderr.decode(errors="replace").strip())
    if done.returncode != 0:
        raise RuntimeError(f"Compiling failed:\n{done.stderr.decode(errors='replace')}")
    translated: dict[str, str] = json.loads(done.stdout)
    return translated


def _link(entry: str, parts: list[bytes]) -> bytes:
    context = llvm.create_context()
    module, *others = (llvm.parse_assembly(part.decode(), context) for part in parts)
    for other in others:
        module.link_in(other)
    for function in module.functions:
        if not function.is_declaration and function.name != entry:
            function.linkage = "internal"
        if function.name in INLINED:
            function.add_function_attribute("alwaysinline")
    machine = target_machine()
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    code: bytes = machine.emit_object(module)
    return code
