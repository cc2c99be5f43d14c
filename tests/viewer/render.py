"""Tests the pictures that `ballpit render` draws with no display, and its refusals."""

import os
import unittest

import numpy
from pictures import BLUE, RED, find, load, near
from support.program import ProgramTest

os.environ.pop("DISPLAY", None)
os.environ.pop("WAYLAND_DISPLAY", None)


class Render(ProgramTest):
    def picture(self, *arguments):
        self.ballpit("render", *arguments, "--threads", 1, "-o", "out.png")
        return load(self.folder / "out.png")

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def test_classic_demo_is_fitted_with_its_sizes_colours_and_background(self):
        picture = self.picture("classic-head-on", "--steps", 10, "--size", "1000x800", "--no-hud")
        self.assertEqual(picture.shape, (800, 1000, 3))
        self.assertTrue(near(find(picture, BLUE), (100 + 2 * 60, 400, 80, 80)))
        self.assertTrue(near(find(picture, RED), (100 + 2 * 340, 400, 200, 200)))
        self.assertEqual(tuple(picture[10, 500]), (238, 238, 238))

    def test_zoom_and_centre_choose_what_is_seen(self):
        picture = self.picture("classic-head-on", "--steps", 0, "--size", "400x400", "--no-hud", "--zoom", 4,
                               "--centre", "50,190")
        self.assertTrue(near(find(picture, BLUE), (200, 160, 160, 160)))
        self.assertIsNone(find(picture, RED))

    def test_two_balls_in_a_huge_box_can_be_seen(self):
        self.assertGreater(self.picture("two-balls", "--steps", 0, "--size", "200x200", "--no-hud").max(), 150)

    def test_top_speed_fixes_the_end_of_the_map(self):
        demo = "classic-head-on", "--steps", 0, "--size", "400x400", "--no-hud", "--colour", "speed"
        dark, light = (self.picture(*demo, "--top-speed", top)[200, 50].sum() for top in (1000, 1))
        self.assertGreater(light, 2 * dark)

    def test_hud_stands_beside_the_box_and_holds_text(self):
        picture = self.picture("classic-head-on", "--steps", 0)
        self.assertGreater((picture[:, :260].min(axis=2) > 200).sum(), 1000)
        x, _, width, height = find(picture[:, 272:], BLUE)
        self.assertGreater(x, width)
        self.assertAlmostEqual(width, height, delta=1)

    def test_compared_sides_start_alike_and_part(self):
        for steps, alike in (0, True), (30, False):
            left, right = numpy.hsplit(self.picture("--compare", "--balls", 200, "--steps", steps, "--no-hud",
                                                    "--size", "600x300").astype(int), 2)
            self.assertEqual(abs(left - right).max() <= 2, alike)

    def test_grid_shows_only_when_zoomed_in(self):
        for zoom, shown in (0.25, False), (8, True):
            common = "--balls", "20k", "--steps", 1, "--size", "200x200", "--no-hud", "--zoom", zoom
            self.assertEqual((self.picture(*common) != self.picture(*common, "--grid")).any(), shown)

    def test_every_writes_numbered_frames_and_leaves_the_run_alone(self):
        scene = "--balls", 300, "--steps", 25, "--warmup", 3
        result = self.json("render", *scene, "--every", 10, "--size", "64x64", "--no-hud", "-o", "f.png")
        self.assertEqual(self.names(), [f"f-0000{frame}.png" for frame in range(4)])
        self.assertEqual(result["frames"], 4)
        self.assertEqual(result["state_hash"], self.json("run", *scene)["state_hash"])

    def test_play_draws_every_frame_of_a_trajectory(self):
        self.ballpit("run", "classic-head-on", "--steps", 40, "--every", 10, "--trajectory", "t.xyz")
        play = "render", "t.xyz", "--play", "--size", "400x400", "--no-hud"
        self.assertEqual(self.json(*play, "-o", "f%d.png")["frames"], 5)
        for frame in range(5):
            self.assertTrue(near(find(load(self.folder / f"f{frame}.png"), BLUE), (50 + 10 * frame, 200, 40, 40)))
        self.assertEqual(self.json(*play, "--every", 3, "--colour", "flow", "-o", "g.png")["frames"], 3)
        self.refused(*play, "--steps", 5, "-o", "g.png", status=2, saying="--steps")
        self.refused(*play, "--colour", "collision", "-o", "g.png", status=2, saying="when balls collided")
        self.refused("render", "gas", "--play", "-o", "g.png", status=2, saying="several frames")

    def test_large_file_is_announced_before_it_is_read(self):
        with open(self.folder / "t.dump", "wb") as file:
            file.truncate(600_000_000)  # a hole, which takes no room and is refused at its first bytes
        said = self.start("render", "t.dump", "--play", "-o", "f.png").communicate()[1]
        self.assertIn("reading t.dump, which has 0.6 GB", said.splitlines()[0])

    def test_picture_never_replaces_the_input(self):
        balls = self.write("f-00001.png", "x,y,radius\n1,1,0.5\n5,5,0.5\n")
        for output in ("-o", "f-00001.png"), ("--every", 1, "-o", "f.png"):
            result = self.start("render", "./f-00001.png", "--steps", 2, "--size", "32x32", *output)
            self.assertIn("f-00001.png", result.communicate()[1])
            self.assertNotEqual(result.returncode, 0)
            self.assertTrue(balls.read_text().startswith("x,y"))

    def test_balls_stand_out_from_the_field_behind_them(self):
        picture = self.picture("meteor", "--balls", 5000, "--steps", 0, "--top", 50, "--colour", "temperature",
                               "--zoom", 20, "--size", "200x200", "--no-hud").astype(int).sum(axis=2)
        self.assertGreater(picture.max(), 3.5 * numpy.median(picture))

    def test_name_may_say_where_the_number_goes(self):
        self.ballpit("render", "--balls", 9, "--steps", 2, "--every", 2, "--size", "64x64", "-o", "a%s%03d.png")
        self.assertEqual(self.names(), ["a%s000.png", "a%s001.png"])

    def test_bad_requests_are_refused_before_any_step(self):
        endless = "render", "--steps", "1e15"
        self.refused(*endless, status=2, saying="-o FILE.png")
        self.refused(*endless, "-o", "out.jpg", status=2, saying=".png")
        self.refused(*endless, "-o", "out.png", "--size", "99999x100", status=2, saying="size")
        self.refused(*endless, "-o", "out.png", "--size", "100.5x100", status=2, saying="whole")
        self.refused(*endless, "-o", "out.png", "--compare", "--mode", "swap", status=2, saying="--mode")
        self.refused(*endless, "-o", "nowhere/out.png", status=1, saying="nowhere/out.png")
        self.assertEqual(self.names(), [])

    def test_full_disk_is_a_failure(self):
        (self.folder / "full.png").symlink_to("/dev/full")
        self.refused("render", "--balls", 900, "--steps", 0, "-o", "full.png", status=1, saying="No space")

    def test_missing_driver_is_explained(self):
        self.refused("render", "--balls", 9, "-o", "out.png", env={"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"},
                     status=1, saying="libegl-mesa0")

    def test_view_without_a_display_points_to_run(self):
        self.refused("view", "--balls", 9, status=1, saying=["no display", "ballpit run"])


if __name__ == "__main__":
    unittest.main()
