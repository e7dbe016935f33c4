"""Writing an experiment file that sets and explains every key."""

from collections.abc import Collection, Mapping
from pathlib import Path

import tomlkit
from tomlkit.container import Container
from tomlkit.items import Table

from evoarena.common.errors import InputError, suggestion
from evoarena.common.settings import Settings, choices_of
from evoarena.evolving.experiment import load_experiment, presets
from evoarena.sim.engine.rulebook import Mode
from evoarena.sim.maps import bundled_maps, load_level
from evoarena.sim.rules.loading import bundled_rules, load_rules

_HEADING = "An evoarena experiment. Run it with: evoarena evolve THIS_FILE"
_SWEEP_HELP = "To compare settings, list their values. Each combination is run with each seed."
_SWEEP = {"sweep": {"seeds": 5, "trials": [1, 4]}}
# The values that are shown, in a comment, for keys that are unset.
_EXAMPLES = {
    "rules": "openarena",
    "minutes": 10,
    "training_matches": 5000,
    "target_fitness": 5,
    "stagnation": 20,
}


# What each style adds to a preset's fitness. Caution pays only in a won match, or standing still would do.
STYLES = {
    "cautious": "+ 40 * win / (1 + deaths)",
    "aggressive": "+ frags + damage_dealt / 100 - item_pickups / 2",
    "defender": "- 2 * captures_against + guarding_seconds / 15",
}
DEFENDED_MAP = "ramparts"  # on joust, players spawn at the other team's flag


def write_experiment(
    path: Path, preset: str | None, map: str | None, style: str | None = None, rules: str | None = None
) -> None:
    if str(path).lower() in presets():
        raise InputError(f"{path}: is a preset, not a name for the file. Write: init --preset {path}")
    style = style and style.lower()
    if style is not None and style not in STYLES:
        raise InputError(f"There is no style '{style}'. {suggestion(style, STYLES)}")
    if map is not None:
        load_level(map)
        map = _as_named_in(path, map, bundled_maps())
    if rules is not None:
        load_rules(rules)
        rules = _as_named_in(path, rules, bundled_rules())
    if style == "defender" and preset is None:
        map = map or DEFENDED_MAP
    preset = preset or ("ctf" if style == "defender" else "deathmatch")
    changes = {key: value for key, value in (("map", map), ("rules", rules)) if value is not None}
    settings = load_experiment(preset, changes).settings
    if style is not None and settings.mode is None:
        raise InputError(f"A style is a way of fighting, and {preset} has no fights. Leave out the style.")
    if style == "defender" and settings.mode is not Mode.CTF:
        raise InputError(f"A defender needs a flag to guard, and {preset} has none. Choose the preset ctf.")
    if style is not None:
        settings = settings.model_copy(update={"fitness": f"{settings.fitness} {STYLES[style]}"})
    document = tomlkit.document().add(tomlkit.comment(_HEADING)).add(tomlkit.nl())
    _add_keys(document, settings, settings.counted)
    for line in (_SWEEP_HELP, *tomlkit.dumps(_SWEEP).splitlines()):
        document.add(tomlkit.comment(line))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            tomlkit.dump(document, file)
    except OSError as error:
        raise InputError(f"{path}: cannot be created ({error.strerror}). Give another name.") from error


def _as_named_in(file: Path, name: str, bundled: Collection[str]) -> str:
    """The name of a map or rules as `file` must give it: a relative path would start at its folder."""
    is_path = name.lower() not in bundled and not name.lower().startswith("openarena:")
    return str(Path(name).absolute()) if is_path and file.parent != Path() else name


def _add_keys(into: Container | Table, settings: Settings, statistics: Mapping[str, str]) -> None:
    """Add each key under comments that explain it, the plain keys before the tables."""
    for key, value in sorted(settings, key=lambda pair: isinstance(pair[1], Settings)):
        if isinstance(value, Settings):
            _add_keys(table := tomlkit.table().add(tomlkit.nl()), value, statistics)
            into.add(key, table)
            continue
        field = type(settings).model_fields[key]
        comments = [str(field.description)]
        if key == "fitness":
            comments += [f"  {name:16} {meaning}" for name, meaning in statistics.items()]
        if len(choices := choices_of(field.annotation)) > 1:
            comments.append(f"One of: {', '.join(map(str, choices))}.")
        if value is None and key in _EXAMPLES:
            comments.append(tomlkit.dumps({key: _EXAMPLES[key]}).strip())
        for line in comments:
            into.add(tomlkit.comment(line))
        if value is not None:
            into.add(key, value)
        into.add(tomlkit.nl())
