"""Tests that an input is never replaced by a file that holds less, nor by the output of a run that failed."""

import os
import shutil
import unittest

from support.program import SOURCE, ProgramTest

GAS = ("--balls", 20, "--threads", 1)
DATA = SOURCE / "tests/formats/data"


class Overwriting(ProgramTest):
    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def assert_refused(self, *arguments, saying, **options):
        before = self.contents()
        self.refused(*arguments, status=2, saying=saying, **options)
        self.assertEqual(self.contents(), before)

    def spellings(self, name):
        """Returns several paths and links that all lead to one existing file."""
        (self.folder / "folder").mkdir(exist_ok=True)
        (self.folder / ("soft-" + name)).symlink_to(name)
        os.link(self.folder / name, self.folder / ("hard-" + name))
        return [name, "./" + name, "folder/../" + name, self.folder / name, "soft-" + name, "hard-" + name]

    def test_a_frame_does_not_replace_its_trajectory_under_any_name(self):
        for name in "t.dump", "t.xyz", "t.csv":
            self.ballpit("run", *GAS, "--steps", 10, "--every", 1, "--trajectory", name)
            for other in self.spellings(name):
                self.assert_refused("run", name, "--frame", 3, "--steps", 0, "-o", other, saying="its 11 frames")
                self.assert_refused("run", other, "--trajectory", name, saying="--trajectory would replace")
            with open(self.folder / name) as stream:
                self.assert_refused("run", "-", "-o", name, stdin=stream, saying="its 11 frames")

    def test_a_trajectory_that_is_cut_off_is_not_replaced_by_its_first_frame(self):
        self.ballpit("run", *GAS, "--steps", 1, "--trajectory", "t.dump")
        self.write("t.dump", self.contents()["t.dump"][:-200])
        self.assert_refused("run", "t.dump", "--frame", 1, "-o", "t.dump", saying="cannot be read")

    def test_a_state_does_not_replace_a_file_that_holds_more(self):
        for name, text, lost in [
                ("a.csv", "x,y,charge\n2,2,1\n", "columns (charge)"),
                ("a.csv", "x,y,time\n2,2,1\n5,5,2\n", "columns (time)"),
                ("a.csv", "x,y,type\n2,2,sand\n", "the names of its types"),
                ("a.csv", "Monday's discs\nx,y\n2,2\n", "the lines around its header"),
                ("a.csv", "x,y\n2,2\n# a doubtful one\n5,5\n", "its comments"),
                ("a.csv", "x (mm),y (mm)\n2,2\n", "its units"),
                ("a.xyz", "1\nafter the quench\nH 2 2 0\n", "its comment"),
                ("a.data", (DATA / "lammps_walls.dump").read_text(), "its format"),
                ("a.data", "\n1 atoms\n0 9 xlo xhi\n0 9 ylo yhi\n\nAtoms # atomic\n\n1 1 2 2 0 1 0 0\n", "image flags"),
                ("a.data", "\n1 atoms\n0 9 xlo xhi\n0 9 ylo yhi\n\nAtoms # charge\n\n1 1 -1 2 2 0\n", "columns (q)")]:
            self.write(name, text)
            self.assert_refused("run", name, "--steps", 0, "-o", name, saying=lost)
        self.write("a.csv", "2,2,7\n")
        self.assert_refused("run", "a.csv", "--header", "x,y,", "-o", "a.csv", saying="one without a name")

    def test_text_does_not_replace_a_checkpoint(self):
        self.ballpit("run", *GAS, "--steps", 1, "--checkpoint", "a.csv")
        self.assert_refused("run", "a.csv", "-o", "a.csv", saying="its settings and its walls")

    def test_a_later_state_replaces_a_file_that_ballpit_wrote(self):
        for name in "a.csv", "a.dump", "a.xyz", "a.data", "a.ballpit":
            self.ballpit("run", "mixing", *GAS, "--steps", 0, "-o", name)
            later = self.json("run", name, "--box", "99x99", "--steps", 3, "-o", name) if name == "a.csv" else \
                self.json("run", name, "--steps", 3, "-o", name)
            again = self.json("run", name, *(["--box", "99x99"] if name == "a.csv" else []), "--steps", 0)
            self.assertEqual(again["state_hash"], later["state_hash"])
        self.assertEqual(len(self.contents()), 5)

    def test_two_outputs_cannot_be_one_file(self):
        (self.folder / "link.csv").symlink_to("a.csv")  # a.csv does not exist yet
        self.assert_refused("run", *GAS, "-o", "a.csv", "--log", "link.csv", saying="cannot both write")
        self.write("b.csv", "old")
        for other in self.spellings("b.csv"):
            self.assert_refused("run", *GAS, "--field", "b.csv", "--checkpoint", other, saying="cannot both write")

    def test_a_scene_file_cannot_name_itself_as_an_output(self):
        self.write("a.ini", "balls = 20\nlog = a.ini\n")
        self.assert_refused("run", "a.ini", saying="--log would replace the scene")

    def test_a_file_named_like_a_built_in_scene_is_not_an_input(self):
        self.write("gas", "old")
        self.ballpit("run", "gas", *GAS, "--steps", 0, "--log", "gas")

    def test_a_failed_run_leaves_its_input(self):
        self.ballpit("run", *GAS, "--steps", 0, "-o", "a.ballpit")
        start = self.contents()["a.ballpit"]
        for _ in range(2):
            self.refused("run", "a.ballpit", "--warmup", 2, "-o", "a.ballpit", "--log", "/dev/full", status=1,
                         saying="a.ballpit is left as it was, and what would have replaced it is in a.kept-1.ballpit")
        self.assertEqual(self.contents()["a.ballpit"], start)
        self.assertEqual(sorted(self.contents()), ["a.ballpit", "a.kept-1.ballpit"])
        self.assertEqual(self.json("run", "a.kept-1.ballpit", "--steps", 0)["state_hash"],
                         self.json("run", "a.ballpit", "--steps", 2)["state_hash"])

    def test_a_failed_step_leaves_an_older_log_and_trajectory(self):
        self.write("l.csv", "old")
        self.refused("run", *GAS, "--temperature", "1e24", "--log", "l.csv", "--trajectory", "t.dump", status=1,
                     saying="l.csv is left as it was, and what would have replaced it is in l.csv.ballpit-draft")
        files = self.contents()
        self.assertEqual(files["l.csv"], b"old")
        self.assertEqual((files["l.csv.ballpit-draft"].count(b"\n"), files["t.dump"].count(b"TIMESTEP")), (2, 1))

    def test_a_draft_is_kept_if_it_may_hold_frames_or_is_the_input(self):
        self.write("f.csv.ballpit-draft", "frames")
        self.ballpit("run", *GAS, "--steps", 0, "-o", "start.ballpit")
        shutil.move(self.folder / "start.ballpit", self.folder / "c.ballpit.ballpit-draft")
        start = self.contents()["c.ballpit.ballpit-draft"]
        self.ballpit("run", "c.ballpit.ballpit-draft", "--steps", 1, "--checkpoint", "c.ballpit", "--field", "f.csv")
        self.assertEqual((self.contents()["f.kept-1.csv"], self.contents()["c.kept-1.ballpit"]), (b"frames", start))


if __name__ == "__main__":
    unittest.main()
