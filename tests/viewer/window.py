"""Tests the camera, the keys, the tools and the HUD's widgets in the real window."""

import math
import signal
import subprocess
import unittest

import numpy
from pictures import BLUE, RED, find, load, near
from screen import BARE_DEMO, CHOSEN, HUD_SIZE, RUN, STEP, WALL, WindowTest, hud_pixel
from support.program import wait_until


class Window(WindowTest):
    def test_wheel_zooms_about_the_pointer_and_drags_pan(self):
        self.open(*BARE_DEMO)
        self.await_ball(BLUE, 50, 200, 40)
        self.xdotool("mousemove", 30, 220, "click", "--repeat", 3, "--delay", 1, 4)
        zoom = 1.2 ** 3
        x, y = 30 + 20 * zoom, 220 - 20 * zoom
        self.await_ball(BLUE, x, y, 40 * zoom)
        self.drag((200, 100), (260, 130))
        self.await_ball(BLUE, x + 60, y + 30, 40 * zoom)
        self.drag((200, 100), (210, 50), button=3)
        self.await_ball(BLUE, x + 70, y - 20, 40 * zoom)
        self.xdotool("key", "a")  # the balls span 30 to 400
        zoom = 400 / 370
        self.await_ball(RED, 200 + 135 * zoom, 200, 100 * zoom)
        self.xdotool("key", "o")
        self.await_ball(RED, 200 + 135 * zoom / 1.5, 200, 100 * zoom / 1.5)
        self.xdotool("key", "f")
        self.await_ball(BLUE, 50, 200, 40)

    def test_balls_stay_round_and_clicks_stay_true_at_any_size(self):
        self.open(*BARE_DEMO)
        self.xdotool("key", "F11")
        self.await_ball(BLUE, 200, 400, 80)
        self.xdotool("windowfocus", self.window, "key", "F11")
        self.await_ball(BLUE, 50, 200, 40)
        self.xdotool("windowfocus", self.window, "windowsize", self.window, 900, 600)
        self.await_ball(BLUE, 225, 300, 60)
        self.xdotool("key", "3", "mousemove", 450, 150, "click", 1)
        self.await_title("3 balls")
        _, balls = self.quit()
        self.assertTrue(near((balls[2]["x"], balls[2]["y"]), (200, 300), 0.01), balls)

    def test_dense_screen_gets_more_pixels_and_a_toolbar_to_match(self):
        resource = ["xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER"]
        subprocess.run([*resource, "Xft.dpi: 192"], check=True)
        self.addCleanup(subprocess.run, [*resource, ""], check=True)
        self.open("classic-head-on", "--paused", "--size", "500x400")
        x, _, width, height = wait_until(lambda: find(self.screen()[:, 310:], RED), "the red ball")
        self.assertTrue(width > 150 and near([width], [height]))
        scale = 1000 / 1152  # the largest scale at which the HUD fits
        self.xdotool("mousemove", int(426 * scale), int(26 * scale), "click", 1)
        self.xdotool("mousemove", int(x) + 310, 200, "click", 1)
        self.await_title("3 balls")
        self.assertAlmostEqual(self.quit()[1][2]["x"], 350, delta=1)

    def test_keys_step_restart_and_change_the_rules(self):
        self.open("--balls", 300, "--paused", "--size", "640x400")
        self.xdotool("key", "period", "period", "period")
        self.await_title("elastic, paused at step 3")
        self.xdotool("key", "r")
        self.await_title("paused at step 0")
        self.xdotool("key", "m", "s", "g", "bracketleft", "bracketleft", "u", "u", "d")
        self.await_title("swap")
        result, balls = self.quit()
        self.assertEqual((result["mode"], result["separation"], result["restitution"]), ("swap", "classic", 0.9))
        self.assertLess(result["gravity"][1], 0)
        self.assertAlmostEqual(sum(ball["vx"] ** 2 + ball["vy"] ** 2 for ball in balls) / 2, 1.5 * 299, places=2)

    def test_menus_choose_the_scene_the_size_and_the_seed(self):
        self.open("--balls", 50, "--paused", *HUD_SIZE)
        self.open_menu((200, 36), (400, 60))
        self.press((220, 126))
        self.await_title("dense, 10,000 balls")
        self.open_menu((220, 82), (180, 104 + 38))
        self.press((180, 194))
        self.await_title("dense, 300 balls")
        self.press((220, 120), STEP)  # the next seed, and one step
        self.await_title("step 1")
        self.assertEqual(self.quit()[0]["state_hash"],
                         self.json("run", "dense", "--balls", 300, "--seed", 2, "--steps", 1)["state_hash"])

    def test_controls_answer_to_the_pointer(self):
        self.open("--balls", 300, "--paused", *HUD_SIZE)
        self.press((178, 146), (220, 172), (154, 198), (200, 224))
        self.drag((110, 188), (400, 188))  # the temperature, past the end of its slider
        result, balls = self.quit()
        self.assertEqual((result["mode"], result["separation"]), ("swap", "classic"))
        self.assertAlmostEqual(result["restitution"], 0.5, delta=0.02)
        self.assertLess(result["gravity"][1], 0)
        self.assertAlmostEqual(sum(ball["vx"] ** 2 + ball["vy"] ** 2 for ball in balls) / 2, 30 * 299, delta=1)

    def test_wall_is_drawn_dragged_and_erased(self):
        def await_wall(x):
            wait_until(lambda: near(find(self.screen()[:400, :400], WALL), (x, 200)), f"a wall at {x}")
        self.open(*BARE_DEMO)
        self.xdotool("key", "6", "key", "0", "0", "0", "0", "0")
        self.drag((150, 100), (150, 300))
        self.xdotool("key", "1")
        await_wall(150)
        self.xdotool("key", "2")
        self.drag((150, 150), (100, 150))
        await_wall(100)
        self.xdotool("key", "7", "mousemove", 100, 200, "click", 1, "key", "1")  # it reaches a ball too, and spares it
        wait_until(lambda: not find(self.screen()[:400, :400], WALL), "the wall to go")
        self.await_title("2 balls")
        self.xdotool("key", "7", "click", 1)
        self.await_title("1 ball,")

    def test_eraser_is_as_wide_as_the_brush_is_set(self):
        self.open("--balls", 1500, "--box", "100x100", "--paused", *HUD_SIZE)
        wait_until(lambda: self.colour_at((292, 26)) == CHOSEN, "the toolbar")
        self.press((650, 26))
        wait_until(lambda: self.colour_at((756, 29)) == CHOSEN, "the brush's slider")
        self.drag(hud_pixel((790, 29)), hud_pixel((870, 29)))
        self.press((712, 351))  # the middle of the box, which is 510 points high
        hole = min(math.hypot(ball["x"] - 50, ball["y"] - 50) for ball in self.quit()[1])
        self.assertAlmostEqual(hole, 100 * 200 / 510, delta=1.5)

    def test_holding_spawn_pours_a_stream(self):
        self.open("--balls", 10, "--box", "100x100", "--no-hud", "--size", "300x300")
        self.xdotool("key", "3", "mousemove", 150, 50, "mousedown", 1)
        wait_until(lambda: int(self.xdotool("getwindowname", self.window).split()[2].replace(",", "")) > 100,
                   "a stream")
        self.xdotool("mouseup", 1)

    def test_camera_follows_the_inspected_ball(self):
        self.open(*BARE_DEMO)
        self.xdotool("mousemove", 50, 200, "click", 1, "key", "t")
        self.await_ball(BLUE, 200, 200, 40)
        self.xdotool("key", "--delay", 1, *["period"] * 20)
        self.await_title("step 20")
        wait_until(lambda: near(find(self.screen()[:1, :400], (238, 238, 238)), [265]), "the box's edge to come to 130")

    def test_watching_never_changes_the_run(self):
        scene = "--balls", 500, "--steps", 200
        self.open(*scene, "--paused", "--size", "640x400")
        for key in "h", "Escape", "c", "c", "c", "c", "i", "b", "Left", "Tab":
            self.await_change("key", key)
        self.xdotool("mousemove", 320, 200, "click", 1, "key", "t", "l")
        self.xdotool("key", "plus", "plus", "plus", "minus", "space")
        self.assertEqual(self.ending()[0]["state_hash"], self.json("run", *scene)["state_hash"])

    def test_watching_fields_never_changes_the_run(self):
        """At the pace that it opens with, the run would take minutes: so it ends only if the pace's slider works."""
        scene = "--balls", "60k", "--steps", 40
        self.open(*scene, "--paused", "--pace", 0.001, *HUD_SIZE)
        wait_until(lambda: self.colour_at((292, 26)) == CHOSEN, "the toolbar")
        for step, line in enumerate((7, 8, 9, 10), 1):  # density, temperature, flow and vorticity
            self.choose_colour(line)
            self.press((226, 660), STEP)  # refit, and one step
            self.await_title(f"step {step}")
        self.await_change("key", "i")
        self.drag(hud_pixel((150, 276)), hud_pixel((260, 276)))
        self.press(RUN)
        self.assertEqual(self.ending()[0]["state_hash"], self.json("run", *scene)["state_hash"])

    def test_ball_is_inspected_and_moved(self):
        self.open(*BARE_DEMO)
        self.await_ball(BLUE, 50, 200, 40)
        self.await_change("mousemove", 60, 205, "click", 1)
        self.xdotool("key", "Escape", "key", "2", "mousedown", 1, "mousemove", 110, 305)
        self.await_ball(BLUE, 100, 300, 40)
        self.xdotool("mousemove", 110, 105, "mouseup", 1)
        self.await_ball(BLUE, 100, 100, 40)
        blue, red = self.quit()[1]
        self.assertTrue(near((blue["x"], blue["y"], red["x"], red["vx"]), (100, 300, 350, -1), 0.01))
        self.assertEqual((blue["vx"], blue["vy"]), (1, 0))  # it was paused, and so was moved and not thrown

    def test_ball_is_thrown_while_the_world_runs(self):
        self.open("classic-head-on", "--pace", 0.01, "--no-hud", "--size", "400x400")
        self.xdotool("key", "2", "mousemove", 50, 200, "mousedown", 1, "mousemove", 50, 100, "mouseup", 1)
        self.assertGreater(self.quit()[1][0]["vy"], 0)

    def test_push_drives_a_crowd_away(self):
        self.open("--balls", 900, "--box", "100x100", "--speeds", "rest", "--paused", "--no-hud", "--size", "400x400")
        self.xdotool("key", "5", "mousemove", 200, 200, "click", 1)
        moving = [ball for ball in self.quit()[1] if ball["vx"] or ball["vy"]]
        self.assertGreater(len(moving), 5)
        for ball in moving:
            self.assertGreater((ball["x"] - 50) * ball["vx"] + (ball["y"] - 50) * ball["vy"], 0)

    def test_moving_the_pointer_fills_the_squash_scene(self):
        self.open("squash", "--no-hud", "--size", "320x240", "--lifespan", 0)
        for count in range(1, 4):
            self.xdotool("mousemove", 50 * count, 100)
            wait_until(lambda: int(self.xdotool("getwindowname", self.window).split()[2]) >= count, "a new ball")
        self.assertLessEqual(self.quit()[0]["balls"], 4)

    def test_picture_is_what_the_window_shows(self):
        taken = self.write("ballpit-0001.png", "someone's")
        self.open(*BARE_DEMO)
        self.await_ball(BLUE, 50, 200, 40)
        shown = self.screen()[:400, :400]
        self.xdotool("key", "p")
        wait_until((self.folder / "ballpit-0002.png").exists, "the picture")
        self.assertTrue((load(self.folder / "ballpit-0002.png") == shown).all())
        self.assertEqual(taken.read_text(), "someone's")

    def test_window_answers_in_the_middle_of_a_step_that_takes_minutes(self):
        self.open("--balls", "10k", "--substeps", "100M", "--size", "400x300")
        self.await_change("key", "h")
        self.xdotool("key", "space")
        self.await_title("paused at step 0")

    def test_compared_sides_share_the_camera(self):
        self.open("classic-head-on", "--compare", "--paused", "--no-hud", "--size", "800x400")
        self.drag((600, 100), (630, 150))
        wait_until(lambda: all(near(find(side, BLUE), (80, 250, 40, 40))
                               for side in numpy.hsplit(self.screen()[:400, :800], 2)), "both sides to pan")

    def test_interrupt_closes_the_window_and_saves(self):
        self.open("--balls", 50, "--size", "200x200")
        self.program.send_signal(signal.SIGINT)
        self.assertEqual(len(self.ending()[1]), 50)


if __name__ == "__main__":
    unittest.main()
