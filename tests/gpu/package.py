"""The Python package gives the same results on the OpenCL device that BALLPIT_DEVICE names as on the CPU."""

import copy
import os
import unittest

import ballpit
from numpy.testing import assert_array_equal

DEVICE = os.environ["BALLPIT_DEVICE"]


class Package(unittest.TestCase):
    def test_a_device_gives_the_cpus_arrays(self):
        cpu, other = (ballpit.scene(balls=1000, boundary="periodic", unwrapped=True, device=device)
                      for device in ("cpu", DEVICE))
        for world in cpu, other:
            for _ in range(3):
                world.kick((5, 0))
                world.step(20)
                enlarged = copy.copy(world)
                enlarged.update(radii=1.2)
                enlarged.step()
                self.assertEqual(len(enlarged.overlaps()), enlarged.measure_overlap().pairs)
                world.overlaps()
                world.step(20)
        self.assertEqual((cpu.device_name, enlarged.device), ("cpu", DEVICE))
        self.assertIn(other.device_name, ballpit.devices())
        self.assertEqual(other.state_hash, cpu.state_hash)
        assert_array_equal(other.unwrapped_positions(), cpu.unwrapped_positions())

    def test_a_missing_device_is_refused(self):
        missing = len(ballpit.devices())
        self.assertRaises(ballpit.DeviceError, ballpit.check_device, missing)
        self.assertRaises(ballpit.DeviceError, ballpit.World, (9, 9), device=f"opencl:{missing}")


if __name__ == "__main__":
    unittest.main()
