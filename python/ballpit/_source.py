"""Where a world came from, by which its outputs are kept from replacing its inputs."""

from __future__ import annotations

from typing import Any, NamedTuple

from ._native import ffi


class Source(NamedTuple):
    """A scene's name, or empty for a world that was made in Python, and its options as they would be typed."""

    name: bytes = b""
    options: tuple[tuple[bytes, bytes], ...] = ()

    def arguments(self) -> tuple[Any, ...]:
        """The scene, the options' names, their texts and their count, as the bridge takes them."""
        names, texts = ([ffi.new("char[]", option[part]) for option in self.options] for part in (0, 1))
        return self.name, names, texts, len(names)
