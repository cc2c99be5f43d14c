"""Tests files on the command line: reading them as scenes, writing them with -o and --trajectory, and resuming."""

import csv
import gzip
import subprocess
import unittest

from support.program import SOURCE, ProgramTest

DATA = SOURCE / "tests/formats/data"
GAS = ("--balls", 200, "--radius", "0.5:1.5", "--mass", "area", "--threads", 1)
PILE = (*GAS, "--gravity", "0,-2", "--restitution", 0.6, "--lifespan", 40)


class Files(ProgramTest):
    def state(self, *arguments, **options):
        return self.json("run", *arguments, "--steps", 0, **options)["state_hash"]

    def pipe(self, content):
        return subprocess.Popen(["cat", self.write("piped", content)], stdout=subprocess.PIPE)

    def piped_state(self, content, *arguments):
        with self.pipe(content) as source:
            return self.state("-", *arguments, stdin=source.stdout)

    def test_samples_have_the_true_energy(self):
        for name in ["truth.csv", "numpy_savetxt.txt", "lammps_sphere.data", "lammps_walls.dump", "ase_momenta.extxyz"]:
            summary = self.json("run", DATA / name, "--steps", 50)
            self.assertAlmostEqual(summary["energy_end"], 29.2524398179078, delta=1e-4, msg=name)

    def test_what_was_assumed_goes_to_stderr(self):
        stderr = self.ballpit("run", DATA / "truth.csv", "--steps", 0).stderr
        self.assertRegex(stderr, r"assumed a box .*--box \S+ --origin .*assumed walls")
        self.assertNotIn("assumed", self.ballpit("run", DATA / "lammps_custom.dump", "--steps", 0).stderr)

    def test_faults_are_failures_and_wrong_names_are_bad_usage(self):
        self.refused("run", DATA / "pandas_missing_value.csv", status=1, saying=["missing_value.csv, line", "empty"])
        self.refused("run", self.write("a.ini", "gravty = 0,-1\n"), status=1, saying=["a.ini, line 1", "gravity"])
        self.refused("run", DATA / "ase_two_frames.extxyz", "--frame", 3, status=2, saying="only 2 frames")
        self.refused("run", "gas", "--header", "x,y", status=2, saying="this is a scene")
        self.refused("run", "-o", "a.txt", status=2, saying=".csv")
        self.refused("run", "--trajectory", "a.data", status=2, saying=".dump")

    def test_every_format_reads_back_as_the_same_state(self):
        box = ("--box", "60x50", "--origin", "-7.3,0.1", "--boundary", "periodic")
        for name in ["a.csv", "a.data", "a.lmp", "a.dump", "a.lammpstrj", "a.xyz", "A.EXTXYZ", "a.ballpit"]:
            saved = self.json("run", *GAS, *box, "--steps", 20, "-o", name)["state_hash"]
            self.assertEqual(self.state(name, *(box if name == "a.csv" else ())), saved, name)

    def test_every_format_carries_a_box_that_is_periodic_along_one_axis(self):
        for boundary in "periodic-x", "periodic-y":
            box = ("--box", "60x50", "--boundary", boundary)
            scene = self.write("a.ini", f"box = 60x50\nboundary = {boundary}\n")
            later = self.json("run", *GAS, *box, "--steps", 60)
            self.assertGreater(later["wall_collisions"], 0)
            for name in ["a.csv", "a.data", "a.dump", "a.xyz", "a.ballpit"]:
                self.ballpit("run", scene, *GAS, "--steps", 0, "-o", name)
                again = self.json("run", name, *(box if name == "a.csv" else ()), "--steps", 60)
                self.assertEqual(again["state_hash"], later["state_hash"], name)

    def test_csv_has_the_fixed_columns_in_id_order(self):
        rows = list(csv.reader(self.ballpit("run", *GAS, "--steps", 0, "-o", "/dev/stdout").stdout.splitlines()))
        self.assertEqual(rows[0], ["id", "x", "y", "vx", "vy", "radius", "mass"])
        self.assertEqual([int(row[0]) for row in rows[1:]], list(range(1, 201)))

    def test_a_dash_pipes_one_run_into_the_next(self):
        first = self.start("run", *GAS, "--box", "60x50", "--steps", 0, "-o", "-")
        self.assertEqual(self.state("-", "--box", "60x50", stdin=first.stdout), self.state(*GAS, "--box", "60x50"))

    def test_commands_that_start_again_may_read_a_pipe(self):
        for command in "compare", "bench":
            first = self.start("run", *GAS, "--steps", 0, "-o", "-")
            report = self.ballpit(command, "-", "--steps", 2, "--threads", 1, "--json", stdin=first.stdout).stdout
            self.assertIn('"balls": 200', report)
        self.refused("run", "-o", "-", "--log", "-", status=2, saying="cannot both write")

    def test_each_group_may_have_its_own_packing(self):
        groups = "[thin]\nregion = 0,0,50,40\npacking = 0.1\n[thick]\ncircle = 80,20,20\npacking = 0.5\n"
        self.assertEqual(self.json("run", self.write("a.ini", groups), "--steps", 0)["balls"], 64 + 200)
        self.refused("run", self.write("a.ini", groups + "count = 5\n"), status=1, saying=["line 7", "no count"])
        self.refused("run", self.write("a.ini", "[gas]\npacking = 0.1\n"), status=1, saying="needs a region")

    def test_frames_are_the_states_along_the_run(self):
        box = ("--box", "60x50")
        expected = [self.json("run", *GAS, *box, "--steps", steps)["state_hash"] for steps in (0, 10, 20)]
        for name in ["t.dump", "t.xyz", "t.csv"]:
            summary = self.json("run", *GAS, *box, "--steps", 20, "--trajectory", name, "--every", 10)
            self.assertEqual(summary["state_hash"], expected[-1])
            self.assertEqual([self.state(name, *box, "--frame", frame) for frame in (1, 2, 3)], expected, name)
            self.assertEqual(self.state(name, *box), expected[-1], name)

    def test_gzipped_and_piped_files_equal_plain_ones(self):
        for name in ["truth.csv", "lammps_sphere.data", "lammps_traj_default.dump", "ase_two_frames.extxyz", "flat.xyz",
                     "remarks.data", "time-column.csv", "by-track.csv"]:
            plain = self.state(DATA / name)
            packed = gzip.compress((DATA / name).read_bytes())
            self.assertEqual(self.state(self.write(name + ".gz", packed)), plain, name)
            self.refused("run", self.write("cut.gz", packed[:-4]), status=1, saying="cut off")
            self.assertEqual(self.piped_state(packed), plain, name)
            self.assertEqual(self.piped_state((DATA / name).read_bytes()), plain, name)

    def test_a_long_pipe_may_be_read_twice(self):
        rows = [f"{step},{3 * ball + step / 100},{step}\n" for step in range(20) for ball in range(1000)]
        wanted = self.state(self.write("a.csv", "step,x,y\n" + "".join(rows[6000:7000])))
        for name in "step", "frame":
            self.assertEqual(self.piped_state(f"{name},x,y\n{''.join(rows)}".encode(), "--frame", 7), wanted, name)
        with self.pipe(f"step,x,y\n{''.join(rows)}19,1\n".encode()) as source:
            self.refused("run", "-", stdin=source.stdout, status=1, saying="line 20002: column 3 is missing")

    def test_a_gzipped_trajectory_that_is_cut_off_gives_its_whole_frames(self):
        for name in ["t.dump", "t.xyz", "t.csv"]:
            self.ballpit("run", *GAS, "--steps", 3, "--every", 1, "--trajectory", name)
            packed = gzip.compress((self.folder / name).read_bytes())
            cut = self.write(name + ".gz", packed[:len(packed) * 7 // 8])
            self.refused("run", cut, status=1, saying=["cut off", "--frame 3 reads the one before"])
            self.assertEqual(self.state(cut, "--frame", 3), self.state(name, "--frame", 3), name)
            self.assertEqual(self.piped_state(cut.read_bytes(), "--frame", 3), self.state(name, "--frame", 3), name)

    def test_balls_that_cannot_fit_get_a_warning_if_their_size_was_given(self):
        self.refused("run", DATA / "overfull.dump", status=1, saying=["3.14", "--radius"])
        for options, warned in [(("--radius", 1), True), (("--radius", 0.5), False), (("--mode", "none"), False)]:
            notes = self.ballpit("run", DATA / "overfull.dump", *options, "--steps", 0).stderr
            self.assertEqual("warning: the balls cannot fit in their box: the packing is 3.14" in notes, warned, notes)

    def test_a_resumed_run_equals_the_unbroken_one(self):
        unbroken = self.json("run", *PILE, "--steps", 250)
        first = self.json("run", *PILE, "--steps", 200, "--checkpoint", "saved")
        packed = self.write("saved.gz", gzip.compress((self.folder / "saved").read_bytes()))
        self.refused("run", packed, status=1, saying="a checkpoint cannot be read gzipped")
        second = self.json("run", "saved", "--steps", 50, "--threads", 2, "--broadphase", "hash")
        self.assertEqual(second["state_hash"], unbroken["state_hash"])
        for total in ["substeps", "collisions", "wall_collisions"]:
            self.assertEqual(first[total] + second[total], unbroken[total], total)

    def test_the_examples_run(self):
        examples = sorted((SOURCE / "examples").glob("*.ini"))
        self.assertGreaterEqual(len(examples), 3)
        for example in examples:
            self.assertGreater(self.json("run", example, "--steps", 5, "--threads", 1)["balls"], 500, example)

    def test_groups_are_placed_as_the_scene_file_says(self):
        self.ballpit("run", SOURCE / "examples/two-gases.ini", "--steps", 0, "-o", "a.csv")
        rows = list(csv.DictReader((self.folder / "a.csv").read_text().splitlines()))
        self.assertEqual(sum(row["colour"] == "#ff8c42" and float(row["x"]) < 120 for row in rows), 1500)
        self.assertEqual(sum(row["colour"] == "#4aa8ff" and float(row["x"]) > 180 for row in rows), 1500)


if __name__ == "__main__":
    unittest.main()
