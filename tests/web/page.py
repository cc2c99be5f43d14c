"""Tests the viewer in a browser. Each test ends by checking that the console has no error."""

import os
import re
import subprocess
import unittest

import numpy
from browser import PAGE, Browser
from support.program import TIMEOUT, PROGRAM, ProgramTest, parse_json, wait_until
from viewer.pictures import BLUE, RED, find, load, near

# With no HUD in a page of 400x400, one unit of length in the head-on demo is one CSS pixel.
BARE_DEMO = "scene=classic-head-on&paused&no-hud", 400, 400
# In a page of 576x360 the HUD is at half its size.
WITH_HUD = 576, 360
OPEN, SAVE, RUN = (158, 30), (191, 30), (488, 13)


def arguments_of(query):
    """Returns the command-line arguments that a URL's query stands for."""
    return [pair.removeprefix("scene=") if pair.startswith("scene=") else f"--{pair}" for pair in query.split("&")]


class PageTest(ProgramTest):
    flags = ()

    @classmethod
    def setUpClass(cls):
        cls.page = Browser(*cls.flags)
        cls.addClassCleanup(cls.page.close)

    def setUp(self):
        super().setUp()
        self.page.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(self.folder))

    def tearDown(self):
        self.assertEqual(self.page.complaints(), [])

    def open(self, *arguments, showing="ballpit: "):
        self.page.open(*arguments)
        self.page.await_title(showing)

    def await_ball(self, colour, x, y, diameter):
        wait_until(lambda: near(find(self.page.picture(), colour), (x, y, diameter, diameter)), f"a ball at {x}, {y}")

    def downloaded(self, name):
        wait_until((self.folder / name).exists, f"the download of {name}")
        return self.folder / name

    def balls_in(self, name):
        self.ballpit("run", self.downloaded(name), "--steps", 0, "-o", "balls.csv")
        return numpy.genfromtxt(self.folder / "balls.csv", delimiter=",", names=True, usecols=("x", "y", "vx", "vy"))

    def hash_of(self, *arguments):
        return self.json("run", *arguments)["state_hash"]


class Sameness(PageTest):
    def test_page_is_one_file_of_a_few_megabytes(self):
        self.open(*BARE_DEMO)
        self.assertEqual(self.page.evaluate("performance.getEntriesByType('resource').length"), 0)
        self.assertLess(os.path.getsize(PAGE), 5e6)

    def test_steps_log_what_the_program_prints_and_stay_on_show(self):
        query = "balls=700&radius=1+2&mode=swap&gravity=0,-0.1&restitution=0.9&steps=120&pace=1024"
        self.open(query, *WITH_HUD, showing="700 balls, swap, paused at step 120")
        view = subprocess.run(["xvfb-run", "--auto-servernum", PROGRAM, "view", *arguments_of(query), "--json"],
                              check=True, capture_output=True, text=True, timeout=TIMEOUT)
        self.assertEqual(self.page.state(), parse_json(view.stdout))
        self.page.keys(".")
        self.page.await_title("paused at step 121")

    def test_every_scene_gives_the_hash_of_the_program(self):
        scenes = re.findall(r"^  ([a-z-]+)  ", self.ballpit("scenes").stdout, re.MULTILINE)
        self.assertGreater(len(scenes), 30)
        for scene in scenes:
            with self.subTest(scene):
                query = f"scene={scene}&steps=4"
                query += "&balls=5k" if scene in ("meteor", "clustering", "shear") else ""
                query += "&balls=50" if scene == "squash" else ""  # or it would wait for the pointer
                self.page.open(f"{query}&pace=1024&no-hud", 64, 64)
                self.assertEqual(self.page.state()["state_hash"], self.hash_of(*arguments_of(query)))

    def test_pictures_are_those_of_the_program(self):
        colours = "own speed mass collision density temperature flow vorticity".split()
        queries = [f"balls=20k&mass=1:3&colour={colour}" for colour in colours]
        queries += ["scene=galton", "scene=power-law&zoom=8", "scene=classic-swap", "balls=200&compare"]
        for query in queries:
            with self.subTest(query):
                query += "&no-hud&steps=0"
                self.ballpit("render", *arguments_of(query), "--size", "240x160", "-o", "native.png")
                self.open(query, 240, 160, showing="paused at step 0")
                native = load(self.folder / "native.png").astype(int)
                # Two drivers round the soft edges of shapes in their own ways, and may disagree on a last faint pixel.
                wait_until(lambda: (abs(self.page.picture() - native) > 8).mean() < 0.001, f"the picture of {query}")


