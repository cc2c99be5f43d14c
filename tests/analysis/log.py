"""run --log writes a time series that pandas reads as it is."""

import unittest

import pandas

from support.program import ProgramTest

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

    def test_undefined_figures_are_empty_cells(self):
        _, log = self.run_logged("run", "--balls", 1, "--box", "10x10", "--steps", 100)
        self.assertTrue(log[["temperature", "compressibility", "moment_ratio"]].isna().all(axis=None))
        self.assertNotIn("nan", (self.folder / "log.csv").read_text())


if __name__ == "__main__":
    unittest.main()
