"""Worlds from the program's own scenes and readers."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from ._arrays import as_typed
from ._native import PathLike, decode, encode, ffi, hearing_notes, lib
from ._source import Source
from ._world import World


def scene(name: PathLike = "gas", **options: Any) -> World:
    """The world that `ballpit run NAME --option value ...` starts from.

    The name is that of a built-in scene, a scene file, a file of balls or a checkpoint. An option is text as it would
    be typed, a number, or a pair as in gravity=(0, -1) and box=(200, 100). None leaves it out.
    """
    if not isinstance(name, str) and not os.path.dirname(name):
        name = os.path.join(os.curdir, name)  # a path is never a built-in name
    source = Source(encode(name), tuple((encode(option), encode(as_typed(option, value)))
                                        for option, value in options.items() if value is not None))
    with hearing_notes():
        world = World.__new__(World)._make(lib.bp_bridge_start, *source.arguments())
    if name not in scenes():  # its file must be found again from any working folder
        world._source = source._replace(name=encode(Path(name).absolute()))
    return world


def scenes() -> dict[str, str]:
    """The name of each built-in scene, with a line about it."""
    found: dict[str, str] = {}
    texts = ffi.new("char *[2]")
    while lib.bp_bridge_builtin(len(found), texts, texts + 1):
        found[decode(texts[0])] = decode(texts[1])
    return found
