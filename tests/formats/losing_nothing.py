"""Checks that after a kill, a full disk or a closed pipe, the old file is intact and the exit status shows it."""

import os
import resource
import signal
import struct
import unittest

from support.program import TIMEOUT, ProgramTest, wait_until

GAS = ("--balls", 2000, "--threads", 1)
ENDLESS = ("--steps", "1e12")
STEPS_AT = 216  # the offset of the total of steps in a checkpoint's header


def limit_files():
    """Simulates a disk that fills after 20 kB."""
    resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))


class LosingNothing(ProgramTest):
    def saved_steps(self):
        path = self.folder / "a.ballpit"
        return struct.unpack_from("<Q", path.read_bytes(), STEPS_AT)[0] if path.exists() else 0

    def assert_checkpoint_is_on_the_unbroken_run(self):
        unbroken = self.json("run", *GAS, "--steps", self.saved_steps() + 3)
        self.assertEqual(self.json("run", "a.ballpit", "--steps", 3)["state_hash"], unbroken["state_hash"])

    def test_checkpoints_survive_kill_9_and_drafts_do_not_pile_up(self):
        for kill in range(8):
            scene = ("a.ballpit", "--threads", 1) if kill else GAS
            goal = self.saved_steps() + 1 + kill % 3
            run = self.start("run", *scene, *ENDLESS, "--checkpoint", "a.ballpit", "--checkpoint-every", 1)
            wait_until(lambda: self.saved_steps() >= goal or run.poll() is not None, "a checkpoint")
            run.kill()
            self.assertEqual(run.wait(TIMEOUT), -signal.SIGKILL)
            self.assertLessEqual(set(os.listdir(self.folder)), {"a.ballpit", "a.ballpit.ballpit-draft"})
        self.assert_checkpoint_is_on_the_unbroken_run()

    def test_sigterm_saves_everything(self):
        run = self.start("run", *GAS, *ENDLESS, "--checkpoint", "a.ballpit", "-o", "a.dump", "--trajectory", "t.dump")
        draft = self.folder / "t.dump.ballpit-draft"
        wait_until(lambda: draft.exists() and draft.read_bytes().count(b"TIMESTEP") > 1, "the run to get going")
        run.terminate()
        run.communicate(timeout=TIMEOUT)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.ballpit", "a.dump", "t.dump"])
        self.assert_checkpoint_is_on_the_unbroken_run()
        states = {self.json("run", name, "--steps", 0)["state_hash"] for name in os.listdir(self.folder)}
        self.assertEqual(len(states), 1)

    def test_outputs_are_checked_before_the_run(self):
        (self.folder / "folder.csv").mkdir()
        for option in ["-o", "--trajectory", "--checkpoint"]:
            self.refused("run", *GAS, *ENDLESS, option, "absent/a.csv", status=1, saying="absent/a.csv: No such file")
            self.refused("run", *GAS, *ENDLESS, option, "folder.csv", status=1, saying="Is a directory")

    def test_a_full_disk_is_an_error_and_keeps_the_old_file(self):
        outputs = [("-o", "a." + extension) for extension in ["csv", "data", "dump", "xyz", "ballpit"]]
        for option, name in [*outputs, ("--trajectory", "t.xyz"), ("--checkpoint", "c.ballpit")]:
            old = self.write(name, "old")
            self.refused("run", *GAS, "--steps", 1, option, name, preexec_fn=limit_files, status=1, saying=name)
            self.assertEqual(old.read_text(), "old")
            old.unlink()
            self.assertEqual(os.listdir(self.folder), [])
        self.refused("run", *GAS, "--steps", 1, "-o", "/dev/full", status=1, saying="No space left")

    def test_a_closed_pipe_is_an_error(self):
        for options in [("--steps", 1, "-o"), (*ENDLESS, "--trajectory")]:
            reading, writing = os.pipe()
            os.close(reading)
            with open(writing, "wb") as pipe:
                self.refused("run", *GAS, *options, "/dev/stdout", stdout=pipe, status=1, saying="Broken pipe")

    def test_a_file_may_be_its_own_output(self):
        self.ballpit("run", *GAS, "--steps", 5, "-o", "a.ballpit")
        self.ballpit("run", "a.ballpit", "--steps", 5, "-o", "a.ballpit")
        self.assertEqual(self.saved_steps(), 10)

    def test_a_damaged_checkpoint_is_a_failure(self):
        self.ballpit("run", *GAS, "--steps", 0, "-o", "a.ballpit")
        whole = (self.folder / "a.ballpit").read_bytes()
        self.refused("run", self.write("b.ballpit", whole[:50000]), status=1, saying=["b.ballpit", "cut off"])
        self.refused("run", self.write("b.ballpit", whole[:-1] + bytes([whole[-1] ^ 1])), status=1, saying="checksum")


if __name__ == "__main__":
    unittest.main()
