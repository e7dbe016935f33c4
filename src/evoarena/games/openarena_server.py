"""Timing OpenArena's dedicated server as it plays its own bots as fast as it can."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.maps import find_openarena

_BOTS = ("Arachna", "Beret")
_SKILL = 4  # the lowest without a handicap
_FRAMES_A_SECOND = 20
_PATIENCE = 120  # s


def find_server() -> Path | None:
    if found := shutil.which("openarena-server") or shutil.which("openarena-server", path="/usr/games"):
        return Path(found)
    data = find_openarena()
    beside = sorted(data.parent.glob("oa_ded*"), reverse=True) if data else []
    return next((path for path in beside if shutil.which(path)), None)


def time_duel(server: Path, map_name: str, seconds: int) -> float:
    """The CPU seconds that the server takes to start, play a duel and quit. It opens no socket."""
    with tempfile.TemporaryDirectory() as home:
        game = Path(home) / "baseoa"
        game.mkdir()
        (game / "duel.cfg").write_text(_script(map_name, seconds), encoding="ascii")
        options = {"dedicated": "1", "net_enabled": "0", "fs_homepath": home}
        options |= {f"sv_master{number}": '""' for number in range(1, 6)}
        command = [
            str(server),
            *(word for pair in options.items() for word in ("+set", *pair)),
            "+exec",
            "duel.cfg",
        ]
        before, start = os.times(), time.perf_counter()
        try:
            subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE, check=True
            )
        except (OSError, subprocess.SubprocessError) as error:
            raise InputError(
                f"{server}: did not finish a match ({type(error).__name__}). Reinstall it."
            ) from error
        after, elapsed = os.times(), time.perf_counter() - start
        _check_log(server, game / "games.log", seconds)
    # Windows does not report a child's CPU time. The server has one thread and never sleeps.
    return sum(after[2:4]) - sum(before[2:4]) or elapsed


def _script(map_name: str, seconds: int) -> str:
    """The server reads 20e3 as 20 for the length of a frame and as 20000 for its sleep, so it never waits."""
    lines = [
        "set sv_fps 20e3; set fixedtime 50",
        "set g_gametype 0; set bot_nochat 1; set g_log games.log",
        "set fraglimit 0; set timelimit 0",
        f"map {map_name}",
        *(f"addbot {name} {_SKILL}" for name in _BOTS),
        f"wait {seconds * _FRAMES_A_SECOND}",
        "quit",
    ]
    return "\n".join(lines) + "\n"


def _check_log(server: Path, path: Path, seconds: int) -> None:
    """The server exits with success even if it found no map or no bots."""
    log = path.read_text(encoding="latin-1") if path.exists() else ""
    if (
        log.count("ClientBegin:") != len(_BOTS)
        or f"{seconds // 60}:{seconds % 60:02} ShutdownGame" not in log
    ):
        raise InputError(f"{server}: did not play the whole duel. Check that the game's data is installed.")
