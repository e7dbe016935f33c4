"""Timing ViZDoom in a duel, set up to be as fast as it can. Run as a module, this is the timed process."""

import importlib.util
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from evoarena.common.errors import InputError
from evoarena.common.wording import shell_line

FRAME_SKIP = 4
STEP_SECONDS = FRAME_SKIP / 35  # of game time

_BUTTONS = ("ATTACK", "MOVE_FORWARD", "MOVE_BACKWARD", "MOVE_LEFT", "MOVE_RIGHT", "TURN_LEFT", "TURN_RIGHT")


def why_not_timed() -> str | None:
    """A sentence with the remedy, or None if it can be timed here."""
    if importlib.util.find_spec("vizdoom") is None:
        command = shell_line(sys.executable, "-m", "pip", "install", "vizdoom")
        return f"ViZDoom was not found, so it was not measured. Install it with: {command}"
    if sys.platform == "win32":
        return "ViZDoom was not measured, as Python cannot read its game's CPU time on Windows."
    return None


def steps_per_cpu_second(steps: int) -> float:
    """ViZDoom's speed, by the CPU time of the game and of the Python that drives it, less start-up."""
    command = [sys.executable, "-P", "-m", __name__, str(steps)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    with tempfile.TemporaryDirectory() as folder:  # the game leaves files where it is run
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        raise InputError(f"ViZDoom did not play its duel. Mend it or remove it:\n{done.stderr[-2000:]}")
    return steps / float(done.stdout.split()[-1])


def _local_duel() -> Any:
    """A duel with the smallest picture in the game's own palette, and no window, sound or network."""
    import vizdoom

    game = vizdoom.DoomGame()
    game.set_doom_scenario_path(str(Path(vizdoom.scenarios_path, "multi_duel.wad")))
    game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
    game.set_screen_format(vizdoom.ScreenFormat.DOOM_256_COLORS8)
    game.set_available_buttons([getattr(vizdoom.Button, name) for name in _BUTTONS])
    for part in ("hud", "weapon", "decals", "particles", "effects_sprites", "messages", "corpses"):
        getattr(game, f"set_render_{part}")(False)
    game.set_window_visible(False)
    game.set_sound_enabled(False)
    game.set_seed(1)
    # `respawn_player` would play frames that no step counts.
    game.add_game_args("-deathmatch +sv_forcerespawn 1")
    game.init()
    game.send_game_command("addbot")
    return game


def _play(game: Any, actions: list[list[int]]) -> None:
    for action in actions:
        game.make_action(action, FRAME_SKIP)
        game.get_state()


def _cpu_seconds_for(steps: int) -> float:
    chance = random.Random(1)
    actions = [[chance.getrandbits(1) for _ in _BUTTONS] for _ in range(steps)]
    before = sum(os.times()[:4])
    game = _local_duel()
    try:
        _play(game, actions)
    finally:
        game.close()  # which waits for the game's process, whose time counts only from then on
    return sum(os.times()[:4]) - before


if __name__ == "__main__":
    _cpu_seconds_for(0)  # imports, and warms the file cache
    print(_cpu_seconds_for(int(sys.argv[1])) - _cpu_seconds_for(0))
