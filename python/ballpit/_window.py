"""The window, which belongs to the program: the package starts `ballpit view`, and hands it a checkpoint."""

from __future__ import annotations

import os
import shutil
import subprocess
import warnings
from pathlib import Path
from typing import Any

from ._arrays import as_typed
from ._errors import ArgumentError, FileError, WorldWarning

_BAD_USAGE = 2  # the program's exit status


def show(checkpoint: bytes, options: dict[str, Any]) -> None:
    """See World.view. In a build tree the package's folder has a link to the program."""
    program = shutil.which("ballpit", path=os.pathsep.join([str(Path(__file__).parent), *os.get_exec_path()]))
    if not program:
        raise FileError("the window belongs to the program `ballpit`, which is not on PATH. In ballpit's source, "
                        "scripts/run builds it, as build/ballpit. plot() needs no program")
    flags = [f"--{name.replace('_', '-')}" + ("" if value is True else f"={as_typed(name, value)}")
             for name, value in options.items() if value is not None and value is not False]
    ended = subprocess.run([program, "view", "-", *flags], input=checkpoint, stderr=subprocess.PIPE)
    said = ended.stderr.decode(errors="replace").strip()
    if ended.returncode:
        error = ArgumentError if ended.returncode == _BAD_USAGE else FileError
        raise error(said or f"{program} ended with status {ended.returncode}")
    for note in said.splitlines():
        warnings.warn(note, WorldWarning, stacklevel=3)
