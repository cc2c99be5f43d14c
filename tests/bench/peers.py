"""Tests ballpit-peers: each engine passes validation, a wrong engine fails it, and the ratios match the times."""

import os
import re
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from support.program import TIMEOUT, SOURCE, ProgramTest

PEERS = Path(os.environ["BALLPIT_PEERS"])
ENGINES = {"ballpit": "ballpit", "textbook": "textbook grid", "floor": "floor (no collisions)", "lammps": "LAMMPS",
           "chipmunk": "Chipmunk", "box2d": "Box2D"}
BROADPHASES = {"ballpit": "ballpit", "textbook": "textbook grid", "sweep": "sweep and prune", "box2d": "Box2D's tree"}
BEST = "ballpit against the best peer in each world"
SMALL = ["--balls", "10k", "--engines", "floor"]
EXAMPLE = (SOURCE / "bench/peers/example.c").read_text()
SWEEP = (SOURCE / "bench/peers/broadphases/sweep.c").read_text()
SHALLOW_PIT = """box = 2.4x2\ngravity = 0,-9.8\nrestitution = 0.4\ndt = 0.016666667\n
[balls]\ncount = 400\nradius = 0.036:0.044\nspeeds = rest\n"""


def tables(text):
    """Parses Markdown into {title: {first cell: other cells}}. An untitled table is merged into the one before it."""
    found = {}
    for line in text.splitlines():
        if line.startswith("**"):
            rows = found[line.strip("*").replace("\\", "")] = {}
        elif line.startswith("| "):
            name, *cells = (cell.strip().replace("\\", "") for cell in line.strip("|").split(" | "))
            rows.setdefault(name, []).extend(cells)
    return found


def number(cell):
    return float(cell.split()[0].replace(",", "").strip("(%)"))


class PeersTest(ProgramTest):
    def peers(self, *arguments, status=0):
        done = subprocess.run([PEERS, "--repeats", "1", *arguments], cwd=self.folder, capture_output=True,
                              encoding="utf-8", stdin=subprocess.DEVNULL, timeout=TIMEOUT)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def chart(self):
        return "".join(ElementTree.parse(self.folder / "chart.svg").getroot().itertext())

    def built(self, kind, names):
        return [name for engine, name in names.items() if (PEERS.parent / f"{kind}-{engine}").exists()]


