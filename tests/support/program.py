"""Runs the program that the environment variable BALLPIT names, the way a user's script would."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(os.environ["BALLPIT"])
SOURCE = Path(__file__).resolve().parents[2]
PATIENCE = 300  # seconds; it only turns a hang into a failure


def parse_json(text):
    """Parses strictly: Python would otherwise accept NaN and Infinity, which are not JSON."""
    def refuse(word):
        raise ValueError(f"{word} is not JSON")
    return json.loads(text, parse_constant=refuse)


def wait_until(condition, what):
    """Polls until condition() is true, and returns its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.01)
    return value


class ProgramTest(unittest.TestCase):
    """Each test has an empty folder of its own, self.folder, in which the program runs.

    Arguments may be numbers or paths. `env` changes the environment, and a value of None removes a variable.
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
        """Starts the program and returns its Popen. If it outlives the test, it is killed."""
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
        stdout, stderr = process.communicate(timeout=PATIENCE)
        command = " ".join(process.args)
        self.assertEqual(process.returncode, status, f"{command}\n{stderr}")
        # A sanitizer's exit status could pass for an expected failure.
        self.assertNotRegex(stderr or "", r"Sanitizer:|runtime error:", command)
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def json(self, *arguments, **options):
        """Runs the program with --json, and returns what it printed."""
        return parse_json(self.ballpit(*arguments, "--json", **options).stdout)

    def refused(self, *arguments, status, saying, **options):
        """Checks that the program fails with this status, and that its message holds these words (one or a list)."""
        message = self.ballpit(*arguments, status=status, **options).stderr
        for words in [saying] if isinstance(saying, str) else saying:
            self.assertIn(words, message)
        return message
