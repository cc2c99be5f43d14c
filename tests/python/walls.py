"""Tests adding, changing and reading obstacles and the sides of the box."""

import copy
import unittest

import ballpit
from numpy.testing import assert_allclose, assert_array_equal


class Walls(unittest.TestCase):
    def test_a_ball_leaves_a_piston_as_the_closed_form_says(self):
        world = ballpit.World.from_arrays((10, 5), box=(40, 10), dt=4, recording=True)
        piston = world.add_wall([(4, 0), (4, 10)], thickness=2, name="piston", velocity=(2, 0))
        world.step()
        assert_allclose(world.velocities(), [[4, 0]], atol=1e-5)
        assert_allclose(world.wall_lines("piston"), [[[12, 0], [12, 10]]], atol=1e-5)
        wall = world.wall(piston)
        assert_allclose([wall[name] for name in ("collisions", "impulse_x", "work", "x")], [1, -4, 8, 8], atol=1e-4)
        self.assertEqual(world.collisions()[["first", "second", "wall"]].tolist(), [(1, ballpit.NO_BALL, piston)])

    def test_pegs_chains_and_lines(self):
        world = ballpit.World((16, 16))
        lines = [[[1, 2], [3, 4]], [[3, 4], [5, 7]]]
        peg = [[[1, 2], [1, 2]]]
        for shape, wanted in ((1, 2), peg), ([(1, 2)], peg), ([(1, 2), (3, 4), (5, 7)], lines), (lines, lines):
            assert_array_equal(world.wall_lines(world.add_wall(shape)), wanted)
        world.remove_wall(5)
        self.assertEqual(world.walls()["id"].tolist(), [0, 1, 2, 3, 4, 6, 7])

    def test_every_change_arrives_and_survives_a_copy(self):
        world = ballpit.World((16, 16))
        world.add_wall((8, 8), name="pég")
        world.update_wall("pég", thickness=1, offset=(2, 3), velocity=(4, 5), shake=(0.5, 0.25, 6), until=7,
                          restitution=0.75, temperature=9)
        world.update_wall("bottom", temperature=2)
        walls = copy.copy(world).walls()
        self.assertEqual(walls[4].tolist(), (4, 1, "pég", 1, 2, 3, 4, 5, 0.5, 0.25, 6, 7, 0.75, 9, 0, 0, 0, 0))
        self.assertEqual(walls["temperature"].tolist(), [0, 0, 2, 0, 9])

    def test_a_refusal_leaves_no_wall_behind(self):
        world = ballpit.World((16, 16), boundary="periodic")
        self.assertRaisesRegex(ValueError, "restitution", world.add_wall, (1, 1), restitution=2)
        self.assertRaisesRegex(ValueError, "at most 63 bytes", world.add_wall, (1, 1), name="é" * 32)
        self.assertRaisesRegex(TypeError, "colour", world.add_wall, (1, 1), colour=2)
        self.assertRaisesRegex(ValueError, r"shape \(N, 2\)", world.add_wall, [(1, 1, 1)])
        self.assertRaises(ValueError, world.add_wall, [])
        self.assertRaisesRegex(KeyError, "no wall is called 'lid'", world.wall, "lid")
        self.assertRaises(KeyError, world.update_wall, "left", temperature=1)
        self.assertEqual(len(world.walls()), 0)
        for _ in range(2):
            world.add_wall((1, 1), name="peg")
        self.assertRaisesRegex(ValueError, "2 walls", world.remove_wall, "peg")


if __name__ == "__main__":
    unittest.main()
