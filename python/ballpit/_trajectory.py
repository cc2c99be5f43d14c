"""Files of many frames."""

from __future__ import annotations

import os
import warnings

from ._errors import WorldWarning
from ._native import Handle, PathLike, check, decode, encode, ffi, lib
from ._world import World


class Trajectory(Handle):
    """A .csv, .xyz or .dump file of frames, as `ballpit run --trajectory` writes it.

    It replaces an older file only when it is closed, which a `with` block does. Frames that a killed run left in its
    draft are set aside, with a WorldWarning that says where.
    """

    __slots__ = ()

    def __init__(self, path: PathLike) -> None:
        opened = ffi.new("bp_trajectory **")
        check(lib.bp_bridge_open_trajectory(opened, encode(path)))
        self._own(opened[0], lambda trajectory: lib.bp_bridge_close_trajectory(trajectory, lib.BP_OK))
        spare = decode(lib.bp_bridge_spare_draft(opened[0]))
        if spare:
            warnings.warn(f"an unfinished run left a draft of {os.fsdecode(path)}, which is now {spare}", WorldWarning,
                          stacklevel=2)

    def add(self, world: World) -> None:
        """Writes the world as it is now. If that fails, the trajectory is closed, with the frames that are whole."""
        with self._use() as trajectory:
            status = world._ask(lib.bp_bridge_add_frame, trajectory)
            if status != lib.BP_OK:
                self._finish(status)

    def close(self) -> None:
        """Puts the file in place."""
        if not self.closed:
            self._finish(lib.BP_OK)

    def _finish(self, status: int) -> None:
        with self._use() as trajectory:
            self._pointer = None
            ffi.gc(trajectory, None)
            check(lib.bp_bridge_close_trajectory(trajectory, status))

    def __enter__(self) -> Trajectory:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
