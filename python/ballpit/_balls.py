"""The methods of World that read, change and find balls. Every array that they return is a copy."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arrays import BALL, NO_BALL, Floats, Ids, Records, as_float, as_floats, as_integers, as_pair, pointer, unmasked
from ._errors import ArgumentError
from ._native import CEnum, Handle, ffi, lib

Order = Literal["id", "storage"]
_ORDERS = CEnum("bp_order")


def _ids(ids: ArrayLike, count: int | None = None) -> NDArray[Any]:
    """Returns ids as the C functions take them."""
    ids = unmasked("ids", ids)
    if ids.dtype == bool:
        raise TypeError("ids cannot be a mask: pass world.ids()[mask]")
    return as_integers("ids", ids, count, 63)


def _fill(balls: Records, **given: ArrayLike | None) -> None:
    """Sets fields of BALL records from keyword arguments such as radii=..., skipping those that are None."""
    fields = {"positions": ("x", "y"), "velocities": ("vx", "vy"), "radii": ("radius",), "masses": ("mass",),
              "colours": ("colour",), "types": ("type",)}
    for name, values in given.items():
        if values is None:
            continue
        first, last = fields[name][0], fields[name][-1]
        if first != last:  # a vector fills two fields
            balls[first], balls[last] = as_floats(name, values, len(balls), (2,)).T
        elif BALL[first].kind == "f":
            balls[first] = as_floats(name, values, len(balls))
        else:
            balls[first] = as_integers(name, values, len(balls), 32)


class Balls(Handle):
    __slots__ = ()

    def __len__(self) -> int:
        """Returns the number of balls."""
        return int(self._call(lib.bp_world_count))

    def _count(self, ids: ArrayLike | None) -> int:
        return len(self) if ids is None else np.size(ids)

    def _read(self, attribute: int, item_shape: tuple[int, ...], order: Order, dtype: DTypeLike = np.float64) -> Floats:
        with self._locked():
            single = np.dtype(dtype) == np.float32
            values: Floats = np.empty((len(self), *item_shape), np.float32 if single else np.float64)
            self._call_checked(lib.bp_world_read_floats if single else lib.bp_world_read_doubles, attribute,
                               _ORDERS.value(order), pointer(values), ffi.NULL, len(values))
        return values.astype(dtype, copy=False)

    def ids(self, *, order: Order = "id") -> Ids:
        """Returns the id of each ball, shape (N,).

        By default this method and the others that read all balls return them in order of id. With order="storage" they
        return them as they lie in memory, which is faster. That order stays the same until the world is stepped, its
        overlaps are measured or listed, or balls are added, removed or moved.
        """
        with self._locked():
            ids = np.empty(len(self), np.int64)
            if order == "id":
                self._call_checked(lib.bp_world_list_ids, pointer(ids), len(ids))
            else:
                self._call_checked(lib.bp_world_read_doubles, lib.BP_ATTRIBUTE_POSITION, _ORDERS.value(order), ffi.NULL,
                                   pointer(ids), len(ids))
        return ids

    def positions(self, *, order: Order = "id", dtype: DTypeLike = np.float64) -> Floats:
        """Returns the balls' centres, shape (N, 2). See ids() for `order`."""
        return self._read(lib.BP_ATTRIBUTE_POSITION, (2,), order, dtype)

    def unwrapped_positions(self, *, order: Order = "id", dtype: DTypeLike = np.float64) -> Floats:
        """Returns the centres as if a periodic box had never wrapped them, shape (N, 2).

        The setting `unwrapped` must be on, and crossings of the box's edges count from when it was set. See ids() for
        `order`.
        """
        return self._read(lib.BP_ATTRIBUTE_UNWRAPPED_POSITION, (2,), order, dtype)

    def velocities(self, *, order: Order = "id", dtype: DTypeLike = np.float64) -> Floats:
        """Returns the balls' velocities, shape (N, 2). See ids() for `order`."""
        return self._read(lib.BP_ATTRIBUTE_VELOCITY, (2,), order, dtype)

    def radii(self, *, order: Order = "id", dtype: DTypeLike = np.float64) -> Floats:
        """Returns the balls' radii, shape (N,). See ids() for `order`."""
        return self._read(lib.BP_ATTRIBUTE_RADIUS, (), order, dtype)

    def masses(self, *, order: Order = "id", dtype: DTypeLike = np.float64) -> Floats:
        """Returns the balls' masses, shape (N,). See ids() for `order`."""
        return self._read(lib.BP_ATTRIBUTE_MASS, (), order, dtype)

    def colours(self, *, order: Order = "id") -> NDArray[np.uint32]:
        """Returns the balls' colours as 0xRRGGBB, shape (N,). 0 means that a ball has none. See ids() for `order`."""
        return self._read(lib.BP_ATTRIBUTE_COLOUR, (), order).astype(np.uint32)

    def types(self, *, order: Order = "id") -> NDArray[np.uint32]:
        """Returns the balls' types, shape (N,). See ids() for `order`.

        A type is an integer label that the physics ignores. A scene uses types to number its groups of balls.
        """
        return self._read(lib.BP_ATTRIBUTE_TYPE, (), order).astype(np.uint32)

    def balls(self, ids: ArrayLike | None = None) -> Records:
        """Returns the balls with these ids, or all balls in order of id, as records of dtype BALL.

        The fields are x, y, vx, vy, radius, mass, id, colour and type.
        """
        with self._locked():
            if ids is None:
                balls = np.empty(len(self), BALL)
                self._call_checked(lib.bp_world_read_all, pointer(balls), len(balls))
            else:
                wanted = _ids(ids)
                balls = np.empty(len(wanted), BALL)
                self._call_checked(lib.bp_world_read, pointer(wanted), len(wanted), pointer(balls))
        return balls

    def add(self, positions: ArrayLike, velocities: ArrayLike = (0, 0), radii: ArrayLike = 1, masses: ArrayLike = 1, *,
            colours: ArrayLike = 0, types: ArrayLike = 0, ids: ArrayLike | None = None) -> Ids:
        """Adds a ball at each position, and returns the new balls' ids.

        Each of the other properties may be one value for all the balls, or one for each. Without `ids`, the balls get
        consecutive ids above the highest that the world has ever held.
        """
        positions = as_floats("positions", positions, None, (2,))
        balls = np.zeros(len(positions), BALL)
        _fill(balls, positions=positions, velocities=velocities, radii=radii, masses=masses, colours=colours,
              types=types)
        if ids is None:
            new_ids = np.empty(len(balls), np.int64)
            self._call_checked(lib.bp_world_add, pointer(balls), len(balls), pointer(new_ids))
            return new_ids
        balls["id"] = _ids(ids, len(balls))
        self._call_checked(lib.bp_world_add_with_ids, pointer(balls), len(balls))
        return np.array(balls["id"])

    def remove(self, ids: ArrayLike) -> None:
        """Removes the balls with these ids."""
        wanted = _ids(ids)
        self._call_checked(lib.bp_world_remove, pointer(wanted), len(wanted))

    def update(self, ids: ArrayLike | None = None, *, positions: ArrayLike | None = None,
               velocities: ArrayLike | None = None, radii: ArrayLike | None = None, masses: ArrayLike | None = None,
               colours: ArrayLike | None = None, types: ArrayLike | None = None) -> None:
        """Changes the given properties of the balls with these ids, or of all balls in order of id.

        Each property may be one value for all of those balls, or one for each.
        """
        with self._locked():
            balls = self.balls(ids)
            _fill(balls, positions=positions, velocities=velocities, radii=radii, masses=masses, colours=colours,
                  types=types)
            self._call_checked(lib.bp_world_write, pointer(balls), len(balls))

    def set_positions(self, positions: ArrayLike, ids: ArrayLike | None = None) -> None:
        """Moves the balls with these ids, or all balls in order of id.

        A ball's unwrapped position changes by the difference between the new value and its value in positions(). So
        base the new values on positions(). Passing unwrapped_positions() back would count each crossing of a periodic
        box twice.
        """
        self.update(ids, positions=as_floats("positions", positions, self._count(ids), (2,)))

    def set_velocities(self, velocities: ArrayLike, ids: ArrayLike | None = None) -> None:
        """Sets the velocities of the balls with these ids, or of all balls in order of id.

        The call is fastest if `ids` is the array that ids(order="storage") has just returned.
        """
        self._write(lib.BP_UPDATE_VELOCITY, "velocities", velocities, ids)

    def kick(self, changes: ArrayLike, ids: ArrayLike | None = None) -> None:
        """Adds `changes` to the velocities of the balls with these ids, or of all balls in order of id."""
        self._write(lib.BP_UPDATE_KICK, "changes", changes, ids)

    def _write(self, update: int, name: str, values: ArrayLike, ids: ArrayLike | None) -> None:
        """Sets velocities or adds to them, with the fast bulk call of the library where the ids allow it."""
        with self._locked():
            wanted = None if ids is None else _ids(ids)
            values = as_floats(name, values, self._count(wanted), (2,))
            write = lib.bp_world_write_floats if values.dtype == np.float32 else lib.bp_world_write_doubles
            if wanted is None:
                return self._call_checked(write, update, lib.BP_ORDER_ID, pointer(values), ffi.NULL, len(values))
            # The bulk call fails unless `wanted` is all the ids, in the order in which the balls lie in memory. If it
            # fails, the slower update() below does the work.
            with suppress(ArgumentError):
                return self._call_checked(write, update, lib.BP_ORDER_STORAGE, pointer(values), pointer(wanted),
                                          len(values))
            if update == lib.BP_UPDATE_KICK:
                balls = self.balls(wanted)
                values = values + np.column_stack([balls["vx"], balls["vy"]])
            self.update(wanted, velocities=values)

    def pick(self, point: ArrayLike) -> int | None:
        """Returns the id of the ball that covers a point, or None. If several do, the nearest centre decides."""
        # The cast turns BP_NO_BALL, the largest uint64_t, into NO_BALL, which is -1.
        found = int(ffi.cast("int64_t", self._call(lib.bp_world_pick, *as_pair("point", point))))
        return None if found == NO_BALL else found

    def _query(self, function: Any, *region: float) -> Ids:
        """Calls a C query twice: to count the balls, and then to list them."""
        with self._locked():
            ids = np.empty(self._call(function, *region, ffi.NULL, 0), np.int64)
            self._call(function, *region, pointer(ids), len(ids))
        return ids

    def query_circle(self, centre: ArrayLike, radius: float) -> Ids:
        """Returns the ids of the balls that touch a circle, in ascending order."""
        return self._query(lib.bp_world_query_circle, *as_pair("centre", centre), as_float("radius", radius))

    def query_rectangle(self, corner: ArrayLike, size: ArrayLike) -> Ids:
        """Returns the ids of the balls that touch a rectangle, in ascending order.

        `corner` is the rectangle's lower left corner, and `size` its (width, height).
        """
        return self._query(lib.bp_world_query_rectangle, *as_pair("corner", corner), *as_pair("size", size))
