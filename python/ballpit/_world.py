"""A world's life: making, stepping, saving and closing it."""

from __future__ import annotations

import tempfile
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import ArrayLike

from ._arrays import pair, whole
from ._balls import Balls
from ._errors import Error, WorldWarning
from ._measurements import Measurements
from ._native import PathLike, Words, check, decode, encode, ffi, hearing_notes, lib
from ._settings import BOUNDARIES, Settings
from ._source import Source
from ._walls import Walls

Self = TypeVar("Self", bound="World")

_SECONDS_BETWEEN_SIGNALS = 0.05
_WARNINGS = Words("bp_warning")
_NOT_IN_CHECKPOINTS = ("recording", "threads", "simd", "broadphase", "device", "_source")
_STEPS_WORTH_A_CHECK = 100  # of the energy, which costs about as much as one step


class World(Settings, Balls, Walls, Measurements):
    """A box of balls. Its settings are properties, which may change between any two steps.

    One thread at a time may use a world: another gets BusyError. A world can be pickled and copied, and the copy goes
    on bit for bit as the original would. As a context manager it closes itself.
    """

    __slots__ = ("_source",)

    def __init__(self, box: ArrayLike, *, origin: ArrayLike = (0, 0), boundary: str = "walls", **settings: Any) -> None:
        """An empty world in a box of (width, height), whose lower left corner is at `origin`.

        Any setting may be given too, as in gravity=(0, -1).
        """
        self._make(lib.bp_world_create, *pair("origin", origin), *pair("box", box), BOUNDARIES.value(boundary))
        for name, value in settings.items():
            if getattr(getattr(Settings, name, None), "fset", None) is None:
                raise TypeError(f"a world has no setting {name!r}")
            setattr(self, name, value)

    def _make(self: Self, maker: Any, *arguments: Any) -> Self:
        made = ffi.new("bp_world **")
        check(maker(made, *arguments))
        self._own(made[0], lib.bp_world_destroy)
        self._source = Source()
        return self

    @classmethod
    def from_arrays(cls: type[Self], positions: ArrayLike, velocities: ArrayLike = (0, 0), radii: ArrayLike = 1,
                    masses: ArrayLike = 1, *, box: ArrayLike, colours: ArrayLike = 0, types: ArrayLike = 0,
                    ids: ArrayLike | None = None, **settings: Any) -> Self:
        """World(box, **settings), and then add()."""
        world = cls(box, **settings)
        world.add(positions, velocities, radii, masses, colours=colours, types=types, ids=ids)
        return world

    def step(self, steps: int = 1) -> None:
        """Takes steps of dt. Other threads run meanwhile, and Ctrl-C stops it at the end of a step.

        If a step could not keep the physics right, a WorldWarning says why. So does one if 100 steps or more have not
        kept the energy of a world that should keep it.
        """
        left = ffi.new("uint64_t *", whole("steps", steps, 64))
        troubles, told = ffi.new("uint32_t *"), 0
        with self._use():
            energy = self.kinetic_energy + self.potential_energy if left[0] >= _STEPS_WORTH_A_CHECK else None
            while left[0]:
                self._do(lib.bp_bridge_step, left, _SECONDS_BETWEEN_SIGNALS, troubles)
                for warning in _WARNINGS.values.values():
                    if troubles[0] & ~told & warning:
                        warnings.warn(decode(lib.bp_warning_message(warning)), WorldWarning, stacklevel=2)
                told = troubles[0]
            if energy is not None:
                with hearing_notes():
                    self._ask(lib.bp_bridge_check_energy, energy)

    def save(self, path: PathLike) -> None:
        """Writes a file that scene() reads: .csv, .xyz, .dump, .data, a scene for .ini, or a checkpoint for .ballpit.

        A WorldWarning says if the format leaves walls out. It refuses to replace the file that the world was read from
        by less than that holds, as one frame would a trajectory.
        """
        with hearing_notes():
            self._do(lib.bp_bridge_save, encode(path), *self._source.arguments())

    def close(self) -> None:
        """Frees the world's memory now. Any further use raises ClosedError."""
        if not self.closed:
            with self._use():
                self._pointer = None

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        try:
            width, height = self.box
            return f"<ballpit.World of {len(self)} balls in {width:g} x {height:g}, {self.boundary}, t={self.time:g}>"
        except Error as error:
            return f"<ballpit.World: {error}>"

    def __getstate__(self) -> tuple[bytes, dict[str, Any], dict[str, Any]]:
        with self._use(), tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "world")
            self._do(lib.bp_world_save, encode(path))
            return (path.read_bytes(), {name: getattr(self, name) for name in _NOT_IN_CHECKPOINTS},
                    getattr(self, "__dict__", {}))

    def __setstate__(self, state: tuple[bytes, dict[str, Any], dict[str, Any]]) -> None:
        checkpoint, settings, of_subclass = state
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "world")
            path.write_bytes(checkpoint)
            self._make(lib.bp_world_load, encode(path))
        for name, value in {**settings, **of_subclass}.items():
            with suppress(Error):  # this machine may lack the other's hardware, and gives the same bits without it
                setattr(self, name, value)
