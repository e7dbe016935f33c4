"""A dedicated server of our own, on loopback, that plays a frame only when it is told to.

The game has no such mode. But after each frame in which a saved setting has changed, it writes its settings
file, and only then reads its players' packets. That file is a named pipe here, so the server waits until we
read it. No command is ever late, however slow the machine, and no time is spent asleep. A second pipe, which
it is told to write in each frame, keeps it from coming round to the first again before we have closed that.
"""

import contextlib
import os
import re
import select
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from evoarena.common.errors import InputError
from evoarena.sim.engine.rulebook import TICK_MS
from evoarena.sim.maps import find_openarena
from evoarena.sim.maps.installed import HOW_TO_INSTALL

LOOPBACK = "127.0.0.1"

_PATIENCE = 60.0  # real seconds without a sign of life
_LONGEST_LINE = 250  # that its console reads at once
_END_OF_FRAME = b"frame:"  # how com_speeds begins its line
_SETTINGS = {
    "sv_fps": "20e3",  # read as 20 for the length of a frame, and as 20,000 for the sleep after it
    "fixedtime": TICK_MS,
    "com_speeds": 1,
    "sv_pure": 0,
    "sv_floodProtect": 0,
    "sv_maxclients": 32,
    "bot_nochat": 1,
    "g_log": '""',
    "fraglimit": 0,
    "capturelimit": 0,
    "timelimit": 0,
}
# Should we be killed, our end of its input closes, and it ends the server.
_WATCHDOG = 'read never; kill -9 "$0"'


def find_server() -> Path | None:
    if found := shutil.which("openarena-server") or shutil.which("openarena-server", path="/usr/games"):
        return Path(found)
    data = find_openarena()
    beside = sorted(data.parent.glob("oa_ded*"), reverse=True) if data else []
    return next((path for path in beside if shutil.which(path)), None)


def require_server() -> Path:
    if sys.platform == "win32":
        raise InputError("Starting OpenArena's server needs Linux or macOS. Use WSL, or the command connect.")
    if not (found := find_server()):
        raise InputError(f"OpenArena's dedicated server was not found. {HOW_TO_INSTALL}")
    return found


