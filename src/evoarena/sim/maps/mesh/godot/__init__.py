"""Reading a Godot 4 scene, by having Godot run the export script in this folder."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from evoarena.common.errors import InputError
from evoarena.sim.maps.mesh.gltf import read_gltf
from evoarena.sim.maps.mesh.scene import MeshScene

SCENE_SUFFIXES = (".tscn", ".scn")
SCRIPT = Path(__file__).with_name("export_level.gd")

_VARIABLE = "EVOARENA_GODOT"
_PATIENCE = 600  # s for one run of Godot, which may have a whole project to import
_MOST_LINES = 4  # of Godot's errors in one message


def find_godot() -> str | None:
    """The program that the environment names, or else the first of the usual names on the path."""
    names = [named] if (named := os.environ.get(_VARIABLE)) else ["godot4", "godot-4", "godot"]
    return next(filter(None, map(shutil.which, names)), None)


def read_scene(path: Path) -> MeshScene:
    godot = _godot_for(path)
    scene = path.resolve()
    project = next((folder for folder in scene.parents if (folder / "project.godot").is_file()), None)
    with tempfile.TemporaryDirectory(prefix="evoarena-") as folder:
        exported = Path(folder) / "level.gltf"
        if project is None:  # a scene that needs no other file does without
            project, scene = Path(folder), Path(shutil.copy(scene, folder))
            (project / "project.godot").touch()
        start = [godot, "--headless", "--path", str(project)]
        export = [*start, "--script", str(SCRIPT), "--", scene.relative_to(project).as_posix(), str(exported)]
        said = _run(export, path)
        if not exported.exists() and not (project / ".godot" / "imported").exists():  # as in a fresh clone
            _run([*start, "--import"], path)
            said = _run(export, path)
        if not exported.exists():
            errors = "".join(f"\n  {line[:200]}" for line in re.findall(r"ERROR: (.*)", said)[:_MOST_LINES])
            raise InputError(
                f"{path}: Godot could not load it. Open it in the editor, and mend that.{errors}"
            )
        return read_gltf(exported)  # its buffer is embedded, so nothing is read later


def _godot_for(path: Path) -> str:
    godot = find_godot()
    if godot and re.search(r"^4\.", _run([godot, "--headless", "--version"], path), re.MULTILINE):
        return godot
    found = f"{godot} is another version" if godot else "it was not found"
    raise InputError(
        f"{path}: only Godot 4 can read a scene, and {found}. Set {_VARIABLE} to its program, or put that on "
        f"the path as 'godot'. Or copy {SCRIPT} to a machine that has Godot, where it writes a .gltf file."
    )


def _run(command: list[str], path: Path) -> str:
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE, check=False
        )
    except subprocess.TimeoutExpired:
        raise InputError(
            f"{path}: Godot took over {_PATIENCE} s. Open the project in the editor first."
        ) from None
    except OSError as error:
        raise InputError(
            f"{command[0]}: cannot be run ({error.strerror}). Set {_VARIABLE} to Godot 4."
        ) from None
    return (done.stdout + done.stderr).decode(errors="replace")
