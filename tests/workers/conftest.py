import pytest
from rig import Rig

import evoarena


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    """A worker with one thread and one with two."""
    evoarena.play(["hunter"], seconds=1)  # so that they find the engine compiled
    with Rig(tmp_path_factory.mktemp("rig")) as started:
        started.add_workers("one")
        started.add_workers("two", threads=2)
        yield started
