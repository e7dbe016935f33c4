"""Calling a kernel as machine code."""

import ctypes
import functools
import threading
import traceback
from types import NoneType
from typing import Any, cast

from evoarena.common.errors import PluginError
from evoarena.compiled.kernels import (
    GUARDED,
    INTERPRETED,
    KERNELS,
    K,
    Kernel,
    failure_status,
    program_calls,
    signature,
    symbol,
)
from evoarena.compiled.records import Record, Scalar, layout_of

_RETURNED = 0  # Numba's status code
_RETURNED_NONE = -2  # likewise, for a function without a result

_loading = threading.RLock()
_loaded: dict[Kernel, "_Program"] = {}
_retired: list["_Program"] = []


def native(entry: K) -> K:
    """`entry` compiled, for arguments that are records or numbers. A call releases the GIL."""
    if INTERPRETED:
        return cast(K, functools.partial(_interpret, entry))
    with _loading:
        if entry not in _loaded:
            _loaded[entry] = _Program(entry)
        return cast(K, _loaded[entry])


def _interpret(entry: Kernel, *arguments: Any) -> Any:
    """Run a kernel as Python, which can name the line at which a guarded kernel fails."""
    try:
        return entry(*arguments)
    except Exception as error:
        for frame, line in traceback.walk_tb(error.__traceback__):
            if title := GUARDED.get(f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"):
                raise PluginError(
                    f"{frame.f_code.co_filename}, line {line}: {title} fails with {error!r}. Mend it."
                ) from error
        raise


def forget_programs() -> None:
    """For when a kernel has been replaced. The old code stays in memory, as it may be running."""
    with _loading:
        _retired.extend(_loaded.values())
        _loaded.clear()


class _Program:
    def __init__(self, entry: Kernel) -> None:
        import llvmlite.binding as llvm

        from evoarena.compiled.build import object_code, target_machine

        for call in program_calls(entry):
            llvm.add_symbol(symbol(call), cast(_Program, native(call.entry)).address)
        self._name = symbol(entry)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_code(entry)))
        self._engine.finalize_object()
        self._parameters, result = signature(entry)
        self._result = ctypes.c_void_p if result is NoneType else _c_type(result)
        # Numba's convention: the places for the result and for an exception come first.
        shape = ctypes.CFUNCTYPE(
            ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, *map(_c_type, self._parameters)
        )
        self.address: int = self._engine.get_function_address(self._name)
        self._call = shape(self.address)

    def __call__(self, *arguments: Any) -> Any:
        values = [
            _address(argument, hint) if issubclass(hint, Record) else argument
            for argument, hint in zip(arguments, self._parameters, strict=True)
        ]
        result, exception = self._result(), ctypes.c_void_p()
        status = self._call(ctypes.byref(result), ctypes.byref(exception), *values)
        if status not in (_RETURNED, _RETURNED_NONE):
            raise self._failure(status)
        return result.value

    def _failure(self, status: int) -> Exception:
        for name, title in GUARDED.items():
            if status == failure_status(name):
                return PluginError(
                    f"{KERNELS[name].__code__.co_filename}: {title}, or a function that it calls, used an "
                    "index that is out of range or raised an error. Keep each index from 0 to below its "
                    "array's length. With NUMBA_DISABLE_JIT=1 this message gives the line."
                )
        return IndexError(f"An index was out of range under {self._name}. NUMBA_DISABLE_JIT=1 shows where.")


def _address(record: Record, wanted: type) -> int:
    if type(record) is not wanted:
        raise TypeError(f"expected a {wanted.__name__}, not a {type(record).__name__}")
    return record._address


def _c_type(hint: Any) -> Any:
    layout = layout_of(hint)
    return layout.stored_as if isinstance(layout, Scalar) else ctypes.c_void_p
