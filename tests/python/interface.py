"""Tests that the package uses all of ballpit.h, and that everything public in it has a docstring."""

import ast
import inspect
import re
import tomllib
import unittest

import ballpit
from support.program import SOURCE

HEADER = (SOURCE / "include/ballpit.h").read_text()


def reached():
    """Returns the names that the package's Python takes from the library, and the functions that its C shim calls.

    The shim saves and loads checkpoints through job.c.
    """
    shim = (SOURCE / "python/shim.c").read_text() + (SOURCE / "src/job/job.c").read_text()
    names = set(re.findall(r"\b(bp_\w+)\(", shim))
    for module in (SOURCE / "python/ballpit").glob("*.py"):
        names |= {node.attr for node in ast.walk(ast.parse(module.read_text()))
                  if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in ("lib", "_lib")}
    return names


class Interface(unittest.TestCase):
    def test_every_function_of_the_header_is_reached(self):
        functions = set(re.findall(r"^BP_API [^(]*?(\w+)\(", HEADER, re.MULTILINE))
        self.assertGreater(len(functions), 60)
        self.assertEqual(functions - reached(), set())

    def test_every_constant_that_is_not_offered_as_a_word_is_reached(self):
        constants = set(re.findall(r"\b(BP_(?:ERROR|ATTRIBUTE|UPDATE|QUANTITY|WALL)_\w+) = ", HEADER))
        self.assertGreater(len(constants), 20)
        self.assertEqual(constants - reached(), set())

    def test_everything_public_has_a_docstring(self):
        for owner in ballpit, ballpit.World, ballpit.Trajectory:
            for name, member in inspect.getmembers(owner):
                if name[0] != "_" and (callable(member) or isinstance(member, property)):
                    self.assertTrue(member.__doc__, name)

    def test_the_wheel_has_the_librarys_version(self):
        project = tomllib.loads((SOURCE / "pyproject.toml").read_text())["project"]
        self.assertEqual(project["version"], ballpit.__version__)


if __name__ == "__main__":
    unittest.main()
