"""A world's box and settings, as properties."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from numpy.typing import ArrayLike

from ._arrays import pair, real, whole
from ._native import Handle, Words, decode, encode, lib

Value = TypeVar("Value")
BOUNDARIES = Words("bp_boundary")


class Setting(property, Generic[Value]):
    """A getter and a setter of the library. `to_c` gets the setting's name and a new value."""

    def __init__(self, getter: Any, setter: Any, to_c: Callable[[str, Any], Any], from_c: Callable[[Any], Value],
                 doc: str) -> None:
        def put(world: Handle, value: Any) -> None:
            world._do(setter, to_c(self._name, value))

        super().__init__(lambda world: from_c(world._ask(getter)), put)
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, world: Any, owner: type | None = None) -> Value:
        value: Value = super().__get__(world, owner)
        return value


def _real(getter: Any, setter: Any, doc: str) -> Setting[float]:
    return Setting(getter, setter, real, float, doc)


def _whole(getter: Any, setter: Any, bits: int, doc: str, zero: str | None = None) -> Setting[int]:
    """The word `zero` may be given for 0."""
    return Setting(getter, setter, lambda name, value: 0 if isinstance(value, str) and value == zero
                   else whole(name, value, bits), int, doc)


def _flag(getter: Any, setter: Any, doc: str) -> Setting[bool]:
    return Setting(getter, setter, lambda name, value: real(name, value) != 0, bool, doc)


def _choice(getter: Any, setter: Any, enum: str, doc: str) -> Setting[str]:
    words = Words(enum)
    return Setting(getter, setter, lambda name, word: words.value(word), words.word,
                   f"{doc}: one of {', '.join(words.values)}.")


class Settings(Handle):
    __slots__ = ()

    mode = _choice(lib.bp_world_get_mode, lib.bp_world_set_mode, "bp_mode", "What colliding balls do")
    separation = _choice(lib.bp_world_get_separation, lib.bp_world_set_separation, "bp_separation",
                         "How overlapping balls part")
    restitution = _real(lib.bp_world_get_restitution, lib.bp_world_set_restitution,
                        "The share of the closing speed that survives a collision between balls, from 0 to 1.")
    wall_restitution = _real(lib.bp_world_get_wall_restitution, lib.bp_world_set_wall_restitution,
                             "The same for walls. It does not follow restitution.")
    dt = _real(lib.bp_world_get_dt, lib.bp_world_set_dt, "The time that one step covers.")
    substeps = _whole(lib.bp_world_get_substeps, lib.bp_world_set_substeps, 32,
                      "Substeps in each step. 0, or 'auto', follows speed and crowding.", "auto")
    squash = _real(lib.bp_world_get_squash, lib.bp_world_set_squash,
                   "The share of its radius by which a ball sinks into a wall before it rebounds, from 0 to 0.9.")
    lifespan = _whole(lib.bp_world_get_lifespan, lib.bp_world_set_lifespan, 32,
                      "A ball is removed once it has bounced off walls this often. 0 is never.")
    nudge = _real(lib.bp_world_get_nudge, lib.bp_world_set_nudge,
                  "The speed given to a ball that a swap has stopped dead.")
    seed = _whole(lib.bp_world_get_seed, lib.bp_world_set_seed, 64, "Seeds all that is random in a step.")
    recording = _flag(lib.bp_world_get_recording, lib.bp_world_set_recording,
                      "Whether each step keeps the list that collisions() gives.")
    unwrapped = _flag(lib.bp_world_get_unwrapping, lib.bp_world_set_unwrapping,
                      "Whether unwrapped_positions() are kept. They are then written to files too.")

    threads = _whole(lib.bp_world_get_threads, lib.bp_world_set_threads, 31,
                     "Threads in a step. 0, or 'auto', takes as many as pay off. It changes no result.", "auto")
    simd = _choice(lib.bp_world_get_simd, lib.bp_world_set_simd, "bp_simd",
                   "The instruction set, which changes no result")
    broadphase = _choice(lib.bp_world_get_broadphase, lib.bp_world_set_broadphase, "bp_broadphase",
                         "How touching pairs are found, which changes no result")

    @property
    def device(self) -> str:
        """What should step the world, which changes no result: cpu, gpu, auto, or opencl:N of devices()."""
        with self._use() as world:
            return decode(lib.bp_world_get_device(world))

    @device.setter
    def device(self, word: str) -> None:
        self._do(lib.bp_world_set_device, encode(word))

    @property
    def device_name(self) -> str:
        """What really steps the world: "cpu", or the name of a device."""
        return decode(self._ask(lib.bp_world_device_name))

    @property
    def gravity(self) -> tuple[float, float]:
        """The acceleration (x, y). y points up, so (0, -1) pulls down."""
        x, y = self._doubles(lib.bp_world_get_gravity, 2)
        return x, y

    @gravity.setter
    def gravity(self, value: ArrayLike) -> None:
        self._do(lib.bp_world_set_gravity, *pair("gravity", value))

    @property
    def box(self) -> tuple[float, float]:
        """The width and the height of the box."""
        _, _, width, height = self._doubles(lib.bp_world_get_box, 4)
        return width, height

    @property
    def origin(self) -> tuple[float, float]:
        """The lower left corner of the box."""
        x, y, _, _ = self._doubles(lib.bp_world_get_box, 4)
        return x, y

    @property
    def boundary(self) -> str:
        """One of walls, periodic, periodic-x and periodic-y."""
        return BOUNDARIES.word(self._ask(lib.bp_world_get_boundary))
