"""What runs in a Dask worker.

A worker of any release must be able to refuse, so `check_release` and the first argument of `run_batch` never
change.
"""

import io
import pickle
import threading
import time
from typing import Any, NamedTuple

from distributed import get_worker

from evoarena.common import plugins
from evoarena.common.errors import ClusterError
from evoarena.common.release import release_with_plugins

_MOST_KEPT = 16  # broadcasts, unless one batch needs more

_kept: dict[str, Any] = {}  # the latest used comes last
_unloading = threading.Lock()


class Done(NamedTuple):
    results: bytes  # pickled here, which spares Dask a look into each
    seconds: float


class Lacking(NamedTuple):
    worker: str
    broadcast: list[str]


def check_release(wanted: str, dask_worker: Any) -> None:
    plugins.load_from_environment()
    if (own := release_with_plugins()) != wanted:
        name, address = dask_worker.name, dask_worker.address
        raise ClusterError(
            f"The worker {name if name == address else f'{name} at {address}'} has evoarena {own}, and "
            f"this machine {wanted}, so their results could differ. Install the same on both and restart the "
            "worker, or stop it."
        )


def run_batch(wanted: str, batch: bytes, keys: list[str], parcels: dict[str, bytes]) -> Done | Lacking:
    """Run a batch, which names its broadcasts by `keys`. `parcels` holds those that this worker lacked."""
    check_release(wanted, get_worker())
    with _unloading:
        if lacking := [key for key in keys if key not in _kept and key not in parcels]:
            return Lacking(get_worker().address, lacking)
        broadcast = {key: _kept.pop(key) if key in _kept else pickle.loads(parcels[key]) for key in keys}
        _kept.update(broadcast)
        for key in list(_kept)[: -max(_MOST_KEPT, len(keys))]:
            del _kept[key]
    work, jobs = _Unpacker(batch, broadcast).load()
    started = time.perf_counter()
    results = list(map(work, jobs))
    return Done(pickle.dumps(results), time.perf_counter() - started)


class _Unpacker(pickle.Unpickler):
    def __init__(self, batch: bytes, broadcast: dict[str, Any]) -> None:
        super().__init__(io.BytesIO(batch))
        self._broadcast = broadcast

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, broadcast_named.__name__):
            return self._broadcast.__getitem__
        return super().find_class(module, name)


def broadcast_named(key: str) -> Any:
    """The broadcast of that key. A batch's pickle calls this in place of holding the object."""
    return _kept[key]
