"""Compiles the OpenCL kernels with clang for NVIDIA's and AMD's GPUs, and checks the assembly. This needs no GPU."""

import os
import re
import subprocess
import unittest

# These kernels read every ball. They must use no stack, which on a GPU is in slow memory.
BUSIEST = ["fly", "find", "count_balls", "scatter"]


def compile_for(target, library, *options):
    """Returns the assembly for a target. `library` is libclc's file of OpenCL's built-in functions for it."""
    return subprocess.run(
        [os.environ["CLANG"], "-x", "cl", "-cl-std=CL1.2", "-cl-fp32-correctly-rounded-divide-sqrt", "-O2", "-S",
         "-Wall", "-Wextra", "-Werror", "-Wno-unused-function", "-Wno-unused-parameter", "-target", target, *options,
         "-Xclang", "-mlink-builtin-bitcode", "-Xclang", os.path.join(os.environ["LIBCLC"], library),
         os.environ["KERNELS"], "-o", "-"], stdout=subprocess.PIPE, check=True, text=True).stdout


class Targets(unittest.TestCase):
    def test_nvidia(self):
        code = compile_for("nvptx64--nvidiacl", "nvptx64--nvidiacl.bc", "-march=sm_70")
        self.assertNotIn(".extern .func", code)
        # No operation may be fused or approximate, or lack the suffix .rn that keeps the assembler from fusing it.
        self.assertEqual(re.findall(r"\b(?:fma|mad|add|sub|mul|div|sqrt|rcp)(?:\.approx|\.full|\.ftz)*\.f\d\d|"
                                    r"\bfma\.rn\.f\d\d", code), [])
        self.assertEqual(re.findall(r"\batom\.\S*64\b", code), [])
        for kernel in BUSIEST:
            self.assertNotIn("__local_depot", re.search(rf"(?s)\.entry {kernel}\(.*?\n}}", code)[0], kernel)

    def test_no_parameter_is_an_array_which_nvidias_drivers_470_and_525_cannot_pass_on(self):
        with open(os.environ["KERNELS"], encoding="utf-8") as file:
            self.assertEqual(re.findall(r"[(,]\s*(?:\w+ )+\**\w+\[\w*\][,)]", re.sub("//.*", "", file.read())), [])

    def test_amd(self):
        code = compile_for("amdgcn-mesa-mesa3d", "gfx900-amdgcn-mesa-mesa3d.bc", "-mcpu=gfx900", "-nogpulib")
        for kernel in BUSIEST:
            self.assertEqual(re.search(rf"(?s)\n{kernel}:.*?; ScratchSize: (\d+)", code)[1], "0", kernel)


if __name__ == "__main__":
    unittest.main()
