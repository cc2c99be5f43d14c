"""Sends a signal to a running program once it is ready to handle one. This reads /proc, so it needs Linux."""

import os
import re
from pathlib import Path

from support.program import TIMEOUT, wait_until


def processor_seconds(process):
    """Returns the processor time that a process has used, in user mode and in the kernel."""
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def interrupt(process, number, after=0.05):
    """Sends the signal `number`, waits for the process to end, and returns (stdout, stderr).

    The signal is sent once the process has installed a handler for it, and then used `after` seconds of processor time.
    """
    def has_handler():
        mask = re.search(r"SigCgt:\s*(\w+)", Path(f"/proc/{process.pid}/status").read_text())[1]
        return int(mask, 16) >> (number - 1) & 1
    wait_until(has_handler, "a signal handler")
    start = processor_seconds(process)
    wait_until(lambda: processor_seconds(process) > start + after, "some work")
    process.send_signal(number)
    return process.communicate(timeout=TIMEOUT)