class Playing(PageTest):
    def test_canvas_fills_the_window_and_is_sharp_on_a_dense_screen(self):
        self.open(*BARE_DEMO)
        self.await_ball(BLUE, 50, 200, 40)
        self.page.resize(450, 300, density=2)
        self.await_ball(BLUE, 225, 300, 60)
        self.assertEqual(self.page.evaluate("[page.canvas.width, page.canvas.height]"), [900, 600])
        self.page.keys("3")
        self.page.drag((225, 75))
        self.page.keys("s", control=True)
        spawned = self.balls_in("classic-head-on-0001.ballpit")[2]
        self.assertTrue(near((spawned["x"], spawned["y"]), (200, 300), 0.01), spawned)

    def test_wheel_zooms_about_the_pointer_and_a_drag_pans(self):
        self.open(*BARE_DEMO)
        self.page.drag((200, 100), (260, 130))
        self.await_ball(BLUE, 110, 230, 40)
        self.page.mouse("mouseWheel", (90, 250), deltaX=0, deltaY=-300)
        self.await_ball(BLUE, 90 + 20 * 1.2 ** 3, 250 - 20 * 1.2 ** 3, 40 * 1.2 ** 3)

    def test_a_drag_of_the_mouse_or_of_a_finger_stirs_the_balls(self):
        stroke = [(x, 200) for x in range(100, 301, 25)]
        drags = {"mouse": lambda: self.page.drag(*stroke), "finger": lambda: self.page.touch(*([at] for at in stroke))}
        for name, drag in drags.items():
            with self.subTest(name):
                self.open("balls=1000&temperature=0&box=200x200&paused&no-hud", 400, 400)
                self.page.keys("4")
                drag()
                self.page.keys("s", control=True)
                balls = self.balls_in("gas-0001.ballpit")
                os.remove(self.folder / "gas-0001.ballpit")
                moving = balls[balls["vx"] != 0]
                self.assertGreater(len(moving), 10)
                self.assertTrue((moving["vx"] > 0).all() and (abs(moving["y"] - 100) < 20).all())

    def test_two_fingers_zoom_and_pan_and_use_no_tool(self):
        self.open(*BARE_DEMO)
        self.page.keys("3")
        self.page.touch([(20, 220), (60, 220)], [(30, 220), (90, 220)], [(60, 240), (140, 240)])
        self.await_ball(BLUE, 100 + 2 * 10, 240 - 2 * 20, 2 * 40)
        self.page.keys(".")
        self.page.await_title("2 balls, elastic, paused at step 1")

    def test_a_tap_presses_a_button(self):
        self.open("scene=classic-head-on", *WITH_HUD)
        self.page.touch([RUN])
        self.page.await_title("paused at step")

    def test_keys_work_on_any_layout_and_none_quits(self):
        self.open(*BARE_DEMO)
        self.page.keys("Escape", "q", ("ь", "KeyM"), ("ю", "Period"))
        self.page.await_title("swap, paused at step 1")
        self.page.keys("v")
        self.page.await_title("elastic and swap")
        self.page.keys("z", control=True)
        self.page.await_title("balls, swap")

    def test_window_answers_in_the_middle_of_a_step_that_would_take_hours(self):
        self.open("balls=20k&substeps=100000000&no-hud", 200, 200)
        before = self.page.picture()
        self.page.drag((50, 50), (90, 90))
        wait_until(lambda: (self.page.picture() != before).any(), "the picture to pan")
        self.page.keys(" ")
        self.page.await_title("paused at step 0")


