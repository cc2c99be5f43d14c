"""Tests what `ballpit run` reports about walls, and the built-in scenes that have obstacles."""

import csv
import statistics
import unittest

from support.program import SOURCE, ProgramTest

# At time 3, a ball of mass 3 and speed 2 meets a paddle that approaches at speed 1. The ball leaves at speed 4, and
# hits the left side, "felt", at time 6.5. The last section is a wall with no name, which must not be reported.
PADDLE = """box = 40x10
dt = 0.25
[ball]
position = 9,5
velocity = 2,0
mass = 3
[paddle]
line = 19,0, 19,10
velocity = -1,0
until = 4
[felt]
side = left
restitution = 0.5
[]
line = 30,5
"""


class Reports(ProgramTest):
    def rows(self, name):
        with open(self.folder / name, encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def assert_wall(self, wall, name, collisions, impulse, work):
        self.assertEqual((list(wall), wall["name"], wall["collisions"]),
                         (["name", "collisions", "impulse", "work"], name, collisions))
        for measured, expected in zip([*wall["impulse"], wall["work"]], [impulse, 0, work]):
            self.assertAlmostEqual(measured, expected, delta=1e-5)

    def test_each_named_wall_reports_the_measured_steps(self):
        self.write("s.ini", PADDLE)
        felt, paddle = self.json("run", "s.ini", "--steps", 32)["walls"]
        self.assert_wall(paddle, "paddle", 1, 18, 18)
        self.assert_wall(felt, "felt", 1, -18, -18)
        felt, paddle = self.json("run", "s.ini", "--warmup", 16, "--steps", 16, "--log", "l.csv")["walls"]
        self.assert_wall(paddle, "paddle", 0, 0, 0)
        self.assert_wall(felt, "felt", 1, -18, -18)
        last = self.rows("l.csv")[-1]
        self.assertEqual([last[f"wall_{name}_collisions"] for name in ("paddle", "felt")], ["0", "1"])
        self.assertAlmostEqual(float(last["wall_felt_impulse_x"]), -18, delta=1e-5)
        self.assertAlmostEqual(float(last["wall_felt_work"]), -18, delta=1e-5)
        self.assertEqual(self.json("run", "--balls", 9, "--steps", 1)["walls"], [])

    def test_a_wall_that_does_work_gets_no_warning_about_energy(self):
        for wall in "line = 0,0, 0,40\nshake = 3,0, 9", "side = top\ntemperature = 9", "line = 9,9\nrestitution = 0":
            self.write("s.ini", f"box = 40x40\n[gas]\ncount = 50\nregion = 5,0, 40,40\n[w]\n{wall}\n")
            result = self.ballpit("run", "s.ini")
            self.assertEqual(result.stderr, "")
            self.assertRegex(result.stdout, r"\nwall +collisions +impulse along x +impulse along y +work\nw +[1-9]")

    def test_a_press_that_crushes_a_gas_is_named(self):
        self.write("s.ini", "box = 40x20\n[gas]\ncount = 60\nregion = 2,0, 40,20\n"
                            "[press]\nline = 1,0, 1,20\nvelocity = 2,0\n")
        self.assertEqual(self.ballpit("run", "s.ini", "--steps", 250).stderr, "")
        self.refused("run", "s.ini", "--steps", 300, status=1, saying="the wall 'press' has jammed")

    def test_a_fast_wall_is_blamed_for_its_substeps(self):
        self.write("s.ini", "balls = 1000\nthreads = 1\n[w]\nline = 5,2\nshake = 1,1, 1e-7\n")
        self.assertIn("Check each wall's velocity and shake", self.ballpit("run", "s.ini", "--steps", 0).stderr)
        summary = self.ballpit("run", "s.ini", "--steps", 1, "--dt", 1e-7).stdout
        self.assertIn("of moving walls added", " ".join(summary.split()))

    def test_a_checkpoint_keeps_the_walls_and_other_formats_say_that_they_do_not(self):
        self.write("s.ini", PADDLE)
        self.assertEqual(self.ballpit("run", "s.ini", "--steps", 8, "-o", "c.ballpit").stderr, "")
        resumed, whole = self.json("run", "c.ballpit", "--steps", 24), self.json("run", "s.ini", "--steps", 32)
        self.assertEqual((resumed["walls"], resumed["state_hash"]), (whole["walls"], whole["state_hash"]))
        self.assertIn("not the scene's walls", self.ballpit("run", "s.ini", "--steps", 0, "-o", "a.csv").stderr)

    def test_an_appended_log_goes_on_counting(self):
        options = "--every", 20, "--steps"
        self.ballpit("run", "piston", "--balls", 99, "--log", "whole.csv", "--warmup", 50, *options, 200)
        files = "--log", "parts.csv", "--checkpoint", "c.ballpit"
        self.ballpit("run", "piston", "--balls", 99, *files, "--warmup", 50, *options, 90)
        self.ballpit("run", "c.ballpit", "--append", *files, *options, 110)
        self.assertEqual(self.rows("parts.csv"), self.rows("whole.csv"))
        self.assertGreater(float(self.rows("parts.csv")[-1]["wall_piston_work"]), 0)

    def test_names_stay_text_and_columns_stay_apart(self):
        names = ['=1+1, "so" \\', "wall", "wall", "x" + "é" * 40] + [f"peg {number}" for number in range(70)]
        self.write("s.ini", "balls = 5\n" + "".join(f"[{name}]\nline = {x},9\n" for x, name in enumerate(names)))
        names[3] = names[3][:32]
        self.assertEqual([wall["name"] for wall in self.json("run", "s.ini", "--steps", 1)["walls"]], names)
        result = self.ballpit("run", "s.ini", "--steps", 1, "--log", "l.csv")
        self.assertIn("and 54 more walls", result.stdout)
        self.assertIn("only the first 64 walls", result.stderr)
        works = [column for column in self.rows("l.csv")[0] if column.endswith("_work")]
        self.assertEqual(works[:3], [f"wall_{names[0]}_work", "wall_wall_work", "wall_wall[2]_work"])
        self.assertEqual(len(works), 64)

    def test_no_theory_is_claimed_among_obstacles(self):
        self.write("s.ini", "balls = 300\nboundary = periodic\n[rock]\nline = 20,20\nthickness = 30\n")
        start, = self.json("compare", "s.ini", "--steps", 20)["starts"]
        self.assertEqual((start["theory"]["compressibility"], start["rules"]["elastic"]["pressure"]), (None, None))
        result, = self.json("bench", "s.ini", "--steps", 20, "--repeats", 1, "--no-scaling")["results"]
        self.assertIsNone(result["collisions_over_theory"])


class Scenes(ProgramTest):
    def finish(self, *arguments):
        """Returns a run's JSON, and each ball's x and y as fractions of the box, with its mass."""
        result = self.json("run", *arguments, "--threads", 1, "-o", "end.csv")
        with open(self.folder / "end.csv", encoding="utf-8") as file:
            rows = list(csv.DictReader(line for line in file if not line.startswith("#")))
        width, height = result["box"]
        return result, [(float(row["x"]) / width, float(row["y"]) / height, float(row["mass"])) for row in rows]

    def test_galtons_board_makes_a_bell(self):
        _, balls = self.finish("galton", "--balls", 250, "--steps", 3000)
        self.assertLess(max(y for _, y, _ in balls), 0.42)
        places = [x for x, _, _ in balls]
        spread = statistics.stdev(places)
        self.assertAlmostEqual(statistics.mean(places), 0.5, delta=0.04)
        self.assertAlmostEqual(spread, 0.18, delta=0.05)  # an even spread would have 0.29

    def test_the_sand_runs_through_and_stays_in_the_glass(self):
        _, balls = self.finish("hourglass", "--balls", 200, "--steps", 2000)
        self.assertTrue(all(0.04 < x < 0.96 and 0.015 < y < 0.24 for x, y, _ in balls))

    def test_the_pistons_work_is_the_gain_of_the_gas(self):
        result, balls = self.finish("piston", "--balls", 300, "--steps", 2300)
        gain = result["energy_end"] - result["energy_start"]
        self.assertAlmostEqual(result["walls"][0]["work"] / gain, 1, delta=1e-5)
        self.assertGreater(result["temperature"], 2)
        self.assertLess(max(x for x, _, _ in balls), 0.34)

    def test_light_balls_effuse_first(self):
        _, balls = self.finish("effusion", "--steps", 5000)
        escaped = [mass for x, _, mass in balls if x > 0.41]
        self.assertGreater(escaped.count(1), 1.5 * escaped.count(16) + 10)

    def test_heat_flows_from_the_stove_to_the_cooler(self):
        stove, cooler = self.json("run", SOURCE / "examples/heat-flow.ini", "--balls", 400)["walls"]
        self.assertGreater(stove["work"], 0)
        self.assertAlmostEqual(cooler["work"] / stove["work"], -1, delta=0.1)


if __name__ == "__main__":
    unittest.main()
