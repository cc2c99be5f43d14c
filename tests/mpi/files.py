"""Tests that ranks read and write the same files as one process does, and refuse a bad file with the same message."""

import unittest

from launcher import BALLPIT_MPI, RanksTest, outcome


class Checkpoints(RanksTest):
    def test_a_run_saved_by_four_ranks_resumes_on_three_and_in_one_process(self):
        # With this many balls, each of three ranks reads its records in more than one chunk.
        scene = ["--balls", "100k", "--radius", "0.8:1.2", "--restitution", 0.9, "--boundary", "periodic"]
        name = "12:00 " + "long" * 58  # MPI-IO itself would fail on the colon, and on the length
        self.on_ranks(4, "run", *scene, "--steps", 3, "--checkpoint", name, "--checkpoint-every", 2)
        self.assertEqual([path.name for path in self.folder.iterdir()], [name])
        resumed = self.assert_same_run(3, name, "--steps", 2)
        self.assertEqual(resumed["state_hash"], self.json("run", *scene, "--steps", 5)["state_hash"])

    def test_a_checkpoint_of_one_process_passes_through_ranks_with_no_balls(self):
        self.ballpit("run", "two-balls", "--steps", 100, "-o", "first.ballpit")
        self.on_ranks(3, "run", "first.ballpit", "--steps", 100, "-o", "second.ballpit")
        self.assertEqual(self.json("run", "second.ballpit", "--steps", 100)["state_hash"],
                         self.json("run", "two-balls", "--steps", 300)["state_hash"])

    def test_ranks_give_the_balls_of_a_file_the_same_random_masses_and_radii(self):
        self.ballpit("run", "--balls", 500, "--box", "90x90", "--steps", 0, "-o", "start.csv")
        self.assert_same_run(3, "start.csv", "--box", "90x90", "--mass", "1+4", "--radius", "0.5:1.3", "--steps", 5)

    def test_ranks_write_the_same_field(self):
        scene = ["--balls", 3000, "--radius", "0.8:1.2", "--mass", "area", "--boundary", "periodic", "--steps", 30]
        self.ballpit("run", *scene, "--field", "alone.csv", "--cells", "9x7")
        self.on_ranks(3, "run", *scene, "--field", "ranks.csv", "--cells", "9x7")
        self.assertEqual((self.folder / "ranks.csv").read_text(), (self.folder / "alone.csv").read_text())

    def save(self, balls):
        """Returns the bytes of a checkpoint with this many balls."""
        self.ballpit("run", "--balls", balls, "--box", "60x60", "--steps", 0, "-o", "good.ballpit")
        return (self.folder / "good.ballpit").read_bytes()

    def test_damage_in_any_slice_gets_the_usual_message(self):
        good, one = self.save(30), self.save(1)
        header, record, trailer = int.from_bytes(good[24:32], "little"), 48, 8
        # To repeat an id, the last case holds one ball's record twice, with the checksum that is right for that.
        twice_the_sum = (2 * int.from_bytes(one[-trailer:], "little") % 2**64).to_bytes(trailer, "little")
        colour_of_last = len(good) - trailer - record + 32
        damaged = {
            "cut off": good[:-20],
            "checksum": good[:colour_of_last] + b"\x55" + good[colour_of_last + 1:],
            "two balls have the id 1": self.save(2)[:header] + 2 * one[header:-trailer] + twice_the_sum,
        }
        for words, content in damaged.items():
            with self.subTest(words):
                self.write("bad.ballpit", content)
                message = self.refused("run", "bad.ballpit", status=1, saying=words).strip()
                self.assert_one_message(self.launch("-n", 2, BALLPIT_MPI, "run", "bad.ballpit"), message)


class KeptFiles(RanksTest):
    """Data that a run would overwrite is first moved to a file such as l.kept-1.csv (docs/long-runs.md)."""

    def contents(self, folder):
        return {path.name: path.read_bytes() for path in (self.folder / folder).glob("*.[cd]*")}

    def test_ranks_keep_and_refuse_what_one_process_does(self):
        for folder, run in ("alone", self.json), ("ranks", lambda *words: self.on_ranks(2, *words)):
            (self.folder / folder).mkdir()
            files = ["--log", f"{folder}/l.csv", "--trajectory", f"{folder}/t.dump", "--every", 4]
            run("run", "--balls", 300, "--steps", 6, *files, "-o", "early.ballpit")
            run("run", "early.ballpit", "--steps", 20, *files, "--append")
            run("run", "early.ballpit", "--steps", 3, *files, "--append", "--dt", 0.01)
            run("run", "early.ballpit", "--steps", 1, *files)
        self.assertEqual(self.contents("ranks"), self.contents("alone"))
        self.assertEqual(len(self.contents("ranks")), 6)
        job = self.launch("-n", 2, BALLPIT_MPI, "run", "ranks/t.dump", "-o", "ranks/t.dump")
        self.assert_one_message(job, "its 2 frames", status=2)


