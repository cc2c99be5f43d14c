"""Checks that pandas, numpy, ASE and LAMMPS open the files that we write, and that we open theirs."""

import os
import subprocess
import unittest

import ase
import ase.io
import numpy
import pandas
from numpy.testing import assert_allclose

from support.program import TIMEOUT, ProgramTest

BOX = ("--box", "40x30", "--origin", "-5,2")
STATE = ["x", "y", "vx", "vy", "radius", "mass"]
LAMMPS_START = """
dimension 2
atom_style sphere
atom_modify map array
boundary p p p
"""
LAMMPS_DUMP = "write_dump all custom {} id type x y vx vy radius mass modify sort id format float %.17g\n"


class Peers(ProgramTest):
    def setUp(self):
        """Makes a state with ids from 0, types from 0 and colours, which is the hardest kind for the other tools."""
        super().setUp()
        random = numpy.random.default_rng(1)
        count = 48
        index = numpy.arange(count)
        self.truth = pandas.DataFrame({
            "id": index * 3, "x": -2.5 + 5 * (index % 8) + random.uniform(-1, 1, count),
            "y": 4.5 + 5 * (index // 8) + random.uniform(-1, 1, count), "vx": random.normal(size=count),
            "vy": random.normal(size=count), "radius": random.uniform(0.5, 1.4, count),
            "mass": random.uniform(0.1, 10, count), "type": index % 3, "colour": ["#ff8000", "#0040ff"] * (count // 2)})
        self.truth.to_csv(self.folder / "truth.csv", index=False)

    def save(self, name, *options, steps=0):
        self.ballpit("run", "truth.csv", *BOX, "--boundary", "periodic", "--steps", steps, *options, name)
        return self.folder / name

    def load(self, name, *options):
        self.ballpit("run", name, *options, "--steps", 0, "-o", "loaded.csv")
        return pandas.read_csv(self.folder / "loaded.csv")

    def assert_true_state(self, table, columns=STATE):
        assert_allclose(table[columns], self.truth[columns], rtol=2e-7, atol=1e-7)

    def lammps(self, script, start=LAMMPS_START):
        # LAMMPS is built on Open MPI, which is told to keep to this one process.
        alone = {"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_btl": "self", "OMPI_MCA_pml": "ob1"}
        run = subprocess.run(["lmp", "-log", "none"], input=start + script, cwd=self.folder, text=True,
                             capture_output=True, timeout=TIMEOUT, env={**os.environ, **alone})
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)

    def lammps_table(self, name):
        return pandas.read_csv(self.folder / name, sep=" ", skiprows=9, names=["id", "type", *STATE])

    def test_pandas_opens_our_csv(self):
        table = pandas.read_csv(self.save("a.csv", "-o"))
        self.assertEqual(list(table.columns), list(self.truth.columns))
        self.assert_true_state(table)
        self.assertTrue(table[["id", "type", "colour"]].equals(self.truth[["id", "type", "colour"]]))
        frames = pandas.read_csv(self.save("t.csv", "--every", 3, "--trajectory", steps=6))
        self.assertEqual(frames.groupby("time").size().to_dict(), {0: 48, 0.15: 48, 0.3: 48})

    def test_we_open_what_pandas_and_numpy_write(self):
        for options in [{}, dict(sep=";", decimal=","), dict(sep="\t", encoding="utf-16"), dict(decimal=","),
                        dict(encoding="utf-8-sig", quoting=1, lineterminator="\r\n"), dict(compression="gzip")]:
            self.truth.to_csv(self.folder / "theirs.csv", **options)
            self.assert_true_state(self.load("theirs.csv", *BOX), [*STATE, "id", "type"])
        for delimiter in [" ", ",", "\t"]:
            numpy.savetxt(self.folder / "theirs.txt", self.truth[["id", *STATE]], delimiter=delimiter,
                          header=" ".join(["id", *STATE]))
            self.assert_true_state(self.load("theirs.txt", *BOX), [*STATE, "id"])

    def test_ase_opens_our_xyz_and_we_open_its_copy(self):
        atoms = ase.io.read(self.save("a.xyz", "-o"))
        self.assertEqual(list(atoms.pbc), [True, True, False])
        assert_allclose(atoms.cell.lengths()[:2], [40, 30])
        table = numpy.column_stack([atoms.positions[:, :2], atoms.get_velocities()[:, :2], atoms.arrays["radius"],
                                    atoms.get_masses(), atoms.arrays["id"]])
        self.assert_true_state(pandas.DataFrame(table, columns=[*STATE, "id"]), [*STATE, "id"])

        atoms.set_velocities(-atoms.get_velocities())
        atoms.write(self.folder / "theirs.extxyz")
        self.truth[["vx", "vy"]] *= -1
        table = self.load("theirs.extxyz")
        self.assert_true_state(table, [*STATE, "id", "type"])
        self.assertTrue(table["colour"].equals(self.truth["colour"]))

    def test_ase_opens_our_trajectories(self):
        frames = ase.io.read(self.save("t.extxyz", "--every", 3, "--trajectory", steps=6), ":")
        self.assertEqual([frame.info["Step"] for frame in frames], [0, 3, 6])
        dumped = ase.io.read(self.save("t.dump", "--every", 3, "--trajectory", steps=6), ":")
        assert_allclose([frame.positions for frame in dumped], [frame.positions for frame in frames])

    def test_we_open_ase_atoms_whose_masses_are_their_elements(self):
        atoms = ase.Atoms("HArU", positions=[[2, 2, 5], [5, 5, 5], [8, 2, 5]], cell=[10, 10, 10], pbc=False)
        atoms.set_velocities([[1, 0, 0], [0, -2, 0], [0.5, 0.5, 0]])
        atoms.write(self.folder / "theirs.xyz")
        table = self.load("theirs.xyz")
        assert_allclose(table[["vx", "vy"]], atoms.get_velocities()[:, :2], rtol=2e-7)
        assert_allclose(table["mass"], atoms.get_masses(), rtol=2e-7)
        self.assertEqual(list(table["type"]), [1, 18, 92])

    def test_lammps_opens_our_data_file_and_we_open_its_files(self):
        self.save("a.data", "-o")
        self.lammps("read_data a.data\n" + LAMMPS_DUMP.format("custom.dump") + "write_data theirs.data\n"
                    "write_dump all atom atom.dump modify image yes\n")
        table = self.lammps_table("custom.dump")
        self.assert_true_state(table)
        self.assertTrue(table[["id", "type"]].equals(self.truth[["id", "type"]] + 1))
        self.assert_true_state(self.load("custom.dump"))
        self.assert_true_state(self.load("theirs.data"))
        assert_allclose(self.load("atom.dump")[["x", "y"]], self.truth[["x", "y"]], atol=1e-4)

    def test_lammps_keeps_a_centre_that_is_on_a_wall(self):
        self.write("edge.csv", "x,y\n10.1,3\n3,10.1\n0.1,0.1\n")
        for name in "a.data", "a.dump":
            saved = self.json("run", "edge.csv", "--box", "10x10", "--origin", "0.1,0.1", "--steps", 0, "-o", name)
            self.assertEqual(self.json("run", name, "--steps", 0)["state_hash"], saved["state_hash"])
        self.lammps("boundary f f p\nread_data a.data\nread_dump a.dump 0 x y\n" + LAMMPS_DUMP.format("custom.dump"))
        assert_allclose(self.lammps_table("custom.dump")[["x", "y"]], [[10.1, 3], [3, 10.1], [0.1, 0.1]], atol=1e-7)

    def test_ase_and_lammps_agree_on_which_axis_is_periodic(self):
        for name in "a.xyz", "a.dump", "a.data":
            self.ballpit("run", "truth.csv", *BOX, "--boundary", "periodic-y", "--steps", 0, "-o", name)
        for name in "a.xyz", "a.dump":
            self.assertEqual(list(ase.io.read(self.folder / name).pbc[:2]), [False, True], name)
        boundary = (self.folder / "a.data").read_text().split(", ")[2]
        self.lammps(f"{boundary}\nread_data a.data\n" + LAMMPS_DUMP.format("custom.dump"))
        self.ballpit("run", "custom.dump", "--steps", 0, "-o", "back.xyz")
        self.assertEqual(list(ase.io.read(self.folder / "back.xyz").pbc), [False, True, False])

    def test_we_open_lammps_data_of_other_styles(self):
        for style in "atomic", "charge", "molecular", "full", "dipole", "hybrid charge molecular":
            self.lammps("region box block 0 10 0 8 -0.5 0.5\ncreate_box 2 box\nmass 1 4\nmass 2 9\n"
                        "fix 1 all property/atom i_flag\ncreate_atoms 2 single 2 3 0\ncreate_atoms 1 single 6 5 0\n"
                        "velocity all set 1 -2 0\nwrite_data theirs.data\n", f"dimension 2\natom_style {style}\n")
            text = (self.folder / "theirs.data").read_text()
            self.write("bare.data", text.replace(f"Atoms # {style}", "Atoms"))
            for name in ["theirs.data", "bare.data"][:1 if style == "dipole" else 2]:
                self.assertEqual(self.load(name)[["x", "y", "vx", "vy", "mass", "type"]].values.tolist(),
                                 [[2, 3, 1, -2, 9, 2], [6, 5, 1, -2, 4, 1]], f"{style}, {name}")

    def test_our_xyz_has_what_ovito_looks_for(self):
        """OVITO maps `mass` and `color` by name, and takes its types from the first of `type` and `species`."""
        self.truth["type"] = self.truth["type"] * 100
        self.truth.loc[::3, "colour"] = None
        self.truth.to_csv(self.folder / "truth.csv", index=False)
        path = self.save("a.xyz", "-o")
        self.assertIn("Properties=type:I:1:", path.read_text())
        atoms = ase.io.read(path)
        assert_allclose(atoms.arrays["mass"], self.truth["mass"], rtol=2e-7)
        assert_allclose(atoms.arrays["color"][::3], 0.8, atol=0.001)
        atoms.write(self.folder / "theirs.extxyz")
        table = self.load("theirs.extxyz")
        self.assertTrue(table[["type", "colour"]].equals(self.truth[["type", "colour"]]))

    def test_lammps_opens_our_dump(self):
        self.truth["id"] += 1
        self.truth.to_csv(self.folder / "truth.csv", index=False)
        self.save("a.data", "-o")
        self.save("t.dump", "--every", 10, "--trajectory", steps=20)
        self.lammps("read_data a.data\nread_dump t.dump 10 x y vx vy box yes\n" + LAMMPS_DUMP.format("custom.dump"))
        self.truth = self.load("t.dump", "--frame", 2)
        self.assert_true_state(self.lammps_table("custom.dump"), [*STATE, "id"])


if __name__ == "__main__":
    unittest.main()
