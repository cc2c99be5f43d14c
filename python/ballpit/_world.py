"""The class World, and scene(), which makes one from a built-in scene or a file.

This module creates, steps, saves, shows and copies a world. World inherits its other methods from Settings, Balls,
Walls and Measurements, each of which has its own module.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import warnings
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import ArrayLike

from ._arrays import as_integer, as_pair
from ._balls import Balls
from ._errors import ArgumentError, BusyError, ClosedError, Error, FileError, WorldWarning
from ._measurements import Measurements
from ._native import CEnum, PathLike, check, decode, encode, ffi, lib, messages_as_warnings
from ._settings import BOUNDARIES, Settings
from ._source import Source, option_text
from ._walls import Walls

Self = TypeVar("Self", bound="World")

_SECONDS_PER_CALL = 0.05  # step() returns from C this often, since Python handles signals only between calls
_WARNINGS = CEnum("bp_warning")
_NOT_IN_CHECKPOINTS = ("recording", "threads", "simd", "broadphase", "device", "_source")  # pickled separately
_MIN_STEPS_TO_CHECK = 100  # step() checks the energy only over this many steps or more, since a check costs a step
_EXIT_BAD_USAGE = 2  # an exit status of the program


class World(Settings, Balls, Walls, Measurements):
    """A box of balls, with its walls and its settings.

    Make one with World(box), World.from_arrays() or ballpit.scene(). The settings are properties, and may be changed
    between any two steps.

    One thread at a time may use a world, and any other gets BusyError. A world can be pickled or copied, and the copy
    continues bit for bit as the original would. A `with` block closes the world at its end.
    """

    __slots__ = ("_source",)

    def __init__(self, box: ArrayLike, *, origin: ArrayLike = (0, 0), boundary: str = "walls", **settings: Any) -> None:
        """Makes an empty world in a box of size (width, height), whose lower left corner is at `origin`.

        `boundary` is "walls", "periodic", "periodic-x" or "periodic-y". Any setting may be given too, as in
        gravity=(0, -1).
        """
        self._create(lib.bp_world_create, *as_pair("origin", origin), *as_pair("box", box), BOUNDARIES.value(boundary))
        for name, value in settings.items():
            if getattr(getattr(Settings, name, None), "fset", None) is None:  # a setting is a property with a setter
                raise TypeError(f"a world has no setting {name!r}")
            setattr(self, name, value)

    def _create(self: Self, constructor: Any, *arguments: Any) -> Self:
        """Calls a C function whose first parameter receives a new world, and takes ownership of that world."""
        created = ffi.new("bp_world **")
        check(constructor(created, *arguments))
        self._own(created[0], lib.bp_world_destroy)
        self._source = Source()
        return self

    @classmethod
    def from_arrays(cls: type[Self], positions: ArrayLike, velocities: ArrayLike = (0, 0), radii: ArrayLike = 1,
                    masses: ArrayLike = 1, *, box: ArrayLike, colours: ArrayLike = 0, types: ArrayLike = 0,
                    ids: ArrayLike | None = None, **settings: Any) -> Self:
        """Makes a world with World(box, **settings), and passes the other arguments to its add()."""
        world = cls(box, **settings)
        world.add(positions, velocities, radii, masses, colours=colours, types=types, ids=ids)
        return world

    def step(self, steps: int = 1) -> None:
        """Advances the world by this many steps, each of length dt.

        Other Python threads run meanwhile. Ctrl-C raises KeyboardInterrupt at the end of a step, and the world can then
        go on. If a wall squeezes the balls until they cannot move, the step raises JammedError.

        A WorldWarning says if a step was inaccurate, for example because balls stay deeply overlapped. A call with 100
        steps or more also warns if a world that should conserve energy has not.
        """
        left = ffi.new("uint64_t *", as_integer("steps", steps, 64))
        raised, reported = ffi.new("uint32_t *"), 0  # masks of bp_warning bits
        with self._locked():
            energy = self.kinetic_energy + self.potential_energy if left[0] >= _MIN_STEPS_TO_CHECK else None
            while left[0]:
                self._call_checked(lib.bp_shim_step, left, _SECONDS_PER_CALL, raised)
                for warning in _WARNINGS.values.values():
                    if raised[0] & ~reported & warning:
                        warnings.warn(decode(lib.bp_warning_message(warning)), WorldWarning, stacklevel=2)
                reported = raised[0]
            if energy is not None:
                with messages_as_warnings():
                    self._call(lib.bp_shim_check_energy, energy)

    def save(self, path: PathLike) -> None:
        """Writes the world to a file that scene() can read. The extension chooses the format:

            .csv, .xyz, .dump, .data  the balls, as CSV, extended XYZ, a LAMMPS dump or LAMMPS data
            .ini                      a scene file with the settings and walls; the balls go to a CSV file beside it
            .ballpit                  a checkpoint, from which the world continues bit for bit

        A WorldWarning says if the format leaves walls out. The file that the world was read from is not replaced if
        that would lose data, such as the other frames of a trajectory: that raises ArgumentError.
        """
        with messages_as_warnings():
            self._call_checked(lib.bp_shim_save, encode(path), *self._source.arguments())

    def plot(self, ax: Any = None, colour: str | ArrayLike | None = None) -> Any:
        """Draws the balls and the walls on the matplotlib axes `ax`, or in a new figure, and returns the axes.

        `colour` is one of:

            "own"                             each ball's own colour, or else that of its type
            "speed", "mass"                   that property of each ball
            "density", "temperature", "flow"  that average over cells of about 40 balls
            a name such as "red"              one colour for all balls
            an array                          a number for each ball, in order of id

        The default is "own" if the balls have colours or types, and otherwise "speed". More than 50,000 balls are drawn
        as an image of the mean in each cell, and the default is then also "speed" if nearly all have the same colour.
        """
        if not find_spec("matplotlib"):
            raise ModuleNotFoundError("plot() needs matplotlib: pip install matplotlib", name="matplotlib")
        from ._plot import draw
        with self._locked():
            return draw(self, ax, colour)

    def _repr_png_(self) -> bytes | None:
        """Returns the picture that a notebook shows, or None to make the notebook show repr() instead."""
        if not find_spec("matplotlib"):
            return None
        from ._plot import png
        with suppress(BusyError, ClosedError), self._locked():
            return png(self)
        return None

    def view(self, **options: Any) -> None:
        """Shows a copy of the world in the interactive viewer, and returns when its window is closed.

        This runs the program `ballpit`, which must be on PATH. The options are those of `ballpit view`, as in
        colour="density" or paused=True. With output="end.ballpit", the viewer saves its copy on closing.
        """
        checkpoint = self._checkpoint()
        # In a build tree, the package's folder has a link to the program.
        program = shutil.which("ballpit", path=os.pathsep.join([str(Path(__file__).parent), *os.get_exec_path()]))
        if not program:
            raise FileError("view() needs the program `ballpit`, which is not on PATH. In ballpit's source, "
                            "scripts/run builds it as build/ballpit. plot() works without the program")
        flags = [f"--{name.replace('_', '-')}" + ("" if value is True else f"={option_text(name, value)}")
                 for name, value in options.items() if value is not None and value is not False]
        process = subprocess.run([program, "view", "-", *flags], input=checkpoint, stderr=subprocess.PIPE)
        messages = process.stderr.decode(errors="replace").strip()
        if process.returncode:
            error = ArgumentError if process.returncode == _EXIT_BAD_USAGE else FileError
            raise error(messages or f"{program} ended with status {process.returncode}")
        for message in messages.splitlines():
            warnings.warn(message, WorldWarning, stacklevel=2)

    def close(self) -> None:
        """Frees the world's memory now. Any further use raises ClosedError."""
        if not self.closed:
            with self._locked():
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
        buffer, size = ffi.new("uint8_t **"), ffi.new("size_t *")
        self._call_checked(lib.bp_shim_save_bytes, buffer, size)
        with ffi.gc(buffer[0], lib.bp_shim_free_bytes) as checkpoint:
            return bytes(ffi.buffer(checkpoint, size[0]))

    def __getstate__(self) -> tuple[bytes, dict[str, Any], dict[str, Any]]:
        with self._locked():
            return (self._checkpoint(), {name: getattr(self, name) for name in _NOT_IN_CHECKPOINTS},
                    getattr(self, "__dict__", {}))

    def __setstate__(self, state: tuple[bytes, dict[str, Any], dict[str, Any]]) -> None:
        checkpoint, settings, subclass_attributes = state
        self._create(lib.bp_shim_load_bytes, checkpoint, len(checkpoint))
        for name, value in {**settings, **subclass_attributes}.items():
            # A setting that needs hardware which this machine lacks is skipped. The results are the same without it.
            with suppress(Error):
                setattr(self, name, value)


