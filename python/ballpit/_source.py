"""Describes a world as a command line would: by the name of a scene, and options as text."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from ._arrays import unmasked
from ._errors import ArgumentError
from ._native import ffi


class Source(NamedTuple):
    """The scene and the options that a world was made from, or nothing if it was not made by scene().

    A world keeps its source so that save() and Trajectory can refuse to overwrite the file that it was read from.
    Pickled worlds refer to this class, so it must stay in this module.
    """

    name: bytes = b""
    options: tuple[tuple[bytes, bytes], ...] = ()

    def arguments(self) -> tuple[bytes, list[Any]]:
        """Returns the `scene` and `options` that the functions of shim.h take."""
        return self.name, [*(ffi.new("char[]", text) for option in self.options for text in option), ffi.NULL]


def option_text(name: str, value: Any) -> str:
    """Returns an option's value as it would be typed on the command line. For example, box=(8, 6) gives "8x6"."""
    if isinstance(value, (str, bool, np.bool_, PurePath)):
        return str(value)
    if unmasked(name, value).ndim == 0:  # item() gives a float32's exact value, which str() would round
        return str(value.item() if isinstance(value, (np.generic, np.ndarray)) else value)
    if name in ("radius", "mass"):
        raise ArgumentError(f"{name}={value!r} could be a range or a mixture: write it as 'MIN:MAX' or 'A+B'")
    return ("x" if name in ("box", "size") else ",").join(option_text(name, part) for part in value)
