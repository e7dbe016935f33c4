"""Writing a match as a page."""

from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.common.text import write_file
from evoarena.sim.match.playing import MatchSpec
from evoarena.sim.match.recording import record

MAX_REPLAY_SECONDS = 900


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


def write_replay(path: Path, spec: MatchSpec, opening: str = "", title: str = "") -> None:
    """Write a match as a page, which opens at `opening`, the end of a link, if its address has none."""
    from evoarena.pages.frame import page  # most matches need neither
    from evoarena.pages.replay import replay_data

    names = dict.fromkeys(entrant.bot.name for entrant in spec.entrants if entrant.bot)
    title = title or f"{' v '.join(names)} on {spec.baked_map.level.name}"
    write_file(
        path, page("replay.html", title=title, replay=replay_data(record(spec)) | {"opening": opening})
    )
