"""Tests what World.plot() draws, by reading the figure's pixels."""

import io
import sys
import unittest
from unittest import mock

import ballpit
import matplotlib
import numpy as np
from matplotlib import image, pyplot
from numpy.testing import assert_allclose

matplotlib.use("agg")
RED, BLUE, WHITE, WALL = (1, 0, 0), (0, 0, 1), (1, 1, 1), (0.2, 0.2, 0.2)


def halves(count, **left):
    """Returns a lattice of slow blue balls in a box of 1,000 by 500. The left half is red, and updated by `left`."""
    rows = round((count / 2) ** 0.5)
    x, y = (np.mgrid[:2 * rows, :rows].reshape(2, -1) + 0.5) * 500 / rows
    world = ballpit.World.from_arrays(np.column_stack([x, y]), (0, 1), 100 / rows, box=(1000, 500), colours=0x0000ff)
    world.update(world.ids()[x < 500], colours=0xff0000, **left)
    return world


class Pictures(unittest.TestCase):
    def tearDown(self):
        pyplot.close("all")

    def assert_shows(self, ax, colours):
        """Checks the colour at each of some points of the world."""
        ax.figure.canvas.draw()
        pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1] / 255
        for point, colour in colours.items():
            column, row = ax.transData.transform(point).astype(int)
            assert_allclose(pixels[row, column, :3], colour, atol=0.02, err_msg=f"at {point}")

    def test_balls_and_walls_have_their_places_and_sizes(self):
        world = ballpit.World.from_arrays([[105, 5], [112, 4]], radii=[2, 1], colours=[0xff0000, 0x0000ff],
                                          box=(20, 10), origin=(100, 0))
        world.add_wall([(110, 8), (115, 8)], thickness=2)
        world.add_wall((118, 2), thickness=1)
        self.assert_shows(world.plot(), {
            (105, 5): RED, (106.8, 5): RED, (105, 6.8): RED, (107.2, 5): WHITE, (106.6, 6.6): WHITE,
            (112, 4.8): BLUE, (112, 5.2): WHITE,
            (112, 7.2): WALL, (112, 6.8): WHITE, (115.8, 8): WALL, (115.9, 8.9): WHITE,
            (118, 2.3): WALL, (118, 2.7): WHITE})

    def test_a_ball_on_a_periodic_corner_shows_in_all_four(self):
        world = ballpit.World.from_arrays([[0.1, 9.9]], box=(10, 10), boundary="periodic")
        self.assert_shows(world.plot(colour="red"), {(x, y): RED for x in (0.3, 9.7) for y in (0.3, 9.7)})

    def test_it_draws_on_the_axes_that_it_is_given_and_changes_nothing(self):
        world, twin = (ballpit.scene("galton", balls=100) for _ in range(2))
        ax = pyplot.subplots(1, 2)[1][1]
        self.assertIs(world.plot(ax, "temperature"), ax)
        self.assertEqual(len(pyplot.get_fignums()), 1)
        world.step(20)
        twin.step(20)
        self.assertEqual(world.state_hash, twin.state_hash)

    def test_numbers_go_to_the_balls_in_order_of_id(self):
        world = ballpit.World.from_arrays([[2, 2], [6, 2]], ids=[9, 4], box=(8, 4))
        scale = matplotlib.colormaps["viridis"]
        self.assert_shows(world.plot(colour=[-1, 3]), {(6, 2): scale(0.0)[:3], (2, 2): scale(1.0)[:3]})

    def test_many_balls_become_a_field(self):
        world = halves(80_000, velocities=(3, 4), masses=2)
        ax = world.plot()
        self.assertEqual([len(each.get_offsets()) for each in ax.collections], [0])
        self.assert_shows(ax, {(250, 250): RED, (750, 250): BLUE})
        packing = np.pi * 0.2 ** 2
        for colour, (left, right) in dict(speed=(5, 1), mass=(2, 1), flow=(5, 1), temperature=(0, 0),
                                          density=(packing, packing)).items():
            values = world.plot(colour=colour).images[0].get_array()
            assert_allclose([values[:, :20].mean(), values[:, -20:].mean()], [left, right], rtol=0.03, atol=1e-6,
                            err_msg=colour)

    def test_the_field_of_a_gas_has_its_temperature(self):
        values = ballpit.scene(balls="60k", temperature=3).plot(colour="temperature").images[0].get_array()
        assert_allclose(values.mean(), 3, rtol=0.01)

    def test_every_colour_suits_a_world_with_few_balls_or_none(self):
        for world in ballpit.World((9, 9)), ballpit.World.from_arrays([[4, 4]], box=(9, 9)):
            for colour in None, "own", "speed", "mass", "density", "temperature", "flow", "red", np.ones(len(world)):
                ax = world.plot(colour=colour)
                ax.figure.canvas.draw()
                self.assertEqual((ax.get_xlim(), len(ax.collections[0].get_offsets())), ((0, 9), len(world)))
                pyplot.close()

    def test_a_bad_colour_is_refused_before_a_figure_opens(self):
        world = ballpit.scene(balls=10)
        self.assertRaisesRegex(ballpit.ArgumentError, "speed, mass.*'sped'", world.plot, colour="sped")
        self.assertRaisesRegex(ballpit.ArgumentError, r"shape \(10,\)", world.plot, colour=[1, 2])
        self.assertEqual(pyplot.get_fignums(), [])

    def test_a_notebook_gets_the_picture_once(self):
        world = halves(200)
        pixels = image.imread(io.BytesIO(world._repr_png_()))[..., :3]
        red, blue = (np.nonzero((pixels == colour).all(2))[1] for colour in (RED, BLUE))
        self.assertLess(red.max(), blue.min())
        self.assertEqual(pyplot.get_fignums(), [])
        world.close()
        self.assertIsNone(world._repr_png_())

    def test_matplotlib_is_optional(self):
        world = ballpit.World((9, 9))
        with mock.patch.dict(sys.modules, matplotlib=None):
            self.assertIsNone(world._repr_png_())
            self.assertRaisesRegex(ImportError, "pip install matplotlib", world.plot)


if __name__ == "__main__":
    unittest.main()
