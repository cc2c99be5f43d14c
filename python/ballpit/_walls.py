"""The sides of the box, and obstacles."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import WALL, Floats, Records, pair, pointer, real, reals, whole
from ._errors import ArgumentError, NotFoundError
from ._native import Handle, decode, encode, ffi, lib

_SIDES = {"left": lib.BP_WALL_LEFT, "right": lib.BP_WALL_RIGHT, "bottom": lib.BP_WALL_BOTTOM, "top": lib.BP_WALL_TOP}


def _lines_of(shape: ArrayLike) -> Floats:
    if np.ndim(shape) == 3:
        return reals("lines", shape, None, (2, 2)).astype(np.float64)
    points = reals("points", shape, None, (2,)).astype(np.float64)
    return np.stack([points, points] if len(points) == 1 else [points[:-1], points[1:]], axis=1)


class Walls(Handle):
    __slots__ = ()

    def _read_wall(self, wall: int | str) -> Any:
        if isinstance(wall, str):
            found = ffi.new("uint32_t *")
            count = self._ask(lib.bp_bridge_find_wall, encode(wall), found)
            if count > 1:
                raise ArgumentError(f"{count} walls are called {wall!r}: give an id")
            if count == 0 and wall not in _SIDES:
                raise NotFoundError(f"no wall is called {wall!r}")
            wall = found[0] if count else _SIDES[wall]
        read = ffi.new("bp_wall *")
        self._do(lib.bp_world_read_wall, whole("wall", wall, 32), read)
        return read

    def walls(self) -> Records:
        """Every wall in order of id, the box's sides first, as records of dtype WALL."""
        with self._use():
            ids = ffi.new("uint32_t[]", self._ask(lib.bp_world_list_walls, ffi.NULL, 0))
            self._ask(lib.bp_world_list_walls, ids, len(ids))
            return np.array([self.wall(id) for id in ids], WALL)

    def wall(self, wall: int | str) -> np.void:
        """One wall, as a record of dtype WALL. A wall goes by its id, its name, or left, right, bottom or top."""
        read = self._read_wall(wall)
        record = tuple(decode(read.name) if name == "name" else getattr(read, name) for name in WALL.names or ())
        found: np.void = np.array([record], WALL)[0]
        return found

    def wall_lines(self, wall: int | str) -> Floats:
        """Both ends of each of an obstacle's lines, where they are now, shape (L, 2, 2)."""
        with self._use():
            read = self._read_wall(wall)
            lines = np.empty((read.lines, 2, 2))
            self._do(lib.bp_world_read_wall_lines, read.id, pointer(lines), len(lines))
        return lines

    def add_wall(self, shape: ArrayLike, thickness: float = 0, **changes: Any) -> int:
        """Adds an obstacle, and returns its id. It takes all that update_wall() does.

        The shape is one point for a peg, a chain of points (P, 2), or separate lines (L, 2, 2).
        """
        lines, added = np.ascontiguousarray(_lines_of(shape)), ffi.new("uint32_t *")
        with self._use():
            self._do(lib.bp_world_add_wall, pointer(lines), len(lines), real("thickness", thickness), added)
            try:
                self.update_wall(added[0], **changes)
            except Exception:
                self.remove_wall(added[0])
                raise
        return int(added[0])

    def update_wall(self, wall: int | str, *, name: str | None = None, thickness: float | None = None,
                    offset: ArrayLike | None = None, velocity: ArrayLike | None = None, shake: ArrayLike | None = None,
                    until: float | None = None, restitution: float | None = None,
                    temperature: float | None = None) -> None:
        """Changes what is given. A side of the box takes only a name, a restitution and a temperature.

        offset: how far the wall is from where its lines were given; a change makes it jump.
        shake: the amplitudes in x and y, and the period.
        until: the time at which it stops moving and shaking.
        restitution: -1 follows the world's wall_restitution.
        temperature: above 0, it sends each ball off with a new velocity.
        """
        with self._use():
            read = self._read_wall(wall)
            if name is not None:
                if len(encode(name)) >= len(read.name):
                    raise ArgumentError(f"a wall's name has at most {len(read.name) - 1} bytes, unlike {name!r}")
                read.name = encode(name)
            if offset is not None:
                read.x, read.y = pair("offset", offset)
            if velocity is not None:
                read.vx, read.vy = pair("velocity", velocity)
            if shake is not None:
                read.shake_x, read.shake_y, read.shake_period = reals("shake", shake, 1, (3,))[0]
            for field, value in dict(thickness=thickness, until=until, restitution=restitution,
                                     temperature=temperature).items():
                if value is not None:
                    setattr(read, field, real(field, value))
            self._do(lib.bp_world_write_wall, read)

    def remove_wall(self, wall: int | str) -> None:
        """Removes an obstacle."""
        with self._use():
            self._do(lib.bp_world_remove_wall, self._read_wall(wall).id)
