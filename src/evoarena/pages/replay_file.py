"""Writing a match as a page."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evoarena.common.errors import InputError
from evoarena.common.text import write_file
from evoarena.sim.maps.level import Point
from evoarena.sim.match.playing import MatchSpec
from evoarena.sim.match.recording import Recording, record

MAX_REPLAY_SECONDS = 900


@dataclass(frozen=True)
class Subject:
    """What a replay is there to show."""

    text: str
    place: str
    position: Point
    extent: Mapping[str, Any]  # with `centres`, `radius` and `lines`
    back: str  # the address of the page that tells more


def page_path(file: str | Path) -> Path:
    """The path for a replay. Only a page may be overwritten, so a slip cannot cost a bot, map or run."""
    path = Path(file)
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise InputError(f"{file}: is not the name of a page. Give a file that ends in .html.")
    if not path.parent.is_dir():
        raise InputError(f"{file}: there is no folder {path.parent}. Make it, or give another place.")
    return path


def check_replay_length(seconds: float) -> None:
    if seconds > MAX_REPLAY_SECONDS:
        raise InputError(
            f"A replay holds at most {MAX_REPLAY_SECONDS} seconds, not {seconds:g}. Play a shorter match."
        )


def write_replay(
    path: Path, spec: MatchSpec, opening: str = "", title: str = "", subject: Subject | None = None
) -> None:
    """Write a match as a page, which opens at `opening`, the end of a link, if its address has none."""
    write_recording(path, record(spec), opening, title, subject)


def write_recording(
    path: Path, recording: Recording, opening: str = "", title: str = "", subject: Subject | None = None
) -> None:
    from evoarena.pages.frame import page  # most matches need neither
    from evoarena.pages.replay import replay_data

    spec = recording.spec
    names = dict.fromkeys(entrant.name for entrant in spec.entrants)
    title = title or f"{' v '.join(names)} on {spec.baked_map.level.name}"
    replay = replay_data(recording) | {"opening": opening, "subject": subject and vars(subject)}
    write_file(path, page("replay.html", title=title, replay=replay))
