"""Pickling a batch of jobs, with its broadcasts left out."""

import io
import pickle
import weakref
from typing import Any, NamedTuple

from evoarena.common.broadcast import Broadcast
from evoarena.common.cache import content_key
from evoarena.search.workers.remote import broadcast_named


class Parcel(NamedTuple):
    edition: int
    key: str
    data: bytes


_parcels = weakref.WeakKeyDictionary[Broadcast, Parcel]()


def packed(batch: object) -> tuple[bytes, dict[str, bytes]]:
    """The pickle of the batch, and those of its broadcasts by their keys."""
    packer = _Packer(file := io.BytesIO())
    packer.dump(batch)
    return file.getvalue(), packer.parcels


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.parcels: dict[str, bytes] = {}

    def reducer_override(self, thing: object) -> Any:
        if not isinstance(thing, Broadcast):
            return NotImplemented
        if thing not in _parcels or _parcels[thing].edition != thing.edition:
            data = pickle.dumps(thing)
            _parcels[thing] = Parcel(thing.edition, content_key(data), data)
        _, key, self.parcels[key] = _parcels[thing]
        return broadcast_named, (key,)
