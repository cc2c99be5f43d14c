"""Tests that any number of ranks gives the same results as one process, by comparing the JSON of `run` and `bench`."""

import os
import unittest

from launcher import BALLPIT_MPI, RanksTest
from support.cases import CASES, arguments_of

# The keys of a result of `bench` that must not depend on the ranks.
PHYSICS_KEYS = ("name", "balls", "substeps", "collisions", "energy_drift", "collisions_over_theory", "state_hash")


def physics_of(record):
    return [{key: result[key] for key in PHYSICS_KEYS} for result in record["results"]]


class Sameness(RanksTest):
    def assert_same_bench(self, rank_counts, *arguments):
        """Checks a sweep of `bench` on each number of ranks, and that most of its worlds really differ."""
        command = ["bench", "--repeats", 1, "--warmup", 0, "--no-scaling", *arguments]
        alone = physics_of(self.json(*command))
        self.assertGreater(len({result["state_hash"] for result in alone}), len(alone) // 2)
        for ranks in rank_counts:
            with self.subTest(ranks=ranks):
                record = self.on_ranks(ranks, *command)
                self.assertEqual(physics_of(record), alone)
                self.assertEqual({result["ranks"] for result in record["results"]}, {ranks})

    def test_every_rule_and_boundary(self):
        self.assert_same_bench([1, 2, 3, 4], "--balls", 900, "--steps", 12, "--gravity", "0.05,-0.3",
                               "--sweep", "boundary=walls,periodic", "--sweep", "mode=elastic,swap",
                               "--sweep", "separation=rewind,classic", "--sweep", "radius=1,0.5:1.5")

    def test_every_way_of_placing_balls(self):
        # These have lattices of many chunks, scattered groups, pins, empty space, and boxes cut along either axis.
        self.assert_same_bench([3], "--balls", 9000, "--steps", 4, "--sweep",
                               "scene=gas,dense,brownian,mixing,pile,corner,clusters,floor,wide,tall,heap")

    def test_every_figure_of_a_run(self):
        shared = self.assert_same_run(4, "--balls", 3000, "--mass", "1+4", "--restitution", 0.8, "--lifespan", 1,
                                      "--gravity", "0,-1", "--warmup", 5, "--steps", 30)
        self.assertEqual(shared["ranks"], 4)
        for key in "collisions", "crowded_collisions", "retired", "bytes_per_step", "messages_per_step":
            self.assertGreater(shared[key], 0, key)

    def test_scenes_with_walls(self):
        for scene in "galton", "effusion", "piston":
            shared = self.assert_same_run(3, scene, "--balls", 9000, "--warmup", 5, "--steps", 60)
            self.assertGreater(shared["walls"][0]["collisions"], 0)

    def test_the_cases_of_walls_and_shots(self):
        for name in "bowl-heats.ini", "plate-throws.ini", "peg-slide.ini", "near-tie.csv", "rack.csv":
            with self.subTest(name):
                self.assert_same_run(2, *arguments_of(name))

    def test_a_jam_stops_every_rank(self):
        job = self.launch("-n", 2, BALLPIT_MPI, "run", CASES / "piston-jams.ini")
        self.assert_one_message(job, "'piston' has jammed")

    def test_the_error_of_the_compressibility(self):
        shared = self.assert_same_run(2, "--balls", 500, "--restitution", 0.9, "--steps", 110)
        self.assertGreater(shared["compressibility_error"], 0)

    def test_ranks_with_no_balls(self):
        self.assertEqual(self.assert_same_run(4, "two-balls", "--steps", 300)["collisions"], 1)
        self.assert_same_run(2, "--balls", 0, "--box", "50x50", "--steps", 2)

    def test_threads_within_ranks(self):
        arguments = ["--balls", 12000, "--steps", 10, "--threads", 2]
        self.assertEqual(self.assert_same_run(2, *arguments)["threads"], self.json("run", *arguments)["threads"])

    def test_threads_share_the_search_across_a_cut(self):
        self.assert_same_bench([2, 3], "--balls", 3000, "--steps", 15, "--packing", 0.6, "--threads", 3,
                               "--sweep", "boundary=walls,periodic", "--sweep", "radius=1,0.3:2",
                               "--sweep", "restitution=1,0.2")

    def test_ranks_divide_the_processors(self):
        processors = sorted(os.sched_getaffinity(0))[:2]
        self.addCleanup(os.sched_setaffinity, 0, os.sched_getaffinity(0))
        os.sched_setaffinity(0, processors)
        arguments = ["run", "--balls", "30k", "--steps", 0]
        self.assertEqual(self.on_ranks(2, *arguments)["threads"], 1)

    def test_only_one_rank_prints(self):
        self.write("close.csv", "x,y\n5,5\n6,5\n40,40\n")
        arguments = ["run", "close.csv", "--steps", 3]
        alone = self.ballpit(*arguments)
        shared = self.finish(self.launch("-n", 3, BALLPIT_MPI, *arguments))
        self.assertIn("warning:", alone.stderr)
        self.assertEqual(shared.stderr, alone.stderr)
        self.assertEqual(shared.stdout.split("threads")[0], alone.stdout.split("threads")[0])
        self.assertRegex(shared.stdout, r"\nranks +3\n")
        self.assertNotIn("ranks", alone.stdout)

    def test_ranks_agree_in_a_search_that_depends_on_timings(self):
        job = self.launch("-n", 2, BALLPIT_MPI, "bench", "--budget", "0.001ms", "--repeats", 1, "--steps", 1,
                          "--warmup", 0, "--box", "400x400", "--substeps", 10)
        self.assert_one_message(job, "even one ball", status=2)


if __name__ == "__main__":
    unittest.main()
