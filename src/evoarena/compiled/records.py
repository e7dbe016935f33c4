"""The data that kernels work on, declared as annotated classes and laid out like C structs.

A `Value` is immutable and is copied, like a number. A `Record` is a view of memory, changed in place.
An `Array[T]` field points at a NumPy array, and `Annotated[Array[T], n]` holds n elements itself.
`Annotated[SomeRecord, SHARED]` points at another record.
"""

import ctypes
import dataclasses
import enum
import functools
import typing
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar, dataclass_transform

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
R = TypeVar("R", bound="Record")

SHARED = "shared"
Int32 = Annotated[int, ctypes.c_int32]
Int16 = Annotated[int, ctypes.c_int16]
Byte = Annotated[int, ctypes.c_uint8]
Word = Annotated[int, ctypes.c_uint64]  # eight bytes of any record, whatever fields lie there

# What must outlive a view: the buffer under it, and all that its pointers point at, by their address.
Owner = dict[int, object]

_SCALARS: dict[type, Any] = {int: ctypes.c_int64, float: ctypes.c_double, bool: ctypes.c_bool}


@dataclass_transform(frozen_default=True)
class Value:
    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(frozen=True)(cls)


class Record:
    _fields: ClassVar[dict[str, "Field"]]
    _address: int
    _owner: Owner

    def __init_subclass__(cls) -> None:
        cls._fields = layout_of(cls).fields
        for name, field in cls._fields.items():
            setattr(cls, name, field)

    def __init__(self, **values: Any) -> None:
        """A new record, all zero but for `values`."""
        memory = np.zeros(dtype_of(type(self)).itemsize, np.uint8)
        self._address, self._owner = memory.ctypes.data, {0: memory}
        fill(self, **values)

    @classmethod
    def _view(cls, address: int, owner: Owner) -> Self:
        view = object.__new__(cls)
        view._address, view._owner = address, owner
        return view


class Array(Generic[T]):
    """A view of elements that lie side by side. There are no negative indexes."""

    def __init__(self, element: "Layout", address: int, length: int, owner: Owner) -> None:
        self._element, self._address, self._length, self._owner = element, address, length, owner

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> T:
        return typing.cast(T, self._element.load(self._address_of(index), self._owner))

    def __setitem__(self, index: int, value: T) -> None:
        self._element.store(self._address_of(index), value, self._owner)

    def _address_of(self, index: int) -> int:
        if not 0 <= index < self._length:
            raise IndexError(f"index {index} is outside an array of {self._length}")
        return self._address + int(index) * self._element.dtype.itemsize


@dataclasses.dataclass(frozen=True)
class Field:
    layout: "Layout"
    offset: int

    def __get__(self, record: Record | None, owner: type) -> Any:
        return self if record is None else self.layout.load(record._address + self.offset, record._owner)

    def __set__(self, record: Record, value: Any) -> None:
        self.layout.store(record._address + self.offset, value, record._owner)


class Layout:
    """How one kind of field lies in memory, and how Python reads and writes it."""

    dtype: np.dtype[Any]
    fields: dict[str, Field]

    def load(self, address: int, owner: Owner) -> Any:
        raise TypeError

    def store(self, address: int, value: Any, owner: Owner) -> None:
        raise TypeError


class Scalar(Layout):
    def __init__(self, kind: type, stored_as: Any) -> None:
        self.kind, self.stored_as, self.dtype = kind, stored_as, np.dtype(stored_as)

    def load(self, address: int, owner: Owner) -> Any:
        return self.stored_as.from_address(address).value

    def store(self, address: int, value: Any, owner: Owner) -> None:
        self.stored_as.from_address(address).value = value


class Struct(Layout):
    """A `Value` or a `Record`, held in place."""

    def __init__(self, cls: type) -> None:
        hints = typing.get_type_hints(cls, include_extras=True)
        layouts = {name: layout_of(hint) for name, hint in hints.items() if not name.startswith("_")}
        self.cls = cls
        self.dtype = np.dtype([(name, layout.dtype) for name, layout in layouts.items()], align=True)
        offsets: Any = self.dtype.fields
        self.fields = {name: Field(layout, offsets[name][1]) for name, layout in layouts.items()}

    def load(self, address: int, owner: Owner) -> Any:
        if issubclass(self.cls, Record):
            return self.cls._view(address, owner)
        return self.cls(*(f.layout.load(address + f.offset, owner) for f in self.fields.values()))

    def store(self, address: int, value: Any, owner: Owner) -> None:
        for name, field in self.fields.items():
            field.layout.store(address + field.offset, getattr(value, name), owner)


