import json
import os
import sys

import pytest

from evoarena.common.errors import InputError
from evoarena.common.extras import optional_module


def test_a_module_that_is_installed_is_returned():
    assert optional_module("json", "Saving") is json


def test_a_missing_module_gives_the_command_that_installs_its_library(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/my programs/python")
    python = '"/my programs/python"' if os.name == "nt" else "'/my programs/python'"
    with pytest.raises(InputError) as caught:
        optional_module("absent.part", "Drawing")
    assert str(caught.value) == (
        f"Drawing needs the absent library. Install it with: {python} -m pip install absent"
    )
