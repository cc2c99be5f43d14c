"""The properties and methods of World that measure it: energy, momentum, collisions, grids and overlaps."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import (CELL, COLLISION, NO_WALL, OVERLAP, Records, as_float, as_integer, as_pair, dtype_of, pointer,
                      view_memory)
from ._native import CEnum, Handle, ffi, lib

_C_COLLISION = dtype_of("bp_collision")
_TOTALS = CEnum("bp_total", "_")


class OverlapSummary(NamedTuple):
    """The number of overlapping pairs, and their mean and greatest depth as fractions of the smaller radius."""

    pairs: int
    mean: float
    deepest: float


class Measurements(Handle):
    __slots__ = ()

    def _measure(self, quantity: int) -> float:
        return float(self._call(lib.bp_world_measure, quantity))

    @property
    def time(self) -> float:
        """The simulated time since the world was made."""
        return self._measure(lib.BP_QUANTITY_TIME)

    @property
    def kinetic_energy(self) -> float:
        """The kinetic energy of all the balls."""
        return self._measure(lib.BP_QUANTITY_KINETIC_ENERGY)

    @property
    def potential_energy(self) -> float:
        """The gravitational energy of all the balls, measured from the lower left corner of the box."""
        return self._measure(lib.BP_QUANTITY_POTENTIAL_ENERGY)

    @property
    def momentum(self) -> tuple[float, float]:
        """The momentum (x, y) of all the balls."""
        with self._locked():
            return self._measure(lib.BP_QUANTITY_MOMENTUM_X), self._measure(lib.BP_QUANTITY_MOMENTUM_Y)

    @property
    def virial(self) -> float:
        """The sum, over all collisions so far, of the vector between the two centres dotted with the impulse.

        If the virial grows by W in a time t, the pressure is (N kT + W / (2 t)) / area, which is the formula that
        `ballpit run` uses. kT is the kinetic energy about the centre of mass, divided by N - 1. For N balls with no
        total momentum that is kinetic_energy / (N - 1).
        """
        return self._measure(lib.BP_QUANTITY_VIRIAL)

    @property
    def totals(self) -> dict[str, int]:
        """Counts since the world was made.

        The keys are steps, substeps, collisions, wall_collisions, crowded_collisions (inelastic collisions whose balls
        had both just touched others) and retired (balls that were removed because of the setting `lifespan`).
        """
        with self._locked():
            return {name: self._call(lib.bp_world_total, total) for name, total in _TOTALS.values.items()}

    @property
    def state_hash(self) -> str:
        """A hash of every ball's id, position, velocity, radius and mass, as `ballpit run --json` prints it."""
        return f"{self._call(lib.bp_world_hash):016x}"

    def collisions(self) -> Records:
        """Returns the collisions of the last step in order of time, as records of dtype COLLISION.

        The array is empty unless the setting `recording` was on during that step. The fields are:

            first, second       the balls' ids, the lower first; `second` is NO_BALL for a wall
            x, y                the point of contact
            normal_x, normal_y  the unit vector from the first ball towards the second, or towards the wall
            impulse             the size of the first ball's change of momentum
            time                the time of first contact
            wall                the wall's id, or NO_WALL
        """
        with self._locked() as world:
            count = ffi.new("size_t *")
            listed = lib.bp_world_collisions(world, count)
            collisions = np.empty(count[0], COLLISION)
            collisions[list(_C_COLLISION.names or ())] = view_memory(listed, len(collisions), _C_COLLISION)
            walls = view_memory(lib.bp_world_collision_walls(world, count), len(collisions), np.uint32).astype(np.int64)
        collisions["wall"] = np.where(walls == np.iinfo(np.uint32).max, NO_WALL, walls)
        return collisions

    def field(self, columns: int, rows: int, *, corner: ArrayLike | None = None,
              size: ArrayLike | None = None) -> Records:
        """Divides a rectangle into cells, and returns sums over the balls whose centres lie in each cell.

        The result has shape (rows, columns), with row 0 at the bottom, and dtype CELL. Each record holds count, area,
        mass, momentum_x, momentum_y and kinetic_energy. The rectangle is the box, unless its lower left `corner` or its
        `size` is given.
        """
        x, y, width, height = self._get_doubles(lib.bp_world_get_box, 4)
        cells = np.empty((as_integer("rows", rows, 32), as_integer("columns", columns, 32)), CELL)
        self._call_checked(lib.bp_world_measure_field, *as_pair("corner", (x, y) if corner is None else corner),
                           *as_pair("size", (width, height) if size is None else size), *cells.shape[::-1],
                           pointer(cells))
        return cells

    def measure_overlap(self, threshold: float = 0) -> OverlapSummary:
        """Counts the pairs that overlap by more than `threshold`, and returns that with their mean and greatest depth.

        The threshold and the depths are fractions of each pair's smaller radius.
        """
        pairs, depths = ffi.new("uint64_t *"), ffi.new("double[2]")
        self._call_checked(lib.bp_world_measure_overlap, as_float("threshold", threshold), pairs, depths, depths + 1)
        return OverlapSummary(pairs[0], *depths)

    def overlaps(self, threshold: float = 0) -> Records:
        """Returns the pairs that overlap by more than `threshold`, in order of id, as records of dtype OVERLAP.

        The fields are the ids first and second, and depth. The threshold and the depths are fractions of each pair's
        smaller radius.
        """
        pairs, count = ffi.new("bp_overlap **"), ffi.new("size_t *")
        with self._locked():
            self._call_checked(lib.bp_world_list_overlaps, as_float("threshold", threshold), pairs, count)
            return view_memory(pairs[0], count[0], OVERLAP).copy()
