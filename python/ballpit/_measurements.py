"""What can be measured of a whole world."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import CELL, COLLISION, NO_WALL, OVERLAP, Records, dtype_of, pair, pointer, real, view, whole
from ._native import Handle, Words, ffi, lib

_C_COLLISION = dtype_of("bp_collision")
_TOTALS = Words("bp_total", "_")


class OverlapSummary(NamedTuple):
    """How many pairs overlap, and their mean and greatest depth as shares of the smaller radius."""

    pairs: int
    mean: float
    deepest: float


class Measurements(Handle):
    __slots__ = ()

    def _measure(self, quantity: int) -> float:
        return float(self._ask(lib.bp_world_measure, quantity))

    @property
    def time(self) -> float:
        """The time since the world was made."""
        return self._measure(lib.BP_QUANTITY_TIME)

    @property
    def kinetic_energy(self) -> float:
        """The kinetic energy of all the balls."""
        return self._measure(lib.BP_QUANTITY_KINETIC_ENERGY)

    @property
    def potential_energy(self) -> float:
        """The energy of gravity, which is zero at the origin."""
        return self._measure(lib.BP_QUANTITY_POTENTIAL_ENERGY)

    @property
    def momentum(self) -> tuple[float, float]:
        """The momentum (x, y) of all the balls."""
        with self._use():
            return self._measure(lib.BP_QUANTITY_MOMENTUM_X), self._measure(lib.BP_QUANTITY_MOMENTUM_Y)

    @property
    def virial(self) -> float:
        """The sum, over all collisions so far, of separation dot impulse.

        If it grows by W in a time t, the pressure is (N kT + W / 2t) / area, as `ballpit run` has it. kT is the kinetic
        energy about the centre of mass over N - 1, so for N balls with no momentum it is kinetic_energy / (N - 1).
        """
        return self._measure(lib.BP_QUANTITY_VIRIAL)

    @property
    def totals(self) -> dict[str, int]:
        """Counts since the world was made: "steps", "substeps", "collisions", "wall_collisions" and more."""
        with self._use():
            return {name: self._ask(lib.bp_world_total, total) for name, total in _TOTALS.values.items()}

    @property
    def state_hash(self) -> str:
        """A hash of every ball's id, position, velocity, radius and mass, as `ballpit run --json` prints it."""
        return f"{self._ask(lib.bp_world_hash):016x}"

    def collisions(self) -> Records:
        """The collisions of the last step, by time, as records of dtype COLLISION. Empty unless `recording` is set."""
        with self._use() as world:
            count = ffi.new("size_t *")
            listed = lib.bp_world_collisions(world, count)
            collisions = np.empty(count[0], COLLISION)
            collisions[list(_C_COLLISION.names or ())] = view(listed, len(collisions), _C_COLLISION)
            walls = view(lib.bp_world_collision_walls(world, count), len(collisions), np.uint32).astype(np.int64)
        collisions["wall"] = np.where(walls == np.iinfo(np.uint32).max, NO_WALL, walls)
        return collisions

    def field(self, columns: int, rows: int, *, corner: ArrayLike | None = None,
              size: ArrayLike | None = None) -> Records:
        """Sums over the balls in each cell of a rectangle, as records of dtype CELL, in shape (rows, columns).

        The rectangle is the box, unless its lower left corner or its size is given. Row 0 is at the bottom.
        """
        x, y, width, height = self._doubles(lib.bp_world_get_box, 4)
        cells = np.empty((whole("rows", rows, 32), whole("columns", columns, 32)), CELL)
        self._do(lib.bp_world_measure_field, *pair("corner", (x, y) if corner is None else corner),
                 *pair("size", (width, height) if size is None else size), *cells.shape[::-1], pointer(cells))
        return cells

    def measure_overlap(self, threshold: float = 0) -> OverlapSummary:
        """Sums up the pairs that overlap by more than `threshold`, a share of the smaller radius."""
        pairs, depths = ffi.new("uint64_t *"), ffi.new("double[2]")
        self._do(lib.bp_world_measure_overlap, real("threshold", threshold), pairs, depths, depths + 1)
        return OverlapSummary(pairs[0], *depths)

    def overlaps(self, threshold: float = 0) -> Records:
        """The pairs that overlap by more than `threshold`, in order of id, as records of dtype OVERLAP."""
        pairs, count = ffi.new("bp_overlap **"), ffi.new("size_t *")
        with self._use():
            self._do(lib.bp_world_list_overlaps, real("threshold", threshold), pairs, count)
            return view(pairs[0], count[0], OVERLAP).copy()
