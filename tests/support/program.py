"""The base of the Python tests, which run the program named by the environment variable BALLPIT as a script would."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(os.environ["BALLPIT"])
SOURCE = Path(__file__).resolve().parents[2]
TIMEOUT = 300  # a timeout in seconds, so long that only a hang reaches it


def parse_json(text):
    """Parses JSON strictly. Python would otherwise accept NaN and Infinity, which are not JSON."""
    def refuse(word):
        raise ValueError(f"{word} is not JSON")
    return json.loads(text, parse_constant=refuse)


def wait_until(condition, what):
    """Polls until condition() is true, and returns its value."""
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.01)
    return value


class ProgramTest(unittest.TestCase):
    """A test case in which each test has an empty folder of its own, self.folder, where the program runs.

    The program's arguments may be numbers or paths. `env` sets environment variables, and removes those set to None.
    """

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="ballpit-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        """Saves text or bytes in the folder, exactly as given, and returns the path."""
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def start(self, *arguments, env=None, **options):
        """Starts the program and returns its Popen. The program is killed if it outlives the test."""
        environment = {name: str(value) for name, value in {**os.environ, **(env or {})}.items() if value is not None}
        defaults = dict(cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                        encoding="utf-8", errors="replace")
        process = subprocess.Popen([PROGRAM, *map(str, arguments)], env=environment, **{**defaults, **options})
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def ballpit(self, *arguments, status=0, **options):
        """Runs the program to its end, checks its exit status, and returns .stdout and .stderr."""
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate(timeout=TIMEOUT)
        command = " ".join(process.args)
        self.assertEqual(process.returncode, status, f"{command}\n{stderr}")
        # A sanitizer's exit status could pass for an expected failure.
        self.assertNotRegex(stderr or "", r"Sanitizer:|runtime error:", command)
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def json(self, *arguments, **options):
        """Runs the program with --json, and returns its output, parsed."""
        return parse_json(self.ballpit(*arguments, "--json", **options).stdout)

    def refused(self, *arguments, status, saying, **options):
        """Checks that the program fails with this status, and that its message holds these words (one or a list)."""
        message = self.ballpit(*arguments, status=status, **options).stderr
        for words in [saying] if isinstance(saying, str) else saying:
            self.assertIn(words, message)
        return message
