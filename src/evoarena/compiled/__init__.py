"""Plain Python functions over plain memory, which can also run as machine code.

Importing this package imports neither Numba nor LLVM: they are loaded only to compile or to run.
"""
