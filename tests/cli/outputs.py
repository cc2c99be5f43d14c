"""Tests the files that `ballpit run` writes, and stopping a run with a signal."""

import csv
import resource
import signal
import unittest

from support.program import ProgramTest, parse_json, wait_until

SCENE = ["pile", "--balls", 150, "--threads", 1]
FOR_EVER = ["--steps", "1e12"]


class Outputs(ProgramTest):
    def rows(self, name):
        with open(self.folder / name, newline="") as file:
            return list(csv.DictReader(line for line in file if not line.startswith("#")))

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def test_writing_files_never_changes_the_run(self):
        plain = self.json("run", *SCENE, "--warmup", 3, "--steps", 25)
        busy = self.json("run", *SCENE, "--warmup", 3, "--steps", 25, "-o", "end.csv", "--log", "log.csv",
                         "--every", 10, "--trajectory", "all.dump", "--checkpoint", "saved", "--checkpoint-every", 4)
        self.assertEqual(busy["state_hash"], plain["state_hash"])
        self.assertEqual(self.names(), ["all.dump", "end.csv", "log.csv", "saved"])
        self.assertEqual([int(row["id"]) for row in self.rows("end.csv")], list(range(1, 151)))
        self.assertEqual(len(self.rows("log.csv")), 4)  # at 0, 10, 20 and 25
        self.assertEqual((self.folder / "all.dump").read_text().count("ITEM: TIMESTEP"), 4)
        self.assertEqual(self.json("run", "saved", "--steps", 0)["state_hash"], plain["state_hash"])

    def test_a_checkpoint_goes_on_with_its_own_settings(self):
        self.ballpit("run", *SCENE, "--dt", 0.1, "--steps", 30, "-o", "half.ballpit")
        resumed = self.ballpit("run", "half.ballpit", "--steps", 30, "--threads", 2, "--json")
        whole = self.json("run", *SCENE, "--dt", 0.1, "--steps", 60)
        self.assertEqual(parse_json(resumed.stdout)["state_hash"], whole["state_hash"])
        self.assertEqual(resumed.stderr, "")
        self.assertAlmostEqual(self.json("run", "half.ballpit", "--steps", 5, "--dt", 0.01)["time"], 0.05, 9)
        for option, value in ("--balls", 5), ("--box", "9x9"), ("--seed", 2), ("--temperature", 2):
            self.refused("run", "half.ballpit", option, value, status=2, saying=[option, "checkpoint"])

    def test_a_signal_stops_at_the_end_of_a_step_and_loses_nothing(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            saved = self.folder / f"{number.name}.ballpit"
            process = self.start("run", *SCENE, *FOR_EVER, "--json", "-o", "end.csv", "--log", "log.csv",
                                 "--checkpoint", saved, "--checkpoint-every", 20,
                                 preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
            wait_until(saved.exists, "the first checkpoint")
            process.send_signal(number)
            stdout, stderr = process.communicate()
            self.assertEqual(process.returncode, 0, stderr)
            result = parse_json(stdout)
            self.assertTrue(result["interrupted"])
            self.assertIn(f"stopped after {result['steps']} of", stderr)
            self.assertEqual(self.json("run", *SCENE, "--steps", result["steps"])["state_hash"], result["state_hash"])
            self.assertEqual(self.json("run", saved, "--steps", 0)["state_hash"], result["state_hash"])
            self.assertEqual(len(self.rows("end.csv")), 150)
            self.assertGreaterEqual(len(self.rows("log.csv")), 2)

    def test_append_says_that_it_starts_a_missing_log_again(self):
        files = "--log", "log.csv", "--checkpoint", "saved"
        self.ballpit("run", *SCENE, "--steps", 1, *files)
        (self.folder / "log.csv").unlink()
        resumed = self.ballpit("run", "saved", "--steps", 1, "--append", *files)
        self.assertIn("log.csv is not there, so --append starts a new file", resumed.stderr)
        self.assertEqual(len(self.rows("log.csv")), 2)

    def test_sighup_stays_ignored_under_nohup(self):
        saved = self.folder / "saved"
        process = self.start("run", *SCENE, *FOR_EVER, "--checkpoint", saved, "--checkpoint-every", 20,
                             preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        for _ in range(4):
            wait_until(lambda: saved.exists() or process.poll() is not None, "another checkpoint")
            self.assertIsNone(process.poll())
            process.send_signal(signal.SIGHUP)
            saved.unlink()

    def test_file_names_are_safe_from_popts_substitution(self):
        self.write("in!#:+.csv", "x,y\n2,2\n")
        self.ballpit("run", "-o", "a!#:+.csv", "--log=b!#:+?.csv", "in!#:+.csv", "--steps", 1)
        self.ballpit("run", "--steps", 1, "-oc!#:+.csv", "--", "in!#:+.csv")
        self.assertEqual(self.names(), ["a!#:+.csv", "b!#:+?.csv", "c!#:+.csv", "in!#:+.csv"])

    def test_outputs_are_checked_before_the_first_step(self):
        for option, name in ("-o", "a.csv"), ("--log", "a.csv"), ("--trajectory", "a.xyz"), ("--checkpoint", "a"):
            self.refused("run", *SCENE, *FOR_EVER, option, f"nowhere/{name}", status=1, saying=f"nowhere/{name}")
        self.refused("run", *SCENE, *FOR_EVER, "-o", "a.docx", status=2, saying="a.docx")
        self.refused("run", *SCENE, *FOR_EVER, "-o", "a.csv", "--log", "./a.csv", status=2, saying="cannot both")
        self.refused("run", *SCENE, *FOR_EVER, "--trajectory", "a.xyz", "--log", "no/a.csv", status=1, saying="no/a")
        self.assertEqual(self.names(), [])

    def test_only_a_later_state_may_replace_the_scene(self):
        scene = self.write("balls.csv", "x,y\n2,2\n")
        for option in "--log", "--trajectory", "--checkpoint":
            self.refused("run", scene, option, "balls.csv", status=2, saying=f"{option} would replace")
        self.assertEqual(scene.read_text(), "x,y\n2,2\n")
        self.ballpit("run", scene, "--steps", 1, "-o", scene, "--checkpoint", "saved")
        self.ballpit("run", "saved", "--steps", 1, "--checkpoint", "saved")

    def test_an_output_that_fails_stops_the_run_and_spares_the_others(self):
        old = self.write("all.xyz", "the old trajectory")
        result = self.ballpit("run", *SCENE, *FOR_EVER, "--trajectory", old, "--every", 1, "-o", "end.csv", status=1,
                              preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100000, 100000)))
        self.assertIn("all.xyz", result.stderr)
        self.assertEqual(old.read_text(), "the old trajectory")
        self.assertEqual(len(self.rows("end.csv")), 150)
        self.assertEqual(self.names(), ["all.xyz", "all.xyz.ballpit-draft", "end.csv"])
        self.assertIn("kept in " + str(old) + ".ballpit-draft", result.stderr)

    def test_a_failed_step_keeps_the_old_files(self):
        for name in "end.csv", "log.csv":
            self.write(name, "old")
        self.ballpit("run", "--balls", 10, "--temperature", "1e24", "--warmup", 1, "-o", "end.csv", "--log", "log.csv",
                     status=1)
        self.assertEqual([path.read_text() for path in self.folder.iterdir()], ["old", "old"])


if __name__ == "__main__":
    unittest.main()
