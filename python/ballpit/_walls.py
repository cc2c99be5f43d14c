"""The methods of World for walls. A wall is a side of the box, or an obstacle made of thick straight lines."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import WALL, Floats, Records, as_float, as_floats, as_integer, as_pair, pointer
from ._errors import ArgumentError, NotFoundError
from ._native import Handle, decode, encode, ffi, lib

_SIDES = {"left": lib.BP_WALL_LEFT, "right": lib.BP_WALL_RIGHT, "bottom": lib.BP_WALL_BOTTOM, "top": lib.BP_WALL_TOP}


def _lines_of(shape: ArrayLike) -> Floats:
    """Converts the `shape` of add_wall() to lines of shape (L, 2, 2). A peg is a line whose ends are equal."""
    if np.ndim(shape) == 3:
        return as_floats("lines", shape, None, (2, 2)).astype(np.float64)
    points = as_floats("points", shape, None, (2,)).astype(np.float64)
    return np.stack([points, points] if len(points) == 1 else [points[:-1], points[1:]], axis=1)


class Walls(Handle):
    __slots__ = ()

    def _read_wall(self, wall: int | str) -> Any:
        """Returns a wall as a C bp_wall, given its id or its name."""
        if isinstance(wall, str):
            found = ffi.new("uint32_t *")
            count = self._call(lib.bp_shim_find_wall, encode(wall), found)
            if count > 1:
                raise ArgumentError(f"{count} walls are called {wall!r}: give an id")
            if count == 0 and wall not in _SIDES:
                raise NotFoundError(f"no wall is called {wall!r}")
            wall = found[0] if count else _SIDES[wall]
        c_wall = ffi.new("bp_wall *")
        self._call_checked(lib.bp_world_read_wall, as_integer("wall", wall, 32), c_wall)
        return c_wall

    def walls(self) -> Records:
        """Returns every wall in order of id, the box's sides first, as records of dtype WALL. See wall()."""
        with self._locked():
            ids = ffi.new("uint32_t[]", self._call(lib.bp_world_list_walls, ffi.NULL, 0))
            self._call(lib.bp_world_list_walls, ids, len(ids))
            return np.array([self.wall(id) for id in ids], WALL)

    def wall(self, wall: int | str) -> np.void:
        """Returns one wall as a record of dtype WALL.

        Here and in the other methods, `wall` is an id, a wall's name, or "left", "right", "bottom" or "top". The fields
        are:

            id, name                        its permanent number, and its label
            thickness, until                its lines' width, and the time at which it stops
            restitution, temperature        how balls bounce off it
            lines                           the number of its lines
            x, y, vx, vy                    its offset and its velocity
            shake_x, shake_y, shake_period  its oscillation
            collisions                      the number of bounces off it so far
            impulse_x, impulse_y            the impulse that balls have given it
            work                            the energy that it has given the balls

        update_wall() explains the settings. The box's sides count collisions, impulse and work only while the world
        has an obstacle, or a side with a name, a restitution or a temperature.
        """
        c_wall = self._read_wall(wall)
        record = tuple(decode(c_wall.name) if name == "name" else getattr(c_wall, name) for name in WALL.names or ())
        found: np.void = np.array([record], WALL)[0]
        return found

    def wall_lines(self, wall: int | str) -> Floats:
        """Returns the present positions of both ends of each of an obstacle's L lines, shape (L, 2, 2)."""
        with self._locked():
            c_wall = self._read_wall(wall)
            lines = np.empty((c_wall.lines, 2, 2))
            self._call_checked(lib.bp_world_read_wall_lines, c_wall.id, pointer(lines), len(lines))
        return lines

    def add_wall(self, shape: ArrayLike, thickness: float = 0, **changes: Any) -> int:
        """Adds an obstacle, and returns its id.

        `shape` is one point for a round peg, a chain of P points with shape (P, 2), or L separate lines with shape
        (L, 2, 2). The lines have round ends. `changes` are keyword arguments of update_wall().
        """
        lines, added = np.ascontiguousarray(_lines_of(shape)), ffi.new("uint32_t *")
        with self._locked():
            self._call_checked(lib.bp_world_add_wall, pointer(lines), len(lines), as_float("thickness", thickness),
                               added)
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
        """Changes the given properties of a wall. A side of the box takes only name, restitution and temperature.

            name         a label of at most 63 bytes
            thickness    the width of its lines
            offset       (x, y) relative to where it was added; a change makes the wall jump
            velocity     (vx, vy)
            shake        (amplitude in x, amplitude in y, period) of a sinusoidal oscillation
            until        the time at which it stops moving and shaking
            restitution  from 0 to 1, or -1 to use the world's wall_restitution
            temperature  kT; above 0, each ball leaves the wall with a new random velocity
        """
        with self._locked():
            c_wall = self._read_wall(wall)
            if name is not None:
                if len(encode(name)) >= len(c_wall.name):
                    raise ArgumentError(f"{name!r} is too long: a name has at most {len(c_wall.name) - 1} bytes")
                c_wall.name = encode(name)
            if offset is not None:
                c_wall.x, c_wall.y = as_pair("offset", offset)
            if velocity is not None:
                c_wall.vx, c_wall.vy = as_pair("velocity", velocity)
            if shake is not None:
                c_wall.shake_x, c_wall.shake_y, c_wall.shake_period = as_floats("shake", shake, 1, (3,))[0]
            for field, value in dict(thickness=thickness, until=until, restitution=restitution,
                                     temperature=temperature).items():
                if value is not None:
                    setattr(c_wall, field, as_float(field, value))
            self._call_checked(lib.bp_world_write_wall, c_wall)

    def remove_wall(self, wall: int | str) -> None:
        """Removes an obstacle. The sides of the box cannot be removed."""
        with self._locked():
            self._call_checked(lib.bp_world_remove_wall, self._read_wall(wall).id)
