"""Loads the C library, and converts its strings, errors, messages and enums for Python.

cffi reads the library's two headers, so no signature, constant or struct is repeated in Python. `lib` holds the C
functions and constants, and `ffi` makes C values.
"""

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
for _header in "ballpit.h", "shim.h":
    _source = Path(__file__).with_name(_header).read_text(encoding="utf-8")
    # cffi has no preprocessor, so the directives, the extern "C" block's braces and BP_API are removed.
    ffi.cdef(re.sub(r'^(#.*|extern "C" \{|\}$|BP_API )', "", _source, flags=re.MULTILINE))
try:
    lib: Any = ffi.dlopen(str(Path(__file__).with_name("libballpit_python.so")))
except OSError as _error:
    raise ImportError("ballpit's engine cannot be loaded. A wheel needs the same kind of processor as the machine that "
                      "built it, and a C library at least as new. `pip install .` in ballpit's source builds one for "
                      f"this machine ({_error})") from None
os.register_at_fork(before=lib.bp_shim_release_threads)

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
    """Returns a string or a path as the bytes of a C string."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise _errors.ArgumentError(f"{text!r} holds a null character")
    return encoded


def check(status: int) -> None:
    """Raises the exception for a bp_status, with the library's message, unless the status is BP_OK."""
    if status != lib.BP_OK:
        raise _ERRORS[status](decode(lib.bp_error_message()))


@contextmanager
def messages_as_warnings() -> Iterator[None]:
    """Issues a WorldWarning for each note or warning that the program `ballpit` would print in the block.

    stacklevel=4 attributes the warnings to the user's code, which called the function that contains the block.
    """
    lib.bp_shim_collect_messages()
    try:
        yield
    finally:
        for message in decode(lib.bp_shim_take_messages()).split("\n")[:-1]:
            warnings.warn(message, _errors.WorldWarning, stacklevel=4)


class CEnum:
    """Maps the constants of a C enum to words and back. For example, BP_BROADPHASE_ALL_PAIRS is "all-pairs"."""

    def __init__(self, enum: str, separator: str = "-") -> None:
        self.name = enum.removeprefix("bp_")
        self.values: dict[str, int] = {
            constant[len(enum) + 1:].lower().replace("_", separator): value
            for value, constant in sorted(ffi.typeof(enum).elements.items())}

    def value(self, word: str) -> int:
        if not isinstance(word, str) or word not in self.values:
            raise _errors.ArgumentError(f"{self.name} must be one of {', '.join(self.values)}, not {word!r}")
        return self.values[word]

    def word(self, value: int) -> str:
        return next(word for word, other in self.values.items() if other == value)


class Handle:
    """The base of World and Trajectory. It owns a C object, which one thread at a time may use.

    The C object is freed when the last reference to its pointer goes. A call holds such a reference, so the object
    outlives the call even if a signal handler closes the handle meanwhile.
    """

    __slots__ = ("_pointer", "_lock", "__weakref__")

    def _own(self, pointer: Any, destroy: Any) -> None:
        """Takes ownership of a C object. destroy(pointer) is called when the last reference goes."""
        self._pointer = ffi.gc(pointer, destroy)
        self._lock = threading.RLock()

    @contextmanager
    def _locked(self) -> Iterator[Any]:
        """Yields the pointer while holding the lock. Raises BusyError instead of waiting, or ClosedError."""
        noun = type(self).__name__.lower()
        if not self._lock.acquire(blocking=False):
            raise _errors.BusyError(f"the {noun} is in use by another thread")
        try:
            if self._pointer is None:
                raise _errors.ClosedError(f"the {noun} is closed")
            yield self._pointer
        finally:
            self._lock.release()

    def _call(self, function: Any, *arguments: Any) -> Any:
        """Returns function(pointer, *arguments)."""
        with self._locked() as pointer:
            return function(pointer, *arguments)

    def _call_checked(self, function: Any, *arguments: Any) -> None:
        """Calls a C function that returns a bp_status, and raises an exception if it fails."""
        check(self._call(function, *arguments))

    def _get_doubles(self, function: Any, count: int) -> tuple[Any, ...]:
        """Calls a C function that has `count` output parameters of type double, and returns their values."""
        values = ffi.new("double[]", count)
        self._call(function, *(values + index for index in range(count)))
        return tuple(values)

    @property
    def closed(self) -> bool:
        """Whether close() has been called."""
        return self._pointer is None
