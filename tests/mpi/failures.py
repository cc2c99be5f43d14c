"""Tests that a failure on any one rank ends them all with one message, and leaves the last checkpoint intact."""

import os
import resource
import signal
import unittest

from launcher import BALLPIT_MPI, RanksTest
from support.program import TIMEOUT, parse_json, wait_until


class Refusals(RanksTest):
    def test_a_ball_wider_than_a_slab_is_refused(self):
        job = self.launch("-n", 4, BALLPIT_MPI, "run", "--balls", 1, "--radius", 10, "--box", "50x50")
        self.assert_one_message(job, "radius 10 is wider than a slab", "at most 2", status=2)

    def test_bad_usage_is_reported_once(self):
        self.assert_one_message(self.launch("-n", 2, BALLPIT_MPI, "run", "--bals", 5), "--balls", status=2)
        job = self.launch("-n", 2, BALLPIT_MPI, "run", "--broadphase", "all-pairs")
        self.assert_one_message(job, "split", status=2)

    def test_a_step_that_fails_on_one_rank_stops_all(self):
        self.write("fast.csv", "x,y,vx,vy\n5,5,0,0\n5,90,1e14,0\n")
        self.assert_one_message(self.launch("-n", 2, BALLPIT_MPI, "run", "fast.csv"), "step 1", "substeps")

    def test_pipes_cannot_be_shared(self):
        os.mkfifo(self.folder / "pipe")
        self.assert_one_message(self.launch("-n", 2, BALLPIT_MPI, "run", "./pipe"), "regular file")
        self.assert_one_message(self.launch("-n", 2, BALLPIT_MPI, "run", "--checkpoint", "pipe"), "regular file")


class SeparateFolders(RanksTest):
    """Two ranks run in different folders, as if on machines that share no disk."""

    def launch_in_two_folders(self, *arguments):
        other = self.folder / "other"
        other.mkdir(exist_ok=True)
        return self.launch("-n", 1, BALLPIT_MPI, *arguments, ":", "-n", 1, "-wdir", other, BALLPIT_MPI, *arguments)

    def test_a_file_that_is_missing_or_different_on_one_rank_is_refused(self):
        self.write("balls.csv", "x,y\n0,0\n9,9\n")
        self.assert_one_message(self.launch_in_two_folders("run", "balls.csv"), "rank 1", "balls.csv", "No such file")
        self.write("other/balls.csv", "x,y\n0,0\n99,99\n")
        self.assert_one_message(self.launch_in_two_folders("run", "balls.csv"), "not the same file")

    def test_a_checkpoint_is_refused_before_the_first_step(self):
        job = self.launch_in_two_folders("run", "--steps", "1e9", "-o", "end.ballpit")
        self.assert_one_message(job, "rank 1", "end.ballpit", "same folder")
        self.assertEqual([path.name for path in self.folder.rglob("*")], ["other"])


class InMidRun(RanksTest):
    def test_a_full_disk_for_one_output_still_leaves_the_final_state(self):
        for option in "--trajectory", "--log":
            with self.subTest(option):
                job = self.launch("-n", 3, BALLPIT_MPI, "run", "--steps", "1e9", option, "/dev/full",
                                  "-o", "end.ballpit")
                self.assert_one_message(job, "/dev/full", "No space left")
                self.assertEqual(self.json("run", "end.ballpit", "--steps", 0)["balls"], 10000)
                (self.folder / "end.ballpit").unlink()

    def start_saving(self):
        """Starts three ranks that save at every step, and waits for a save. Returns the job and the last rank's pid."""
        job = self.launch("-n", 3, "sh", "-c", 'echo $$ >pid$OMPI_COMM_WORLD_RANK && exec "$@"', "sh", BALLPIT_MPI,
                          "run", "--steps", "1e9", "--checkpoint", "run.ballpit", "--checkpoint-every", 1, "--json")
        wait_until(lambda: (self.folder / "run.ballpit").exists() or job.poll() is not None, "a checkpoint")
        return job, int((self.folder / "pid2").read_text())

    def assert_checkpoint_is_intact(self):
        """Checks that the checkpoint equals an unbroken run of as many steps, and returns their number."""
        saved = self.json("run", "run.ballpit", "--steps", 0, "-o", "saved.dump")
        step = int((self.folder / "saved.dump").read_text().splitlines()[1])
        self.assertEqual(saved["state_hash"], self.json("run", "--steps", step)["state_hash"])
        return step

    def test_a_slice_that_cannot_be_written_leaves_the_last_checkpoint(self):
        job, last = self.start_saving()
        resource.prlimit(last, resource.RLIMIT_FSIZE, (400_000, 400_000))  # a size within the last rank's slice
        self.assert_one_message(job, "rank 2", "cannot write run.ballpit", "too large")
        self.assert_checkpoint_is_intact()
        self.assertEqual(list(self.folder.glob("*draft*")), [])

    def test_a_signal_to_one_rank_stops_all_cleanly(self):
        job, last = self.start_saving()
        os.kill(last, signal.SIGTERM)
        results = parse_json(self.finish(job).stdout)
        self.assertTrue(results["interrupted"])
        self.assertEqual(self.assert_checkpoint_is_intact(), results["steps"])

    def test_a_killed_rank_leaves_the_last_checkpoint(self):
        job, last = self.start_saving()
        os.kill(last, signal.SIGKILL)
        job.communicate(timeout=TIMEOUT)
        self.assertNotEqual(job.returncode, 0)
        self.assert_checkpoint_is_intact()

    def test_ranks_that_abort_at_once_print_one_message(self):
        self.assert_one_message(self.launch("-n", 4, os.environ["BALLPIT_ABORT_ALL"]), "this cannot go on")


if __name__ == "__main__":
    unittest.main()