class Pointer(Layout):
    dtype = np.dtype(np.int64)

    def __init__(self, cls: type[Record]) -> None:
        self.cls = cls

    def load(self, address: int, owner: Owner) -> Any:
        target = ctypes.c_int64.from_address(address).value
        return self.cls._view(target, typing.cast(Owner, owner.get(address) or owner))

    def store(self, address: int, value: Any, owner: Owner) -> None:
        ctypes.c_int64.from_address(address).value = value._address
        owner[address] = None if value._owner is owner else value._owner  # a cycle would delay freeing


class Fixed(Layout):
    def __init__(self, element: Layout, length: int) -> None:
        self.element, self.length, self.dtype = element, length, np.dtype((element.dtype, (length,)))

    def load(self, address: int, owner: Owner) -> Any:
        return Array(self.element, address, self.length, owner)

    def store(self, address: int, value: Any, owner: Owner) -> None:
        array = self.load(address, owner)
        for index, item in enumerate(value):
            array[index] = item


class Span(Layout):
    dtype = np.dtype([("address", np.int64), ("length", np.int64)], align=True)

    def __init__(self, element: Layout) -> None:
        self.element = element

    def load(self, address: int, owner: Owner) -> Any:
        start, length = (ctypes.c_int64 * 2).from_address(address)
        return Array(self.element, start, length, owner)

    def store(self, address: int, value: Any, owner: Owner) -> None:
        """Share a NumPy array or another `Array`, or copy a list."""
        if isinstance(value, Array):
            start = value._address
        elif isinstance(value, np.ndarray):
            if value.dtype != self.element.dtype or value.ndim != 1 or not value.flags.c_contiguous:
                raise TypeError(f"expected a flat array of {self.element.dtype}, not of {value.dtype}")
            start = value.ctypes.data
        else:
            items, value = value, np.zeros(len(value), self.element.dtype)
            start = value.ctypes.data
            for index, item in enumerate(items):
                self.element.store(start + index * value.itemsize, item, owner)
        (ctypes.c_int64 * 2).from_address(address)[:] = [start, len(value)]
        owner[address] = value


def layout_of(hint: Any) -> Layout:
    """The same object each time, so that a layout can stand for its type."""
    return _layout_of(hint)


@functools.cache
def _layout_of(hint: Any) -> Layout:
    base, note = typing.get_args(hint)[:2] if typing.get_origin(hint) is Annotated else (hint, None)
    if typing.get_origin(base) is Array:
        element = layout_of(typing.get_args(base)[0])
        return Span(element) if note is None else Fixed(element, note)
    if issubclass(base, Record | Value):
        return Pointer(base) if note == SHARED else Struct(base)
    kind = int if issubclass(base, enum.IntEnum) else base
    return Scalar(kind, note if isinstance(note, type) else _SCALARS[kind])


def zeros(cls: type, count: int) -> NDArray[Any]:
    """Like `np.zeros`, which is slow for nested fields."""
    return np.ndarray(count, dtype_of(cls), np.zeros(count * dtype_of(cls).itemsize, np.uint8))


def dtype_of(cls: type) -> np.dtype[Any]:
    return layout_of(cls).dtype


def fill(record: Record, **values: Any) -> None:
    for name, value in values.items():
        record._fields[name].__set__(record, value)


def as_numpy(array: Array[Any]) -> NDArray[Any]:
    """The same memory as a NumPy array."""
    size = len(array) * array._element.dtype.itemsize
    memory: Any = (ctypes.c_char * size).from_address(array._address)
    memory.owner = array._owner
    return np.frombuffer(memory, array._element.dtype)


def words_of(data: Record | Array[Any]) -> NDArray[np.uint64]:
    """The own memory of a record or an array, for a kernel to copy."""
    count, kind = (len(data), data._element) if isinstance(data, Array) else (1, layout_of(type(data)))
    return as_numpy(Array(layout_of(Word), data._address, count * kind.dtype.itemsize // 8, data._owner))


def pointed_at(record: Record) -> list[object]:
    """All that the record's pointers, and those of the records in its arrays, keep alive now."""
    return list(record._owner.values())


def overwrite(record: R, source: R) -> None:
    """Copy a whole record that holds no pointers."""
    ctypes.memmove(record._address, source._address, dtype_of(type(record)).itemsize)
