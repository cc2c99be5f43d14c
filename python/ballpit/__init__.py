"""ballpit collides very many balls in two dimensions.

    world = ballpit.scene("gas", balls=100_000, packing=0.5, boundary="periodic")
    world.step(1000)
    x, v = world.positions(), world.velocities()

Start from scene() or World. Units are any consistent ones, and y points up.
"""

from ._arrays import BALL, CELL, COLLISION, NO_BALL, NO_WALL, OVERLAP, WALL
from ._devices import check_device, devices
from ._errors import (ArgumentError, BusyError, ClosedError, DeviceError, Error, FileError, FormatError, JammedError,
                      LimitError, NotFoundError, OutOfMemoryError, WorldWarning)
from ._measurements import OverlapSummary
from ._native import decode as _decode, lib as _lib
from ._scenes import scene, scenes
from ._trajectory import Trajectory
from ._world import World

__version__: str = _decode(_lib.bp_version())

__all__ = [
    "scene", "scenes", "World", "Trajectory", "OverlapSummary", "devices", "check_device",
    "BALL", "CELL", "COLLISION", "OVERLAP", "WALL", "NO_BALL", "NO_WALL",
    "Error", "ArgumentError", "BusyError", "ClosedError", "DeviceError", "FileError", "FormatError", "JammedError",
    "LimitError", "NotFoundError", "OutOfMemoryError", "WorldWarning",
]

# Tracebacks, help() and pickles then name the package, and not the private module behind it.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
