"""A process that turns kernels into LLVM code, each by itself.

It reads their symbols from standard input, and writes their code to standard output, both as JSON.
"""

import importlib
import json
import sys

import llvmlite.binding as llvm
import numba

from evoarena.compiled.kernels import KERNELS, Kernel, signature, symbol
from evoarena.compiled.lowering import teach_numba, type_of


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
    wanted = json.load(sys.stdin)
    for name in wanted:
        importlib.import_module(name.rpartition(".")[0])
    teach_numba(list(KERNELS.values()))
    for name in KERNELS:
        llvm.add_symbol(name, 1)  # Numba links what it compiles, though nothing is run here
    json.dump({name: translate(KERNELS[name]) for name in wanted}, sys.stdout)


if __name__ == "__main__":
    main()
