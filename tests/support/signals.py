"""Signals a program at a moment when it is ready for that."""

import os
import re
from pathlib import Path

from support.program import PATIENCE, wait_until


def processor_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def interrupt(process, number, after=0.05):
    """Waits until the process catches the signal and has then worked for `after` seconds. Returns (stdout, stderr)."""
    def catches():
        mask = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{process.pid}/status").read_text())[1]
        return int(mask, 16) >> (number - 1) & 1
    wait_until(catches, "a signal handler")
    start = processor_seconds(process)
    wait_until(lambda: processor_seconds(process) > start + after, "some work")
    process.send_signal(number)
    return process.communicate(timeout=PATIENCE)
