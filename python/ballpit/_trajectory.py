"""The class Trajectory, which writes a file of many frames."""

from __future__ import annotations

import os
from functools import partial
from typing import Any

from ._errors import FileError
from ._native import Handle, PathLike, check, encode, ffi, lib, messages_as_warnings
from ._world import World


def _abandon(pid: int, trajectory: Any) -> None:
    """Closes a trajectory without replacing an older file. A child of a fork leaves its parent's file alone."""
    if os.getpid() == pid:
        with messages_as_warnings():
            lib.bp_shim_abandon_trajectory(trajectory)


class Trajectory(Handle):
    """Writes frames of a world to a .csv, .xyz or .dump file, as `ballpit run --trajectory` does.

        with ballpit.Trajectory("frames.dump") as frames:
            for _ in range(10):
                world.step(100)
                frames.add(world)

    The frames go to a draft, NAME.ballpit-draft, which replaces any older file only when the trajectory is closed. If
    an exception ends the `with` block, or the trajectory is never closed, the older file stays and a WorldWarning says
    where the new frames are. A draft that a killed run left is renamed and kept, also with a warning.

    A trajectory belongs to the process that opened it. A child of a fork can neither add to it nor close the file.
    """

    __slots__ = ("_path", "_pid", "_checked")

    def __init__(self, path: PathLike) -> None:
        """Opens a trajectory. The extension of `path` chooses the format."""
        opened = ffi.new("bp_trajectory **")
        self._path, self._pid = encode(path), os.getpid()
        self._checked: set[object] = set()  # the worlds' Sources whose files `path` is known not to overwrite
        with messages_as_warnings():
            check(lib.bp_shim_open_trajectory(opened, self._path))
            self._own(opened[0], partial(_abandon, self._pid))

    def add(self, world: World) -> None:
        """Writes the world's present state as the next frame.

        This fails if the file is the one that the world was read from, or cannot be written. The trajectory is then
        closed, and keeps the frames that were complete.
        """
        if os.getpid() != self._pid:
            raise FileError(f"{os.fsdecode(self._path)} was opened by another process: open a trajectory in this one")
        with self._locked() as trajectory, messages_as_warnings():
            status = lib.BP_OK
            if world._source not in self._checked:
                status = world._call(lib.bp_shim_check_trajectory, trajectory, *world._source.arguments())
                self._checked.add(world._source)
            if status != lib.BP_OK or (status := world._call(lib.bp_shim_add_frame, trajectory)) != lib.BP_OK:
                check(lib.bp_shim_close_trajectory(self._release(), status))

    def close(self) -> None:
        """Finishes the file, which then replaces any older file of its name. Closing twice does nothing."""
        if not self.closed:
            trajectory = self._release()
            if os.getpid() == self._pid:
                check(lib.bp_shim_close_trajectory(trajectory, lib.BP_OK))

    def _release(self) -> Any:
        """Marks the trajectory closed and returns its pointer, which the caller must then free."""
        with self._locked() as trajectory:
            self._pointer = None
            ffi.gc(trajectory, None)  # cancels the finaliser, which would abandon the file
            return trajectory

    def __enter__(self) -> Trajectory:
        return self

    def __exit__(self, kind: object, exception: BaseException | None, traceback: object) -> None:
        if exception is None or (isinstance(exception, SystemExit) and not exception.code):
            self.close()
        elif not self.closed:
            _abandon(self._pid, self._release())
