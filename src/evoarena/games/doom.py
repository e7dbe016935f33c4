"""Timing ViZDoom in a duel, set up to be as fast as it can. Run as a module, this is the timed process."""

import importlib.util
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

FRAME_SKIP = 4
STEP_SECONDS = FRAME_SKIP / 35  # of game time


def is_installed() -> bool:
    return importlib.util.find_spec("vizdoom") is not None
