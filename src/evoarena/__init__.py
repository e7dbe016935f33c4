"""Evolve readable bots for arena shooters, and let them playtest your maps."""

import lazy_loader

# The names in __init__.pyi are imported on first use, so that the command line starts at once.
__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name != "__version__"]
