"""A world's balls: reading, changing and finding them. Every array that goes out is the caller's own copy."""

from __future__ import annotations

from contextlib import suppress
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arrays import BALL, NO_BALL, Floats, Ids, Records, pair, pointer, real, reals, unmasked, wholes
from ._errors import ArgumentError
from ._native import Handle, Words, ffi, lib

Order = Literal["id", "storage"]
_ORDERS = Words("bp_order")


def _ids(ids: ArrayLike, count: int | None = None) -> NDArray[Any]:
    ids = unmasked("ids", ids)
    if ids.dtype == bool:
        raise TypeError("ids cannot be a mask: pass world.ids()[mask]")
    return wholes("ids", ids, count, 63)


def _fill(balls: Records, **given: ArrayLike | None) -> None:
    """Sets the fields of balls from the arrays that are not None."""
    fields = {"positions": ("x", "y"), "velocities": ("vx", "vy"), "radii": ("radius",), "masses": ("mass",),
              "colours": ("colour",), "types": ("type",)}
    for name, values in given.items():
        if values is None:
            continue
        first, last = fields[name][0], fields[name][-1]
        if first != last:
            balls[first], balls[last] = reals(name, values, len(balls), (2,)).T
        elif BALL[first].kind == "f":
            balls[first] = reals(name, values, len(balls))
        else:
            balls[first] = wholes(name, values, len(balls), 32)


