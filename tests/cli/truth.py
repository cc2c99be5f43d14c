"""Tests that `ballpit run` reports correct physics, or warns that it cannot. Z is the compressibility factor."""

import csv
import math
import statistics
import unittest

from support.program import ProgramTest, parse_json

PERIODIC = ["--boundary", "periodic"]


class TruthTest(ProgramTest):
    def run_with_stderr(self, *arguments):
        """Returns the JSON, and the text on stderr."""
        done = self.ballpit("run", "--threads", 1, "--json", *arguments)
        return parse_json(done.stdout), done.stderr

    def run_quietly(self, *arguments):
        """Returns the JSON of a run that must give no warning."""
        result, stderr = self.run_with_stderr(*arguments)
        self.assertNotIn("warning", stderr)
        return result


class Crystal(TruthTest):
    def test_the_default_box_fits_a_perfect_crystal(self):
        for balls, packing in (1000, 0.88), (1024, 0.88), (500, 0.8):
            with self.subTest(balls=balls):
                result = self.run_quietly(*PERIODIC, "--balls", balls, "--packing", packing, "--warmup", 20,
                                          "--steps", 60)
                free = math.pi / math.sqrt(12) / packing - 1
                # The first two terms of the series for a hard-disc crystal's Z about close packing.
                self.assertAlmostEqual(result["compressibility"] / (2 / free + 1.9), 1, delta=0.02)
                self.assertAlmostEqual(result["packing"], packing, 6)

    def test_a_crystal_that_does_not_fit_gets_a_warning(self):
        for start in ["--balls", 997, "--packing", 0.88], ["--box", "60x60", "--packing", 0.8]:
            self.assertIn("lattice is strained", self.run_with_stderr(*PERIODIC, *start, "--steps", 0)[1])

    def test_a_fluid_gets_a_square_box(self):
        width, height = self.run_quietly(*PERIODIC, "--balls", 997, "--packing", 0.71, "--steps", 0)["box"]
        self.assertEqual(width, height)


class Pressure(TruthTest):
    GAS = [*PERIODIC, "--balls", 200, "--warmup", 100]

    def test_the_error_of_z_is_its_scatter_between_seeds(self):
        results = [self.run_quietly(*self.GAS, "--steps", 1010, "--seed", seed) for seed in range(1, 41)]
        scatter = statistics.stdev(result["compressibility"] for result in results)
        error = statistics.fmean(result["compressibility_error"] for result in results)
        self.assertAlmostEqual(error / scatter, 1, delta=0.35)  # a scatter of 40 values is uncertain by 11%

    def test_z_and_its_error_do_not_depend_on_what_is_written_or_on_threads(self):
        cooling = [*self.GAS, "--steps", 555, "--restitution", 0.95]
        plain = self.run_quietly(*cooling)
        other = self.run_quietly(*cooling, "--threads", 3, "--log", "log.csv", "--every", 7, "--broadphase", "hash")
        for key in "compressibility", "compressibility_error":
            self.assertEqual(plain[key], other[key])
        self.assertRegex(self.ballpit("run", *cooling).stdout, r"standard error of Z +0\.0\d+ ")

    def test_a_short_run_has_no_standard_error(self):
        self.assertIsNone(self.run_quietly(*self.GAS, "--steps", 99)["compressibility_error"])

    def test_every_command_gives_the_right_z_for_a_cooling_gas(self):
        cooling = [*PERIODIC, "--balls", "10k", "--restitution", 0.9, "--threads", 1]
        expected = 1 + 1.0633 * (1 + 0.9) / 2  # Z - 1 is the elastic value times (1 + e) / 2
        summary = self.run_quietly(*cooling, "--log", "log.csv", "--every", 500)
        rows = list(csv.DictReader((self.folder / "log.csv").read_text().splitlines()))
        compared = self.json("compare", *cooling, "--vary", "separation", "--mass", 1, "--dt", 0.2, "--steps", 100)
        for z in summary, rows[1], compared["starts"][0]["rules"]["rewind"]:
            self.assertAlmostEqual(float(z["compressibility"]), expected, delta=0.06)


class Temperature(TruthTest):
    def test_a_very_heavy_ball_does_not_distort_the_temperature(self):
        self.write("peg.ini", "box = 100x100\n[peg]\nposition = 50,50\nradius = 3\nmass = 1e18\n[gas]\ncount = 500\n")
        self.assertAlmostEqual(self.run_quietly("peg.ini", "--steps", 100)["temperature"], 499 / 500, 5)


class Warnings(TruthTest):
    def test_gravity_below_the_last_bit_of_a_speed_adds_up_without_a_warning(self):
        self.write("throw.csv", "x,y,vx,vy,radius\n5,1,0,10,0.5\n")
        result = self.run_quietly("throw.csv", "--box", "10x10", "--gravity", "0,-9.81", "--dt", 2e-8, "--steps", "50k")
        self.assertAlmostEqual(result["momentum"][1], 10 - 9.81e-3, delta=1e-5)

    def test_every_command_prints_the_engines_warnings(self):
        coarse = ["--substeps", 1, "--threads", 1]
        world = ["--balls", 100, "--dt", 1, "--steps", 3, *coarse]
        for command, status in ((["run", *world], 0), (["bench", *world], 0), (["compare", *world], 0),
                                (["validate", "--only", "pi", *coarse], 1)):
            with self.subTest(command[0]):
                self.assertIn("the fixed number of substeps lets", self.ballpit(*command, status=status).stderr)


class Cooling(TruthTest):
    def test_cooling_does_not_depend_on_dt(self):
        gas = [*PERIODIC, "--balls", "20k", "--packing", 0.5, "--restitution", 0.6]
        coarse, fine = (self.run_quietly(*gas, "--dt", 2 / steps, "--steps", steps) for steps in (1, 400))
        self.assertAlmostEqual(coarse["temperature"] / fine["temperature"], 1, delta=0.01)
        self.assertAlmostEqual(fine["temperature"], 0.259, delta=0.003)


class Energy(TruthTest):
    FALLING = ["--balls", 200, "--steps", 2000]

    def test_a_rule_that_changes_the_energy_is_named(self):
        for gravity in "0,-1", "1,1":
            self.assertRegex(self.run_with_stderr(*self.FALLING, "--gravity", gravity, "--separation", "classic")[1],
                             r"should keep its energy, but gained [\d.]+% of it: --separation classic")
        self.assertIn("--mode swap ignores", self.run_with_stderr("--balls", 200, "--mode", "swap", "--mass", "1+4")[1])

    def test_a_world_that_keeps_its_energy_or_need_not_gets_no_warning(self):
        for world in (["--gravity", "0,-1"], ["--gravity", "1,1"], ["--restitution", 0.9], ["--lifespan", 3],
                      ["--wall-restitution", 0.5], [*PERIODIC, "--gravity", "0,-0.1"], ["--speeds", "rest"]):
            with self.subTest(world):
                self.run_quietly(*self.FALLING, *world)


if __name__ == "__main__":
    unittest.main()
