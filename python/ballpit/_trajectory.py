"""Files of many frames."""

from __future__ import annotations

import os
from functools import partial
from typing import Any

from ._errors import FileError
from ._native import Handle, PathLike, check, encode, ffi, hearing_notes, lib
from ._world import World


def _drop(writer: int, trajectory: Any) -> None:
    if os.getpid() == writer:
        with hearing_notes():
            lib.bp_bridge_abandon_trajectory(trajectory)


class Trajectory(Handle):
    """A .csv, .xyz or .dump file of frames, as `ballpit run --trajectory` writes it.

    It replaces an older file only when it is closed, which a `with` block does unless an exception ends it. Otherwise
    the older file stays, and a WorldWarning says where the new frames are. Frames that a killed run left in its draft
    are set aside, with a warning too. It belongs to the process that opened it: a child of a fork leaves it alone.
    """

    __slots__ = ("_path", "_writer", "_checked")

    def __init__(self, path: PathLike) -> None:
        opened = ffi.new("bp_trajectory **")
        self._path, self._writer = encode(path), os.getpid()
        self._checked: set[object] = set()  # the sources of the worlds that have been added
        with hearing_notes():
            check(lib.bp_bridge_open_trajectory(opened, self._path))
            self._own(opened[0], partial(_drop, self._writer))

    def add(self, world: World) -> None:
        """Writes the world as it is now. If that fails, the trajectory is closed, with the frames that are whole.

        It fails if the file is the one that the world was read from.
        """
        if os.getpid() != self._writer:
            raise FileError(f"{os.fsdecode(self._path)} was opened by another process: open a trajectory in this one")
        with self._use() as trajectory, hearing_notes():
            status = lib.BP_OK
            if world._source not in self._checked:
                status = world._ask(lib.bp_bridge_check_trajectory, trajectory, *world._source.arguments())
                self._checked.add(world._source)
            if status != lib.BP_OK or (status := world._ask(lib.bp_bridge_add_frame, trajectory)) != lib.BP_OK:
                check(lib.bp_bridge_close_trajectory(self._release(), status))

    def close(self) -> None:
        """Puts the file in place."""
        if not self.closed:
            trajectory = self._release()
            if os.getpid() == self._writer:
                check(lib.bp_bridge_close_trajectory(trajectory, lib.BP_OK))

    def _release(self) -> Any:
        """Gives up the pointer, which the caller must then free."""
        with self._use() as trajectory:
            self._pointer = None
            ffi.gc(trajectory, None)
            return trajectory

    def __enter__(self) -> Trajectory:
        return self

    def __exit__(self, kind: object, exception: BaseException | None, traceback: object) -> None:
        if exception is None or (isinstance(exception, SystemExit) and not exception.code):
            self.close()
        elif not self.closed:
            _drop(self._writer, self._release())
