"""The exceptions. Each is also the built-in one that Python would raise for the same fault."""


class Error(Exception):
    """Any refusal by ballpit. A refused call changes nothing, except that a step may have been taken in part."""


class ArgumentError(Error, ValueError):
    """A value is not finite, out of range, repeated or of the wrong shape."""


class LimitError(Error, ValueError):
    """The request is past one of the engine's stated limits."""


class NotFoundError(Error, KeyError):
    """No ball or wall has that id."""

    __str__ = Exception.__str__  # a KeyError would quote its message


class OutOfMemoryError(Error, MemoryError):
    """Memory ran out."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class FormatError(Error, ValueError):
    """A file is damaged, cut off, or from a later release."""


class DeviceError(Error, RuntimeError):
    """A device is missing, unfit, short of memory or lost."""


class JammedError(Error, RuntimeError):
    """A wall has squeezed elastic balls until they have no room. The step has stopped, and the world is whole."""


class ClosedError(Error, ValueError):
    """A world or a trajectory was used after it was closed."""


class BusyError(Error, RuntimeError):
    """Another thread is using the world or the trajectory."""


class WorldWarning(UserWarning):
    """Something that the program would print as a note or a warning."""
