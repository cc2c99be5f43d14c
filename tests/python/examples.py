"""Tests that the Python examples and the manual's code run, and give the physics that they claim."""

import re
import subprocess
import sys
import unittest

from support.program import SOURCE, ProgramTest


class Examples(ProgramTest):
    def run_python(self, *arguments):
        return subprocess.check_output([sys.executable, "-B", *arguments], cwd=self.folder, text=True)

    def rows_of(self, name):
        """Runs an example, and returns the numbers in each line that it prints, keyed by the packing."""
        lines = self.run_python(SOURCE / f"examples/python/{name}.py").splitlines()
        self.assertEqual((self.folder / f"{name}.png").read_bytes()[1:4], b"PNG")
        rows = [[float(number) for number in re.findall(r"\d+\.\d+", line)] for line in lines]
        return {row[0]: row[1:] for row in rows}

    def test_the_equation_of_state_is_kolafa_and_rottners(self):
        rows = self.rows_of("equation_of_state")
        for packing, published in (0.1, 1.2363), (0.3, 2.0633), (0.5, 4.1064):
            z, error, _ = rows[packing]
            self.assertLess(error, 0.002 * z)
            self.assertAlmostEqual(z, published, delta=4 * error + 0.001 * published)

    def test_the_liquid_has_no_order_and_the_hexatic_has(self):
        rows = self.rows_of("hexatic_order")
        self.assertLess(rows[0.65][0], 0.15)
        self.assertGreater(rows[0.71][0], 0.5)

    def test_flight_turns_into_diffusion(self):
        rows = self.rows_of("mean_square_displacement")
        self.assertAlmostEqual(rows[0.1][1], 2, delta=0.1)
        # Enskog's theory gives 3.75, and the long tail of the velocities' correlation adds to that.
        self.assertAlmostEqual(rows[0.1][0], 4, delta=0.5)
        self.assertTrue(rows[0.1][0] > rows[0.3][0] > rows[0.6][0] > 0)

    def test_the_manuals_code_runs(self):
        blocks = re.findall(r"^```python\n(.*?)^```", (SOURCE / "docs/python.md").read_text(), re.M | re.S)
        self.assertRegex(self.run_python("-c", "\n".join(blocks)), r"^[0-9a-f]{16}\n")


if __name__ == "__main__":
    unittest.main()
