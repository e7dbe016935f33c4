"""What the shell offers for a value. Where nothing fits, it offers files.

The names are found without importing their homes, which would take a second for each press of Tab.
"""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def _stems(pattern: str) -> list[str]:
    return sorted(path.stem for path in _PACKAGE.glob(pattern))


def presets() -> list[str]:
    return _stems("api/presets/*.toml")


def maps() -> list[str]:
    return _stems("maps/bundled/*.sketch")


def rules() -> list[str]:
    return _stems("rules/*.toml")


def bots() -> list[str]:
    return ["hunter", "flag-runner", "native"]


def modes() -> list[str]:
    return ["deathmatch", "team", "ctf"]


def styles() -> list[str]:
    return ["cautious", "aggressive", "defender"]


def formats() -> list[str]:
    return ["c", "csharp", "gdscript", "lua", "python", "godot", "json", "dot", "svg"]
