"""Tests reading and writing balls as numpy arrays."""

import unittest
from fractions import Fraction

import ballpit
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal


def gas(steps=50):
    world = ballpit.scene("gas", balls=500, radius="0.5:1", mass="area", boundary="periodic", threads=1)
    world.step(steps)
    return world


class Reading(unittest.TestCase):
    def test_what_was_added_comes_back_in_order_of_id(self):
        world = ballpit.World.from_arrays([[1, 2], [5, 6], [-3, 4]], [[7, 8], [9, 10], [11, 12]], [0.5, 1, 0.25],
                                          [2, 3, 4], colours=0xff8800, types=[1, 2, 2**32 - 1],
                                          ids=[2**63 - 1, 0, 7], box=(16, 8), origin=(-8, 0))
        self.assertEqual(len(world), 3)
        self.assertEqual(world.ids().tolist(), [0, 7, 2**63 - 1])
        self.assertEqual(world.positions().tolist(), [[5, 6], [-3, 4], [1, 2]])
        self.assertEqual(world.velocities().tolist(), [[9, 10], [11, 12], [7, 8]])
        self.assertEqual(world.radii().tolist(), [1, 0.25, 0.5])
        self.assertEqual(world.masses().tolist(), [3, 4, 2])
        self.assertEqual(world.colours().tolist(), [0xff8800] * 3)
        self.assertEqual(world.types().tolist(), [2, 2**32 - 1, 1])
        self.assertEqual(world.balls([7]).tolist(), [(-3, 4, 11, 12, 0.25, 4, 7, 0xff8800, 2**32 - 1)])

    def test_every_reader_agrees_with_the_records(self):
        world = gas()
        self.assertFalse(np.array_equal(world.ids(order="storage"), world.ids()))
        assert_array_equal(world.balls(), world.balls(world.ids()))
        for order in "id", "storage":
            balls = world.balls(world.ids(order=order))
            assert_array_equal(world.positions(order=order).T, [balls["x"], balls["y"]])
            assert_array_equal(world.velocities(order=order).T, [balls["vx"], balls["vy"]])
            assert_array_equal(world.radii(order=order), balls["radius"])
            assert_array_equal(world.masses(order=order), balls["mass"])
            single = world.positions(order=order, dtype="f4")
            self.assertEqual(single.dtype, np.float32)
            assert_array_equal(single, world.positions(order=order).astype("f4"))

    def test_arrays_are_copies(self):
        world = gas()
        before, positions = world.state_hash, world.positions()
        kept = positions.copy()
        world.velocities()[:] = 0
        self.assertEqual(world.state_hash, before)
        world.step(5)
        world.close()
        assert_array_equal(positions, kept)

    def test_an_empty_world_gives_and_takes_empty_arrays(self):
        world = ballpit.World((10, 10))
        self.assertEqual((world.positions().shape, world.ids().shape, world.balls().shape), ((0, 2), (0,), (0,)))
        self.assertEqual(len(world.add([])), 0)
        world.set_velocities([])
        world.kick((1, 0))
        world.remove([])
        self.assertEqual(len(world.collisions()), 0)

    def test_queries_find_what_numpy_does(self):
        world = ballpit.scene("gas", balls=500)
        x, ids = world.positions(), world.ids()
        assert_array_equal(world.query_circle((30, 30), 9), ids[np.hypot(*(x - 30).T) <= 10])
        outside = np.maximum(np.abs(x - (20, 25)) - (10, 5), 0)
        assert_array_equal(world.query_rectangle((10, 20), (20, 10)), ids[np.hypot(*outside.T) <= 1])
        self.assertEqual(world.pick(x[17] + 0.5), ids[17])
        self.assertIsNone(world.pick((-5, -5)))


class Writing(unittest.TestCase):
    def test_any_layout_and_numeric_type_is_taken(self):
        wanted = np.arange(1000).reshape(500, 2) % 7
        unaligned = np.zeros(8001, np.uint8)[1:].view("f8").reshape(500, 2)
        unaligned[:] = wanted
        forms = [wanted.astype(dtype) for dtype in ("f2", "f4", "f8", ">f4", ">f8", np.longdouble, "i1", "u8", object)]
        forms += [np.asfortranarray(wanted, "f8"), np.repeat(wanted * 1.0, 2, axis=1)[:, ::2], unaligned,
                  (wanted[::-1] * 1.0)[::-1], wanted.tolist(), [[Fraction(int(x)), y] for x, y in wanted]]
        world = gas()
        for index, form in enumerate(forms):
            with self.subTest(index):
                world.set_velocities((9, 9))
                world.set_velocities(form)
                assert_array_equal(world.velocities(), wanted)
        for ids in [3, 1], (3.0, 1.0), np.array([3, 9, 1], ">u2")[::2], range(3, 0, -2):
            self.assertEqual(world.balls(ids)["id"].tolist(), [3, 1])

    def test_every_order_of_ids_gives_the_same_bits(self):
        changes = np.random.default_rng(1).normal(size=(500, 2))
        for method in "set_velocities", "kick":
            hashes = set()
            for order in None, gas().ids(order="storage"), np.arange(500, 0, -1):
                world = gas()
                wanted = changes + (world.velocities() if method == "kick" else 0)
                getattr(world, method)(changes if order is None else changes[order - 1], order)
                assert_array_equal(world.velocities(), wanted.astype("f4"))
                world.step(20)
                hashes.add(world.state_hash)
            self.assertEqual(len(hashes), 1)

    def test_an_update_changes_only_what_it_names(self):
        world = gas()
        wanted = world.balls()
        world.update([4, 2], radii=0.25, types=[8, 9])
        world.kick((1, 0), 7)
        world.set_positions((3, 4), 9)
        wanted["radius"][[3, 1]], wanted["type"][[3, 1]] = 0.25, [8, 9]
        wanted["vx"][6] = np.float32(wanted["vx"][6] + 1)
        wanted["x"][8], wanted["y"][8] = 3, 4
        assert_array_equal(world.balls(), wanted)

    def test_ids_are_never_used_twice(self):
        world = ballpit.World((10, 10))
        self.assertEqual(world.add([[2, 2], [5, 5]]).tolist(), [1, 2])
        world.remove(2)
        self.assertEqual(world.add((5, 5)).tolist(), [3])
        assert_allclose(world.positions(), [[2, 2], [5, 5]])


if __name__ == "__main__":
    unittest.main()
