import pytest
from rig import Rig

from evoarena.compiled.native import native
from evoarena.sim.match.corridor import run_trials
from evoarena.sim.match.loop import advance


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    """A worker with one thread and one with two."""
    for program in (advance, run_trials):  # so that they find these compiled
        native(program)
    with Rig(tmp_path_factory.mktemp("rig")) as started:
        started.add_workers("one")
        started.add_workers("two", threads=2)
        yield started
