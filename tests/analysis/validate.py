"""The validate command: its output, its exit status and the requests it rejects."""

import unittest

from support.program import ProgramTest


class Validate(ProgramTest):
    def test_pi_comes_out_exactly_on_any_threads(self):
        for threads in 1, 3:
            result = self.json("validate", "--only", "pi", "--threads", threads)
            self.assertEqual([check["measured"] for check in result["checks"]], [3, 31, 314, 3141])
            self.assertTrue(result["passed"])

    def test_a_miss_is_shown_with_its_reference_and_source(self):
        table = self.ballpit("validate", "--only", "pi", "--mode", "swap", status=1).stdout
        self.assertRegex(table, r"masses 1 and 100 +3 +- +31 +-28 +exact +Galperin +MISS\n")
        self.assertIn("1 of 4 checks hold", table)

    def test_an_experiment_that_cannot_start_reports_the_cause(self):
        for group in "pressure", "energy", "cooling", "pi", "work", "compression", "force", "heat", "peg":
            with self.subTest(group):
                self.refused("validate", "--quick", "--only", group, "--simd", "wasm", status=2, saying="--simd")

    def test_bad_requests_are_refused(self):
        self.refused("validate", "--only", "presure", status=2, saying="pressure")
        self.refused("validate", "--mode", "swop", status=2, saying="swap")
        self.refused("validate", "--seed", "-1", status=2, saying="seed")
        self.refused("validate", "--dt", "1", status=2, saying="dt")


if __name__ == "__main__":
    unittest.main()
