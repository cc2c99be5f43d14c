"""Tests the summary, the JSON and the warnings of `ballpit run`."""

import os
import pty
import unittest

from support.program import ProgramTest

PAIR = "x,y,vx,vy,radius\n2,5,1,0,0.5\n6,5,0,0,0.5\n"


class Run(ProgramTest):
    def run_json(self, *arguments):
        return self.json("run", "--threads", 1, *arguments)

    def test_the_gas_has_its_known_figures(self):
        result = self.run_json("--warmup", 40, "--steps", 100)
        self.assertEqual([result[key] for key in ("balls", "steps", "substeps", "threads")], [10000, 100, 100, 1])
        self.assertAlmostEqual(result["time"], 5, 9)
        self.assertAlmostEqual(result["energy_start"], 9999, 2)
        self.assertAlmostEqual(result["energy_end"], 9999, 2)
        self.assertAlmostEqual(result["collisions"] / 1e6, 0.030, delta=0.001)
        self.assertAlmostEqual(result["compressibility"], 2.06, delta=0.04)
        self.assertAlmostEqual(result["ns_per_ball_step"], 1e3 * result["seconds"], 6)
        self.assertRegex(result["state_hash"], r"^[0-9a-f]{16}$")
        self.assertEqual(result["broadphase"], "grid")
        self.assertNotEqual(result["simd"], "auto")

    def test_warm_up_counts_in_no_total(self):
        whole, first, rest = (self.run_json("--balls", 500, "--restitution", 0.9, *arguments) for arguments in
                              (["--steps", 50], ["--steps", 20], ["--warmup", 20, "--steps", 30]))
        self.assertEqual(rest["state_hash"], whole["state_hash"])
        self.assertEqual(rest["energy_start"], first["energy_end"])
        for key in "steps", "substeps", "time", "collisions", "wall_collisions", "crowded_collisions":
            self.assertAlmostEqual(first[key] + rest[key], whole[key], 9, key)

    def test_undefined_figures_are_null(self):
        for arguments in ["--steps", 0], ["--balls", 0]:
            result = self.run_json(*arguments)
            self.assertIsNone(result["compressibility"])
            self.assertIsNone(result["ns_per_ball_step"])
            self.assertNotIn("nan", self.ballpit("run", *arguments).stdout)

    def test_simd_and_broadphase_are_reported_and_change_no_result(self):
        plain = self.run_json("--balls", 300, "--steps", 30, "--simd", "scalar", "--broadphase", "all-pairs")
        hashed = self.run_json("--balls", 300, "--steps", 30, "--broadphase", "hash")
        self.assertEqual((plain["simd"], plain["broadphase"], hashed["broadphase"]), ("scalar", "all-pairs", "hash"))
        self.assertEqual(plain["state_hash"], hashed["state_hash"])

    def test_balls_that_reach_through_a_wall_are_counted(self):
        arguments = "run", self.write("a.csv", "x,y\n0.8,2\n5,9.1\n9,5\n"), "--box", "10x10", "--steps", 0
        self.assertIn("2 balls reach through a wall", self.ballpit(*arguments).stderr)
        self.assertNotIn("through a wall", self.ballpit(*arguments, "--squash", 0.25).stderr)

    def test_overlapping_balls_that_can_separate_get_only_one_warning(self):
        stderr = self.ballpit("run", "heap", "--balls", 500, "--steps", 20, "--threads", 1).stderr
        self.assertRegex(stderr, r"^[^\n]*4950 pairs of balls overlap[^\n]*\n$")

    def test_a_clean_run_says_nothing_on_stderr(self):
        result = self.ballpit("run", "--balls", 500, "--steps", 20)
        self.assertEqual(result.stderr, "")
        self.assertRegex(result.stdout, r"energy at the end +499\n")

    def test_the_summary_explains_substeps_and_crowding(self):
        def summary(*arguments):
            return " ".join(self.ballpit("run", *arguments).stdout.split())

        self.assertRegex(summary("bullet", "--balls", 1200, "--steps", 2),
                         r"per step: speed added \d+ .* speed 1414 .* the smallest radius is 1\)")
        few = self.json("run", "--balls", 10)
        self.assertIn(f"look-ahead, which ends a substep at each collision, added {few['substeps'] - 1000}, speed 0",
                      summary("--balls", 10))
        self.assertIn("(3 per step, as --substeps fixes it)", summary("--balls", 10, "--substeps", 3))
        pile = summary("pile", "--balls", 200, "--steps", 300, "--restitution", 0)
        self.assertRegex(pile, r"crowded collisions \d+ \([\d.]+% of all collisions")
        self.assertIn("crowding added", summary("--packing", 0.8, "--balls", 500, "--steps", 10))

    def test_each_kind_of_bad_run_gets_its_message(self):
        def warnings(*arguments):
            return self.ballpit("run", *arguments).stderr

        self.assertIn("of the steps, the fixed number of substeps", warnings("bullet", "--balls", 200, "--substeps", 1))
        self.assertRegex(warnings("--temperature", "1e12", "--steps", 0, "--balls", "100k", "--threads", 1),
                         r"one step may take \d+ minutes: the fastest ball, at speed \S+ with a smallest radius of 1,")
        self.assertEqual(warnings("heap", "--balls", 500, "--steps", 3).count("4950 pairs of balls overlap"), 1)
        self.write("tight.csv", "x,y,radius\n" + "".join(f"{2 + i % 5 / 4},{2 + i // 5 / 4},1\n" for i in range(25)))
        self.assertIn("in 20 of the steps, balls stay deeply overlapped",
                      warnings("tight.csv", "--box", "5x5", "--steps", 20))
        self.refused("run", "--temperature", "1e24", "--balls", 10, status=1, saying=["step 1", "substeps"])

    def test_overlaps_from_rounding_get_no_warning(self):
        self.write("touching.csv", "x,y,radius\n2,2,1\n3.9999,2,1\n")
        self.assertNotIn("overlap", self.ballpit("run", "touching.csv", "--box", "9x9", "--steps", 1).stderr)

    def test_a_file_says_what_was_assumed_and_takes_options(self):
        self.write("pair.csv", PAIR)
        self.assertRegex(self.ballpit("run", "pair.csv", "--steps", 0).stderr, r"note: pair\.csv: .*box")
        result = self.run_json("pair.csv", "--box", "20x10", "--dt", 0.5, "--steps", 10, "--restitution", 0)
        self.assertEqual((result["collisions"], result["energy_end"], result["momentum"]), (1, 0.25, [1, 0]))
        heated = self.run_json("pair.csv", "--temperature", 3, "--steps", 0)
        self.assertAlmostEqual(heated["energy_start"], 3, 5)
        self.assertAlmostEqual(heated["momentum"][0], 0, 5)
        self.refused("run", "pair.csv", "--balls", 5, status=2, saying="--balls")

    def test_typed_options_override_a_scene_file(self):
        self.write("mine.ini", "balls = 50\nsteps = 7\ndt = 0.01\n")
        result = self.run_json("mine.ini", "--balls", 60)
        self.assertEqual((result["balls"], result["steps"]), (60, 7))
        self.assertEqual(result["state_hash"], self.run_json("--balls", 60, "--steps", 7, "--dt", 0.01)["state_hash"])
        self.write("full.ini", "balls = 50\nbox = 5x5\n")
        self.refused("run", "full.ini", status=1, saying=["full.ini", "do not fit"])

    def test_a_terminal_gets_a_progress_bar(self):
        master, terminal = pty.openpty()
        with open(master, "rb", buffering=0) as screen:
            process = self.start("run", "--balls", 100, "--steps", "1e12", stderr=terminal)
            os.close(terminal)
            shown = b""
            while b"left" not in shown:
                shown += screen.read(100)
            process.terminate()
            self.assertRegex(shown, rb"\rrunning \[\.+\] +0% +\d+ \w+ left")
            self.assertNotIn("left", process.communicate()[0])


if __name__ == "__main__":
    unittest.main()
