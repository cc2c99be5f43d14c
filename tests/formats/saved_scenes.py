"""Tests scene files that take their balls from other files, and the scene files that -o writes."""

import csv
import math
import os
import shutil
import unittest

from support.program import ProgramTest

THREE = "id,x,y,vx,vy,radius,mass\n7,10,10,1,0,2,3\n5,20,10,0,1,1,1\n9,30,15,0,0,1.5,2\n"
MACHINE = """box = 60x40
origin = -7.3,0.1
boundary = periodic-x
gravity = 0,-0.1
wall-restitution = 0.9
dt = 0.04
seed = 18446744073709551615
squash = 0.1
lifespan = 1000
unwrapped = yes
[gas]
count = 25
region = 0,12, 60,40
radius = 0.7:1.3
mass = area
colour = orange
[plate]
line = 0,3, 60,3
shake = 0,1.5, 3.7
thickness = 0.3
[paddle # 1]
line = 10,20, 10.1,30, 12,31, 14,30, 15,28, 16,27, 17,27.7, 18,25
line = 40,20
velocity = 70,0
until = 2.5
restitution = 0.5
[]
line = 50,30
[lid]
side = top
restitution = 0.25
"""


class SavedScenes(ProgramTest):
    def balls(self, *arguments):
        self.stderr = self.ballpit("run", *arguments, "--steps", 0, "-o", "end.csv").stderr
        with open(self.folder / "end.csv", newline="") as file:
            return {int(row.pop("id")): row for row in csv.DictReader(file)}

    def text(self, name):
        return (self.folder / name).read_text()

    def test_a_saved_scene_is_the_same_world(self):
        self.write("machine.ini", MACHINE)
        for scene in ["machine.ini"], ["galton", "--balls", 40], ["two-balls"], ["far", "--balls", 50], \
                ["tiny-radii", "--balls", 50], ["classic-swap"], ["--balls", 0, "--box", "9x9"]:
            saved = self.json("run", *scene, "--steps", 30, "-o", "a.ini")
            again = self.ballpit("run", "a.ini", "--steps", 0, "-o", "b.ini", "--json")
            self.assertIn(saved["state_hash"], again.stdout)
            self.assertNotIn("note", again.stderr)
            self.assertEqual(self.text("b.ini"), self.text("a.ini").replace("a.balls", "b.balls"))
            self.assertEqual(self.text("b.balls.csv"), self.text("a.balls.csv"))

    def test_walls_go_on_from_where_they_were(self):
        self.write("machine.ini", MACHINE.replace("velocity = 70,0", "velocity = 2,0") + "[scene]\nmode = none\n")
        self.ballpit("run", "machine.ini", "--steps", 30, "-o", "a.ini", "--checkpoint", "a.ballpit")
        self.assertRegex(self.text("a.ini"), r"phase = 0.324324\d*\n(.|\n)*offset = 2.4,0\n.*\nuntil = 1.3\n")
        self.assertIn("line = 10,20, 10.1,30, 12,31, 14,30, 15,28, 16,27\nline = 16,27, 17,27.7, 18,25\nline = 40,20\n",
                      self.text("a.ini"))
        first, second = (self.json("run", name, "--steps", 400)["walls"] for name in ("a.ballpit", "a.ini"))
        self.assertEqual([wall["name"] for wall in second], ["lid", "plate", "paddle # 1"])
        for one, other in zip(first, second):
            self.assertGreater(one["collisions"], 0)
            self.assertEqual(one["collisions"], other["collisions"])
            self.assertAlmostEqual(one["work"], other["work"], delta=1e-3 * abs(one["work"]))

    def test_the_two_files_move_together_whatever_their_name(self):
        for name in "a.ini", " it's #1 ; ok.INI":
            (self.folder / "here").mkdir()
            saved = self.json("run", "--balls", 9, "--steps", 1, "-o", "here/" + name)
            (self.folder / "here").rename(self.folder / "there")
            (self.folder / "link.ini").symlink_to("there/" + name)
            for path in "there/" + name, "link.ini":
                self.assertEqual(self.json("run", path, "--steps", 0)["state_hash"], saved["state_hash"])
            shutil.rmtree(self.folder / "there")
            (self.folder / "link.ini").unlink()

    def test_saving_replaces_only_the_balls_that_the_old_scene_named(self):
        self.write("a.balls.csv", "mine")
        for _ in range(2):
            self.ballpit("run", "--balls", 9, "--steps", 1, "-o", "a.ini")
        self.ballpit("run", "a.ini", "--steps", 1, "-o", "a.ini")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.balls-2.csv", "a.balls.csv", "a.ini"])
        self.assertEqual(self.text("a.balls.csv"), "mine")

    def test_an_output_that_would_lose_part_of_the_scene_is_refused(self):
        self.ballpit("run", "--balls", 9, "--steps", 1, "-o", "a.ini")
        saved, balls = self.text("a.ini"), self.text("a.balls.csv")
        for more, lost in ("# mine\n", "its comments"), ("[gas]\ncount = 1\n", "how it describes its balls"), \
                ("[scene]\nsteps = 5\n", "no part of a world"):
            self.write("a.ini", saved + more)
            self.refused("run", "a.ini", "-o", "a.ini", status=2, saying=lost)
        self.write("a.ini", saved)
        self.write("copy.ini", saved)
        (self.folder / "link.csv").symlink_to("a.balls.csv")
        for words in ("a.ini", "-o", "link.csv"), ("a.ini", "--log", "a.balls.csv"), ("copy.ini", "-o", "a.ini"):
            self.refused("run", *words, status=2, saying="would replace the balls of the scene")
        self.refused("run", "copy.ini", "-o", "copy.ini", status=2, saying="where it takes its balls from")
        self.refused("run", "--balls", 9, "-o", "b.ini", "--log", "b.balls.csv", status=2, saying="cannot both write")
        self.refused("run", "a.ini", "-o", "a.ini", "--log", "/dev/full", status=1, saying="is in a.kept-1.ini")
        self.assertEqual((self.text("a.ini"), self.text("a.balls.csv")), (saved, balls))
        self.write("a.balls.csv", "x,y,charge\n2,2,1\n")
        self.refused("run", "a.ini", "-o", "a.ini", status=2, saying="columns (charge)")

    def test_a_group_takes_its_balls_as_the_file_has_them(self):
        self.write("three.csv", THREE)
        self.write("a.ini", "radius = 0.5\n[mine]\nfile = three.csv\n[fence]\nline = 15,0, 15,25\n")
        self.assertEqual(self.balls("a.ini"), self.balls("three.csv", "--box", "34x25"))
        result = self.json("run", "a.ini", "--steps", 100)
        self.assertEqual((result["box"], result["walls"][0]["collisions"]), ([33.5, 25], 1))

    def test_a_group_comes_before_its_file_and_the_file_before_the_scene(self):
        self.write("three.csv", THREE)
        self.write("bare.txt", "40 40\n45 40\n")
        self.write("a.ini", "box = 50x50\nradius = 0.5\ntemperature = 8\n"
                            "[a]\nmass = 4\nvelocity = 10,0\ntype = 3\ncolour = #102030\nfile = three.csv\n"
                            "[b]\nfile = bare.txt\nheader = x,y\n")
        balls = self.balls("a.ini")
        self.assertEqual(list(balls), [5, 7, 9, 10, 11])
        self.assertEqual(list(balls[7].values()), ["10", "10", "11", "0", "2", "4", "3", "#102030"])
        self.assertEqual((balls[11]["x"], balls[11]["radius"]), ("45", "0.5"))
        self.assertAlmostEqual(float(balls[11]["vx"]) ** 2 + float(balls[11]["vy"]) ** 2, 8, 4)
        self.assertIn("bare.txt: velocities were drawn at temperature 8; assumed mass 1", self.stderr)
        self.assertEqual({ball["mass"] for ball in self.balls("a.ini", "--mass", 6).values()}, {"6"})

    def test_a_scene_without_a_box_has_that_of_its_file(self):
        self.ballpit("run", "--balls", 9, "--box", "30x20", "--origin", "-5,2", "--boundary", "periodic", "--steps", 4,
                     "--every", 2, "--trajectory", "t.dump")
        self.write("a.ini", "[a]\nfile = t.dump\nframe = 2\n")
        results = [self.json("run", *scene, "--steps", 200) for scene in (["a.ini"], ["t.dump", "--frame", 2])]
        self.assertEqual(*[(result["state_hash"], result["box"]) for result in results])

    def test_other_groups_avoid_the_balls_of_a_file(self):
        self.write("big.csv", "x,y,radius\n0.5,20,9\n25,39,6\n25,15,7\n")
        for radius in "1", "0.4:1.6":
            self.write("a.ini", f"box = 40x40\nboundary = periodic\n[gas]\ncount = 170\nradius = {radius}\n"
                                "[rocks]\nfile = big.csv\n")
            balls = self.balls("a.ini")
            self.assertEqual((list(balls), balls[1]["radius"]), (list(range(1, 174)), "9"))
            self.assertTrue(math.isclose(self.json("run", "a.ini", "--steps", 0)["max_overlap"], 0))

    def test_faults_name_the_scene_the_group_and_the_file(self):
        self.write("three.csv", THREE)
        self.write("bad.csv", "x,y\n1,one\n")
        self.ballpit("run", "--balls", 2, "--steps", 0, "-o", "c.ballpit")
        for text, words in [
                ("\n[a]\nfile = bad.csv\n", "a.ini: line 2: group 'a': bad.csv, line 2: column 2"),
                ("[a]\nfile = absent.csv\n", "cannot read absent.csv"),
                ("[a]\nfile = c.ballpit\n", "c.ballpit is a scene or a checkpoint"),
                ("[a]\nfile = a.ini\n", "a.ini is a scene or a checkpoint"),
                ("[a]\nfile = three.csv\nframe = 2\n", "has only 1 frame"),
                ("box = 25x25\n[a]\nfile = three.csv\n", "group 'a': ball 9 of three.csv"),
                ("[a]\ncount = 2\nfile = three.csv\n", "line 2: a group with a file has no count"),
                ("[a]\nfile = three.csv\nFile = three.csv\n", "line 3: 'File' is set twice"),
                ("[a]\nfile =\n", "line 2: file must be"),
                ("[a]\nfiles = three.csv\n", "did you mean 'file'"),
                ("file = three.csv\n", "under a heading"),
                ("balls = 5\n[a]\nfile = three.csv\n", "takes all its balls from files")]:
            self.refused("run", self.write("a.ini", text).name, status=1, saying=words)


if __name__ == "__main__":
    unittest.main()
