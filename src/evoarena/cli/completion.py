"""What the shell offers for a value. Where nothing fits, it offers files.

The names are found without importing their homes, which would take a second for each press of Tab.
"""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def _stems(pattern: str) -> list[str]:
    return sorted(path.stem for path in _PACKAGE.glob(pattern))


def _or_files(names: list[str], incomplete: str) -> list[str]:
    """The names that fit and the files too, since a name would keep the shell from offering files."""
    fitting = [name for name in names if name.startswith(incomplete)]
    files = sorted(path.name for path in Path().iterdir() if incomplete and path.name.startswith(incomplete))
    return fitting and fitting + files


def presets(incomplete: str) -> list[str]:
    return _or_files(_stems("evolving/presets/*.toml"), incomplete)


def maps(incomplete: str) -> list[str]:
    return _or_files(_stems("sim/maps/bundled/*.sketch"), incomplete)


def rules(incomplete: str) -> list[str]:
    return _or_files(_stems("sim/rules/*.toml"), incomplete)


def bots(incomplete: str) -> list[str]:
    return _or_files(["hunter", "flag-runner", "native", "human", "veteran"], incomplete)


def modes() -> list[str]:
    return ["deathmatch", "team", "ctf"]


def styles() -> list[str]:
    return ["cautious", "aggressive", "defender"]


def formats() -> list[str]:
    return ["c", "csharp", "gdscript", "lua", "python", "godot", "json", "dot", "svg"]