def scene(name: PathLike = "gas", **options: Any) -> World:
    """Returns the world that `ballpit run NAME --option value ...` starts from.

    `name` is that of a built-in scene (see scenes()), a scene file, a file of balls or a checkpoint. The options are
    those of `ballpit run` that describe a world, with underscores for hyphens: balls, packing, radius, mass,
    temperature, box, boundary, restitution, gravity, dt and so on.

    A value is a number, a pair as in box=(200, 100), or text as on the command line, as in radius="0.5:1". An option
    whose value is None is left out.
    """
    if not isinstance(name, str) and not os.path.dirname(name):
        name = os.path.join(os.curdir, name)  # a Path always names a file, never a built-in scene
    source = Source(encode(name), tuple((encode(option), encode(option_text(option, value)))
                                        for option, value in options.items() if value is not None))
    with messages_as_warnings():
        world = World.__new__(World)._create(lib.bp_shim_start, *source.arguments())
    if name not in scenes():  # the path is made absolute, in case the working directory changes
        world._source = source._replace(name=encode(Path(name).absolute()))
    return world


def scenes() -> dict[str, str]:
    """Returns a dict from the name of each built-in scene to a one-line description."""
    found: dict[str, str] = {}
    texts = ffi.new("char *[2]")
    while lib.bp_shim_builtin(len(found), texts, texts + 1):
        found[decode(texts[0])] = decode(texts[1])
    return found
