"""Plots the mean-square displacement of the balls of a gas against time, at three packing fractions.

It grows as t^2 while balls fly freely, and as 4 D t after a few collisions, where D is the diffusion coefficient.
"""

import matplotlib.pyplot as plt
import numpy as np

import ballpit

steps = np.unique(np.geomspace(1, 10_000, 40).astype(int))
figure, plot = plt.subplots(layout="constrained")
for packing in 0.1, 0.3, 0.6:
    world = ballpit.scene("gas", balls=4096, packing=packing, boundary="periodic", unwrapped=True)
    world.step(1000)  # let the starting lattice melt
    start, times = world.unwrapped_positions(), steps * world.dt
    squares = []
    for more in np.diff(steps, prepend=0):
        world.step(more)
        squares.append(np.mean(np.sum((world.unwrapped_positions() - start)**2, axis=1)))
    diffusion = squares[-1] / (4 * times[-1])
    print(f"packing {packing}: D = {diffusion:.3f}, and {squares[0] / times[0]**2:.3f} t^2 at first")
    plot.loglog(times, squares, "o-", markersize=3, label=f"packing {packing}: D = {diffusion:.2f}")

plot.loglog(times[:18], 2 * times[:18]**2, "--", color="grey", label="free flight, $2 t^2 kT/m$")
plot.set(xlabel="time", ylabel="mean-square displacement", title="4096 discs of radius 1, with kT = m = 1")
plot.legend()
figure.savefig("mean_square_displacement.png")
