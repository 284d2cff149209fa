"""Records: each is declared once, as a class that mypy checks and from which its dtype is made."""

from typing import Any, Generic, TypeVar

import numba
import numpy as np

Array = Any  # numpy's types cannot say what compiled code makes of an item
Address = int
_CACHE_LINE = 64


class Record:
    """A structured numpy record. Compiled code reads its fields as attributes, Python by name."""

    def __getitem__(self, name: str) -> Any: ...
    def __setitem__(self, name: str, value: object) -> None: ...


Kind = TypeVar("Kind", bound=Record)


class Dtype(Generic[Kind]):
    """For mypy: the numpy dtype of a kind of record."""

    itemsize: int


def field(kind: Any, *shape: int) -> Any:
    return np.dtype((kind, shape))


def dtype_of(kind: type[Kind]) -> Dtype[Kind]:
    fields = [(name, getattr(kind, name)) for name in kind.__annotations__]
    return np.dtype(fields, align=True)  # type: ignore[return-value]


def numba_type(dtype: Dtype[Any]) -> Any:
    return numba.from_dtype(dtype)


def zeros(count: int, dtype: Any) -> Array:
    return np.zeros(count, dtype)


def new(dtype: Dtype[Kind], **fields: object) -> Kind:
    """A record, zeroed but for these fields, in cache lines of its own for vectors and threads."""
    room = np.zeros(dtype.itemsize + 2 * _CACHE_LINE, np.uint8)
    start = -address(room) % _CACHE_LINE
    records: Array = room[start : start + dtype.itemsize]
    record: Kind = records.view(dtype)[0]
    for name, value in fields.items():
        record[name] = value
    return record


def address(held: Array | Record) -> Address:
    """Of an array or a record, which the caller must keep alive."""
    return int(np.frombuffer(held, np.uint8).ctypes.data)  # type: ignore[arg-type]
