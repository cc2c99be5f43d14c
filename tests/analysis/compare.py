"""The compare command: its starts and rules, its output as text, JSON and HTML, and the requests it rejects."""

import html
import re
import signal
import unittest
from xml.etree import ElementTree

from support.program import ProgramTest, parse_json
from support.signals import interrupt

SMALL = ["--balls", 400, "--steps", 600]
HEAD_ON = "x,y,vx,vy,radius,mass\n10,10,1,0,1,1\n15,10,0,0,1,3\n"


class Compare(ProgramTest):
    def test_each_rule_is_the_run_that_run_would_make(self):
        options = [*SMALL, "--mass", "1:4", "--warmup", 20, "--seed", 7]
        (start,) = self.json("compare", *options, "--vary", "both")["starts"]
        self.assertEqual(list(start["rules"]), ["elastic/rewind", "swap/rewind", "elastic/classic", "swap/classic"])
        for rule in start["rules"].values():
            alone = self.json("run", *options, "--mode", rule["mode"], "--separation", rule["separation"])
            self.assertEqual((rule["state_hash"], rule["collisions"]), (alone["state_hash"], alone["collisions"]))

    def test_the_terminal_gets_tables_and_sentences(self):
        text = self.ballpit("compare", *SMALL).stdout
        self.assertRegex(text, r"<v\^4> / <v\^2>\^2 +[12]\.\d+ +1\.000 +2\.000\n")
        self.assertRegex(text, r"kT of mass 4 ")
        self.assertRegex(" ".join(text.split()), r"Swap is wrong about energy \(it grows by \d+\.\d%\)")
        self.assertLessEqual(max(map(len, text.splitlines())), 80)

    def test_every_form_opens_with_the_verdict(self):
        text = " ".join(self.ballpit("compare", *SMALL, "--report", "page.html").stdout.split("==")[0].split())
        ratio = r"swap costs \d+\.\d\d times \(\d+\.\d\d to \d+\.\d\d\) as much as elastic"
        self.assertRegex(text, r"^Elastic is right about energy, [^.]*\. Swap is wrong about energy, [^.]*\. "
                               rf'From the start "One speed", {ratio}; from the start "Masses 1 and 4", {ratio}\.$')
        page = (self.folder / "page.html").read_text(encoding="utf-8")
        self.assertEqual(html.unescape(re.search(r"<p>(.*?)</p>", page)[1]), text)
        report = self.json("compare", *SMALL, "--mass", "1+4")
        swap = report["starts"][0]["rules"]["swap"]
        ratio, (low, high) = swap["cost_ratio"], swap["cost_ratio_interval"]
        self.assertTrue(0 < low <= ratio <= high)
        self.assertEqual(report["verdict"][2],
                         f"Swap costs {ratio:.2f} times ({low:.2f} to {high:.2f}) as much as elastic.")

    def test_a_signal_ends_every_rule_at_the_same_step(self):
        start = ["--balls", 400, "--mass", "1+4"]
        process = self.start("compare", *start, "--steps", "1e12", "--json", "--report", "page.html")
        report = parse_json(interrupt(process, signal.SIGTERM)[0])
        self.assertEqual((process.returncode, report["interrupted"]), (0, True))
        (taken,) = report["starts"]
        for mode, rule in taken["rules"].items():
            alone = self.json("run", *start, "--mode", mode, "--steps", taken["steps"])
            self.assertEqual(rule["state_hash"], alone["state_hash"])
        self.assertIn(f"for {taken['steps']} steps", (self.folder / "page.html").read_text(encoding="utf-8"))

    def test_a_signal_in_the_warmup_leaves_the_old_report(self):
        self.write("page.html", "old")
        process = self.start("compare", "--balls", 400, "--warmup", "1e12", "--report", "page.html")
        self.assertIn("stopped before", interrupt(process, signal.SIGTERM)[1])
        self.assertEqual((process.returncode, (self.folder / "page.html").read_text()), (1, "old"))

    def test_classic_separation_is_caught_losing_pressure(self):
        options = ["--balls", 1000, "--steps", 400, "--packing", 0.6, "--speeds", "maxwell", "--boundary", "periodic"]
        rules = self.json("compare", "--vary", "separation", *options)["starts"][0]["rules"]
        self.assertEqual(rules["rewind"]["faults"], [])
        self.assertIn("pressure", rules["classic"]["faults"])

    def test_what_a_start_cannot_show_is_said(self):
        for options, words in [(["--steps", 0], "No balls collided"), (["--balls", 1], "No balls collided"),
                               (["--steps", 20], "too seldom"), (["--speeds", "maxwell"], "hide most faults"),
                               (["--lifespan", 1, "--balls", 50, "--steps", 5000], "no theory"),
                               (["--restitution", 0.9], "no theory"), (["--gravity", "0,-0.1"], "no theory")]:
            with self.subTest(options):
                for start in self.json("compare", *SMALL, *options)["starts"]:
                    self.assertIn(words, start["findings"][-1])
                    self.assertNotRegex(" ".join(start["findings"]), r"\b(nan|inf)\b")

    def test_the_report_stands_alone(self):
        self.ballpit("compare", *SMALL, "--report", "page.html")
        page = (self.folder / "page.html").read_text(encoding="utf-8")
        plots = re.findall(r"<svg.*?</svg>", page, re.DOTALL)
        self.assertEqual(len(plots), 1 + 12)
        self.assertIn("After: swap", plots[0])
        self.assertLess(page.index("trade their whole velocities"), page.index("<svg"))
        for plot in plots:
            ElementTree.fromstring(plot)
        self.assertIn("Swap is wrong about energy", page)
        self.assertNotRegex(page, r'<script|src=|url\(|href="(?!data:)|\bnan\b')

    def test_a_file_name_stays_text(self):
        name = "<b>&caf\udce9.csv"  # with a byte that is not UTF-8
        self.write(name, HEAD_ON)
        options = [name, "--box", "100x20", "--steps", 100]
        (start,) = self.json("compare", *options, "--report", "page.html")["starts"]
        self.assertAlmostEqual(start["rules"]["swap"]["energy_drift"], 2, delta=1e-6)
        self.assertNotIn("<b>", (self.folder / "page.html").read_text(encoding="utf-8"))
        self.json("compare", *options, "--report", "plots.svg")
        self.assertIn("<b>&caf", "".join(ElementTree.parse(self.folder / "plots.svg").getroot().itertext()))

    def test_bad_requests_are_refused_before_the_run(self):
        endless = ["compare", "--steps", "1e12"]
        self.refused(*endless, "--mode", "swap", status=2, saying="--vary separation")
        self.refused(*endless, "--vary", "both", "--separation", "classic", status=2, saying="--separation")
        self.refused(*endless, "--report", "balls.csv", status=2, saying=".html or .svg")
        self.refused(*endless, "--report", "missing/page.html", status=1, saying="missing/page.html")
        (self.folder / "page.html").symlink_to(self.write("my.csv", HEAD_ON))
        self.refused(*endless, "my.csv", "--report", "page.html", status=2, saying="--report")


if __name__ == "__main__":
    unittest.main()
