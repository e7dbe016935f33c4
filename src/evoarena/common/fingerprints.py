"""Hashes of users' own code, by which a run notices that a judge or a plugin has been edited."""

import dis
import functools
import hashlib
import itertools
import shutil
import site
import sys
import sysconfig
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any, Literal

import numpy as np

from evoarena.common.cache import content_key

_Variable = tuple[Literal["shared", "closure"], str]  # where it lives, and its name

_DIGITS = 12  # hexadecimal, as in the hash of a release
_PLAIN = (str, bytes, int, float, complex, type(None), Path)
_LIBRARY_FOLDERS = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())

# What each changeable object held when it was first hashed, by its id. What a judge writes into its caches
# and logs after that is no edit. The object itself is kept too, so that no other can get its id.
_FIRST_CONTENTS: dict[int, tuple[object, list[Any]]] = {}


def of_code(*roots: object) -> str:
    """A hash of functions or classes, with all the user's code and values that they refer to.

    It reads what is in memory, so it works in a notebook too, and comments and unrelated code do not count.
    Nor does a variable that the code itself assigns to, as that is its state.
    """
    state = {one for code in _reached(roots, ()) if isinstance(code, CodeType) for one in _assigned_in(code)}
    return content_key(*(repr(one) for one in _reached(roots, state) if isinstance(one, _PLAIN)))[:_DIGITS]


def of_command(words: Sequence[str], folder: Path) -> str:
    """A hash of a command that runs in `folder`, and of the files that it names.

    A script's other modules are likely to lie beside it, so files there with the same suffix count too.
    """
    named = [folder / word.rpartition("=")[2] for word in (shutil.which(words[0]) or words[0], *words[1:])]
    contents: list[bytes] = []
    for path in named:
        with suppress(OSError, ValueError):  # most words are no path
            beside = path.parent.iterdir() if path.suffix and path.is_file() else [path]
            alike = sorted(one for one in beside if one.suffix == path.suffix and one.is_file())
            contents += map(_file_hash, alike)
    return content_key(*words, *contents)[:_DIGITS]


def _file_hash(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _reached(roots: Sequence[object], state: Container[_Variable]) -> Iterator[Any]:
    """All that the roots refer to, but not through the variables named in `state`."""
    waiting = [*roots, *(root.__code__ for root in roots if isinstance(root, FunctionType))]
    seen: dict[int, object] = {}
    while waiting:
        thing = waiting.pop()
        if isinstance(thing, tuple):
            waiting += thing
        elif isinstance(thing, _PLAIN):
            yield thing
        elif id(thing) not in seen:
            seen[id(thing)] = thing
            waiting += _parts(thing, state)
            yield thing


def _parts(thing: Any, state: Container[_Variable]) -> list[Any]:
    match thing:
        case CodeType():
            return [thing.co_code, *thing.co_names, *thing.co_consts]
        case FunctionType() if _is_users(thing.__module__):
            read = [value for variable, value in _variables_of(thing) if variable not in state]
            return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, *read]
        case MethodType():
            return [thing.__func__, thing.__self__]
        case functools.partial():
            return [thing.func, thing.args, thing.keywords]
        case property():
            return [thing.fget]
        case ModuleType():
            return _members(thing, state) if _is_users(thing.__name__) else [thing.__name__]
        case type():
            return (
                [*thing.__bases__, *_members(thing, state)]
                if _is_users(thing.__module__)
                else [thing.__name__]
            )
    if id(thing) not in _FIRST_CONTENTS:
        _FIRST_CONTENTS[id(thing)] = thing, _contents(thing)
    return _FIRST_CONTENTS[id(thing)][1]


def _contents(thing: Any) -> list[Any]:
    match thing:
        case list():
            return list(thing)
        case dict():
            return list(thing.items())
        case set() | frozenset():
            return sorted(repr(one) for one in thing if isinstance(one, _PLAIN))
        case np.ndarray():
            return thing.ravel().tolist() if thing.dtype.hasobject else [content_key(thing.tobytes())]
    if _is_users(type(thing).__module__):
        return [type(thing), *getattr(thing, "__dict__", {}).items()]
    return [type(thing), getattr(thing, "__wrapped__", None)]  # as a library's decorator leaves it


def _members(holder: type | ModuleType, state: Container[_Variable]) -> list[Any]:
    """A class's members, without what Python itself adds, such as the docstring and the file's path."""
    return [
        (name, value)
        for name, value in vars(holder).items()
        if callable(value) or not (name.startswith("__") or ("shared", name) in state)
    ]


def _variables_of(function: FunctionType) -> Iterator[tuple[_Variable, Any]]:
    """The variables that a function reads from its module and its closure."""
    for name in _globals_read(function.__code__):
        yield ("shared", name), function.__globals__.get(name)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            yield ("closure", name), cell.cell_contents


def _assigned_in(code: CodeType) -> Iterator[_Variable]:
    """The variables that outlive a call and that the code assigns to, but for those of `self`."""
    for before, step in itertools.pairwise(dis.get_instructions(code)):
        if step.opname == "STORE_GLOBAL" or (step.opname == "STORE_ATTR" and before.argval != "self"):
            yield "shared", step.argval
        elif step.opname == "STORE_DEREF" and step.argval in code.co_freevars:
            yield "closure", step.argval


def _globals_read(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_read(inner)


def _is_users(module: str | None) -> bool:
    """Whether a module is neither ours nor an installed library's. A notebook has no file."""
    if not module or module.partition(".")[0] in ("evoarena", *sys.stdlib_module_names):
        return False
    file = getattr(sys.modules.get(module), "__file__", None)
    return not (file and any(map(Path(file).is_relative_to, _LIBRARY_FOLDERS)))
