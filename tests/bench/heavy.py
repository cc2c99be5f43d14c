"""Tests the slow modes of `ballpit bench`: --suite, --budget and --render."""

import json
import os
import unittest

from support.program import ProgramTest

BRIEF = ["--steps", 2, "--warmup", 0, "--repeats", 1, "--threads", 1]
OPENGL = "BALLPIT_HAS_OPENGL" in os.environ


class Heavy(ProgramTest):
    def test_the_suite_sets_each_world_against_the_gas(self):
        results = {result["name"]: result for result in self.json("bench", "--suite", *BRIEF)["results"]}
        gas = results["gas"]
        for name, result in results.items():
            per_substep = result["ns_per_ball_step"] * result["steps"] / result["substeps"]
            self.assertAlmostEqual(result["cost"] * gas["ns_per_ball_step"] / per_substep, 1, msg=name)
            self.assertAlmostEqual(result["step_cost"] * gas["ns_per_ball_step"] / result["ns_per_ball_step"], 1)
        for name in "radii-1+4", "radii-1+10", "radii-1:10", "radii-1:100":
            self.assertGreater(results[name]["max_cost"], 1, name)
        for name in "pile", "hourglass", "pit":
            self.assertGreater(results[name]["max_step_cost"], 1, name)
        bounds = dict(dense=3, mixed=1.6, periodic=1.15, swap=1.15, corner=3, clusters=3, giant=1.7)
        for name, bound in bounds.items():
            self.assertEqual((results[name]["max_cost"], results[name]["balls"]), (bound, gas["balls"]), name)
        self.assertEqual((gas["balls"], results["pile"]["balls"], results["two-balls"]["balls"]), (100000, 5000, 2))
        self.assertEqual(results["swap"]["state_hash"],
                         self.json("run", "--balls", "100k", "--mode", "swap", "--steps", 2)["state_hash"])

    def test_a_workload_that_an_older_suite_lacked_is_noted(self):
        suite = ["bench", "--suite", "--balls", 300, *BRIEF]
        report = self.json(*suite)
        for result in report["results"]:
            del result["samples"]
            result["ns_samples"] = [1e12]
        by_name = {result["name"]: result for result in report["results"]}
        report["results"].remove(by_name["pit"])
        by_name["dense"]["balls"] = 301
        self.write("old.json", json.dumps(report))
        stderr = self.ballpit(*suite, "--baseline", "old.json").stderr
        self.assertRegex(stderr, r"(?m)^(?!.*warning).*'pit' is new in the suite")
        self.assertRegex(stderr, r"warning: the baseline has no timing of 'dense'")

    def test_the_budget_reports_a_count_that_fitted(self):
        result, = self.json("bench", "--budget", "0.5ms", "--steps", 2, "--warmup", 1, "--threads", 1)["results"]
        self.assertEqual(result["budget_ms"], 0.5)
        self.assertLessEqual(result["step_ms"], 0.5)
        self.assertEqual(result["state_hash"], self.json("run", "--balls", result["balls"], "--steps", 3)["state_hash"])

    def test_a_budget_needs_a_scene_of_any_size(self):
        self.write("two.csv", "x,y,vx,vy,radius\n2,2,1,0,1\n8,2,-1,0,1\n")
        for scene in "two.csv", "two-balls":
            self.refused("bench", scene, "--budget", "1ms", *BRIEF, status=2, saying="--budget")

    @unittest.skipUnless(OPENGL, "built without OpenGL")
    def test_frames_are_timed_beside_steps_and_change_no_hash(self):
        report = self.json("bench", "--render", "--size", "160x90", "--balls", 500, *BRIEF)
        result, = report["results"]
        self.assertIn("160x90", report["renderer"])
        self.assertAlmostEqual(result["frame_speedup"], result["plain_frame_ms"] / result["frame_ms"])
        self.assertAlmostEqual(result["frames_per_second"], 1000 / (result["frame_ms"] + result["step_ms"]))
        self.assertEqual(result["state_hash"], self.json("run", "--balls", 500, "--steps", 2)["state_hash"])

    @unittest.skipIf(OPENGL, "built with OpenGL")
    def test_render_without_opengl_says_so(self):
        self.refused("bench", "--render", status=2, saying="without OpenGL")


if __name__ == "__main__":
    unittest.main()