class Engines(PeersTest):
    def test_each_engine_collides_the_gas_and_keeps_its_energy(self):
        found = tables(self.peers("--balls", "20k", "--chart", "chart.svg").stdout)
        gas = found["gas, 20k balls"]
        del gas["engine"]
        self.assertEqual([name for name in gas if name in ENGINES.values() and "floor" not in name],
                         [name for name in self.built("peer", ENGINES) if "floor" not in name])
        for name, (ns, ratio, rate, drift, _, verdict, _) in gas.items():
            with self.subTest(engine=name):
                self.assertIn(name, self.chart())
                floor = name.startswith("floor")
                self.assertAlmostEqual(number(rate), 0 if floor else 100, delta=10)
                self.assertLess(abs(number(drift)), 0.005)
                self.assertEqual(verdict, "NO: collisions" if floor else "yes")
                ours = number(gas["ballpit, 2 cores" if "2 cores" in name else "ballpit"][0])
                self.assertAlmostEqual(number(ratio) * ours / number(ns), 1, delta=0.02)
                self.assertEqual(ratio.startswith("("), floor)
        peers = {name: number(row[0]) for name, row in gas.items() if not re.search("ballpit|floor|cores|GPU", name)}
        _, best, _, ratio = found[BEST]["gas, 20k balls"][:4]
        self.assertEqual((peers[best], ratio), (min(peers.values()), gas[best][1]))

    def test_a_pile_is_validated_by_its_height_overlap_and_stillness(self):
        self.write("my pit.ini", SHALLOW_PIT)
        pit = tables(self.peers("--worlds", "my pit.ini").stdout)["my pit.ini, 400 balls"]
        self.assertIn("no gravity", pit["textbook grid"][0])
        for name in set(self.built("peer", ENGINES)) - {"textbook grid", "floor (no collisions)"}:
            with self.subTest(engine=name):
                _, _, height, overlap, speed, _, verdict, _ = pit[name]
                self.assertEqual(verdict, "yes")
                self.assertAlmostEqual(number(height), 100, delta=3)
                self.assertTrue(0 < number(overlap) < 0.2 and number(speed) < 0.1)

    def test_each_engine_takes_the_worlds_that_it_can(self):
        self.write("mine.c", EXAMPLE)
        self.write("round.ini", "boundary = periodic\nmass = 1+4\nradius = 0.001\ntemperature = 1e-6\n")
        found = tables(self.peers("mine.c", "--worlds", "mixed,round.ini", "--balls", "2k", "--engines",
                                  "textbook,lammps", "--chart", "chart.svg").stdout)
        mixed, periodic = found["mixed, 2000 balls"], found["round.ini, 2000 balls"]
        self.assertEqual(mixed["textbook grid"][5], "yes")
        self.assertIn("only a plain gas", mixed["mine.c"][0])
        self.assertIn("no periodic box", periodic["textbook grid"][0])
        if self.built("peer", {"lammps": "LAMMPS"}):
            self.assertEqual((mixed["LAMMPS"][5], periodic["LAMMPS"][5]), ("yes", "yes"))
        for words in "best peer", "mixed, 2000 balls", found[BEST]["mixed, 2000 balls"][3].rstrip("0").rstrip("."):
            self.assertIn(words, self.chart())

    def test_a_users_file_is_built_and_timed_beside_the_rest(self):
        self.write("my engine.c", EXAMPLE.replace("BP_PEER_DT", "STEP"))
        found = tables(self.peers("my engine.c", "--flags", "-DSTEP=BP_PEER_DT", *SMALL).stdout)
        gas = found["gas, 10k balls"]
        ns, ratio, rate = map(number, gas["my engine.c"][:3])
        self.assertAlmostEqual(ratio * number(gas["ballpit"][0]) / ns, 1, delta=0.02)
        self.assertAlmostEqual(rate, 100, delta=10)
        self.assertEqual(found[BEST]["gas, 10k balls"][1], "my engine.c")
        self.assertEqual(list(PEERS.parent.glob("own-*")), [])

    def test_an_engine_that_does_the_work_badly_is_no_peer(self):
        self.write("lazy.c", EXAMPLE.replace("squared >= 4", "squared >= 2"))
        self.write("lossy.c", EXAMPLE.replace("        return;\n", "        return;\n    closing *= 0.99;\n"))
        self.write("leaky.c", EXAMPLE.replace("*position < 1 &&", "*position < -99 &&"))
        found = tables(self.peers("lazy.c", "lossy.c", "leaky.c", "--balls", "4k", "--engines", "floor").stdout)
        self.assertEqual([found["gas, 4000 balls"][name][5] for name in ("lazy.c", "lossy.c", "leaky.c")],
                         ["NO: collisions", "NO: energy", "NO: lost balls"])
        self.assertEqual(found[BEST]["gas, 4000 balls"][1:4], ["-", "-", "-"])

    def test_the_floor_is_no_peer_even_in_a_gas_without_collisions(self):
        self.write("thin.ini", "packing = 0.00002\n")
        found = tables(self.peers("--worlds", "thin.ini", "--balls", "1k", "--engines", "floor").stdout)
        self.assertEqual(found["thin.ini, 1k balls"]["floor (no collisions)"][5], "yes")
        self.assertEqual(found[BEST]["thin.ini, 1k balls"][1:4], ["-", "-", "-"])

    def test_effort_is_raised_until_the_work_is_done(self):
        self.write("mine.c", EXAMPLE.replace("squared >= 4", "effort < 2 || squared >= 4")
                   .replace("static double side;", "static double side;\nstatic int effort;") + """
            const char *bp_peer_load_world(const bp_peer_world *world)
            {
                bp_peer_describe("level %d", effort = world->effort);
                load(&(bp_peer_gas){world->count, world->width, world->balls});
                return NULL;
            }""")
        gas = tables(self.peers("mine.c", "--balls", "2k", "--engines", "floor").stdout)["gas, 2000 balls"]
        self.assertEqual(gas["mine.c"][5:], ["yes", "level 2"])

    def test_a_users_mistake_is_named(self):
        for text, saying in [("not C", "was not built"), (EXAMPLE.replace(".step = advance, ", ""), "needs all of"),
                             (EXAMPLE.replace("return 0; //", "exit(0); //"), "ended before it had been timed")]:
            self.write("mine.c", text)
            stderr = self.peers("mine.c", *SMALL, status=1).stderr
            self.assertIn(saying, stderr)
            self.assertIn("mine.c", stderr)

    @unittest.skipUnless((PEERS.parent / "peer-textbook-gpu").exists(), "built without OpenCL")
    def test_the_textbook_for_a_gpu_collides_the_gas(self):
        if "opencl:0" not in self.ballpit("devices").stdout:
            self.skipTest("there is no OpenCL device")
        done = self.peers("--device", "opencl:0", "--engines", "textbook-gpu", "--balls", "10k")
        gas = tables(done.stdout)["gas, 10k balls"]
        for name in "textbook GPU, opencl:0", "ballpit, opencl:0":
            self.assertAlmostEqual(number(gas[name][2]), 100, delta=20)
            self.assertNotIn("lost", gas[name][5])
        ns, ratio = map(number, gas["textbook GPU, opencl:0"][:2])
        self.assertAlmostEqual(ratio, ns / number(gas["ballpit, opencl:0"][0]), delta=0.02 * ratio)

    def test_bad_usage_is_refused(self):
        self.write("swap.ini", "mode = swap\n")
        for arguments, saying in [(["--engines", "havok"], "havok"), (["--balls", "10"], "at least"), (["-x"], "-x"),
                                  (["--worlds", "gas,dence"], "did you mean 'dense'"), (["--worlds", ","], "no world"),
                                  (["--worlds", "galton"], "obstacles"), (["--worlds", "swap.ini"], "mode"),
                                  (["--worlds", "two-balls"], "too few"), (["--engines", "sweep"], "sweep"),
                                  (["--worlds", "swap.ini", "--chart", "swap.ini"], "--chart")]:
            self.assertIn(saying, self.peers(*arguments, status=2).stderr)


