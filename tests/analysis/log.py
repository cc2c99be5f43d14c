"""`ballpit run --log` writes a CSV time series that pandas can read without options."""

import unittest

import pandas

from support.program import SOURCE, ProgramTest

GAS = ["run", "--balls", 500, "--boundary", "periodic", "--warmup", 10]


class Log(ProgramTest):
    def run_logged(self, *options):
        summary = self.json(*options, "--log", "log.csv", "--every", 100)
        return summary, pandas.read_csv(self.folder / "log.csv")

    def test_rows_add_up_to_the_summary(self):
        summary, log = self.run_logged(*GAS, "--steps", 250)
        self.assertEqual(list(log.step), [0, 100, 200, 250])
        self.assertEqual({str(kind) for kind in log.dtypes}, {"int64", "float64"})
        self.assertEqual(log.collisions.iloc[-1], summary["collisions"])
        self.assertAlmostEqual(log.energy.iloc[-1], summary["energy_end"], delta=1e-8)
        self.assertAlmostEqual((log.compressibility * log.time.diff()).sum() / summary["time"],
                               summary["compressibility"], delta=1e-5)
        self.assertAlmostEqual((log.collision_rate * log.time.diff()).sum() * 500 / 2, summary["collisions"],
                               delta=1e-6)
        self.assertTrue(log.heavy_temperature.isna().all())
        self.assertEqual(summary["state_hash"], self.json(*GAS, "--steps", 250)["state_hash"])

    def test_it_shows_two_masses_coming_to_one_temperature(self):
        _, log = self.run_logged(*GAS, "--warmup", 0, "--steps", 600, "--speeds", "equal", "--mass", "1+4")
        ratio = log.heavy_temperature / log.light_temperature
        self.assertGreater(ratio[0], 3)
        self.assertAlmostEqual(ratio[3:].mean(), 1, delta=0.2)  # four rows, each with an error of 0.09

    def test_it_shows_two_gases_coming_to_one_temperature(self):
        _, log = self.run_logged("run", SOURCE / "examples/two-gases.ini", "--threads", 1, "--dt", 0.5)
        self.assertEqual(list(log.columns[-5:]),
                         ["max_overlap", "type_1_balls", "type_1_temperature", "type_2_balls", "type_2_temperature"])
        self.assertEqual({*log.type_1_balls, *log.type_2_balls}, {1500})
        self.assertAlmostEqual(log.type_1_temperature[0], 4, 5)
        self.assertAlmostEqual(log.type_2_temperature[0], 0.25, 5)
        self.assertLess(log.type_1_temperature.iloc[-1] / log.type_2_temperature.iloc[-1], 1.5)

    def test_a_type_keeps_its_columns_when_it_is_gone(self):
        self.write("a.csv", "x,y,vx,vy,type\n3,3,0,0,4294967295\n15,3,4,0,7\n15,9,2,0,7\n3,9,0,0,4294967294\n")
        _, log = self.run_logged("run", "a.csv", "--box", "20x20", "--lifespan", 1, "--steps", 100)
        self.assertEqual(list(log.columns[-6::2]), ["type_7_balls", "type_4294967294_balls", "type_4294967295_balls"])
        self.assertEqual(list(log.type_7_balls), [2, 0])
        self.assertEqual(log.type_7_temperature[0], 1)  # about their own centre of mass
        self.assertTrue(log.type_7_temperature[1:].isna().all() and log.type_4294967295_temperature.isna().all())

    def test_too_many_types_get_a_warning(self):
        for types in 64, 65:
            self.write("a.csv", "x,y,type\n" + "".join(f"{3 * kind},2,{1000 * kind}\n" for kind in range(1, types + 1)))
            warnings = self.ballpit("run", "a.csv", "--box", "300x9", "--steps", 1, "--log", "log.csv").stderr
            self.assertEqual("only the lowest 64" in warnings, types == 65)
            self.assertEqual(pandas.read_csv(self.folder / "log.csv").columns[-1], "type_64000_temperature")

    def test_undefined_figures_are_empty_cells(self):
        _, log = self.run_logged("run", "--balls", 1, "--box", "10x10", "--steps", 100)
        self.assertTrue(log[["temperature", "compressibility", "moment_ratio"]].isna().all(axis=None))
        self.assertNotIn("nan", (self.folder / "log.csv").read_text())


if __name__ == "__main__":
    unittest.main()
