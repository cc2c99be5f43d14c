"""Converts the caller's numbers and arrays, of any layout and numeric type, to what the C functions take.

The as_ functions raise ArgumentError or TypeError for a value that does not fit. Their `name` is the argument's name,
for the message. The module also has the numpy dtypes of the C structs.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import ArgumentError
from ._native import ffi

Floats = NDArray[np.floating[Any]]
Ids = NDArray[np.int64]
Records = NDArray[np.void]

#: A collision with a wall has NO_BALL as its `second`, and a collision of two balls has NO_WALL as its `wall`.
NO_BALL = NO_WALL = -1

# The C type uint64_t becomes a signed integer, because numpy would turn a mix of uint64 and signed integers into
# floats. Ids are below 2^63, so they fit.
_NUMPY_TYPES = {"double": "f8", "uint64_t": "i8", "uint32_t": "u4", "char[64]": "U63"}


def _fields_of(struct: str) -> list[tuple[str, str]]:
    return [(name, _NUMPY_TYPES[field.type.cname]) for name, field in ffi.typeof(struct).fields]


def dtype_of(struct: str) -> np.dtype[np.void]:
    """Returns the dtype that has the same memory layout as a C struct of numbers."""
    return np.dtype(_fields_of(struct), align=True)


BALL = dtype_of("bp_ball")
CELL = dtype_of("bp_cell")
OVERLAP = dtype_of("bp_overlap")
COLLISION = np.dtype([*_fields_of("bp_collision"), ("wall", "i8")])
WALL = np.dtype(_fields_of("bp_wall"))


def view_memory(items: Any, count: int, dtype: DTypeLike) -> NDArray[Any]:
    """Returns an array over the library's own memory. Copy it before the world is used again."""
    return np.frombuffer(ffi.buffer(items, count * np.dtype(dtype).itemsize) if count else b"", dtype)


def pointer(array: NDArray[Any] | None) -> Any:
    """Returns the address of a contiguous array, or NULL for None. The caller must keep the array alive."""
    return ffi.NULL if array is None else ffi.cast("void *", array.ctypes.data)


def _is_masked(values: object) -> bool:
    if isinstance(values, np.ma.MaskedArray):
        return bool(np.any(values.mask))
    if not isinstance(values, (list, tuple)) or set(map(type, values)) <= {float, int}:
        return False
    return any(map(_is_masked, values))


def unmasked(name: str, values: ArrayLike) -> NDArray[Any]:
    """Like np.asarray, but refuses masked entries, whose hidden values np.asarray would silently use."""
    if _is_masked(values):
        raise ArgumentError(f"some of {name} is masked: leave those entries out, or give them values with filled()")
    return np.asarray(values)


def _numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    array = unmasked(name, values)
    if array.dtype.kind not in "biufO" or values is None:  # bool, int, unsigned, float or Python object
        raise TypeError(f"{name} must be real, not {'None' if values is None else array.dtype.name}")
    return array


def _shaped(name: str, array: NDArray[Any], count: int | None, item_shape: tuple[int, ...]) -> NDArray[Any]:
    """Checks for `count` items of `item_shape`, or any number if `count` is None. A single item is repeated."""
    if array.shape == item_shape:
        return np.broadcast_to(array, (1 if count is None else count, *item_shape))
    if array.shape == (0,) and not count:
        return array.reshape(0, *item_shape)
    if array.shape[1:] != item_shape or array.ndim == 0 or count not in (None, len(array)):
        wanted = str(("N" if count is None else count, *item_shape)).replace("'", "")
        raise ArgumentError(f"{name} must have shape {wanted}, not {array.shape}")
    return array


def as_floats(name: str, values: ArrayLike, count: int | None, item_shape: tuple[int, ...] = ()) -> Floats:
    """Returns a contiguous array of shape (count, *item_shape). The type is float64, unless it was float32."""
    array = _shaped(name, _numbers(name, values), count, item_shape)
    return np.require(array, np.float32 if array.dtype == np.float32 else np.float64, ["C", "A"])  # C order, aligned


def as_integers(name: str, values: ArrayLike, count: int | None, bits: int) -> NDArray[Any]:
    """Returns a contiguous uint64 copy of `count` whole numbers, each of which must fit in `bits` bits."""
    array = _shaped(name, _numbers(name, values), count, ())
    if array.dtype.kind not in "biu":
        with np.errstate(invalid="ignore"):
            fractional = array[array % 1 != 0]
        if fractional.size:
            raise ArgumentError(f"{name} must be whole, not {fractional[0]}")
    for extreme in (array.min(), array.max()) if array.size else ():
        if not 0 <= int(extreme) < 1 << bits:
            raise ArgumentError(f"{name} must be from 0 to 2^{bits} - 1, not {extreme}")
    return array.astype(np.uint64, order="C")


def _single(name: str, value: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    array = _numbers(name, value)
    if array.shape != shape:
        raise ArgumentError(f"{name} must be {'two numbers' if shape else 'one number'}, not {value!r}")
    return array


def as_float(name: str, value: Any) -> float:
    return float(_single(name, value, ()))


def as_integer(name: str, value: Any, bits: int) -> int:
    if type(value) is int and 0 <= value < 1 << bits:  # skip numpy, which would slow a loop of single steps
        return value
    return int(as_integers(name, _single(name, value, ()), 1, bits)[0])


def as_pair(name: str, value: ArrayLike) -> tuple[float, float]:
    x, y = _single(name, value, (2,))
    return float(x), float(y)