class Text(RanksTest):
    def test_a_scene_takes_balls_from_a_file_and_is_saved_alike(self):
        self.ballpit("run", "--balls", 300, "--box", "90x90", "--steps", 0, "-o", "start.dump")
        self.write("a.ini", "[mine]\nfile = start.dump\ntemperature = 2\n[gas]\ncount = 200\nradius = 0.5:1\n"
                            "[peg]\nline = 0,0\n")
        self.ballpit("run", "a.ini", "--steps", 5, "-o", "alone.ini")
        self.on_ranks(3, "run", "a.ini", "--steps", 5, "-o", "ranks.ini")
        for ending in ".ini", ".balls.csv":
            self.assertEqual((self.folder / ("ranks" + ending)).read_text().replace("ranks", "alone"),
                             (self.folder / ("alone" + ending)).read_text())

    def test_every_format_is_written_byte_for_byte(self):
        # Types, colours and masses differ from slab to slab, and each rank writes its balls in several chunks.
        self.write("two.ini", "box = 220x220\n[low]\ncount = 1500\nregion = 0,0,220,110\ntype = 0\nmass = 3\n"
                              "[high]\ncount = 700\nregion = 0,110,220,220\ncolour = #ff8000\ntype = 7\nmass = 1+2\n")
        for ranks, final, frames in (3, "data", "dump"), (2, "csv", "xyz"):
            def arguments(name):
                return ["run", "two.ini", "--steps", 5, "--every", 2, "-o", f"{name}.{final}",
                        "--trajectory", f"{name}.{frames}", "--log", f"{name}.log"]
            self.assertEqual(outcome(self.on_ranks(ranks, *arguments("shared"))),
                             outcome(self.json(*arguments("alone"))))
            for extension in final, frames, "log":
                with self.subTest(extension):
                    self.assertEqual((self.folder / f"shared.{extension}").read_bytes(),
                                     (self.folder / f"alone.{extension}").read_bytes())

    def test_any_ranks_append_to_what_any_others_wrote(self):
        scene = ["mixing", "--balls", 600, "--restitution", 0.9]

        def files(name):
            return ["--every", 4, "--log", f"{name}.log", "--trajectory", f"{name}.csv", "--checkpoint", name]
        self.ballpit("run", *scene, "--steps", 21, *files("whole"))
        self.on_ranks(3, "run", *scene, "--steps", 6, *files("parts"))
        (self.folder / "parts.csv").rename(self.folder / "parts.csv.ballpit-draft")  # as a killed run leaves it
        self.on_ranks(2, "run", "parts", "--append", "--steps", 5, *files("parts"))
        self.ballpit("run", "parts", "--append", "--steps", 3, *files("parts"))
        self.on_ranks(3, "run", "parts", "--append", "--steps", 7, *files("parts"))
        for extension in "log", "csv":
            self.assertEqual((self.folder / f"parts.{extension}").read_bytes(),
                             (self.folder / f"whole.{extension}").read_bytes(), extension)
        job = self.launch("-n", 2, BALLPIT_MPI, "run", "parts", "--append", "--log", "whole.csv")
        self.assert_one_message(job, "cannot append to whole.csv")

    def test_files_of_balls_are_read_in_shares(self):
        self.ballpit("run", "--balls", 500, "--mass", "1:4", "--steps", 4, "--every", 2, "-o", "balls.data",
                     "--trajectory", "frames.csv")
        self.assert_same_run(3, "balls.data", "--steps", 5)
        self.assert_same_run(2, "frames.csv", "--frame", 2, "--steps", 5)  # this file gives no box, so one is fitted

    def test_new_speeds_follow_the_order_of_scattered_ids(self):
        rows = [f"{7919 * number % 1009 << 33},{3 * (number % 20)},{3 * (number // 20)}" for number in range(301)]
        self.write("lattice.csv", "\n".join(["id,x,y", *rows, ""]))
        self.assertGreater(self.assert_same_run(3, "lattice.csv", "--temperature", 2, "--steps", 20)["collisions"], 0)

    def test_a_bad_line_that_only_one_rank_keeps_gets_the_usual_message(self):
        self.write("twins.csv", "id,x,y\n1,0,0\n2,10,0\n3,20,0\n4,30,0\n3,40,0\n")
        message = self.refused("run", "twins.csv", status=1, saying="line 6").strip()
        self.assert_one_message(self.launch("-n", 3, BALLPIT_MPI, "run", "twins.csv"), message)

    def test_an_error_on_one_rank_does_not_hang_the_others_in_a_reduction(self):
        # The other ranks go on to heat the file's balls, or to place and heat the gas, which needs sums over all ranks.
        self.write("twins.csv", "id,x,y\n1,5,5\n2,15,5\n3,25,5\n4,35,5\n3,45,5\n")
        self.write("outside.csv", "id,x,y\n1,5,5\n2,15,5\n3,95,5\n4,35,5\n")
        for name, words in ("twins", "id 3 is given twice"), ("outside", "ball 3 of"):
            self.write("a.ini", f"box = 60x60\n[mine]\nfile = {name}.csv\ntemperature = 2\n[gas]\ncount = 50\n")
            message = self.refused("run", "a.ini", status=1, saying=words).strip()
            self.assert_one_message(self.launch("-n", 3, BALLPIT_MPI, "run", "a.ini"), message)


if __name__ == "__main__":
    unittest.main()
