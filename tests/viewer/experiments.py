"""Tests setting up, saving and repeating an experiment in the real window, and playing a trajectory there."""

import signal
import subprocess
import unittest

from dropping import drop
from pictures import BLUE, RED, find, near
from screen import (BACK, BARE_DEMO, CHOSEN, COMPARE, HUD_SIZE, OPEN, PANEL, REDO, RESET, RESTART, SAVE, UNDO, WALL,
                    WindowTest, hud_pixel)
from support.program import TIMEOUT, parse_json, wait_until

DEMO = "classic-head-on", "--paused", *HUD_SIZE
# In the window of that demo, in points: its box, which is 510 wide, and the boxes of the inspector's card.
BOX_LEFT, BOX_TOP, BOX_SCALE = 457, 96, 510 / 400
FIRST_COLUMN, LAST_COLUMN, ROWS = 1008, 1080, [158 + 25 * row for row in range(5)]
FIRST_REGION = 0x7e, 0xe2, 0xa8


def in_box(x, y):
    return BOX_LEFT + BOX_SCALE * x, BOX_TOP + BOX_SCALE * (400 - y)


class Experiments(WindowTest):
    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def close(self):
        """Quits, and returns the program's stdout and stderr."""
        self.xdotool("key", "q")
        stdout, stderr = self.program.communicate(timeout=TIMEOUT)
        self.assertEqual(self.program.returncode, 0, stderr)
        return stdout, stderr

    def await_wall(self, present=True):
        wait_until(lambda: bool(find(self.screen()[:400, :400], WALL)) == present, "a wall to come or go")

    def draw_wall(self):
        self.xdotool("key", "6")
        self.drag((150, 100), (150, 300))
        self.xdotool("key", "1")
        self.await_title("unsaved")

    def obstacles(self, scene):
        """Converts a scene to a scene file, and returns that file's sections for obstacles."""
        self.ballpit("run", scene, "--steps", 0, "-o", "walls.ini")
        return [section for section in (self.folder / "walls.ini").read_text().split("\n[") if "thickness" in section]

    def inspect(self, point):
        self.press(point)
        wait_until(lambda: self.colour_at((890, 130)) == PANEL, "the inspector's card")

    def enter(self, *texts):
        for text in texts:
            self.xdotool("type", "--delay", 1, "--", text)
            self.xdotool("key", "Return")

    # ---- Keeping and repeating

    def test_restart_keeps_the_wall_and_the_settings_and_reset_does_not(self):
        self.open(*BARE_DEMO)
        self.draw_wall()
        self.xdotool("key", "m", "period", "period")
        self.await_title("swap, paused at step 2")
        self.xdotool("key", "r")
        self.await_title("swap, paused at step 0")
        self.await_wall()
        self.xdotool("key", "x")
        self.await_title("elastic")
        self.await_wall(False)
        self.xdotool("key", "ctrl+z", "ctrl+z")
        self.await_title("swap, paused at step 2")
        self.xdotool("key", "comma")
        self.await_title("step 1")
        self.xdotool("key", "ctrl+z", "ctrl+z")
        self.await_title("unsaved", False)
        self.await_wall(False)
        self.xdotool("key", "ctrl+shift+z")
        self.await_wall()

    def test_buttons_do_as_the_keys_do(self):
        self.open(*DEMO)
        self.xdotool("key", "period", "period")
        self.await_title("step 2")
        for button, title in ((BACK, "step 1"), (RESTART, "step 0"), (UNDO, "step 1"), (REDO, "step 0"),
                              (COMPARE, "elastic and swap"), (UNDO, "elastic, ")):
            self.press(button)
            self.await_title(title)
        self.xdotool("key", "m")
        self.await_title("swap")
        self.press(RESET)
        self.await_title("elastic")
        self.press(SAVE)
        self.xdotool("key", "Return")
        wait_until((self.folder / "classic-head-on-0001.ballpit").exists, "the checkpoint")
        self.press(OPEN)
        wait_until(lambda: self.colour_at((758, 537)) == CHOSEN, "the dialog")
        self.press((500, 275), (500, 275))  # the line after "../"
        self.await_title("classic-head-on-0001.ballpit")

    def test_checkpoint_opens_with_its_walls_pace_and_colour(self):
        def look():
            """Returns the pixels of the pace's slider and of the legend."""
            left, top, bottom = hud_pixel((260, 266, 286))
            return self.screen()[top:bottom, :left].tobytes() + self.screen()[480:540, :left].tobytes()
        self.open(*DEMO, "--pace", 8, "--colour", "mass")
        self.xdotool("key", "6")
        self.drag((500, 200), (500, 300))
        self.await_title("unsaved")
        saved = look()
        self.write("my 1.ballpit", "someone's")
        self.xdotool("key", "ctrl+s")
        self.enter("my 1")
        self.xdotool("key", "Escape", "period")
        self.await_title("step 1")
        self.assertEqual((self.folder / "my 1.ballpit").read_text(), "someone's")
        self.xdotool("key", "ctrl+s")
        self.enter("my 1", "")
        self.await_title("unsaved", False)
        self.close()
        self.assertEqual(self.names(), ["end.csv", "my 1.ballpit"])
        self.assertEqual(len(self.obstacles("my 1.ballpit")), 1)

        self.open("my 1.ballpit", "--paused", *HUD_SIZE)
        wait_until(lambda: look() == saved, "the pace and the colour")
        self.close()
        self.open("--balls", 30, "--paused", "--colour", "flow", *HUD_SIZE)
        drop(int(self.window), self.folder / "my 1.ballpit")
        self.await_title("2 balls")
        wait_until(lambda: look() == saved, "the pace and the colour")

    def test_drawing_outlives_escape_another_scene_and_a_signal(self):
        self.ballpit("run", "--balls", 7, "--steps", 0, "-o", "seven.csv")
        self.open(*BARE_DEMO, ending=())
        self.draw_wall()
        self.xdotool("key", "Escape", "Escape", "ctrl+o")
        self.enter("seven.cvs")
        self.xdotool("key", "BackSpace", "BackSpace", "BackSpace", "Tab", "Return")
        self.await_title("seven.csv, 7 balls")
        self.draw_wall()
        self.program.send_signal(signal.SIGTERM)
        self.assertIn("unsaved-0002.ballpit", self.program.communicate(timeout=TIMEOUT)[1])
        for name, balls in ("unsaved-0001.ballpit", 2), ("unsaved-0002.ballpit", 7):
            self.assertEqual((len(self.obstacles(name)), self.json("run", name, "--steps", 0)["balls"]), (1, balls))

    def test_another_scene_does_not_replace_the_input(self):
        self.ballpit("run", "--balls", 7, "--steps", 0, "-o", "a.ballpit")
        before = (self.folder / "a.ballpit").read_bytes()
        self.open("a.ballpit", "--paused", *HUD_SIZE, ending=("-o", "a.ballpit"))
        self.open_menu((200, 36), (400, 60))
        self.press((70, 150))
        self.await_title("billiards")
        self.assertIn("a.ballpit is left as it was", self.close()[1])
        self.assertEqual((self.folder / "a.ballpit").read_bytes(), before)

    def test_output_does_not_replace_a_trajectory_that_was_opened_later(self):
        self.ballpit("run", "--balls", 7, "--steps", 3, "--every", 1, "--trajectory", "t.dump")
        before = (self.folder / "t.dump").read_bytes()
        self.open(*BARE_DEMO, ending=("-o", "t.dump"))
        drop(int(self.window), self.folder / "t.dump")
        self.await_title("paused at frame 1 of 4")
        self.assertIn("t.dump is left as it was", self.close()[1])
        self.assertEqual((self.folder / "t.dump").read_bytes(), before)

    def test_output_does_not_replace_a_file_that_was_opened_and_left(self):
        for name, balls in ("a.ballpit", 7), ("b.ballpit", 9):
            self.ballpit("run", "--balls", balls, "--steps", 0, "-o", name)
        self.open(*BARE_DEMO, ending=("-o", "a.ballpit"))
        for name in "a.ballpit", "b.ballpit":
            drop(int(self.window), self.folder / name)
            self.await_title(name)
        self.assertIn("a.ballpit is left as it was", self.close()[1])
        self.assertEqual(self.json("run", "a.ballpit", "--steps", 0)["balls"], 7)

    def test_output_replaces_a_saved_drawing_only_by_its_own_later_state(self):
        for name, key, title, kept in ("on.ballpit", "period", "step 1", False), ("reset.ballpit", "x", "step 0", True):
            self.open(*BARE_DEMO, ending=("-o", name))
            self.draw_wall()
            self.xdotool("key", "ctrl+s")
            self.enter(name)
            self.await_title("unsaved", False)
            self.xdotool("key", key)
            self.await_title(title)
            self.assertEqual("is left as it was" in self.close()[1], kept)
            self.assertEqual(len(self.obstacles(name)), 1)

    def test_failed_step_pauses_and_keeps_the_work(self):
        self.open(*DEMO, "--separation", "rewind", "--substeps", "auto")
        self.inspect(in_box(50, 200))
        self.press((FIRST_COLUMN, ROWS[1]))
        self.enter("1e14")
        self.await_title("unsaved")
        self.await_change("key", "space")
        wait_until(lambda: find(self.screen()[400:465, 210:860], (255, 194, 77)), "the message")
        self.await_title("paused at step 0")
        self.xdotool("key", "ctrl+z", "period")
        self.await_title("step 1")
        self.assertEqual(self.quit()[1][0]["vx"], 1)

    # ---- Setting up and measuring

    def test_experiment_built_from_nothing_is_saved_as_a_scene(self):
        self.open("empty", "--box", "400x400", *HUD_SIZE, ending=("--json", "-o", "mine.ini"))
        self.xdotool("key", "3")
        self.press(in_box(100, 200), in_box(200, 200))
        self.xdotool("key", "6", "keydown", "shift", "mousemove", *hud_pixel(in_box(300, 100)), "mousedown", 1)
        for place in (250, 150), (350, 250), (303, 300):
            self.await_change("mousemove", *hud_pixel(in_box(*place)))
        self.xdotool("mouseup", 1, "keyup", "shift", "key", "1")
        self.inspect(in_box(300, 120))
        for row, text in (0, "-0,5"), (3, "0.25"), (4, "3"):
            self.press((LAST_COLUMN, ROWS[row]))
            self.enter(text)
        self.xdotool("key", "period")
        self.await_title("2 balls, elastic, paused at step 1")
        self.assertEqual(parse_json(self.close()[0])["balls"], 2)
        self.assertFalse([name for name in self.names() if "unsaved" in name])
        wall, = self.obstacles("mine.ini")
        for line in r"velocity = 0[, ]+-0.5", "restitution = 0.25", "temperature = 3":
            self.assertRegex(wall, line)
        self.assertRegex(wall, r"line = (\S+?),\S+ +\1,\S+\nthickness")  # one upright line

    def test_ball_is_edited_by_its_card_and_its_arrow(self):
        self.open(*DEMO)
        self.inspect(in_box(50, 200))
        self.press((LAST_COLUMN, ROWS[2]))
        self.xdotool("type", "30\t7\n")
        self.press((LAST_COLUMN, ROWS[3]))
        self.enter("heavy")
        wait_until(lambda: near((find(self.screen()[:, 300:600], BLUE) or (0,) * 4)[2:], [60 * 0.75 * BOX_SCALE]),
                   "the ball to grow")
        x, y = in_box(50, 200)
        ring = 30 * BOX_SCALE + 4
        self.drag(hud_pixel((x + ring + 60, y)), hud_pixel((x, y - ring - 120)))
        blue = self.quit()[1][0]
        self.assertEqual((blue["x"], blue["radius"], blue["mass"]), (50, 30, 7))
        self.assertTrue(near((blue["vx"], blue["vy"]), (0, 2), 0.03), blue)

    def test_region_is_dragged_out_and_removed_and_changes_no_run(self):
        def outline():
            return find(self.screen()[62:460, 204:], FIRST_REGION)
        scene = "--balls", 500, "--radius", "0.5:1", "--steps", 60
        self.open(*scene, "--paused", *HUD_SIZE)
        self.xdotool("key", "8")
        self.drag((380, 100), (680, 400))
        wait_until(lambda: near((outline() or (0,) * 4)[2:], (301, 301), 2), "the region")
        self.xdotool("key", *["period"] * 9, "comma")
        self.await_title("step 8")
        self.xdotool("mousemove", 380 + 113, 100 + 16, "click", 1)
        wait_until(lambda: not outline(), "the region to go")
        self.drag((380, 100), (500, 400))
        self.xdotool("key", "space")
        self.assertEqual(self.ending()[0]["state_hash"], self.json("run", *scene)["state_hash"])

    def test_knob_that_is_only_clicked_changes_nothing(self):
        self.open("--balls", 300, "--paused", *HUD_SIZE)
        self.xdotool("key", "--delay", 1, *["u"] * 12, "period")  # far beyond the slider's usual end
        self.await_title("step 1")
        self.press((195, 250))
        self.assertAlmostEqual(sum(ball["vx"] ** 2 + ball["vy"] ** 2 for ball in self.quit()[1]) / 2 / 299, 1.5 ** 12,
                               places=2)

    def test_control_that_cannot_work_is_grey_and_one_that_can_explains_itself(self):
        self.open(*DEMO)
        wait_until(lambda: self.colour_at((292, 26)) == CHOSEN, "the toolbar")
        self.assertLess(sum(map(int, self.colour_at((192, 74)))), sum(map(int, self.colour_at((144, 28)))))
        self.press((220, 82))  # the number of balls, which this scene fixes
        self.xdotool("key", "period")
        self.await_title("step 1")
        self.assertNotEqual(self.colour_at((300, 215)), PANEL)
        self.xdotool("mousemove", *hud_pixel((220, 172)))
        wait_until(lambda: self.colour_at((300, 193)) == PANEL, "the tip on separation")

    def test_letter_keys_work_on_a_russian_layout(self):
        subprocess.run(["setxkbmap", "ru"], check=True)
        self.addCleanup(subprocess.run, ["setxkbmap", "us"], check=True)
        self.open(*BARE_DEMO)
        self.xdotool("key", 58, 60)  # X's codes for the keys that have M and the full stop on a US keyboard
        self.await_title("swap, paused at step 1")
        self.xdotool("keydown", 37, "key", 52, "keyup", 37)  # Ctrl and Z
        self.await_title("elastic, paused at step 0")
        self.xdotool("keydown", 37, "key", 39, "keyup", 37, "key", 46, 41, 41, "BackSpace", "Return")  # Ctrl and S
        wait_until((self.folder / "да.ballpit").exists, "a file with a Russian name")

    def test_hud_grows_with_a_large_window(self):
        self.open("classic-head-on", "--paused", "--size", "2560x1440")
        _, _, width, _ = wait_until(lambda: find(self.screen()[:70, 460:], CHOSEN), "the chosen tool")
        self.assertGreater(width, 1.5 * 56)

    # ---- Playing

    def test_trajectory_is_played_scrubbed_and_simulated_from(self):
        def await_frame(number):
            self.await_title(f"paused at frame {number} of 11")
            x, y = hud_pixel(in_box(50 + 10 * (number - 1), 200))
            wait_until(lambda: near(find(self.screen()[:460, 300:], BLUE), (x - 300, y)), f"frame {number}")
        self.ballpit("run", "classic-head-on", "--steps", 100, "--every", 10, "--trajectory", "t.xyz")
        before = (self.folder / "t.xyz").read_bytes()
        self.open("t.xyz", "--colour", "collision", *HUD_SIZE, ending=())  # falls back to the balls' own
        await_frame(1)
        self.xdotool("key", *["c"] * (5 + 7))  # past the four fields to those, and once round all the seven that work
        self.xdotool("key", "period", "period", "period", "comma", "m", "7")
        await_frame(3)
        self.xdotool("key", "space")
        await_frame(11)
        self.press((744, 60))
        await_frame(6)
        self.xdotool("key", "ctrl+s")
        self.enter("t.xyz", "")
        self.xdotool("key", "ctrl+s")
        self.enter("six.csv")
        self.press((1010, 60))
        self.await_title("recorded", False)
        self.xdotool("key", "space", "r")
        self.await_title("elastic, paused at step 0")
        x, y = hud_pixel(in_box(300, 200))
        wait_until(lambda: near(find(self.screen()[:460, 300:], RED), (x - 300, y)), "the sixth frame's balls")
        self.xdotool("key", "x")
        await_frame(1)
        self.close()
        self.assertEqual((self.folder / "t.xyz").read_bytes(), before)
        self.assertEqual(self.json("run", "six.csv", "--steps", 0)["balls"], 2)

    def test_options_of_a_run_start_from_one_frame_as_before(self):
        self.ballpit("run", "classic-head-on", "--steps", 100, "--every", 10, "--trajectory", "t.dump")
        self.open("t.dump", "--paused", "--size", "200x200")
        self.assertEqual(self.quit()[1][0]["x"], 150)


if __name__ == "__main__":
    unittest.main()
