"""The functions of the tree language. Every module in this folder is imported, and so adds its own."""

import importlib
import pkgutil

# The reference page lists these first. The order has no effect on play or on evolution.
_FIRST = ("basic", "flags", "tactics", "team", "rule_senses")

for _name in (*_FIRST, *(module.name for module in pkgutil.iter_modules(__path__))):
    importlib.import_module(f"{__name__}.{_name}")
