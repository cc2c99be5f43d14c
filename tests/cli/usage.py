"""Tests --help, the messages for bad usage, and that the man page and the manual list every option and scene."""

import os
import re
import resource
import unittest
from pathlib import Path

from support.program import SOURCE, ProgramTest

COMMANDS = ["run", "view", "render", "bench", "compare", "validate", "scenes", "devices"]


class Usage(ProgramTest):
    def options_of(self, command):
        return re.findall(r"^  (?:-\w, )?(--[\w-]+)", self.ballpit(command, "--help").stdout, re.MULTILINE)

    def scenes(self):
        return [scene["name"] for scene in self.json("scenes")["scenes"]]

    def test_help_lists_every_command_with_examples(self):
        text = self.ballpit("--help").stdout
        for command in COMMANDS:
            self.assertRegex(text, rf"\n  {command} ")
        self.assertIn("ballpit run --balls 1M", text)
        self.assertEqual(self.ballpit(status=2).stdout, text)
        self.assertEqual(self.ballpit("help", "run").stdout, self.ballpit("run", "-h").stdout)
        self.assertRegex(self.ballpit("--version").stdout, r"^ballpit \d+\.\d+\.\d+\n$")

    def test_help_lists_every_choice(self):
        choices = re.search(r"one of (\S+),", self.ballpit("validate", "--only", "x", status=2).stderr)[1]
        self.assertIn(f"--only {choices}\n", self.ballpit("validate", "--help").stdout)

    def test_the_man_page_and_the_docs_name_every_option_and_scene(self):
        manual = Path(os.environ["BALLPIT_MANUAL"]).read_text().replace("\\-", "-")
        page = (SOURCE / "docs/commands.md").read_text()
        self.assertIn("--checkpoint-every", self.options_of("run"))
        for name in self.options_of("run") + self.scenes():
            self.assertRegex(manual, rf"(?m)^\\&(-\w, )?{name}( |$)")
            self.assertRegex(page, rf"`(-\w, )?{name}[ `]")
        for name in self.options_of("bench"):
            self.assertIn(name, manual)
        for key in self.json("run", "--steps", 0, "--balls", 10):
            self.assertIn(f"`{key}`", page)

    def test_scenes_lists_what_json_lists(self):
        listed = re.findall(r"^  (\S+)", self.ballpit("scenes").stdout, re.MULTILINE)
        self.assertEqual(listed, self.scenes())
        self.assertLessEqual({"gas", "classic-swap", "squash", "brownian", "mixing", "billiards", "pile"}, set(listed))

    def test_a_mistyped_name_gets_the_nearest_right_one(self):
        for arguments, right in [(["rnu"], "'run'"), (["run", "--ball", 5], "--balls"), (["run", "-balls"], "--balls"),
                                 (["run", "--restitusion=1"], "--restitution"), (["run", "browian"], "'brownian'"),
                                 (["run", "--mode", "sawp"], "'swap'"), (["bench", "--swep", "a"], "--sweep")]:
            self.refused(*arguments, status=2, saying=f"did you mean {right}?")

    def test_a_bad_number_is_refused_with_its_option_and_limit(self):
        for option, value, limit in [("--balls", "-5", "0 to 2000000000"), ("--balls", "1e15", "2000000000"),
                                     ("--balls", "", "whole number"), ("--dt", "nan", "1e-15"), ("--dt", "0", "1e-15"),
                                     ("--packing", "0.95", "0.9069"), ("--restitution", "0,5", "decimal mark"),
                                     ("--steps", "1.5", "whole number"), ("--threads", "0", "1 to 1024"),
                                     ("--gravity", "-9.8", "X,Y"), ("--radius", "-1", "1e-18")]:
            self.refused("run", option, value, status=2, saying=[option, limit])

    def test_other_mistakes_say_what_is_wrong(self):
        for arguments, words in [(["run", "--steps"], "--steps needs a value"), (["run", "gas", "pile"], "one scene"),
                                 (["scenes", "gas"], "takes no scene"), (["scenes", "--dt", 1], "does not take --dt"),
                                 (["pile"], "the first argument must be a command, as in 'ballpit run pile'"),
                                 (["xylophone"], "'ballpit --help' lists the commands"),
                                 (["run", "--xylophone"], "'ballpit run --help' lists the options"),
                                 (["run", "--every", 5], "needs --log"),
                                 (["run", "--checkpoint-every", 5], "needs --checkpoint"),
                                 (["run", "--frame", 2], "file of balls")]:
            self.refused(*arguments, status=2, saying=words)
        self.refused("run", "missing.csv", status=1, saying="missing.csv")

    def test_too_many_balls_for_memory_are_refused_with_the_limit(self):
        def limit_memory():
            resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))

        probe = self.start("--version", preexec_fn=limit_memory)
        probe.communicate()
        if probe.returncode != 0:
            self.skipTest("a sanitizer needs more address space")
        self.refused("run", "--balls", "100M", status=2, saying=["--balls", "memory", "limit"], preexec_fn=limit_memory)

    def test_results_that_cannot_be_written_are_a_failure(self):
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "w") as closed, open("/dev/full", "w") as full:
            for stdout in closed, full:
                self.refused("run", "--balls", 10, "--json", status=1, saying="cannot write", stdout=stdout)
                self.refused("--help", status=1, saying="cannot write", stdout=stdout)


if __name__ == "__main__":
    unittest.main()
