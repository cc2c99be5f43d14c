"""Tests the videos that `ballpit render` writes through ffmpeg."""

import signal
import subprocess
import unittest

import numpy
from support.program import TIMEOUT, ProgramTest, wait_until

# At 100x100, this demo's unit of length is a quarter of a pixel. Its blue ball moves one unit in a step.
DEMO = "render", "classic-head-on", "--no-hud", "--threads", 1


class Video(ProgramTest):
    def frames(self, name, width, height):
        raw = subprocess.run(["ffmpeg", "-loglevel", "error", "-i", f"file:{self.folder / name}", "-vsync", "0", "-f",
                              "rawvideo", "-pix_fmt", "rgb24", "-"], check=True, capture_output=True).stdout
        return numpy.frombuffer(raw, numpy.uint8).reshape(-1, height, width, 3).astype(int)

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def test_each_format_holds_the_frames_at_an_odd_size(self):
        for name, width in ("a.mp4", 102), ("a.WEBM", 102), ("a.gif", 101):
            with self.subTest(name):
                result = self.json(*DEMO, "--size", "101x100", "--steps", 80, "--every", 40, "-o", name)
                frames = self.frames(name, width, 100)
                self.assertEqual((result["frames"], len(frames)), (3, 3))
                for frame, x in zip(frames, (13, 23, 33)):
                    self.assertLess(abs(frame[50, x] - (0, 0, 255)).max(), 30)
                    self.assertLess(abs(frame[10, x] - 238).max(), 6)

    def test_video_plays_at_the_pace_of_the_scene(self):
        self.assertEqual(self.json(*DEMO, "--size", "32x32", "--steps", 60, "--fps", 10, "-o", "a.mp4")["frames"], 11)

    def test_seconds_set_the_length(self):
        video = *DEMO, "--size", "32x32", "--fps", 10, "--seconds", 2, "-o", "a.gif"
        for steps, options in (19 * 6, ()), (1000, ("--steps", 1000)), (3, ("--steps", 3)), (19, ("--every", 1)):
            result = self.json(*video, *options)
            self.assertEqual((result["frames"], result["steps"]), (20, steps))
        self.refused(*video, "--steps", 9, "--every", 1, status=2, saying="--seconds")
        self.refused(*DEMO, "--seconds", 2, "-o", "a.png", status=2, saying="is a picture")

    def test_missing_encoder_is_named(self):
        self.write("ffmpeg", "#!/bin/sh\necho ' V....D mpeg4  not libx264'\n").chmod(0o755)
        self.refused(*DEMO, "-o", "a.mp4", env={"PATH": self.folder}, status=1, saying=["libx264", ".webm"])
        self.assertEqual(self.names(), ["ffmpeg"])

    def test_name_is_only_a_name(self):
        names = ["$(touch x); 'a' %d.gif", "-y.gif", "concat:a|b.gif"]
        for name in names:
            self.ballpit(*DEMO, "--size", "32x32", "--steps", 0, f"--output={name}")
        self.assertEqual(self.names(), names)

    def test_interrupt_leaves_a_whole_video(self):
        program = self.start(*DEMO, "--size", "32x32", "--steps", "1e15", "-o", "a.mp4")
        wait_until(lambda: any(path.stat().st_size > 1 for path in self.folder.glob("*draft")), "ffmpeg to write")
        program.send_signal(signal.SIGINT)
        self.assertIn("stopped after", program.communicate(timeout=TIMEOUT)[1])
        self.assertGreater(len(self.frames("a.mp4", 32, 32)), 0)

    def test_missing_or_failing_ffmpeg_is_explained_and_spares_the_old_file(self):
        old = self.write("a.mp4", "old")
        endless = *DEMO, "--steps", "1e15", "-o", "a.mp4"
        self.refused(*endless, env={"PATH": self.folder}, status=1, saying="install ffmpeg")
        self.write("ffmpeg", "#!/bin/sh\necho no such codec >&2\nexit 1\n").chmod(0o755)
        self.refused(*endless, env={"PATH": self.folder}, status=1, saying=["no such codec", "ffmpeg failed"])
        self.assertEqual((old.read_text(), self.names()), ("old", ["a.mp4", "ffmpeg"]))

    def test_rate_must_suit_the_file(self):
        self.refused(*DEMO, "--fps", 60, "-o", "a.gif", status=2, saying="at most 50")
        self.refused(*DEMO, "--fps", 60, "-o", "a.png", status=2, saying="is a picture")


if __name__ == "__main__":
    unittest.main()
