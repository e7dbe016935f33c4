"""A process that turns kernels into LLVM code, each by itself.

It reads their symbols from standard input, and writes a line for each to standard output, both as JSON.
"""

import gc
import importlib
import json
import os
import re
import sys
from typing import NoReturn

import llvmlite.binding as llvm
import numba

from evoarena.compiled.kernels import KERNELS, Kernel, fingerprint, reachable, signature, symbol
from evoarena.compiled.lowering import teach_numba, type_of
from evoarena.compiled.translating import PLUGIN_AT_FAULT


def translate(function: Kernel) -> str:
    parameters, result = signature(function)
    declared = type_of(result)(*map(type_of, parameters))
    options = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(declared, **options)(function)
    name = dispatcher.overloads[declared.args].fndesc.mangled_name
    module = llvm.parse_assembly(dispatcher.inspect_llvm(declared.args))
    # Numba numbers its helpers per process, so equal names from two translators must not be merged.
    for part in (*module.functions, *module.global_variables):
        if part.name == name:
            part.name, part.linkage = symbol(function), "external"
        elif not part.is_declaration:
            part.linkage = "internal"
    return str(module)


def main() -> None:
    gc.set_threshold(100_000)  # Numba makes many small objects
    order, answer, sys.stdout = json.load(sys.stdin), sys.stdout, sys.stderr  # a plugin may print
    wanted = order["kernels"]
    for module in [*order["plugins"], *(name.rpartition(".")[0] for name in wanted)]:
        importlib.import_module(module)
    if any(n not in KERNELS or fingerprint(KERNELS[n]) != wanted[n] for n in wanted):
        # The cache would keep the new code under the old code's key.
        _blame_plugin(
            "A plugin adds other senses when it is imported afresh. Restart Python after editing it."
            if order["plugins"]
            else "evoarena has changed since it was imported. Restart Python."
        )
    teach_numba(list(KERNELS.values()))
    for name in KERNELS:
        llvm.add_symbol(name, 1)  # Numba links what it compiles, though nothing is run here
    for name in wanted:
        print(json.dumps([name, _translated(name)]), file=answer, flush=True)
    os._exit(0)  # freeing all that Numba has built would take a second


def _translated(name: str) -> str:
    try:
        code = translate(KERNELS[name])
    except Exception as error:
        if not name.startswith("evoarena."):
            _blame_plugin(
                f"{name} cannot be compiled. Use only annotated functions of numbers in it.\n{error}"
            )
        raise
    if helper := re.search(r"^declare .*@numba_(\w+)", code, re.M):  # which no running program has
        _blame_plugin(f"{name} uses {helper[1]}, which compiled code lacks. Work it out in another way.")
    if not name.startswith("evoarena."):
        called = KERNELS.keys() & re.findall(r'^declare [^@]*@"?([^"(]+)', code, re.M)
        for unseen in sorted(called.difference(map(symbol, reachable(KERNELS[name])))):
            _blame_plugin(
                f"{name} reaches {unseen} through a module or an inner function. "
                "Import it by its name, and call it directly."
            )
    return code


def _blame_plugin(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(PLUGIN_AT_FAULT)


if __name__ == "__main__":
    main()
