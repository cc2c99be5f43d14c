"""Tests that the figures of `ballpit bench` agree with each other and with `run`, in every form of output."""

import csv
import io
import json
import os
import re
import signal
import statistics
import unittest
from xml.etree import ElementTree

from support.program import SOURCE, ProgramTest, parse_json
from support.signals import interrupt

SHORT = ["--steps", 5, "--warmup", 2, "--repeats", 3, "--threads", 1]
TWO_BALLS = "x,y,vx,vy,radius\n2,2,1,0,1\n8,2,-1,0,1\n"


class Figures(ProgramTest):
    def test_figures_follow_from_the_samples(self):
        report = self.json("bench", "--balls", 800, *SHORT)
        for key in "version", "compiler", "build", "processor", "processors", "system":
            self.assertTrue(report[key], key)
        result, = report["results"]
        samples = result["ns_samples"]
        median = statistics.median(samples)
        self.assertEqual((report["repeats"], len(samples)), (3, 3))
        self.assertEqual([result["ns_lowest"], result["ns_per_ball_step"], result["ns_highest"]], sorted(samples))
        phases = [result[f"ns_{phase}"] for phase in ("fly", "sort", "find", "resolve", "serial")]
        for value, expected in [(result["spread"], statistics.median(abs(ns - median) for ns in samples) / median),
                                (result["seconds"], median * 800 * 5 / 1e9),
                                (result["step_ms"], result["seconds"] * 1e3 / 5),
                                (result["collisions_per_second"], result["collisions"] / result["seconds"])]:
            self.assertAlmostEqual(value, expected, delta=1e-9 * expected)
        self.assertGreaterEqual(result["slowest_step_ms"], result["step_ms"])
        self.assertGreater(sum(phases), 0)
        self.assertTrue(0 <= result["serial_share"] <= 1)
        self.assertGreater(result["pair_tests_per_second"], result["collisions_per_second"])
        self.assertGreater(result["peak_bytes_per_ball"], 16)
        self.assertIsNone(result["efficiency"])

    def test_the_work_is_that_of_run(self):
        world = ["--balls", 2000, "--mode", "swap", "--gravity", "0,-0.1", "--steps", 30, "--warmup", 10]
        run = self.json("run", *world)
        result, = self.json("bench", *world, "--repeats", 2, "--no-scaling")["results"]
        for key in "balls", "steps", "substeps", "collisions", "state_hash", "simd", "broadphase":
            self.assertEqual(result[key], run[key], key)
        self.assertAlmostEqual(result["energy_drift"], run["energy_end"] / run["energy_start"] - 1, delta=1e-12)

    def test_collisions_are_set_against_theory_only_where_it_holds(self):
        gas = ["--balls", 4000, "--boundary", "periodic", "--steps", 200, "--repeats", 1, "--threads", 1]
        self.assertAlmostEqual(self.json("bench", *gas)["results"][0]["collisions_over_theory"], 1, delta=0.03)
        for world in ["floor"], ["mixed"], ["--restitution", 0.5], ["--mode", "none"], ["--gravity", "0,-1"]:
            result, = self.json("bench", *world, "--balls", 2000, *gas[4:])["results"]
            self.assertIsNone(result["collisions_over_theory"], world)

    def test_theory_waits_for_the_lattice_to_melt(self):
        gas = ["bench", "--balls", "10k", "--repeats", 1, "--threads", 1]
        dilute, = self.json(*gas, "--packing", 0.01, "--steps", 1500)["results"]
        self.assertAlmostEqual(dilute["collisions_over_theory"], 1, delta=4 / dilute["collisions"] ** 0.5)
        for unmelted in ["--packing", 0.01, "--warmup", 50], ["--packing", 0.7, "--warmup", 50]:
            done = self.ballpit(*gas, *unmelted, "--steps", 5, "--json")
            self.assertIsNone(parse_json(done.stdout)["results"][0]["collisions_over_theory"])
            self.assertRegex(done.stderr, r"lattice has not melted after 50 steps. Give --warmup \d{4}\n")

    def test_no_balls_or_no_steps_give_null(self):
        for nothing in ["--balls", 0, "--steps", 3], ["--balls", 10, "--steps", 0]:
            self.assertIsNone(self.json("bench", *nothing)["results"][0]["ns_per_ball_step"])
            self.assertNotIn("nan", self.ballpit("bench", *nothing, "--report", "r.html").stdout)


