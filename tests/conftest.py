import os
import signal

import pytest

# Compiled code checks its indexes in every test, in this process and in those that it starts.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")


def pytest_configure(config):
    # A shell starts a background job deaf to Ctrl-C, and the commands that tests interrupt would inherit it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "openarena: needs an installed OpenArena")
    config.addinivalue_line("markers", "godot4: needs Godot 4")
    config.addinivalue_line("markers", "slow: runs only with --all")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


def pytest_terminal_summary(terminalreporter, config):
    if not config.getoption("--all"):
        terminalreporter.write_line("Slow tests were left out. Add --all to run them too.")


def pytest_runtest_setup(item):
    from evoarena.sim.maps import find_openarena
    from evoarena.sim.maps.mesh.godot import find_godot

    if item.get_closest_marker("openarena") and find_openarena() is None:
        pytest.skip("OpenArena is not installed")
    if item.get_closest_marker("godot4") and find_godot() is None:
        pytest.skip("Godot 4 is not on the path, and EVOARENA_GODOT does not name it")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="run the slow tests too")
    parser.addoption("--fail-on-skip", action="store_true", help="count a skipped test as a failure")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--fail-on-skip") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
