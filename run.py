"""Run evoarena from a checkout, with nothing but Python installed.

    python run.py evolve deathmatch    any evoarena command
    python run.py test                 the quick tests; further arguments go to pytest
    python run.py test --all           all tests

The first use installs what is needed into .venv, beside this file.
"""

import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
PYTEST = ["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]


def install(extras: str) -> None:
    """Again whenever the requirements change or the checkout moves."""
    stamp = ENVIRONMENT / f"installed{extras}.txt"
    wanted = f"{ROOT}\n".encode() + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {ENVIRONMENT}. This happens only once.", file=sys.stderr)
    try:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Could not make {ENVIRONMENT} ({error}). On Debian or Ubuntu, install python3-venv.")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr) != 0:
        sys.exit("Installing failed; pip's message is above.")
    stamp.write_bytes(wanted)


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("evoarena needs Python 3.11 or later.")
    testing = sys.argv[1:2] == ["test"]
    install("[dev]" if testing else "")
    if testing:
        os.chdir(ROOT)
    else:
        script = f'"{sys.argv[0]}"' if " " in sys.argv[0] else sys.argv[0]
        os.environ["EVOARENA_COMMAND"] = f"{Path(sys.executable).stem} {script}"
    command = [str(PYTHON), "-m", *([*PYTEST, *sys.argv[2:]] if testing else ["evoarena", *sys.argv[1:]])]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C reaches the child too, which ends in good order
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main())
