"""Checks that however a run is interrupted and resumed, its log and trajectory end as those of an unbroken run."""

import csv
import os
import resource
import shutil
import signal
import unittest

from support.program import TIMEOUT, SOURCE, ProgramTest, wait_until

# Balls retire on the way, and the gas cools, so that every row depends on the ones before.
SCENE = ("mixing", "--balls", 60, "--restitution", 0.98, "--lifespan", 12)
ENDLESS = ("--steps", "1e12")
RESUME = ("c.ballpit", "--append")


def files(name="t.dump"):
    return "--log", "l.csv", "--trajectory", name, "--checkpoint", "c.ballpit", "--every", 7, "--threads", 1


class Appending(ProgramTest):
    def read(self, name):
        path = self.folder / name
        return path.read_bytes() if path.exists() else b""

    def names(self):
        return sorted(os.listdir(self.folder))

    def saved_step(self):
        if not self.read("c.ballpit"):
            return 0
        (self.folder / "now.dump").symlink_to("/dev/stdout")
        step = int(self.ballpit("run", "c.ballpit", "--steps", 0, "-o", "now.dump").stdout.splitlines()[1])
        (self.folder / "now.dump").unlink()
        return step

    def assert_unbroken(self, steps, name="t.dump", warmup=0):
        (self.folder / "whole").mkdir(exist_ok=True)
        self.ballpit("run", *SCENE, *files(name), "--warmup", warmup, "--steps", steps - warmup,
                     cwd=self.folder / "whole")
        for file in "l.csv", name:
            self.assertEqual(self.read(file), self.read("whole/" + file), file)
        self.assertEqual(self.names(), sorted(["c.ballpit", "l.csv", name, "whole"]))

    def test_runs_in_parts_make_one_file_in_every_format(self):
        for name in "t.dump", "t.xyz", "t.csv":
            self.ballpit("run", *SCENE, *files(name), "--steps", 10)
            for steps in 0, 2, 2, 0, 21, 5:  # to 10, 12, 14 (on the schedule), 14, 35 and 40
                self.assertEqual(self.ballpit("run", *RESUME, *files(name), "--steps", steps).stderr, "")
            self.assert_unbroken(40, name)
            (self.folder / name).unlink()

    def test_the_schedule_comes_with_the_checkpoint(self):
        self.ballpit("run", *SCENE, *files(), "--warmup", 3, "--steps", 9, "-o", "end.ballpit")
        (self.folder / "end.ballpit").replace(self.folder / "c.ballpit")
        self.ballpit("run", *RESUME, *files()[:6], "--warmup", 3, "--steps", 20)
        self.assert_unbroken(32, warmup=3)

    def test_a_warm_up_that_is_broken_off_is_finished(self):
        with open(self.folder / "c.ballpit", "wb") as stream:  # which gets the checkpoints of steps 20 and 33
            self.ballpit("run", *SCENE, *files(), "--warmup", 30, "--steps", 3, "--checkpoint", "-",
                         "--checkpoint-every", 20, stdout=stream)
        both = self.read("c.ballpit")
        self.write("c.ballpit", both[:both.rindex(b"\x89BALLPIT")])
        self.ballpit("run", *RESUME, *files(), "--steps", 10)
        self.assert_unbroken(40, warmup=30)

    def test_any_number_of_kills_and_signals(self):
        for turn, number in enumerate([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGKILL, signal.SIGHUP]):
            before = self.read("c.ballpit")
            run = self.start("run", *(RESUME if turn else SCENE), *files(), *ENDLESS, "--checkpoint-every", 45,
                             preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
            wait_until(lambda: self.read("c.ballpit") != before or run.poll() is not None, "a checkpoint")
            run.send_signal(number)
            self.assertIn(run.wait(TIMEOUT), [0, -signal.SIGKILL], run.stderr.read())
        steps = self.saved_step() + 11
        self.ballpit("run", *RESUME, *files(), "--steps", 11)
        self.assert_unbroken(steps)

    def take(self, name):
        content = self.read(name)
        (self.folder / name).unlink()
        return content

    def test_an_earlier_checkpoint_keeps_what_came_after_it_under_another_name(self):
        for name, kept in ("t.dump", "t.kept-1.dump"), ("t.csv", "t.kept-1.csv"):
            self.ballpit("run", *SCENE, *files(name), "--steps", 10)
            early = self.read("c.ballpit")
            self.ballpit("run", *RESUME, *files(name), "--steps", 50)
            self.write("c.ballpit", early)
            rows, frames = self.read("l.csv").splitlines(True), self.read(name)
            stderr = self.ballpit("run", *RESUME, *files(name), "--steps", 5).stderr
            for words in "l.csv went on past the checkpoint; that part is kept in l.kept-1.csv", kept:
                self.assertIn(words, stderr)
            self.assertEqual(self.take("l.kept-1.csv"), b"".join([rows[0], *rows[3:]]))  # all but steps 0 and 7
            self.assertIn("last of 8 frames", self.ballpit("run", kept, "--steps", 0).stderr)
            self.assertTrue(frames.endswith(self.take(kept).split(b"\n", 1)[1]))
            self.assert_unbroken(15, name)
            self.take(name)

    def test_what_was_cut_is_kept_once_and_only_until_it_is_written_again(self):
        self.ballpit("run", *SCENE, *files(), "--steps", 10)
        early = self.read("c.ballpit")
        for steps in 60, 39, 18, 25, 4:  # as if each were killed before its next checkpoint, within a frame
            self.ballpit("run", *RESUME, *files(), "--steps", steps)
            self.write("c.ballpit", early)
            self.write("t.dump", self.read("t.dump")[:-100])
        self.assertEqual([name for name in self.names() if "kept" in name], ["l.kept-1.csv", "t.kept-1.dump"])
        for steps in 30, 20, 25:
            self.assertEqual(self.read("t.kept-1.dump").count(b"TIMESTEP"), 9)
            self.ballpit("run", *RESUME, *files(), "--steps", steps)
        self.assert_unbroken(85)

    def test_what_another_setting_does_not_write_again_stays(self):
        self.ballpit("run", *SCENE, *files(), "--steps", 7)
        early = self.read("c.ballpit")
        self.ballpit("run", *RESUME, *files(), "--steps", 14)
        self.write("c.ballpit", early)
        self.ballpit("run", *RESUME, *files(), "--steps", 70, "--gravity", "0,-1")
        self.assertEqual(self.read("t.kept-1.dump").count(b"TIMESTEP"), 2)

    def test_a_resumed_run_that_does_not_append_keeps_the_files_that_the_checkpoint_knows(self):
        self.ballpit("run", *SCENE, *files(), "--steps", 30, "--field", "f.csv")
        log, frames = self.read("l.csv"), self.read("t.dump")
        (self.folder / "t.dump").chmod(0o600)
        stderr = self.ballpit("run", "c.ballpit", *files()[:4], "--steps", 1, "--field", "f.csv").stderr
        self.assertIn("t.dump was written by the run that the checkpoint is from, and is now t.kept-1.dump", stderr)
        for _ in range(2):  # the checkpoint does not know these runs' files
            self.assertEqual(self.ballpit("run", "c.ballpit", *files()[:4], "--steps", 2).stderr, "")
        self.assertEqual(self.names(), ["c.ballpit", "f.csv", "l.csv", "l.kept-1.csv", "t.dump", "t.kept-1.dump"])
        self.assertEqual((self.read("l.kept-1.csv"), self.read("t.kept-1.dump")), (log, frames))
        self.assertEqual((self.folder / "t.dump").stat().st_mode & 0o777, 0o600)
        self.ballpit("run", "c.ballpit", "--steps", 0, "-o", "t.kept-1.dump", "--field", "l.kept-1.csv")
        self.assertEqual((self.read("l.kept-1.kept-1.csv"), self.read("t.kept-1.kept-1.dump")), (log, frames))

    def test_a_full_disk_keeps_every_whole_entry_and_the_run_goes_on_from_there(self):
        for old in None, "an older trajectory":
            if old:
                self.write("t.dump", old)
            kept = "t.dump.ballpit-draft" if old else "t.dump"
            self.refused("run", *SCENE, *files(), *ENDLESS, status=1,
                         saying=f"too large; what came before is kept in {kept}\n",
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000)))
            frames, step = self.read(kept), self.saved_step()
            self.assertEqual(frames.count(b"TIMESTEP"), step // 7)
            self.ballpit("run", *RESUME, *files(), "--steps", 10)
            self.assert_unbroken(step + 10)
            self.assertTrue(self.read("t.dump").startswith(frames + b"ITEM: TIMESTEP\n%d\n" % step))

    def test_a_full_disk_keeps_every_whole_row(self):
        self.refused("run", *SCENE, "--log", "l.csv", "--every", 1, *ENDLESS, status=1, saying="kept in l.csv",
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000)))
        rows = self.read("l.csv")
        self.assertGreater(len(rows), 4600)
        self.ballpit("run", *SCENE, "--log", "l.csv", "--every", 1, "--steps", rows.count(b"\n") - 2)
        self.assertEqual(rows, self.read("l.csv"))

    def test_a_draft_is_set_aside_unless_it_is_appended_to(self):
        for name in "l.csv", "t.dump", "end.xyz":
            self.write(name + ".ballpit-draft", "frames of " + name)
        self.write("t.kept-1.dump", "earlier frames")
        stderr = self.ballpit("run", *SCENE, *files(), "--steps", 1, "-o", "end.xyz").stderr
        for name, kept in ("l.csv", "l.kept-1.csv"), ("t.dump", "t.kept-2.dump"), ("end.xyz", "end.kept-1.xyz"):
            self.assertIn(f"left a draft of {name}, which is now {kept}", stderr)
            self.assertEqual(self.read(kept), b"frames of " + name.encode())
        self.assertEqual(self.read("t.kept-1.dump"), b"earlier frames")
        self.write("t.dump.ballpit-draft", "of another run")
        self.assertIn("now t.kept-3.dump", self.ballpit("run", *RESUME, *files(), "--steps", 1).stderr)

    def test_the_first_run_may_append_too_and_a_file_may_have_been_taken_away(self):
        self.ballpit("run", *SCENE, *files(), "--append", "--steps", 10)
        self.assert_unbroken(10)
        (self.folder / "t.dump").unlink()
        self.assertIn("t.dump is not there", self.ballpit("run", *RESUME, *files(), "--steps", 2).stderr)
        self.ballpit("run", *RESUME, *files(), "--steps", 3)
        self.assertEqual([int(frame.split()[0]) for frame in self.read("t.dump").split(b"TIMESTEP")[1:]], [10, 14, 15])

    def test_the_wrong_file_is_refused_and_nothing_is_changed(self):
        self.ballpit("run", *SCENE, "--seed", 2, "--steps", 30, "--trajectory", "other.dump", "-o", "bare.ballpit")
        self.ballpit("run", *SCENE, *files(), "--steps", 10)
        self.write("short.dump", self.read("t.dump")[:100])
        before = {name: self.read(name) for name in self.names()}
        for name in "other.dump", "short.dump":
            self.refused("run", *RESUME, *files(name), status=1, saying=f"cannot append to {name}: it is not what")
        for scene in SCENE, ("bare.ballpit",):
            self.refused("run", *scene, "--append", *files(), status=1, saying="l.csv: the scene is not a checkpoint")
        self.refused("run", *RESUME, "--log", "-", status=2, saying="cannot append to /dev/stdout")
        self.refused("run", *RESUME, status=2, saying="--append needs --log or --trajectory")
        self.assertEqual({name: self.read(name) for name in self.names()}, before)

    def test_a_file_that_is_still_being_written_is_refused(self):
        self.start("run", *SCENE, *files(), *ENDLESS, "--checkpoint-every", 45)
        wait_until(lambda: self.read("c.ballpit"), "a checkpoint")
        self.refused("run", *RESUME, "--log", "l.csv", status=1, saying="another program is writing it")


