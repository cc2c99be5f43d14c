"""Tests the CSV file of averages over a grid that `ballpit run --field` writes."""

import unittest

import numpy
import pandas
from support.program import ProgramTest


class Field(ProgramTest):
    def test_cells_hold_the_sums_of_the_final_balls(self):
        self.ballpit("run", "--balls", 500, "--box", "120x60", "--origin", "7,-9", "--mass", "1:3", "--steps", 20,
                     "--field", "field.csv", "--cells", "4x3", "-o", "end.csv")
        field, balls = (pandas.read_csv(self.folder / name) for name in ("field.csv", "end.csv"))
        cells = balls.groupby([(balls.y + 9) // 20, (balls.x - 7) // 30])
        self.assertEqual(len(field), 12)
        for cell, ((row, column), own) in zip(field.itertuples(), cells):
            self.assertEqual((cell.column, cell.row, cell.x, cell.y, cell.balls),
                             (column, row, 22 + 30 * column, 1 + 20 * row, len(own)))
            flow = [numpy.average(own[axis], weights=own.mass) for axis in ("vx", "vy")]
            heat = (own.mass * ((own.vx - flow[0]) ** 2 + (own.vy - flow[1]) ** 2)).sum() / 2
            numpy.testing.assert_allclose([cell.mass, cell.density, cell.flow_x, cell.flow_y, cell.temperature],
                                          [own.mass.sum(), numpy.pi * len(own) / 600, *flow, heat / (len(own) - 1)],
                                          atol=1e-5)

    def test_default_cells_are_square_and_empty_ones_have_no_flow(self):
        self.ballpit("run", "--balls", 1, "--box", "128x32", "--steps", 0, "--field", "field.csv")
        field = pandas.read_csv(self.folder / "field.csv")
        self.assertEqual((field.column.max(), field.row.max()), (63, 15))
        self.assertEqual((field.flow_x.count(), field.temperature.count()), (1, 0))

    def test_bad_requests_are_refused_before_any_step(self):
        endless = "run", "--steps", "1e15"
        self.refused(*endless, "--cells", "4x4", status=2, saying="--cells needs --field")
        self.refused(*endless, "--field", "f.csv", "--cells", "4.5x4", status=2, saying="whole")
        self.refused(*endless, "--field", "f.csv", "--cells", "1e4x1e4", status=2, saying="limit")
        self.refused(*endless, "--field", "f.png", status=2, saying=".csv")
        self.refused(*endless, "--field", "f.csv", "-o", "f.csv", status=2, saying="cannot both write")
        self.refused(*endless, "--field", "nowhere/f.csv", status=1, saying="nowhere/f.csv")
        self.write("start.csv", "x,y\n1,1\n")
        self.refused("run", "start.csv", "--field", "start.csv", status=2, saying="would replace the scene")


if __name__ == "__main__":
    unittest.main()
