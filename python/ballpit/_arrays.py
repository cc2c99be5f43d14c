"""Between what a caller may pass, of any layout and numeric type, and what the C calls take."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._errors import ArgumentError
from ._native import ffi

Floats = NDArray[np.floating[Any]]
Ids = NDArray[np.int64]
Records = NDArray[np.void]

#: In a collision, in place of the second ball or of the wall.
NO_BALL = NO_WALL = -1

# Ids are below 2^63, and signed ones mix with other integers without turning into floats.
_NUMPY_TYPES = {"double": "f8", "uint64_t": "i8", "uint32_t": "u4", "char[64]": "U63"}


def _fields_of(struct: str) -> list[tuple[str, str]]:
    return [(name, _NUMPY_TYPES[field.type.cname]) for name, field in ffi.typeof(struct).fields]


def dtype_of(struct: str) -> np.dtype[np.void]:
    """Records that lie in memory as a struct of numbers does."""
    return np.dtype(_fields_of(struct), align=True)


BALL = dtype_of("bp_ball")
CELL = dtype_of("bp_cell")
OVERLAP = dtype_of("bp_overlap")
COLLISION = np.dtype([*_fields_of("bp_collision"), ("wall", "i8")])
WALL = np.dtype(_fields_of("bp_wall"))


def view(items: Any, count: int, dtype: DTypeLike) -> NDArray[Any]:
    """The library's own memory as an array, which must be copied before the world is used again."""
    return np.frombuffer(ffi.buffer(items, count * np.dtype(dtype).itemsize) if count else b"", dtype)


def pointer(array: NDArray[Any] | None) -> Any:
    """The address of a contiguous array, which the caller must keep alive."""
    return ffi.NULL if array is None else ffi.cast("void *", array.ctypes.data)


def _is_masked(values: object) -> bool:
    if isinstance(values, np.ma.MaskedArray):
        return bool(np.any(values.mask))
    if not isinstance(values, (list, tuple)) or set(map(type, values)) <= {float, int}:
        return False
    return any(map(_is_masked, values))


def unmasked(name: str, values: ArrayLike) -> NDArray[Any]:
    """np.asarray, which would otherwise hand over the values that a masked array hides."""
    if _is_masked(values):
        raise ArgumentError(f"some of {name} is masked: leave those entries out, or give them values with filled()")
    return np.asarray(values)


def _numbers(name: str, values: ArrayLike) -> NDArray[Any]:
    array = unmasked(name, values)
    if array.dtype.kind not in "biufO" or values is None:
        raise TypeError(f"{name} must be real, not {'None' if values is None else array.dtype.name}")
    return array


def _shaped(name: str, array: NDArray[Any], count: int | None, each: tuple[int, ...]) -> NDArray[Any]:
    """`count` entries of shape `each`, or any number for None. A lone entry stands for all."""
    if array.shape == each:
        return np.broadcast_to(array, (1 if count is None else count, *each))
    if array.shape == (0,) and not count:
        return array.reshape(0, *each)
    if array.shape[1:] != each or array.ndim == 0 or count not in (None, len(array)):
        wanted = str(("N" if count is None else count, *each)).replace("'", "")
        raise ArgumentError(f"{name} must have shape {wanted}, not {array.shape}")
    return array


def reals(name: str, values: ArrayLike, count: int | None, each: tuple[int, ...] = ()) -> Floats:
    """Contiguous floats if that is what they were, and otherwise doubles."""
    array = _shaped(name, _numbers(name, values), count, each)
    return np.require(array, np.float32 if array.dtype == np.float32 else np.float64, ["C", "A"])


def wholes(name: str, values: ArrayLike, count: int | None, bits: int) -> NDArray[Any]:
    """A contiguous copy, as uint64, of whole numbers that fit in so many bits."""
    array = _shaped(name, _numbers(name, values), count, ())
    if array.dtype.kind not in "biu":
        with np.errstate(invalid="ignore"):
            broken = array[array % 1 != 0]
        if broken.size:
            raise ArgumentError(f"{name} must be whole, not {broken[0]}")
    for extreme in (array.min(), array.max()) if array.size else ():
        if not 0 <= int(extreme) < 1 << bits:
            raise ArgumentError(f"{name} must be from 0 to 2^{bits} - 1, not {extreme}")
    return array.astype(np.uint64, order="C")


def _single(name: str, value: Any, shape: tuple[int, ...]) -> NDArray[Any]:
    array = _numbers(name, value)
    if array.shape != shape:
        raise ArgumentError(f"{name} must be {'two numbers' if shape else 'one number'}, not {value!r}")
    return array


def real(name: str, value: Any) -> float:
    return float(_single(name, value, ()))


def whole(name: str, value: Any, bits: int) -> int:
    if type(value) is int and 0 <= value < 1 << bits:  # which spares a loop of single steps the cost of numpy
        return value
    return int(wholes(name, _single(name, value, ()), 1, bits)[0])


def pair(name: str, value: ArrayLike) -> tuple[float, float]:
    x, y = _single(name, value, (2,))
    return float(x), float(y)


def as_typed(name: str, value: Any) -> str:
    """An option's value as it would be typed for the program."""
    if isinstance(value, (str, bool, np.bool_, PurePath)):
        return str(value)
    if unmasked(name, value).ndim == 0:
        return str(value.item() if isinstance(value, (np.generic, np.ndarray)) else value)  # a float32 in full
    if name in ("radius", "mass"):
        raise ArgumentError(f"{name}={value!r} could be a range or a mixture: write it as 'MIN:MAX' or 'A+B'")
    return ("x" if name in ("box", "size") else ",").join(as_typed(name, part) for part in value)
