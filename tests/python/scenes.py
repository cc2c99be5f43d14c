"""Tests that the package reads the program's scenes and files, and gives exactly the program's results."""

import os
import unittest
import warnings
from pathlib import Path

import ase.io
import ballpit
import numpy as np
from numpy.testing import assert_allclose
from support.program import SOURCE, ProgramTest


class Scenes(ProgramTest):
    def assert_same_run(self, world, *arguments):
        world.step(10)
        self.assertEqual(world.state_hash, self.json("run", *arguments, "--steps", 10)["state_hash"])

    def test_options_mean_what_they_do_when_typed(self):
        self.assert_same_run(ballpit.scene("gas", balls=1_000, packing=0.5, boundary="periodic", dt=None),
                             "--balls", "1k", "--packing", 0.5, "--boundary", "periodic")
        self.assert_same_run(ballpit.scene(balls=3e2, box=np.array([80, 60.5]), gravity=(1e-5, -1), radius="0.5:1",
                                           wall_restitution=np.float32(0.5), seed=np.uint64(2**64 - 1)),
                             "--balls", 300, "--box", "80x60.5", "--gravity", "1e-5,-1", "--radius", "0.5:1",
                             "--wall-restitution", 0.5, "--seed", 2**64 - 1)

    def test_the_built_in_scenes_are_the_programs(self):
        listing = self.ballpit("scenes").stdout
        self.assertGreater(len(ballpit.scenes()), 10)
        for name in ballpit.scenes():
            self.assertIn(name, listing)
        self.assert_same_run(ballpit.scene("pile", balls=200), "pile", "--balls", 200)

    def test_a_scene_file(self):
        path = SOURCE / "examples/two-gases.ini"
        self.assert_same_run(ballpit.scene(path, mode="swap"), path, "--mode", "swap")

    def test_the_package_and_the_program_write_and_read_the_same_files(self):
        world = ballpit.scene(balls=100)
        world.step(3)
        for extension in ".csv", ".xyz", ".dump", ".data", ".ballpit":
            ours, theirs = self.folder / f"é ours{extension}", self.folder / f"theirs{extension}"
            world.save(ours)
            self.ballpit("run", "--balls", 100, "--steps", 3, "-o", theirs)
            if extension != ".ballpit":  # a checkpoint has the balls in storage order, which may differ
                self.assertEqual(ours.read_bytes(), theirs.read_bytes())
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ballpit.WorldWarning)  # it warns that a CSV file has no box
                self.assert_same_run(ballpit.scene(ours), theirs)

    def test_a_trajectory_matches_the_programs(self):
        world = ballpit.scene(balls=50)
        with ballpit.Trajectory(self.folder / "ours.xyz") as trajectory:
            for _ in range(3):
                trajectory.add(world)
                world.step(5)
        self.ballpit("run", "--balls", 50, "--steps", 10, "--every", 5, "--trajectory", "theirs.xyz")
        self.assertEqual((self.folder / "ours.xyz").read_text(), (self.folder / "theirs.xyz").read_text())
        self.assertRaisesRegex(ballpit.ClosedError, "trajectory is closed", trajectory.add, world)
        self.assertRaisesRegex(ValueError, "extension", ballpit.Trajectory, self.folder / "frames.data")

    def test_a_killed_runs_draft_is_set_aside_with_a_warning(self):
        self.write("t.dump.ballpit-draft", "frames")
        with self.assertWarnsRegex(ballpit.WorldWarning, "left a draft of .*t.dump, which is now .*t.kept-1.dump"):
            ballpit.Trajectory(self.folder / "t.dump").close()
        self.assertEqual((self.folder / "t.kept-1.dump").read_text(), "frames")
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            ballpit.Trajectory(self.folder / "t.dump").close()

    def test_trajectories_hold_unwrapped_positions_and_still_open(self):
        options = dict(balls=20, packing=0.05, boundary="periodic", origin="-7.3,2", temperature=500)
        world = ballpit.scene(**options, unwrapped=True)
        world.step(200)
        wanted = world.unwrapped_positions()
        self.assertGreater(np.abs(wanted).max(), 2 * world.box[0])
        typed = [f"--{name}={value}" for name, value in options.items()]
        for extension in ".csv", ".dump", ".xyz":
            self.ballpit("run", *typed, "--unwrapped", "--steps", 200, "--trajectory", "frames" + extension)
        table = np.genfromtxt(self.folder / "frames.csv", delimiter=",", names=True)[-20:]
        assert_allclose(np.c_[table["xu"], table["yu"]], wanted, atol=1e-6, rtol=0)
        assert_allclose(np.c_[table["x"], table["y"]], world.positions(), atol=1e-6, rtol=0)
        assert_allclose(ase.io.read(self.folder / "frames.xyz").arrays["unwrapped"][:, :2], wanted, atol=1e-6, rtol=0)
        lines = (self.folder / "frames.dump").read_text().splitlines()
        self.assertTrue(lines[-21].endswith(" xu yu zu"))
        assert_allclose(np.loadtxt(lines[-20:])[:, -3:-1], wanted, atol=1e-6, rtol=0)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ballpit.WorldWarning)  # it warns of the columns that it ignores
            for name in "frames.csv", "frames.dump", "frames.xyz":
                again = ballpit.scene(self.folder / name, box=world.box, origin=world.origin, boundary="periodic")
                self.assertEqual(again.state_hash, world.state_hash)

    def test_what_was_assumed_of_a_file_is_a_warning(self):
        with self.assertWarnsRegex(ballpit.WorldWarning, "bare.csv"):
            self.assertEqual(len(ballpit.scene(self.write("bare.csv", "x,y\n1,1\n5,5\n"))), 2)

    def test_a_path_is_never_a_built_in_name(self):
        ballpit.scene(balls=7).save(self.folder / "gas.ballpit")
        (self.folder / "gas.ballpit").rename(self.folder / "gas")
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        self.assertEqual(len(ballpit.scene(Path("./gas"))), 7)

    def test_refusals_carry_the_librarys_message(self):
        for error, words, name, options in [
                (ballpit.ArgumentError, "gas", "gaz", {}),
                (ballpit.ArgumentError, "packing", "gas", {"pakcing": 0.5}),
                (ballpit.ArgumentError, "balls must be a whole number", "gas", {"balls": 1.5}),
                (ballpit.ArgumentError, "balls must be a whole number", "gas", {"balls": True}),
                (ballpit.ArgumentError, "MIN:MAX", "gas", {"radius": (1, 2)}),
                (ballpit.ArgumentError, r"use step\(\)", "gas", {"steps": 5}),
                (ballpit.ArgumentError, "null", "gas\0.csv", {}),
                (OSError, "missing.csv", self.folder / "missing.csv", {}),
                (ballpit.FormatError, "bad.csv", self.write("bad.csv", "x,y\n1,one\n"), {})]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                ballpit.scene(name, **options)


if __name__ == "__main__":
    unittest.main()
