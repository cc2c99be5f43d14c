"""Support for the tests of the real window. Each class of tests gets its own X server (Xvfb). Input is sent with
xdotool, and the picture is read from the server's frame buffer."""

import csv
import os
import struct
import subprocess
import tempfile
from pathlib import Path

import numpy
from pictures import find, near
from support.program import TIMEOUT, ProgramTest, parse_json, wait_until

SCREEN = 1000, 800
PANEL, POINTED, CHOSEN = (0x15, 0x19, 0x30), (0x34, 0x3b, 0x66), (0x6b, 0x58, 0xe0)
WALL = 0x3a, 0x41, 0x60  # on a light background
# With no HUD in a window of 400x400, one unit of length in the head-on demo is one pixel.
BARE_DEMO = "classic-head-on", "--paused", "--no-hud", "--size", "400x400"
# The HUD is laid out for 1152x720 points. The buttons below are in points, and hud_pixel converts them.
HUD_SIZE, HUD_SCALE = ("--size", "864x540"), 0.75
BACK, RUN, STEP, RESTART = ((x, 26) for x in (910, 976, 1042, 1108))
OPEN, SAVE, UNDO, REDO, COMPARE, RESET = ((x, 60) for x in (316, 382, 448, 514, 586, 1042))


def hud_pixel(point):
    return tuple(round(value * HUD_SCALE) for value in point)


class WindowTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="ballpit-screen-")
        cls.addClassCleanup(scratch.cleanup)
        cls.frame_buffer = Path(scratch.name) / "Xvfb_screen0"
        server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir",
                                   scratch.name, "-screen", "0", "{}x{}x24".format(*SCREEN)],
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        cls.addClassCleanup(server.__exit__, None, None, None)
        cls.addClassCleanup(server.terminate)
        os.environ["DISPLAY"] = f":{int(server.stdout.readline())}"

    def xdotool(self, *arguments, check=True):
        return subprocess.run(["xdotool", *map(str, arguments)], check=check, capture_output=True, text=True,
                              timeout=TIMEOUT).stdout.strip()

    def find_window(self):
        self.assertIsNone(self.program.poll(), "the program has ended")
        return self.xdotool("search", "--name", "^ballpit: ", check=False)

    def open(self, *arguments, ending=("--json", "-o", "end.csv")):
        """Starts the viewer. With no window manager, its window is at the screen's corner, and has the keyboard
        focus while the pointer is in it."""
        wait_until(lambda: not self.xdotool("search", "--name", "^ballpit", check=False), "the last window to go")
        self.xdotool("mousemove", 3, 3)
        self.program = self.start("view", *arguments, "--threads", 1, *ending)
        self.window = wait_until(self.find_window, "the window")

    def await_title(self, words, present=True):
        wait_until(lambda: (words in self.xdotool("getwindowname", self.window)) == present,
                   f"'{words}' {'in' if present else 'to leave'} the title")

    def screen(self):
        dump = self.frame_buffer.read_bytes()
        header_size, colours = struct.unpack(">I72xI", dump[:80])
        pixels = numpy.frombuffer(dump, numpy.uint8, offset=header_size + 12 * colours)
        return pixels.reshape(SCREEN[1], SCREEN[0], 4)[:, :, 2::-1]

    def await_ball(self, colour, x, y, diameter):
        wait_until(lambda: near(find(self.screen(), colour), (x, y, diameter, diameter)), f"a ball at {x}, {y}")

    def await_change(self, *commands):
        before = self.screen()
        self.xdotool(*commands)
        wait_until(lambda: (self.screen() != before).any(), f"a change after {commands}")

    def drag(self, start, end, button=1):
        self.xdotool("mousemove", *start, "mousedown", button, "mousemove", *end, "mouseup", button)

    def press(self, *points):
        """Clicks the HUD of a window of HUD_SIZE."""
        for point in points:
            self.xdotool("mousemove", *hud_pixel(point), "click", 1)

    def colour_at(self, point):
        x, y = hud_pixel(point)
        return tuple(self.screen()[y, x])

    def open_menu(self, button, inside):
        """Clicks a button, and waits for its menu to cover the point `inside`, which must have another colour."""
        wait_until(lambda: self.colour_at(inside) != PANEL, "the last menu to close")
        self.press(button)
        wait_until(lambda: self.colour_at(inside) == PANEL, "a menu")

    def choose_colour(self, line):
        """Chooses a line of the legend's menu, and waits for the legend to change."""
        entry, legend = (220, 382 + 24 * line), (200, 683)
        self.press((100, 660))
        self.xdotool("mousemove", *hud_pixel(entry))
        wait_until(lambda: self.colour_at(entry) == POINTED, "the menu of colours")
        before = self.colour_at(legend)
        self.press(entry)
        wait_until(lambda: self.colour_at(legend) != before, "another legend")

    def ending(self):
        """Waits for the program to end, and returns its JSON and its balls."""
        stdout, stderr = self.program.communicate(timeout=TIMEOUT)
        self.assertEqual(self.program.returncode, 0, stderr)
        with open(self.folder / "end.csv", newline="") as file:
            balls = [{name: float(row[name]) for name in ("x", "y", "vx", "vy", "radius", "mass")}
                     for row in csv.DictReader(file)]
        return parse_json(stdout), balls

    def quit(self):
        self.xdotool("key", "q")
        return self.ending()
