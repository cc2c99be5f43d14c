"""Tests `ballpit bench --baseline`. The saved times are made up, and so extreme that the real speed cannot matter."""

import json
import unittest

from support.program import ProgramTest

BENCH = ["bench", "--balls", 200, "--steps", 5, "--warmup", 0, "--repeats", 1, "--threads", 1]
AGAINST = [*BENCH, "--baseline", "old.json"]


class Baseline(ProgramTest):
    def save(self, encoding="utf-8", **changes):
        report = self.json(*BENCH)
        report["results"][0].update(changes)
        self.write("old.json", json.dumps(report, indent=1).replace("\n", "\r\n").encode(encoding))

    def compare(self, *more, **options):
        return self.json(*AGAINST, *more, **options)["results"][0]

    def test_slower_fails_only_the_check(self):
        self.save(ns_samples=[1e-6] * 3)
        result = self.compare()
        self.assertEqual((result["verdict"], result["clock"], result["same_state"]), ("slower", "processor", True))
        self.assertGreaterEqual(result["noise"], 0.05)
        self.assertAlmostEqual((result["change"] + 1) * 1e-6 / result["ns_per_ball_step"], 1)
        checked = self.compare("--check", status=1)
        self.assertEqual((checked["verdict"], len(checked["ns_samples"])), ("slower", 3))  # --check added two repeats
        self.refused(*AGAINST, "--check", status=1, saying=["'gas' takes", "1 of 1 variants failed"])

    def test_faster_passes_the_check(self):
        self.save(ns_samples=[1e12] * 3)
        self.assertEqual(self.compare("--check")["verdict"], "faster")

    def test_noise_is_the_scatter_or_the_tolerance(self):
        self.save(ns_samples=[0.5e12, 1e12, 1.5e12])
        self.assertGreaterEqual(self.compare()["noise"], 3 * 1.4826 * 1.2533 * 0.5 / 3 ** 0.5)
        self.assertEqual(self.compare("--tolerance", 900)["noise"], 9)

    def test_where_the_noise_allows_no_verdict_that_is_said(self):
        self.save(threads=2, samples={"free_share": [0.5]}, ns_samples=[1e-6])
        done = self.ballpit(*AGAINST, "--check", "--json")
        self.assertEqual(json.loads(done.stdout)["results"][0]["verdict"], "unclear")
        self.assertIn("no verdict on 'gas'", done.stderr)

    def test_a_machine_that_was_faster_then_does_not_make_the_build_slower(self):
        report = self.json(*BENCH)
        old, = report["results"]
        old["ns_samples"][0] /= 1e6
        old["samples"]["one_thread_calibration_ns"][0] /= 1e9
        self.write("old.json", json.dumps(report))
        self.assertEqual(self.compare("--check")["verdict"], "faster")
        self.write("old.json", json.dumps({**report, "compiler": "another"}))
        self.assertEqual(self.compare()["verdict"], "slower")

    def test_a_baseline_from_an_unmelted_lattice_is_not_different_work(self):
        dilute = ["bench", "--balls", 4000, "--packing", 0.05, "--steps", 50, "--repeats", 1, "--threads", 1]
        report = self.json(*dilute, "--warmup", 0)
        report["results"][0]["ns_samples"] = [1e12]
        self.write("old.json", json.dumps(report))
        self.assertIsNone(self.json(*dilute, "--baseline", "old.json", "--check")["results"][0]["same_work"])

    def test_states_are_compared_only_after_the_same_steps(self):
        self.save(state_hash="0" * 16)
        self.assertIs(self.compare()["same_state"], False)
        self.save(steps=6)
        self.assertIsNone(self.compare()["same_state"])

    def test_different_work_fails_the_check_however_fast(self):
        gas = ["bench", "--balls", 2000, "--steps", 100, "--repeats", 1, "--threads", 1]
        against = ["--baseline", "old.json", "--check"]
        for old, new, saying in [([], ["--mode", "none"], "has 0 collisions"), ([], ["--packing", 0.35], "collisions"),
                                 ([], ["--restitution", 0.999], "energy"), ([], ["--seed", 2], None),
                                 ([], ["--steps", 50], None), (["--restitution", 0.9], ["--seed", 2], None),
                                 (["--restitution", 0.9], ["--mode", "none"], "has 0 collisions"),
                                 (["--restitution", 0.99], ["--restitution", 1], "energy")]:
            with self.subTest(old=old, new=new):
                report = self.json(*gas, *old)
                report["results"][0]["ns_samples"] = [1e12]
                self.write("old.json", json.dumps(report))
                done = self.ballpit(*gas, *old, *new, *against, "--json", status=1 if saying else 0)
                result = json.loads(done.stdout)["results"][0]
                self.assertEqual((result["verdict"], result["same_work"]), ("faster", not saying))
                self.assertIn(saying or "", done.stderr)

    def test_a_missing_variant_fails_the_check(self):
        for change in {"name": "dense"}, {"balls": 201}, {"ns_samples": [None]}:
            self.save(**change)
            self.assertIsNone(self.compare()["verdict"])
            self.refused(*AGAINST, "--check", status=1, saying="no timing of 'gas' with 200 balls")

    def test_another_processor_gets_a_warning(self):
        self.write("old.json", json.dumps({**self.json(*BENCH), "processor": "abacus"}))
        self.assertIn("another processor: abacus", self.ballpit(*AGAINST).stderr)

    def test_a_file_saved_on_windows_is_read_or_explained(self):
        self.save("utf-8-sig", ns_samples=[1e12])
        self.assertEqual(self.compare()["verdict"], "faster")
        self.save("utf-16")
        self.refused(*AGAINST, status=1, saying="UTF-16")

    def test_other_files_are_refused(self):
        self.refused(*AGAINST, status=1, saying="old.json: No such file")
        for content, saying in [("", "old.json:1"), ('{\n"results": [', "old.json:2"), ('{"balls": 5}', "lacks"),
                                ('{"processor": "", "results": [3]}', "result 1")]:
            self.write("old.json", content)
            self.refused(*AGAINST, status=1, saying=saying)
        self.save(ns_samples=[-1])
        self.refused(*AGAINST, status=1, saying="positive")


if __name__ == "__main__":
    unittest.main()
