"""The bar that shows how far compiling has got."""

import logging

import pytest

from evoarena.cli import display
from evoarena.compiled import build


@pytest.mark.parametrize("is_terminal", [True, False])
def test_compiling_moves_a_bar_on_a_terminal_and_adds_nothing_to_a_log(is_terminal, monkeypatch, capsys):
    monkeypatch.setattr("rich.console.Console.is_terminal", is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    logger = logging.Logger("compiling", logging.DEBUG)
    logger.addHandler(display.Notices())
    monkeypatch.setattr(build, "log", logger)
    display._bars.cache_clear()
    for done in (0.1, 0.4):
        build._report(done)
    display._bars().refresh()
    build._report(1.0)
    assert ("compiling: 40%" in capsys.readouterr().err) == is_terminal
    assert not display._bars().tasks
    display._bars.cache_clear()
