"""The C library. cffi reads its headers, so no signature, constant or struct is written down a second time."""

from __future__ import annotations

import os
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Union

import cffi

from . import _errors

PathLike = Union[str, "os.PathLike[str]"]

ffi: Any = cffi.FFI()
for _header in "ballpit.h", "bridge.h":
    _source = Path(__file__).with_name(_header).read_text(encoding="utf-8")
    ffi.cdef(re.sub(r'^(#.*|extern "C" \{|\}$|BP_API )', "", _source, flags=re.MULTILINE))
try:
    lib: Any = ffi.dlopen(str(Path(__file__).with_name("libballpit_python.so")))
except OSError as _error:
    raise ImportError("ballpit's engine cannot be loaded. A wheel needs the kind of processor that built it, and a C "
                      f"library as new: `pip install .` in the source builds one for this machine ({_error})") from None
os.register_at_fork(before=lib.bp_bridge_release_threads)

_ERRORS = {
    lib.BP_ERROR_ARGUMENT: _errors.ArgumentError,
    lib.BP_ERROR_MEMORY: _errors.OutOfMemoryError,
    lib.BP_ERROR_LIMIT: _errors.LimitError,
    lib.BP_ERROR_NOT_FOUND: _errors.NotFoundError,
    lib.BP_ERROR_IO: _errors.FileError,
    lib.BP_ERROR_FORMAT: _errors.FormatError,
    lib.BP_ERROR_DEVICE: _errors.DeviceError,
    lib.BP_ERROR_JAMMED: _errors.JammedError,
}


def decode(text: Any) -> str:
    return str(ffi.string(text), "utf-8", "replace")


def encode(text: PathLike) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise _errors.ArgumentError(f"{text!r} holds a null character")
    return encoded


def check(status: int) -> None:
    if status != lib.BP_OK:
        raise _ERRORS[status](decode(lib.bp_error_message()))


@contextmanager
def hearing_notes() -> Iterator[None]:
    """Turns what the program would print during the block into warnings, which blame the caller's caller."""
    lib.bp_bridge_keep_notes()
    try:
        yield
    finally:
        for note in decode(lib.bp_bridge_take_notes()).split("\n")[:-1]:
            warnings.warn(note, _errors.WorldWarning, stacklevel=4)


class Words:
    """The constants of a C enum as the words that the program takes: BP_BROADPHASE_ALL_PAIRS is "all-pairs"."""

    def __init__(self, enum: str, joiner: str = "-") -> None:
        self.name = enum.removeprefix("bp_")
        self.values: dict[str, int] = {
            constant[len(enum) + 1:].lower().replace("_", joiner): value
            for value, constant in sorted(ffi.typeof(enum).elements.items())}

    def value(self, word: str) -> int:
        if not isinstance(word, str) or word not in self.values:
            raise _errors.ArgumentError(f"{self.name} must be one of {', '.join(self.values)}, not {word!r}")
        return self.values[word]

    def word(self, value: int) -> str:
        return next(word for word, other in self.values.items() if other == value)


class Handle:
    """Owns a C object that one thread at a time may use.

    The object is freed with the last reference to its pointer, so nothing can free it under a call, not even a signal
    handler that closes it.
    """

    __slots__ = ("_pointer", "_lock", "__weakref__")

    def _own(self, pointer: Any, destroy: Any) -> None:
        self._pointer = ffi.gc(pointer, destroy)
        self._lock = threading.RLock()

    @contextmanager
    def _use(self) -> Iterator[Any]:
        """Gives the pointer, and keeps other threads out."""
        noun = type(self).__name__.lower()
        if not self._lock.acquire(blocking=False):
            raise _errors.BusyError(f"the {noun} is in use by another thread")
        try:
            if self._pointer is None:
                raise _errors.ClosedError(f"the {noun} is closed")
            yield self._pointer
        finally:
            self._lock.release()

    def _ask(self, function: Any, *arguments: Any) -> Any:
        with self._use() as pointer:
            return function(pointer, *arguments)

    def _do(self, function: Any, *arguments: Any) -> None:
        check(self._ask(function, *arguments))

    def _doubles(self, function: Any, count: int) -> tuple[Any, ...]:
        """Calls a function whose other arguments are all places for a double."""
        values = ffi.new("double[]", count)
        self._ask(function, *(values + index for index in range(count)))
        return tuple(values)

    @property
    def closed(self) -> bool:
        """Whether close() has been called."""
        return self._pointer is None
