"""ballpit collides very many balls in two dimensions.

    world = ballpit.scene("gas", balls=100_000, packing=0.5, boundary="periodic")
    world.step(1000)
    x, v = world.positions(), world.velocities()

scene() makes a world from a built-in scene or a file. World() makes an empty one, and World.from_arrays() one with your
own balls. help(ballpit.World) describes what a world can do. Any consistent units will do, and y points up.

BALL, CELL, COLLISION, OVERLAP and WALL are the numpy dtypes of the records that a world returns. In a COLLISION,
NO_BALL and NO_WALL (both -1) mean that there is no second ball, or no wall.
"""

from ._arrays import BALL, CELL, COLLISION, NO_BALL, NO_WALL, OVERLAP, WALL
from ._errors import (ArgumentError, BusyError, ClosedError, DeviceError, Error, FileError, FormatError, JammedError,
                      LimitError, NotFoundError, OutOfMemoryError, WorldWarning)
from ._measurements import OverlapSummary
from ._native import decode as _decode, lib as _lib
from ._settings import check_device, devices
from ._trajectory import Trajectory
from ._world import World, scene, scenes

__version__: str = _decode(_lib.bp_version())

__all__ = [
    "scene", "scenes", "World", "Trajectory", "OverlapSummary", "devices", "check_device",
    "BALL", "CELL", "COLLISION", "OVERLAP", "WALL", "NO_BALL", "NO_WALL",
    "Error", "ArgumentError", "BusyError", "ClosedError", "DeviceError", "FileError", "FormatError", "JammedError",
    "LimitError", "NotFoundError", "OutOfMemoryError", "WorldWarning",
]

# Make tracebacks, help() and pickles say ballpit.World, and not ballpit._world.World.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
