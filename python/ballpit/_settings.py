"""The properties of World that hold its box and its settings, and the list of OpenCL devices."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from numpy.typing import ArrayLike

from ._arrays import as_float, as_integer, as_pair
from ._native import CEnum, Handle, check, decode, encode, lib

Value = TypeVar("Value")
BOUNDARIES = CEnum("bp_boundary")


class Setting(property, Generic[Value]):
    """A property that calls a getter and a setter of the C library.

    to_c(name, value) checks a new value and converts it for the setter. from_c converts what the getter returns.
    """

    def __init__(self, getter: Any, setter: Any, to_c: Callable[[str, Any], Any], from_c: Callable[[Any], Value],
                 doc: str) -> None:
        def put(world: Handle, value: Any) -> None:
            world._call_checked(setter, to_c(self._name, value))

        super().__init__(lambda world: from_c(world._call(getter)), put)
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, world: Any, owner: type | None = None) -> Value:
        value: Value = super().__get__(world, owner)
        return value


def _float(getter: Any, setter: Any, doc: str) -> Setting[float]:
    return Setting(getter, setter, as_float, float, doc)


def _int(getter: Any, setter: Any, bits: int, doc: str, zero: str | None = None) -> Setting[int]:
    """Makes an integer setting of `bits` bits. `zero` is a word, such as "auto", that may stand for 0."""
    return Setting(getter, setter, lambda name, value: 0 if isinstance(value, str) and value == zero
                   else as_integer(name, value, bits), int, doc)


def _flag(getter: Any, setter: Any, doc: str) -> Setting[bool]:
    return Setting(getter, setter, lambda name, value: as_float(name, value) != 0, bool, doc)


def _choice(getter: Any, setter: Any, enum: str, doc: str) -> Setting[str]:
    words = CEnum(enum)
    return Setting(getter, setter, lambda name, word: words.value(word), words.word,
                   f"{doc}\n\nThe choices are {', '.join(words.values)}.")


def devices() -> list[str]:
    """Returns the names of the OpenCL devices. To step a world on the one at index N, set its device to "opencl:N"."""
    return [decode(lib.bp_device_name(number)) for number in range(lib.bp_device_count())]


def check_device(number: int) -> None:
    """Tests a device of devices(), and raises DeviceError with the reason if it cannot be used.

    The device must step a small world to exactly the same state as the CPU does. The first check may take seconds.
    """
    check(lib.bp_device_check(as_integer("number", number, 32)))


class Settings(Handle):
    __slots__ = ()

    mode = _choice(lib.bp_world_get_mode, lib.bp_world_set_mode, "bp_mode",
                   "What colliding balls do: exchange momentum, swap their velocities, or pass through each other.")
    separation = _choice(lib.bp_world_get_separation, lib.bp_world_set_separation, "bp_separation",
                         "How overlapping balls are separated: rewound to the time of contact, or pushed apart.")
    restitution = _float(lib.bp_world_get_restitution, lib.bp_world_set_restitution,
                         "The fraction of the closing speed that survives a collision between balls, from 0 to 1.")
    wall_restitution = _float(lib.bp_world_get_wall_restitution, lib.bp_world_set_wall_restitution,
                              "The restitution of bounces off walls, from 0 to 1. It is independent of `restitution`.")
    dt = _float(lib.bp_world_get_dt, lib.bp_world_set_dt, "The simulated time that one step covers.")
    substeps = _int(lib.bp_world_get_substeps, lib.bp_world_set_substeps, 32,
                    "The number of substeps in a step. 0, or 'auto', adapts it to the balls' speeds and overlaps.",
                    "auto")
    squash = _float(lib.bp_world_get_squash, lib.bp_world_set_squash,
                    "The fraction of its radius by which a ball sinks into a wall before it rebounds, from 0 to 0.9.")
    lifespan = _int(lib.bp_world_get_lifespan, lib.bp_world_set_lifespan, 32,
                    "The number of bounces off walls after which a ball is removed. 0 means never.")
    nudge = _float(lib.bp_world_get_nudge, lib.bp_world_set_nudge,
                   "The speed given, in a random direction, to a ball that the mode 'swap' has brought to rest.")
    seed = _int(lib.bp_world_get_seed, lib.bp_world_set_seed, 64,
                "The seed for the directions of nudges, and for the velocities that walls with a temperature give.")
    recording = _flag(lib.bp_world_get_recording, lib.bp_world_set_recording,
                      "Whether each step records its collisions, for collisions() to return.")
    unwrapped = _flag(lib.bp_world_get_unwrapping, lib.bp_world_set_unwrapping,
                      "Whether the world keeps track of unwrapped_positions(), and writes them to files.")

    threads = _int(lib.bp_world_get_threads, lib.bp_world_set_threads, 31,
                   "The number of threads, which changes no result. 0, or 'auto', lets the engine choose.", "auto")
    simd = _choice(lib.bp_world_get_simd, lib.bp_world_set_simd, "bp_simd",
                   "The vector instruction set, which changes no result.")
    broadphase = _choice(lib.bp_world_get_broadphase, lib.bp_world_set_broadphase, "bp_broadphase",
                         "The method that finds touching pairs, which changes no result.")

    @property
    def device(self) -> str:
        """Which processor should step the world: "cpu", "gpu", "auto" or "opencl:N". It changes no result.

        N is an index into ballpit.devices(). "auto" uses a GPU, if there is one, for 200,000 balls or more.
        """
        with self._locked() as world:
            return decode(lib.bp_world_get_device(world))

    @device.setter
    def device(self, word: str) -> None:
        self._call_checked(lib.bp_world_set_device, encode(word))

    @property
    def device_name(self) -> str:
        """The processor that really steps the world: "cpu", or the name of an OpenCL device."""
        return decode(self._call(lib.bp_world_device_name))

    @property
    def gravity(self) -> tuple[float, float]:
        """The acceleration of gravity, (x, y). y points up, so (0, -1) pulls down."""
        x, y = self._get_doubles(lib.bp_world_get_gravity, 2)
        return x, y

    @gravity.setter
    def gravity(self, value: ArrayLike) -> None:
        self._call_checked(lib.bp_world_set_gravity, *as_pair("gravity", value))

    @property
    def box(self) -> tuple[float, float]:
        """The width and the height of the box, which never change."""
        _, _, width, height = self._get_doubles(lib.bp_world_get_box, 4)
        return width, height

    @property
    def origin(self) -> tuple[float, float]:
        """The lower left corner of the box."""
        x, y, _, _ = self._get_doubles(lib.bp_world_get_box, 4)
        return x, y

    @property
    def boundary(self) -> str:
        """The edges of the box: "walls", "periodic", "periodic-x" (left joins right) or "periodic-y"."""
        return BOUNDARIES.word(self._call(lib.bp_world_get_boundary))
