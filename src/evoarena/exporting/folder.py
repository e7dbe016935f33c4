"""Putting exported files into a folder, without losing what the user has changed or exported there."""

from collections.abc import Mapping
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.common.ledger import Ledger

LEDGER = ".evoarena-export.json"


def write_files(folder: Path, files: Mapping[str, str | bytes], source: str, overwrite: bool) -> list[Path]:
    """Write all the files, or refuse before any is written. `source` tells apart two bots of one name."""
    if folder.is_file():
        raise InputError(f"{folder}: cannot be written to (it is a file). Choose another folder.")
    contents = {folder / name: one if isinstance(one, bytes) else one.encode() for name, one in files.items()}
    ledger = Ledger(folder, LEDGER)
    in_the_way = [path for path, content in contents.items() if not ledger.may_replace(path, content, source)]
    if in_the_way and not overwrite:
        edited = [path for path in in_the_way if not ledger.is_intact(path)]
        why = (
            "with changes that export did not make"
            if edited
            else "from the export of another bot, or of release 0.1"
        )
        raise InputError(
            f"{folder}: has {', '.join(path.name for path in edited or in_the_way)} {why}. "
            "Choose another folder, or give --overwrite to lose them."
        )
    for path, content in contents.items():
        ledger.write(path, content, source)
    return list(contents)