class Balls(Handle):
    __slots__ = ()

    def __len__(self) -> int:
        """The number of balls."""
        return int(self._ask(lib.bp_world_count))

    def _count(self, ids: ArrayLike | None) -> int:
        return len(self) if ids is None else np.size(ids)

    def _read(self, attribute: int, each: tuple[int, ...], order: Order, dtype: DTypeLike = np.float64) -> Floats:
        with self._use():
            single = np.dtype(dtype) == np.float32
            values: Floats = np.empty((len(self), *each), np.float32 if single else np.float64)
            self._do(lib.bp_world_read_floats if single else lib.bp_world_read_doubles, attribute,
                     _ORDERS.value(order), pointer(values), ffi.NULL, len(values))
        return values.astype(dtype, copy=False)

    def ids(self, *, order: Order = "id") -> Ids:
        """The id of each ball, shape (N,).

        This and the other readers go in order of id. With order="storage" they go as the balls lie in memory, which is
        faster, and holds until the world is stepped, its overlaps are sought, or balls are added, removed or moved.
        """
        with self._use():
            ids = np.empty(len(self), np.int64)
            if order == "id":
                self._do(lib.bp_world_list_ids, pointer(ids), len(ids))
            else:
                self._do(lib.bp_world_read_doubles, lib.BP_ATTRIBUTE_POSITION, _ORDERS.value(order), ffi.NULL,
                         pointer(ids), len(ids))
        return ids

    def positions(self, *, order: Order = "id", dtype: DTypeLike = np.float64) -> Floats:
        """The centres, shape (N, 2)."""
        return self._read(lib.BP_ATTRIBUTE_POSITION, (2,), order, dtype)

    def unwrapped_positions(self, *, order: Order = "id", dtype: DTypeLike = np.float64) -> Floats:
        """The centres as if the periodic box had not wrapped them since `unwrapped` was set, shape (N, 2)."""
        return self._read(lib.BP_ATTRIBUTE_UNWRAPPED_POSITION, (2,), order, dtype)

    def velocities(self, *, order: Order = "id", dtype: DTypeLike = np.float64) -> Floats:
        """The velocities, shape (N, 2)."""
        return self._read(lib.BP_ATTRIBUTE_VELOCITY, (2,), order, dtype)

    def radii(self, *, order: Order = "id", dtype: DTypeLike = np.float64) -> Floats:
        """The radii, shape (N,)."""
        return self._read(lib.BP_ATTRIBUTE_RADIUS, (), order, dtype)

    def masses(self, *, order: Order = "id", dtype: DTypeLike = np.float64) -> Floats:
        """The masses, shape (N,)."""
        return self._read(lib.BP_ATTRIBUTE_MASS, (), order, dtype)

    def colours(self, *, order: Order = "id") -> NDArray[np.uint32]:
        """The colours as 0xRRGGBB, shape (N,). 0 leaves the choice to whoever draws the ball."""
        return self._read(lib.BP_ATTRIBUTE_COLOUR, (), order).astype(np.uint32)

    def types(self, *, order: Order = "id") -> NDArray[np.uint32]:
        """The balls' labels, shape (N,). A scene numbers its groups with them."""
        return self._read(lib.BP_ATTRIBUTE_TYPE, (), order).astype(np.uint32)

    def balls(self, ids: ArrayLike | None = None) -> Records:
        """The balls with these ids, or all in order of id, as records of dtype BALL."""
        with self._use():
            if ids is None:
                balls = np.empty(len(self), BALL)
                self._do(lib.bp_world_read_all, pointer(balls), len(balls))
            else:
                wanted = _ids(ids)
                balls = np.empty(len(wanted), BALL)
                self._do(lib.bp_world_read, pointer(wanted), len(wanted), pointer(balls))
        return balls

    def add(self, positions: ArrayLike, velocities: ArrayLike = (0, 0), radii: ArrayLike = 1, masses: ArrayLike = 1, *,
            colours: ArrayLike = 0, types: ArrayLike = 0, ids: ArrayLike | None = None) -> Ids:
        """Adds a ball at each position, and returns their ids. One value may stand for all the balls.

        Without `ids` they are numbered on from the highest that the world has ever held.
        """
        positions = reals("positions", positions, None, (2,))
        balls = np.zeros(len(positions), BALL)
        _fill(balls, positions=positions, velocities=velocities, radii=radii, masses=masses, colours=colours,
              types=types)
        if ids is None:
            given = np.empty(len(balls), np.int64)
            self._do(lib.bp_world_add, pointer(balls), len(balls), pointer(given))
            return given
        balls["id"] = _ids(ids, len(balls))
        self._do(lib.bp_world_add_with_ids, pointer(balls), len(balls))
        return np.array(balls["id"])

    def remove(self, ids: ArrayLike) -> None:
        """Removes the balls with these ids."""
        wanted = _ids(ids)
        self._do(lib.bp_world_remove, pointer(wanted), len(wanted))

    def update(self, ids: ArrayLike | None = None, *, positions: ArrayLike | None = None,
               velocities: ArrayLike | None = None, radii: ArrayLike | None = None, masses: ArrayLike | None = None,
               colours: ArrayLike | None = None, types: ArrayLike | None = None) -> None:
        """Changes what is given, for the balls with these ids or for all in order of id."""
        with self._use():
            balls = self.balls(ids)
            _fill(balls, positions=positions, velocities=velocities, radii=radii, masses=masses, colours=colours,
                  types=types)
            self._do(lib.bp_world_write, pointer(balls), len(balls))

    def set_positions(self, positions: ArrayLike, ids: ArrayLike | None = None) -> None:
        """Moves the balls with these ids, or all in order of id.

        A ball's unwrapped position moves as far as the new value is from its positions(). So passing
        unwrapped_positions() back in doubles each ball's laps of a periodic box: change positions() instead.
        """
        self.update(ids, positions=reals("positions", positions, self._count(ids), (2,)))

    def set_velocities(self, velocities: ArrayLike, ids: ArrayLike | None = None) -> None:
        """Sets the velocities of the balls with these ids, or of all in order of id.

        It is fastest with the ids that ids(order="storage") has just given.
        """
        self._write(lib.BP_UPDATE_VELOCITY, "velocities", velocities, ids)

    def kick(self, changes: ArrayLike, ids: ArrayLike | None = None) -> None:
        """Like set_velocities(), but adds to the velocities."""
        self._write(lib.BP_UPDATE_KICK, "changes", changes, ids)

    def _write(self, update: int, name: str, values: ArrayLike, ids: ArrayLike | None) -> None:
        with self._use():
            wanted = None if ids is None else _ids(ids)
            values = reals(name, values, self._count(wanted), (2,))
            write = lib.bp_world_write_floats if values.dtype == np.float32 else lib.bp_world_write_doubles
            if wanted is None:
                return self._do(write, update, lib.BP_ORDER_ID, pointer(values), ffi.NULL, len(values))
            with suppress(ArgumentError):  # they may be other balls, or in another order
                return self._do(write, update, lib.BP_ORDER_STORAGE, pointer(values), pointer(wanted), len(values))
            if update == lib.BP_UPDATE_KICK:
                balls = self.balls(wanted)
                values = values + np.column_stack([balls["vx"], balls["vy"]])
            self.update(wanted, velocities=values)

    def pick(self, point: ArrayLike) -> int | None:
        """The id of the ball that covers a point, or None. Of several, the one whose centre is nearest."""
        found = int(ffi.cast("int64_t", self._ask(lib.bp_world_pick, *pair("point", point))))
        return None if found == NO_BALL else found

    def _query(self, function: Any, *region: float) -> Ids:
        with self._use():
            ids = np.empty(self._ask(function, *region, ffi.NULL, 0), np.int64)
            self._ask(function, *region, pointer(ids), len(ids))
        return ids

    def query_circle(self, centre: ArrayLike, radius: float) -> Ids:
        """The ids, in order, of the balls that touch a circle."""
        return self._query(lib.bp_world_query_circle, *pair("centre", centre), real("radius", radius))

    def query_rectangle(self, corner: ArrayLike, size: ArrayLike) -> Ids:
        """The ids, in order, of the balls that touch a rectangle, given by its lower left corner and its size."""
        return self._query(lib.bp_world_query_rectangle, *pair("corner", corner), *pair("size", size))
