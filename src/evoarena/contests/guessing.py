"""Giving a map without spawn points some, and keeping them in the file beside it for its designer to edit."""

import json
import logging
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.common.text import MAX_TEXT_BYTES, read_bytes, read_text, write_file
from evoarena.common.toml import parse_toml
from evoarena.sim.maps.additions import with_guesses
from evoarena.sim.maps.companion import Addition, companion_path
from evoarena.sim.maps.level import Level
from evoarena.sim.maps.loading import guesses_advice
from evoarena.sim.navigation.furnishing import guess_markers
from evoarena.sim.rules import Rules

_HEADING = """\
# evoarena guessed these, as the map has no spawn point. Move, change or delete them as you like.
# A position is on the floor, in the coordinates of the map's file.
# Those that are marked as guessed are ignored once the map has a spawn point of its own.
"""

log = logging.getLogger(__name__)


def with_guessed_markers(level: Level, rules: Rules, file: Path | None) -> Level:
    guesses = guess_markers(level, rules)
    advice = "They could not be saved, so place your own in the map."
    # The maps of an archive share one companion.
    if file and file.suffix.lower() not in (".pk3", ".zip") and _kept(guesses, companion_path(file)):
        advice = guesses_advice(file)
    level = with_guesses(level, guesses, advice)
    log.warning("%s", level.remarks[0].message)
    return level


def _kept(guesses: list[Addition], path: Path) -> bool:
    """Add the guesses after all that the file has. False if that would spoil it, or it cannot be written."""
    added = _HEADING + "".join(map(_table, guesses))
    try:
        data, text = (
            (read_bytes(path, MAX_TEXT_BYTES) + b"\n", read_text(path)) if path.exists() else (b"", "")
        )
        if _HEADING in text or b"\0" in data:  # guessed before, or in UTF-16
            return added in text
        parse_toml(f"{text}\n{added}", str(path))  # tables cannot follow `entities = [...]`
        write_file(path, data + added.encode())
    except InputError:
        return False
    return True


def _table(guess: Addition) -> str:
    pairs = guess.model_dump(exclude_defaults=True).items()
    return "\n[[entities]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in pairs)
