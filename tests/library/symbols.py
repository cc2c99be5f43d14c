"""Checks, with nm and readelf, which symbols the libraries export and which they need.

symbols.txt lists the public functions. A name may be added to it, but never removed.
"""

import os
import re
import subprocess
import unittest
from pathlib import Path

from support.program import SOURCE

PROMISED = set(Path(__file__).with_name("symbols.txt").read_text().split())


def symbols(library, *options):
    """Returns the names that nm lists. `library` is the environment variable that holds the library's path."""
    listing = subprocess.check_output(["nm", "--portability", *options, os.environ[library]], text=True)
    return {line.split()[0].split("@")[0] for line in listing.splitlines() if line and not line.endswith(":")}


class Symbols(unittest.TestCase):
    def test_the_shared_library_exports_the_list_and_nothing_else(self):
        self.assertEqual(symbols("SHARED", "--dynamic", "--defined-only"), PROMISED)

    def test_the_header_declares_the_list_and_nothing_else(self):
        header = (SOURCE / "include/ballpit.h").read_text()
        self.assertEqual(set(re.findall(r"^BP_API [^(]*?(\w+)\(", header, re.MULTILINE)), PROMISED)

    def test_every_global_name_of_the_static_library_has_the_prefix(self):
        names = symbols("STATIC", "--extern-only", "--defined-only")
        self.assertEqual({name for name in names if name.isidentifier() and not name.startswith("bp_")}, set())

    def test_the_library_never_prints_exits_or_handles_signals(self):
        used = symbols("SHARED", "--dynamic", "--undefined-only")
        self.assertIn("free", used)
        forbidden = {"stdout", "stderr", "printf", "puts", "perror", "exit", "_exit", "abort", "signal", "sigaction"}
        self.assertEqual(used & forbidden, set())

    def test_the_shared_library_leaves_out_what_only_the_programs_call(self):
        for_programs = {"bp_atomic_file_check", "bp_path_same_file", "bp_platform_peak_memory", "bp_device_has_simd"}
        self.assertLessEqual(for_programs, symbols("STATIC", "--defined-only"))
        linked = symbols("SHARED", "--defined-only")
        self.assertIn("bp_atomic_file_open", linked)
        self.assertEqual(linked & for_programs, set())

    def test_the_library_needs_only_the_runtimes_of_c_and_openmp(self):
        dynamic = subprocess.check_output(["readelf", "--dynamic", os.environ["SHARED"]], text=True)
        self.assertIn("[libballpit.so.1]", dynamic)
        needed = set(re.findall(r"\(NEEDED\).*\[lib(\w+)\.so", dynamic))
        self.assertLessEqual(needed, {"c", "m", "pthread", "gomp", "omp"})


if __name__ == "__main__":
    unittest.main()
