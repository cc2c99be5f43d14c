"""The exceptions and the warning. Each specific exception is also the built-in one for that kind of error."""


class Error(Exception):
    """The base of ballpit's exceptions. A call that fails changes nothing, except that step() may stop partway."""


class ArgumentError(Error, ValueError):
    """A value is not finite, out of range, repeated or of the wrong shape."""


class LimitError(Error, ValueError):
    """The request exceeds one of the engine's limits, such as the highest speed or number of balls."""


class NotFoundError(Error, KeyError):
    """No ball or wall has the given id or name."""

    __str__ = Exception.__str__  # a KeyError would quote its message


class OutOfMemoryError(Error, MemoryError):
    """Memory ran out."""


class FileError(Error, OSError):
    """A file could not be read or written, or view() could not run the program."""


class FormatError(Error, ValueError):
    """A file is damaged, cut off, or from a later release."""


class DeviceError(Error, RuntimeError):
    """An OpenCL device is missing, unsuitable, short of memory or lost."""


class JammedError(Error, RuntimeError):
    """A wall has squeezed elastic balls until they cannot move. The step has stopped, but the world is valid."""


class ClosedError(Error, ValueError):
    """A world or a trajectory was used after it was closed."""


class BusyError(Error, RuntimeError):
    """Another thread is using the world or the trajectory."""


class WorldWarning(UserWarning):
    """A note or a warning that the program `ballpit` would print, such as that balls overlap at the start."""