class EarlierReleases(ProgramTest):
    """Resumes runs that earlier builds stopped after 110 steps. The data's README.md says how they were made."""

    DATA = SOURCE / "tests/formats/data/appending"
    FILES = ("--log", "l.csv", "--trajectory", "t.csv", "--checkpoint", "c.ballpit", "--threads", 1)

    def rows(self, path):
        with open(path) as file:
            return [{key: float(value or "nan") for key, value in row.items()} for row in csv.DictReader(file)]

    def resume(self, name):
        """Takes 190 more steps, checks what must hold under any rules of physics, and returns the folder."""
        old, new = self.DATA / name, shutil.copytree(self.DATA / name, self.folder / name)
        results = self.json("run", "c.ballpit", "--append", *self.FILES, "--steps", 190, cwd=new)
        self.assertEqual(sorted(os.listdir(new)), ["c.ballpit", "l.csv", "t.csv"])
        # The last entry was off the schedule, and only that entry is dropped.
        for file, lines_of_an_entry in ("l.csv", 1), ("t.csv", 7):
            before, after = (old / file).read_text().splitlines(), (new / file).read_text().splitlines()
            self.assertEqual(after[:len(before) - lines_of_an_entry], before[:-lines_of_an_entry])
            self.assertEqual(len(after), 1 + 13 * lines_of_an_entry)
            self.assertEqual({line.count(",") for line in after}, {before[0].count(",")})
        self.assertEqual([line.split(",")[-3:-1] for line in after[1::7]],
                         [[str(1 + frame), str(100 + 25 * frame)] for frame in range(13)])

        stop, rows = self.rows(old / "l.csv")[-1], self.rows(new / "l.csv")
        self.assertEqual([row["step"] for row in rows], list(range(0, 301, 25)))
        floor = results["walls"][0]
        gains = {key: results[key] for key in ("time", "substeps", "collisions", "wall_collisions")}
        gains.update(wall_floor_collisions=floor["collisions"], wall_floor_impulse_y=floor["impulse"][1])
        for key, gain in gains.items():
            self.assertAlmostEqual(rows[-1][key], stop[key] + gain, 6, key)
        for before, after in zip(rows, rows[1:]):
            rate = 2 * (after["collisions"] - before["collisions"]) / 7 / (after["time"] - before["time"])
            self.assertAlmostEqual(after["collision_rate"], rate, 6)
        return new

    def test_a_run_under_other_rules_goes_on_without_losing_a_row(self):
        self.resume("1.1.0-elastic")

    def test_a_run_under_the_same_rules_ends_as_an_unbroken_one(self):
        # When a change of the rules alters one of these runs, move it to the test above. Never write its files again.
        for name, mode in ("1.1.0-none", "none"), ("1.2.0-raw-elastic", "elastic"), ("1.2.0-text-elastic", "elastic"):
            with self.subTest(name):
                resumed = self.resume(name)
                self.ballpit("run", self.DATA / "scene.ini", "--mode", mode, "--steps", 300, *self.FILES)
                for file in "l.csv", "t.csv":
                    self.assertEqual((resumed / file).read_text(), (self.folder / file).read_text())

    def test_a_run_that_does_not_append_keeps_their_files(self):
        shutil.copytree(self.DATA / "1.1.0-elastic", self.folder, dirs_exist_ok=True)
        self.ballpit("run", "c.ballpit", *self.FILES, "--steps", 1)
        for name in "l", "t":
            self.assertEqual((self.folder / f"{name}.kept-1.csv").read_text(),
                             (self.DATA / f"1.1.0-elastic/{name}.csv").read_text())


if __name__ == "__main__":
    unittest.main()