class Broadphases(PeersTest):
    def test_all_list_the_same_pairs_in_any_scene(self):
        self.write("mine.cpp", SWEEP)
        self.write("round.ini", "balls = 500\nboundary = periodic\nradius = 1:10\norigin = -1e4,5\n")
        own = ["mine.cpp"] if self.built("broadphase", {"box2d": "C++"}) else []
        self.write("leaving.ini", "balls = 500\nlifespan = 1\n")
        done = self.peers("--broadphase", *own, "--worlds", "round.ini,leaving.ini,galton", "--chart", "chart.svg")
        found = tables(done.stdout)
        self.assertEqual(len(found), 3)
        for rows in found.values():
            for name in [*self.built("broadphase", BROADPHASES), *own]:
                self.assertEqual(rows[name][3], "yes")
                self.assertAlmostEqual(number(rows[name][2]), number(rows["ballpit"][2]), delta=2)
                self.assertGreater(number(rows[name][2]), 0)
                self.assertIn(name, self.chart())

    def test_the_first_mistake_is_shown(self):
        ending = "    return found;"
        mistakes = {
            "stale.c": (SWEEP.replace("entries[place - 1].low > ball.low", "0"), r"frame [2-9]: missed pair"),
            "twice.c": (SWEEP.replace(ending, "pairs[found] = pairs[0]; return found + 1;"), "frame 1: doubled pair"),
            "boxes.c": (SWEEP.replace("along * along + across", "across"), "frame 1: false pair .* are apart by"),
            "wild.c": (SWEEP.replace(ending, "pairs[found] = (bp_pairs_pair){~0U, ~0U}; return found + 1;"),
                       "are not two of its 2000 balls"),
            "flood.c": (SWEEP.replace(ending, "return capacity + 1;"), "or more pairs were listed"),
        }
        for name, (text, _) in mistakes.items():
            self.write(name, text)
        done = self.peers("--broadphase", *mistakes, "--balls", "2k", "--engines", "sweep", status=1)
        gas = tables(done.stdout)["gas, 2000 balls"]
        for name, (_, saying) in mistakes.items():
            self.assertRegex(gas[name][-1], saying)
        self.assertEqual((gas["stale.c"][3], gas["sweep and prune"][3]), ("NO: pairs", "yes"))
        shown = re.search(r"stale.c is wrong.* at \((.*), (.*)\) and \((.*), (.*)\) with radii 1 and 1", done.stderr)
        x, y, other_x, other_y = map(float, shown.groups())
        self.assertLess((x - other_x) ** 2 + (y - other_y) ** 2, 4)


if __name__ == "__main__":
    unittest.main()
