"""Giving a map without spawn points some, and keeping them in the file beside it for its designer to edit."""

import json
import logging
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.common.text import MAX_TEXT_BYTES, read_bytes, write_file
from evoarena.common.toml import parse_toml
from evoarena.sim.maps.additions import with_guesses
from evoarena.sim.maps.companion import Addition, companion_path
from evoarena.sim.maps.guessed_entries import sealed, without_unedited_guesses
from evoarena.sim.maps.level import Level
from evoarena.sim.maps.loading import guesses_advice
from evoarena.sim.navigation.furnishing import guess_markers
from evoarena.sim.rules import Rules

log = logging.getLogger(__name__)


def with_guessed_markers(level: Level, rules: Rules, file: Path | None) -> Level:
    guesses = guess_markers(level, rules)
    advice = "They could not be saved, so place your own in the map."
    # The maps of an archive share one companion.
    if file and file.suffix.lower() not in (".pk3", ".zip") and _kept(guesses, companion_path(file)):
        advice = guesses_advice(file)
    return with_guesses(level, guesses, advice)


def _kept(guesses: list[Addition], path: Path) -> bool:
    """Put the guesses in place of unedited ones. False if the file would be spoilt, or is unwritable."""
    block = sealed("".join(map(_table, guesses)))
    try:
        data = read_bytes(path, MAX_TEXT_BYTES) if path.exists() else b""
        old = data.decode(errors="surrogateescape")
        if block in old.replace("\r\n", "\n"):
            return True
        if b"\0" in data:  # in UTF-16
            return False
        rest = without_unedited_guesses(old)
        text = rest + "\n" * (bool(rest) and not rest.endswith("\n\n")) + block
        parse_toml(text.lstrip("\ufeff"), str(path))  # tables cannot follow `entities = [...]`
        write_file(path, text.encode(errors="surrogateescape"))
    except InputError:
        return False
    log.warning("The map has no spawn point, so some are guessed, and written to %s.", path.name)
    return True


def _table(guess: Addition) -> str:
    pairs = guess.model_dump(exclude_defaults=True).items()
    return "\n[[entities]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in pairs)
