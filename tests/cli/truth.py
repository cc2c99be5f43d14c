"""`run` reports the right physics, or says that it cannot."""

import math
import unittest

from support.program import ProgramTest, parse_json

PERIODIC = ["--boundary", "periodic"]


class TruthTest(ProgramTest):
    def run_told(self, *arguments):
        """Returns the JSON, and what was said on stderr."""
        done = self.ballpit("run", "--threads", 1, "--json", *arguments)
        return parse_json(done.stdout), done.stderr

    def run_quietly(self, *arguments):
        result, told = self.run_told(*arguments)
        self.assertNotIn("warning", told)
        return result


class Crystal(TruthTest):
    def test_a_box_of_our_choosing_holds_a_perfect_one(self):
        for balls, packing in (1000, 0.88), (1024, 0.88), (500, 0.8):
            with self.subTest(balls=balls):
                result = self.run_quietly(*PERIODIC, "--balls", balls, "--packing", packing, "--warmup", 20,
                                          "--steps", 60)
                free = math.pi / math.sqrt(12) / packing - 1
                # The first two terms of the series about close packing.
                self.assertAlmostEqual(result["compressibility"] / (2 / free + 1.9), 1, delta=0.02)
                self.assertAlmostEqual(result["packing"], packing, 6)

    def test_one_that_does_not_fit_gets_a_warning(self):
        for start in ["--balls", 997, "--packing", 0.88], ["--box", "60x60", "--packing", 0.8]:
            self.assertIn("lattice is strained", self.run_told(*PERIODIC, *start, "--steps", 0)[1])

    def test_a_fluid_keeps_its_square(self):
        width, height = self.run_quietly(*PERIODIC, "--balls", 997, "--packing", 0.71, "--steps", 0)["box"]
        self.assertEqual(width, height)


if __name__ == "__main__":
    unittest.main()
