"""What a user's own module calls to add a sense, a statistic or an optimiser."""

import dis
import inspect
import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from evoarena.common import plugins
from evoarena.common.errors import InputError
from evoarena.compiled.kernels import KERNELS, guarded_kernel, kernel, reachable, signature, symbol
from evoarena.evolving.kinds.native.teams import TEAM_STATISTICS
from evoarena.search.optimisers.vectors.plugged import OWN_OPTIMISERS, AskAndTell
from evoarena.sim.bots.mind import Mind
from evoarena.sim.bots.tree.definition import DEFINITIONS, PLUGGED, Player, primitives_of
from evoarena.sim.bots.tree.interpreter import MOST_ARGUMENTS, renew_dispatch
from evoarena.sim.match.statistics import OWN_STATISTICS, Counts
from evoarena.trees import LARGEST_NUMBER, LITERAL

__all__ = ["Counts", "Mind", "Player", "optimiser", "sense", "statistic"]

_Sense = TypeVar("_Sense", bound=Callable[..., float])
_Statistic = TypeVar("_Statistic", bound=Callable[[Counts], float])
_Optimiser = TypeVar("_Optimiser", bound=Callable[[list[float], int, int], AskAndTell])


def sense(name: str, low: float = 0.0, high: float = 1.0) -> Callable[[_Sense], _Sense]:
    """Make a function of a `Mind`, and perhaps of players and numbers, part of the tree language.

    Its result is held between `low` and `high`. It is compiled, so it must stand in a module.
    """

    def add(function: _Sense) -> _Sense:
        taken = [one for one in DEFINITIONS if one != name or DEFINITIONS[one].primitive.group != PLUGGED]
        _check_name("sense", name, [LITERAL, "enemy", *taken])
        if not -LARGEST_NUMBER <= low < high <= LARGEST_NUMBER:
            raise InputError(f"The sense {name} lies in {low} to {high}. Give finite ends, the lower first.")
        _check_signature(name, function)
        if not plugins.note(function).file:
            raise InputError(f"The sense {name} must be compiled. Move it to a module, and import that.")
        for helper in reachable(function):
            if KERNELS.get(symbol(helper)) is not helper:
                _check_changes_nothing(name, helper)
                plugins.note(helper)  # an edit to its module changes results too
                kernel(helper)
        guarded_kernel(function, f"the sense {name}")
        define = primitives_of(PLUGGED)(name, (float(low), float(high)), says=f"{name} is high|{name} is low")
        define(function)
        renew_dispatch()
        return function

    return add


def statistic(function: _Statistic) -> _Statistic:
    """Let formulas use a function of one player's `Counts` in one match, by its name."""
    _check_name("statistic", function.__name__, TEAM_STATISTICS)
    plugins.note(function)
    OWN_STATISTICS[function.__name__] = function
    return function


def optimiser(maker: _Optimiser) -> _Optimiser:
    """Let experiments that evolve parameters use a class with `ask` and `tell`, by its name."""
    plugins.note(maker)
    OWN_OPTIMISERS[maker.__name__] = maker
    return maker


def _check_name(kind: str, name: str, taken: Collection[str]) -> None:
    if not re.fullmatch(r"[a-z][A-Za-z0-9_]{0,63}", name):
        raise InputError(f"A {kind} cannot be called {name!r}. Begin with a-z, and add letters, digits or _.")
    if name.lower() in map(str.lower, taken):
        raise InputError(f"There is already a {kind} called {name}. Choose another name.")


def _check_changes_nothing(name: str, function: Any) -> None:
    """Refuse a function that assigns to a field or an element, which can only be the match's own."""
    for instruction in dis.get_instructions(function):
        if instruction.opname in ("STORE_ATTR", "STORE_SUBSCR"):
            raise InputError(
                f"The sense {name} must change nothing, but {function.__name__} assigns to a field or an "
                "element. Keep the value in a local variable."
            )


def _check_signature(name: str, function: Any) -> None:
    count = function.__code__.co_argcount
    is_annotated = len(inspect.get_annotations(function)) == count + 1
    (first, *others), result = signature(function) if count and is_annotated else ((None,), None)
    is_fit = first is Mind and result is float and all(hint in (Player, float) for hint in others)
    if not is_fit or len(others) > MOST_ARGUMENTS or function.__defaults__ or function.__closure__:
        raise InputError(
            f"The sense {name} must be a plain function like f(mind: Mind) -> float, with up to "
            f"{MOST_ARGUMENTS} more arguments, each a Player or a float, and no defaults."
        )
