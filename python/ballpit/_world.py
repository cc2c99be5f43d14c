"""A world's life: making, stepping, showing, saving and closing it."""

from __future__ import annotations

import warnings
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, TypeVar

from numpy.typing import ArrayLike

from ._arrays import pair, whole
from ._balls import Balls
from ._errors import BusyError, ClosedError, Error, WorldWarning
from ._measurements import Measurements
from ._native import PathLike, Words, check, decode, encode, ffi, hearing_notes, lib
from ._settings import BOUNDARIES, Settings
from ._source import Source
from ._walls import Walls
from ._window import show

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

    def plot(self, ax: Any = None, colour: str | ArrayLike | None = None) -> Any:
        """Draws the balls and the walls on matplotlib's axes, or in a new figure, and returns the axes.

        `colour` is "own", "speed" or "mass"; a field, "density", "temperature" or "flow"; the name of one colour; or a
        number for each ball, in order of id. The default is "own" if the balls have colours or types, and else "speed".
        More than 50,000 balls are drawn as a field, of the mean in each cell.
        """
        if not find_spec("matplotlib"):
            raise ModuleNotFoundError("plot() needs matplotlib: pip install matplotlib", name="matplotlib")
        from ._plot import draw
        with self._use():
            return draw(self, ax, colour)

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows. Where there can be no picture, it falls back on repr()."""
        if not find_spec("matplotlib"):
            return None
        from ._plot import png
        with suppress(BusyError, ClosedError), self._use():
            return png(self)
        return None

    def view(self, **options: Any) -> None:
        """Opens a copy of the world in the window of the program `ballpit`, and returns when that is closed.

        The options are those of `ballpit view`, as in colour="density" or paused=True. With output="end.ballpit" the
        window saves its world on closing.
        """
        show(self._checkpoint(), options)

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

    def _checkpoint(self) -> bytes:
        made, size = ffi.new("uint8_t **"), ffi.new("size_t *")
        self._do(lib.bp_bridge_save_bytes, made, size)
        with ffi.gc(made[0], lib.bp_bridge_free_bytes) as checkpoint:
            return bytes(ffi.buffer(checkpoint, size[0]))

    def __getstate__(self) -> tuple[bytes, dict[str, Any], dict[str, Any]]:
        with self._use():
            return (self._checkpoint(), {name: getattr(self, name) for name in _NOT_IN_CHECKPOINTS},
                    getattr(self, "__dict__", {}))

    def __setstate__(self, state: tuple[bytes, dict[str, Any], dict[str, Any]]) -> None:
        checkpoint, settings, of_subclass = state
        self._make(lib.bp_bridge_load_bytes, checkpoint, len(checkpoint))
        for name, value in {**settings, **of_subclass}.items():
            with suppress(Error):  # this machine may lack the other's hardware, and gives the same bits without it
                setattr(self, name, value)
