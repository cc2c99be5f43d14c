"""Tests that the package protects existing files as the program does, and gives the same warnings."""

import gc
import os
import pickle
import subprocess
import sys
import unittest
import warnings

import ballpit
import numpy as np
from support.program import TIMEOUT, ProgramTest

FORKING = """
import os, sys, ballpit
world = ballpit.scene(balls=5)
loose = ballpit.Trajectory("loose.dump")
with ballpit.Trajectory("t.dump") as frames:
    for ending in sys.exit, lambda: frames.add(world), frames.close:
        frames.add(world)
        loose.add(world)
        if os.fork() == 0:
            ending()
            sys.exit()
        print(os.waitstatus_to_exitcode(os.wait()[1]), os.path.exists("t.dump"), os.path.exists("loose.dump"))
        sys.stdout.flush()
loose.close()
"""


class LosingNothing(ProgramTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        strict = warnings.catch_warnings()
        strict.__enter__()
        self.addCleanup(strict.__exit__)
        warnings.simplefilter("error")

    def frames(self, name):
        return (self.folder / name).read_text().count("TIMESTEP")

    def test_an_exception_leaves_the_older_file(self):
        old = self.write("t.dump", "old")
        with self.assertRaises(KeyError), ballpit.Trajectory("t.dump"):
            raise KeyError
        self.assertEqual(os.listdir(), ["t.dump"])
        with self.assertWarnsRegex(ballpit.WorldWarning, "t.dump is left as it was.* is in t.dump.ballpit-draft"):
            with self.assertRaises(KeyError), ballpit.Trajectory("t.dump") as frames:
                frames.add(ballpit.scene(balls=5))
                raise KeyError
        self.assertEqual((old.read_text(), self.frames("t.dump.ballpit-draft")), ("old", 1))

    def test_frames_take_a_free_name_however_the_block_ends(self):
        self.write("quit.dump", "old")
        for name, ending in ("new.dump", KeyboardInterrupt), ("quit.dump", SystemExit):
            with self.assertRaises(ending), ballpit.Trajectory(name) as frames:
                frames.add(ballpit.scene(balls=5))
                raise ending
            self.assertEqual(self.frames(name), 1)

    def test_a_trajectory_that_is_never_closed_leaves_the_older_file(self):
        old = self.write("t.dump", "old")
        ballpit.Trajectory("t.dump")
        gc.collect()
        self.assertEqual((os.listdir(), old.read_text()), (["t.dump"], "old"))

    def test_a_child_process_leaves_the_trajectory_alone(self):
        run = subprocess.run([sys.executable, "-c", FORKING], capture_output=True, text=True, timeout=TIMEOUT)
        self.assertEqual(run.stdout, "0 False False\n1 False False\n0 False False\n", run.stderr)
        self.assertIn("opened by another process", run.stderr)
        self.assertEqual((run.returncode, self.frames("t.dump"), self.frames("loose.dump")), (0, 3, 3))

    def test_saving_does_not_replace_an_input_that_holds_more(self):
        self.ballpit("run", "--balls", 5, "--steps", 10, "--every", 1, "--trajectory", "t.dump")
        world = ballpit.scene("t.dump", frame=3)
        (self.folder / "below").mkdir()
        os.chdir("below")
        for one in world, pickle.loads(pickle.dumps(world)):
            self.assertRaisesRegex(ballpit.ArgumentError, "its 11 frames", one.save, "../t.dump")
            frames = ballpit.Trajectory("../t.dump")
            self.assertRaisesRegex(ballpit.ArgumentError, "would replace the scene", frames.add, one)
            frames.close()
        self.assertEqual(self.frames("t.dump"), 11)
        world.save("one.dump")
        ballpit.scene("one.dump").save("one.dump")

    def test_a_resumed_world_keeps_the_files_that_its_checkpoint_knows(self):
        self.ballpit("run", "--balls", 5, "--steps", 10, "--every", 1, "--trajectory", "t.dump", "-o", "c.ballpit")
        with ballpit.Trajectory("t.dump") as frames, self.assertWarnsRegex(ballpit.WorldWarning, "now t.kept-1.dump"):
            frames.add(ballpit.scene("c.ballpit"))
        self.assertEqual((self.frames("t.dump"), self.frames("t.kept-1.dump")), (1, 11))

    def test_saving_sets_a_killed_runs_draft_aside(self):
        self.write("t.dump.ballpit-draft", "frames")
        self.assertWarnsRegex(ballpit.WorldWarning, "now t.kept-1.dump", ballpit.scene(balls=5).save, "t.dump")
        self.assertEqual((self.folder / "t.kept-1.dump").read_text(), "frames")

    def test_walls_are_saved_or_a_warning_says_that_they_are_not(self):
        world = ballpit.scene("galton", balls=20)
        world.add_wall([(1, 1), (2, 1)], name="scene", offset=(0.5, 0))
        world.add_wall((3, 1), name="a]\nb")
        with self.assertWarnsRegex(ballpit.WorldWarning, "g.xyz .* not the scene's walls") as caught:
            world.save("g.xyz")
        self.assertEqual(caught.filename, __file__)
        world.save("g.ini")
        again = ballpit.scene("g.ini")
        self.assertEqual(again.state_hash, world.state_hash)
        self.assertEqual(list(again.walls()["name"]), [*world.walls()["name"][:-2], "scene_", "a__b"])
        for wall in world.walls()["id"]:
            np.testing.assert_array_equal(again.wall_lines(wall), world.wall_lines(wall))

    def test_the_programs_warnings_become_python_warnings(self):
        self.write("a.csv", "x,y,vx,vy,radius,mass\n5,5,1,0,1,1\n6,5,0,0,1,9\n")
        self.assertWarnsRegex(ballpit.WorldWarning, "1 pair of balls overlaps", ballpit.scene, "a.csv", box=(20, 20),
                              origin=(0, 0), boundary="walls")
        world = ballpit.scene(balls=50, mass="1+9", mode="swap")
        self.assertWarnsRegex(ballpit.WorldWarning, "should keep its energy.* ignores the masses", world.step, 200)

    def test_a_mask_that_hides_anything_is_refused(self):
        world = ballpit.World((20, 20))
        points = np.ma.array([[2.0, 2], [6, 6]], mask=False)
        ids = world.add(points)
        points[1, 0] = np.ma.masked
        for call in (lambda: world.add(points), lambda: world.add(list(points)), lambda: world.kick(points),
                     lambda: world.remove(np.ma.array(ids, mask=[0, 1])), lambda: world.add_wall(points),
                     lambda: world.update(radii=[1, np.ma.masked]), lambda: world.pick(points[1]),
                     lambda: setattr(world, "dt", np.ma.masked), lambda: ballpit.scene(gravity=points[1])):
            self.assertRaisesRegex(ballpit.ArgumentError, "masked", call)
        self.assertEqual(len(world), 2)


if __name__ == "__main__":
    unittest.main()
