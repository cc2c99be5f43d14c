"""A rank takes no more of its machine than it was given, and no less."""

import os
import re
import unittest

from launcher import RANKED, RanksTest
from support.program import parse_json

CORES = sorted(os.sched_getaffinity(0))
BENCH = ["bench", "--balls", 100, "--steps", 1, "--warmup", 0, "--repeats", 1, "--json"]


class Machine(RanksTest):
    def test_a_rank_that_is_bound_to_one_core_knows_it(self):
        for binding in "OMP_PLACES=cores", "OMP_PROC_BIND=true":
            for cores in CORES[:1], CORES:
                def count(*settings):
                    job = self.launch("-n", 1, "env", *settings, "taskset", "-c", ",".join(map(str, cores)), RANKED,
                                      *BENCH)
                    return int(re.search(r'"processors": (\d+)', self.finish(job).stdout)[1])
                self.assertEqual(count(binding), 1 if len(cores) == 1 else count(), binding)

    def test_each_rank_has_a_limit_on_its_memory_of_its_own(self):
        limit = ["prlimit", "--as=1000000000"]
        if self.launch("-n", 1, *limit, RANKED, "--version").wait() != 0:
            self.skipTest("a sanitizer needs more addresses")
        self.assert_one_message(self.launch("-n", 2, *limit, RANKED, "run", "--balls", "2e9"), "are 2 GB", status=2)

    def test_an_mpi_that_allows_no_threads_gets_none(self):
        arguments = ["run", "--balls", 5000, "--steps", 3, "--threads", 2]
        told = self.finish(self.launch("-n", 2, os.environ["BALLPIT_THREADLESS"], *arguments, "--json"))
        self.assertEqual(told.stderr.count("allows no threads"), 1)
        self.assertEqual(parse_json(told.stdout)["threads"], 1)
        self.assertEqual(parse_json(told.stdout)["state_hash"], self.json(*arguments)["state_hash"])


if __name__ == "__main__":
    unittest.main()
