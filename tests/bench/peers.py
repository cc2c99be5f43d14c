"""Every engine that was built runs the gas truly, and the ratios follow from the times."""

import os
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support.program import PATIENCE, ProgramTest

PEERS = Path(os.environ["BALLPIT_PEERS"])
ENGINES = {"ballpit": "ballpit", "textbook": "textbook grid", "floor": "floor (no collisions)", "lammps": "LAMMPS",
           "chipmunk": "Chipmunk", "box2d": "Box2D"}


def rows(table):
    cells = [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()[2:]]
    return {name: [float(cell.split()[0].replace(",", "").rstrip("%k")) for cell in rest] for name, *rest in cells}


class Peers(ProgramTest):
    def peers(self, *arguments):
        return subprocess.run([PEERS, *arguments], cwd=self.folder, capture_output=True, encoding="utf-8",
                              stdin=subprocess.DEVNULL, timeout=PATIENCE)

    def test_each_engine_collides_the_gas_and_keeps_its_energy(self):
        done = self.peers("--balls", "20k", "--repeats", "1", "--chart", "chart.svg")
        self.assertEqual(done.returncode, 0, done.stderr)
        times, checks = map(rows, done.stdout.strip().split("\n\n")[1:])
        chart = "".join(ElementTree.parse(self.folder / "chart.svg").getroot().itertext())
        for engine, name in ENGINES.items():
            self.assertEqual(name in times, (PEERS.parent / f"peer-{engine}").exists(), name)
        for name, (ns, ratio) in times.items():
            with self.subTest(engine=name):
                ours = times["ballpit, 2 cores" if "2 cores" in name else "ballpit"][0]
                self.assertAlmostEqual(ratio, ns / ours, delta=0.02 * ratio)
                self.assertIn(name, chart)
                _, _, rate, drift, lost = checks[name]
                self.assertAlmostEqual(rate, 0 if name.startswith("floor") else 100, delta=20)
                self.assertLess(abs(drift), 0.005)
                self.assertEqual(lost, 0)

    def test_bad_usage_is_refused(self):
        for arguments, saying in (["--engines", "havok"], "havok"), (["--balls", "10"], "at least"), (["-x"], "-x"):
            done = self.peers(*arguments)
            self.assertEqual(done.returncode, 2)
            self.assertIn(saying, done.stderr)


if __name__ == "__main__":
    unittest.main()
