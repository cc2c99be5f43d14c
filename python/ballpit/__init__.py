"""ballpit collides very many balls in two dimensions.

    world = ballpit.scene("gas", balls=100_000, packing=0.5, boundary="periodic")
    world.step(1000)
    x, v = world.positions(), world.velocities()

Start from scene() or World. Units are any consistent ones, and y points up.
"""

from ._arrays import BALL, CELL, COLLISION, NO_BALL
from ._errors import (ArgumentError, BusyError, ClosedError, Error, FileError, FormatError, LimitError, NotFoundError,
                      OutOfMemoryError, WorldWarning)
from ._measurements import Overlap
from ._native import decode, lib
from ._scenes import scene, scenes
from ._trajectory import Trajectory
from ._world import World

__version__: str = decode(lib.bp_version())

__all__ = ["ArgumentError", "BALL", "BusyError", "CELL", "COLLISION", "ClosedError", "Error", "FileError",
           "FormatError", "LimitError", "NO_BALL", "NotFoundError", "OutOfMemoryError", "Overlap", "Trajectory",
           "World", "WorldWarning", "scene", "scenes"]

# Tracebacks, help() and pickles then name the package, and not the private module behind it.
for _name in __all__:
    if callable(globals()[_name]):
        globals()[_name].__module__ = __name__
