"""Tests a world's settings, measurements and copies."""

import copy
import multiprocessing
import pickle
import resource
import unittest

import ballpit
import numpy as np
from numpy.testing import assert_allclose

SETTINGS = dict(mode="swap", separation="classic", restitution=0.5, wall_restitution=0.25, gravity=(1, -2), dt=0.125,
                substeps=3, squash=0.5, lifespan=9, nudge=2, seed=2**64 - 1, recording=True, threads=2, simd="scalar",
                broadphase="all-pairs", unwrapped=True, device="auto")


def stepped_hash(world):
    world.step(20)
    return world.state_hash


class Worlds(unittest.TestCase):
    def test_each_setting_changes_only_itself(self):
        defaults = {name: getattr(ballpit.World((9, 9)), name) for name in SETTINGS}
        for name, value in SETTINGS.items():
            world = ballpit.World((9, 9), **{name: value})
            self.assertNotEqual(value, defaults[name])
            self.assertEqual({other: getattr(world, other) for other in SETTINGS}, {**defaults, name: value})
        world.threads = "auto"
        self.assertEqual(world.threads, 0)

    def test_the_box(self):
        world = ballpit.World((8, 4), origin=(-1, 2), boundary="periodic")
        self.assertEqual((world.box, world.origin, world.boundary), ((8, 4), (-1, 2), "periodic"))
        self.assertEqual(repr(world), "<ballpit.World of 0 balls in 8 x 4, periodic, t=0>")

    def test_two_balls_part_as_the_closed_form_says(self):
        world = ballpit.World.from_arrays([[2, 5], [6, 5]], [[2, 0], [0, 0]], 0.5, [1, 3], box=(20, 10), dt=0.04,
                                          recording=True)
        seen = []
        for _ in range(175):
            world.step()
            seen.append(world.collisions())
        pair, wall = np.concatenate(seen)
        assert_allclose(pair.tolist(), [1, 2, 5.5, 5, 1, 0, 3, 1.5, ballpit.NO_WALL], atol=1e-5)
        assert_allclose(wall.tolist(), [1, ballpit.NO_BALL, 0, 5, -1, 0, 2, 6, 0], atol=1e-5)
        assert_allclose(world.positions(), [[1.5, 5], [11.5, 5]], atol=1e-5)
        assert_allclose([world.time, world.kinetic_energy, *world.momentum, world.virial], [7, 2, 4, 0, 3], atol=1e-5)
        self.assertEqual([world.totals[name] for name in ("steps", "collisions", "wall_collisions")], [175, 1, 1])
        world.gravity = 0, -2
        self.assertEqual(world.potential_energy, 40)

    def test_overlap(self):
        world = ballpit.World.from_arrays([[2, 2], [3.5, 2], [8, 8], [8, 7]], box=(16, 16))
        self.assertEqual(world.measure_overlap(), (2, 0.75, 1))
        self.assertEqual(world.measure_overlap(0.6).pairs, 1)
        self.assertEqual(world.overlaps().tolist(), [(1, 2, 0.5), (3, 4, 1)])
        self.assertEqual(world.overlaps(1).tolist(), [])

    def test_a_field_is_numpys_histogram(self):
        world = ballpit.scene(balls=2000, mass="1:2", origin=(-30, 5))
        (x, y), v, mass = world.positions().T, world.velocities(), world.masses()
        for corner, size in (None, None), ((0, 10), (50, 20)):
            (left, bottom), (width, height) = corner or world.origin, size or world.box
            field = world.field(5, 3, corner=corner, size=size)
            for name, weights in ("count", None), ("mass", mass), ("momentum_y", mass * v[:, 1]):
                wanted, _, _ = np.histogram2d(y, x, (3, 5), [(bottom, bottom + height), (left, left + width)],
                                              weights=weights)
                assert_allclose(field[name], wanted, atol=1e-4)

    def test_inaccurate_steps_give_each_warning_once(self):
        world = ballpit.scene(balls=100, substeps=1, dt=5)
        with self.assertWarnsRegex(ballpit.WorldWarning, "substeps") as caught:
            world.step(20)
        messages = [str(warning.message) for warning in caught.warnings]
        self.assertEqual(len(messages), len(set(messages)))
        self.assertEqual(caught.filename, __file__)

    def test_a_copy_goes_on_as_the_original_does(self):
        world = ballpit.scene("pile", balls=300, threads=1, broadphase="hash")
        world.recording = True
        world.step(30)
        twins = [pickle.loads(pickle.dumps(world)), copy.copy(world), copy.deepcopy(world)]
        wanted = stepped_hash(world)
        for twin in twins:
            self.assertEqual((twin.threads, twin.broadphase, twin.recording), (1, "hash", True))
            self.assertEqual((stepped_hash(twin), twin.totals), (wanted, world.totals))

    def test_pickling_needs_no_file(self):
        world = ballpit.scene("galton", balls=100)
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (0, limits[1]))
        try:
            twin = pickle.loads(pickle.dumps(world))
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, limits)
        self.assertEqual(stepped_hash(twin), stepped_hash(world))

    def test_a_damaged_pickle_is_refused(self):
        checkpoint, *rest = ballpit.scene(balls=10).__getstate__()
        with self.assertRaisesRegex(ballpit.FormatError, "cut off"):
            ballpit.World.__new__(ballpit.World).__setstate__((checkpoint[:-1], *rest))

    def test_a_forked_process_can_use_threads_after_its_parent_has(self):
        world = ballpit.scene(balls=20_000, threads=2)
        world.step()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            self.assertEqual(pool.apply_async(stepped_hash, [world]).get(60), stepped_hash(world))

    def test_an_exception_survives_pickling(self):
        with self.assertRaises(KeyError) as caught:
            ballpit.World((9, 9)).remove(5)
        self.assertEqual(str(pickle.loads(pickle.dumps(caught.exception))), "no ball has id 5")


if __name__ == "__main__":
    unittest.main()
