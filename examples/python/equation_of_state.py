"""Plots the equation of state of hard discs: the compressibility factor Z = PA/NkT against the packing fraction.

P is the pressure and A the area. Each run is cut into blocks of steps, and their scatter gives the error bars.
"""

import matplotlib.pyplot as plt
import numpy as np

import ballpit

BLOCKS, STEPS = 10, 400


def compressibility(packing: float) -> tuple[float, float]:
    """Returns Z, from the virial theorem, and its standard error."""
    world = ballpit.scene("gas", balls=4096, packing=packing, boundary="periodic")
    world.step(2 * STEPS)  # let the starting lattice melt
    blocks = []
    for _ in range(BLOCKS):
        time, virial = world.time, world.virial
        world.step(STEPS)
        blocks.append(1 + (world.virial - virial) / (2 * (world.time - time) * world.kinetic_energy))
    return float(np.mean(blocks)), float(np.std(blocks, ddof=1) / np.sqrt(BLOCKS))


packings = np.linspace(0.05, 0.55, 11)
z, error = np.array([compressibility(packing) for packing in packings]).T
henderson = (1 + packings**2 / 8) / (1 - packings)**2  # known to be a little high for a dense gas
for row in zip(packings, z, error, henderson):
    print("packing {:.2f}: Z = {:.4f} +- {:.4f}; Henderson gives {:.4f}".format(*row))

figure, (above, below) = plt.subplots(2, sharex=True, height_ratios=[2, 1], layout="constrained")
above.plot(packings, henderson, color="grey", label="Henderson's approximation")
above.errorbar(packings, z, error, fmt="o", label="4096 discs")
above.set(ylabel="Z = PA / NkT", title="Hard discs")
above.legend()
below.axhline(0, color="grey")
below.errorbar(packings, 100 * (z / henderson - 1), 100 * error / henderson, fmt="o", capsize=3)
below.set(xlabel="packing", ylabel="difference (%)")
figure.savefig("equation_of_state.png")
