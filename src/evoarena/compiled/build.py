"""From a kernel to a cached object file: translate each kernel that it reaches, link them, optimise once."""

import contextlib
import functools
import importlib.metadata
import logging
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from evoarena.common import cache
from evoarena.compiled.kernels import (
    CHECK_BOUNDS,
    GUARDED,
    INLINED,
    KERNELS,
    USUAL_PROGRAMS,
    Kernel,
    fingerprint,
    reachable,
    symbol,
)
from evoarena.compiled.translating import translations

_TOOLS = "build", "translating", "translator", "lowering"  # the modules that shape all machine code

log = logging.getLogger(__name__)


class _Section(NamedTuple):
    """Kernels that are translated alike: the engine's, or those under one guarded kernel."""

    entry: str
    is_checked: bool
    keys: dict[str, str]  # in the cache, by symbol


class _Program(NamedTuple):
    key: str  # in the cache
    sections: list[_Section]  # the engine's first


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    name, features = _processor()
    return target.create_target_machine(name, features, opt=3, reloc=relocation, jit=True)


def object_code(entry: Kernel) -> bytes:
    program = _program(entry)
    if code := cache.fetch("programs", program.key):
        return code
    _announce()
    with cache.taking_turns("compiling"):
        wanted = {one.key: one for one in (*_companions(entry), program)}
        found = {key: cache.fetch("programs", key) for key in wanted}
        missing = [wanted[key] for key in wanted if not found[key]]
        try:
            return found[program.key] or _compiled(missing)[program.key]
        finally:
            _report(1.0)


def _companions(entry: Kernel) -> list[_Program]:
    """The programs to compile together with this one. A user's kernel waits until it is needed."""
    programs = (_program(KERNELS[name]) for name in sorted(USUAL_PROGRAMS))
    return [one for one in programs if len(one.sections) == 1] if symbol(entry) in USUAL_PROGRAMS else []


def _program(entry: Kernel) -> _Program:
    guarded = [one for one in reachable(entry) if symbol(one) in GUARDED]
    sections = [_section(entry, CHECK_BOUNDS), *(_section(one, True) for one in guarded)]
    keys = [f"{key}{name in INLINED}" for section in sections for name, key in section.keys.items()]
    return _Program(cache.content_key(*_processor(), *keys), sections)


def _section(entry: Kernel, is_checked: bool) -> _Section:
    kernels = reachable(entry, without=GUARDED)
    keys = {
        symbol(one): cache.content_key(_toolchain(), str(is_checked), fingerprint(one)) for one in kernels
    }
    return _Section(symbol(entry), is_checked, keys)


def _compiled(programs: list[_Program]) -> dict[str, bytes]:
    """The programs' object files. The largest is optimised while the kernels of the others are translated."""
    programs = sorted(programs, key=lambda program: -len(program.sections[0].keys))
    guarded = {name: key for one in programs for part in one.sections[1:] for name, key in part.keys.items()}
    engine = {name: key for one in programs for name, key in one.sections[0].keys.items()}
    parts, codes = (
        dict(_parts(guarded, True)),
        {},
    )  # first, so that a user's mistake is found soon
    steps, optimised = len(guarded) + len(engine) + sum(len(one.sections[0].keys) for one in programs), 0
    with contextlib.closing(_parts(engine, CHECK_BOUNDS)) as coming:
        for program in programs:
            for key in program.sections[0].keys.values():
                while key not in parts:
                    parts.update([next(coming)])
                    _report((len(parts) + optimised) / steps)
            codes[program.key] = _optimised(_whole(program, parts))
            cache.keep("programs", {program.key: codes[program.key]})
            optimised += len(program.sections[0].keys)
    return codes


def _whole(program: _Program, parts: dict[str, bytes]) -> Any:
    context = llvm.create_context()
    modules = [
        _linked(one.entry, [llvm.parse_assembly(parts[key].decode(), context) for key in one.keys.values()])
        for one in program.sections
    ]
    return _linked(program.sections[0].entry, modules)


def _parts(keys: dict[str, str], is_checked: bool) -> Generator[tuple[str, bytes], None, None]:
    """Some kernels' keys in the cache, with their LLVM code: first the stored ones, and then the others."""
    stored = {key: part for key in keys.values() if (part := cache.fetch("kernels", key))}
    yield from stored.items()
    fresh: dict[str, bytes] = {}
    try:
        for name, code in translations([name for name, key in keys.items() if key not in stored], is_checked):
            fresh[keys[name]] = code.encode()
            yield keys[name], fresh[keys[name]]
    finally:
        cache.keep("kernels", fresh)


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
    sources = [Path(__file__).with_name(f"{n}.py").read_bytes() for n in _TOOLS]
    versions = [importlib.metadata.version(name) for name in ("numba", "llvmlite")]
    return cache.content_key(*sources, *versions, sys.version, llvm.get_process_triple())


def _linked(entry: str, modules: list[Any]) -> Any:
    """One module that shows only `entry`, so that a kernel's checked and unchecked code do not clash."""
    while len(modules) > 1:  # in pairs, since each link takes longer the larger the module is
        for module, other in zip(modules[::2], modules[1::2], strict=False):
            module.link_in(other)
        modules = modules[::2]
    (module,) = modules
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
