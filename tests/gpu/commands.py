"""Tests --device and `ballpit devices`, mostly through the mock OpenCL library, whose options mock.c lists."""

import os
import subprocess
import sys
import unittest
from pathlib import Path

from support.cases import OPTIONS, arguments_of
from support.program import PROGRAM, SOURCE, ProgramTest

# The keys of a report that may differ between the CPU and a device.
DEVICE_DEPENDENT = {"seconds", "ns_per_ball_step", "device", "threads", "simd", "broadphase"}
PADDING = "[padding]\nballs = 32\nradius = 0.5\n"


def mock(words=""):
    """Returns the environment in which a program loads the mock with these options."""
    return {"LD_LIBRARY_PATH": os.environ["MOCK"], "BALLPIT_MOCK": words}


def results(report):
    return {key: value for key, value in report.items() if key not in DEVICE_DEPENDENT}


class Devices(ProgramTest):
    def test_a_run_on_a_gpu_reports_and_logs_what_the_cpu_does(self):
        listed = self.json("devices", env=mock("gpu"))["devices"]
        self.assertEqual([(row["device"], row["gpu"], row["usable"]) for row in listed[:2]],
                         [("cpu", False, True), ("opencl:0", True, True)])
        run = ["run", "--balls", 2000, "--mass", "1+4", "--steps", 30, "--every", 10]
        cpu = self.json(*run, "--log", "cpu.csv", "-o", "cpu.xyz")
        gpu = self.json(*run, "--log", "gpu.csv", "-o", "gpu.xyz", "--device", "gpu", env=mock("gpu"))
        self.assertEqual((cpu["device"], gpu["device"]), ("cpu", listed[1]["name"]))
        self.assertEqual(results(gpu), results(cpu))
        for kind in "csv", "xyz":
            self.assertEqual((self.folder / f"gpu.{kind}").read_text(), (self.folder / f"cpu.{kind}").read_text())

    def test_every_case_ends_as_on_the_cpu(self):
        for name in OPTIONS:
            with self.subTest(name):
                path, *options = arguments_of(name)
                plain = self.json("run", path, *options)
                if plain["balls"] <= 32:  # the CPU always steps so few, so add balls that keep out of the way
                    more = "".join(f"{x},1,0,0,0.5,1\n" for x in range(1, 33))
                    path = self.write(name, path.read_text() + (more if path.suffix == ".csv" else PADDING))
                    options += ["--mode", "none"] if plain["balls"] == 1 else []
                options += ["--warmup", 0, "--steps", min(plain["steps"], 400)]  # launches on PoCL are slow
                cpu, gpu = (self.json("run", path, *options, "--device", word) for word in ("cpu", "opencl:0"))
                self.assertNotEqual(gpu["device"], "cpu")
                self.assertEqual(results(gpu), results(cpu))

    def test_compare_finds_the_same_diffusion(self):
        def diffusion(device):
            starts = self.json("compare", "--balls", 200, "--steps", 20, "--device", device)["starts"]
            return [(rule["state_hash"], rule["rms_distance"], rule["diffusion_coefficient"])
                    for start in starts for rule in start["rules"].values()]

        self.assertEqual(diffusion("opencl:0"), diffusion("cpu"))

    def test_bench_sweeps_devices(self):
        cpu, gpu = self.json("bench", "--balls", 1000, "--steps", 5, "--warmup", 5, "--repeats", 1,
                             "--sweep", "device=cpu,opencl:0")["results"]
        self.assertEqual(cpu["state_hash"], gpu["state_hash"])
        self.assertEqual((cpu["device"], cpu["device_bytes_per_ball"]), ("cpu", None))
        self.assertNotEqual(gpu["device"], "cpu")
        self.assertGreater(gpu["device_bytes_per_ball"], 40)

    def test_the_table_of_speeds_shows_a_gas_that_collides(self):
        table = subprocess.run([sys.executable, SOURCE / "bench/gpu/table.py", "--build", Path(PROGRAM).parent,
                                "--device", "opencl:0", "--balls", "1e4", "--steps", "10", "--rounds", "1"],
                               stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
        row = dict(zip(*([cell.strip() for cell in table[line].split("|")] for line in (2, 4))))
        self.assertAlmostEqual(float(row["collisions"]), 0.03, delta=0.006)
        self.assertAlmostEqual(float(row["CPU / GPU"]) * float(row["GPU ns/ball-step"]) / float(row["CPU ns"]), 1, 2)

    def test_auto_takes_only_a_gpu_and_only_for_a_large_world_that_fits(self):
        for balls, words, taken in [("200k", "gpu", True), ("10k", "gpu", False), ("200k", "", False),
                                    ("200k", "gpu little-memory", False), ("200k", "gpu no-doubles", False)]:
            with self.subTest(balls=balls, words=words):
                report = self.json("run", "--balls", balls, "--steps", 1, "--device", "auto", env=mock(words))
                self.assertEqual(report["device"] != "cpu", taken)

    def test_an_unusable_device_is_listed_and_refused_with_the_reason(self):
        for words, reason in [("no-doubles", "no double precision"), ("no-subnormals", "no subnormal floats"),
                              ("bad-compiler", "refuses the kernels"), ("wrong-result", "was not the CPU's"),
                              ("inexact-division", "no correctly rounded division"),
                              ("no-claim inexact-root", "no correctly rounded square root"),
                              ("lost-at=200", "was lost")]:
            with self.subTest(words):
                row = self.json("devices", env=mock(f"gpu {words}"))["devices"][1]
                self.assertFalse(row["usable"])
                self.assertIn(reason, row["reason"])
                self.refused("run", "--device", "gpu", status=1, saying=["opencl:", reason], env=mock(f"gpu {words}"))

    def test_a_device_that_rounds_correctly_need_not_claim_to(self):
        self.assertTrue(self.json("devices", env=mock("no-claim"))["devices"][1]["usable"])

    def test_a_missing_device_is_refused_by_every_command(self):
        for command in "run", "bench", "compare", "validate":
            self.refused(command, "--device", "gpu", status=1, saying="no driver", env=mock("no-driver"))
        self.refused("run", "--device", "gpu", status=1, saying="no GPU", env=mock())
        self.refused("run", "--device", "opencl:63", status=1, saying="no device opencl:63")
        self.refused("run", "--device", "cuda", status=2, saying="must be cpu, gpu, auto or opencl:N")
        self.assertIn("no driver", self.ballpit("devices", env=mock("no-driver")).stdout)
        self.write("libOpenCL.so.1", "")
        self.refused("run", "--device", "gpu", status=1, saying="not installed", env={"LD_LIBRARY_PATH": self.folder})

    def test_too_little_memory_is_refused(self):
        for words, reason in ("little-memory", "they need at least"), ("small-buffers", "its largest buffer"):
            self.refused("run", "--balls", "150k", "--device", "opencl:0", status=1, env=mock(words),
                         saying=["too little memory for 150000 balls", reason])

    def test_a_run_that_loses_its_device_can_go_on_from_its_checkpoint(self):
        message = self.refused("run", "--balls", 500, "--steps", 1000, "--device", "opencl:0", "--checkpoint",
                               "a.ballpit", "--checkpoint-every", 50, status=1, saying="was lost",
                               env=mock("lost-at=2000"))
        step = int(message.partition("at step ")[2].split()[0])
        self.assertTrue(0 < step < 1000 and step % 50 == 0, message)
        self.assertEqual(self.json("run", "a.ballpit", "--steps", 1000 - step)["state_hash"],
                         self.json("run", "--balls", 500, "--steps", 1000)["state_hash"])


if __name__ == "__main__":
    unittest.main()