class Signals(ProgramTest):
    ENDLESS = ["bench", "--balls", 100, "--warmup", 0, "--threads", 1]

    def test_the_finished_repeats_are_reported(self):
        process = self.start(*self.ENDLESS, "--sweep", "steps=3,1e12", "--json", "--report", "r.html")
        report = parse_json(interrupt(process, signal.SIGTERM)[0])
        self.assertEqual((process.returncode, report["interrupted"]), (0, True))
        self.assertEqual([(result["steps"], len(result["ns_samples"])) for result in report["results"]],
                         [(3, 1), (None, 0)])
        self.assertIn("stopped early", (self.folder / "r.html").read_text())

    def test_an_unfinished_check_does_not_pass(self):
        report = self.json(*self.ENDLESS, "--sweep", "steps=3")
        report["results"][0]["ns_samples"] = [1e12]
        self.write("old.json", json.dumps(report))
        process = self.start(*self.ENDLESS, "--sweep", "steps=3,1e12", "--baseline", "old.json", "--check")
        stdout, stderr = interrupt(process, signal.SIGINT)
        self.assertEqual(process.returncode, 1)
        self.assertIn("faster", stdout)
        self.assertIn("the check was not finished", stderr)

    def test_with_nothing_finished_the_old_report_stays(self):
        self.write("r.html", "old")
        for budget in [], ["--budget", "1ms"]:
            process = self.start("bench", "--steps", "1e12", "--threads", 1, "--report", "r.html", *budget)
            self.assertIn("stopped before anything was measured", interrupt(process, signal.SIGTERM)[1])
            self.assertEqual((process.returncode, (self.folder / "r.html").read_text()), (1, "old"))


class Sweeps(ProgramTest):
    def test_sweeps_make_every_combination_in_order(self):
        results = self.json("bench", "--sweep", "balls=100, 1k", "--sweep", "mode=swap,elastic", *SHORT)["results"]
        self.assertEqual([(result["name"], result["balls"]) for result in results],
                         [("gas balls=100 mode=swap", 100), ("gas balls=100 mode=elastic", 100),
                          ("gas balls=1k mode=swap", 1000), ("gas balls=1k mode=elastic", 1000)])
        self.assertEqual(results[2]["sweep"], {"balls": "1k", "mode": "swap"})
        self.assertEqual(len({result["state_hash"] for result in results}), 4)

    def test_scenes_and_pairs_can_be_swept(self):
        results = self.json("bench", "--sweep", "scene=gas,mixed", "--sweep", "gravity=0,0/0,-1", "--balls", 100,
                            *SHORT)["results"]
        self.assertEqual(results[3]["name"], "mixed gravity=0,-1")
        self.assertEqual(results[3]["state_hash"],
                         self.json("run", "mixed", "--gravity", "0,-1", "--balls", 100, *SHORT[:4])["state_hash"])

    def test_bad_usage_is_refused_with_its_cause(self):
        many = ",".join(map(str, range(1, 41)))
        for arguments, saying in [
            (["--sweep", "balls"], "OPTION=A,B"),
            (["--sweep", "bals=1,2"], "did you mean 'balls'"),
            (["--sweep", "json=yes,no"], "not an option that can be swept"),
            (["--sweep", "balls=1k,,2k"], "value 2 is empty"),
            (["--sweep", "balls=1k,many"], "many"),
            (["--sweep", "gravity=0,0,0,-1"], "slashes"),
            (["--sweep", "balls=1", "--balls", 2], "set already"),
            (["--sweep", "seed=1", "--sweep", "seed=2"], "set already"),
            (["--sweep", f"seed={many}", "--sweep", f"balls={many}"], "more than 1000"),
            (["--sweep", "scene=gas,dence", "--balls", 10, *SHORT], "did you mean 'dense'"),
            (["pile", "--suite"], "its own scenes"),
            (["--suite", "--mode", "swap"], "sets mode itself"),
            (["--repeats", 0], "repeats"),
            (["--steps", "-1"], "steps"),
            (["--warmup", ""], "warmup"),
            (["--json", "--csv"], "choose one"),
            (["--columns", "name,spred"], "did you mean 'spread'"),
            (["--check"], "--baseline or --suite"),
            (["--budget", "16ms", "--balls", 5], "finds the number of balls"),
            (["--budget", "soon"], "budget"),
        ]:
            with self.subTest(arguments=arguments):
                self.refused("bench", *arguments, status=2, saying=saying)


