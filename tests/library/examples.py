"""Runs the programs of examples/, and checks that the numbers which they print are those that their comments claim."""

import os
import re
import subprocess
import unittest
from pathlib import Path


def run(name):
    return subprocess.check_output([Path(os.environ["EXAMPLES"], name)], text=True)


def numbers(line):
    return [float(word) for word in re.findall(r"-?\d+(?:\.\d+)?", line)]


class Examples(unittest.TestCase):
    def test_the_first_program_gives_the_closed_form(self):
        self.assertEqual([numbers(line) for line in run("first").splitlines()], [[1, 2.5, -1], [2, 8.5, 1]])

    def test_the_game_accounts_for_every_ball(self):
        spawned, collected, zapped, left, damage = numbers(run("game"))
        self.assertEqual(spawned, collected + zapped + left)
        self.assertGreater(min(collected, zapped, damage), 0)

    def test_the_measurement_finds_maxwell_and_the_published_pressure(self):
        _, first, *_, last, pressure = map(numbers, run("measure").splitlines())
        self.assertEqual(first[-1], 1)
        self.assertAlmostEqual(last[-1], 2, delta=0.1)
        self.assertAlmostEqual(pressure[0] / pressure[1], 1, delta=0.01)


if __name__ == "__main__":
    unittest.main()