class Server:
    def __init__(
        self,
        map_name: str,
        settings: Mapping[str, object],
        files: Mapping[str, bytes | Path],
        cheats: bool = False,
    ) -> None:
        """`files` go into the game's folder, by their paths within it."""
        self._program, self._map_name = require_server(), map_name
        self._lines: list[str] = []
        self._unread, self._steps = b"", 0
        with contextlib.ExitStack() as stack:
            home = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="evoarena-")))
            script = [f"set {name} {value}" for name, value in (_SETTINGS | dict(settings)).items()]
            script += [f'{"devmap" if cheats else "map"} "{map_name}"']
            _lay_out(home / "baseoa", {**files, "start.cfg": "\n".join([*script, ""]).encode()})
            self._gate, self._latch = home / "baseoa/q3config_server.cfg", home / "baseoa/latch.cfg"
            self._start(home, {key: settings[key] for key in settings if key.startswith("com_")}, stack)
            self._hold()
            self._cleaning = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleaning.close()

    def step(self, command: str = "") -> None:
        """Let it read the packets that wait, run a console command, and play one frame."""
        self._steps += 1
        self._tell(f"writeconfig {self._latch.name}; {command}; seta step {self._steps}")
        self._drain(self._gate)
        _renew(self._gate)
        self._drain(self._latch)
        _renew(self._latch)
        self._read_until(_END_OF_FRAME)

    def run(self, frames: int) -> None:
        """Play so many last frames at full speed. The server takes no notice of clients meanwhile."""
        self._tell(f"writeconfig {self._latch.name}; com_speeds 0; wait {frames}; echo evoarena: done; quit")
        self._drain(self._gate)
        self._gate.unlink()
        self._drain(self._latch)
        self._read_until(b"evoarena: done")

    def output(self) -> list[str]:
        """The lines that it has printed since the last call."""
        lines, self._lines = self._lines, []
        return lines

    def _start(self, home: Path, early: dict[str, object], stack: contextlib.ExitStack) -> None:
        """Start the process, with the `early` settings, which cannot be changed later."""
        options = early | {"dedicated": 1, "net_enabled": 1, "net_ip": LOOPBACK, "net_port": _free_port()}
        options |= {"fs_homepath": home, **{f"sv_master{number}": '""' for number in range(1, 6)}}
        words = [str(word) for pair in options.items() for word in ("+set", *pair)]
        try:
            self.process = subprocess.Popen(
                [self._program, *words],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                start_new_session=True,  # Ctrl-C is for us
            )
        except OSError as error:
            raise InputError(
                f"{self._program}: cannot be started ({error.strerror}). Reinstall it."
            ) from None
        stack.enter_context(self.process)
        stack.callback(self.process.kill)
        watch = ["/bin/sh", "-c", _WATCHDOG, str(self.process.pid)]
        watchdog = stack.enter_context(subprocess.Popen(watch, stdin=subprocess.PIPE, start_new_session=True))
        stack.callback(watchdog.kill)

    def _hold(self) -> None:
        """Bring it to a halt at the gate, and then have it load the map."""
        self._tell("echo evoarena: awake")
        self._read_until(b"evoarena: awake")
        ports = re.findall(rf"^Opening IP socket: {LOOPBACK}:(\d+)", "\n".join(self.output()), re.MULTILINE)
        if not ports:
            raise InputError(f"{self._program}: found no free port on {LOOPBACK}. Close some programs.")
        self.address = LOOPBACK, int(ports[-1])
        self._tell("wait 2; echo evoarena: idle")  # by then it has saved the settings that it began with
        self._read_until(b"evoarena: idle")
        _renew(self._gate)
        _renew(self._latch)
        self._tell("exec start.cfg; seta step 0")
        self._read_until(_END_OF_FRAME)
        if not any("Game Initialization" in line for line in self._lines):
            raise InputError(
                f"OpenArena's server cannot load the map {self._map_name} ({self._last_words()}). "
                "Check that the game itself can."
            )

    def _tell(self, line: str) -> None:
        if len(line) > _LONGEST_LINE or not line.isprintable():
            raise ValueError(f"not one short line: {line!r}")
        assert self.process.stdin
        with contextlib.suppress(BrokenPipeError):  # reading will tell
            self.process.stdin.write(f"{line}\n".encode())

    def _drain(self, pipe: Path) -> None:
        assert self.process.stdout
        end = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
        try:
            while end not in self._wait_for(end, self.process.stdout.fileno()):
                self._read_some()
            os.set_blocking(end, True)
            while os.read(end, 1 << 16):
                pass
        finally:
            os.close(end)

    def _read_until(self, start: bytes) -> None:
        """Read the server's output up to a line that begins so."""
        assert self.process.stdout
        while True:
            line, ended, rest = self._unread.partition(b"\n")
            if not ended:
                self._wait_for(self.process.stdout.fileno())
                self._read_some()
                continue
            self._unread = rest
            if line.startswith(start):
                return
            if not line.startswith((_END_OF_FRAME, b"Writing latch")):
                self._lines.append(line.decode("latin-1"))

    def _read_some(self) -> None:
        assert self.process.stdout
        if not (more := os.read(self.process.stdout.fileno(), 1 << 12)):
            raise InputError(
                f"OpenArena's server ended in mid-match ({self._last_words()}), so there is no result. "
                "Try again; if it keeps ending, check the map in the game itself."
            )
        self._unread += more

    def _wait_for(self, *files: int) -> list[int]:
        watched = select.poll()
        for file in files:
            watched.register(file, select.POLLIN)
        if ready := watched.poll(1000 * _PATIENCE):
            return [file for file, _ in ready]
        raise InputError(
            f"OpenArena's server has hung for {_PATIENCE:g} s ({self._last_words()}). "
            "Try again, with version 0.8.8 as Debian builds it."
        )

    def _last_words(self) -> str:
        errors = [line for line in self._lines if re.match(r"ERROR|Can't|Sys_Error|Received signal", line)]
        return errors[-1].strip()[:200] if errors else "it gave no reason"


def _renew(pipe: Path) -> None:
    """Replace the pipe, since a process that another thread is just starting may hold the old one open."""
    pipe.unlink(missing_ok=True)
    os.mkfifo(pipe)


def _lay_out(folder: Path, files: Mapping[str, bytes | Path]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            (folder / name).symlink_to(content.absolute())
        else:
            (folder / name).write_bytes(content)


def _free_port() -> int:
    """A port that is free now. Should another program take it first, the server tries the next ones."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])