class Files(PageTest):
    def test_save_downloads_a_checkpoint_that_the_program_resumes(self):
        self.open("scene=galton&steps=20&pace=1024", *WITH_HUD, showing="paused at step 20")
        self.page.drag(SAVE)
        self.assertEqual(self.hash_of(self.downloaded("galton-0001.ballpit"), "--steps", 10),
                         self.hash_of("galton", "--steps", 30))

    def test_a_dropped_checkpoint_opens_and_goes_on_as_in_the_program(self):
        self.ballpit("run", "piston", "--balls", 300, "--steps", 20, "-o", "<b>größe.ballpit")
        self.open("paused&balls=10", *WITH_HUD)
        self.page.drop(self.folder / "<b>größe.ballpit")
        self.page.await_title("<b>größe.ballpit, 300 balls")
        self.page.keys(".", ".")
        self.page.await_title("paused at step 22")
        self.page.keys("s", control=True)
        saved = wait_until(lambda: [*self.folder.glob("*größe-0001.ballpit")], "the download")[0]
        self.assertEqual(self.hash_of(saved, "--steps", 0), self.hash_of("piston", "--balls", 300, "--steps", 22))

    def test_open_asks_the_browser_for_a_file_and_a_bad_one_loses_nothing(self):
        self.ballpit("run", "--balls", 77, "--steps", 1, "-o", "good.ballpit")
        self.open("paused&balls=10", *WITH_HUD)
        self.page.evaluate("input.chooser.onclick = (event) => (event.preventDefault(), window.asked = true)")
        self.page.drag(OPEN)
        wait_until(lambda: self.page.evaluate("window.asked"), "the dialog")
        self.page.choose(self.folder / "good.ballpit")
        self.page.await_title("77 balls")
        self.page.drop(self.write("cut.ballpit", (self.folder / "good.ballpit").read_bytes()[:-100]))
        wait_until(lambda: self.page.evaluate("FS.analyzePath('cut.ballpit').exists"), "the drop")
        self.page.keys(".")
        self.page.await_title("good.ballpit, 77 balls, elastic, paused at step 2")

    def test_p_downloads_the_picture(self):
        self.open(*BARE_DEMO)
        self.page.keys("p")
        self.assertTrue(near(find(load(self.downloaded("ballpit-0001.png")), RED), (350, 200, 100, 100)))

    def test_unsaved_work_holds_the_page_open(self):
        may_leave = "dispatchEvent(new Event('beforeunload', {cancelable: true}))"
        self.open(*BARE_DEMO)
        self.assertTrue(self.page.evaluate(may_leave))
        self.page.keys("6")
        self.page.drag((200, 100), (260, 130))
        self.page.await_title("unsaved")
        self.assertFalse(self.page.evaluate(may_leave))
        self.page.keys("s", control=True)
        wait_until(lambda: self.page.evaluate(may_leave), "the work to be saved")


class Messages(PageTest):
    def test_a_bad_address_gets_a_message_in_which_it_stays_text(self):
        markup = "<img src=x onerror=document.title=1>"
        for query, words in {"ballz=3": "did you mean 'balls'?", "scene=./galtn": "galton", "mode=soft": "elastic",
                             "balls=-1": "not '-1'", "compare&mode=swap": "mode", "output=a.csv": "does not take",
                             "size=9x9": "does not take", "balls=2G": "16000000", "balls=4294967396": "16000000",
                             f"scene={markup}": markup, f"{markup[:4]}=1": "<img", "scene=%FF%00": "scene"}.items():
            with self.subTest(query):
                self.page.open(query, 400, 300)
                self.assertIn(words, self.page.failure())
                self.assertEqual(self.page.evaluate("[document.images.length, document.title]"), [0, "ballpit"])

    def test_losing_webgl_gets_a_message_and_downloads_unsaved_work(self):
        self.open(*BARE_DEMO)
        self.page.keys("3")
        self.page.drag((200, 100))
        self.page.await_title("unsaved")
        self.page.evaluate("page.canvas.getContext('webgl2').getExtension('WEBGL_lose_context').loseContext()")
        self.assertIn("Reload", self.page.failure())
        self.assertEqual(len(self.balls_in("unsaved-0001.ballpit")), 3)
        self.assertEqual([text for text in self.page.complaints() if "CONTEXT_LOST" not in text], [])

    def test_a_step_that_fails_pauses_the_run_and_logs_no_state(self):
        self.page.open("balls=100&temperature=1e24&steps=5", 400, 300)
        self.page.await_title("paused at step 0")
        self.assertIsNone(self.page.evaluate("logged[0]"))


class WithoutWebGL(PageTest):
    flags = ("--disable-webgl2",)

    def test_the_page_says_what_it_needs(self):
        self.page.open("", 400, 300)
        self.assertIn("WebGL 2", self.page.failure())


if __name__ == "__main__":
    unittest.main()
