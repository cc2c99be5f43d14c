"""Tests that World.view() runs the program's viewer on a copy of the world, under a virtual X server."""

import os
import subprocess
import unittest
from unittest import mock

import ballpit
from support.program import ProgramTest


class Window(ProgramTest):
    @classmethod
    def setUpClass(cls):
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"], stdout=subprocess.PIPE,
                                  stderr=subprocess.DEVNULL, text=True)
        cls.addClassCleanup(server.__exit__, None, None, None)
        cls.addClassCleanup(server.terminate)
        os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"

    def test_the_window_goes_on_with_a_copy_of_the_world(self):
        world = ballpit.scene("galton", balls=100)
        world.step(5)
        before, end = world.state_hash, self.folder / "- an $end.ballpit"
        world.view(steps=10, output=end, size=(320, 200), no_hud=True, paused=False, device="cpu")
        self.assertEqual(world.state_hash, before)
        world.step(10)
        self.assertEqual(ballpit.scene(end).state_hash, world.state_hash)

    def test_the_programs_refusals_are_exceptions(self):
        world = ballpit.World((9, 9))
        self.assertRaisesRegex(ballpit.ArgumentError, "did you mean --colour", world.view, colur="speed")
        with mock.patch.dict(os.environ, DISPLAY="", WAYLAND_DISPLAY=""):
            self.assertRaisesRegex(ballpit.FileError, "no display", world.view)

    def test_without_the_program_the_error_says_how_to_get_it(self):
        with mock.patch("shutil.which", return_value=None):
            self.assertRaisesRegex(ballpit.FileError, "not on PATH.*scripts/run", ballpit.World((9, 9)).view)


if __name__ == "__main__":
    unittest.main()
