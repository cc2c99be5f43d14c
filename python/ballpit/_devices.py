"""OpenCL's devices, any of which may step a world."""

from __future__ import annotations

from ._arrays import whole
from ._native import check, decode, lib


def devices() -> list[str]:
    """The names of OpenCL's devices. A world takes number N as device="opencl:N"."""
    return [decode(lib.bp_device_name(number)) for number in range(lib.bp_device_count())]


def check_device(number: int) -> None:
    """Raises DeviceError, which says why, unless a device gives the CPU's bits. The first time may take seconds."""
    check(lib.bp_device_check(whole("number", number, 32)))
