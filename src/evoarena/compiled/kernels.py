"""Marking functions as kernels, and finding out what a kernel's machine code depends on."""

import enum
import functools
import os
import types
import typing
import zlib
from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar

import numpy as np

from evoarena.common.cache import content_key
from evoarena.compiled.records import Fixed, Layout, Pointer, Span, Struct, Value, layout_of

Kernel = Callable[..., Any]
K = TypeVar("K", bound=Kernel)

KERNELS: dict[str, Kernel] = {}
INLINED: set[str] = set()
USUAL_PROGRAMS: set[str] = set()
GUARDED: dict[str, str] = {}  # by symbol, what an error calls the kernel

# Numba's own switches keep their meaning.
INTERPRETED = os.environ.get("NUMBA_DISABLE_JIT", "0") != "0"
CHECK_BOUNDS = os.environ.get("NUMBA_BOUNDSCHECK", "0") != "0"

# A shortcut saves time and changes no result. A test turns them all off, and compares the digests.
SHORTCUTS = os.environ.get("EVOARENA_SHORTCUTS", "1") != "0"


def kernel(function: K) -> K:
    """Allow compiled code to call `function`, which stays an ordinary Python function.

    Its annotations are its compiled signature. It may use numbers, enums, tuples, values, records and
    other kernels, and it allocates nothing.
    """
    KERNELS[symbol(function)] = function
    return function


def inlined_kernel(function: K) -> K:
    """A kernel that is copied into its callers. It pays where many numbers go in and out for little work."""
    INLINED.add(symbol(function))
    return kernel(function)


def usual_program(function: K) -> K:
    """A kernel that most jobs call from Python. All such are compiled together, to keep the cores busy."""
    USUAL_PROGRAMS.add(symbol(function))
    return kernel(function)


def guarded_kernel(function: K, title: str) -> K:
    """A user's kernel. It and all that it calls check every index, and a failure is reported under `title`.

    Those of our kernels that it calls are compiled a second time for it, so the engine pays nothing.
    """
    GUARDED[symbol(function)] = title
    return kernel(function)


def failure_status(name: str) -> int:
    """The status with which a program ends if the guarded kernel of that symbol fails.

    It is a positive 32-bit number above Numba's own codes, and the same in every process.
    """
    return zlib.crc32(name.encode()) >> 2 | 1 << 30


class ProgramCall:
    """Stands in a kernel for another program's entry. See `in_its_own_program`."""

    def __init__(self, entry: Kernel) -> None:
        functools.update_wrapper(self, entry)
        self.entry, self.__name__ = entry, f"{entry.__name__}_program"

    def __call__(self, *arguments: Any) -> Any:
        return self.entry(*arguments)


def in_its_own_program(entry: K) -> K:
    """A kernel that calls the result calls the machine code of `native(entry)`, which is not linked again."""
    return typing.cast(K, _call_of(entry))


@functools.cache
def _call_of(entry: Kernel) -> Kernel:
    """One for all callers, since kernels are known by their names."""
    return kernel(typing.cast(Kernel, ProgramCall(entry)))


def symbol(function: Kernel) -> str:
    return f"{function.__module__}.{function.__name__}"


@functools.cache
def signature(function: Kernel) -> tuple[tuple[Any, ...], Any]:
    """The annotations of the parameters, and of the result."""
    hints = typing.get_type_hints(function, include_extras=True)
    result = hints.pop("return")
    return tuple(hints.values()), result


def callees(function: Kernel) -> list[Kernel]:
    """The functions that a kernel calls by their plain names."""
    return [value for value in _globals_used(function).values() if isinstance(value, types.FunctionType)]


def reachable(entry: Kernel, without: Collection[str] = ()) -> list[Kernel]:
    """`entry` and every kernel that it can come to call, other than through the symbols in `without`."""
    found = {entry: None}
    pending = [entry]
    while pending:
        for callee in callees(pending.pop()):
            if callee not in found and symbol(callee) not in without:
                found[callee] = None
                pending.append(callee)
    return list(found)


def program_calls(entry: Kernel) -> set[ProgramCall]:
    used = (value for function in reachable(entry) for value in _globals_used(function).values())
    return {value for value in used if isinstance(value, ProgramCall)}


@functools.cache
def fingerprint(function: Kernel) -> str:
    """A hash of all that the kernel's own code is compiled from, wherever that is written."""
    code = function.__code__
    used = [f"{name}={_describe(value)}" for name, value in _globals_used(function).items()]
    return content_key(_describe(function), code.co_code, repr((code.co_consts, code.co_names)), *used)


def _globals_used(function: Kernel) -> dict[str, Any]:
    scope = function.__globals__
    return {name: scope[name] for name in function.__code__.co_names if name in scope}


def _describe(value: Any) -> str:
    if isinstance(value, types.FunctionType):
        parameters, result = signature(value)
        names = value.__code__.co_varnames[: len(parameters)]
        hints = [_describe_type(hint) for hint in (*parameters, result)]
        return f"{'guarded ' * (symbol(value) in GUARDED)}{symbol(value)}{names}{hints}"
    if isinstance(value, np.ndarray):  # whose repr leaves out digits and elements
        return content_key(value.dtype.str, repr(value.shape), value.tobytes())
    if isinstance(value, ProgramCall):
        return f"program {_describe(value.entry)}"
    if isinstance(value, enum.EnumType):
        return repr(list(value))
    if isinstance(value, type) and issubclass(value, Value):
        return _describe_type(typing.cast(Any, value))
    return value.__name__ if isinstance(value, types.ModuleType) else repr(value)


@functools.cache
def _describe_type(hint: Any) -> str:
    if hint is types.NoneType:
        return "None"
    if typing.get_origin(hint) is tuple:
        return repr([_describe_type(part) for part in typing.get_args(hint)])
    return content_key(*_describe_layout(layout_of(hint)))


def _describe_layout(layout: Layout) -> Iterator[str]:
    yield type(layout).__name__
    if isinstance(layout, Struct):
        for name, field in layout.fields.items():
            yield f"{name}@{field.offset}"
            yield from _describe_layout(field.layout)
    elif isinstance(layout, Pointer):
        yield _describe_type(typing.cast(Any, layout.cls))
    elif isinstance(layout, Fixed | Span):
        yield from _describe_layout(layout.element)
    yield layout.dtype.str
