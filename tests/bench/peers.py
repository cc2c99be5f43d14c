"""Every engine that was built runs the gas truly, and the ratios follow from the times."""

import os
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support.program import PATIENCE, SOURCE, ProgramTest

PEERS = Path(os.environ["BALLPIT_PEERS"])
ENGINES = {"ballpit": "ballpit", "textbook": "textbook grid", "floor": "floor (no collisions)", "lammps": "LAMMPS",
           "chipmunk": "Chipmunk", "box2d": "Box2D"}
SMALL = ["--balls", "10k", "--repeats", "1", "--engines", "floor"]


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

    def test_a_users_file_is_built_and_timed_beside_the_rest(self):
        self.write("my engine.c", (SOURCE / "bench/peers/example.c").read_text().replace("BP_PEER_DT", "STEP"))
        done = self.peers("my engine.c", "--flags", "-DSTEP=BP_PEER_DT", *SMALL)
        self.assertEqual(done.returncode, 0, done.stderr)
        times, checks = map(rows, done.stdout.strip().split("\n\n")[1:])
        self.assertAlmostEqual(times["my engine.c"][1] * times["ballpit"][0] / times["my engine.c"][0], 1, delta=0.02)
        self.assertAlmostEqual(checks["my engine.c"][2], 100, delta=20)
        self.assertEqual(list(PEERS.parent.glob("own-*")), [])

    def test_a_users_mistake_is_named(self):
        example = (SOURCE / "bench/peers/example.c").read_text()
        for text, saying in [("not C", "was not built"), (example.replace(".step = advance, ", ""), "needs all of"),
                             (example.replace("return 0; //", "exit(0); //"), "ended before it had been timed")]:
            self.write("mine.c", text)
            done = self.peers("mine.c", *SMALL)
            self.assertEqual(done.returncode, 1)
            self.assertIn(saying, done.stderr)
            self.assertIn("mine.c", done.stderr)

    @unittest.skipUnless((PEERS.parent / "peer-textbook-gpu").exists(), "built without OpenCL")
    def test_the_textbook_for_a_gpu_collides_the_gas(self):
        done = self.peers("--device", "opencl:0", "--engines", "textbook-gpu", "--balls", "10k", "--repeats", "1")
        if "names no OpenCL device" in done.stderr:
            self.skipTest("there is no OpenCL device")
        self.assertEqual(done.returncode, 0, done.stderr)
        times, checks = (rows(table.replace(" - ", " nan ")) for table in done.stdout.strip().split("\n\n")[1:])
        ns, ratio = times["textbook GPU, opencl:0"]
        self.assertAlmostEqual(ratio, ns / times["ballpit, opencl:0"][0], delta=0.02 * ratio)
        for name in "textbook GPU, opencl:0", "ballpit, opencl:0":
            self.assertAlmostEqual(checks[name][2], 100, delta=20)
            self.assertEqual(checks[name][4], 0)

    def test_bad_usage_is_refused(self):
        for arguments, saying in (["--engines", "havok"], "havok"), (["--balls", "10"], "at least"), (["-x"], "-x"):
            done = self.peers(*arguments)
            self.assertEqual(done.returncode, 2)
            self.assertIn(saying, done.stderr)


if __name__ == "__main__":
    unittest.main()
