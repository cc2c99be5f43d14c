"""Tests that each rank finds the processors, the memory and the threads that it really has."""

import os
import re
import unittest

from launcher import BALLPIT_MPI, RanksTest
from support.program import parse_json

CORES = sorted(os.sched_getaffinity(0))
BENCH = ["bench", "--balls", 100, "--steps", 1, "--warmup", 0, "--repeats", 1, "--json"]


class Machine(RanksTest):
    def test_a_rank_counts_only_the_cores_that_it_is_bound_to(self):
        for binding in "OMP_PLACES=cores", "OMP_PROC_BIND=true":
            for cores in CORES[:1], CORES:
                def count(*settings):
                    job = self.launch("-n", 1, "env", *settings, "taskset", "-c", ",".join(map(str, cores)),
                                      BALLPIT_MPI, *BENCH)
                    return int(re.search(r'"processors": (\d+)', self.finish(job).stdout)[1])
                self.assertEqual(count(binding), 1 if len(cores) == 1 else count(), binding)

    def test_the_memory_limits_of_the_ranks_add_up(self):
        limit = ["prlimit", "--as=1000000000"]
        if self.launch("-n", 1, *limit, BALLPIT_MPI, "--version").wait() != 0:
            self.skipTest("a sanitizer needs more address space")
        job = self.launch("-n", 2, *limit, BALLPIT_MPI, "run", "--balls", "2e9")
        self.assert_one_message(job, "are 2 GB", status=2)

    def test_an_mpi_that_allows_no_threads_gets_none(self):
        arguments = ["run", "--balls", 5000, "--steps", 3, "--threads", 2]
        finished = self.finish(self.launch("-n", 2, os.environ["BALLPIT_THREADLESS"], *arguments, "--json"))
        self.assertEqual(finished.stderr.count("allows no threads"), 1)
        self.assertEqual(parse_json(finished.stdout)["threads"], 1)
        self.assertEqual(parse_json(finished.stdout)["state_hash"], self.json(*arguments)["state_hash"])


if __name__ == "__main__":
    unittest.main()
