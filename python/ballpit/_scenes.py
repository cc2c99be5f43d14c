"""Worlds from the program's own scenes and readers."""

from __future__ import annotations

import os
import warnings
from typing import Any

import numpy as np

from ._errors import ArgumentError, WorldWarning
from ._native import PathLike, decode, encode, ffi, lib
from ._world import World

_NOTES_SIZE = 4096


def _as_typed(name: str, value: Any) -> str:
    if isinstance(value, (str, bool, np.bool_)):
        return str(value)
    if np.ndim(value) == 0:
        return str(value.item() if isinstance(value, (np.generic, np.ndarray)) else value)  # a float32 in full
    if name in ("radius", "mass"):
        raise ArgumentError(f"{name}={value!r} could be a range or a mixture: write it as 'MIN:MAX' or 'A+B'")
    return ("x" if name == "box" else ",").join(_as_typed(name, part) for part in value)


def scene(name: PathLike = "gas", **options: Any) -> World:
    """The world that `ballpit run NAME --option value ...` starts from.

    The name is that of a built-in scene, a scene file, a file of balls or a checkpoint. An option is text as it would
    be typed, a number, or a pair as in gravity=(0, -1) and box=(200, 100). None leaves it out.
    """
    if not isinstance(name, str) and not os.path.dirname(name):
        name = os.path.join(os.curdir, name)  # a path is never a built-in name
    given = {option: value for option, value in options.items() if value is not None}
    names = [ffi.new("char[]", encode(option)) for option in given]
    texts = [ffi.new("char[]", encode(_as_typed(*option))) for option in given.items()]
    notes = ffi.new("char[]", _NOTES_SIZE)
    world = World.__new__(World)._make(lib.bp_bridge_start, encode(name), names, texts, len(names), notes, len(notes))
    if decode(notes):
        warnings.warn(decode(notes), WorldWarning, stacklevel=2)
    return world


def scenes() -> dict[str, str]:
    """The name of each built-in scene, with a line about it."""
    found: dict[str, str] = {}
    texts = ffi.new("char *[2]")
    while lib.bp_bridge_builtin(len(found), texts, texts + 1):
        found[decode(texts[0])] = decode(texts[1])
    return found