class Forms(ProgramTest):
    SWEEP = ["bench", "--sweep", "balls=100,400,3k", "--sweep", "gravity=0,0/0,-1", *SHORT]

    def test_csv_holds_what_json_holds(self):
        results = self.json(*self.SWEEP)["results"]
        rows = list(csv.DictReader(io.StringIO(self.ballpit(*self.SWEEP, "--csv").stdout)))
        self.assertEqual(list(rows[0]), list(results[0])[:-3] + ["sweep_balls", "sweep_gravity"])
        for row, result in zip(rows, results, strict=True):
            for key in "name", "balls", "collisions", "state_hash", "simd":
                self.assertEqual(row[key], str(result[key]))
            self.assertEqual((row["sweep_gravity"], row["cost"]), (result["sweep"]["gravity"], ""))

    def test_every_key_is_documented(self):
        page = (SOURCE / "docs/benchmark.md").read_text()
        report = self.json("bench", "--balls", 10, *SHORT)
        result, = report["results"]
        self.assertEqual([key for key in [*report, *result, *result["samples"]] if f"`{key}`" not in page], [])

    def test_chosen_columns_make_one_markdown_table(self):
        lines = self.ballpit(*self.SWEEP, "--markdown", "--columns", "balls,steps").stdout.splitlines()
        rows = [f"| {balls} | 5 |" for balls in (100, 100, 400, 400, "3,000", "3,000")]
        self.assertEqual([line for line in lines if line.startswith("|")], ["| balls | steps |", "|---|--:|", *rows])

    def test_pair_tests_come_with_their_caveat(self):
        for arguments, shown in ([], True), (["--sweep", "seed=1,2"], True), (["--columns", "balls"], False):
            text = self.ballpit("bench", "--balls", 10, *SHORT, *arguments).stdout
            self.assertEqual(text.count("only within one instruction set"), shown, arguments)

    def test_the_text_holds_each_hash(self):
        text = self.ballpit(*self.SWEEP).stdout
        for result in self.json(*self.SWEEP)["results"]:
            self.assertRegex(text, f"{result['name']} .* {result['state_hash']}\n")

    def test_the_report_plots_each_curve_along_the_sweep(self):
        self.ballpit(*self.SWEEP, "--report", "report.html")
        page = (self.folder / "report.html").read_text()
        plots = ["|".join(ElementTree.fromstring(svg).itertext()) for svg in re.findall(r"<svg.*?</svg>", page, re.S)]
        for words in "ns per ball-step", "|balls|", "gas gravity=0,0", "gas gravity=0,-1":
            self.assertIn(words, plots[0])
        self.assertIn("Phases", plots[-1])
        self.assertIn("state hash", page)

    def test_a_report_that_cannot_be_written_is_refused_before_measuring(self):
        self.refused("bench", "--steps", "1G", "--report", "missing/r.html", status=1, saying="missing/r.html")

    def test_a_report_never_replaces_an_input(self):
        self.write("my.csv", TWO_BALLS)
        self.write("old.json", self.ballpit("bench", "--balls", 10, *SHORT, "--json").stdout)
        for inputs, report in [(["my.csv"], "./my.csv"), (["--sweep", "scene=gas,my.csv"], "my.csv"),
                               (["--baseline", "old.json"], "old.json")]:
            before = (self.folder / report).read_bytes()
            self.refused("bench", *inputs, *SHORT, "--report", report, status=2, saying="--report")
            self.assertEqual((self.folder / report).read_bytes(), before)

    def test_a_file_name_stays_text(self):
        name = '=a,"b"|<i>.csv'
        self.write(name, TWO_BALLS)
        bench = ["bench", name, "--box", "10x10", *SHORT]
        self.assertEqual(self.json(*bench, "--report", "r.html")["results"][0]["name"], name)
        self.assertNotIn("<i>", (self.folder / "r.html").read_text())
        self.assertEqual(list(csv.reader(io.StringIO(self.ballpit(*bench, "--csv").stdout)))[1][0], "'" + name)
        self.assertIn(r'\|\<i\>.csv |', self.ballpit(*bench, "--markdown").stdout)

    def test_a_file_name_that_is_not_utf8_still_gives_json(self):
        name = os.fsdecode(b"caf\xe9.csv")
        self.write(name, TWO_BALLS)
        self.assertEqual(self.json("bench", name, "--box", "10x10", *SHORT)["results"][0]["name"], "caf?.csv")


if __name__ == "__main__":
    unittest.main()
